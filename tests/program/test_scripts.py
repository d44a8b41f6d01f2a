"""Runs the real scripts on a project that compiles nothing, and whose configure step fails on demand."""
import shutil
import subprocess

import pytest

PROJECT = """
cmake_minimum_required(VERSION 3.22)
project(stand_in NONE)
if(BAD_OPTION OR NOT EXISTS ${PROJECT_SOURCE_DIR}/library)
    message(FATAL_ERROR "cannot configure")
endif()
file(WRITE ${PROJECT_BINARY_DIR}/program "#!/bin/sh\\necho ran ${GREETING} $@\\n")
add_custom_target(motes_program ALL COMMAND install program motes)
add_custom_target(fuzz_parsers COMMAND install program fuzz_parsers)
"""


@pytest.fixture
def project(root, tmp_path):
    folder = tmp_path / "a project"
    shutil.copytree(root / "scripts", folder / "scripts")
    (folder / "scripts/install-packages").write_text("#!/bin/sh\n")
    (folder / "CMakeLists.txt").write_text(PROJECT)
    (folder / "library").touch()
    return folder


def run(project, script, *arguments, status=0):
    result = subprocess.run([project / "scripts" / script, *arguments], cwd=project.parent, text=True,
                            capture_output=True, timeout=60)
    assert result.returncode == status, result.stderr
    return result


@pytest.mark.parametrize("script", ["run", "build-all", "fuzz"])
def test_a_script_works_once_the_missing_library_is_there(project, script):
    (project / "library").unlink()
    assert "cannot configure" in run(project, script, status=1).stderr
    (project / "library").touch()
    run(project, script)


@pytest.mark.parametrize("built_before", [False, True])
def test_an_option_that_fails_is_not_remembered(project, built_before):
    if built_before:
        run(project, "run")
    run(project, "build-all", "-DBAD_OPTION=ON", status=1)
    assert run(project, "run", "fire").stdout == "ran fire\n"


def test_a_configure_that_failed_outside_the_scripts_does_not_block_them(project):
    by_hand = subprocess.run(["cmake", "-B", "build", "-G", "Ninja", "-DBAD_OPTION=ON"], cwd=project,
                             capture_output=True)
    assert by_hand.returncode != 0 and (project / "build/CMakeCache.txt").exists()
    assert run(project, "run").stdout == "ran\n"


def test_an_option_that_works_is_remembered(project):
    run(project, "build-all", "-DGREETING=hello")
    assert run(project, "run").stdout == "ran hello\n"
