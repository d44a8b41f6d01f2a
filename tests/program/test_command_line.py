import json
import os
import platform
import pty
import re
import resource
import signal
import subprocess
import time

import numpy as np
import pytest
from PIL import Image

THROW = '[[system]]\n[[system.generator]]\ntype = "hose"\ncount = 2\nvelocity = [1, 0, 0]\n' \
        '[[system.force]]\ntype = "gravity"\n'


def stats(result):
    return json.loads(result.stderr.splitlines()[-1])


def cap(limit, amount):
    return {"preexec_fn": lambda: resource.setrlimit(limit, (amount, amount))}


def test_csv_has_its_columns_order_and_exact_end(cli, rows, tmp_path):
    (tmp_path / "бросок 投.toml").write_text(THROW)
    text = cli("run", "бросок 投.toml", "--steps", 0, "--out", "-", environment={"LC_ALL": "de_DE.UTF-8"}).stdout
    assert text == "time,system,id,x,y,z,vx,vy,vz,mass,age\n0,0,0,0,0,0,1,0,0,1,0\n0,0,1,0,0,0,1,0,0,1,0\n"
    table = rows("бросок 投.toml", "--dt", 0.3, "--until", 1, "--every", 2)
    assert [(row["time"], row["id"]) for row in table] == [(t, i) for t in (0, 0.6, 1) for i in (0, 1)]
    assert table[-1]["y"] == pytest.approx(-4.905, abs=1e-14)
    euler = rows("бросок 投.toml", "--dt", 0.5, "--steps", 2, "--integrator", "euler")
    assert euler[-1]["y"] == pytest.approx(-2.4525)


def test_stats_give_one_hash_however_the_run_is_watched(cli):
    runs = [stats(cli("run", "fountain", "--steps", 300, "--stats", *more))
            for more in ([], ["--every", 1, "--threads", 1], ["--every", 7, "--threads", 4])]
    runs.append(stats(cli("render", "fountain", "--steps", 300, "--stats", "--size", "64x64")))
    assert len({run["hash"] for run in runs}) == 1
    assert list(runs[0]) == ["particles", "particle_steps", "seconds", "backend", "hash"]
    assert stats(cli("run", "galaxy", "--steps", 10, "--stats"))["particle_steps"] == 632000
    on_gpu = stats(cli("run", "fountain", "--steps", 300, "--stats", "--backend", "gpu"))
    assert on_gpu["backend"] == "gpu" and abs(on_gpu["particles"] - runs[0]["particles"]) <= 1
    assert stats(cli("run", "galaxy", "--steps", 0, "--stats", "--scale", 3))["particles"] == 3 * 63200


@pytest.mark.parametrize("arguments, message", [
    ("run fountian --stats", "did you mean 'fountain'"),
    ("run missing.toml --stats", "missing.toml: No such file"),
    ("run fountain", "needs --out"),
    ("run fountain --out a.xyz", ".csv, .ply"),
    ("run fountain --stats --dt -1", "--dt: 'dt' must be above 0"),
    ("run fountain --stats --dt 0,5", "must be a number"),
    ("run fountain --stats --steps 1.5", "whole number"),
    ("run fountain --stats --untill 3", "did you mean '--until'"),
    ("run fountain --stats --until 1 --steps 1", "excludes"),
    ("run flag --stats --backend gpu", "couples particles"),
    ("render fountain --out a.png --size 99999x9", "at most 16384"),
    ("compare planet --integrators euler,rk5", "did you mean 'rk4'"),
    ("check /dev/zero", "limit of 64 MiB"),
])
def test_bad_usage_exits_2_and_says_why(cli, arguments, message):
    assert message in cli(*arguments.split(), status=2).stderr


def test_with_no_display_it_points_to_render_and_run(cli):
    message = cli(status=1).stderr
    assert "motes render" in message and "motes run" in message


def test_check_list_help_and_version(cli, tmp_path):
    assert "stable step: about" in cli("check", "flag").stdout
    assert "cannot keep order 4" in cli("check", "magnet", "--integrator", "yoshida4").stderr
    assert all(word in cli("list").stdout for word in ("two-stars", "turbulence", "jelly", "rk45"))
    assert "-integrator_color" in cli("--help").stdout and "--every" in cli("run", "--help").stdout
    assert re.fullmatch(r"motes \d+\.\d+\.\d+\n", cli("--version").stdout)
    (tmp_path / "ring.toml").write_text(cli("check", "ring.txt", "--toml").stdout)
    assert stats(cli("run", "ring.toml", "--stats"))["hash"] == stats(cli("run", "ring.txt", "--stats"))["hash"]


def test_the_key_reference_and_the_manuals_scenes_are_current(cli, root, tmp_path):
    assert cli("list", "--reference").stdout == (root / "docs/keys.md").read_text()
    pages = [root / "README.md", *(root / "docs").glob("*.md")]
    scenes = [text for page in pages for text in re.findall(r"```toml\n(.*?)```", page.read_text(), re.S)]
    assert scenes
    for text in scenes:
        (tmp_path / "a.toml").write_text(text)
        cli("run", "a.toml", "--steps", 5, "--stats")


def test_a_blow_up_exits_1_with_the_facts_and_keeps_the_old_file(cli, tmp_path):
    (tmp_path / "out.csv").write_text("good")
    message = cli("run", "pendulum", "--dt", 1, "--until", 99, "--every", 1, "--out", "out.csv", status=1).stderr
    assert re.search(r"halted at t = \d+, particle 1: .* stable step is about", message)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["good"]


def test_an_unstable_step_is_kept_and_noted_only_if_it_was_chosen(cli, rows, tmp_path):
    cloth = '[[system]]\n%s\n[[system.generator]]\ntype = "cloth"\npinned = [0, 15]\n' \
            '[[system.force]]\ntype = "gravity"\n'
    (tmp_path / "default.toml").write_text(cloth % "")
    (tmp_path / "chosen.toml").write_text(cloth % "substeps = 1")
    assert "note" not in cli("run", "default.toml", "--steps", 1, "--stats").stderr
    assert min(row["y"] for row in rows("default.toml", "--until", 0.2)) == pytest.approx(-9.81 * 0.2**2 / 2, rel=0.1)
    assert max(abs(row["y"]) for row in rows("chosen.toml", "--until", 0.2)) > 1e9

    verdict = cli("check", "chosen.toml").stdout.splitlines()[-1].strip()
    assert verdict == "stable step: about 0.001562, which dt exceeds"
    for command in (["run"], ["render", "--size", "32x32"]):
        result = cli(*command, "chosen.toml", "--steps", 1, "--stats")
        assert f"note: system 0 (rk4): {verdict}\n" in result.stderr and stats(result)["particles"] == 256
    (tmp_path / "many.toml").write_text(cloth % "substeps = 1" * 30)
    assert len(cli("run", "many.toml", "--steps", 0, "--stats").stderr.splitlines()) == 10


def test_memory_is_refused_before_it_runs_out(cli, tmp_path):
    gigabyte = cap(resource.RLIMIT_AS, 2**30)
    (tmp_path / "huge.toml").write_text(THROW.replace("count = 2", "count = 900000000"))
    assert "GB of memory" in cli("run", "huge.toml", "--stats", status=1, **gigabyte).stderr
    (tmp_path / "endless.toml").write_text(THROW.replace("count = 2", "rate = 1e8"))
    assert "memory" in cli("run", "endless.toml", "--stats", status=1, **gigabyte).stderr


def test_compare_writes_json_a_table_and_a_plot(cli, tmp_path):
    result = cli("compare", "wave.txt", "--integrators", "euler,midpoint,rk4", "--json", "--csv", "a.csv", "--plot",
                 "a.png")
    table = json.loads(result.stdout)["integrators"]
    assert [row["order"] for row in table] == pytest.approx([1, 2, 4], abs=0.2)
    assert table[0]["energy_drift"] > 1 and table[2]["force_evaluations"] == 4 * table[0]["force_evaluations"]
    assert (tmp_path / "a.csv").read_text().startswith("name,order,error,energy_drift,force_evaluations,seconds\n")
    pixels = np.asarray(Image.open(tmp_path / "a.png")).astype(int)
    assert ((pixels[..., 1] > 200) & (pixels[..., 0] < 60)).sum() > 500
    assert re.search(r"rk4 +exact", cli("compare", "weight.txt").stdout)


def test_render_draws_a_race_side_by_side(cli, tmp_path):
    cli("render", "planet", "--integrators", "euler,midpoint", "--side-by-side", "--size", "600x300", "--out", "a.png")
    pixels = np.asarray(Image.open(tmp_path / "a.png")).astype(int)[60:]
    red, green = pixels[..., 0] - pixels[..., 1] > 90, pixels[..., 1] - pixels[..., 0] > 90
    assert red[:, :300].sum() > 50 and green[:, 300:].sum() > 50
    assert not red[:, 300:].any() and not green[:, :300].any()


def test_a_full_disk_or_a_missing_ffmpeg_leaves_the_good_file(cli, tmp_path):
    for name in ("a.csv", "a.mp4"):
        (tmp_path / name).write_text("good")
    assert "cannot write" in cli("run", "fire", "--out", "a.csv", status=1, **cap(resource.RLIMIT_FSIZE, 9999)).stderr
    assert "No space left" in cli("run", "fire", "--out", "/dev/full", status=1).stderr
    assert "install it" in cli("render", "fire", "--out", "a.mp4", status=1, environment={"PATH": "/nowhere"}).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["good", "good"]


@pytest.mark.parametrize("command, name", [("run", "a.csv"), ("render", "a.png")])
def test_a_long_run_shows_progress_and_ctrl_c_leaves_the_good_file(program, tmp_path, command, name):
    (tmp_path / name).write_text("good")
    terminal, its_end = pty.openpty()
    process = subprocess.Popen([program, command, "planet", "--until", "1e9", "--out", name], cwd=tmp_path,
                               stderr=its_end)
    shown, deadline = b"", time.monotonic() + 60
    while b"left" not in shown and time.monotonic() < deadline:
        shown += os.read(terminal, 1000)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 1
    assert b"% done" in shown and b"interrupted" in os.read(terminal, 10000)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["good"]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 has wide kernels")
def test_wide_kernels_share_no_code_with_the_rest(root):
    """A shared inline function could put AVX instructions in the path of a processor that lacks them."""
    sources = list((root / "src/cpu/kernels").glob("*.cpp"))
    assert sources
    for isa in ("avx2", "avx512"):
        for source in sources:
            path = root / f"build/src/CMakeFiles/kernels_{isa}.dir/cpu/kernels/{source.name}.o"
            symbols = subprocess.run(["nm", "-C", path], check=True, text=True, capture_output=True).stdout
            assert f"motes::{isa}::install_" in symbols
            assert [line for line in symbols.splitlines() if " W " in line and f"motes::{isa}::" not in line] == []
