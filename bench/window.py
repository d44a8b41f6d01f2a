"""The real window on a virtual display."""
import json
import os
import subprocess
import time
from pathlib import Path

from harness import BUILD, SCRATCH, heading, row


def watch(display: str, seconds: float, *arguments: str, **variables: str) -> tuple[float, float, float]:
    """Returns the time to the first frame, and then frames a second and the share of a core used."""
    state = Path(SCRATCH.name) / "state.json"
    state.unlink(missing_ok=True)
    start = time.perf_counter()
    process = subprocess.Popen([BUILD / "motes", *arguments, "--state-file", state],
                               env=os.environ | {"DISPLAY": display} | variables)
    while not state.exists() and process.poll() is None:
        time.sleep(0.002)
    first = time.perf_counter() - start

    def counters() -> tuple[int, float]:
        time.sleep(seconds)
        fields = Path(f"/proc/{process.pid}/stat").read_text().split()
        return json.loads(state.read_text())["frames"], (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    before, after = counters(), counters()
    process.kill()
    process.wait()
    return first, (after[0] - before[0]) / seconds, (after[1] - before[1]) / seconds


def viewer() -> None:
    heading("The window, 1280x800, under Xvfb")
    server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-noreset"],
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    try:
        assert server.stdout
        display = ":" + server.stdout.readline().strip()
        frames = watch(display, 4)[1]
        row("the demo (frames a second)", f"{frames:.0f}", "", frames, ">= 30", "")
        for name, off in (("first frame (ms)", "false"), ("first frame ever, compiling its shaders (ms)", "true")):
            first = 1000 * min(watch(display, 0.01, MESA_SHADER_CACHE_DISABLE=off)[0] for _ in range(3))
            row(name, f"{first:.0f} ms", "", first, "<= 300", "")
        idle = 100 * watch(display, 3, "--paused")[2]
        row("paused (% of a core)", f"{idle:.1f}%", "", idle, "", "")
    finally:
        server.terminate()
