"""What forces and generators written in Python share: parameters, and ways to copy."""
import copy
import difflib
import sys
import threading
from typing import Any, ClassVar, Generic, TypeVar

from . import _motes
from .base import Part, Table, all_keys

Value = TypeVar("Value")
Own = TypeVar("Own", bound="OwnPart")


class Parameter(Generic[Value]):
    """A number, flag or vector of three that appears in the viewer's panel, and can be edited there live."""

    def __init__(self, default: Value, help: str = "", *, unit: str = "", group: str = "",
                 min: float = -sys.float_info.max, max: float = sys.float_info.max) -> None:
        self.default, self.help, self.unit, self.group, self.min, self.max = default, help, unit, group, min, max

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, part: "OwnPart | None", owner: type) -> Value:
        value: Value = self.default if part is None else part._value_of(self)
        return value


def deep_copy(owner: object) -> object:
    try:
        return copy.deepcopy(owner)
    except TypeError as error:
        raise _motes.InputError(f"a simulation runs its own copy of a {type(owner).__name__}, so its attributes must "
                                f"allow copy.deepcopy: {error}") from None


def part_with(cls: type[Own], keys: dict[str, Any]) -> Own:
    part: Own = OwnPart.__new__(cls)
    for key, value in keys.items():
        part._native.set(key, value)
    return part


class OwnPart(Part):
    """A part whose class declares its keys, and which may have other attributes too."""

    __slots__ = ("_keys", "_in_call")
    _noun: ClassVar[str]
    _keys: list[str]
    _in_call: threading.local
    """While a simulation calls it, `values` are the keys as they are there."""

    def __new__(cls, *arguments: Any, **keys: Any) -> Any:
        declared = {name: value for owner in reversed(cls.__mro__) for name, value in vars(owner).items()}
        parameters = [value for value in declared.values() if isinstance(value, Parameter)]
        part = super().__new__(cls)
        part._native = part._declare(parameters)
        for parameter in parameters:
            part._native.set(parameter.name, parameter.default)
        part._keys = [row["name"] for row in part._native.parameters]
        part._in_call = threading.local()
        return part

    def __init__(self, **keys: Any) -> None:
        for key, value in keys.items():
            Table.__setattr__(self, key, value)

    def _declare(self, parameters: list[Parameter[Any]]) -> Any:
        raise NotImplementedError

    def _value_of(self, parameter: Parameter[Any]) -> Any:
        return (getattr(self._in_call, "values", None) or self._native).get(parameter.name)

    def __setattr__(self, key: str, value: Any) -> None:
        keys = [] if key.startswith("_") else self._keys
        if (key in keys or key in self._attributes) and getattr(self._in_call, "values", None):
            raise AttributeError(f"a running {self._noun} cannot change its own '{key}'; keep the value under another "
                                 "name")
        if key in keys:
            self._native.set(key, value)
            return
        # Its own methods may add what they like. From outside, a new name that is nearly a known one is a slip.
        if keys and not hasattr(self, key) and sys._getframe(1).f_locals.get("self") is not self:
            known = [*keys, *(name for name in dir(self) if not name.startswith("_"))]
            for name in difflib.get_close_matches(key.lower(), known, 1, 0.8):
                raise AttributeError(f"{type(self).__name__} has no attribute '{key}'; did you mean '{name}'?")
        object.__setattr__(self, key, value)

    def __reduce__(self) -> tuple[Any, ...]:
        return part_with, (type(self), all_keys(self._native)), self.__getstate__()
