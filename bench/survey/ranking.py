"""Times each case, and ranks it by its distance from the floor. MOTES_CASES, a pattern, picks cases by job and name."""
import os
import re
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import workloads
from harness import SCRATCH, Timing, best, library, native_peer, scene_file

from . import cases
from .cases import SIZES, Case, Work
from .interfaces import OTHERS, Way, cpp

SECONDS_EACH = 0.04


@cache
def unit_seconds(peer: str, size: int, total: int = 10**9) -> float:
    steps = max(total // size, 1)
    return best(native_peer(peer, size, steps, 1))[0].seconds / size / steps


@cache
def write_seconds() -> float:
    def once(path: Path, content: bytes) -> float:
        start = time.perf_counter()
        path.write_bytes(content)
        seconds = time.perf_counter() - start
        path.unlink()
        return seconds / len(content)

    return min(once(Path(SCRATCH.name) / "plain", b"x" * 50_000_000) for _ in range(3))


@cache
def point_seconds() -> float:
    return library("draw", workloads.fountain(10**6), "points", 3)().seconds / 10**6


def floor_seconds(work: Work, size: int, job: str) -> float:
    """Arithmetic and memory overlap. Text, fresh memory, files and the rasteriser add to them."""
    def cost(amount: float, unit: Callable[[], float]) -> float:
        return amount * unit() if amount else 0

    if work.peer:
        return unit_seconds(work.peer, size, 10**7)
    overlapped = max(work.operations * unit_seconds("operations", 10**6),
                     work.roots * unit_seconds("roots", 10**6) + work.divisions * unit_seconds("divisions", 10**6),
                     work.passes * unit_seconds("passes", size, 10**8),
                     unit_seconds("passes", 512, 10**8) if job == "step" else 0)
    return (overlapped + cost(work.fresh_bytes, lambda: unit_seconds("fresh_bytes", 10**8, 1))
            + cost(work.parsed, lambda: unit_seconds("parsed", 10**6, 1))
            + cost(work.printed, lambda: unit_seconds("printed", 10**6, 1))
            + cost(work.written_bytes, write_seconds) + cost(work.points, point_seconds))


def measure(way: Way, job: str, scene: Path, argument: Any) -> Timing | None:
    """For one step or frame. A short job is tried three times.

    C++ goes first, and twice at least, because a virtual machine is slow to supply memory that it has not lately used.
    """
    def once() -> Timing | None:
        timing = way(job, scene, argument)
        if job == "write":
            Path(argument).unlink(missing_ok=True)
        return timing

    timings = [once() for _ in range(2 if way is cpp and job != "draw" else 1)]
    while len(timings) < 3 and timings[0] and timings[0].seconds < 0.03 and way is not OTHERS["Viewer"]:
        timings.append(once())
    fastest = min(filter(None, timings), key=lambda timing: timing.seconds, default=None)
    if fastest and job in ("step", "draw"):
        fastest.seconds /= argument
    return fastest


def argument_for(job: str, case: Case, size: int, floor: float) -> Any:
    if job == "step":
        return int(min(max(SECONDS_EACH / 3 / floor / size, 4 if size * floor > 0.02 else 64), 5000))
    return {"start": 0, "write": f"{SCRATCH.name}/out.{case.out}", "step_back": 256,
            "draw": 8 if size < 10**6 else 2}[job]


@cache
def fixed_seconds(way: Way, job: str) -> float:
    """What the job costs for a single particle."""
    single = Case("", cases.cloud(), Work(), out="csv")
    timing = measure(way, job, scene_file(single.scene(1)), argument_for(job, single, 1, 1e-9))
    return max(timing.seconds, 0) if timing else 0


def survey_case(job: str, case: Case) -> tuple[float, str]:
    """Returns the worst ratio to the floor, and the row."""
    times, ratios = dict.fromkeys(SIZES, ""), []
    excess: dict[str, list[float]] = {name: [] for name in OTHERS}
    for size in case.sizes:
        floor = floor_seconds(case.work if isinstance(case.work, Work) else case.work(size), size, job)
        scene, argument = scene_file(case.scene(size)), argument_for(job, case, size, floor)
        ours = measure(cpp, job, scene, argument)
        assert ours
        times[size] = f"{ours.seconds / size * 1e9:.3g}" if job == "step" else f"{ours.seconds * 1e3:.3g}"
        ratios.append(ours.seconds / (fixed_seconds(cpp, job) + floor * size))
        for name, way in OTHERS.items():
            if not (timing := measure(way, job, scene, argument)):
                continue
            if timing.hash and timing.hash != ours.hash:
                sys.exit(f"{case.name} at {size}: {name} ends in another state than C++")
            excess[name].append(timing.seconds / (ours.seconds + fixed_seconds(way, job)))
        print(job, case.name, size, times[size], *(f"{ratio[-1]:.1f}" for ratio in (ratios, *excess.values()) if ratio),
              file=sys.stderr)
    cells = [case.name, *(f"{float(value):g}" if value else "" for value in times.values()), f"{max(ratios):.1f}",
             *(f"{max(values):.1f}" if values else "" for values in excess.values())]
    return max(ratios), f"| {' | '.join(cells)} |"


TABLES = [("step", "Stepping: ns for a particle-step", cases.STEPPING),
          ("start", "Loading and starting: ms", cases.STARTING), ("write", "Export: ms", cases.WRITING),
          ("step_back", "Seeking after 256 steps: ms", cases.SEEKING),
          ("draw", "A frame at 1280x720: ms", cases.DRAWING)]


def survey() -> None:
    for job, title, listed in TABLES:
        chosen = [case for case in listed if re.search(os.environ.get("MOTES_CASES", ""), f"{job} {case.name}")]
        rows = sorted((survey_case(job, case) for case in chosen), reverse=True)
        if not rows:
            continue
        ways: dict[str, Way] = {"C++": cpp} | OTHERS
        unit, scale = ("ns", 1e9) if job == "step" else ("ms", 1e3)
        fixed = (f"{name} {seconds * scale:.3g} {unit}" for name, way in ways.items()
                 if (seconds := fixed_seconds(way, job)))
        print(f"\n### {title}\n\nFor a single particle: {', '.join(fixed)}.\n")
        print(f"| | {' | '.join(f'{size:,}' for size in SIZES)} | From the floor | {' | '.join(OTHERS)} |")
        print("|---" * 9 + "|", *(row for _, row in rows), sep="\n", flush=True)
