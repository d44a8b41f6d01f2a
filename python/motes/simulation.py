"""Running, measuring and drawing scenes."""
import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

from . import _motes
from .base import Array, FilePath, SceneBase


def load(path_or_name: FilePath) -> SceneBase:
    """A TOML file, a file in the MIT 6.837 format, or a built-in scene. No scene can run code."""
    native, notes = _motes.load(os.fsencode(path_or_name))
    for note in notes:
        warnings.warn(note, stacklevel=2)
    scene = SceneBase._wrap(native)
    if os.path.isfile(path_or_name):
        scene._files = (os.path.abspath(path_or_name),)
    return scene


def scenes() -> list[str]:
    """The names of the built-in scenes."""
    return list(_motes.scenes())


def integrators() -> list[str]:
    return list(_motes.integrators())


class Simulation:
    """A copy of a scene, in motion on the CPU. Arrays are copies of one system's particles, in order of id.

    Stepping releases the GIL and stops at Ctrl-C. It raises RunError if a system blows up. An exception from a
    ForceField leaves the state as it was before that step. So does Ctrl-C, or else all but restart() raises RunError.
    """

    # With no __dict__, `simulation.dt = 0.1` raises instead of doing nothing.
    __slots__ = ("_native", "_files", "__weakref__")

    def __init__(self, scene: SceneBase, threads: int = 0) -> None:
        self._native = _motes.Simulation(scene._build(), threads)
        self._files = scene._files

    def __copy__(self) -> "Simulation":
        """Goes on by itself from this state, with the same ForceField objects."""
        twin = object.__new__(type(self))
        twin._native, twin._files = self._native.copy(), self._files
        getattr(twin, "__dict__", {}).update(getattr(self, "__dict__", {}))
        return twin

    def step(self, count: int = 1) -> None:
        self._native.run(None, count, 0, None, ())

    def run(self, until: float | None = None, *, out: FilePath | None = None, every: int = 0) -> None:
        """Ends exactly at `until`, or the scene's duration. Writes every Nth step, or only the last, to `out`."""
        self._native.run(until, None, every, out, self._files)

    def export(self, path: FilePath) -> None:
        """Writes the particles as they are now to a .csv, .ply or .vtu file."""
        self._native.run(None, 0, 0, path, self._files)

    def edit(self, scene: SceneBase) -> None:
        """Goes on under the scene as it is now. Particles of the parts that it still has are kept."""
        self._native.edit(scene._build())
        self._files = scene._files or self._files

    def restart(self) -> None:
        self._native.restart()

    def __len__(self) -> int:
        return int(self._native.count())

    @property
    def time(self) -> float:
        return float(self._native.time())

    @property
    def steps(self) -> int:
        return int(self._native.steps())

    @property
    def hash(self) -> str:
        """Of every particle's state, as `motes run --stats` prints it."""
        return f"{self._native.hash():016x}"

    def stable_step(self, system: int = 0) -> float:
        """An estimate: infinite if there is no limit, and 0 if the integrator gains energy at any step."""
        return float(self._native.stable_step(system))

    def positions(self, system: int = 0) -> Array:
        return np.asarray(self._native.column(system, "positions"))

    def velocities(self, system: int = 0) -> Array:
        return np.asarray(self._native.column(system, "velocities"))

    def masses(self, system: int = 0) -> Array:
        return np.asarray(self._native.column(system, "masses"))

    def sizes(self, system: int = 0) -> Array:
        return np.asarray(self._native.column(system, "sizes"))

    def ages(self, system: int = 0) -> Array:
        return np.asarray(self._native.column(system, "ages"))

    def ids(self, system: int = 0) -> npt.NDArray[np.uint64]:
        return np.asarray(self._native.column(system, "ids"))


@dataclass(frozen=True)
class Comparison:
    """A row of `motes compare`."""

    name: str
    order: float | None
    exact: bool
    error: float
    energy_drift: float | None
    force_evaluations: int
    seconds: float
    note: str


def compare(scene: SceneBase, integrators: Sequence[str] = (), until: float | None = None) -> list[Comparison]:
    """Measures these integrators, or all, on the same particles."""
    return [Comparison(**row) for row in _motes.compare(scene._build(), list(integrators), until)]


def render(subject: SceneBase | Simulation, path: FilePath | None = None, *, size: tuple[int, int] = (1280, 720),
           until: float | None = None, integrators: Sequence[str] = (),
           fps: float | None = None) -> npt.NDArray[np.uint8]:
    """A simulation as it is, or a scene run to `until` with its trails, as (height, width, 3).

    It is also written to `path`, if that is a .png. A scene can go to a film or numbered pictures, as with `motes
    render`, and the array is then the last frame.
    """
    if not isinstance(subject, Simulation):
        pixels = _motes.render(subject._build(), *size, path, until, list(integrators), fps, subject._files)
    elif until is None and fps is None and not integrators:
        pixels = subject._native.render(*size, path, subject._files)
    else:
        raise TypeError("`until`, `integrators` and `fps` are for a scene; a simulation is drawn as it is")
    return np.ascontiguousarray(pixels[..., :3])


def show(scene: SceneBase, *, size: tuple[int, int] = (1280, 800), paused: bool = False,
         integrators: Sequence[str] = (), state_file: FilePath | None = None) -> None:
    """Opens the viewer, and returns when it is closed."""
    _motes.show(scene._build(), *size, paused, list(integrators), state_file, scene._files)
