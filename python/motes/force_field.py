"""Forces written in Python."""
import difflib
import sys
import threading
from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
import numpy.typing as npt

from . import _motes
from .base import Array, Force, changed_keys

Value = TypeVar("Value")


class Particles:
    """A system's particles, in order of id, at one stage of a step. Each array is a copy, and yours to keep."""

    _read: Callable[[str], Any]
    _count: int

    def __init__(self, read: Callable[[str], Any], count: int) -> None:
        vars(self).update(_read=read, _count=count)

    def __setattr__(self, name: str, value: Any) -> None:
        # `particles.positions -= center` changes the copy in place, and then sets it again.
        if name not in vars(self) or vars(self)[name] is not value:
            raise AttributeError(f"cannot set '{name}': a force moves particles only by the acceleration it returns")

    def __len__(self) -> int:
        return self._count

    def _array(self, name: str) -> Array:
        return np.asarray(self._read(name))

    @cached_property
    def positions(self) -> Array:
        """Of shape (particles, 3), as are `velocities` and `birth_positions`."""
        return self._array("positions")

    @cached_property
    def velocities(self) -> Array:
        return self._array("velocities")

    @cached_property
    def birth_positions(self) -> Array:
        return self._array("birth_positions")

    @cached_property
    def masses(self) -> Array:
        return self._array("masses")

    @cached_property
    def sizes(self) -> Array:
        return self._array("sizes")

    @cached_property
    def ages(self) -> Array:
        return self._array("ages")

    @cached_property
    def ids(self) -> npt.NDArray[np.uint64]:
        return np.asarray(self._read("ids"))

    @cached_property
    def time(self) -> float:
        return float(self._read("time"))


class Parameter(Generic[Value]):
    """A number, flag or vector of three that appears in the viewer's panel, and can be edited there live."""

    def __init__(self, default: Value, help: str = "", *, unit: str = "", group: str = "",
                 min: float = -sys.float_info.max, max: float = sys.float_info.max) -> None:
        self.default, self.help, self.unit, self.group, self.min, self.max = default, help, unit, group, min, max

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, force: "ForceField | None", owner: type) -> Value:
        if force is None:
            return self.default
        values = getattr(force._in_call, "values", None)
        value: Value = values[self.name] if values else force._native.get(self.name)
        return value


def _force_with(cls: type["ForceField"], keys: dict[str, Any]) -> "ForceField":
    force: ForceField = ForceField.__new__(cls)
    for key, value in keys.items():
        force._native.set(key, value)
    return force


class ForceField(Force):
    """The base for a force of your own. It works with every integrator; none needs a derivative from you."""

    reads_velocity: bool = True
    """Set it to False if the force ignores velocity. That spares `verlet` an evaluation."""
    dissipates: bool = False
    """Set it to True if the force has a potential, yet changes the total energy."""

    __slots__ = ("_in_call", "_spare_arrays")
    _in_call: threading.local
    _spare_arrays: dict[str, Array]

    def __new__(cls, *arguments: Any, **keys: Any) -> Any:
        force = super().__new__(cls)
        declared = {name: value for owner in reversed(cls.__mro__) for name, value in vars(owner).items()}
        parameters = [value for value in declared.values() if isinstance(value, Parameter)]
        force._native = _motes.declare_force(cls.__name__, cls.__doc__ or "", parameters)
        force._in_call = threading.local()
        force._spare_arrays = {}
        return force

    def __init__(self, **keys: Any) -> None:
        for key, value in keys.items():
            super().__setattr__(key, value)

    def __setattr__(self, key: str, value: Any) -> None:
        keys = [] if key.startswith("_") else [row["name"] for row in self._native.parameters]
        if key in [*keys, *self._attributes] and getattr(self._in_call, "values", None):
            raise AttributeError(f"a running force cannot change its own '{key}'; keep the value under another name")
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
        return _force_with, (type(self), changed_keys(self._native)), self.__getstate__()

    def start(self, particles: Particles) -> None:
        """Called at the start of each run, with the particles of time 0."""

    def acceleration(self, particles: Particles) -> npt.ArrayLike:
        """Of shape (particles, 3), or (3,) for all alike."""
        raise NotImplementedError(f"{type(self).__name__} must define acceleration()")

    def potential(self, particles: Particles) -> npt.ArrayLike:
        """Optional: energy per unit mass, of shape (particles,). Each particle of a pair counts half of the pair's."""
        raise NotImplementedError(f"{type(self).__name__} defines no potential()")

    def _build(self) -> Any:
        has_potential = callable(type(self).potential) and type(self).potential is not ForceField.potential
        return _motes.owned_force(super()._build(), self, bool(self.reads_velocity), has_potential,
                                  bool(self.dissipates) or not has_potential)

    def _call(self, method: str, values: dict[str, Any], read: Callable[[str], Any], count: int) -> Array | None:
        """While it runs, the parameters read as they are in the simulation that calls."""
        def read_declared(name: str) -> Any:
            if name == "velocities" and method != "start" and not self.reads_velocity:
                raise ValueError(f"{type(self).__name__}.{method}() reads velocities, but reads_velocity is False")
            return read(name)

        self._in_call.values = values
        try:
            result = getattr(self, method)(Particles(read_declared, count))
        finally:
            self._in_call.values = None
        if method == "start":
            return None
        array = np.asarray(result)
        one = (3,) if method == "acceleration" else ()
        if array.shape not in ((count, *one), one) or array.dtype.kind not in "fiu":
            raise ValueError(f"{type(self).__name__}.{method}() must return numbers of shape {(count, *one)} or {one}, "
                             f"not {array.dtype} of shape {array.shape}")
        # The library reads a potential from the first of three columns.
        return np.broadcast_to(array if one else array[..., None], (count, 3))
