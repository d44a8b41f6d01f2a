"""Drives the real window with xdotool, and reads its state from --state-file."""
import json
import os
import subprocess
import time
from contextlib import contextmanager

from PIL import ImageGrab
from Xlib.display import Display
from Xlib.protocol import event


@contextmanager
def virtual_display():
    server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "2600x1700x24", "-noreset"],
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    try:
        yield ":" + server.stdout.readline().strip()
    finally:
        server.terminate()
        server.communicate()


class Window:
    def __init__(self, command, display, folder, environment=None):
        self.environment = os.environ | {"DISPLAY": display} | (environment or {})
        self.folder = folder
        self.state_file = folder / "state.json"
        self.state_file.unlink(missing_ok=True)
        self.xdotool("mousemove", 2500, 1500)
        self.process = subprocess.Popen([*map(str, command), "--state-file", self.state_file], env=self.environment,
                                        cwd=folder, stderr=subprocess.PIPE, text=True)
        self.wait(lambda state: state["frames"] >= 3)
        self.id = self.xdotool("search", "--class", "motes").split()[-1]
        self.xdotool("windowmove", self.id, 0, 0, "windowfocus", "--sync", self.id)

    def xdotool(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True, text=True,
                              capture_output=True, timeout=60).stdout

    @property
    def state(self):
        return json.loads(self.state_file.read_text())

    def wait(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        state = None
        while time.monotonic() < deadline:
            assert self.process.poll() is None, self.process.stderr.read()
            if self.state_file.exists() and condition(state := self.state):
                return state
            time.sleep(0.01)
        raise AssertionError(f"the window never reached the state: {state}")

    def send(self, *words):
        """Returns when the window has drawn what came of the input. Wiggling a key that does nothing forces frames."""
        self.xdotool(*words)
        for _ in range(2):
            frames = self.state["frames"]
            self.xdotool("key", "Scroll_Lock")
            self.wait(lambda state: state["frames"] >= frames + 2)
        return self.wait(lambda state: state["settled"] or not (state["paused"] or state["opening"]))

    def key(self, *keys):
        for key in keys:
            self.send("keydown", key)
            self.send("keyup", key)
        return self.state

    def tap(self, *keys):
        return self.send("key", *keys)

    def place_of(self, name, across=0.5):
        x, y, width, height = self.wait(lambda state: name in state["widgets"], 10)["widgets"][name]
        return round(x + across * width), round(y + height / 2)

    def click_at(self, x, y, button=1):
        self.send("mousemove", x, y)
        return self.send("click", button)

    def click(self, name, across=0.5):
        return self.click_at(*self.place_of(name, across))

    def choose(self, name, choice):
        self.click(name)
        return self.click(f"{name}={choice}")

    def enter(self, name, text):
        """Types over a number, or after the text of a field."""
        self.send("mousemove", *self.place_of(name))
        self.send("keydown", "ctrl")
        self.send("click", 1)
        self.send("keyup", "ctrl")
        self.send("type", "--", text)
        return self.send("key", "--delay", 0, "Return")

    def drag(self, start, end, button=1, release=True):
        self.send("mousemove", *start)
        self.send("mousedown", button)
        self.send("mousemove", (start[0] + end[0]) // 2, (start[1] + end[1]) // 2)
        self.send("mousemove", *end)
        return self.send("mouseup", button) if release else self.state

    def screenshot(self, picture_only=True):
        x, y, width, height = map(int, self.state["picture"])
        if not picture_only:
            x, y, width, height = 0, 0, *map(int, self.xdotool("getwindowgeometry", self.id).split()[-1].split("x"))
        return ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.environment["DISPLAY"])

    def cpu_seconds(self):
        fields = open(f"/proc/{self.process.pid}/stat").read().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self):
        return int(open(f"/proc/{self.process.pid}/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6

    def quit(self):
        """Returns what it wrote to standard error."""
        self.xdotool("key", "q")
        errors = self.process.communicate(timeout=60)[1]
        assert self.process.returncode == 0, errors
        return errors

    def interrupt(self, signal):
        """Returns what it wrote to standard error."""
        self.process.send_signal(signal)
        return self.process.communicate(timeout=60)[1]

    def press_close_button(self):
        server = Display(self.environment["DISPLAY"])
        target = server.create_resource_object("window", int(self.id))
        target.send_event(event.ClientMessage(window=target, client_type=server.intern_atom("WM_PROTOCOLS"),
                                              data=(32, [server.intern_atom("WM_DELETE_WINDOW"), 0, 0, 0, 0])))
        server.sync()
        server.close()

    def close(self):
        self.xdotool("mouseup", 1, "mouseup", 2, "mouseup", 3, "keyup", "ctrl", "keyup", "shift")
        self.process.kill()
        self.process.communicate()
