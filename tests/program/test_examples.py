import subprocess

import pytest


def test_the_assignment_in_cpp_measures_each_order(root):
    assert len((root / "examples/assignment.cpp").read_text().splitlines()) < 100
    table = subprocess.check_output([root / "build/assignment", "--print"], text=True).splitlines()[1:]
    orders = {name: float(order) for name, order, _ in map(str.split, table)}
    assert orders == pytest.approx({"euler": 1, "ralston": 2, "rk4": 4}, abs=0.1)


def test_soft_balls_part_from_each_other(root):
    before, after = (int(line.split()[0]) for line in subprocess.check_output([root / "build/soft_balls"]).splitlines())
    assert before == pytest.approx(500 * 499 / 2 * 4.19 * 0.15**3 / 8, rel=0.2) and after == 0
