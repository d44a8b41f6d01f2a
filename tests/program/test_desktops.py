"""The window on other people's desktops: their keyboards, scripts and compositors."""
import json
import os
import shutil
import subprocess
import time

import pytest
from drop_file import drop_file
from test_viewer import BALL, SMALL

# X's codes for the keys that carry these on a US keyboard.
PLACES = {"q": 24, "w": 25, "s": 39, ";": 47, "a": 38, "z": 52, "x": 53, "b": 56, "n": 57, "/": 61}


@pytest.fixture
def set_layout(display):
    def choose(*layout):
        subprocess.run(["setxkbmap", "-display", display, *layout], check=True)

    yield choose
    choose("us")


@pytest.mark.parametrize("layout, step, back, undo, quit_, others", [
    (["ru"], "s", "b", "z", "q", ""),
    (["gr"], "s", "b", "z", "q", ""),
    (["fr"], "s", "b", "w", "a", "qz"),
    (["us", "-variant", "dvorak"], ";", "n", "/", "x", "sqz"),
], ids=["Russian", "Greek", "AZERTY", "Dvorak"])
def test_keys_follow_a_latin_letter_or_else_their_place(open_window, set_layout, tmp_path, layout, step, back, undo,
                                                        quit_, others):
    (tmp_path / "a.toml").write_text(BALL)
    window = open_window("a.toml", "--paused", *SMALL)
    window.click("motion_blur")
    set_layout(*layout)
    assert window.tap(PLACES[step], PLACES[step], PLACES[step], PLACES[back])["step"] == 2
    for key in others:
        state = window.tap(PLACES[key], f"ctrl+{PLACES[key]}")
        assert (state["step"], state["question"], state["unsaved"]) == (2, "", True)
    assert "Save file" in window.tap(f"ctrl+{PLACES[step]}")["widgets"]
    assert window.tap("Escape")["step"] == 2
    assert not window.tap(f"ctrl+{PLACES[undo]}")["unsaved"]
    window.xdotool("key", PLACES[quit_])
    assert window.process.wait(60) == 0


def test_names_show_whole_in_any_script(open_window, tmp_path):
    """A letter that is missing or cut off would leave two of the pictures the same."""
    window = open_window("circle", "--paused", *SMALL)
    names = ["?", "Ș", "ệ", "€", "中", "文", "a##b", "a##c", "a###b"]
    titles, headers = set(), set()
    for i, name in enumerate(names):
        (tmp_path / f"{i}.toml").write_text(f'title = "{name}"\n' + BALL.replace("shape", f'name = "{name}"\nshape'))
        drop_file(window.environment["DISPLAY"], window.id, tmp_path / f"{i}.toml")
        window.wait(lambda state: state["title"] == name)
        x, y, width, height = window.click("Edit")["widgets"]["system0/header"]
        picture = window.screenshot(picture_only=False)
        titles.add(picture.crop((0, 0, 300, 36)).tobytes())
        headers.add(picture.crop((x, y, x + width, y + height)).tobytes())
    assert len(titles) == len(headers) == len(names)


@pytest.mark.skipif(not shutil.which("weston"), reason="needs Weston")
def test_on_wayland_a_window_that_is_not_shown_goes_on(program, display, tmp_path, request):
    """Weston blanks its screen when idle, and then asks no window for frames."""
    def start(*command, **variables):
        environment = os.environ | {"XDG_RUNTIME_DIR": str(tmp_path), "XDG_SESSION_TYPE": "wayland"} | variables
        process = subprocess.Popen(command, env=environment, cwd=tmp_path, stderr=subprocess.PIPE, text=True)
        request.addfinalizer(lambda: (process.terminate(), process.communicate(timeout=60)))
        return process

    def wait(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    start("weston", "--backend=x11-backend.so", "--use-pixman", "--idle-time=1", "--socket=wayland", DISPLAY=display)
    wait((tmp_path / "wayland").exists)
    state = tmp_path / "state.json"
    viewer = start(program, "circle", "--size", "200x200", "--state-file", state, DISPLAY="", WAYLAND_DISPLAY="wayland")
    wait(lambda: viewer.poll() is not None or state.exists() and json.loads(state.read_text())["time"] > 5)
    if viewer.poll() is not None:
        assert "cannot open a window" in viewer.stderr.read()
        pytest.skip("this GLFW is built for X11 alone")
