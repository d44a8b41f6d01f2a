"""Forces written in Python."""
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _motes
from .aliases import Array
from .base import Force
from .neighbours import Pairs
from .own_part import OwnPart, Parameter, part_with

_force_with = part_with  # as stored pickles call it
_DECLARED_BY = {"positions": "reads_position", "velocities": "reads_velocity", "time": "reads_time",
                "ages": "reads_time", "pairs": "reads_position"}


class Particles:
    """A system's particles, in order of id, at one stage of a step. Each array is a copy, and yours to keep."""

    _read: Callable[..., Any]
    _count: int

    def __init__(self, read: Callable[..., Any], count: int) -> None:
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

    def pairs(self, radius: float) -> Pairs:
        """Those at most `radius` apart, through the system's periodic box. The search is kept from call to call."""
        first, second, gaps, distances = self._read("pairs", radius)
        return Pairs(first, second, gaps, distances, self._count)


class ForceField(OwnPart, Force):
    """The base for a force of your own. It works with every integrator; none needs a derivative from you."""

    reads_position: bool = True
    """Set it to False if the acceleration ignores position. Like drag, it then needs no potential for energy plots."""
    reads_time: bool = True
    """Set it to False if the force ignores time and ages."""
    reads_velocity: bool = True
    """Set it to False if the force ignores velocity. That spares `verlet` an evaluation."""
    dissipates: bool = False
    """Set it to True if the force has a potential, yet changes the total energy."""

    __slots__ = ("_spare_arrays",)
    _noun = "force"
    _spare_arrays: dict[str, Array]

    def _declare(self, parameters: list[Parameter[Any]]) -> Any:
        self._spare_arrays = {}
        return _motes.declare_force(type(self).__name__, type(self).__doc__ or "", parameters)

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
        return _motes.owned_force(super()._build(), self, has_potential)

    def _call(self, method: str, values: dict[str, Any], read: Callable[..., Any], count: int) -> Array | None:
        """While it runs, the parameters read as they are in the simulation that calls."""
        def read_declared(name: str, *arguments: float) -> Any:
            # The potential of a uniform field depends on position too.
            is_free = method == "start" or (method, name) == ("potential", "positions") or name not in _DECLARED_BY
            if not is_free and not getattr(self, _DECLARED_BY[name]):
                raise ValueError(f"{type(self).__name__}.{method}() reads {name}, but {_DECLARED_BY[name]} is False")
            return read(name, *arguments)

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
