"""Parties on different kernel tiers, CPUs and architectures make one protocol run."""

import json
import platform
import shlex
import shutil
from pathlib import Path

import pytest

AARCH64_PARTY = Path(__file__).resolve().parents[2] / "build/aarch64/bin/reprise-party"
TIERS = ["portable", "avx2", "vaes", "avx512"]
OPTIONS = ["--blocks", 1500, "--batch", 1024, "--tls", "on"]

needs_qemu = pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"),
    reason="needs qemu-user on x86-64",
)


def kernels_of_run(reprise, tmp_path, party, commands):
    """Runs a verified benchmark in which party I is started by commands[I]."""
    cases = "".join(
        f'*" --id {i} "*|*" --id={i} "*) exec {shlex.join(map(str, command))} "$@";;\n'
        for i, command in enumerate(commands)
    )
    launcher = tmp_path / "launcher"
    launcher.write_text(
        f'#!/bin/sh\ncase " $* " in\n{cases}esac\nexec {shlex.quote(str(party))} "$@"\n'
    )
    launcher.chmod(0o755)
    done = reprise("exec", "araki.aes", *OPTIONS, env={"REPRISE_PARTY": launcher})
    assert done.returncode == 0, done.stderr
    summary = json.loads(done.stdout)
    assert summary["verified"] is True
    return summary["kernels"][:3]


@pytest.mark.parametrize("caps", [TIERS[:3], TIERS[:0:-1]])
def test_each_party_on_another_tier(reprise, tmp_path, party, caps):
    best = kernels_of_run(reprise, tmp_path, party, [])[0]
    commands = [["env", f"REPRISE_ISA={cap}", party] for cap in caps]
    expected = [min(cap, best, key=TIERS.index) for cap in caps]
    assert kernels_of_run(reprise, tmp_path, party, commands) == expected


@needs_qemu
def test_cpus_without_the_features_fall_back(reprise, tmp_path, party, request):
    if request.config.getoption("--sanitized"):
        pytest.skip("under qemu, the sanitizer's shadow memory fills the machine")
    commands = [["qemu-x86_64", "-cpu", cpu, party] for cpu in ["qemu64", "Westmere", "Haswell"]]
    assert kernels_of_run(reprise, tmp_path, party, commands) == ["portable", "portable", "avx2"]


@pytest.mark.aarch64
def test_an_aarch64_party_joins_native_ones(reprise, tmp_path, party):
    assert AARCH64_PARTY.exists(), "`make test-aarch64` builds it"
    commands = [["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", AARCH64_PARTY]]
    assert kernels_of_run(reprise, tmp_path, party, commands)[0] == "portable"


def test_an_unknown_tier_is_refused(reprise):
    done = reprise("exec", "araki.aes", "--blocks", 1, env={"REPRISE_ISA": "sse9"})
    assert done.returncode == 2
    assert "portable, avx2, vaes or avx512" in done.stderr
