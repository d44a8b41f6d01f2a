"""The real window on a virtual display."""
import atexit
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from harness import BUILD, SCRATCH, heading, row

State = dict[str, Any]


@cache
def display() -> str:
    server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-noreset"],
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    atexit.register(server.terminate)
    assert server.stdout
    return ":" + server.stdout.readline().strip()


class Window:
    """Open once it has drawn its first frame."""

    def __init__(self, *arguments: Any, **variables: str) -> None:
        environment = os.environ | {"DISPLAY": display(), "XDG_SESSION_TYPE": "x11"} | variables
        self.state_file = Path(SCRATCH.name) / "state.json"
        self.state_file.unlink(missing_ok=True)
        start = time.perf_counter()
        self.process = subprocess.Popen([BUILD / "motes", *map(str, arguments), "--state-file", self.state_file],
                                        env=environment)
        self.wait(lambda state: True)
        self.first_frame = time.perf_counter() - start

    def __enter__(self) -> "Window":
        return self

    def __exit__(self, *exception: object) -> None:
        self.process.kill()
        self.process.wait()

    def wait(self, condition: Callable[[State], bool]) -> State:
        while self.process.poll() is None:
            if self.state_file.exists() and condition(state := json.loads(self.state_file.read_text())):
                return dict(state)
            time.sleep(0.002)
        sys.exit("the window closed")

    def rates(self, seconds: float) -> tuple[float, float]:
        """Frames a second and the share of a core used, after as long again to settle."""
        def counters() -> tuple[int, float]:
            time.sleep(seconds)
            fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
            ticks = int(fields[13]) + int(fields[14])
            return self.wait(lambda state: True)["frames"], ticks / os.sysconf("SC_CLK_TCK")

        before, after = counters(), counters()
        return (after[0] - before[0]) / seconds, (after[1] - before[1]) / seconds


def first_frame(**variables: str) -> float:
    with Window(**variables) as window:
        return window.first_frame


def viewer() -> None:
    heading("The window, 1280x800, under Xvfb")
    with Window() as window:
        frames = window.rates(4)[0]
    row("the demo (frames a second)", f"{frames:.0f}", "", frames, ">= 30", "")
    for name, off in (("first frame (ms)", "false"), ("first frame ever, compiling its shaders (ms)", "true")):
        first = 1000 * min(first_frame(MESA_SHADER_CACHE_DISABLE=off) for _ in range(3))
        row(name, f"{first:.0f} ms", "", first, "<= 300", "")
    with Window("--paused") as window:
        idle = 100 * window.rates(3)[1]
    row("paused (% of a core)", f"{idle:.1f}%", "", idle, "", "")
