"""Threshold GHS through the command line, on insecure toy rings."""

import json

import pytest

TOY = ["--m", 257, "--variant", "best", "--allow-insecure"]

# FIPS 197, Appendices B and C.1, and the zero block under the zero key.
VECTORS = [
    (
        "2b7e151628aed2a6abf7158809cf4f3c",
        "3243f6a8885a308d313198a2e0370734",
        "3925841d02dc09fbdc118597196a0b32",
    ),
    (
        "000102030405060708090a0b0c0d0e0f",
        "00112233445566778899aabbccddeeff",
        "69c4e0d86a7b0430d8cdb78070b4c55a",
    ),
    ("00" * 16, "00" * 16, "66e94bd4ef8a2c3b884cfa59ca342b2e"),
]


def run(reprise, task, *options):
    done = reprise("exec", f"gmpfhe.ghs-{task}", *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("mode", [["--parties", 3], ["--bootstrap"]], ids=["leveled", "bootstrap"])
def test_more_lines_than_slots_give_the_published_ciphertexts(reprise, tmp_path, mode):
    lines = [f"0x{key.upper()}, {block}\r\n" for key, block, _ in VECTORS]
    (tmp_path / "in").write_text("\ufeff# key, block\n" + "".join(lines))
    summary = run(reprise, "aes", *TOY, *mode, "--input", "in", "--output", "out")
    assert (tmp_path / "out").read_text().split() == [answer for *_, answer in VECTORS]
    assert summary["verified"] is None
    # Measuring the noise would open the key.
    assert "measured_capacity_bits" not in summary["metrics"]
    assert (summary["metrics"]["recryptions"] > 0) == ("--bootstrap" in mode)


def test_a_recryption_is_verified_and_within_its_noise_bound(reprise):
    summary = run(reprise, "recrypt", "--m", 85, "--variant", "best", "--allow-insecure")
    assert summary["verified"] is True
    metrics = summary["metrics"]
    assert metrics["measured_capacity_bits"] > metrics["tracked_capacity_bits"] > 0


def test_traffic_projected_from_one_key_is_that_of_all(reprise):
    whole, sampled = (
        run(reprise, "recrypt", "--m", 85, "--allow-insecure", "--sampled-keys", keys)["metrics"]
        for keys in (0, 1)
    )
    assert whole["projected_keys"] == 0
    assert sampled["projected_keys"] == sampled["switching_keys"] - 1
    assert sampled["keygen_bytes"] == pytest.approx(whole["keygen_bytes"], rel=0.05)


@pytest.mark.parametrize("m", [45, 4369])
def test_the_transform_is_verified(reprise, m):
    assert run(reprise, "ntt", "--m", m, "--count", 2)["verified"] is True


@pytest.mark.parsers
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--m", 1023, "--allow-insecure"], "GF(2^10), which cannot hold AES's field"),
        (["--m", 255, "--allow-insecure"], "whole number of 16-byte blocks"),
        (["--m", 1024, "--allow-insecure"], "m must be odd"),
        (["--m", 771], "--allow-insecure accepts m = 771"),
        ([*TOY, "--levels", 4], "too few levels: m = 257 needs"),
        ([*TOY, "--levels", 4, "--bootstrap"], "too few levels: m = 257 needs"),
        ([*TOY, "--sampled-keys", 1], "needs --variant paper"),
        ([*TOY, "--input", "bad", "--output", "out"], "the block has 2 hex digits"),
    ],
)
def test_bad_input_is_refused(reprise, tmp_path, options, cause):
    (tmp_path / "bad").write_text("00" * 16 + " ff\n")
    done = reprise("exec", "gmpfhe.ghs-aes", *options)
    assert done.returncode == 2
    assert cause in done.stderr
    assert not (tmp_path / "out").exists()
