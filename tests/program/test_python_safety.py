"""In Python a change takes effect or raises, and copies, forks, outputs and Ctrl-C lose nothing."""
import copy
import json
import os
import pickle
import signal
import subprocess
import sys
import threading

import motes
import numpy as np
import pytest
from PIL import Image
from test_outputs import contents, probe


class Pull(motes.ForceField):
    stiffness = motes.Parameter(1.0, min=0)
    center = motes.Parameter((0, 0, 0))

    def __init__(self, gains, **keys):
        super().__init__(**keys)
        self.gains = gains
        self.stiffness_ = None

    def acceleration(self, particles):
        return self.stiffness * self.gains[0] * (self.center - particles.positions)


def scene_with(*parts, **keys):
    return motes.Scene(motes.System(motes.PointsGenerator(positions=[[1, 0, 0]]), *parts, **keys), dt=1)


def kick(scene):
    simulation = motes.Simulation(scene)
    simulation.step()
    return simulation.velocities()[0].tolist()


def hash_after(scene, steps=3):
    simulation = motes.Simulation(scene)
    simulation.step(steps)
    return simulation.hash


def test_a_dict_or_list_of_a_key_writes_through():
    force = motes.FormulaForceField(acceleration=["k", "0", "0"], parameters={"k": 1})
    scene = scene_with(force, integrator="euler")
    force.parameters["k"] = 5
    assert kick(scene) == [5, 0, 0]
    held, other = force.parameters, force.parameters
    held.update(q=2)
    other["k"] += 1
    force.acceleration[1] = "q"
    force.parameters |= {"w": 3}
    force.acceleration.reverse()
    assert kick(scene) == [0, 2, 6] and force.parameters.pop("w") == 3
    assert json.dumps(force.parameters) == '{"k": 6.0, "q": 2.0}' and other == force.parameters
    for plain in (copy.copy(held), copy.deepcopy(held), pickle.loads(pickle.dumps(held)), held.copy()):
        plain["k"] = 99
    for refused in (lambda: held.update(k="many"), lambda: force.acceleration.append("1")):
        with pytest.raises(motes.InputError):
            refused()
    assert kick(scene) == [0, 2, 6]


@pytest.mark.parametrize("statement", [
    "points.positions[0, 0] = 2", "points.velocity += 1", "pull.center[1] = 2", "points.veloctiy = (1, 0, 0)",
    "scene.view.sped = 2", "scene.systems[0].force = []", "scene.system = []", "pull.stifness = 2",
    "pull.Stiffness = 2", "pull.read_velocity = False", "pull.regoin = None", "pull.gain = [2]",
    "simulation.dt = 0.1", "simulation.time = 0", "simulation.positions = [[0, 0, 0]]"])
def test_a_change_that_would_do_nothing_raises(statement):
    scene = scene_with(Pull([1]))
    names = {"scene": scene, "points": scene.systems[0].generators[0], "pull": scene.systems[0].forces[0],
             "simulation": motes.Simulation(scene)}
    with pytest.raises((AttributeError, ValueError)):
        exec(statement, names)


@pytest.mark.parametrize("statement", ["self.stiffness = 2", "particles.velocities = 0", "self.region = None"])
def test_a_running_force_cannot_set_what_the_simulation_would_not_read(statement):
    class Meddling(Pull):
        def acceleration(self, particles):
            particles.positions -= 1
            exec(statement)

    with pytest.raises(AttributeError, match="cannot"):
        kick(scene_with(Meddling([1])))


def test_no_part_is_dropped():
    scene = scene_with(integrator="euler")
    scene.systems[0].forces = (motes.GravityForceField(acceleration=(0, g, 0)) for g in (1, 2))
    assert kick(scene) == kick(scene) == [0, 3, 0]
    assert len(motes.Scene(motes.System(), systems=scene.systems).systems) == 2


def pickled(protocol):
    return lambda thing: pickle.loads(pickle.dumps(thing, protocol))


@pytest.mark.parametrize("name", motes.scenes())
def test_every_built_in_scene_pickles_and_copies_whole(name, tmp_path):
    scene = motes.load(name)
    scene.save(tmp_path / "original.toml")
    for duplicate in (pickled(None), copy.copy, copy.deepcopy):
        duplicate(scene).save(tmp_path / "copy.toml")
        assert (tmp_path / "copy.toml").read_text() == (tmp_path / "original.toml").read_text()
    assert hash_after(pickled(None)(scene)) == hash_after(scene)


@pytest.mark.parametrize("duplicate", [pickled(0), pickled(None), copy.deepcopy])
def test_a_copy_with_a_python_force_is_whole_and_its_own(duplicate):
    box = motes.BoxShape(min=(-2, -2, -2), max=(2, 2, 2))
    scene = scene_with(Pull([2], stiffness=3, center=(0, 1, 0), region=box), integrator="euler")
    assert kick(scene) == [-6, 6, 0]
    twin = duplicate(scene)
    assert kick(twin) == [-6, 6, 0]
    pull, = twin.systems[0].forces
    pull.gains[0], pull.stiffness, twin.dt = 5, 1, 2
    assert kick(twin) == [-10, 10, 0]
    simulation = motes.Simulation(scene)
    simulation.edit(twin)
    simulation.step()
    assert simulation.velocities()[0].tolist() == [-10, 10, 0]
    pull.region.max = (0, 0, 0)
    assert kick(twin) == [0, 0, 0] and kick(scene) == [-6, 6, 0]


def test_points_from_a_file_follow_their_columns_and_pickle_without_the_file(tmp_path):
    (tmp_path / "cloud.csv").write_text("1,2,3\nnan,0,0\n")
    with pytest.warns(UserWarning, match="finite"):
        points = motes.PointsGenerator(file=tmp_path / "cloud.csv", columns=["z", "y", "x"])
        assert points.positions.tolist() == [[3, 2, 1]]
        points.columns.reverse()
    points.velocities = [[4, 5, 6]]
    scene = motes.Scene(motes.System(points))
    scene.save(tmp_path / "original.toml")
    (tmp_path / "cloud.csv").unlink()
    twin = pickled(None)(scene)
    twin.save(tmp_path / "copy.toml")
    assert (tmp_path / "copy.toml").read_text() == (tmp_path / "original.toml").read_text()
    assert motes.Simulation(twin).positions().tolist() == [[1, 2, 3]] and kick(twin) == [4, 5, 6]


def test_a_shallow_copy_has_its_own_keys_and_lists():
    scene = scene_with(Pull([1]), integrator="euler")
    twin, system = copy.copy(scene), copy.copy(scene.systems[0])
    pull = copy.copy(system.forces[0])
    twin.dt, pull.stiffness, system.integrator = 2, 4, "rk4"
    twin.systems.append(system)
    system.forces.append(pull)
    assert kick(scene) == [-1, 0, 0] and len(scene.systems) == 1 and twin.systems[0] is scene.systems[0]


def test_a_copy_of_a_simulation_goes_its_own_way_and_a_copied_scene_keeps_the_particles():
    scene = motes.load("fountain")
    simulation = motes.Simulation(scene)
    simulation.step(5)
    twin = copy.copy(simulation)
    twin.edit(copy.deepcopy(scene))
    twin.step(5)
    assert (simulation.steps, twin.hash) == (5, hash_after(scene, 10))


POOL = """
import multiprocessing, motes
def work(scene):
    simulation = motes.Simulation(scene, threads=2)
    simulation.step(3)
    return simulation.hash, %s
scene = motes.load("galaxy")
ours = work(scene)
for _ in range(2):
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(work, [scene] * 2).get(120) == [ours] * 2
    assert work(scene) == ours
"""


@pytest.mark.parametrize("more", ["None", "motes.render(simulation, size=(32, 32)).tobytes()"])
def test_a_forked_pool_repeats_what_its_parent_has_already_done(root, more):
    subprocess.run([sys.executable, "-c", POOL % more], cwd=root / "build/python", check=True, timeout=300)


def test_no_output_replaces_an_input(tmp_path):
    (tmp_path / "cloud.csv").write_text("x,y,z\n1,2,3\n")
    Image.new("RGBA", (4, 4)).save(tmp_path / "flake.png")
    points = motes.PointsGenerator(file=tmp_path / "cloud.csv")
    motes.Scene(motes.System(points, sprite=tmp_path / "flake.png")).save(tmp_path / "s.toml")
    (tmp_path / "link.ply").symlink_to("s.toml")
    before = contents(tmp_path)
    scene = pickled(None)(motes.load(tmp_path / "s.toml"))
    simulation = motes.Simulation(scene)
    for write in (lambda: simulation.export(tmp_path / "cloud.csv"), lambda: simulation.run(out=tmp_path / "link.ply"),
                  lambda: motes.render(scene, tmp_path / "flake.png"),
                  lambda: motes.render(simulation, tmp_path / "flake.png"),
                  lambda: motes.show(scene, state_file=tmp_path / "s.toml")):
        with pytest.raises(motes.InputError, match="is the run's input"):
            write()
    assert contents(tmp_path) == before and simulation.steps == 0


def test_render_writes_what_the_name_says_or_raises(tmp_path):
    scene = motes.load("circle")
    for subject, name, keys in ((scene, "a.jpg", {}), (motes.Simulation(scene), "a.jpg", {}),
                                (scene, "a.mp4", {"fps": 0}), (scene, "a.gif", {"fps": 60})):
        with pytest.raises(motes.InputError):
            motes.render(subject, tmp_path / name, **keys)
    assert contents(tmp_path) == {}
    for name, codec in (("a.mp4", "h264"), ("a.gif", "gif")):
        assert motes.render(scene, tmp_path / name, size=(64, 48), until=2, fps=25).shape == (48, 64, 3)
        assert [probe(tmp_path / name)[key] for key in ("codec_name", "seconds")] == [codec, 2]
    picture = motes.render(scene, tmp_path / "a.png", size=(64, 48), until=1)
    assert np.array_equal(Image.open(tmp_path / "a.png"), picture)


def ctrl_c(work, after=0.3):
    timer = threading.Timer(after, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            work()
    finally:
        timer.cancel()


def test_ctrl_c_keeps_the_film_so_far(tmp_path, capsys):
    class Tired(motes.ForceField):
        def acceleration(self, particles):
            if particles.time > 1:
                signal.raise_signal(signal.SIGINT)
            return (0, 0, 0)

    (tmp_path / "a.mp4").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        motes.render(scene_with(Tired()), tmp_path / "a.mp4", size=(32, 32), fps=10)
    assert (tmp_path / "a.mp4").read_text() == "earlier" and "a-interrupted.mp4" in capsys.readouterr().err
    assert probe(tmp_path / "a-interrupted.mp4")["nb_read_frames"] == "20"


def test_ctrl_c_takes_back_a_coupled_step_of_many_minutes():
    scene = motes.Scene(motes.System(motes.SphereGenerator(count=1_000_000), motes.NbodyForceField()))
    simulation = motes.Simulation(scene)
    before = simulation.hash
    ctrl_c(simulation.step)
    assert (simulation.steps, simulation.hash) == (0, before)
    ctrl_c(lambda: motes.compare(scene))
    ctrl_c(lambda: motes.render(scene, size=(8, 8)))


def test_ctrl_c_takes_back_a_slow_step_of_several_systems():
    class Slow(motes.ForceField):
        def acceleration(self, particles):
            threading.Event().wait(0.2)
            return (1, 0, 0)

    scene = scene_with(Slow(), integrator="euler")
    simulation = motes.Simulation(scene)
    simulation.step()
    scene.systems.append(motes.System(motes.SphereGenerator(count=5000), motes.TurbulenceForceField(), substeps=10**5))
    simulation.edit(scene)
    before = simulation.hash
    ctrl_c(simulation.step, after=1)
    assert (simulation.steps, simulation.hash) == (1, before)


def test_a_step_that_cannot_be_taken_back_leaves_a_simulation_that_says_so():
    system = motes.System(motes.SphereGenerator(count=1_000_000), motes.RadialForceField(), substeps=100_000)
    simulation = motes.Simulation(motes.Scene(system))
    start = simulation.hash
    ctrl_c(simulation.step)
    for use in (simulation.positions, simulation.step, lambda: simulation.time):
        with pytest.raises(motes.RunError, match="restart"):
            use()
    simulation.restart()
    assert simulation.hash == start


def test_a_handler_of_the_users_decides_what_ctrl_c_does():
    class Pressing(motes.ForceField):
        def acceleration(self, particles):
            signal.raise_signal(signal.SIGINT)
            threading.Event().wait(0.15)
            return (1, 0, 0)

    heard = []
    default = signal.signal(signal.SIGINT, lambda *arguments: heard.append(1))
    try:
        assert kick(scene_with(Pressing())) == pytest.approx([1, 0, 0]) and len(heard) == 4
    finally:
        signal.signal(signal.SIGINT, default)
