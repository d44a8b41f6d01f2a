"""Checks that includes run one way between folders: check_includes.py [ROOT]. Prints each line that breaks a rule."""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder of src/ may include its own headers, those of the folders before it, and the public ones.
ORDER = ["platform", "particles", "expression", "model", "simd", "spatial", "contact", "generators", "interactions",
         "forces", "integrators", "engine", "cpu", "io", "scene", "analysis", "gl", "gpu", "render", "viewer", "cli"]
GRAPHICS = ["gl", "gpu", "render", "viewer"]
PARTS = "include/motes/parts.hpp"  # The headers that it lists lie beside their code, but are public.

INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')
GL_HEADER = re.compile(r"(glad|GL|EGL|GLFW|KHR)/|imgui")
# The C++ library's headers have no ending, so a .h that is not of a known library is the operating system's.
SYSTEM_HEADER = re.compile(r"(?!(fmt|toml\+\+|fontconfig|pybind11)/|(png|zlib)\.h)(.*\.h$|csignal$|boost/process)")
SYSTEM_MACRO = re.compile(r"\b(_WIN(32|64)|_POSIX_\w+|__(linux|unix|APPLE|GLIBC|\w+BSD|x86_64|aarch64)(__)?"
                          r"|__builtin_cpu_\w+)\b")


def fault_of(file: str, line: str, parts: str) -> str | None:
    top, folder = file.split("/")[:2]
    include = INCLUDE.match(line)
    header = include[1] if include else ""
    target = header.split("/")[0]
    if GL_HEADER.match(header):
        return None if folder in GRAPHICS else f"only {', '.join(GRAPHICS)} may include a graphics header"
    if (SYSTEM_HEADER.match(header) or SYSTEM_MACRO.search(line)) and folder != "platform":
        return "only src/platform may test or call the operating system"
    if top == "include" and target in (*ORDER, ".."):
        return None if f'"{header}"' in parts else f"a public header may include from src/ only what {PARTS} lists"
    if target == "..":
        return "name a header by its folder"
    if target in ORDER and folder in ORDER and ORDER.index(target) > ORDER.index(folder):
        return f"{target} comes after {folder}"
    return None


def faults(root: Path) -> Iterator[str]:
    parts = (root / PARTS).read_text() if (root / PARTS).exists() else ""
    for folder in sorted(root.glob("src/*/")):
        if folder.is_dir() and folder.name not in ORDER:
            yield f"src/{folder.name}: give this folder its place in ORDER"
    for path in sorted(path for top in ("include", "src", "python") for path in root.glob(f"{top}/**/*.[ch]pp")):
        file = path.relative_to(root).as_posix()
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if fault := fault_of(file, line, parts):
                yield f"{file}:{number}: {line.strip()}: {fault}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parent.parent)) or None)
