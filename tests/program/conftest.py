import csv
import io
import os
import subprocess
from pathlib import Path

import pytest
from window import Window, virtual_display

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("MOTES_PROGRAM", ROOT / "build/motes"))
# GLFW 3.4 prefers a Wayland desktop to DISPLAY, and finds it even when WAYLAND_DISPLAY is unset.
os.environ.update(XDG_SESSION_TYPE="x11", WAYLAND_DISPLAY=os.devnull)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def program():
    return PROGRAM


@pytest.fixture
def cli(tmp_path):
    """Runs the program in an empty folder with no display, and checks its exit status."""
    def run(*arguments, status=0, environment=None, **options):
        variables = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
        result = subprocess.run([PROGRAM, *map(str, arguments)], cwd=tmp_path, env=variables | (environment or {}),
                                text=True, capture_output=True, timeout=300, **options)
        assert result.returncode == status, result.stderr
        return result
    return run


@pytest.fixture
def rows(cli):
    def run(*arguments):
        table = csv.DictReader(io.StringIO(cli("run", *arguments, "--out", "-").stdout))
        return [{key: float(value) for key, value in row.items()} for row in table]
    return run


@pytest.fixture(scope="session")
def display():
    with virtual_display() as name:
        yield name


@pytest.fixture
def open_window(display, tmp_path):
    windows = []

    def start(*arguments, command=(PROGRAM,), environment=None):
        windows.append(Window([*command, *arguments], display, tmp_path, environment))
        return windows[-1]

    yield start
    for window in windows:
        window.close()
