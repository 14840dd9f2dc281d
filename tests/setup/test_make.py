"""What `make check` selects, and the cross-check on a system that cannot have it."""

import importlib.util
import os
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def check():
    spec = importlib.util.spec_from_file_location("check", ROOT / "scripts/check.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.mark.parametrize(
    ("name", "ctest", "folders", "traffic"),
    [
        ("impl/hss/rms/formula.cc", {"hss"}, {"tests/hss"}, True),
        ("impl/araki/aes.h", {"araki"}, {"tests/araki", "tests/kdc"}, True),
        ("impl/math/ntt.cc", {".*"}, {"tests/protocols"}, True),
        ("impl/math/ntt_test.cc", {"math"}, set(), False),
        ("analysis/reprise_analysis/claims.py", set(), {"tests/analysis"}, False),
        ("harness/reprise/commands/regress.py", set(), {"tests/regression"}, False),
        ("tests/hss/test_files.py", set(), {"tests/hss/test_files.py"}, False),
        ("tests/hss/conftest.py", set(), {"tests/hss"}, False),
        ("tests/hss/test_deleted.py", set(), set(), False),
        ("tests/support/runs.py", set(), {"tests"}, False),
        ("Makefile", set(), {"tests/setup"}, False),
    ],
)
def test_a_change_selects_its_tests(check, name, ctest, folders, traffic):
    assert check.select([name]) == check.Selection(ctest, folders, traffic)


def test_every_test_that_the_table_names_exists(check):
    words = {word for each in check.TESTS_OF.values() for word in each.split()} - {"{1}"}
    assert not [word for word in words if not (ROOT / "tests" / word).exists()]


def test_every_layer_selects_a_test(check):
    for name, file in check.layers().items():
        selection = check.select([file])
        assert selection.ctest or selection.pytest, name
    with pytest.raises(SystemExit, match=r"no layer 'arakki'; ONLY takes analysis, araki, "):
        check.main(["arakki"])


def test_a_file_has_changed_until_a_check_has_passed(check, tmp_path, monkeypatch):
    def git(*words):
        who = ["-c", "user.name=t", "-c", "user.email=t@localhost", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *who, *words], cwd=tmp_path, check=True, capture_output=True)

    def passed_after(name):
        check.PASSED.touch()
        os.utime(check.PASSED, ns=(0, (tmp_path / name).stat().st_ctime_ns + 1))

    monkeypatch.setattr(check, "ROOT", tmp_path)
    monkeypatch.setattr(check, "PASSED", tmp_path / ".git/passed")
    git("init")
    for name in ("kept", "edited"):
        (tmp_path / name).touch()
    git("add", ".")
    git("commit", "--message", "First")
    assert not check.changed_files()

    (tmp_path / "edited").write_text("1")
    (tmp_path / "new ü").touch()
    assert sorted(check.changed_files()) == ["edited", "new ü"]
    passed_after("new ü")
    assert not check.changed_files()

    while (tmp_path / "edited").stat().st_ctime_ns < check.PASSED.stat().st_mtime_ns:
        (tmp_path / "edited").write_text("2")
    git("commit", "--all", "--message", "A commit hides no change")
    assert check.changed_files() == ["edited"]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the cross-check is for x86-64 hosts")
def test_the_cross_check_is_skipped_where_apt_has_no_arm64(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    for name in ("Makefile", "apt-packages.txt"):
        shutil.copy(ROOT / name, tmp_path)
    for name, body in {"apt-get": "exit 100", "dpkg-query": "echo installed"}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    command = ["make", "--old-file=test-build", "test-aarch64"]
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    output = subprocess.check_output(command, cwd=tmp_path, env=env, text=True)
    assert "Skipping the aarch64 cross-check: apt could not fetch" in output
