"""What can be checked of other graphics drivers with Mesa alone: its variables make it pose as them."""
import json
import signal
import subprocess

import numpy as np
import pytest
from PIL import Image

CARD = {"force_gl_renderer": "Card", "MOTES_DEVICE": "Card", "LIBGL_ALWAYS_SOFTWARE": "1"}
ZINK = {"XDG_RUNTIME_DIR": "/", "LIBGL_ALWAYS_SOFTWARE": "1", "GALLIUM_DRIVER": "zink"}
APPLE = {"MESA_GL_VERSION_OVERRIDE": "4.1FC"}

CROWD = """
precision = "float"
dt = 0.01
[view]
camera = [0, 0, 9]
[[system]]
integrator = "rk4"
[[system.generator]]
type = "sphere"
count = 200000
size = 0.002
velocity = [1, 2, 0]
[[system.force]]
type = "gravity"
"""

EVERY_SHADER = """
precision = "float"
[view]
color_by = "speed"
vectors = 0.1
[[system]]
blend = "alpha"
[[system.generator]]
type = "box"
rate = 500
[[system.generator]]
type = "ring"
rate = 300
[[system.force]]
type = "formula"
acceleration = ["sin(y) * tanh(z)", "atan2(x, y)", "cos(t)"]
[[system.constraint]]
type = "wrap"
"""


@pytest.fixture
def crowd(tmp_path):
    (tmp_path / "crowd.toml").write_text(CROWD)
    return "crowd.toml"


def stats_of(result):
    return json.loads(result.stderr.splitlines()[-1])


def pixels(path):
    return np.asarray(Image.open(path), dtype=float)


def spoil_shaders(cli, tmp_path, arguments, right, wrong):
    """Returns variables under which Mesa compiles `wrong` wherever a shader of this command says `right`."""
    folder = tmp_path / "spoilt"
    folder.mkdir()
    uncached = CARD | {"MESA_SHADER_CACHE_DISABLE": "true"}
    cli(*arguments, environment=uncached | {"MESA_SHADER_DUMP_PATH": str(folder)})
    shaders = [path for path in folder.iterdir() if right in path.read_text()]
    assert shaders
    for path in shaders:
        path.write_text(path.read_text().replace(right, wrong))
    return uncached | {"MESA_SHADER_READ_PATH": str(folder)}


def test_the_reference_compiler_accepts_every_shader(cli, tmp_path, root):
    dump = tmp_path / "shaders"
    dump.mkdir()
    (tmp_path / "every.toml").write_text(EVERY_SHADER)
    variables = CARD | {"MESA_SHADER_DUMP_PATH": str(dump), "MESA_SHADER_CACHE_DISABLE": "true"}
    for scene in ("every.toml", "snow", "bounce", "planet", "hoses.txt"):
        cli("render", scene, "--steps", 9, "--size", "64x64", "--backend", "gpu", "--precision", "float",
            "--out", "a.png", environment=variables)
    cli("render", "flag", "--steps", 1, "--size", "64x64", "--out", "a.png", environment=variables)
    # These edit a running system, and draw several blocks as one.
    subprocess.run([root / "build/graphics_tests", "--gtest_filter=*ASliderCompiles*:*SortsAcrossBlocks*"],
                   env={"MESA_SHADER_DUMP_PATH": str(dump), "MESA_SHADER_CACHE_DISABLE": "true"}, check=True)

    texts = {path: path.read_text() for path in dump.iterdir()}
    for source in (root / "shaders").glob("*.*"):
        longest_line = max((line for line in source.read_text().splitlines() if "#include" not in line), key=len)
        assert any(longest_line in text for text in texts.values()), f"{source.name} was never compiled"
    for path in texts:
        stage = {"VS": "vert", "FS": "frag", "CS": "comp"}[path.name[:2]]
        result = subprocess.run(["glslangValidator", "-S", stage, path], text=True, capture_output=True)
        assert result.returncode == 0, result.stdout


def test_auto_takes_a_card_and_not_a_software_renderer(cli, crowd):
    arguments = ("render", crowd, "--steps", 20, "--size", "160x120", "--stats")
    on_card = cli(*arguments, "--out", "card.png", environment=CARD)
    assert stats_of(on_card)["backend"] == "gpu" and "note:" not in on_card.stderr
    assert stats_of(cli(*arguments, "--device", "llvmpipe"))["backend"] == "cpu"
    assert stats_of(cli("run", crowd, "--steps", 2, "--stats", environment=CARD))["backend"] == "gpu"


@pytest.mark.parametrize("wrong, cause", [("{ return 0.9 * acceleration; }", "disagreed"), ("{ oops }", "refused")])
def test_a_bad_driver_costs_only_speed(cli, tmp_path, crowd, wrong, cause):
    arguments = ("run", crowd, "--steps", 20, "--stats")
    variables = spoil_shaders(cli, tmp_path, arguments, "{ return acceleration; }", wrong)
    result = cli(*arguments, environment=variables)
    assert "note: system 0 runs on the CPU" in result.stderr and cause in result.stderr
    assert stats_of(result)["hash"] == stats_of(cli(*arguments, "--backend", "cpu"))["hash"]
    assert cause in cli(*arguments, "--backend", "gpu", environment=variables, status=1).stderr


def test_a_refused_splat_shader_still_gives_the_picture(cli, tmp_path, crowd):
    arguments = ("render", crowd, "--steps", 1, "--size", "160x120", "--backend", "cpu", "--out", "a.png")
    variables = spoil_shaders(cli, tmp_path, arguments, "void add_light(", "oops")
    sound = pixels(tmp_path / "a.png")
    assert "note: small particles are drawn in a slower way" in cli(*arguments, environment=variables).stderr
    assert sound.max() > 100 and abs(pixels(tmp_path / "a.png") - sound).mean() < 1


def test_the_window_names_its_device_and_why_it_fell_back(cli, open_window, tmp_path, crowd):
    variables = spoil_shaders(cli, tmp_path, ("run", crowd, "--steps", 9, "--stats"), "{ return acceleration; }",
                              "{ return -acceleration; }")
    window = open_window(crowd, "--size", "640x480", environment=variables)
    state = window.wait(lambda state: state["step"] > 3)
    assert state["device"] == "Card" and "disagreed" in state["backends"][0] and state["backends"][0].startswith("CPU")


def test_the_window_plays_on_a_card_to_the_bits_of_a_run(cli, open_window, crowd):
    window = open_window(crowd, "--size", "640x480", "--steps", 12, "--plots", "--draw-vectors", 0.1, environment=CARD)
    state = window.wait(lambda state: state["paused"] and state["settled"] and state["step"] == 12)
    assert state["backends"] == ["GPU"] and state["error"] == ""
    assert state["hash"] == stats_of(cli("run", crowd, "--steps", 12, "--stats", "--backend", "gpu"))["hash"]


def test_devices_are_listed_and_chosen(cli, crowd):
    number, name = next(line for line in cli("list", "--devices").stdout.splitlines() if "llvmpipe" in line).split()[:2]
    for wish in (number, name.upper()):
        result = cli("run", crowd, "--steps", 1, "--stats", "--backend", "gpu", "--device", wish)
        assert "llvmpipe" in stats_of(result)["device"]
    for command in (["run"], ["render"], []):
        refusal = cli(*command, "fire", "--stats", "--device", "abacus", status=2).stderr
        assert "no graphics device 'abacus'" in refusal and "llvmpipe" in refusal


@pytest.mark.parametrize("variables", [APPLE, ZINK], ids=["4.1 forward-compatible", "zink"])
def test_another_driver_draws_the_same_pictures(cli, tmp_path, variables):
    assert ("zink" if variables == ZINK else "OpenGL 4.1") in cli("list", "--devices", environment=variables).stdout
    for scene in ("fountain", "snow", "flag", "hoses.txt"):
        for name, environment in (("plain.png", {}), ("other.png", variables)):
            result = cli("render", scene, "--until", 1, "--size", "240x160", "--out", name, environment=environment)
            assert result.stderr == ""
        assert abs(pixels(tmp_path / "other.png") - pixels(tmp_path / "plain.png")).mean() < 1.5, scene


def test_under_zink_a_launch_loses_no_step(cli):
    arguments = ("run", "bounce", "--until", 2, "--precision", "float", "--backend", "gpu", "--stats")
    whole, stepwise = (stats_of(cli(*arguments, *more, environment=ZINK)) for more in ([], ["--every", 1]))
    assert "zink" in whole["device"] and whole["hash"] == stepwise["hash"]


@pytest.mark.parametrize("how", ["q", "Ctrl-C"])
def test_the_window_closes_in_the_middle_of_a_step_on_the_gpu(open_window, tmp_path, how):
    # One step is 2e10 particle-substeps: minutes on the software renderer.
    spring = CROWD.replace('"rk4"', '"rk4"\nsubsteps = 100000').replace("gravity", "radial").replace("0.01", "1")
    (tmp_path / "slow.toml").write_text(spring)
    window = open_window("slow.toml", "--size", "320x240", "--paused", "--backend", "gpu")
    window.wait(lambda state: state["settled"] and state["backends"] == ["GPU"])
    window.xdotool("key", "s", "sleep", 1)
    window.xdotool("key", "q") if how == "q" else window.process.send_signal(signal.SIGINT)
    assert window.process.wait(20) == (0 if how == "q" else 1)
