"""Each job of the survey through each interface that offers it, on one thread unless it draws."""
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import BUILD, CORES, ROOT, Timing, timing_of
from window import Window

Way = Callable[[str, Path, Any], Timing | None]


def launch(job: str, *command: Any) -> Timing:
    return timing_of(list(command), CORES if job == "draw" else 1, job == "draw")


def cpp(job: str, scene: Path, argument: Any) -> Timing:
    return launch(job, BUILD / "motes_jobs", job, scene, argument)


def python(job: str, scene: Path, argument: Any) -> Timing | None:
    if job == "step_back":
        return None
    return launch(job, "/usr/bin/python3", ROOT / "bench/from_python.py", job, scene, argument)


def command_line(job: str, scene: Path, argument: Any) -> Timing | None:
    def run(command: str, *options: Any) -> Timing:
        return launch(job, BUILD / "motes", command, scene, "--stats", "--backend", "cpu", *options)

    def whole(command: str, *options: Any) -> Timing:
        start = time.perf_counter()
        timing = run(command, *options)
        return Timing(time.perf_counter() - start, timing.hash, {})

    if job == "step":
        return run("run", "--steps", argument)
    if job == "start":
        return whole("run", "--steps", 0)
    if job == "write":
        without, with_it = (whole("run", "--steps", 0, *out).seconds for out in ((), ("--out", argument)))
        return Timing(with_it - without, "", {})
    if job == "draw":
        first, last = (whole("render", "--every", 1, "--steps", steps).seconds for steps in (0, argument))
        return Timing(last - first, "", {})
    return None


def viewer(job: str, scene: Path, argument: Any) -> Timing | None:
    if job == "write":
        return None
    if job == "draw":
        with Window(scene, "--size", "1280x720", "--no-panel", "--refresh", 0.008) as window:
            warm = window.wait(lambda state: state["step"] > 0)["frames"]
            first = window.wait(lambda state: state["frames"] > warm)["frames"]
            start = time.perf_counter()
            frames = window.wait(lambda state: state["frames"] >= first + argument)["frames"] - first
            return Timing((time.perf_counter() - start) * argument / frames, "", {})
    # Nothing is drawn, so that the software renderer leaves the cores to the job.
    unseen = scene.with_suffix(".unseen.toml")
    unseen.write_text(scene.read_text().replace("[[system]]", '[[system]]\nshape = "none"\nbody = "none"'))
    start = time.perf_counter()
    with Window(unseen, "--size", "64x64", "--threads", 1, "--speed", 1e9, "--steps", argument or 0) as window:
        if job == "start":
            return Timing(time.perf_counter() - start, "", {})
        state = window.wait(lambda state: state["paused"] and state["settled"] and int(state["hash"], 16) != 0)
        if job == "step":
            return Timing(state["stepping_seconds"], state["hash"], {})
        window.press("b")
        start = time.perf_counter()
        state = window.wait(lambda state: state["step"] == argument - 1)
        return Timing(time.perf_counter() - start, state["hash"], {})


OTHERS: dict[str, Way] = {"Command line": command_line, "Python": python, "Viewer": viewer}
