"""Particles as Motes exports them, for its peers to start from and to be compared with."""
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from harness import BUILD, execute, new_folder

State = npt.NDArray[np.float64]
"""A row of x, y, z, vx, vy, vz for each particle."""


def exported(scene: Path, names: list[str], *options: Any) -> npt.NDArray[np.float64]:
    path = new_folder() / "particles.csv"
    execute([BUILD / "motes", "run", scene, "--out", path, *options])
    with open(path) as file:
        header = file.readline().strip().split(",")
        return np.loadtxt(file, delimiter=",", usecols=[header.index(name) for name in names])


def state_of(scene: Path) -> State:
    """At the start of a scene, or the time of a checkpoint."""
    return exported(scene, ["x", "y", "z", "vx", "vy", "vz"], "--steps", 0)
