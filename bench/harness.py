"""Runs Motes and its peers, and prints one row for each comparison."""
import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
SCRATCH = tempfile.TemporaryDirectory()
REPEATS = int(os.environ.get("MOTES_REPEATS", 3))
CORES = len(os.sched_getaffinity(0))


@dataclass
class Timing:
    seconds: float
    hash: str
    figures: dict[str, Any]


Job = Callable[[], Timing]


@dataclass
class Finished:
    output: str
    cpu_seconds: float
    peak_bytes: int


def execute(command: list[Any], threads: int = 1, draws: bool = False, folder: Path | None = None) -> Finished:
    # The software renderer's threads would inherit the one core that OpenMP binds the first thread to.
    settings = {"OMP_NUM_THREADS": str(threads), "NUMBA_NUM_THREADS": str(threads), "NUMBA_THREADING_LAYER": "omp",
                "OMP_PROC_BIND": str(not draws).lower(), "PYTHONPATH": str(BUILD / "python")}
    with subprocess.Popen([str(word) for word in command], env=os.environ | settings, text=True, cwd=folder,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed:\n{output}")
    return Finished(output, usage.ru_utime + usage.ru_stime, 1024 * usage.ru_maxrss)


def timing_of(command: list[Any], threads: int, draws: bool = False) -> Timing:
    """Runs a command whose last line of output is JSON with `seconds` and `hash`."""
    finished = execute(command, threads, draws)
    figures = json.loads(finished.output.splitlines()[-1])
    figures |= {"cpu_seconds": finished.cpu_seconds, "peak_bytes": finished.peak_bytes}
    return Timing(figures["seconds"], figures["hash"], figures)


def less_set_up(run: Callable[[int], Timing], steps: int) -> Job:
    """The time of a whole program, less that of the same program with no steps."""
    def job() -> Timing:
        set_up, timing = run(0), run(steps)
        timing.seconds -= set_up.seconds
        return timing
    return job


def new_folder() -> Path:
    return Path(tempfile.mkdtemp(dir=SCRATCH.name))


def scene_file(text: str) -> Path:
    path = Path(SCRATCH.name) / f"{hash(text):x}.toml"
    path.write_text(text)
    return path


def motes(scene: str, steps: int, threads: int = CORES, *options: Any) -> Job:
    command = [BUILD / "motes", "run", scene_file(scene), "--steps", steps, "--stats", "--backend", "cpu", *options]
    return lambda: timing_of(command, threads)


def library(task: str, scene: str, *arguments: Any, threads: int = CORES) -> Job:
    """A task of bench/library.cpp."""
    return lambda: timing_of([BUILD / "motes_bench", task, scene_file(scene), *arguments], threads,
                             task in ("gpu", "draw", "frames"))


def native_peer(name: str, size: int, steps: int, threads: int) -> Job:
    return lambda: timing_of([BUILD / "motes_peers", name, size, steps], threads)


def from_python(*arguments: Any) -> Job:
    return lambda: timing_of(["/usr/bin/python3", ROOT / "bench/from_python.py", *arguments], CORES)


def best(*jobs: Job) -> list[Timing]:
    """The fastest of a few runs of each, taken in turns so that a busy spell hurts all alike."""
    rounds = [[job() for job in jobs] for _ in range(REPEATS)]
    return [min(runs, key=lambda timing: timing.seconds) for runs in zip(*rounds)]


def heading(title: str) -> None:
    print(f"\n### {title}\n\n| Case | Motes | Against | Ratio | Target | Hash |\n|---|---|---|---|---|---|", flush=True)


def row(case: str, ours: str, theirs: str, ratio: float, target: str, state: str) -> None:
    """`target` is ">= N", "<= N" or empty."""
    bound = float(target.split()[1]) if target else 0
    missed = (target.startswith(">=") and ratio < bound) or (target.startswith("<=") and ratio > bound)
    shown = "" if math.isnan(ratio) else f"{ratio:.2f}"
    print(f"| {case} | {ours} | {theirs} | {shown} | {target}{' **missed**' if missed else ''} | {state[:8]} |",
          flush=True)


def rate(work: float, timing: Timing) -> str:
    millions = work / timing.seconds / 1e6
    return f"{millions:,.{0 if millions >= 100 else 1}f} M/s"


def milliseconds(timing: Timing, count: int = 1) -> str:
    return f"{1000 * timing.seconds / count:.3g} ms"
