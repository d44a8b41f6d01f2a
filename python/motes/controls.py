"""Rows of your own in the viewer's panel."""
from collections.abc import Iterable
from numbers import Integral
from typing import Any, TypeVar

import numpy.typing as npt

from . import _motes

Choice = TypeVar("Choice")
Number = TypeVar("Number", int, float)


class Controls:
    """Each method draws a row for this frame, and returns the value as the user has left it: keep that for the next."""

    def __init__(self, native: Any = None) -> None:
        self._lent = native

    @property
    def _native(self) -> Any:
        if self._lent is None:
            raise _motes.RunError("controls work only within the call of on_controls that they were given to")
        return self._lent

    @property
    def changed(self) -> bool:
        """Whether the user has just worked any of the rows so far."""
        return bool(self._native.changed())

    def slider(self, label: str, value: Number, min: Number, max: Number) -> Number:
        """Over whole numbers, if all three are ints."""
        is_whole = all(isinstance(number, Integral) for number in (value, min, max))
        moved: Number = (self._native.whole_slider if is_whole else self._native.slider)(label, value, min, max)
        return moved

    def checkbox(self, label: str, value: bool) -> bool:
        return bool(self._native.checkbox(label, bool(value)))

    def button(self, label: str) -> bool:
        """Whether it was pressed."""
        return bool(self._native.button(label))

    def color(self, label: str, value: npt.ArrayLike) -> tuple[float, ...]:
        """Red, green and blue from 0 to 1."""
        return tuple(self._native.color(label, value).tolist())

    def combo(self, label: str, value: Choice, choices: Iterable[Choice]) -> Choice:
        listed = list(choices)
        if value not in listed:
            raise _motes.InputError(f"'{label}' is {value!r}, which is not among its choices")
        chosen: int = self._native.combo(label, listed.index(value), [str(choice) for choice in listed])
        return listed[chosen]

    def text(self, text: object) -> None:
        self._native.text(str(text))
