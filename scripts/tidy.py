"""Runs clang-tidy once on each C++ source of the project, or on those named."""
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATABASE = ROOT / "build/tidy"
GCC_ONLY = re.compile(
    r" (--param=\S+|-fsched\S+|-Wno-(restrict|stringop-overflow|maybe-uninitialized)"
    r"|-Winvalid-pch|-include \S+cmake_pch\S+)")


def check(source: str) -> bool:
    result = subprocess.run(["clang-tidy", "--quiet", "-p", DATABASE, source], text=True, capture_output=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    # Kernels are compiled for each instruction set; the last command for a file stands for all.
    commands = {entry["file"]: entry | {"command": GCC_ONLY.sub("", entry["command"])}
                for entry in json.loads((ROOT / "build/compile_commands.json").read_text())}
    DATABASE.mkdir(exist_ok=True)
    (DATABASE / "compile_commands.json").write_text(json.dumps(list(commands.values())))
    sources = sys.argv[1:] or subprocess.check_output(["git", "ls-files", "*.cpp"], cwd=ROOT, text=True).split()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(check, [str(ROOT / source) for source in sources]))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
