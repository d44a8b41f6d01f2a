"""GROMACS on melt, from a state that Motes made. Its nm, ps, u and kJ/mol stand for the reduced units."""
import os
import shutil
import sys

import numpy as np

import workloads as w
from harness import BUILD, Job, Timing, execute, less_set_up, new_folder
from states import State

SETTINGS = f"""integrator = md
dt = {w.MELT_DT}
nstlist = 20
verlet-buffer-tolerance = -1
rlist = {w.MELT_CUTOFF + 0.3}
rvdw = {w.MELT_CUTOFF}
rcoulomb = {w.MELT_CUTOFF}
vdw-modifier = none
comm-mode = none
nstcalcenergy = 1000
"""
TOPOLOGY = """[ defaults ]
1 2
[ atomtypes ]
A 1 0 A 1 1
[ moleculetype ]
A 0
[ atoms ]
1 A 1 A A 1
[ system ]
melt
[ molecules ]
A {}
"""


def program() -> str:
    found = shutil.which(os.environ.get("PEERS_GMX", "gmx")) or shutil.which(f"{BUILD}/gromacs/bin/gmx")
    if not found:
        sys.exit("no gmx: put it on the PATH, name it in PEERS_GMX, or let scripts/bench fetch it from conda-forge")
    return os.path.abspath(found)


def melt(start: State, box: list[float], steps: int) -> Job:
    folder = new_folder()
    (folder / "grompp.mdp").write_text(SETTINGS)
    (folder / "topol.top").write_text(TOPOLOGY.format(len(start)))
    with open(folder / "conf.gro", "w") as file:
        np.savetxt(file, start, "    1A        A    1" + "%12.7f" * 3 + "%12.8f" * 3, header=f"melt\n{len(start)}",
                   footer=" ".join(map(repr, box)), comments="")
    execute([program(), "grompp"], folder=folder)

    def run(count: int) -> Timing:
        # A run of no steps writes no state.
        finished = execute([program(), "-nobackup", "mdrun", "-nt", 1, "-nsteps", count + 1], folder=folder)
        state = np.genfromtxt(folder / "confout.gro", delimiter=[20] + [8] * 6, skip_header=2, skip_footer=1)[:, 1:]
        return Timing(finished.cpu_seconds, "", {"state": state})

    return less_set_up(run, steps)
