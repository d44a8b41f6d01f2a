"""Generators written in Python."""
import copy
import hashlib
import inspect
import io
import pickle
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy.typing as npt

from . import _motes, base
from .own_part import OwnPart, Parameter, part_with

_COMMON_KEYS = [row["name"] for row in _motes.declare_generator("", "", []).parameters]


class _StatePickler(pickle.Pickler):
    """Takes classes and functions by their address, so that local ones will do."""

    def persistent_id(self, value: Any) -> int | None:
        return id(value) if inspect.isclass(value) or inspect.isfunction(value) else None


class Generator(OwnPart, base.Generator, ABC):
    """The base for a generator of your own. The built-in ones count as instances of it too.

    Besides its Parameters it has the keys `velocity`, `mass`, `size` and `lifespan`, and those of appearance. A run
    calls a deep copy, once for each step and in order, so attributes may hold state.
    """

    _noun = "generator"

    def __init_subclass__(cls, **keys: Any) -> None:
        super().__init_subclass__(**keys)
        # `size = 0.1` in a class is that key's default.
        for key, value in list(vars(cls).items()):
            if key in _COMMON_KEYS and not hasattr(value, "__get__"):
                setattr(cls, key, parameter := Parameter(value))
                parameter.name = key

    @abstractmethod
    def emit(self, t: float, h: float) -> Mapping[str, npt.ArrayLike] | None:
        """The births of the step from t to t + h, or None.

        They have `positions`, and may have `velocities`, `masses`, `sizes`, `lifespans`, `colors` and `times` of birth.
        One row or number serves for all.
        """

    def _declare(self, parameters: list[Parameter[Any]]) -> Any:
        own = [parameter for parameter in parameters if parameter.name not in _COMMON_KEYS]
        return _motes.declare_generator(type(self).__name__, type(self).__doc__ or "", own)

    def _value_of(self, parameter: Parameter[Any]) -> Any:
        """One that is declared as an int stays one while it is whole, so that it can count particles."""
        value = super()._value_of(parameter)
        return int(value) if type(parameter.default) is int and value is not None and value.is_integer() else value

    def __deepcopy__(self, memo: dict[int, Any]) -> "Generator":
        """Keeps the identity of its keys, by which an edit knows whose particles are whose."""
        twin = memo[id(self)] = part_with(type(self), {})
        twin._native = self._native.copy()
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin

    def _fingerprint(self) -> bytes:
        """Of all but its keys. A run keeps its copy through an edit unless this has changed."""
        state = io.BytesIO()
        try:
            _StatePickler(state).dump((type(self), vars(self)))
        except (TypeError, pickle.PicklingError):
            return b"%d" % id(self)
        return hashlib.sha256(state.getbuffer()).digest()

    def _build(self) -> Any:
        return _motes.owned_generator(self._native, self, self._fingerprint())

    def _call(self, keys: Any, t: float, h: float) -> dict[str, npt.ArrayLike]:
        self._native = self._in_call.values = keys
        try:
            births = self.emit(t, h)
        finally:
            self._in_call.values = None
        if births is None or isinstance(births, Mapping):
            return dict(births or {})
        raise TypeError(f"{type(self).__name__}.emit() must return a dict such as {{'positions': ...}}, or None, not "
                        f"{type(births).__name__}")
