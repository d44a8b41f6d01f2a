"""The real window, driven by keys and mouse."""
import json
import math
import time

import numpy as np
import pytest
from drop_file import drop_file
from Xlib import Xatom
from Xlib.display import Display

SMALL = ["--size", "900x720"]
BALL = '[view]\ncamera = [0, 0, 20]\n[[system]]\nshape = "sphere"\n' \
       '[[system.generator]]\ntype = "hose"\ncount = 1\nsize = 0.3\n'


def lit(window, condition):
    red, green, blue = np.moveaxis(np.asarray(window.screenshot()).astype(int)[110:], 2, 0)
    return int(condition(red, green, blue).sum())


def middle(window):
    x, y, width, height = window.state["picture"]
    return int(x + width / 2), int(y + height / 2)


def distance(state):
    return math.dist(state["camera"], state["target"])


def test_the_demo_runs_and_its_list_opens_scenes(open_window):
    window = open_window()
    window.wait(lambda state: state["particles"] > 1000)
    assert window.click("two-stars")["title"] == "A planet between two stars"
    window.quit()


def test_keys_step_restart_and_give_the_hash_of_run(open_window, cli):
    window = open_window("hoses", "--steps", 20, "--stats", *SMALL)
    window.wait(lambda state: state["paused"] and state["settled"])
    assert window.tap("s", "S", "s", "b")["step"] == 22
    assert window.state["hash"] in cli("run", "hoses", "--steps", 22, "--stats").stderr
    state = window.tap("r")
    assert (state["step"], state["particles"], state["paused"]) == (0, 0, True)
    window.tap("P")
    window.wait(lambda state: state["step"] > 5)
    assert window.tap("h")["picture"] == [0, 0, 900, 720]
    plain = window.tap("p") and lit(window, lambda r, g, b: b > 20)
    assert window.tap("question") and lit(window, lambda r, g, b: b > 20) > plain + 50000
    assert json.loads(window.quit().splitlines()[-1])["hash"] == window.state["hash"]


def test_the_courses_flags_as_it_spells_them(open_window, root):
    window = open_window("-input", root / "scenes/circle.txt", "-refresh", 0.02, "-dt", 0.05, "-integrator_color",
                         "-draw_vectors", 0.1, "-motion_blur", *SMALL)
    assert window.wait(lambda state: state["step"] > 60)["dt"] == 0.05
    window.tap("p")
    assert lit(window, lambda r, g, b: (r == 255) & (g == 0)) > 100
    assert lit(window, lambda r, g, b: (r == 255) & (g == 255) & (b == 255)) > 100


def test_the_panels_three_options_change_the_picture(open_window):
    window = open_window("hoses.txt", "--steps", 25, "--refresh", 0, *SMALL)
    window.wait(lambda state: state["paused"])
    red, white = (lambda r, g, b: (r == 255) & (g == 0)), (lambda r, g, b: (r == 255) & (g == 255) & (b == 255))
    assert lit(window, red) == 0
    window.choose("color_by", "integrator")
    squares = lit(window, red)
    assert squares > 3000
    window.click("motion_blur")
    assert lit(window, red) > 1.3 * squares
    window.click("Scenes")
    window.enter("open", "weight.txt")
    window.click("Discard them")
    window.click("View")
    window.tap(*"s" * 12)
    assert lit(window, white) == 0
    window.click("set vectors")
    assert lit(window, white) > 300


def test_the_mouse_orbits_zooms_pans_and_frames(open_window):
    window = open_window("hoses.txt", "--steps", 5, "--refresh", 0, "--no-panel", *SMALL)
    assert window.drag((400, 300), (450, 300))["camera"] == pytest.approx([-20 * math.sin(0.5), 0, 20 * math.cos(0.5)])
    assert distance(window.send("click", 4)) == pytest.approx(18)
    assert distance(window.drag((400, 300), (400, 400), button=3)) > 20
    assert window.drag((400, 300), (400, 400), button=2)["target"][1] > 1
    assert window.tap("f")["target"][0] < -3


def test_the_panel_and_the_picture_do_not_fight_over_input(open_window):
    window = open_window("hoses", "--steps", 3, *SMALL)
    before = window.wait(lambda state: state["paused"])
    window.click("Scenes")
    window.click("open")
    window.send("type", "spr")
    after = window.send("click", 4, "click", 4)
    assert [after[key] for key in ("step", "paused", "camera")] == [3, True, before["camera"]]
    turned = window.drag(middle(window), (100, 690))["camera"]
    assert turned != before["camera"]
    assert window.send("mousemove", *middle(window))["camera"] == turned


def test_paused_and_untouched_it_draws_nothing(open_window):
    window = open_window("fire", "--steps", 5, *SMALL)
    window.wait(lambda state: state["paused"] and state["settled"])
    time.sleep(1)
    frames = window.state["frames"]
    time.sleep(1)
    assert window.state["frames"] == frames


def test_a_step_that_never_ends_leaves_the_window_alive(open_window, tmp_path):
    (tmp_path / "a.toml").write_text(BALL.replace("count = 1", "count = 6000").replace('shape = "sphere"', "")
                                     .replace("[[system]]", "[[system]]\nsubsteps = 100000")
                                     + '[[system.force]]\ntype = "nbody"\n')
    window = open_window("a.toml", "--threads", 1, *SMALL)
    state = window.drag((600, 200), (650, 200))
    assert state["camera"][0] < -5 and state["step"] == 0
    window.click("Scenes")
    assert window.click("planet")["title"] == "A planet"


def test_any_size_of_window_is_drawn_without_error(open_window):
    window = open_window("galaxy", *SMALL)
    for size in ((1, 1), (800, 1), (500, 200), (900, 720)):
        assert window.send("windowsize", window.id, *size)["error"] == ""
    window.xdotool("windowunmap", "--sync", window.id, "windowmap", "--sync", window.id, "windowfocus", window.id)
    assert window.tap("p")["error"] == ""


def test_hidpi_doubles_the_panel_and_still_picks(open_window, display, tmp_path):
    (tmp_path / "a.toml").write_text(BALL)
    server = Display(display)
    server.screen().root.change_property(Xatom.RESOURCE_MANAGER, Xatom.STRING, 8, b"Xft.dpi: 192\n")
    server.sync()
    try:
        window = open_window("a.toml", "--paused", "--size", "800x600")
    finally:
        server.screen().root.delete_property(Xatom.RESOURCE_MANAGER)
        server.sync()
        server.close()
    assert window.state["picture"][:3] == [704, 0, 896] and window.state["widgets"]["Step"][3] == 48
    assert window.click_at(*middle(window))["picked"] == [0, 0]


def test_dropping_a_file_opens_it_and_a_bad_one_keeps_the_old(open_window, display, tmp_path):
    window = open_window("hoses", *SMALL)
    (tmp_path / "bad.toml").write_text("dt = -1")
    drop_file(display, window.id, tmp_path / "bad.toml")
    assert window.wait(lambda state: "bad.toml:1" in state["error"])["title"] == "Three hoses"
    (tmp_path / "мой мяч.toml").write_text('title = "Ball"\n' + BALL)
    drop_file(display, window.id, tmp_path / "мой мяч.toml")
    assert window.wait(lambda state: state["title"] == "Ball")["error"] == ""


def test_the_gpu_back_end_and_opengl_33_both_run_in_the_window(open_window):
    window = open_window("fountain", "--backend", "gpu", "--plots", "--draw-vectors", 0.01, *SMALL)
    state = window.wait(lambda state: state["step"] > 80)
    assert (state["backends"], state["error"]) == (["GPU"], "")
    window.quit()
    window = open_window("fountain", "--scale", 10, *SMALL, environment={"MESA_GL_VERSION_OVERRIDE": "3.3"})
    state = window.wait(lambda state: state["step"] > 20)
    assert (state["backends"], state["error"]) == (["CPU: the driver has no OpenGL 4.3"], "")


def test_a_drag_that_only_turns_the_view_looks_for_no_particle(open_window, tmp_path):
    (tmp_path / "a.toml").write_text(BALL)
    window = open_window("a.toml", "--paused", *SMALL)
    x, y = middle(window)
    state = window.drag((x, y), (x + 60, y))
    assert state["camera"][0] < -5 and (state["probes"], state["picked"]) == (0, None)
    state = window.click_at(x, y)
    assert (state["probes"], state["picked"]) == (1, [0, 0])
    window.send("keydown", "shift")
    window.drag((x, y), (x, y - 100), release=False)
    window.send("keyup", "shift")
    state = window.tap("s")
    assert state["probes"] == 2 and state["picked_position"][1] > 0


def test_screenshot_and_record_save_files(open_window, tmp_path):
    window = open_window("circle", "--size", "900x1000")
    window.click("Screenshot")
    window.click("Record")
    window.click("Stop")
    assert (tmp_path / "the-circle.png").read_bytes()[1:4] == b"PNG"
    assert (tmp_path / "the-circle.mp4").read_bytes()[4:8] == b"ftyp"
