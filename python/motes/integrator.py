"""Integrators written in Python."""
import inspect
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _motes
from .aliases import Acceleration, Array


class Integrator(ABC):
    """The base for an integrator of your own. An instance goes wherever an integrator's name does.

    Its step is first tried on made-up arrays. If that shows a tableau, the tableau runs in its place, on the tuned
    kernels or the GPU. Otherwise a copy of the instance runs as written.
    """

    name: str = "Integrator"
    """In tables, legends and saved scenes. It is the class's own unless you set it."""
    color: npt.ArrayLike | None = None
    """In a race. None picks a free one."""

    def __init_subclass__(cls, **keys: Any) -> None:
        super().__init_subclass__(**keys)
        if "name" not in vars(cls) and isinstance(cls.name, str):
            cls.name = cls.__name__

    @abstractmethod
    def step(self, x: Array, v: Array, t: float, h: float,
             acceleration: Acceleration) -> tuple[npt.ArrayLike, npt.ArrayLike]:
        """The positions and velocities at t + h. All arrays have the shape (particles, 3), and are yours to change."""

    @property
    def why_as_written(self) -> str:
        """What makes its step no tableau; empty if it is one."""
        return str(self._build().why_as_written)

    def _build(self) -> Any:
        with np.errstate(all="ignore"):  # of the made-up numbers
            return _motes.traced(self, inspect.cleandoc(type(self).__doc__ or ""), self.color)

    def _call(self, x: Array, v: Array, t: float, h: float, lent: Acceleration) -> tuple[Any, ...]:
        def acceleration(x: Array, v: Array, t: float) -> Array:
            return lent(x, v, float(t))  # so that a wrong call gets Python's own message

        result = self.step(x, v, t, h, acceleration)
        try:
            shapes: object = [np.shape(array) for array in result]
        except TypeError:
            shapes = repr(result)
        if shapes != [x.shape] * 2:
            raise ValueError(f"{type(self).__name__}.step() must return x, v of shape {x.shape} each, not {shapes}")
        return tuple(result)


def checked_choice(integrator: object) -> str | Integrator:
    if isinstance(integrator, str | Integrator):
        return integrator
    hint = f"; write {integrator.__name__}()" if isinstance(integrator, type) else ""
    raise TypeError(f"an integrator is a name or an instance of motes.Integrator, not {integrator!r}{hint}")
