"""LAMMPS on melt and sand, from a state that Motes made."""
import math
import re
from pathlib import Path

import numpy as np

import workloads as w
from harness import Job, Timing, execute, less_set_up, new_folder
from states import State

ATOMS = f"""units lj
read_data start.data
mass 1 1
pair_style lj/cut {w.MELT_CUTOFF}
pair_coeff 1 1 1 1
neighbor 0.3 bin
neigh_modify delay 0 every 20 check no
fix motion all nve
timestep {w.MELT_DT}
"""
GRAINS = "units lj\natom_style sphere\nboundary f f f\nnewton off\n"


def folder_with(state: State, box: list[float], columns: str = "") -> Path:
    """`columns` are those between an atom's type and its place."""
    folder = new_folder()
    numbered = np.column_stack([np.arange(1, len(state) + 1), state])
    with open(folder / "start.data", "w") as file:
        file.write(f"Motes\n\n{len(state)} atoms\n1 atom types\n")
        file.writelines(f"0 {side!r} {axis}lo {axis}hi\n" for axis, side in zip("xyz", box))
        np.savetxt(file, numbered[:, :4], f"%d 1 {columns} %.9g %.9g %.9g", header="\nAtoms\n", comments="")
        spin = " 0 0 0" if columns else ""
        np.savetxt(file, numbered[:, [0, 4, 5, 6]], f"%d %.9g %.9g %.9g{spin}", header="\nVelocities\n", comments="")
    return folder


def run(folder: Path, script: str, steps: int, then: str = "") -> Timing:
    """Its figures are the last `state` and `potential`, for each particle."""
    (folder / "script").write_text(f"""{script}
run {steps} post no
print "potential $(pe)"
write_dump all custom end.dump x y z vx vy vz
{then}
""")
    finished = execute(["lmp", "-sf", "opt", "-log", "none", "-in", "script"], folder=folder)
    return Timing(finished.cpu_seconds, "", {"state": np.loadtxt(folder / "end.dump", skiprows=9),
                                             "potential": float(re.findall(r"potential (\S+)", finished.output)[-1])})


def melt(start: State, box: list[float], steps: int) -> Job:
    folder = folder_with(start, box)
    return less_set_up(lambda count: run(folder, ATOMS, count), steps)


def potential_of_atoms(state: State, box: list[float]) -> float:
    return float(run(folder_with(state, box), ATOMS, 0).figures["potential"])


def hooke(reduced_mass: float, spins: bool) -> str:
    """The coefficients that give the workload's restitution. Across the normal, balls that spin have LAMMPS' default
    spring, and the others Motes'."""
    loss = -math.log(w.SAND_RESTITUTION)
    damping = 2 * loss / math.hypot(math.pi, loss) * math.sqrt(w.SAND_STIFFNESS / reduced_mass)
    return f"{w.SAND_STIFFNESS} {'NULL' if spins else w.SAND_STIFFNESS / 2} {damping} NULL {w.SAND_FRICTION} 1"


def sand(start: State, pouring: int, settled: int, spins: bool) -> tuple[Job, Job]:
    """The second job goes on from the first."""
    folder = folder_with(start, w.SAND_BOX, f"1 {6 / math.pi}")  # the diameter, and the density of a mass of 1
    walls = "".join(f"fix {axis} all wall/gran hooke/history {hooke(1, spins)} {axis}plane 0 {side}\n"
                    for axis, side in zip("xyz", w.SAND_BOX))
    forces = f"""pair_style gran/hooke/history {hooke(0.5, spins)}
pair_coeff * *
comm_modify vel yes
neighbor 0.3 bin
neigh_modify delay 0
fix motion all {'nve/sphere' if spins else 'nve'}
fix weight all gravity 1 vector 0 -1 0
{walls}timestep {w.SAND_DT}
"""
    return (less_set_up(lambda count: run(folder, f"{GRAINS}read_data start.data\n{forces}", count,
                                          "write_restart poured"), pouring),
            less_set_up(lambda count: run(folder, f"{GRAINS}read_restart poured\n{forces}", count), settled))
