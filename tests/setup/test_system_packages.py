"""The set-up script, on mock systems. Its PATH holds nothing that could install anything."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LINUX = {"uname": "echo Linux"}
DEBIAN = LINUX | {
    "id": "echo 0",
    "apt-get": 'echo "apt-get $*"',
    "sudo": 'echo sudo; exec "$@"',
    "dpkg-query": "case $4 in cmake | ccache) ;; *) echo installed ;; esac",
}


def set_up(tmp_path, tools, groups="build", **env):
    for name in ("dirname", "env", "grep", "paste", "sed", "sort", "tr"):
        (tmp_path / name).symlink_to(shutil.which(name))
    for name, body in tools.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    command = ["/bin/sh", ROOT / "scripts/system-packages.sh", *groups.split()]
    env["PATH"] = str(tmp_path)
    return subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)


def policy(package, candidate):
    """What `apt-cache policy` says of one package."""
    return f"{package}:\n  Installed: (none)\n  Candidate: {candidate}\n  Version table:"


def test_root_installs_only_what_is_missing(tmp_path):
    output = set_up(tmp_path, DEBIAN).stdout
    assert output.startswith("Installing system packages: cmake\n")
    assert output.endswith(" cmake\n")
    assert "sudo" not in output


def test_a_user_installs_through_sudo(tmp_path):
    assert "sudo\napt-get install" in set_up(tmp_path, DEBIAN | {"id": "echo 1000"}).stdout


def test_nothing_is_done_when_nothing_is_missing(tmp_path):
    done = set_up(tmp_path, DEBIAN | {"id": "echo 1000", "dpkg-query": "echo installed"})
    assert (done.returncode, done.stdout) == (0, "")


def test_what_a_conda_environment_has_is_not_installed(tmp_path):
    done = set_up(tmp_path, DEBIAN | {"cmake": "echo cmake version 4.1.0"}, CONDA_PREFIX="/env")
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize(
    ("tool", "says", "complaint"),
    [
        ("python3", "Python 3.9.18", "Python 3.11 or later, and this system has 3.9.18"),
        ("cmake", "cmake version 3.22.1", "CMake 3.25 or later, and this system has 3.22.1"),
        ("c++", "11", "GCC 12 or later, and this system has 11"),
        ("c++", "clang version 9.0.1", "Clang 14 or later, and this system has 9.0.1"),
        ("apt-cache", policy("g++", "4:11.2.0-1"), "GCC 12 or later, and this system has 11.2"),
    ],
)
def test_an_old_tool_is_named_before_sudo_is_asked(tmp_path, tool, says, complaint):
    done = set_up(tmp_path, DEBIAN | {"id": "echo 1000", tool: f"echo '{says}'"})
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr


def test_a_system_without_package_lists_is_asked_again_before_installing(tmp_path):
    lists = {
        "apt-get": f'echo "apt-get $1"; echo "{policy("python3", "3.10.6-1")}" > lists',
        "apt-cache": "grep . lists",
    }
    done = set_up(tmp_path, DEBIAN | lists)
    assert done.returncode == 2
    assert done.stdout.endswith("apt-get update\n")
    assert "Python 3.11 or later, and this system has 3.10.6" in done.stderr


def test_another_packages_version_is_not_taken_for_the_compilers(tmp_path):
    # Without package lists, as in a new container, the pattern g++ fits dpkg.
    done = set_up(tmp_path, DEBIAN | {"apt-cache": f"echo '{policy('dpkg', '1.21.23')}'"})
    assert done.returncode == 0, done.stderr


def test_tools_that_are_named_count_in_place_of_the_systems(tmp_path):
    old = {"python3": "echo Python 3.10.0", "c++": "echo 11"}
    new = {"python3.11": "echo Python 3.11.0", "g++-12": "echo 12"}
    assert set_up(tmp_path, DEBIAN | old | new, PYTHON="python3.11", CXX="g++-12").returncode == 0


@pytest.mark.parametrize(
    ("manager", "line"),
    [
        ("dnf", "sudo dnf install json-devel libasan libubsan ninja-build\n"),
        ("pacman", "sudo pacman -S --needed gcc ninja nlohmann-json\n"),
    ],
)
def test_without_apt_the_line_that_installs_is_printed(tmp_path, manager, line):
    present = "python3 ssh cmake pkg-config ccache qemu-x86_64 kinit krb5kdc kadmin.local faketime"
    tools = dict.fromkeys([*present.split(), "openssl"], "true") | {manager: "echo installing"}
    tools["c++"] = 'case "$*" in *-E*) grep -qv nlohmann ;; *sanitize*) false ;; esac'
    done = set_up(tmp_path, LINUX | tools, "build test")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.endswith(line)


def test_with_another_package_manager_what_is_missing_is_named(tmp_path):
    done = set_up(tmp_path, LINUX | {"cmake": "true"})
    assert done.returncode == 2
    assert "ninja-build (the command ninja)" in done.stderr
    assert "cmake" not in done.stderr


def test_macos_is_given_the_docker_command(tmp_path):
    done = set_up(tmp_path, {"uname": "echo Darwin"})
    assert done.returncode == 2
    assert "make docker" in done.stderr
