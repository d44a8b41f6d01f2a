"""Commands, checkpoints, pictures and windows of a running simulation, from Python."""
import io
import json
import os
import pickle
import signal
import subprocess
import sys

import motes
import numpy as np
import pytest
from PIL import Image
from test_outputs import probe

G = np.array([1, -2, 0.5])


def falling(**keys):
    systems = [motes.System(motes.GravityForceField(acceleration=G)) for _ in range(2)]
    return motes.Simulation(motes.Scene(*systems, dt=0.1, precision="double"), **keys)


def test_commands_act_at_once_and_rewind_exactly():
    simulation = falling()
    simulation.step(2)
    ids = simulation.emit([[1, 2, 3], [4, 5, 6], [7, 8, 9]], (0, 1, 0), masses=[1, 2, 3], sizes=0.5, system=1)
    one = simulation.emit(np.float32([9, 9, 9]), lifespans=0.15, system=1)
    assert [*ids, *one] == simulation.ids(1).tolist() == [0, 1, 2, 3] and len(simulation.ids(0)) == 0
    simulation.step(2)
    simulation.kill(ids[0], system=1)
    simulation.set([2], velocities=(5, 0, 0), system=1)
    simulation.step(3)
    expected = np.array([[4, 5.5, 6] + G * 0.5**2 / 2, [8.5, 8.2, 9] + G * (0.2**2 + 0.3**2) / 2])
    assert simulation.positions(1) == pytest.approx(expected) and simulation.column("masses", 1).tolist() == [2, 3]
    end = simulation.hash
    simulation.seek(3)
    assert (simulation.steps, len(simulation)) == (3, 4)
    simulation.seek(0)
    simulation.step(7)
    assert simulation.hash == end
    simulation.seek(2)
    simulation.kill({1, 2}, system=1)
    simulation.seek(7)
    assert simulation.ids(1).tolist() == [0]


@pytest.mark.parametrize("statement, text", [
    ("kill(np.array([True, False]))", "not a mask"), ("kill([True])", "not a mask"), ("kill(-1)", "from 0 up"),
    ("kill([0.5])", "whole"), ("kill([0, 2])", "no particle with the id 2"), ("kill([[0, 1]])", "shape"),
    ("kill(None)", "numbers"), ("kill(0, system=2)", "no system 2"), ("kill(0, system=-1)", "no system -1"),
    ("set([0, 1], np.zeros((3, 3)))", "3 rows for 2"), ("set([0, 1], velocities=[])", "0 rows for 2"),
    ("set(0, [1, 2])", r"not \(2,\)"), ("set(0, [np.inf, 0, 0])", "finite"), ("emit(None, [1, 2, 3])", "'positions'"),
    ("emit([1, 2, 3], masses=-1)", "masses"), ("emit([1, 2, 3], colors=(255, 0, 0))", "from 0 to 1"),
    ("emit([[1, 2, 3], [4, 5]])", "numbers"), ("seek(-1)", "only to step 0"), ("column('mass')", "'masses'")])
@pytest.mark.filterwarnings("ignore:Creating an ndarray from ragged")
def test_a_bad_command_is_named_and_changes_nothing(statement, text):
    simulation = falling()
    simulation.emit(np.eye(3)[:2])
    before = simulation.hash
    with pytest.raises(motes.InputError, match=text):
        exec("simulation." + statement)
    simulation.kill([])
    assert len(simulation.emit(np.empty((0, 3)))) == 0 and simulation.hash == before


def test_a_checkpoint_goes_on_from_its_time_wherever_a_scene_does(tmp_path, cli):
    path = tmp_path / "a.motes"
    simulation = motes.Simulation("circle")
    simulation.set(0, velocities=(0, 3, 1))
    simulation.run(until=0.505)
    simulation.save(path)
    scene = motes.load(path)
    resumed = [motes.Simulation(one) for one in (path, scene, pickle.loads(pickle.dumps(scene)))]
    for one in (simulation, *resumed):
        assert one.time == 0.505
        one.step(9)
    assert {one.hash for one in resumed} == {simulation.hash}
    assert simulation.hash in cli("run", path, "--steps", 9, "--stats").stderr
    assert np.array_equal(motes.render(path, until=1, size=(64, 48)),
                          motes.render(motes.Simulation(path), until=1, size=(64, 48)))
    whole, rest = (motes.compare(one, "euler", until=1)[0].force_evaluations for one in ("circle", path))
    assert 0 < rest < whole
    for refused in (lambda: motes.render(path, until=0.2), lambda: motes.render(path, integrators=["euler"]),
                    lambda: motes.compare(path, until=0.2), lambda: resumed[0].seek(0)):
        with pytest.raises(motes.InputError):
            refused()
    resumed[0].run(until=2, out=path)
    assert motes.Simulation(path).hash == resumed[0].hash


def test_a_checkpoint_refuses_python_before_the_run(tmp_path):
    force = type("Own", (motes.ForceField,), {"acceleration": lambda self, particles: G})()
    simulation = motes.Simulation(motes.Scene(motes.System(force)))
    for write in (simulation.save, lambda path: simulation.run(out=path)):
        with pytest.raises(motes.InputError, match="Own"):
            write(tmp_path / "a.motes")
    assert simulation.steps == 0 and not os.listdir(tmp_path)


def test_a_film_takes_a_simulation_on(tmp_path):
    simulation, plain = motes.Simulation("circle"), motes.Simulation("circle")
    simulation.run(until=1)
    motes.render(simulation, tmp_path / "a.mp4", until=3, fps=10, size=(64, 48))
    for until in (1, 3):
        plain.run(until)
    assert probe(tmp_path / "a.mp4")["seconds"] == 2 and (simulation.time, simulation.hash) == (3, plain.hash)
    simulation.run(until=1000)
    with pytest.raises(motes.InputError, match="needs 'until'"):
        motes.render(simulation, tmp_path / "b.mp4")


def test_points_take_colours_or_values():
    points = np.array([[100, 0, 0], [104, 1, 0]])
    picture = motes.render(points, colors=[[1, 0, 0], [0, 0, 1]], sizes=1, size=(160, 120)).astype(int)
    red, blue = (np.nonzero(picture[..., channel] - picture[..., 1] > 80)[1] for channel in (0, 2))
    assert len(red) > 100 and len(blue) > 100 and red.mean() < blue.mean()
    rising, falling = (motes.render(points, values=values, size=(64, 48)) for values in ([0, 1], [1, 0]))
    assert not np.array_equal(rising, falling)
    with pytest.raises(motes.InputError, match=r"'points' must have the shape .* not \(3, 2\)"):
        motes.render(points.T)
    with pytest.raises(TypeError, match="array of points"):
        motes.render("circle", sizes=1)


def test_the_gpu_runs_and_pickles_a_simulation():
    scene = motes.Scene(motes.System(motes.GravityForceField(acceleration=G), integrator="midpoint"), dt=0.1,
                        precision="float")
    simulation = motes.Simulation(scene, backend="gpu")
    simulation.emit([[1, 2, 3]], [[1, 0, 0]])
    simulation.step(4)
    simulation = pickle.loads(pickle.dumps(simulation))
    simulation.step(6)
    assert simulation.on_gpu() and not motes.Simulation(scene).on_gpu()
    assert simulation.positions()[0] == pytest.approx([2, 2, 3] + G / 2, abs=1e-5)
    assert motes.render(simulation, size=(32, 24)).shape == (24, 32, 3)
    for keys, text in (({"backend": "gpy"}, "did you mean 'gpu'"), ({"device": "abacus"}, "no graphics device")):
        for use in (motes.Simulation, motes.render):
            with pytest.raises(motes.InputError, match=text):
                use(scene, **keys)


def test_a_notebook_gets_a_picture_or_else_text(root, tmp_path):
    simulation = motes.Simulation("circle")
    simulation.step(30)
    before = simulation.hash
    pictures = [np.array(Image.open(io.BytesIO(one._repr_png_()))) for one in (simulation, motes.load("fountain"))]
    assert np.array_equal(pictures[0], motes.render(simulation, size=(640, 360))) and pictures[1].max() > 200
    assert (simulation.steps, simulation.hash) == (30, before) and "step 30" in repr(simulation)
    no_drivers = {"PYTHONPATH": root / "build/python", "__EGL_VENDOR_LIBRARY_DIRS": tmp_path}
    subprocess.run([sys.executable, "-c", "import motes; assert motes.load('circle')._repr_png_() is None"],
                   env=no_drivers, check=True)


SKETCH = """
import json, sys, motes
simulation = motes.Simulation(motes.Scene(motes.System(motes.GravityForceField()), dt=0.01))
simulation.step(5)
seen = {"count": 1, "frames": 0, "presses": 0, "wind": False, "changes": 0}
def on_frame(now):
    assert now is simulation and now.steps > 5
    now.emit([[0, 0, 0]] * seen["count"])
    seen["frames"] += 1
def on_controls(now, controls):
    if controls.button("Press"):
        seen["presses"] += 1
        1 / (seen["presses"] - 1)
    seen["count"] = controls.slider("count", seen["count"], 1, 9)
    seen["wind"] = controls.checkbox("wind", seen["wind"])
    controls.slider("speed", 0.5, 0, 2), controls.color("tint", (1, 0.5, 0)), controls.combo("mode", 2, [1, 2, 3])
    controls.text(f"{len(now)} particles, 100%s ##")
    seen["changes"] += controls.changed
try:
    motes.show(simulation, on_frame=on_frame, on_controls=on_controls, state_file=sys.argv[-1])
except KeyboardInterrupt:
    seen["interrupted"] = True
print(json.dumps(seen | {"particles": len(simulation), "steps": simulation.steps}), file=sys.stderr)
"""


def test_a_window_calls_back_and_leaves_the_simulation_as_it_had_it(open_window, root):
    window = open_window(command=[sys.executable, "-c", SKETCH], environment={"PYTHONPATH": str(root / "build/python")})
    window.wait(lambda state: state["step"] > 20)
    x, y, width, height = window.state["widgets"]["controls"]
    row = height / 7
    window.click_at(int(x + width / 2), int(y + row / 2))
    state = window.wait(lambda state: state["paused"])
    assert "ZeroDivisionError" in state["error"]
    x, y, width, height = window.wait(lambda state: state["widgets"]["controls"][3] == height)["widgets"]["controls"]
    window.click_at(int(x + width - 4), int(y + 1.5 * row))
    state = window.click_at(int(x + 0.4 * width + 8), int(y + 2.5 * row))
    seen = json.loads(window.quit().splitlines()[-1])
    assert [seen[key] for key in ("presses", "count", "wind", "changes")] == [1, 9, True, 2]
    assert seen["steps"] == state["step"] and seen["particles"] == seen["frames"] > 0


def test_ctrl_c_in_a_callback_closes_the_window(open_window, root):
    sketch = SKETCH.replace('seen["frames"] += 1', 'now.steps > 50 and __import__("time").sleep(100)')
    window = open_window(command=[sys.executable, "-c", sketch], environment={"PYTHONPATH": str(root / "build/python")})
    window.wait(lambda state: state["step"] > 30)
    window.process.send_signal(signal.SIGINT)
    assert json.loads(window.process.communicate(timeout=60)[1].splitlines()[-1])["interrupted"]


RACE = """
import sys, motes
class Drift(motes.Integrator):
    def step(self, x, v, t, h, acceleration):
        return x + h * v, v
def on_frame(simulation):
    if simulation.steps > 30 and simulation.pointer is not None:
        sys.exit(f"{len(simulation)} runners, at speed {(simulation.velocities(1)**2).sum()**0.5:.3f}")
ball = motes.PointsGenerator(positions=[[1, 2, 3]], velocity=(3, 4, 0))
scene = motes.Scene(motes.System(ball, motes.GravityForceField()))
motes.show(scene, integrators=["rk4", Drift()], on_frame=on_frame, state_file=sys.argv[-1])
"""


def test_a_callback_sees_a_race_and_the_pointer_and_may_exit(open_window, root):
    window = open_window(command=[sys.executable, "-c", RACE], environment={"PYTHONPATH": str(root / "build/python")})
    window.xdotool("mousemove", 800, 400, "mousemove", 810, 400)
    assert window.process.communicate(timeout=60)[1].splitlines()[-1] == "2 runners, at speed 5.000"


def test_a_window_shows_points_paused(open_window, root):
    program = "import sys, motes; motes.show([[0, 0, 0], [5, 1, 0]], colors=(1, 0, 0), state_file=sys.argv[-1])"
    window = open_window(command=[sys.executable, "-c", program],
                         environment={"PYTHONPATH": str(root / "build/python")})
    picture = np.array(window.screenshot()).astype(int)
    assert window.state["paused"] and (picture[..., 0] - picture[..., 1] > 80).sum() > 100


def test_a_checkpoint_refuses_another_seed(tmp_path):
    motes.Simulation(motes.load("cluster")).save(tmp_path / "a.motes")
    scene = motes.load(tmp_path / "a.motes")
    scene.seed += 1
    with pytest.raises(motes.InputError, match="another seed"):
        motes.Simulation(scene)
