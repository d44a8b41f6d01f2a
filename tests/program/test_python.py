import csv
import gc
import importlib.util
import inspect
import os
import re
import signal
import subprocess
import sys
import threading

import motes
import numpy as np
import pytest


def throw(*forces, **keys):
    ball = motes.PointsGenerator(positions=[[1, 2, 3], [4, 5, 6]], velocity=(1, 0, 0), mass=2)
    return motes.Scene(motes.System(ball, *forces, **keys), dt=0.01)


class Spring(motes.ForceField):
    k = motes.Parameter(8.0, "Stiffness.", group="Spring", min=0)
    calls_left = np.inf

    def acceleration(self, particles):
        self.calls_left -= 1
        if self.calls_left < 0:
            raise ZeroDivisionError("on purpose")
        return (-self.k * particles.positions - particles.velocities) / particles.masses[:, None]


def test_the_example_matches_sofas_implicit_column(root):
    spec = importlib.util.spec_from_file_location("example", root / "examples/rest_shape.py")
    example = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(example)
    simulation = motes.Simulation(example.scene)
    for row in csv.DictReader((root / "tests/data/sofa_rest_shape.csv").read_text().splitlines()):
        assert simulation.positions()[:, 1] == pytest.approx([float(row["y_implicit_euler"])] * 2, abs=1e-5)
        simulation.step()
    assert simulation.steps == 301


@pytest.mark.parametrize("integrator", motes.integrators())
def test_a_python_force_works_with_every_integrator(integrator):
    ours = motes.Simulation(throw(Spring(), integrator=integrator))
    built_in = motes.Simulation(throw(motes.RadialForceField(magnitude=8), motes.DragForceField(linear=1),
                                      integrator=integrator))
    for simulation in (ours, built_in):
        simulation.run(1)
    assert ours.positions() == pytest.approx(built_in.positions(), abs=1e-7)


class Well(motes.ForceField):
    def acceleration(self, particles):
        return -particles.positions


class KnownWell(Well):
    reads_velocity = False

    def potential(self, particles):
        return (particles.positions**2).sum(axis=1) / 2


def circling(force, **keys):
    ball = motes.PointsGenerator(positions=[[1, 0, 0]], velocity=(0, 1, 0), mass=3)
    return motes.Scene(motes.System(ball, force, **keys), dt=0.1, duration=2)


def test_a_python_force_can_give_a_potential_and_ignore_velocity():
    euler, verlet = motes.compare(circling(KnownWell()), ["euler", "verlet"])
    assert euler.energy_drift == pytest.approx(1.01**20 - 1, abs=1e-12)
    assert verlet.force_evaluations == 20
    yoshida, = motes.compare(circling(Well()), ["yoshida4"])
    assert yoshida.order == pytest.approx(4, abs=0.1) and (yoshida.note, yoshida.energy_drift) == ("", None)

    simulation = motes.Simulation(circling(KnownWell(), integrator="euler", conserve_energy=True))
    simulation.step(5)
    assert (simulation.positions()**2).sum() + (simulation.velocities()**2).sum() == pytest.approx(2, abs=1e-12)


def test_a_python_force_is_held_to_what_it_declares():
    with pytest.raises(ValueError, match="reads_velocity is False"):
        motes.Simulation(throw(type("Blind", (Spring,), {"reads_velocity": False})())).step()
    with pytest.raises(motes.InputError, match="is damped"):
        motes.Simulation(circling(type("Lossy", (KnownWell,), {"dissipates": True})(), conserve_energy=True))
    wrong = type("Wrong", (Well,), {"potential": Well.acceleration})
    with pytest.raises(ValueError, match=r"potential\(\) must return numbers of shape \(1,\)"):
        motes.Simulation(circling(wrong(), conserve_energy=True)).step()


@pytest.mark.parametrize("name", ["springs", "attractor", "nbody", "formula", "radial"])
def test_a_python_force_may_have_the_name_of_a_built_in_one(name):
    row, = motes.compare(circling(type(name, (KnownWell,), {})()), ["implicit_euler"], until=0.2)
    assert row.energy_drift == pytest.approx(1.01**-2 - 1, abs=1e-7)


def test_python_keeps_its_subnormal_numbers():
    halves = []

    class Halving(Well):
        def acceleration(self, particles):
            halves.append(sys.float_info.min / 2)
            return super().acceleration(particles)

    motes.Simulation(circling(Halving(), integrator="euler")).step()
    assert [*halves, sys.float_info.min / 2] == [float.fromhex("0x1p-1023")] * 2


def test_a_loaded_scene_matches_the_command_line_and_survives_saving(cli, tmp_path):
    scene = motes.load("snow")
    assert isinstance(scene.systems[0].forces[0], motes.GravityForceField)
    assert scene.systems[0].forces[0].exclude.max.tolist() == [900, 700, 100]
    scene.save(tmp_path / "a.toml")
    simulation = motes.Simulation(motes.load(tmp_path / "a.toml"))
    simulation.step(50)
    assert simulation.hash in cli("run", "snow", "--steps", 50, "--stats").stderr
    assert simulation.positions().shape == (600, 3) and simulation.velocities().dtype == np.float32
    simulation.export(tmp_path / "a.ply")
    again = motes.Simulation(motes.Scene(motes.System(motes.PointsGenerator(file=tmp_path / "a.ply"))))
    assert np.array_equal(again.positions(), simulation.positions())


def test_keywords_help_and_errors_come_from_the_tables():
    assert "lifespan (s): How long" in motes.HoseGenerator.__doc__
    assert inspect.signature(motes.AttractorForceField).parameters["strength"].default == 1
    with pytest.raises(motes.InputError, match="did you mean 'velocity'"):
        motes.HoseGenerator(velocty=(1, 0, 0))
    with pytest.raises(motes.InputError, match="must be at least 0"):
        motes.HoseGenerator().mass = -1
    with pytest.raises(motes.InputError, match="must be at least 0"):
        Spring(k=-1)
    with pytest.raises(motes.InputError, match="column 3"):
        motes.FormulaForceField(acceleration=["x y", "0", "0"])
    with pytest.raises(IndexError):
        motes.Simulation(throw()).positions(1)


def test_the_stubs_are_current(root):
    written = subprocess.run([sys.executable, "-m", "motes.stubs"], cwd=root / "build/python", check=True, text=True,
                             capture_output=True).stdout
    assert written == (root / "python/motes/parts.pyi").read_text()


def test_the_manuals_examples_run(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(motes, "show", lambda *arguments, **keys: None)
    names = {}
    for text in re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text(), re.S):
        exec(text, names)
    assert len(names["simulation"]) > 0


def test_an_edit_keeps_the_particles():
    scene = throw(Spring(k=0))
    simulation = motes.Simulation(scene)
    simulation.step(10)
    before = simulation.positions()
    scene.systems[0].forces[0].k = 1000
    simulation.edit(scene)
    assert np.array_equal(simulation.positions(), before)
    simulation.step()
    assert simulation.velocities()[0, 1] < -5


def test_an_exception_leaves_the_state_as_it_was_before_that_step():
    def start(spring):
        scene = throw(Spring(), spring)
        scene.systems[0].add(motes.HoseGenerator(rate=250, velocity_randomness=1))
        scene.systems.insert(0, throw(motes.NbodyForceField()).systems[0])
        scene.systems.append(motes.System(motes.HoseGenerator(velocity=(1, 0, 0))))
        return motes.Simulation(scene)

    spring = Spring()
    spring.calls_left = 4 * 5 + 2
    failing, sound = start(spring), start(Spring())
    with pytest.raises(ZeroDivisionError, match="on purpose"):
        failing.step(10)
    sound.step(5)
    assert (failing.steps, failing.hash) == (5, sound.hash)
    spring.calls_left = np.inf
    for simulation in (failing, sound):
        simulation.step(5)
    assert failing.hash == sound.hash


def test_a_wrong_shape_or_a_call_back_into_the_simulation_is_an_error():
    class Wrong(motes.ForceField):
        def acceleration(self, particles):
            return self.make(particles)

    force = Wrong()
    simulation = motes.Simulation(throw(force))
    force.make = lambda particles: particles.masses
    with pytest.raises(ValueError, match=r"shape \(2, 3\)"):
        simulation.step()
    force.make = lambda particles: simulation.restart()
    with pytest.raises(motes.RunError, match="middle of a step"):
        simulation.step()


def test_no_array_outlives_its_memory():
    kept = []

    class Keeper(motes.ForceField):
        def acceleration(self, particles):
            kept.append((particles, particles.positions))
            return (0, 0, 0)

    simulation = motes.Simulation(throw(Keeper()))
    first = simulation.positions()
    simulation.step(3)
    del simulation
    gc.collect()
    assert first.tolist() == kept[0][1].tolist() == [[1, 2, 3], [4, 5, 6]]
    with pytest.raises(motes.RunError, match="lent for one call"):
        kept[0][0].velocities


def test_stepping_releases_the_gil_and_answers_ctrl_c():
    simulation = motes.Simulation(motes.load("planet"))
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        simulation.step(10**14)
    assert simulation.steps > 0


def test_compare_and_render():
    orders = [row.order for row in motes.compare(throw(Spring()), ["euler", "rk4"], until=2)]
    assert orders == pytest.approx([1, 4], abs=0.2)
    scene = motes.load("rest-shape")
    for subject in (scene, motes.Simulation(scene)):
        picture = motes.render(subject, size=(120, 80)).astype(int)
        assert picture.shape == (80, 120, 3) and (picture[..., 0] - picture[..., 1] > 100).sum() > 100


VIEWER = """
import sys, motes
class Push(motes.ForceField):
    strength = motes.Parameter(1.0, "How hard.", group="Pushing")
    def acceleration(self, particles):
        return (1 / self.strength, 0, 0)
motes.show(motes.Scene(motes.System(motes.HoseGenerator(count=1), Push())), state_file=sys.argv[-1])
"""


def test_the_panel_edits_a_python_force_and_shows_its_traceback(open_window, root):
    window = open_window(command=[sys.executable, "-c", VIEWER], environment={"PYTHONPATH": str(root / "build/python")})
    window.click("Edit")
    window.click("system0/force0/header")
    window.enter("system0/force0/strength", "0")
    state = window.wait(lambda state: state["paused"])
    assert "ZeroDivisionError" in state["error"] and "acceleration" in state["error"]
    window.enter("system0/force0/strength", "2")
    assert window.tap("s")["step"] == state["step"] + 1
