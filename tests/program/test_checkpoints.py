"""A checkpoint stands for a scene in every command, and goes on from its time."""
import json
import signal
import struct
import subprocess
import time
import zlib

import numpy as np
import pytest
from PIL import Image

THROW = """duration = 2
[[system]]
[[system.generator]]
type = "points"
positions = [[1, 2, 3]]
velocity = [4, 5, -6]
[[system.force]]
type = "gravity"
acceleration = [1, -10, 2]
"""


def place_of_throw(t):
    return pytest.approx([1 + 4 * t + t * t / 2, 2 + 5 * t - 5 * t * t, 3 - 6 * t + t * t], abs=1e-12)


def place(row):
    return [row["x"], row["y"], row["z"]]


@pytest.fixture
def saved(cli, tmp_path):
    """A throw at t = 0.5, whose scene file is gone."""
    (tmp_path / "throw.toml").write_text(THROW)
    cli("run", "throw.toml", "--until", 0.5, "--out", "a.motes")
    (tmp_path / "throw.toml").unlink()
    return tmp_path / "a.motes"


@pytest.mark.parametrize("scene, options", [
    ("fountain", ("--dt", 0.007, "--scale", 0.3, "--seed", 9)), ("hoses.txt", ()), ("wind.txt", ("--dt", 0.03)),
    ("flag", ()), ("planet", ("--integrator", "rk45")), ("bounce", ("--precision", "float"))])
def test_three_legs_write_what_one_run_does(cli, scene, options):
    cpu = ("--backend", "cpu")
    cli("run", scene, *options, *cpu, "--steps", 13, "--threads", 1, "--out", "a.motes")
    cli("run", "a.motes", *cpu, "--steps", 8, "--threads", 3, "--out", "a.motes")
    end = (*cpu, "--with-color", "--out", "-")
    assert cli("run", "a.motes", "--steps", 9, *end).stdout == cli("run", scene, *options, "--steps", 30, *end).stdout


def test_until_is_absolute_and_steps_count_on(rows, saved):
    for options, times in [((), [2]), (("--until", 0.75), [0.75]), (("--until", 0.5), [0.5]), (("--steps", 10), [0.6]),
                           (("--steps", 20, "--every", 10), [0.5, 0.6, 0.7]), (("--steps", 2, "--dt", 0.25), [1])]:
        table = rows(saved, *options)
        assert [row["time"] for row in table] == times
        assert [place(row) for row in table] == [place_of_throw(t) for t in times]


def test_an_integrator_takes_over_at_its_time(rows, saved):
    row, = rows(saved, "--integrator", "euler", "--dt", 0.5, "--steps", 1)
    assert np.subtract(place(row), 0.5 * np.array([4.5, 0, -5])) == place_of_throw(0.5)


@pytest.mark.parametrize("arguments, cause", [
    (("run", "--until", 0.4, "--stats"), "at t = 0.5, past --until 0.4"), (("compare", "--until", 0.4), "past --until"),
    (("run", "--seed", 3, "--stats"), "--seed cannot"), (("check", "--scale", 2), "--scale cannot"),
    (("render", "--integrators", "euler,rk4", "--stats"), "a race starts at time 0")])
def test_what_cannot_apply_is_refused(cli, saved, arguments, cause):
    assert cause in cli(arguments[0], saved, *arguments[1:], status=2).stderr


def test_one_past_its_duration_needs_an_end(cli, saved):
    cli("run", saved, "--until", 3, "--out", saved)
    assert "past the scene's duration of 2" in cli("run", saved, "--stats", status=2).stderr
    assert "a checkpoint at t = 3, step 300, with 1 particles" in cli("check", saved).stdout


def test_it_is_known_by_its_content_or_its_ending(cli, rows, saved, program):
    cli("run", saved, "--steps", 0, "--out", "B.MOTES")
    for name in ("B.MOTES", saved.rename(saved.with_name("a.toml"))):
        assert rows(name, "--steps", 0)[0]["time"] == 0.5
    piped = subprocess.run([program, "check", "/dev/stdin"], input=saved.with_name("a.toml").read_bytes(),
                           capture_output=True, check=True)
    assert b"t = 0.5" in piped.stdout


def test_the_file_is_as_the_manual_says(saved):
    data = saved.read_bytes()
    magic, version, scene, state, when, steps = struct.unpack_from("<8sQQQdq", data)
    assert (magic, version, when, steps) == (b"\x89Motes\r\n", 1, 0.5, 50)
    assert len(data) == 48 + scene + state + 4
    assert data[-4:] == struct.pack("<I", zlib.crc32(data[:-4]))


@pytest.mark.parametrize("spoil, cause", [
    (lambda data: data[:-9], "cut short"), (lambda data: data[:99] + b"?" + data[100:], "checksum"),
    (lambda data: THROW.encode(), "not a Motes checkpoint"), (lambda data: b"", "empty"),
    (lambda data: data[:8] + b"\2" + data[9:], "version 2"),
    (lambda data: data[:24] + struct.pack("<Q", 2**50) + data[32:], "cut short")])
def test_a_spoilt_file_is_refused_with_its_cause(cli, saved, spoil, cause):
    saved.write_bytes(spoil(saved.read_bytes()))
    error = cli("run", "a.motes", "--out", "b.csv", status=2).stderr
    assert error.startswith("a.motes: ") and cause in error


def test_it_needs_neither_its_points_nor_its_sprite(cli, tmp_path):
    np.savetxt(tmp_path / "cloud.csv", np.random.default_rng(1).uniform(1, 2, (50, 5)), delimiter=",",
               header="x,y,z,mass,radius", comments="")
    Image.new("RGBA", (4, 4), "white").save(tmp_path / "flake.png")
    (tmp_path / "s.toml").write_text('[[system]]\nshape = "sprite"\nsprite = "flake.png"\n[[system.generator]]\n'
                                     'type = "points"\nfile = "cloud.csv"\ntotal_mass = 3\n'
                                     '[[system.force]]\ntype = "nbody"\n')
    unbroken = cli("run", "s.toml", "--steps", 9, "--out", "-").stdout
    cli("run", "s.toml", "--steps", 4, "--out", "a.motes")
    for name in ("cloud.csv", "flake.png", "s.toml"):
        (tmp_path / name).unlink()
    resumed = cli("run", "a.motes", "--steps", 5, "--out", "-")
    assert resumed.stdout == unbroken and "flake.png is gone" in resumed.stderr
    (tmp_path / "again.toml").write_text(cli("check", "a.motes", "--toml").stdout)
    assert cli("run", "again.toml", "--steps", 9, "--out", "-").stdout == unbroken


def test_every_numbers_them_by_step_and_a_resumed_run_adds_to_them(cli, rows, saved, tmp_path):
    cli("run", saved, "--steps", 20, "--every", 10, "--out", "b.motes")
    cli("run", "b_0070.motes", "--steps", 10, "--every", 10, "--out", "b.motes")
    times = {path.name: rows(path, "--steps", 0)[0]["time"] for path in tmp_path.glob("b_*")}
    assert times == {"b_0050.motes": 0.5, "b_0060.motes": 0.6, "b_0070.motes": 0.7, "b_0080.motes": 0.8}
    (tmp_path / "link.csv").symlink_to(saved)
    assert "input" in cli("run", saved, "--out", "link.csv", status=2).stderr


def test_an_interruption_leaves_the_checkpoint_that_was_read(saved, program, tmp_path):
    before = saved.read_bytes()
    with subprocess.Popen([program, "run", saved, "--until", "1e12", "--out", saved]) as process:
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
    assert process.returncode != 0
    assert saved.read_bytes() == before and list(tmp_path.iterdir()) == [saved]


def test_a_picture_is_that_of_the_unbroken_run(cli, tmp_path):
    cli("run", "hoses.txt", "--steps", 20, "--out", "a.motes")
    view = ("--size", "160x120", "--camera", "1,2,12", "--backend", "cpu")
    cli("render", "a.motes", "--steps", 10, *view, "--out", "resumed.png")
    cli("render", "hoses.txt", "--steps", 30, *view, "--out", "unbroken.png")
    assert (tmp_path / "resumed.png").read_bytes() == (tmp_path / "unbroken.png").read_bytes()


def test_a_run_on_the_gpu_resumes_there(cli):
    gpu = ("--backend", "gpu", "--precision", "float")
    cli("run", "fountain", "--scale", 0.1, *gpu, "--steps", 20, "--out", "a.motes")
    resumed = cli("run", "a.motes", *gpu, "--steps", 15, "--out", "-")
    assert resumed.stdout == cli("run", "fountain", "--scale", 0.1, *gpu, "--steps", 35, "--out", "-").stdout


def test_a_comparison_starts_at_its_time(cli, saved):
    """Euler's error under a constant acceleration a, over a span T, is |a| T dt / 2."""
    row, = json.loads(cli("compare", saved, "--until", 0.8, "--integrators", "euler", "--json").stdout)["integrators"]
    assert row["error"] == pytest.approx(105**0.5 * 0.3 * 0.01 / 2)


def test_the_window_pauses_at_an_absolute_time(open_window, saved):
    window = open_window(saved, "--until", 0.7)
    window.wait(lambda state: state["paused"] and state["time"] == pytest.approx(0.7))
