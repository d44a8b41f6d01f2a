"""Integrators, generators and forces that are written in Python."""
import copy
import multiprocessing
import pickle
import subprocess
import sys
import threading
import traceback

import motes
import numpy as np
import pytest
from PIL import Image

X, V = np.array([[1.0, 2, 3], [-4, 5, 0.5]]), np.array([[0.5, -1, 2], [3, 0, -1]])
calls = []


class Theta(motes.Integrator):
    """Second order for any theta."""

    def __init__(self, theta=1.0):
        self.theta = theta

    def step(self, x, v, t, h, acceleration):
        calls.append(t)
        c, a1 = self.theta, acceleration(x, v, t)
        v2 = v + c * h * a1
        a2 = acceleration(x + c * h * v, v2, t + c * h)
        b = 1 / (2 * c)
        x += h * ((1 - b) * v + b * v2)
        v += h * ((1 - b) * a1 + b * a2)
        return [x.tolist(), v]


class Clamped(motes.Integrator):
    def step(self, x, v, t, h, acceleration):
        v += h * acceleration(x=x, v=v, t=t)
        np.clip(v, -2.5, 2.5, out=v)
        return x + h * v, v


class Forgetful(motes.Integrator):
    def step(self, x, v, t, h, acceleration):
        return x + h * v, v + acceleration(x, v, t)


def oscillator(integrator="rk4", *more):
    balls = motes.PointsGenerator(positions=X, velocities=V)
    forces = more or [motes.RadialForceField(magnitude=3), motes.DragForceField(linear=0.2)]
    return motes.Scene(motes.System(balls, *forces, integrator=integrator), dt=0.05, duration=1)


def after(scene, steps=20):
    simulation = motes.Simulation(scene)
    simulation.step(steps)
    return simulation


def hash_after(scene):
    return after(scene).hash


@pytest.mark.parametrize("integrator", [Theta(0.3), Clamped(), Forgetful()])
def test_an_integrator_does_what_it_does_in_numpy(integrator):
    x, v = X.copy(), V.copy()
    for step in range(20):
        x, v = map(np.array, integrator.step(x, v, step * 0.05, 0.05, lambda x, v, t: -3 * x - 0.2 * v))
    simulation = after(oscillator(integrator))
    assert simulation.positions() == pytest.approx(x, rel=1e-11) and simulation.velocities() == pytest.approx(v)
    assert bool(integrator.why_as_written) != isinstance(integrator, Theta)


@pytest.mark.parametrize("theta, name", [(1, "trapezoid"), (0.5, "midpoint")])
def test_a_tableau_runs_with_no_python_and_gives_the_built_in_bits(theta, name):
    simulation = motes.Simulation(oscillator(Theta(theta)))
    calls.clear()
    simulation.step(20)
    assert (calls, simulation.hash) == ([], hash_after(oscillator(name)))


def test_a_system_reads_back_a_name_or_the_object():
    system, own = motes.System(integrator="heun"), Theta()
    assert system.integrator == "trapezoid"
    system.integrator = own
    assert system.integrator is own and own.name == "Theta"
    for wrong, error, text in ((Theta, TypeError, r"Theta\(\)"), (4, TypeError, "name"), ("rk5", ValueError, "rk5")):
        with pytest.raises(error, match=text):
            system.integrator = wrong
    assert system.integrator is own
    system.integrator = "euler"
    assert system.integrator == "euler"
    own.color = (255, 0, 0)
    with pytest.raises(motes.InputError, match="from 0 to 1"):
        motes.Simulation(oscillator(own))


def test_own_integrators_compare_and_race():
    clamped, named = Clamped(), Theta(0.7)
    named.name, named.color = "mine", (0, 1, 0)
    rows = motes.compare(oscillator(clamped), ["euler", Theta(), Theta(0.6), named, clamped, Forgetful()])
    assert [row.name for row in rows] == ["euler", "Theta", "Theta_2", "mine", "Clamped", "Forgetful"]
    assert [row.order for row in rows[:4]] == pytest.approx([1, 2, 2, 2], abs=0.1)
    assert rows[-1].order is None and "Forgetful runs as written" in rows[-1].note
    scene = oscillator()
    scene.systems[0].shape, scene.systems[0].generators[0].size = "sphere", 0.5
    picture = motes.render(scene, size=(160, 120), integrators=[named]).astype(int)
    assert (picture[..., 1] - picture[..., 0] > 80).sum() > 50


def test_a_saved_integrator_is_a_tableau_that_goes_by_its_name(tmp_path, cli):
    own = Theta(2 / 3)
    own.name = "ralston"
    expected = hash_after(oscillator(own))
    oscillator(own).save(tmp_path / "a.toml")
    assert expected in cli("run", "a.toml", "--steps", 20, "--stats").stderr
    scene = pickle.loads(pickle.dumps(motes.load(tmp_path / "a.toml")))
    assert scene.systems[0].integrator == motes.integrators(scene)[-1] == "ralston" and hash_after(scene) == expected
    scene.systems[0].integrator = "euler"
    assert motes.compare(scene, "ralston")[0].order == pytest.approx(2, abs=0.1)
    scene.systems = oscillator("ralston").systems
    assert hash_after(scene) == expected
    with pytest.raises(motes.InputError, match="unknown integrator 'ralston'"):
        motes.Simulation(oscillator("ralston"))
    with pytest.raises(motes.InputError, match="Clamped"):
        oscillator(Clamped()).save(tmp_path / "b.toml")


@pytest.mark.parametrize("statement, error, text", [
    ("1 / 0", ZeroDivisionError, "division"), ("result = None", ValueError, "must return x, v"),
    ("result = x[:, 0], v", ValueError, r"shape \(2, 3\)"), ("acceleration(x[0], v, t)", ValueError, "all 2"),
    ("acceleration(x[:, :2], v, t)", ValueError, r"'x' must have the shape"),
    ("acceleration(x, v)", TypeError, "missing 1 required positional argument: 't'"),
    ("kept[0](x, v, t)", motes.RunError, "until its step returns")])
def test_a_fault_in_a_step_reaches_the_caller_and_changes_nothing(statement, error, text):
    kept = []

    class Faulty(Clamped):
        def step(self, x, v, t, h, acceleration):
            kept.append(acceleration)
            names = dict(locals(), result=super().step(x, v, t, h, acceleration))
            if t > 0.22:
                exec(statement, names)
            return names["result"]

    simulation = motes.Simulation(oscillator(Faulty()))
    with pytest.raises(error, match=text) as caught:
        simulation.step(10)
    assert (simulation.steps, simulation.hash) == (5, after(oscillator(Clamped()), 5).hash)
    assert "result" in statement or "step" in [frame.name for frame in traceback.extract_tb(caught.tb)]


def test_ctrl_c_while_a_step_is_traced_is_not_lost():
    class Interrupted(motes.Integrator):
        def step(self, *arguments):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        motes.Simulation(oscillator(Interrupted()))


class Sparks(motes.Generator):
    speed = motes.Parameter(2.0)
    count = motes.Parameter(3)
    size = 0.25

    def __init__(self):
        self.random = np.random.default_rng(7)
        self.bursts = 0

    def emit(self, t, h):
        self.bursts += 1
        return {"positions": (self.bursts, 0, 0), "velocities": self.speed * self.random.normal(size=(self.count, 3))}


def fountain(generator=None, integrator="rk4"):
    gravity = motes.GravityForceField(acceleration=(1, -2, 0))
    return motes.Scene(motes.System(generator or Sparks(), gravity, integrator=integrator), dt=0.1, precision="double")


def giving(births, **keys):
    return type("Given", (motes.Generator,), {"emit": lambda self, t, h: births})(**keys)


def test_a_generator_with_state_emits_once_a_step_on_its_own_copy():
    sparks = Sparks()
    simulation = after(fountain(sparks), 4)
    velocities = 2 * np.random.default_rng(7).normal(size=(12, 3))
    age = np.repeat([0.4, 0.3, 0.2, 0.1], 3)[:, None]
    start = np.repeat([1, 2, 3, 4], 3)[:, None] * [1, 0, 0]
    assert simulation.positions() == pytest.approx(start + velocities * age + np.array([1, -2, 0]) * age**2 / 2)
    assert sparks.bursts == 0 and simulation.sizes().tolist() == [0.25] * 12
    assert isinstance(sparks, motes.Generator) and isinstance(motes.HoseGenerator(), motes.Generator)
    assert not isinstance(motes.HoseGenerator(), Sparks)


def test_a_generator_rewinds_copies_races_and_outlives_edits():
    scene = fountain()
    expected = hash_after(scene)
    simulation = after(scene, 7)
    twin = copy.copy(simulation)
    for edited in (scene, copy.deepcopy(scene)):
        simulation.edit(edited)
        simulation.step()
    simulation.seek(60)
    simulation.seek(3)
    simulation.seek(20)
    twin.step(13)
    assert simulation.hash == twin.hash == expected
    assert motes.compare(scene, ["midpoint"], until=1)[0].exact


def test_a_seek_back_undoes_what_a_failed_emit_did():
    failures = [KeyError()]

    class Flaky(Sparks):
        def emit(self, t, h):
            births = super().emit(t, h)
            if t > 0.25 and failures:
                raise failures.pop()
            return births

    simulation = motes.Simulation(fountain(Flaky()))
    with pytest.raises(KeyError):
        simulation.step(10)
    assert simulation.hash == after(fountain(), 3).hash
    simulation.seek(2)
    simulation.step(18)
    assert simulation.hash == hash_after(fountain())


def test_an_edit_changes_a_parameter_in_place_and_any_other_attribute_afresh():
    scene = fountain(sparks := Sparks())
    simulation = after(scene, 2)
    sparks.count, sparks.speed, sparks.size = 1, 0, 0.5
    simulation.edit(scene)
    simulation.step()
    assert (len(simulation), simulation.positions()[-1, 0], simulation.sizes()[-1]) == (7, pytest.approx(3.005), 0.5)
    sparks.bursts = 100
    simulation.edit(scene)
    simulation.step()
    assert (len(simulation), simulation.positions()[-1, 0]) == (8, pytest.approx(101.005))


def test_births_broadcast_and_take_the_generators_keys():
    births = {"positions": X, "masses": np.int64(3), "sizes": [0.5, 0.25], "times": [0.025, 0.05],
              "colors": np.float32(1)}
    simulation = after(fountain(giving(births, velocity=(0, 0, 4))), 1)
    assert simulation.masses().tolist() == [3, 3] and simulation.sizes().tolist() == [0.5, 0.25]
    assert simulation.positions()[:, 2] == pytest.approx([3.3, 0.7])
    for nothing in (None, {}, {"positions": []}, {"positions": X[0], "velocities": np.empty((0, 3))}):
        assert len(after(fountain(giving(nothing)), 2)) == 0


@pytest.mark.parametrize("births, text", [
    ({"position": X}, "did you mean 'positions'"), ({"velocities": V}, "need 'positions'"), (X, "must return a dict"),
    ({"positions": X.T}, r"Given.emit\(\) at t = 0: 'positions' must have the shape .* not \(3, 2\)"),
    ({"positions": X, "masses": [1, 2, 3]}, "'masses' has 3 rows for 2"), ({"positions": X, "sizes": []}, "0 rows"),
    ({"positions": X * np.nan}, "finite"), ({"positions": "here"}, "numbers"), ({"positions": X, "times": 5}, "step")])
def test_bad_births_are_named(births, text):
    simulation = motes.Simulation(fountain(giving(births)))
    with pytest.raises((motes.InputError, TypeError), match=text):
        simulation.step()
    assert (simulation.steps, len(simulation)) == (0, 0)


def test_a_generator_that_cannot_work_says_so_at_once():
    with pytest.raises(TypeError, match="emit"):
        type("Idle", (motes.Generator,), {})()
    with pytest.raises(TypeError, match="never calls emit"):
        type("Sliced", (motes.HoseGenerator,), {"emit": Sparks.emit})()
    with pytest.raises(motes.InputError, match="did you mean 'lifespan'"):
        giving(None, lifspan=1)
    sparks = Sparks()
    sparks.lock = threading.Lock()
    with pytest.raises(motes.InputError, match="deepcopy"):
        motes.Simulation(fountain(sparks))


class Tether(motes.ForceField):
    k = motes.Parameter(1.0)

    def start(self, particles):
        self.center = particles.positions.mean(axis=0)

    def acceleration(self, particles):
        return self.k * (self.center - particles.positions)


def go_on(simulation):
    simulation.step(10)
    return simulation


@pytest.mark.parametrize("integrator", ["verlet", Theta(0.4), Clamped()])
def test_a_simulation_of_python_parts_pickles_to_the_same_bits(integrator):
    scene = oscillator(integrator, tether := Tether(k=2, region=motes.SphereShape(radius=5)), motes.GravityForceField())
    scene.systems[0].add(sparks := Sparks())
    simulation = after(scene, 5)
    tether.k, sparks.size = 5, 0.05
    simulation.edit(scene)
    tether.k = sparks.speed = 99  # which the simulation is never told
    simulation.emit(X, V)
    simulation.step(5)
    twins = [pickle.loads(pickle.dumps(simulation, 0)), copy.deepcopy(simulation)]
    with multiprocessing.get_context("fork").Pool(1) as pool:
        twins.append(pool.apply_async(go_on, [simulation]).get(60))
        assert pool.apply_async(hash_after, [scene]).get(60) == hash_after(scene)
    go_on(simulation)
    for twin in twins:
        twin.seek(30)
        twin.seek(20)
        assert (twin.hash, twin.time, twin.sizes()[-1]) == (simulation.hash, simulation.time, 0.05)
    twins[0].restart()
    assert go_on(twins[0]).steps == 10 and len(twins[0]) == 32


class Uniform(motes.ForceField):
    reads_position = reads_velocity = reads_time = False

    def acceleration(self, particles):
        return (1, -2, 0.5)

    def potential(self, particles):
        return -particles.positions @ (1, -2, 0.5)


def test_a_force_that_says_what_it_reads_has_the_right_energy_and_order():
    euler, verlet = motes.compare(oscillator("rk4", Uniform()), ["euler", "verlet"])
    built_in, _ = motes.compare(oscillator("rk4", motes.GravityForceField(acceleration=(1, -2, 0.5))),
                                ["euler", "verlet"])
    assert euler.energy_drift == pytest.approx(built_in.energy_drift) and euler.order == pytest.approx(1, abs=0.05)
    assert verlet.exact and verlet.energy_drift == pytest.approx(0, abs=1e-13)
    for name, flag in (("positions", "reads_position"), ("time", "reads_time"), ("ages", "reads_time")):
        nosy = type("Nosy", (Uniform,), {"acceleration": lambda self, particles: getattr(particles, name)})
        with pytest.raises(ValueError, match=f"reads {name}, but {flag} is False"):
            after(oscillator("rk4", nosy()))


def test_a_part_in_the_wrong_list_is_named():
    scene = oscillator()
    scene.systems[0].forces.append(motes.PlaneCollider())
    with pytest.raises(TypeError, match=r"system.forces takes a force, not PlaneCollider\(\).* system.colliders"):
        motes.Simulation(scene)
    scene.systems = [motes.System]
    with pytest.raises(TypeError, match=r"write System\(\)"):
        motes.Simulation(scene)


def test_the_assignment_measures_the_textbook_orders(root):
    program = root / "examples/assignment.py"
    lines = subprocess.run([sys.executable, program, "--no-window"], env={"PYTHONPATH": root / "build/python"},
                           check=True, text=True, capture_output=True).stdout.splitlines()
    orders = {line.split()[0]: float(line.split()[1]) for line in lines[1:]}
    assert orders == pytest.approx({"euler": 1, "midpoint": 2, "Ralston": 2, "rk4": 4}, abs=0.2)
    assert len(program.read_text().splitlines()) < 100


def test_a_faulty_step_is_plotted_in_its_colour(tmp_path):
    class Forgetful(motes.Integrator):
        color = (1, 0.5, 0)

        def step(self, x, v, t, h, acceleration):
            return x + h * v, v + acceleration(x, v, t) / 10

    motes.compare(motes.load("two-masses"), ["rk4", Forgetful()], until=0.5, plot=tmp_path / "errors.png")
    red, green, blue = np.asarray(Image.open(tmp_path / "errors.png").convert("RGB")).astype(int).T
    assert ((red > 230) & (abs(green - 140) < 40) & (blue < 60)).sum() > 100
