import csv
import json
import math

import pytest

SCENE = """
dt = 0.1
duration = 2

[[integrator]]
name = "Ralston's"
a = [[0.6666666666666666]]
b = [0.25, 0.75]

[[integrator]]
name = "kutta"
a = [[0, 0, 0], [0.5, 0, 0], [-1, 2, 0]]
b = [0.16666666666666666, 0.6666666666666666, 0.16666666666666666]

[[system]]
integrator = "Ralston's"

[[system.generator]]
type = "points"
positions = [[1, -2, 0.5]]
velocity = [0.3, 0.7, -1.1]

[[system.force]]
type = "formula"
acceleration = ["-x", "-y", "-z"]
"""


@pytest.fixture(autouse=True)
def scene(tmp_path):
    (tmp_path / "own.toml").write_text(SCENE)


@pytest.mark.parametrize("options, order", [([], 2), (["--integrator", "Kutta"], 3)])
def test_a_typed_tableau_runs_by_name(rows, options, order):
    factor = sum((-0.1j) ** k / math.factorial(k) for k in range(order + 1))
    assert rows("own.toml", *options)[-1]["y"] == pytest.approx(((-2 + 0.7j) * factor ** 20).real, abs=1e-13)


def test_a_typed_tableau_runs_on_the_gpu(rows):
    end = rows("own.toml", "--precision", "float", "--backend", "gpu")[-1]
    assert end["y"] == pytest.approx(((-2 + 0.7j) * (0.995 - 0.1j) ** 20).real, abs=1e-5)


def test_compare_measures_the_scenes_own_too(cli):
    table = json.loads(cli("compare", "own.toml", "--json").stdout)["integrators"]
    orders = {row["name"]: row["order"] for row in table}
    assert [orders[name] for name in ("Ralston's", "kutta", "rk4")] == pytest.approx([2, 3, 4], abs=0.15)


def test_compare_goes_on_from_a_checkpoint(cli):
    cli("run", "own.toml", "--until", 1, "--out", "half.motes")
    result = cli("compare", "half.motes", "--integrators", "kutta", "--steps", 7, "--json")
    row, = json.loads(result.stdout)["integrators"]
    assert (row["force_evaluations"], row["order"]) == (21, pytest.approx(3, abs=0.15))


def test_the_printed_scene_gives_the_same_particles(cli, rows, tmp_path):
    (tmp_path / "copy.toml").write_text(cli("check", "own.toml", "--integrator", "kutta", "--toml").stdout)
    assert rows("copy.toml") == rows("own.toml", "--integrator", "kutta")
    assert rows("copy.toml", "--integrator", "Ralston's") == rows("own.toml")


@pytest.mark.parametrize("option", ["--integrator=kuta", "--integrators=rk4,kuta"])
def test_a_misspelt_name_is_refused_with_the_scenes_own_in_mind(cli, option):
    assert "did you mean 'kutta'" in cli("compare", "own.toml", option, status=2).stderr


def test_the_panel_chooses_saves_races_and_compares_them(open_window, tmp_path):
    window = open_window("own.toml", "--paused")
    window.choose("system0/integrator", "kutta")
    window.tap("ctrl+s")
    window.click("Save file")
    assert 'integrator = "kutta"' in (tmp_path / "own.toml").read_text()
    window.click("Lab")
    window.click("Ralston's")
    assert window.click("kutta")["systems"] == 2
    window.click("Compare")
    window.click("Save table")
    table = csv.DictReader(next(tmp_path.glob("*comparison.csv")).read_text().splitlines())
    assert {row["name"]: round(float(row["order"])) for row in table} == {"Ralston's": 2, "kutta": 3}


def test_fractions_in_quotes_give_the_built_in_bits(cli, tmp_path):
    text = """[[integrator]]
name = "classic"
a = [["1/2"], [0, "sqrt(1/4)"], [0, 0, 1]]
b = ["1/6", "1/3", "1/3", "1/6"]
[[system]]
[[system.generator]]
type = "box"
count = 5
[[system.force]]
type = "radial"
"""
    (tmp_path / "typed.toml").write_text(text)
    typed, built_in = (cli("run", "typed.toml", "--integrator", name, "--out", "-") for name in ("classic", "rk4"))
    assert typed.stdout == built_in.stdout
    for wrong, cause in (("1/6", "put a fraction in quotes"), ('"x/6"', "finite numbers"), ('"1/"', "finite numbers")):
        (tmp_path / "typed.toml").write_text(text.replace('"1/6"', wrong))
        assert cause in cli("check", "typed.toml", status=2).stderr


def test_the_list_gives_each_order(cli):
    assert "Order 4. Classical Runge-Kutta" in cli("list").stdout
