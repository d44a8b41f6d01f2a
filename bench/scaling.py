"""Particles that meet, from a hundred to a million, by each way of running them. MOTES_CASES picks cases by name."""
import os
import re
import time
from collections.abc import Callable

import workloads as w
from harness import CORES, Job, Timing, best, from_python, motes, scene_file
from window import Window

SIZES = (10**2, 10**3, 10**4, 10**5, 10**6)


def bed(workload: Callable[[list[float], list[float], float], str], spacing: float) -> Callable[[int], str]:
    """Six layers deep at any size, so that the load on a particle stays the same."""
    def scene(size: int) -> str:
        side = spacing * round((size / 6) ** 0.5)
        return workload([side, 6 * spacing, side], [side, 12 * spacing, side], spacing)
    return scene


# Each with its number of steps.
CASES: dict[str, tuple[Callable[[int], str], int]] = {
    "melt": (lambda size: w.melt(max(round((size / 4) ** (1 / 3)), 4)), 100),  # a smaller box is refused
    "sand": (bed(w.sand, 1.02), 100),
    "liquid": (bed(w.liquid, 0.04), 3),
    "flock": (lambda size: w.flock(round(size ** (1 / 3))), 20),
}


def in_window(scene: str, steps: int) -> Job:
    def job() -> Timing:
        start = time.perf_counter()
        with Window(scene_file(scene), "--steps", steps, "--speed", 1000) as window:
            state = window.wait(lambda state: state["step"] == steps)
            return Timing(state["stepping_seconds"], state["hash"], {"in_all": time.perf_counter() - start})
    return job


def scaling() -> None:
    print(f"\n### Nanoseconds for a particle-step, on {CORES} threads\n")
    print("| Case | Particles | Command line | Python | Viewer | Launch to last frame | Peak bytes a particle |")
    print("|---" * 7 + "|")
    for name, (scene_of, steps) in CASES.items():
        for size in SIZES:
            if not re.search(os.environ.get("MOTES_CASES", ""), f"{name} {size}"):
                continue
            scene = scene_of(size)
            command, python, viewer = best(motes(scene, steps), from_python("built_in", scene_file(scene), steps),
                                           in_window(scene, steps))
            count = command.figures["particles"]
            costs = " | ".join(f"{1e9 * timing.seconds / count / steps:,.0f}" for timing in (command, python, viewer))
            # That of the command line's whole process, which says little of a few particles.
            peak = f"{command.figures['peak_bytes'] / count:.0f}" if size == SIZES[-1] else ""
            print(f"| {name} | {count:,} | {costs} | {viewer.figures['in_all']:.2g} s | {peak} |", flush=True)
