"""The GPU back end and the renderer against their peers."""
import shutil
import subprocess

import workloads as w
from harness import ROOT, SCRATCH, Job, best, heading, library, milliseconds, rate, row, timing_of


def cuda_peer(count: int, steps: int, launch: int) -> Job | None:
    if not (shutil.which("nvcc") and shutil.which("nvidia-smi")):
        return None
    program = f"{SCRATCH.name}/stars"
    subprocess.run(["nvcc", "-O3", "-arch=native", "--use_fast_math", ROOT / "bench/peers/stars.cu", "-o", program],
                   check=True)
    return lambda: timing_of([program, count, steps, launch], 1)


def gpu() -> None:
    device = library("draw", w.fountain(1000), "splat", 1)().figures
    heading(f"GPU paths on {device['renderer']}")
    hardware = not device["software"]
    count, steps, crowd = (2**24, 320, 10**8) if hardware else (10**6, 16, 10**6)
    for launch in (1, 16):
        ours, formula = best(*[library("gpu", w.stars(count, forces), steps, launch)
                               for forces in (w.STAR_FORCES, w.STAR_FORMULA)])
        cuda = cuda_peer(count, steps, launch)
        peer = best(cuda)[0] if cuda else None
        row(f"stars {count:,}, {launch} step(s) a launch", rate(count * steps, ours),
            f"CUDA {rate(count * steps, peer)}" if peer else "CUDA: not measured",
            peer.seconds / ours.seconds if peer else float("nan"), ">= 0.9", ours.hash)
        row("the same as a formula (ratio of times)", rate(count * steps, formula), "built in",
            formula.seconds / ours.seconds, "<= 1.1", formula.hash)
    splats, points = best(*[library("draw", w.fountain(crowd), way, 5) for way in ("splat", "points")])
    row(f"draw {crowd:,} at 1080p", milliseconds(splats), f"GL_POINTS {milliseconds(points)}",
        points.seconds / splats.seconds, ">= 15" if hardware else ">= 3", splats.hash)
    frame, = best(library("draw", w.fountain(crowd), "step", 20))
    row(f"fountain {crowd:,}, step and draw (ms)", milliseconds(frame), "", 1000 * frame.seconds,
        "<= 16.7" if hardware else "", frame.hash)
    row("bytes a particle", f"{frame.figures['bytes']:.1f}", "", frame.figures["bytes"], "<= 64", frame.hash)
