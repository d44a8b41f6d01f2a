"""What the window keeps: edits, recordings and the user's file."""
import signal
import subprocess
import sys
import tomllib

import pytest
from drop_file import drop_file
from test_viewer import BALL, SMALL, middle
from window import Window, virtual_display

TALL = ["--size", "900x1000"]
SPRAY = '[[system]]\nintegrator = "rk4"\n[[system.generator]]\ntype = "hose"\nrate = 1000\n'


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "a.toml").write_text(BALL)
    return tmp_path / "a.toml"


def save(window, path, *boxes):
    window.tap("ctrl+s")
    for box in boxes:
        window.click(box)
    assert not window.click("Save file")["unsaved"]
    return tomllib.loads(path.read_text())


def rewound_before_an_edit(open_window, *options):
    window = open_window("a.toml", "--paused", *options, *SMALL)
    window.tap(*"sssss")
    assert not window.enter("dt", "0.5")["before_edits"]
    window.tap("s")
    state = window.tap("b", "b")
    assert (state["step"], state["dt"], state["before_edits"], state["unsaved"]) == (4, 0.01, True, True)
    return window


@pytest.mark.parametrize("options", [[], ["--integrators", "euler,rk4"]])
def test_rewinding_moves_only_the_run(open_window, scene, options):
    window = rewound_before_an_edit(open_window, *options)
    assert "not saved" in window.tap("q")["question"]
    window.click("Cancel")
    saved = save(window, scene)
    assert (saved["dt"], saved["view"], len(saved["system"])) == (0.5, {"camera": [0, 0, 20]}, 1)
    state = window.tap("s", "s")
    assert (state["time"], state["before_edits"]) == (pytest.approx(0.55), False)
    state = window.tap("b", "b", "r")
    assert (state["step"], state["dt"], state["before_edits"]) == (0, 0.5, False)


@pytest.mark.parametrize("change", ["button", "edit", "pull"])
def test_a_change_while_rewound_goes_on_with_all_the_edits(open_window, scene, change):
    window = rewound_before_an_edit(open_window)
    if change == "button":
        window.click("Apply them from here")
    elif change == "edit":
        window.choose("system0/integrator", "euler")
    else:
        window.send("keydown", "shift")
        window.drag(middle(window), (800, 100))
    state = window.state
    assert (state["step"], state["end"], state["dt"], state["before_edits"]) == (4, 4, 0.5, False)


def test_undo_while_rewound_undoes_the_edit_and_a_view_key_keeps_the_timeline(open_window, scene):
    window = rewound_before_an_edit(open_window)
    assert window.click("motion_blur")["end"] == 6
    assert window.tap("ctrl+z")["end"] == 6
    assert not window.tap("ctrl+z")["unsaved"]
    assert window.tap("s", "s")["time"] == pytest.approx(0.06)


def test_a_view_key_is_asked_about_on_every_way_out(open_window, display, scene, root):
    window = open_window("a.toml", "--paused", *SMALL)
    window.enter("speed", "3")
    window.click("motion_blur")
    for leave in (lambda: window.tap("q"), window.press_close_button,
                  lambda: drop_file(display, window.id, root / "scenes/circle.toml"),
                  lambda: (window.click("Scenes"), window.click("planet")),
                  lambda: scene.write_text("seed = 1\n" + BALL)):
        leave()
        window.wait(lambda state: "not saved" in state["question"])
        assert window.click("Cancel")["unsaved"]
    window.tap("ctrl+s")
    assert "changed on disk" in window.click("Save file")["question"]
    window.click("Replace")
    assert tomllib.loads(scene.read_text())["view"] == {"camera": [0, 0, 20], "speed": 3, "motion_blur": True}


def test_looking_around_is_no_edit_and_the_camera_is_saved_on_request(open_window, scene):
    window = open_window("a.toml", "--paused", *SMALL)
    state = window.drag((500, 100), (560, 120))
    assert not state["unsaved"]
    assert save(window, scene)["view"]["camera"] == [0, 0, 20]
    assert save(window, scene, "With this camera")["view"]["camera"] == state["camera"]
    window.drag((500, 100), (560, 120))
    assert save(window, scene)["view"]["camera"] == state["camera"]
    window.quit()


def test_options_reach_the_file_only_on_request(open_window, scene):
    scene.write_text(SPRAY)
    window = open_window("a.toml", "--paused", "--scale", 0.01, "--integrator", "euler", "--dt", 0.5, "--seed", 3,
                         "--precision", "float", "--motion-blur", "--camera", "1,2,3", *SMALL)
    assert not window.state["unsaved"]
    assert save(window, scene) == tomllib.loads(SPRAY)
    scene.write_text('title = "Again"\n' + SPRAY)
    assert window.wait(lambda state: state["title"] == "Again")["dt"] == 0.5
    window.enter("dt", "0.25")
    assert save(window, scene) == tomllib.loads('title = "Again"\ndt = 0.25\n' + SPRAY)
    saved = save(window, scene, "With the command line's options")
    assert (saved["seed"], saved["system"][0]["integrator"], saved["system"][0]["generator"][0]["rate"]) \
        == (3, "euler", 10)


def test_the_columns_of_a_file_of_points_are_shown_edited_and_saved(open_window, scene, rows, tmp_path):
    (tmp_path / "cloud.csv").write_text("x,y,z,mass,label\n1,2,3,4,5\n")
    scene.write_text('[[system]]\n[[system.generator]]\ntype = "points"\nfile = "cloud.csv"\n')
    window = open_window("a.toml", "--paused", "--integrator", "euler", "--size", "900x1400")
    assert "label" in " ".join(window.state["points"])
    window.click("Edit")
    window.click("system0/generator0/header")
    for _ in range(2):
        window.click("system0/generator0/set mass")
    assert not window.state["unsaved"]
    assert window.enter("system0/generator0/columns", "z,y,x,,mass")["error"] == ""
    assert save(window, scene)["system"][0]["generator"] == [
        {"type": "points", "file": "cloud.csv", "columns": "z,y,x,,mass"}]
    assert [rows("a.toml", "--steps", 0)[0][key] for key in ("x", "z", "mass")] == [3, 1, 5]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_the_edits_and_the_recording(open_window, scene, tmp_path, ending):
    (tmp_path / "a-rescued.toml").write_text("an earlier rescue")
    window = open_window("a.toml", "--seed", 3, *TALL)
    window.enter("dt", "0.02")
    started = window.click("Record")["step"]
    window.wait(lambda state: state["step"] > started + 10)
    errors = window.interrupt(ending)
    assert window.process.returncode != 0
    rescued, film = tmp_path / "a-rescued-2.toml", tmp_path / "motes.mp4"
    assert str(rescued) in errors and str(film) in errors
    saved = tomllib.loads(rescued.read_text())
    assert saved["dt"] == 0.02 and "seed" not in saved
    assert (scene.read_text(), (tmp_path / "a-rescued.toml").read_text()) == (BALL, "an earlier rescue")
    frames = subprocess.check_output(["ffprobe", "-v", "error", "-show_entries", "stream=nb_frames", "-of", "csv=p=0",
                                      film])
    assert int(frames) >= 6 and not list(tmp_path.glob(".*"))


def test_nothing_is_rescued_without_edits_or_after_discarding_them(open_window, scene, tmp_path):
    open_window("a.toml", *SMALL).interrupt(signal.SIGINT)
    window = open_window("a.toml", *SMALL)
    window.click("motion_blur")
    window.tap("q")
    window.send("mousemove", *window.place_of("Discard them and quit"))
    window.xdotool("click", 1)
    assert window.process.wait(60) == 0
    assert list(tmp_path.glob("*.toml")) == [scene]


SHOW = """
import sys, motes
class Push(motes.ForceField):
    def acceleration(self, particles):
        return (1, 0, 0)
motes.show(motes.Scene(motes.System(motes.HoseGenerator(count=1), Push())), state_file=sys.argv[-1])
"""


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_python_rescues_too_and_then_ends_as_it_would(open_window, root, tmp_path, ending):
    window = open_window(command=[sys.executable, "-c", SHOW], environment={"PYTHONPATH": str(root / "build/python")})
    window.enter("dt", "0.02")
    errors = window.interrupt(ending)
    assert window.process.returncode == -ending and ("KeyboardInterrupt" in errors) == (ending == signal.SIGINT)
    assert "motes-rescued.toml, less the parts that are code" in errors
    assert tomllib.loads((tmp_path / "motes-rescued.toml").read_text())["dt"] == 0.02


def test_the_edits_outlive_the_display(program, scene, tmp_path):
    with virtual_display() as display:
        window = Window([program, "a.toml", "--paused", *SMALL], display, tmp_path)
        window.enter("dt", "0.02")
    assert "a-rescued.toml" in window.process.communicate(timeout=60)[1]
    assert tomllib.loads((tmp_path / "a-rescued.toml").read_text())["dt"] == 0.02


def test_pictures_and_films_take_names_that_are_free(open_window, scene, tmp_path):
    (tmp_path / "motes.png").write_text("mine")
    (tmp_path / "motes.mp4").symlink_to("not made yet")
    window = open_window("a.toml", *TALL)
    window.click("Screenshot")
    window.click("Record")
    assert (tmp_path / "motes-2.mp4").exists(), "another window could take the name meanwhile"
    window.quit()
    assert (tmp_path / "motes.png").read_text() == "mine" and (tmp_path / "motes.mp4").is_symlink()
    assert (tmp_path / "motes-2.png").read_bytes()[1:4] == b"PNG"
    assert (tmp_path / "motes-2.mp4").read_bytes()[4:8] == b"ftyp"
