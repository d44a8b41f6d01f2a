"""Particles that meet, in the real window."""
import numpy as np

PILE = """
[view]
target = [0.6, 0.25, 0]
height = 2
[[system]]
shape = "sphere"
generator = [{ type = "lattice", min = [0, 0, -0.05], max = [1.2, 0.5, 0.05], color = [1, 0, 0] }]
collider = [{ type = "plane" }]
force = [{ type = "gravity" }, { type = "contact", friction = 0.5 }]
"""


def open_pile(open_window, tmp_path):
    (tmp_path / "pile.toml").write_text(PILE)
    window = open_window("pile.toml", "--steps", 10, "--size", "900x900")
    window.wait(lambda state: state["paused"] and state["settled"])
    return window


def pixel_at(window, x, y):
    left, top, width, height = window.state["picture"]
    metre = min(width, height) / 2
    return round(left + width / 2 + (x - 0.6) * metre), round(top + height / 2 - (y - 0.25) * metre)


def test_the_view_tab_colours_a_pile_by_pressure_and_races_it(open_window, tmp_path):
    window = open_pile(open_window, tmp_path)
    window.choose("color_by", "pressure")
    picture = window.screenshot(picture_only=False)
    top, low = (np.array(picture.getpixel(pixel_at(window, 0.65, y))[:3]) for y in (0.44, 0.14))
    assert top[2] > top[1] and low[1] > top[1] + 60  # from purple toward yellow
    window.click("Lab")
    window.click("verlet")
    assert window.click("midpoint")["systems"] == 2
    window.choose("equal", "force evaluations")
    window.click("plots")
    state = window.tap(*"s" * 15)
    assert (state["error"], state["halts"]) == ("", [])
    assert "cannot solve for the force 'contact'" in window.click("implicit_euler")["error"]


def test_a_ball_is_dragged_through_a_pile_and_rewinding_replays_that(open_window, tmp_path):
    window = open_pile(open_window, tmp_path)
    start = window.state["hash"]
    window.click_at(*pixel_at(window, 0.05, 0.15))
    window.wait(lambda state: state["picked"], 5)
    window.send("keydown", "shift")
    window.drag(pixel_at(window, 0.05, 0.15), pixel_at(window, 0.9, 0.15), release=False)
    window.send("keyup", "shift")
    window.tap("p")
    window.wait(lambda state: state["step"] >= 60)
    end = window.tap("p")
    assert np.allclose(end["picked_position"], [0.9, 0.15, 0], atol=0.03) and end["halts"] == []
    assert window.tap(*"b" * 5)["hash"] not in (start, end["hash"])
    assert window.tap(*"s" * 5)["hash"] == end["hash"]


def test_each_force_between_neighbours_is_added_and_edited_in_the_panel(open_window, tmp_path):
    (tmp_path / "a.toml").write_text('[[system]]\ngenerator = [{ type = "lattice", max = [4, 3, 2], spacing = 1 }]')
    window = open_window("a.toml", "--steps", 1, "--size", "900x1000")
    window.wait(lambda state: state["paused"])
    window.click("Edit")
    for force, key, text in [("contact", "friction", "2"), ("lennard_jones", "epsilon", "2"),
                             ("pair", "potential", " + 1 / r"), ("liquid", "density", "2"), ("flock", "cohesion", "2")]:
        window.choose("system0/add force", force)
        if f"system0/force0/{key}" not in window.state["widgets"]:
            window.click("system0/force0/header")
        window.enter(f"system0/force0/{key}", text)
        state = window.tap("s")
        assert (state["error"], state["halts"], state["particles"]) == ("", [], 24), force
        window.click("system0/force0/header", 0.96)
