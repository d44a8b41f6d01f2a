"""Runs the graphics tests and the GPU benchmarks on one device, and writes one page with pictures."""
import argparse
import base64
import contextlib
import html
import io
import os
import platform
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from gpu import gpu
from harness import BUILD, ROOT, SCRATCH

# Between them: splats, sorting, sprites, solids, streaks, trails, bloom and the plain look.
PICTURES = [("fountain", "--scale", "20"), ("galaxy",), ("fire",), ("snow",), ("bounce",), ("vortex",), ("hoses.txt",)]
STYLE = """body { font: 15px/1.5 sans-serif; max-width: 1010px; margin: 2em auto; color: #222 }
td, th { padding: 2px 10px; text-align: left; border-bottom: 1px solid #ddd } table { border-collapse: collapse }
pre { background: #f4f4f4; padding: 1em; white-space: pre-wrap } img { width: 49.5% } figure { margin: 1em 0 }
.failed { color: #b00 } .passed { color: #070 }"""


def run(*command: object, **variables: str) -> tuple[bool, str]:
    result = subprocess.run([str(word) for word in command], env=os.environ | variables, text=True, errors="replace",
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return result.returncode == 0, result.stdout


def verbatim(text: str) -> str:
    return f"<pre>{html.escape(text)}</pre>" if text.strip() else ""


def table(rows: list[list[str]]) -> str:
    cells = ["".join(f"<{'td' if i else 'th'}>{html.escape(cell)}" for cell in row) for i, row in enumerate(rows)]
    return "<table><tr>" + "<tr>".join(cells) + "</table>"


def devices(_: argparse.Namespace) -> tuple[bool, str]:
    passed, output = run(BUILD / "motes", "list", "--devices")
    version = (ROOT / "VERSION").read_text() if (ROOT / "VERSION").exists() else ""
    return passed, verbatim(f"Motes {version.strip()} on {platform.platform()}\n\n{output}")


def tests(options: argparse.Namespace) -> tuple[bool, str]:
    passed, output = run(BUILD / "graphics_tests", "--gtest_brief=1", f"--gtest_filter={options.tests}",
                         MOTES_DRIVER_MESSAGES="1")
    said = re.compile(r"^driver message: (.*)\n", re.MULTILINE)
    counts = Counter(re.sub(r"\b(0x[0-9a-f]+|\d+)\b", "N", text) for text in said.findall(output))
    messages = [[str(count), text] for text, count in counts.most_common(60)]
    return passed, verbatim(said.sub("", output)) + (
        table([["Times", "Driver's message"], *messages]) if messages else "<p>The driver had nothing to say.")


def speed(_: argparse.Namespace) -> tuple[bool, str]:
    """A missed target shows in its row, and is no failure."""
    printed = io.StringIO()
    failure = ""
    with contextlib.redirect_stdout(printed):
        try:
            gpu()
        except (SystemExit, subprocess.CalledProcessError) as error:
            failure = str(error)
    lines = printed.getvalue().replace("**", "").splitlines()
    title = "".join(f"<p>{html.escape(line[4:])}" for line in lines if line.startswith("### "))
    rows = [line[1:-1].split("|") for line in lines if line.startswith("| ")]
    return not failure, title + table(rows) + verbatim(failure)


def pictures(_: argparse.Namespace) -> tuple[bool, str]:
    all_passed = True
    page = "<p>Stepped on the GPU at the left, and on the CPU at the right. Each pair should look alike."
    for scene, *more in PICTURES:
        images = notes = ""
        for backend in ("gpu", "cpu"):
            path = Path(SCRATCH.name) / f"{scene}-{backend}.png"
            passed, output = run(BUILD / "motes", "render", scene, "--until", 2, *more, "--precision", "float",
                                 "--backend", backend, "--size", "640x360", "--out", path)
            # A note tells of a fallback.
            all_passed &= passed and "note:" not in output
            notes += output
            if passed:
                images += f'<img src="data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}">\n'
        page += f"<figure>{images}<figcaption>{' '.join([scene, *more])}</figcaption></figure>{verbatim(notes)}"
    return all_passed, page


def main() -> int:
    sections = {section.__name__: section for section in (devices, tests, speed, pictures)}
    parser = argparse.ArgumentParser(prog="run", description=__doc__)
    parser.add_argument("--out", type=Path, default="gpu-report.html")
    parser.add_argument("--device", help="a number or part of a name; by default the first card")
    parser.add_argument("--tests", default="-Fonts.*", metavar="FILTER",
                        help="as GoogleTest takes it; by default all that need no installed font")
    parser.add_argument("--skip", action="append", default=[], choices=sections)
    options = parser.parse_args()
    if options.device:
        os.environ["MOTES_DEVICE"] = options.device

    title = "Motes GPU check"
    page = f'<!doctype html><meta charset="utf-8"><title>{title}</title><style>{STYLE}</style><h1>{title}</h1>'
    all_passed = True
    for name in (name for name in sections if name not in options.skip):
        print(f"{name}: ", end="", flush=True)
        passed, body = sections[name](options)
        verdict = "passed" if passed else "failed"
        print(verdict)
        all_passed &= passed
        page += f'<h2>{name.capitalize()}: <span class="{verdict}">{verdict}</span></h2>\n{body}\n'
        # After each section, so that a driver that hangs in the next leaves this much.
        options.out.write_text(page, encoding="utf-8")
    print(f"The report is {options.out}")
    return 0 if all_passed else 1


if __name__ == "__main__":
    sys.exit(main())
