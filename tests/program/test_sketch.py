"""show() with a user's callbacks, from C++, and checkpoints in the window."""
import json

import pytest
from drop_file import drop_file
from test_viewer import SMALL, middle


@pytest.fixture
def sketch(open_window, program):
    return lambda mode: open_window(mode, command=[program.parent / "sketch_driver"])


def ending(errors):
    told = json.loads(errors.splitlines()[-1])
    assert told["faults"] == 0
    return told


@pytest.mark.parametrize("mode, first", [("simulation", 7), ("gpu", 7), ("scene", 0)])
def test_on_frame_runs_once_for_new_steps_and_never_in_a_replay(sketch, mode, first):
    window = sketch(mode)
    assert (window.state["step"], window.state["particles"]) == (first, 1)
    assert window.state["backends"][0].startswith("GPU" if mode == "gpu" else "CPU")
    for count in (2, 3, 4):
        state = window.tap("s")
        assert state["particles"] == count
    assert window.tap("b", "b")["particles"] == 2
    window.tap("s")
    assert window.tap("s")["hash"] == state["hash"]
    window.tap("b")
    window.click("controls")
    state = window.tap("s")
    assert (state["step"], state["particles"]) == (first + 3, 4)
    told = ending(window.quit())
    assert told["frames"] == 4
    assert told["beside"] == pytest.approx(-0.01 * 0.11, rel=1e-4)
    if mode != "scene":
        assert (told["step"], int(told["hash"], 16)) == (10, int(state["hash"], 16))


def test_an_edit_by_a_control_reaches_the_document_and_survives_the_panels(sketch):
    window = sketch("simulation")
    state = window.click("controls")
    assert (state["title"], state["unsaved"], state["before_edits"]) == ("Pushed 1", False, False)
    assert window.enter("dt", "0.5")["dt"] == 0.5
    state = window.click("controls")
    assert (state["title"], state["dt"], state["unsaved"]) == ("Pushed 2", 0.5, True)
    state = window.tap("r")
    assert (state["title"], state["step"]) == ("Pushed 2", 0)


def test_the_pointer_is_in_the_scene(sketch):
    window = sketch("simulation")
    window.tap("p")
    x, y = middle(window)
    metres_per_pixel = 10 / min(window.state["picture"][2:])
    window.send("mousemove", x + 100, y - 50)
    pointer = window.wait(lambda state: state["pointer"])["pointer"]
    assert pointer == pytest.approx([100 + 100 * metres_per_pixel, 50 + 50 * metres_per_pixel, 0], abs=0.03)


def test_no_click_is_lost_in_a_slow_step(sketch):
    window = sketch("slow")
    place = window.place_of("controls")
    window.xdotool("key", "p")
    window.wait(lambda state: state["step"] > 11)
    window.xdotool(*["mousemove", *place, "click", "--delay", 0, 1, "mousemove", *middle(window)] * 3)
    window.wait(lambda state: state["title"] == "Pushed 3")
    assert ending(window.quit())["clicks"] == 3


def test_a_callback_that_throws_pauses_and_the_run_can_go_on(sketch):
    window = sketch("throw")
    window.xdotool("key", "p")
    state = window.wait(lambda state: state["error"] and state["settled"])
    assert (state["error"], state["paused"], state["particles"]) == ("no second frame", True, 2)
    assert window.click("controls")["error"] == "no pushing"
    assert window.tap("s")["particles"] == 3
    assert ending(window.quit())["step"] == state["step"] + 1


def test_the_callers_simulation_has_gone_on_after_an_exception_in_a_slow_step(sketch, tmp_path):
    window = sketch("slow")
    window.xdotool("key", "p")
    seen = window.wait(lambda state: state["step"] > 11)["step"]
    (tmp_path / "stop").touch()
    told = ending(window.process.communicate(timeout=60)[1])
    assert told["error"] == "stopped" and told["step"] >= seen
    n = told["step"] + 1
    assert told["y"] == pytest.approx(-0.01 * 0.01**2 * n * (n - 1) / 2, rel=1e-4)  # Euler's sum


def test_a_checkpoint_is_saved_under_a_new_name_and_goes_on_exactly(open_window, cli, tmp_path):
    window = open_window("hoses", "--steps", 20, *SMALL)
    window.wait(lambda state: state["paused"] and state["settled"])
    assert "step-20.motes" in window.click("Checkpoint")["notice"]
    window.key("ctrl+k")
    saved = sorted(tmp_path.glob("*.motes"))
    assert len(saved) == 2
    window.tap("r")
    drop_file(window.environment["DISPLAY"], window.id, saved[0])
    window.wait(lambda state: (state["step"], state["earliest"]) == (20, 20))
    state = window.tap("s", "s")
    assert state["hash"] in cli("run", "hoses", "--steps", 22, "--stats").stderr
    assert window.click("timeline", 0.01)["step"] == 20
    assert window.tap("b")["step"] == 20
    state = window.tap("r")
    assert (state["step"], state["earliest"], state["time"]) == (0, 0, 0)


def test_an_open_checkpoint_is_reloaded_and_never_replaced_by_its_scene(open_window, cli, tmp_path):
    cli("run", "hoses", "--steps", 10, "--out", "run.motes")
    window = open_window("run.motes", "--paused", *SMALL)
    assert window.state["step"] == 10
    cli("run", "hoses", "--steps", 30, "--out", "run.motes")
    window.wait(lambda state: state["step"] == 30)
    before = (tmp_path / "run.motes").read_bytes()
    window.key("ctrl+s")
    assert window.click("Save file")["notice"] == "Saved run.toml"
    assert (tmp_path / "run.motes").read_bytes() == before


def test_a_scene_is_not_saved_over_its_checkpoint_by_another_name(open_window, cli, tmp_path):
    cli("run", "hoses", "--steps", 10, "--out", "run.motes")
    (tmp_path / "run.toml").symlink_to("run.motes")
    before = (tmp_path / "run.motes").read_bytes()
    window = open_window("run.motes", "--paused", *SMALL)
    window.key("ctrl+s")
    assert "is the checkpoint" in window.click("Save file")["error"]
    assert (tmp_path / "run.toml").read_bytes() == before
