"""Particles that meet, against GROMACS and LAMMPS: one thread, in CPU time, with set-up left out."""
from pathlib import Path

import numpy as np

import peer_gromacs
import peer_lammps
import workloads as w
from harness import (BUILD, CORES, Job, Timing, best, heading, less_set_up, new_folder, rate, row, scene_file,
                     timing_of)
from states import State, exported, state_of

MELT_STEPS = 1000
MELT_BOX = [20 * w.MELT_CELL] * 3
POURING_STEPS, SETTLED_STEPS = 5000, 3000
DAM_STEPS = round(0.8 / w.LIQUID_DT)
# SPlisHSPlasH 2.16 is not packaged. Its second of the dam takes about as long as these steps of LAMMPS' melt.
MELT_STEPS_FOR_DAM = 1320


class Ours:
    """Runs of a scene or a checkpoint through `motes run`, which leave a checkpoint at `end`."""

    def __init__(self, start: Path, steps: int) -> None:
        self.start, self.end = start, new_folder() / "end.motes"
        self.alone = less_set_up(lambda count: self.run(count, 1), steps)
        self.threaded: Job = lambda: self.run(steps, 2)

    def run(self, steps: int, threads: int) -> Timing:
        timing = timing_of([BUILD / "motes", "run", self.start, "--steps", steps, "--stats", "--out", self.end],
                           threads)
        work = steps * timing.figures["particles"]
        return Timing(timing.figures["cpu_seconds"], timing.hash, timing.figures | {"work": work})


def against(case: str, ours: Timing, name: str, peer: Timing, target: str) -> None:
    work = ours.figures["work"]
    row(case, rate(work, ours), f"{name} {rate(work, peer)}", peer.seconds / ours.seconds, target, ours.hash)


def threads_row(case: str, one: Timing, two: Timing) -> None:
    """By the clock."""
    alone, threaded = one.figures["seconds"], two.figures["seconds"]
    row(f"{case}, 2 threads on {CORES} cores", f"{threaded:.3g} s", f"1 thread {alone:.3g} s", alone / threaded,
        ">= 1.7", two.hash if two.hash == one.hash else "DIFFERS")


def agreement(case: str, ours: float, name: str, theirs: float, percent: float | None) -> None:
    row(f"{case} (difference in %)", f"{ours:.4f}", f"{name} {theirs:.4f}", 100 * abs(ours / theirs - 1),
        f"<= {percent}" if percent else "", "")


def thermodynamics(state: State) -> tuple[float, float]:
    """The temperature, and the energy of an atom. LAMMPS works out the potential, whichever program made the state."""
    kinetic = float(np.sum(state[:, 3:] ** 2)) / 2
    return 2 * kinetic / (3 * len(state) - 3), kinetic / len(state) + peer_lammps.potential_of_atoms(state, MELT_BOX)


def melt() -> None:
    heading("Melt, in atom-steps a second")
    built_in = Ours(scene_file(w.melt()), MELT_STEPS)
    typed = Ours(scene_file(w.melt(force=w.TYPED_LENNARD_JONES)), MELT_STEPS)
    start = state_of(built_in.start)
    ours, threaded, as_pair, gromacs, lammps = best(
        built_in.alone, built_in.threaded, typed.alone, peer_gromacs.melt(start, MELT_BOX, MELT_STEPS),
        peer_lammps.melt(start, MELT_BOX, MELT_STEPS))
    against("melt", ours, "GROMACS", gromacs, ">= 1.3")
    against("melt", ours, "LAMMPS", lammps, ">= 4.5")
    threads_row("melt", ours, threaded)
    work = ours.figures["work"]
    row("melt as a typed pair (ratio of times)", rate(work, as_pair), f"built in {rate(work, ours)}",
        as_pair.seconds / ours.seconds, "<= 2", as_pair.hash)
    temperature, energy = thermodynamics(state_of(built_in.end))
    for name, state in (("GROMACS", gromacs.figures["state"]), ("LAMMPS", lammps.figures["state"]),
                        ("typed", state_of(typed.end))):
        their_temperature, their_energy = thermodynamics(state)
        agreement("last temperature", temperature, name, their_temperature, 2)
        agreement("last energy of an atom", energy, name, their_energy, 0.1)


def height(state: State) -> float:
    return 2 * float(np.mean(state[:, 1]))


def sand() -> None:
    heading("Sand, in particle-steps a second. LAMMPS' spheres spin, and ours do not")
    pouring = Ours(scene_file(w.sand([30, 48 * 1.2, 30], w.SAND_BOX)), POURING_STEPS)
    settled = Ours(pouring.end, SETTLED_STEPS)
    start = state_of(pouring.start)
    spinning = peer_lammps.sand(start, POURING_STEPS, SETTLED_STEPS, spins=True)
    for case, runs, peer in zip(("sand, pouring", "sand, settled"), (pouring, settled), spinning):
        ours, threaded, lammps = best(runs.alone, runs.threaded, peer)
        against(case, ours, "LAMMPS", lammps, ">= 2.5")
        threads_row(case, ours, threaded)
    _, without_spin = (job() for job in peer_lammps.sand(start, POURING_STEPS, SETTLED_STEPS, spins=False))
    our_height = height(state_of(settled.end))
    agreement("last height", our_height, "LAMMPS without spin", height(without_spin.figures["state"]), 2)
    agreement("last height", our_height, "LAMMPS", height(lammps.figures["state"]), None)


def dam() -> None:
    heading("The dam, in CPU seconds for a simulated second")
    runs = Ours(scene_file(w.liquid([1, 2, 1], [5, 4, 1])), DAM_STEPS)
    ours, threaded, lammps = best(runs.alone, runs.threaded,
                                  peer_lammps.melt(state_of(scene_file(w.melt())), MELT_BOX, MELT_STEPS))
    seconds, theirs = ours.seconds / (DAM_STEPS * w.LIQUID_DT), lammps.seconds * MELT_STEPS_FOR_DAM / MELT_STEPS
    row("dam", f"{seconds:.3g} s", f"SPlisHSPlasH, as {MELT_STEPS_FOR_DAM:,} steps of LAMMPS' melt: {theirs:.3g} s",
        theirs / seconds, ">= 2", ours.hash)
    threads_row("dam", ours, threaded)
    densities = exported(runs.start, ["density"], "--steps", DAM_STEPS, "--every", 1).reshape(DAM_STEPS + 1, -1)
    compression = 100 * np.maximum(densities / w.WATER_DENSITY - 1, 0).mean(axis=1).max()
    row("dam, largest mean compression (%)", f"{compression:.2f}%", "", compression, "<= 1", "")
