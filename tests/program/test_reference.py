"""Every built-in scene still moves as it did when tests/data/reference.csv was written.

After a change that is meant to move one, or for a new scene, renew the file and read its diff:

    python3 tests/program/test_reference.py
"""
import csv
import io
import os
import subprocess
import tomllib

import numpy as np
import pytest
from conftest import PROGRAM, ROOT

REFERENCE = ROOT / "tests/data/reference.csv"
SCENES = {path.stem: tomllib.loads(path.read_text()) for path in sorted((ROOT / "scenes").glob("*.toml"))}
# 200 for the rest. Two must reach their floors; the others are chaotic, and stop before a difference in rounding grows.
STEPS = {"bounce": 350, "fountain": 300, "cloth-on-sphere": 40, "flag": 100, "snow": 50, "billiards": 30, "gas": 5,
         "melt": 30, "hourglass": 10, "dam-break": 10, "flock": 5, "folding-cloth": 30}
# Shares of a system's size and speed. Rounding differs between compilers and instruction sets.
TOLERANCES = {"double": 1e-8, "float": 2e-5}


def figures(scene, instruction_set=""):
    """A row for each system. The three particles are the first, middle and last in order of id."""
    steps = STEPS.get(scene, 200)
    run = subprocess.run([PROGRAM, "run", scene, f"--steps={steps}", "--backend=cpu", "--threads=1", "--out", "-"],
                         env=os.environ | {"MOTES_SIMD": instruction_set}, capture_output=True, check=True)
    table = np.loadtxt(io.BytesIO(run.stdout), delimiter=",", skiprows=1, usecols=range(1, 9), ndmin=2)
    for system in np.unique(table[:, 0]):
        ids, positions, velocities = np.split(table[table[:, 0] == system, 1:], [1, 4], axis=1)
        row = {"system": system, "count": len(ids), "id_sum": ids.sum(),
               "speed": np.sqrt((velocities ** 2).sum(axis=1).mean()), "spread": np.sqrt(positions.var(axis=0).sum())}
        places = {"centre": positions.mean(axis=0), "first": positions[0], "middle": positions[len(ids) // 2],
                  "last": positions[-1]}
        yield row | {f"{name}_{axis}": value for name, place in places.items() for axis, value in zip("xyz", place)}


@pytest.mark.parametrize("instruction_set", ["widest", "avx2", "baseline"])
@pytest.mark.parametrize("scene", SCENES)
def test_a_built_in_scene_gives_its_reference_values(scene, instruction_set):
    with REFERENCE.open() as file:
        rows = [{key: float(value) for key, value in row.items()}
                for row in csv.DictReader(file) if row.pop("scene") == scene]
    assert rows, f"{scene} has no reference values. {__doc__}"
    tolerance = TOLERANCES[SCENES[scene].get("precision", "double")]
    for found, expected in zip(figures(scene, instruction_set), rows, strict=True):
        for key in ("system", "count", "id_sum"):
            assert found.pop(key) == expected.pop(key), key
        assert found.pop("speed") == pytest.approx(expected.pop("speed"), rel=tolerance)
        assert found == pytest.approx(expected, abs=tolerance * max(map(abs, expected.values())))


if __name__ == "__main__":
    renewed = [{"scene": scene} | {key: f"{value:.10g}" for key, value in row.items()}
               for scene in SCENES for row in figures(scene)]
    with REFERENCE.open("w") as output:
        writer = csv.DictWriter(output, renewed[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(renewed)
