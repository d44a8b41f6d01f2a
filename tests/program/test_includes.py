"""scripts/check_includes.py, on a tree of one file and a list of parts."""
import subprocess
import sys

import pytest


@pytest.mark.parametrize("file, line, fault", [
    ("src/engine/a.cpp", '#include "model/b.hpp"', ""),
    ("src/model/a.cpp", '#include "engine/b.hpp"', "engine comes after model"),
    ("src/cpu/kernels/a.hpp", "#  include <io/b.hpp>", "io comes after cpu"),
    ("src/model/a.cpp", '#include "../engine/b.hpp"', "by its folder"),
    ("src/novel/a.cpp", "", "its place in ORDER"),
    ("include/motes/a.hpp", '#include "platform/b.hpp"', "a public header"),
    ("include/motes/a.hpp", '#include "../../src/forces/b.hpp"', "a public header"),
    ("include/motes/a.hpp", '#include "../../src/forces/part.hpp"', ""),
    ("src/render/a.cpp", "#include <glad/gl.h>", ""),
    ("src/engine/a.cpp", "#include <glad/gl.h>", "a graphics header"),
    ("include/motes/a.hpp", "#include <imgui.h>", "a graphics header"),
    ("src/io/a.cpp", "#include <fmt/format.h>", ""),
    ("src/platform/a.cpp", "#include <unistd.h>", ""),
    ("src/io/a.cpp", "#include <sys/mman.h>", "operating system"),
    ("python/a.cpp", "#include <csignal>", "operating system"),
    ("src/viewer/a.cpp", "#if defined(_WIN32)", "operating system"),
    ("src/cpu/a.cpp", "#ifdef __x86_64__", "operating system")])
def test_the_check_names_a_line_that_breaks_a_rule_and_no_other(root, tmp_path, file, line, fault):
    (tmp_path / "include/motes").mkdir(parents=True)
    (tmp_path / "include/motes/parts.hpp").write_text('#include "../../src/forces/part.hpp"\n')
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text(f"#include <vector>\n{line}\n")
    result = subprocess.run([sys.executable, root / "scripts/check_includes.py", tmp_path], text=True,
                            capture_output=True)
    assert (result.returncode, len(result.stderr.splitlines())) == ((1, 1) if fault else (0, 0))
    assert fault in result.stderr and (not fault or line in result.stderr)
