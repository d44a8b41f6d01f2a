"""The window waits for nothing slow. Each piece of work here would take minutes or hours, or never end."""
import os
import signal

import pytest
from drop_file import drop_file
from test_viewer import BALL, SMALL

ENDLESS = ('[view]\ncamera = [0, 0, 20]\n[[system]]\nsubsteps = 100000\n'
           '[[system.generator]]\ntype = "sphere"\ncount = 6000\n[[system.force]]\ntype = "nbody"\nsoftening = 0.1\n')


@pytest.fixture
def busy_window(open_window, tmp_path):
    (tmp_path / "a.toml").write_text(ENDLESS)
    return open_window("a.toml", "--threads", 1, "--stats", *SMALL)


@pytest.mark.parametrize("way", ["q", "close", "interrupt"])
def test_it_ends_in_the_middle_of_a_step_and_a_comparison(busy_window, way):
    busy_window.click("Lab")
    assert "Cancel" in busy_window.click("Compare")["widgets"]
    if way == "interrupt":
        assert "interrupted" in busy_window.interrupt(signal.SIGINT)
        return
    busy_window.xdotool("key", "q") if way == "q" else busy_window.press_close_button()
    assert "middle of a step" in busy_window.process.communicate(timeout=60)[1]
    assert busy_window.process.returncode == 0


def test_the_old_scene_runs_on_while_a_new_one_starts(open_window, display, root, tmp_path):
    """With no camera given, the start includes a trial run to frame."""
    (tmp_path / "a.toml").write_text(ENDLESS.replace("camera", "target").replace("6000", "200"))
    window = open_window("circle", *SMALL)
    drop_file(display, window.id, tmp_path / "a.toml")
    step = window.wait(lambda state: state["opening"] == "a.toml")["step"]
    assert window.wait(lambda state: state["step"] > step + 5)["title"] == "The circle"
    drop_file(display, window.id, root / "scenes/planet.toml")
    window.wait(lambda state: state["title"] == "A planet")
    window.quit()


def test_a_file_reloads_in_the_middle_of_a_step(busy_window, tmp_path):
    (tmp_path / "a.toml").write_text(BALL)
    busy_window.wait(lambda state: state["particles"] == 1 and state["step"] > 0)


def test_the_old_scene_runs_on_while_a_file_is_read(open_window, display, tmp_path):
    os.mkfifo(tmp_path / "slow.toml")
    window = open_window("circle", *SMALL)
    drop_file(display, window.id, tmp_path / "slow.toml")
    step = window.wait(lambda state: state["opening"] == "slow.toml")["step"]
    window.wait(lambda state: state["step"] > step + 5)
    window.quit()


def test_a_scene_that_cannot_start_is_refused_at_first_and_later(open_window, cli, display):
    refused = cli("flag", "--backend", "gpu", status=2, environment={"DISPLAY": display})
    assert "cannot run on the GPU" in refused.stderr
    window = open_window("fountain", "--backend", "gpu", "--paused", *SMALL)
    title = window.click("Scenes")["title"]
    state = window.click("planet")
    assert "cannot run on the GPU" in state["error"] and state["title"] == title
