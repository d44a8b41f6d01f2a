import subprocess

import pytest


def test_the_assignment_in_cpp_measures_each_order(root):
    assert len((root / "examples/assignment.cpp").read_text().splitlines()) < 100
    table = subprocess.check_output([root / "build/assignment", "--print"], text=True).splitlines()[1:]
    orders = {name: float(order) for name, order, _ in map(str.split, table)}
    assert orders == pytest.approx({"euler": 1, "ralston": 2, "rk4": 4}, abs=0.1)
