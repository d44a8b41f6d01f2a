"""Running and measuring scenes."""
import operator
import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _motes, base
from .aliases import Array, Backend, Ids
from .base import FilePath, SceneBase
from .integrator import Integrator, checked_choice
from .neighbours import Pairs

Integrators = Iterable[str | Integrator] | Integrator


def load(path_or_name: FilePath) -> SceneBase:
    """A TOML file, a file in the MIT 6.837 format, a checkpoint or a built-in scene. No file can run code.

    Whatever runs the scene of a checkpoint goes on from its time.
    """
    loaded = _motes.load(os.fsencode(path_or_name))
    for note in loaded.notes:
        warnings.warn(note, stacklevel=2)
    scene = SceneBase._wrap(loaded.scene)
    if loaded.is_checkpoint:
        scene._checkpoint = loaded
    elif os.path.isfile(path_or_name):
        scene._files = (os.path.abspath(path_or_name),)
    return scene


def as_scene(scene: SceneBase | FilePath) -> SceneBase:
    if not isinstance(scene, SceneBase | str | os.PathLike):
        raise TypeError(f"this takes a scene, or its path or name, not {scene!r}")
    return scene if isinstance(scene, SceneBase) else load(scene)


def listed(integrators: Integrators) -> list[str | Integrator]:
    if isinstance(integrators, str) or not isinstance(integrators, Iterable):
        return [checked_choice(integrators)]
    return [checked_choice(one) for one in integrators]


def scenes() -> list[str]:
    """The names of the built-in scenes."""
    return list(_motes.scenes())


def integrators(scene: SceneBase | None = None) -> list[str]:
    """The names of the built-in integrators, and then those of a scene."""
    return [method.name for method in (scene._build() if scene else _motes.Scene()).integrators_of()]


class Simulation:
    """A copy of a scene, in motion. Arrays are copies of one system's particles, in order of id.

    Stepping releases the GIL and stops at Ctrl-C. It raises RunError if a system blows up. An exception from your
    own code leaves the particles as before that step. So does Ctrl-C, or else all but restart() raises RunError.
    """

    # With no __dict__, `simulation.dt = 0.1` raises instead of doing nothing.
    __slots__ = ("_native", "_files", "_options", "__weakref__")

    def __init__(self, scene: SceneBase | FilePath, threads: int = 0, *, backend: Backend | None = None,
                 device: str | int = "") -> None:
        """It runs on the CPU unless it is given a `backend` or a `device`, which are as on the command line."""
        scene = as_scene(scene)
        self._files = scene._files
        self._options = threads, backend or ("cpu" if device == "" else "auto"), str(device)
        self._native = _motes.Simulation(scene._loaded()[0], *self._options)

    def __copy__(self) -> "Simulation":
        """Goes on by itself from this state and past, with the same ForceField objects."""
        twin = object.__new__(type(self))
        twin._native, twin._files, twin._options = self._native.copy(), self._files, self._options
        getattr(twin, "__dict__", {}).update(getattr(self, "__dict__", {}))
        return twin

    def __getstate__(self) -> tuple[Any, ...]:
        scene, state, running = self._native.take_apart()
        generators = [base.Generator._wrap(generator) for generator in running]
        return SceneBase._wrap(scene), state, generators, self._files, self._options, getattr(self, "__dict__", {})

    def __setstate__(self, parts: tuple[Any, ...]) -> None:
        scene, state, generators, self._files, self._options, attributes = parts
        running = [generator._build() for generator in generators]
        self._native = _motes.Simulation(scene._build(), state, running, *self._options)
        getattr(self, "__dict__", {}).update(attributes)

    def __repr__(self) -> str:
        try:
            return f"<Simulation of {len(self)} particles at t = {self.time:g}, step {self.steps}>"
        except _motes.RunError as error:
            return f"<Simulation: {error}>"

    def _repr_png_(self) -> bytes | None:
        from .viewer import notebook_picture
        return notebook_picture(self)

    def step(self, count: int = 1) -> None:
        self._native.run(None, count, 0, None, ())

    def run(self, until: float | None = None, *, out: FilePath | None = None, every: int = 0) -> None:
        """Ends exactly at `until`, or the scene's duration. Writes every Nth step, or only the last, to `out`."""
        self._native.run(until, None, every, out, self._files)

    def export(self, path: FilePath) -> None:
        """Writes the particles as they are now to a .csv, .ply or .vtu file."""
        self._native.run(None, 0, 0, path, self._files)

    def save(self, path: FilePath) -> None:
        """Writes a .motes checkpoint. That can hold no Python, so pickle a simulation that runs some."""
        self._native.save(path, self._files)

    def emit(self, positions: npt.ArrayLike, velocities: npt.ArrayLike | None = None,
             masses: npt.ArrayLike | None = None, sizes: npt.ArrayLike | None = None,
             lifespans: npt.ArrayLike | None = None, colors: npt.ArrayLike | None = None,
             system: int = 0) -> npt.NDArray[np.uint64]:
        """Adds particles, and returns their ids. One row or number serves for all.

        Unless it is given, each is at rest, white and immortal, of 1 kg and with a radius of 0.05 m.
        """
        ids: npt.NDArray[np.uint64] = self._native.emit(
            {"positions": positions, "velocities": velocities, "masses": masses, "sizes": sizes,
             "lifespans": lifespans, "colors": colors}, system)
        return ids

    def kill(self, ids: Ids, system: int = 0) -> None:
        """Removes one particle or several. Like set(), it passes over those that have died."""
        self._native.kill(ids, system)

    def set(self, ids: Ids, positions: npt.ArrayLike | None = None, velocities: npt.ArrayLike | None = None,
            system: int = 0) -> None:
        """Takes a row for each id, or one for all."""
        self._native.set(ids, {"positions": positions, "velocities": velocities}, system)

    def seek(self, step: int) -> None:
        """Goes to any step. Stepping on replays the edits and commands that came after, until a new one is given."""
        self._native.seek(operator.index(step))

    def edit(self, scene: SceneBase | FilePath) -> None:
        """Goes on under the scene as it is now. Particles of the parts that it still has are kept."""
        scene = as_scene(scene)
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

    @property
    def pointer(self) -> Array | None:
        """Where the mouse last was in the scene, if a window has shown this simulation."""
        place: Array | None = self._native.pointer()
        return place

    def on_gpu(self, system: int = 0) -> bool:
        return bool(self._native.on_gpu(system))

    def stable_step(self, system: int = 0) -> float:
        """An estimate: infinite if there is no limit, and 0 if the integrator gains energy at any step."""
        return float(self._native.stable_step(system))

    def substeps(self, system: int = 0) -> int:
        """The parts of each step. They can rise in a run, if particles that meet turn out to need harder forces."""
        return int(self._native.substeps(system))

    def worked_out(self, system: int = 0) -> list[str]:
        """What the forces have worked out for themselves, such as a stiffness: a line for each."""
        return list(self._native.worked_out(system))

    def column(self, name: str, system: int = 0) -> Array:
        """Any of the particles' arrays, by its name."""
        return np.asarray(self._native.column(system, name))

    def positions(self, system: int = 0) -> Array:
        return self.column("positions", system)

    def velocities(self, system: int = 0) -> Array:
        return self.column("velocities", system)

    def masses(self, system: int = 0) -> Array:
        return self.column("masses", system)

    def sizes(self, system: int = 0) -> Array:
        return self.column("sizes", system)

    def ages(self, system: int = 0) -> Array:
        return self.column("ages", system)

    def ids(self, system: int = 0) -> npt.NDArray[np.uint64]:
        return np.asarray(self._native.column(system, "ids"))

    def densities(self, system: int = 0) -> Array:
        """In kg/m^3. Like the next two it is measured at each call, and needs a built-in force between neighbours."""
        return self.column("densities", system)

    def pressures(self, system: int = 0) -> Array:
        """In Pa."""
        return self.column("pressures", system)

    def neighbours(self, system: int = 0) -> npt.NDArray[np.intp]:
        """How many each particle has."""
        return self.column("neighbours", system).astype(np.intp)

    def pairs(self, radius: float, system: int = 0) -> Pairs:
        """Those at most `radius` apart, through the system's periodic box."""
        first, second, gaps, distances = self._native.pairs(radius, system)
        return Pairs(first, second, gaps, distances, len(self.ids(system)))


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


def compare(scene: SceneBase | FilePath, integrators: Integrators = (), until: float | None = None,
            plot: FilePath | None = None) -> list[Comparison]:
    """Measures these integrators, or all, on the same particles. `plot` names a .png of their errors."""
    source = as_scene(scene)
    rows = _motes.compare(*source._loaded(listed(integrators)), until, plot, source._files)
    return [Comparison(**row) for row in rows]
