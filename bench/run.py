"""Times Motes against its peers in one run: run.py [SECTION ...]. scripts/bench sets up what it needs."""
import os
import sys
from collections.abc import Callable

import window
import workloads as w
from gpu import gpu
from harness import (BUILD, CORES, ROOT, SCRATCH, Job, best, from_python, heading, library, milliseconds, motes,
                     native_peer, rate, row, scene_file, timing_of)
from meeting import dam, melt, sand
from scaling import scaling
from survey import survey

THREADS = sorted({1, CORES})


def python_peer(name: str, count: int, steps: int, threads: int) -> Job:
    python = os.environ.get("PEERS_PYTHON", BUILD / "peers/bin/python")
    return lambda: timing_of([python, ROOT / "bench/peers/python_peers.py", name, count, steps], threads)


def compare(case: str, ours: Job, name: str, plain: Job, target: str) -> None:
    with_it, without = best(ours, plain)
    row(case, milliseconds(with_it), f"{name} {milliseconds(without)}", with_it.seconds / without.seconds, target,
        with_it.hash)


def stars() -> None:
    heading("Stars and fall, in particle-steps a second")
    for threads in THREADS:
        for count in (10**4, 10**6):
            steps = 4 * 10**8 // count
            ours, numba, odeint, objects = best(
                motes(w.stars(count), steps, threads), python_peer("stars", count, steps, threads),
                native_peer("odeint", count, steps, threads), native_peer("objects", count, steps // 20, threads))
            objects.seconds *= 20
            for name, peer, target in (("Numba", numba, 1.1), ("odeint", odeint, 1.6), ("objects", objects, 20)):
                row(f"stars {count:,}, {threads} thread(s)", rate(4e8, ours), f"{name} {rate(4e8, peer)}",
                    peer.seconds / ours.seconds, f">= {target}", ours.hash)
        ours, numba = best(motes(w.fall(10**7), 64, threads, "--every", 16), python_peer("fall", 10**7, 64, threads))
        row(f"fall 10,000,000, 16 steps a frame, {threads} thread(s)", rate(64e7, ours), f"Numba {rate(64e7, numba)}",
            numba.seconds / ours.seconds, ">= 2", ours.hash)


def costs() -> None:
    heading("What features cost, on 1,000,000 particles (the ratio is of times)")
    count = 10**6

    for name, integrator, forces in (("stars", "rk4", w.STAR_FORCES), ("fall", "euler", w.GRAVITY)):
        for spread in (0, 0.5):
            compare(f"{name}, lives of 300 steps ± {spread:.0%}",
                    library("steady", w.cloud(count, integrator, forces, 0.3, spread), 480, 608), "no births",
                    library("steady", w.cloud(count, integrator, forces), 0, 608), "<= 2")
    compare("stars as a formula", motes(w.stars(count, w.STAR_FORMULA), 300), "built in", motes(w.stars(count), 300),
            "<= 2")
    for dt, share in ((0.01, "0.5%"), (0.001, "0.05%")):
        warm_up = round(3.2 / dt)
        compare(f"fountain with a floor that about {share} touch in a step",
                library("steady", w.fountain(count, dt=dt), warm_up, 320), "none",
                library("steady", w.fountain(count, "", dt=dt), warm_up, 320), "<= 1.15")
    turbulence = w.cloud(count, "euler", '[[system.force]]\ntype = "turbulence"\n')
    compare("turbulence, Euler", motes(turbulence, 300), "stars, RK4", motes(w.stars(count), 300), "")
    spring = w.cloud(count, "rk4", '[[system.force]]\ntype = "radial"\n')
    compare("a spring as a C++ class of your own", library("own_force", spring, 0, 96), "built in",
            library("steady", spring, 0, 96), "")
    one, many = w.stars(count), w.stars(1000)
    many += many[many.index("[[system]]"):] * 999
    compare("1,000 systems of 1,000", motes(many, 300), "one system", motes(one, 300), "")
    memory = library("memory", w.fountain(10 * count))()
    row("bytes a particle, fountain 10,000,000", f"{memory.figures['bytes']:.1f}", "", memory.figures["bytes"], "<= 64",
        memory.hash)


def coupled() -> None:
    heading("Springs and mutual gravity")
    pairs = 4096 * 4095 * 20
    for threads in THREADS:
        ours, peer = best(motes(w.cluster(4096), 20, threads), python_peer("cluster", 4096, 20, 1))
        # conda-forge builds REBOUND without OpenMP, so grant it perfect scaling.
        peer.seconds /= threads
        row(f"cluster, {threads} thread(s)", rate(pairs, ours), f"REBOUND x {threads}: {rate(pairs, peer)}",
            peer.seconds / ours.seconds, ">= 5", ours.hash)
    implicit = 'integrator = "implicit_euler"\ntolerance = 1e-4'
    explicit = 'integrator = "symplectic_euler"\nsubsteps = "auto"'
    for side, threads in [(64, threads) for threads in THREADS] + [(128, CORES)]:
        ours, fastest, eigen = best(library("sheet", w.sheet(side, implicit), side, threads=threads),
                                    library("sheet", w.sheet(side, explicit), side, threads=threads),
                                    native_peer("eigen", side, 60, threads))
        for name, timing, target in (("implicit", ours, 3), ("symplectic", fastest, 12)):
            row(f"sheet {side}, {name}, {threads} thread(s); strain {timing.figures['strain']:.2%} at the end, "
                f"{timing.figures['mean_strain']:.2%} over all frames",
                f"{milliseconds(timing, 60)}, y={timing.figures['y']:.5f}",
                f"Eigen {milliseconds(eigen, 60)}, {eigen.hash}", eigen.seconds / timing.seconds, f">= {target}",
                timing.hash)
    sides = (64, 128, 256, 512)
    timings = best(*[motes(w.sheet(side, 'integrator = "symplectic_euler"\nsubsteps = 2000'), 1) for side in sides])
    each = [timing.seconds / 2000 / (6 * side * side) * 1e9 for side, timing in zip(sides, timings)]
    for side, cost, timing in zip(sides[1:], each[1:], timings[1:]):
        row(f"sheet {side}, time for a spring", f"{cost:.2f} ns", f"sheet 64: {each[0]:.2f} ns", cost / each[0], "",
            timing.hash)


def laboratory() -> None:
    heading("Races, plots and seeking (the ratio is of times)")
    names = ("euler", "midpoint", "rk4", "verlet")
    race, *alone = best(library("race", w.stars(10**5), ",".join(names)),
                        *[library("race", w.stars(10**5), name) for name in names])
    separate = sum(timing.seconds for timing in alone)
    row("race of 4, stars 100,000", milliseconds(race), f"separately {1000 * separate:.0f} ms", race.seconds / separate,
        "<= 1.05", race.hash)
    plots, plain = best(*[library("frames", w.fountain(10**5), mode) for mode in ("plots", "none")])
    row("fountain 100,000, a frame with plots", milliseconds(plots), f"none {milliseconds(plain)}",
        plots.seconds / plain.seconds, "<= 1.1", plots.hash)
    for precision in ("float", "double"):
        seek = library("seek", w.fountain(10**5, dt=0.01).replace("float", precision))()
        row(f"slowest seek in a minute of fountain 100,000, {precision} (ms)", milliseconds(seek),
            f"peak {seek.figures['megabytes']:.0f} MB", 1000 * seek.seconds, "<= 100", seek.hash)


def own() -> None:
    heading("An RK4 of your own, on 100,000 stars (the ratio is of times)")
    scene = w.stars(10**5)
    for way, steps, target in (("traced", 3200, "<= 1.05"), ("as_written", 32, "")):
        compare(f"in C++, {way}", library("own_integrator", scene, way, steps), "built in",
                library("steady", scene, 0, steps), target)
        compare(f"in Python, {way}", from_python(way, scene_file(scene), steps), "built in",
                from_python("built_in", scene_file(scene), steps), target)
    compare("as a scene's tableau", motes(w.cloud(10**5, "typed", w.STAR_FORCES + w.TYPED_RK4), 3200), "built in",
            motes(scene, 3200), "<= 1.05")


def live() -> None:
    heading("Changing a running simulation (the ratio is of times)")
    compare("200,000 stars with one spring", motes(w.stars(200_000) + w.ONE_SPRING, 320), "none",
            motes(w.stars(200_000), 320), "")
    fountain = w.fountain(10**6)
    compare("fountain 1,000,000: 1,000 calls of emit, of 100 each, and a step", library("emit", fountain, 1000),
            "one call", library("emit", fountain, 1), "")
    cloth = w.sheet(256, 'integrator = "symplectic_euler"\nsubsteps = 10', dt=1e-5)
    for name, scene, warm_up in (("fountain 1,000,000", fountain, 200), ("sheet 256, 10 substeps", cloth, 1)):
        for moved in ("slider", "pointer"):
            compare(f"{name}: 60 steps as the {moved} moves", library("drag", scene + w.POINTER, moved, warm_up),
                    "still", library("drag", scene + w.POINTER, "nothing", warm_up), "<= 1.1")
    saved, = best(library("checkpoint", fountain, f"{SCRATCH.name}/run.motes"))
    for name, seconds in (("saving", saved.seconds), ("opening", saved.figures["opening"])):
        row(f"fountain 1,000,000: {name} a checkpoint of {saved.figures['bytes'] / 1e6:.0f} MB",
            f"{1000 * seconds:.3g} ms", "", float("nan"), "", saved.hash)


def python() -> None:
    heading("Python and export")
    scene = w.stars(10**6)
    ours, native = best(from_python("built_in", scene_file(scene), 300), motes(scene, 300))
    row("stars 1,000,000 from Python (ratio of times)", milliseconds(ours), f"C++ {milliseconds(native)}",
        ours.seconds / native.seconds, "<= 1.05", ours.hash)
    callback, = best(from_python("callback", 10**5, 100))
    row("a Python force, 100,000 (ratio of times)", milliseconds(callback, 400),
        f"NumPy alone {1000 * callback.figures['alone'] / 400:.3g} ms", callback.seconds / callback.figures["alone"],
        "<= 1.3", callback.hash)
    for extension in ("ply", "vtu", "csv"):
        export, = best(library("export", w.fountain(4 * 10**6), f"{SCRATCH.name}/export.{extension}"))
        if extension == "csv":
            row("CSV (M rows a second)", rate(4e6, export), "", 4 / export.seconds, ">= 1", export.hash)
        else:
            row(extension.upper(), f"{export.figures['bytes'] / export.seconds / 1e6:,.0f} MB/s",
                f"plain write {export.figures['bytes'] / export.figures['plain'] / 1e6:,.0f} MB/s",
                export.figures["plain"] / export.seconds, ">= 0.5", export.hash)


SECTIONS: dict[str, Callable[[], None]] = {
    section.__name__: section
    for section in (stars, costs, coupled, melt, sand, dam, scaling, gpu, laboratory, own, live, python, window.viewer,
                    survey)}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"unknown section {unknown.pop()}; choose from {', '.join(SECTIONS)}")
    for name in sys.argv[1:] or SECTIONS:
        SECTIONS[name]()
