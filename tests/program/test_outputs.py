"""Outputs lose nothing: not an input, not an earlier result, and not the work before a signal."""
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import meshio
import numpy as np
import pytest
from PIL import Image

CLOUD = "x,y,z\n1,2,3\n"
SCENE = '[[system]]\nsprite = "flake.png"\n[[system.generator]]\ntype = "points"\nfile = "cloud.csv"\n'
ENDLESS = ("planet", "--until", "1e9")
HEAVY = '[[system]]\n[[system.generator]]\ntype = "sphere"\ncount = 1000000\n[[system.force]]\ntype = "nbody"\n'
STOPS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_writing(process, folder):
    """Whether it has put bytes in a file there, with or without a name."""
    try:
        return any(os.readlink(link).startswith(str(folder)) and link.stat().st_size > 0
                   for link in Path(f"/proc/{process.pid}/fd").iterdir())
    except FileNotFoundError:
        return False


def probe(path):
    result = subprocess.run(["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-show_format", "-of", "json",
                             path], check=True, capture_output=True)
    assert result.stderr == b""
    facts = json.loads(result.stdout)
    return facts["streams"][0] | {"seconds": float(facts["format"]["duration"])}


@pytest.fixture
def start(program, tmp_path):
    processes = []

    def run(*arguments, **options):
        processes.append(subprocess.Popen([program, *map(str, arguments)], cwd=tmp_path, stderr=subprocess.PIPE,
                                          text=True, **options))
        return processes[-1]

    yield run
    for process in processes:
        process.kill()
        process.wait()


def interrupt(process, number=signal.SIGINT):
    process.send_signal(number)
    assert process.wait(30) == 1
    return process.stderr.read()


@pytest.fixture
def inputs(tmp_path):
    (tmp_path / "s.toml").write_text(SCENE)
    (tmp_path / "cloud.csv").write_text(CLOUD)
    Image.new("RGBA", (4, 4), "white").save(tmp_path / "flake.png")
    (tmp_path / "sub").mkdir()
    for name in ("soft.ply", "soft.pvd", "soft.mp4", "f1.vtu"):
        (tmp_path / name).symlink_to("s.toml")
    for name in ("hard.csv", "g_0000.ply", "h_0007.vtu", "i_0001.png"):
        os.link(tmp_path / "cloud.csv", tmp_path / name)
    return contents(tmp_path)


@pytest.mark.parametrize("arguments", [
    "run --out cloud.csv", "run --out sub/../cloud.csv", "run --out hard.csv", "run --out soft.ply",
    "run --out soft.pvd", "run --out f%d.vtu", "run --every 1 --out g.ply", "run --out h.pvd",
    "render --out flake.png", "render --fps 9 --out i.png", "render --out soft.mp4", "compare --csv s.toml",
    "compare --plot flake.png", "--state-file s.toml", "--state-file cloud.csv"])
def test_an_output_never_replaces_an_input(cli, inputs, tmp_path, arguments):
    assert "is the run's input" in cli(*arguments.split(), "s.toml", "--until", 1e9, status=2).stderr
    assert contents(tmp_path) == inputs


def test_standard_output_may_not_be_an_input_either(start, inputs, tmp_path):
    with open(tmp_path / "cloud.csv", "a") as cloud:
        assert start("run", "s.toml", "--out", "-", stdout=cloud).wait(60) == 2
    assert contents(tmp_path) == inputs


def test_compare_finds_out_before_the_run_that_it_cannot_write(cli):
    assert "cannot write" in cli("compare", *ENDLESS, "--csv", "nowhere/a.csv", status=1).stderr


@pytest.mark.parametrize("command, pattern, name", [
    ("run", "f.ply", "f_{:04}.ply"), ("run", "f%d.vtu", "f{}.vtu"), ("run", "f.pvd", "f_{:04}.vtu"),
    ("render --size 8x8", "f(##).png", "f({:02}).png")])
def test_a_shorter_run_leaves_no_frame_of_the_last_and_removes_nothing_else(cli, tmp_path, command, pattern, name):
    others = {name.format(5) + ".bak", "x" + name.format(5), name.replace("{", "0{").format(5), "f_notes.ply"}
    for other in others:
        (tmp_path / other).write_text("mine")
    for steps in (10, 3):
        cli(*command.split(), "planet", "--steps", steps, "--every", 1, "--out", pattern)
        assert set(contents(tmp_path)) - {"f.pvd"} == others | {name.format(i) for i in range(steps + 1)}


def test_a_file_that_only_looks_like_a_frame_is_neither_removed_nor_mixed_in(cli, tmp_path):
    (tmp_path / "2024.ply").write_text("mine")
    assert "2024.ply" in cli("run", "planet", "--steps", 2, "--every", 1, "--out", "%d.ply", status=2).stderr
    assert contents(tmp_path) == {"2024.ply": b"mine"}


@pytest.mark.parametrize("command, ending", [("run", "ply"), ("run", "vtu"), ("render", "png")])
def test_a_sequence_of_the_users_own_is_not_replaced(cli, tmp_path, command, ending):
    for i in range(4):
        (tmp_path / f"scan_000{i}.{ending}").write_text("mine")
    assert "scan_0000" in cli(command, "planet", "--steps", 1, "--every", 1, "--out", f"scan.{ending}", status=2).stderr
    assert list(contents(tmp_path).values()) == [b"mine"] * 4


def test_frames_are_not_replaced_under_their_index(cli, tmp_path):
    cli("run", "planet", "--steps", 3, "--every", 1, "--out", "a.pvd")
    before = contents(tmp_path)
    assert "a.pvd lists" in cli("run", "flag", "--steps", 1, "--every", 1, "--out", "a.vtu", status=2).stderr
    assert contents(tmp_path) == before


def test_a_run_that_writes_no_frame_leaves_the_last_sequence(cli, tmp_path):
    cli("run", "planet", "--steps", 3, "--every", 1, "--out", "a.pvd")
    before = contents(tmp_path)
    cli("run", "flag", "--backend", "gpu", "--every", 1, "--out", "a.pvd", status=2)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_an_index_of_its_own_frames(cli, start, tmp_path, number):
    cli("run", "flag", "--steps", 5, "--every", 1, "--out", "a.pvd")
    process = start("run", *ENDLESS, "--every", 10**14, "--out", "a.pvd")
    wait_until(lambda: (tmp_path / "a.pvd").read_text().count("<DataSet") == 1)
    process.send_signal(number)
    process.wait(30)
    frame, = ElementTree.parse(tmp_path / "a.pvd").iter("DataSet")
    assert set(contents(tmp_path)) == {"a.pvd", frame.get("file")}
    assert len(meshio.read(tmp_path / frame.get("file")).points) == 1
    assert number == signal.SIGKILL or "kept a_0000.vtu" in process.stderr.read()


def test_a_percent_sign_in_a_word_is_no_number(cli, tmp_path):
    cli("run", "planet", "--steps", 1, "--out", "50%drag.ply")
    cli("run", "planet", "--steps", 1, "--every", 1, "--out", "5%dämpfung.ply")
    assert set(contents(tmp_path)) == {"50%drag.ply", "5%dämpfung_0000.ply", "5%dämpfung_0001.ply"}


@pytest.mark.parametrize("name", ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "link.csv"])
def test_standard_output_is_appended_to_under_any_name(start, tmp_path, name):
    (tmp_path / "link.csv").symlink_to("/dev/stdout")
    (tmp_path / "log").write_text("earlier\n")
    with open(tmp_path / "log", "a") as log:
        assert start("run", "planet", "--steps", 0, "--out", name, stdout=log).wait(60) == 0
    assert (tmp_path / "log").read_text().startswith("earlier\ntime,system,id")


def test_a_link_is_written_through_even_before_its_file_exists(cli, tmp_path):
    (tmp_path / "latest.csv").symlink_to("real.csv")
    cli("run", "planet", "--steps", 0, "--out", "latest.csv")
    assert (tmp_path / "latest.csv").is_symlink() and (tmp_path / "real.csv").read_text().startswith("time,")


@pytest.mark.parametrize("number", STOPS)
def test_a_signal_leaves_the_old_file_and_no_other(start, tmp_path, number):
    (tmp_path / "a.csv").write_text("good")
    process = start("run", *ENDLESS, "--every", 100, "--out", "a.csv")
    wait_until(lambda: is_writing(process, tmp_path))
    process.send_signal(number)
    assert "interrupted" in interrupt(process, number)
    assert contents(tmp_path) == {"a.csv": b"good"}


def test_nohup_still_keeps_a_run_going(start, tmp_path):
    process = start("run", *ENDLESS, "--every", 1, "--out", "-", stdout=subprocess.PIPE,
                    preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    process.stdout.readline()
    process.send_signal(signal.SIGHUP)
    assert len(process.stdout.read(5_000_000)) == 5_000_000


def test_a_closed_pipe_ends_the_run_quietly(start, tmp_path):
    process = start("run", *ENDLESS, "--every", 1, "--out", "-", stdout=subprocess.PIPE)
    process.stdout.readline()
    process.stdout.close()
    assert process.wait(30) == -signal.SIGPIPE and process.stderr.read() == ""
    process = start("run", *ENDLESS, "--every", 100, "--out", "a.csv")
    wait_until(lambda: is_writing(process, tmp_path))
    process.send_signal(signal.SIGPIPE)
    assert process.wait(30) == -signal.SIGPIPE and contents(tmp_path) == {}


def is_catching(process, number):
    status = dict(line.split(":", 1) for line in Path(f"/proc/{process.pid}/status").read_text().splitlines())
    return int(status["SigCgt"], 16) >> (number - 1) & 1


@pytest.mark.parametrize("arguments", ["run --out a.csv", "render --out a.png", "compare"])
def test_ctrl_c_does_not_wait_for_a_step_of_many_minutes(start, tmp_path, arguments):
    (tmp_path / "heavy.toml").write_text(HEAVY)
    process = start(*arguments.split(), "heavy.toml", "--threads", 1)
    wait_until(lambda: is_catching(process, signal.SIGINT))
    time.sleep(1)
    assert "interrupted" in interrupt(process)
    assert set(contents(tmp_path)) == {"heavy.toml"}


@pytest.mark.parametrize("command, name", [("run", "a.vtu"), ("run", "a.ply"), ("render --size 8x8", "a.png"),
                                           ("render --size 8x8", "a.gif")])
def test_a_fifo_gets_the_file_and_a_signal_ends_the_wait_for_its_reader(cli, start, tmp_path, command, name):
    arguments = [*command.split(), "planet", "--steps", 9, "--out"]
    cli(*arguments, "plain-" + name)
    os.mkfifo(tmp_path / name)
    process = start(*arguments, name)
    assert (tmp_path / name).read_bytes() == (tmp_path / f"plain-{name}").read_bytes() and process.wait(60) == 0
    process = start(*arguments, name)
    wait_until(lambda: is_catching(process, signal.SIGTERM))
    time.sleep(0.5)
    interrupt(process, signal.SIGTERM)


@pytest.mark.parametrize("ending", ["mp4", "gif"])
def test_ctrl_c_keeps_the_film_so_far_and_any_earlier_one(start, tmp_path, ending):
    names = [f"a{suffix}.{ending}" for suffix in ("", "-interrupted", "-interrupted-2")]
    for name, number in zip(names, STOPS):
        before = contents(tmp_path)
        process = start("render", "fire", "--until", 1e9, "--size", "320x240", "--out", names[0])
        wait_until(lambda: is_writing(process, tmp_path))
        assert f"kept the film so far as {name}\n" in interrupt(process, number)
        assert int(probe(tmp_path / name)["nb_read_frames"]) > 0
        after = contents(tmp_path)
        assert after.pop(name) and after == before


@pytest.mark.parametrize("options, name, seconds, rate", [
    ("--until 2 --fps 24", "a.mp4", 2, "24/1"), ("--speed 0.05 --until 4", "a.mp4", 80, "5/1"),
    ("--until 2", "a.mp4", 2, "20/1"), ("--until 3 --speed 3 --dt 0.07 --fps 60", "a.mp4", 1, "60/1"),
    ("--steps 10 --refresh 0.3", "a.mp4", 3, "20/3"), ("--steps 9 --every 3 --fps 2", "a.mp4", 2, "2/1"),
    ("--until 2 --fps 50", "a.gif", 2, "50/1"), ("--until 2 --fps 24", "a.gif", 2, None)])
def test_a_film_lasts_as_long_as_the_viewer_would_take(cli, tmp_path, options, name, seconds, rate):
    cli("render", "circle", *options.split(), "--size", "32x32", "--look", "plain", "--out", name)
    film = probe(tmp_path / name)
    assert film["seconds"] == pytest.approx(seconds, abs=0.011) and rate in (film["r_frame_rate"], None)


@pytest.mark.parametrize("rate", [8, 30])
def test_numbered_pictures_follow_the_frame_rate(cli, tmp_path, rate):
    render = ["render", "circle", "--until", 0.5, "--size", "64x64", "--out"]
    cli(*render, "step%d.png")
    cli(*render, "frame.png", "--fps", rate)
    frames = sorted(tmp_path.glob("frame_*.png"))
    steps = [(tmp_path / f"step{i}.png").read_bytes() for i in range(11)]
    assert [steps.index(frame.read_bytes()) for frame in frames] == [20 * i // rate for i in range(rate // 2)]


def test_a_gif_faster_than_players_go_is_refused(cli):
    assert "at most 50" in cli("render", "circle", "--fps", 60, "--out", "a.gif", status=2).stderr


def test_an_mp4_of_odd_size_has_its_colours_in_the_format_that_all_players_know(cli, tmp_path):
    (tmp_path / "a.toml").write_text('[view]\nbackground = [0.1, 0.8, 0.2]\n[[system]]\n')
    for name in ("a.png", "a.mp4"):
        cli("render", "a.toml", "--steps", 1, "--size", "33x17", "--out", name)
    film = probe(tmp_path / "a.mp4")
    keys = ("codec_name", "pix_fmt", "width", "height", "color_space", "color_primaries", "color_range")
    assert [film[key] for key in keys] == ["h264", "yuv420p", 34, 18, "bt709", "bt709", "tv"]
    planes = subprocess.run(["ffmpeg", "-v", "error", "-i", tmp_path / "a.mp4", "-frames", "1", "-f", "rawvideo", "-"],
                            check=True, capture_output=True).stdout
    red, green, blue = np.array(Image.open(tmp_path / "a.png").getpixel((0, 0))) / 255
    luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    expected = [16 + 219 * luma, 128 + 224 * (blue - luma) / 1.8556, 128 + 224 * (red - luma) / 1.5748]
    assert green > 0.7 and list(planes) == pytest.approx(np.repeat(expected, [34 * 18, 17 * 9, 17 * 9]), abs=1.5)


def test_an_ffmpeg_without_libx264_is_named_as_the_cause(cli, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/ffmpeg").write_text(f'#!/bin/bash\nexec {shutil.which("ffmpeg")} "${{@/libx264/absent}}"\n')
    (tmp_path / "bin/ffmpeg").chmod(0o755)
    result = cli("render", "circle", "--until", 1e9, "--size", "64x64", "--out", "a.mp4", status=1,
                 environment={"PATH": str(tmp_path / "bin")})
    assert "lacks libx264" in result.stderr and contents(tmp_path) == {}
