"""The race, the timeline and the editor, in the real window."""
import pytest
from test_viewer import BALL, SMALL, lit, middle

FALLING = BALL + '[[system.force]]\ntype = "gravity"\n'


def test_a_race_is_ticked_plotted_and_compared(open_window, tmp_path):
    window = open_window("planet")
    window.click("Lab")
    window.click("euler")
    assert window.click("midpoint")["systems"] == 2
    window.click("side_by_side")
    window.click("plots")
    window.wait(lambda state: state["step"] > 600)
    window.tap("p")
    assert lit(window, lambda r, g, b: r - g > 90) > 20 and lit(window, lambda r, g, b: g - r > 90) > 20
    window.click("Distance from reference")
    window.click("Save CSV")
    lines = (tmp_path / "a-planet-distance-from-reference.csv").read_text().splitlines()
    last = {line.split(",")[0]: float(line.split(",")[2]) for line in lines[1:]}
    assert last["euler"] > 50 * last["midpoint"] > 0
    window.click("Compare")
    window.click("Save table")
    window.click("Save plots")
    assert "midpoint,1.99" in (tmp_path / "a-planet-comparison.csv").read_text().replace("2.00", "1.99")
    assert (tmp_path / "a-planet-comparison.png").exists()


def test_a_comparison_can_be_cancelled(open_window):
    window = open_window("cluster", "--paused")
    window.click("Lab")
    window.click("Compare")
    assert "Compare" in window.click("Cancel")["widgets"]


def test_the_timeline_replays_the_pointer_exactly(open_window, cli):
    window = open_window("snow", *SMALL)
    window.send("mousemove", 500, 200)
    moved = window.send("mousemove", 520, 220)
    window.wait(lambda state: state["step"] > moved["step"] + 40)
    end = window.tap("p")
    assert end["pointer"] and end["hash"] not in cli("run", "snow", "--steps", end["step"], "--stats").stderr
    start = window.drag(window.place_of("timeline"), window.place_of("timeline", -0.05))
    assert start["step"] == 0 and start["hash"] in cli("run", "snow", "--steps", 0, "--stats").stderr
    assert window.drag(window.place_of("timeline"), window.place_of("timeline", 1.05))["hash"] == end["hash"]


def test_an_attractor_is_parked_and_freed(open_window):
    window = open_window("snow", *SMALL)
    window.send("mousemove", 500, 200)
    parked = window.tap("a")["pointer"]
    assert window.send("mousemove", 700, 300)["pointer"] == parked
    window.send("mousemove", 500, 200)
    window.tap("a")
    window.send("mousemove", 700, 300)
    window.wait(lambda state: state["pointer"][0] > parked[0] + 100)


def test_a_click_picks_and_the_camera_follows(open_window, tmp_path):
    (tmp_path / "a.toml").write_text("dt = 0.5\n" + FALLING)
    window = open_window("a.toml", "--paused", *SMALL)
    assert window.click_at(*middle(window))["picked"] == [0, 0]
    window.click("Follow")
    assert window.tap("s", "s")["target"] == pytest.approx([0, -4.905, 0])
    assert window.click_at(850, 500)["picked"] is None


def test_the_mouse_pulls_a_linked_particle_and_drags_an_attractor(open_window, tmp_path):
    (tmp_path / "a.toml").write_text(BALL + '[[system.force]]\ntype = "rest_shape"\n')
    window = open_window("a.toml", *SMALL)
    x, y = middle(window)
    window.click_at(x, y)
    window.drag((x, y), (x + 100, y), release=False)
    assert window.wait(lambda state: state["picked_position"][0] > 1.7)["camera"] == [0, 0, 20]
    window.send("mouseup", 1)
    window.wait(lambda state: state["picked_position"][0] < 0)
    window.quit()
    (tmp_path / "a.toml").write_text(BALL + '[[system.force]]\ntype = "attractor"\n')
    window = open_window("a.toml", "--paused", *SMALL)
    assert window.drag((x, y), (x, y - 100))["unsaved"]
    window.click_at(x, y)
    assert window.tap("s")["picked_position"][1] > 0


def test_substeps_can_be_a_number_auto_or_the_default(open_window, tmp_path):
    (tmp_path / "a.toml").write_text(BALL)
    window = open_window("a.toml", "--paused", "--size", "900x1000")

    def saved_substeps():
        window.tap("ctrl+s")
        assert not window.click("Save file")["unsaved"]
        return [line for line in (tmp_path / "a.toml").read_text().splitlines() if line.startswith("substeps")]

    window.click("Edit")
    window.click("system0/settings")
    window.click("system0/set substeps")
    assert saved_substeps() == ["substeps = 1"]
    window.click("system0/set substeps")
    window.choose("system0/substeps", "auto")
    assert saved_substeps() == ['substeps = "auto"']
    window.choose("system0/substeps", "default")
    assert saved_substeps() == []


def test_edits_apply_live_undo_and_save(open_window, rows, tmp_path):
    (tmp_path / "a.toml").write_text("# written by hand\n" + BALL)
    window = open_window("a.toml", "--steps", 10, "--size", "900x1000")
    window.wait(lambda state: state["paused"])
    window.click("Edit")
    window.choose("system0/add force", "radial")
    window.click("system0/force0/header")
    state = window.enter("system0/force0/magnitude", "7")
    assert (state["step"], state["unsaved"]) == (10, True)
    assert window.click("+ system")["systems"] == 2
    assert window.tap("ctrl+z")["systems"] == 1
    assert window.click("Redo")["systems"] == 2
    assert window.click("system1/header", 0.96)["systems"] == 1

    assert "not saved" in window.tap("q")["question"]
    window.click("Cancel")
    window.tap("ctrl+s")
    assert "comments" in window.click("Save file")["question"]
    assert (tmp_path / "a.toml").read_text().startswith("# written")
    assert not window.click("Replace")["unsaved"]
    assert 'type = "radial"\nmagnitude = 7\n' in (tmp_path / "a.toml").read_text()
    assert len(rows("a.toml")) == 1
    window.quit()


def test_a_changed_file_reloads_and_a_broken_one_does_not(open_window, tmp_path):
    (tmp_path / "a.toml").write_text(BALL)
    window = open_window("a.toml", *SMALL)
    camera = window.drag((500, 100), (560, 120))["camera"]
    (tmp_path / "a.toml").write_text(BALL.replace("count", "cuont"))
    broken = window.wait(lambda state: "a.toml:7" in state["error"])
    window.wait(lambda state: state["step"] > broken["step"])
    (tmp_path / "a.toml").write_text(BALL.replace("count = 1", "count = 4"))
    state = window.wait(lambda state: state["particles"] == 4)
    assert (state["camera"], state["error"]) == (camera, "")


@pytest.mark.parametrize("remedy", ["Rewind with a smaller step", "Rewind with implicit_euler"])
def test_a_blow_up_is_explained_and_can_be_rewound(open_window, tmp_path, remedy):
    (tmp_path / "a.toml").write_text(FALLING + '[[system.force]]\ntype = "vertical"\nmagnitude = 1e7\n')
    window = open_window("a.toml", *SMALL)
    halt = window.wait(lambda state: state["halts"])["halts"][0]
    assert "particle 0" in halt and "stable step is about 0.000894" in halt
    window.click(remedy)
    assert window.wait(lambda state: state["step"] > 150)["halts"] == []
