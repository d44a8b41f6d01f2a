"""Seeded random use of the window. MOTES_SOAK_SECONDS makes it long, and then memory is checked too."""
import os
import random
import time

from drop_file import drop_file

SECONDS = float(os.environ.get("MOTES_SOAK_SECONDS", 0))
# These would write files or close the window.
AVOIDED = ("Save", "Replace", "Record", "Screenshot", "quit")


def act(window, dice):
    state = window.state
    x, y, width, height = map(int, state["picture"])
    somewhere = (x + dice.randrange(max(width, 1)), y + dice.randrange(max(height, 1)))
    widgets = [box for name, box in sorted(state["widgets"].items()) if not any(word in name for word in AVOIDED)]
    roll = dice.random()
    if roll < 0.65 and widgets:
        left, top, wide, high = dice.choice(widgets)
        start = (max(int(left + wide * dice.random()), 0), max(int(top + high / 2), 0))
        end = (max(start[0] + dice.randint(-80, 80), 0), start[1])
        window.drag(start, end) if dice.random() < 0.25 else window.click_at(*start)
    elif roll < 0.8:
        window.drag(somewhere, (dice.randrange(900), dice.randrange(700)), dice.choice([1, 1, 2, 3]))
    elif roll < 0.85:
        window.click_at(*somewhere, dice.choice([1, 4, 5]))
    elif roll < 0.98:
        window.tap(dice.choice(["p", "p", "s", "b", "r", "f", "Escape", "question", "ctrl+z", "ctrl+y"]))
    else:
        window.send("windowsize", window.id, dice.randint(700, 1000), dice.randint(600, 900))


def megabytes_at_rest(window, display, scene):
    """With the same small scene open, since snapshots fill and empty their budget as scenes come and go."""
    window.send("windowsize", window.id, 800, 700)
    window.key("Escape")
    drop_file(display, window.id, scene)
    if window.send("mousemove", 795, 5)["question"]:
        window.click("Discard them")
    window.wait(lambda state: state["title"] == "The circle", 10)
    time.sleep(6)  # the viewer hands back free memory every five seconds
    return window.megabytes()


def test_random_use_brings_no_crash_or_gl_error(open_window, display, root):
    dice = random.Random(int(os.environ.get("MOTES_SOAK_SEED", 1)))
    window = open_window("--size", "800x700")
    actions = 0
    memory = []
    for part in range(1, 7):
        deadline = time.monotonic() + SECONDS / 6
        while actions < 10 * part or time.monotonic() < deadline:
            act(window, dice)
            assert "OpenGL" not in window.state["error"] and "shader" not in window.state["error"]
            actions += 1
        if SECONDS:
            memory.append(round(megabytes_at_rest(window, display, root / "scenes/circle.toml")))
    print(f"{actions} actions; MB at rest after each sixth: {memory}")
    # The first part fills the driver's caches.
    assert not SECONDS or memory[-1] < memory[1] + 15
