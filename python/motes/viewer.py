"""Pictures, films and windows."""
import os
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _motes
from .aliases import Backend
from .base import FilePath, SceneBase
from .controls import Controls
from .simulation import Integrators, Simulation, as_scene, listed

Subject = SceneBase | FilePath | Simulation | npt.ArrayLike


def _opened(subject: Subject, *style: npt.ArrayLike | None) -> tuple[SceneBase | Simulation, bool]:
    """And whether it was an array of points."""
    if not isinstance(subject, SceneBase | Simulation | str | os.PathLike):
        return SceneBase._wrap(_motes.scene_of_points(subject, *style)), True
    if any(one is not None for one in style):
        raise TypeError("`colors`, `values` and `sizes` are for an array of points")
    return subject if isinstance(subject, Simulation) else as_scene(subject), False


def _with_race(subject: SceneBase | Simulation, integrators: Integrators, *how: bool) -> tuple[Any, Any]:
    """The two as the library takes them."""
    runners = listed(integrators)
    if isinstance(subject, Simulation):
        if runners:
            raise TypeError("`integrators` are for a scene, since a race starts at time 0")
        return subject._native, _motes.Race([], *how)
    if runners and subject._checkpoint:
        raise _motes.InputError("a race starts at time 0, so it cannot go on from a checkpoint")
    loaded, choices = subject._loaded(runners)
    return loaded, _motes.Race(choices, *how)


def _image(subject: SceneBase | Simulation, size: tuple[int, int], path: FilePath | None = None,
           integrators: Integrators = (), equal_work: bool = False, side_by_side: bool = False,
           backend: Backend = "auto", device: str | int = "", until: float | None = None, every: int = 0,
           fps: float | None = None) -> Any:
    native, race = _with_race(subject, integrators, equal_work, side_by_side)
    options = _motes.RenderOptions(size, race, backend, str(device), until, every, fps, subject._files)
    return _motes.render(native, path or "", options)


def render(subject: Subject, path: FilePath | None = None, *, size: tuple[int, int] = (1280, 720),
           until: float | None = None, fps: float | None = None, every: int = 0, integrators: Integrators = (),
           equal_work: bool = False, side_by_side: bool = False, backend: Backend = "auto", device: str | int = "",
           colors: npt.ArrayLike | None = None, values: npt.ArrayLike | None = None,
           sizes: npt.ArrayLike | None = None) -> npt.NDArray[np.uint8]:
    """A scene run to `until`, a simulation as it is, or points, as an array of (height, width, 3).

    It is also written to `path`: a .png, or a film or numbered pictures as with `motes render`, and the array is then
    the last frame. For a film or with `until`, a simulation goes on as in run().
    """
    opened, _ = _opened(subject, colors, values, sizes)
    image = _image(opened, size, path, integrators, equal_work, side_by_side, backend, device, until, every, fps)
    return np.ascontiguousarray(image.pixels()[..., :3])


def show(scene: Subject, *, size: tuple[int, int] = (1280, 800), paused: bool = False,
         on_frame: Callable[[Simulation], object] | None = None,
         on_controls: Callable[[Simulation, Controls], object] | None = None, integrators: Integrators = (),
         equal_work: bool = False, side_by_side: bool = False, backend: Backend = "auto", device: str | int = "",
         colors: npt.ArrayLike | None = None, values: npt.ArrayLike | None = None, sizes: npt.ArrayLike | None = None,
         state_file: FilePath | None = None) -> None:
    """Opens the viewer on a scene, a simulation or an array of points, and returns when it is closed.

    A simulation goes on from where it is, and is left as the window had it. on_frame(simulation) is called after each
    frame's steps, and on_controls(simulation, controls) also while paused. Points take `colors`, or `values` of any
    quantity to colour by, and `sizes`.
    """
    subject, is_still = _opened(scene, colors, values, sizes)
    native, race = _with_race(subject, integrators, equal_work, side_by_side)
    paused = paused or is_still and on_frame is None
    options = _motes.ViewerOptions(size, race, backend, str(device), paused, state_file or "")
    if isinstance(subject, Simulation):
        simulation = subject
    elif on_frame or on_controls:
        simulation = Simulation(subject, backend=backend, device=device)
    else:
        _motes.show(native, options, subject._files)
        return
    _motes.show(simulation._native, options, subject._files, on_frame and partial(on_frame, simulation),
                on_controls and partial(_draw_controls, on_controls, simulation))


def _draw_controls(on_controls: Callable[[Simulation, Controls], object], simulation: Simulation) -> None:
    controls = Controls(_motes.Controls())
    try:
        on_controls(simulation, controls)
    finally:
        controls._lent = None


def notebook_picture(subject: SceneBase | Simulation) -> bytes | None:
    """None, for text instead, where there is no OpenGL or the scene cannot run."""
    try:
        simulation = subject if isinstance(subject, Simulation) else _under_way(subject)
        return bytes(_image(simulation, (640, 360)).png())
    except (_motes.InputError, _motes.RunError):
        return None


def _under_way(scene: SceneBase) -> Simulation:
    """Two seconds in, since most scenes start empty; or as far as it gets in one second of ours."""
    simulation = Simulation(scene)
    end, deadline = min(scene.duration, 2), time.monotonic() + 1
    while simulation.time + scene.dt / 2 < end and time.monotonic() < deadline:
        simulation.step()
    return simulation
