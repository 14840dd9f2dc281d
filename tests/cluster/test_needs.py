"""What the program asks of a host."""

import platform
import subprocess
import sys

import pytest

from reprise.cluster.sites import RUNNER, needs_of
from reprise.program import installed_party
from support.hosts import assert_clean
from support.runs import TINY_AES, experiment


def is_debian_12():
    system = platform.freedesktop_os_release()
    return (system["ID"], system.get("VERSION_ID")) == ("debian", "12")


@pytest.mark.skipif(not is_debian_12(), reason="a newer system's program needs a newer glibc")
def test_a_program_of_debian_12_needs_only_glibc_2_34(party):
    assert needs_of(installed_party()).glibc == "2.34"
    lines = subprocess.check_output(["ldd", party], text=True).splitlines()
    assert {line.split()[0] for line in lines if "=>" in line} == {"libc.so.6", "libm.so.6"}


def link_to_a_library(folder, source):
    """Builds libextra.so, and a program that needs its version EXTRA_2."""
    build_library(folder, "EXTRA_2")
    command = ["c++", "-x", "c++", "-", "-L.", "-lextra", "-o", "reprise-party"]
    text = f'#include <unistd.h>\nextern "C" void extra();\n{source}'
    subprocess.run(command, input=text, text=True, cwd=folder, check=True)


def build_library(folder, version):
    (folder / "versions").write_text(f"{version} {{ extra; }};")
    command = ["c++", "-shared", "-Wl,--version-script=versions", "-x", "c++", "-", "-olibextra.so"]
    subprocess.run(command, input=b'extern "C" void extra() {}', cwd=folder, check=True)


def test_a_library_that_is_too_old_is_named(tmp_path):
    def ask():
        env = {"PATH": "/usr/bin:/bin", "PYTHONPATH": RUNNER.parent, "LD_LIBRARY_PATH": tmp_path}
        command = [sys.executable, "-m", "runner.service", "libraries"]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    link_to_a_library(tmp_path, "int main() { extra(); }")
    assert ask().returncode == 0
    build_library(tmp_path, "EXTRA_1")
    done = ask()
    assert done.returncode == 1
    assert done.stderr.endswith("that this host lacks: libextra.so with EXTRA_2\n")


def test_a_host_that_lacks_a_library_is_refused(reprise, namespaces, party, tmp_path):
    wrapper = f'int main(int, char** words) {{ extra(); return execv("{party}", words); }}'
    link_to_a_library(tmp_path, wrapper)
    # Only the controller is told where the library is.
    env = {"REPRISE_PARTY": tmp_path / "reprise-party", "LD_LIBRARY_PATH": tmp_path}
    with namespaces(1) as hosts:
        words = [experiment(tmp_path, TINY_AES), "--on", hosts.inventory, "--pack", "--out", "out"]
        done = reprise("run", *words, env=env)
        assert_clean(hosts)
    assert done.returncode == 1
    assert "nothing was run" in done.stderr
    assert "party-0: reprise-party needs shared libraries that this host lacks: libextra.so" in (
        done.stderr
    )
