"""Key generation, encryption, evaluation and decoding, each apart and on files."""

import hashlib
import itertools
import shutil

import pytest

from hss.steps import FORMULA, SAMPLES, answers, assert_right_or_flagged, encrypt, evaluate

HEADER = 160


def test_the_chained_task_gives_the_truth_table(task, tmp_path):
    rows = list(itertools.product((0, 1), repeat=3))
    (tmp_path / "in").write_text("".join(f"{a} {b},{c}\r\n" for a, b, c in rows) + "110")
    files = ["--input", "in", "--output", "out", "--listing", "f.rms"]
    summary = task("formula", "--formula", "!c | (b & a)", *files, "--threads", 2)
    assert summary["verified"] is None
    expected = [str(int((a and b) or not c)) for a, b, c in rows] + ["1"]
    assert_right_or_flagged((tmp_path / "out").read_text().split(), expected)
    assert task("formula", "--program", "f.rms", "--count", 2)["verified"]


def test_flags_on_all_ones_are_counted_and_stay_within_the_rate(task, tmp_path):
    (tmp_path / "in").write_text("1 1 1\n" * 150)
    options = ["--formula", "a & b & c", "--failure", 0.5, "--base", 256, "--conversion", "plain"]
    summary = task("formula", *options, "--input", "in", "--output", "out")
    lines = (tmp_path / "out").read_text().split()
    assert set(lines) == {"1", "fail"}
    assert summary["metrics"]["flagged"] == lines.count("fail") < 75


@pytest.mark.parsers
@pytest.mark.parametrize("encryption", ["public-key", "secret-key"])
def test_a_program_with_signed_and_large_inputs(role, tmp_path, encryption):
    program = ["--program", SAMPLES / "program.rms"]
    role("keygen", "--keys", "keys", "--compress")
    encrypt(role, tmp_path, program, "-3 1 0xAB\n2 0 7\n", "--encryption", encryption)
    assert_right_or_flagged(answers(role, tmp_path, program), [f"4 {0xAB:064x}", "995 none"])


def test_keys_from_two_servers_work_with_pads(task, role, tmp_path):
    task("keygen", "--parties", 2, "--keys", "keys", "--base", 2, "--pads", 3)
    modes = {path.name: path.stat().st_mode & 0o777 for path in (tmp_path / "keys").iterdir()}
    assert modes.keys() == {"public.key", "party-0.share", "party-1.share"}
    assert modes["party-0.share"] == modes["party-1.share"] == 0o600
    program = ["--program", SAMPLES / "branching.txt"]
    encrypt(role, tmp_path, program, "01\n11\n")
    masked = ["--conversion", "masked", "--pad"]
    assert_right_or_flagged(answers(role, tmp_path, program, *masked, 2), ["1", "0"])
    evaluate(role, program, 0, *masked, 3, refused="there is no pad 3")


@pytest.mark.parsers
def test_files_of_the_first_format_version_still_work(role, tmp_path):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    program = ["--program", "program.rms"]
    evaluate(role, program, 0)
    assert (tmp_path / "share0").read_bytes() == (SAMPLES / "share0").read_bytes()
    role("decode", *program, "--share0", "share0", "--share1", "share1", "--output", "out")
    assert (tmp_path / "out").read_text() == f"4 {0xAB:064x}\n"
    for encryption in ("public-key", "secret-key"):
        encrypt(role, tmp_path, program, "2 0 1\n" * 3, "--encryption", encryption)
        assert_right_or_flagged(answers(role, tmp_path, program), ["995 none"] * 3)


def with_payload(data, payload):
    """A key file whose checksums are right, so that only its content can be refused."""
    head = data[:88] + len(payload).to_bytes(8, "little") + hashlib.sha256(payload).digest()
    return head + hashlib.sha256(head).digest() + payload


@pytest.mark.parsers
def test_bad_inputs_and_ciphertexts_are_refused_by_name(role, tmp_path):
    role("keygen", "--keys", "keys")
    role("keygen", "--keys", "keys", refused="--force")
    role("keygen", "--keys", "other")
    role("keygen", "--pads", 1, refused="--base 2")
    encrypt(role, tmp_path, FORMULA, "1 1 1\n1 2 0\n", refused="line 2: b is beyond its declared")
    encrypt(role, tmp_path, FORMULA, "1 1\n", refused="expected 3 values (a b c), found 2")
    encrypt(role, tmp_path, ["--formula", "a & | b"], "1 1\n", refused="--formula, column 5")
    encrypt(role, tmp_path, FORMULA, "1 1 1\n", "--group", 3072, refused="another --group")
    encrypt(role, tmp_path, FORMULA, "1 1 1\n")
    evaluate(role, FORMULA, 0, keys="other", refused="ct was encrypted under another key")
    evaluate(role, ["--formula", "a & b & c"], 0, refused="ct was made for another program")
    evaluate(role, FORMULA, 0, "--pad", 1, refused="--pad needs --conversion masked")
    evaluate(role, FORMULA, 0, "--failure", 1e-12, refused="cannot keep failures within")
    role("eval", *FORMULA, "--server", 0, "--keys", "keys", "--input", "ct", "--output",
         "keys/secret.key", refused="a file of the key set")  # fmt: skip

    data = (tmp_path / "ct").read_bytes()
    minus_one = (2**1536 - 11510609 - 1).to_bytes(192, "little")
    for content, message in [
        (data[:-1], "bad is truncated"),
        (with_payload(data, data[HEADER:-192]), "bad is truncated"),
        (with_payload(data, data[HEADER:-192] + minus_one), "bad has an element outside the group"),
    ]:
        (tmp_path / "bad").write_bytes(content)
        evaluate(role, FORMULA, 1, source="bad", refused=message)


@pytest.mark.parsers
def test_shares_that_do_not_belong_together_are_refused_by_name(role, tmp_path):
    for keys, out in [("keys", "ct"), ("keys", "again"), ("other", "foreign")]:
        if out != "again":
            role("keygen", "--keys", keys)
        encrypt(role, tmp_path, FORMULA, "1 1 1\n", keys=keys, out=out)
        evaluate(role, FORMULA, 1, keys=keys, source=out, out=f"of-{out}")
    evaluate(role, FORMULA, 0)
    evaluate(role, FORMULA, 1, "--nonce", "x", out="renonced")
    for second, options, message in [
        ("of-foreign", FORMULA, "share0 and of-foreign are of different keys"),
        ("of-again", FORMULA, "answer different ciphertexts"),
        ("renonced", FORMULA, "were made with a different"),
        ("share0", FORMULA, "are both of server 0"),
        ("ct", FORMULA, "ct is a hss.ciphertexts file"),
        ("of-ct", ["--formula", "a"], "share0 was made for another program"),
        ("of-ct", [*FORMULA, "--keys", "other"], "share0 is of another key than other"),
    ]:
        files = ["--share0", "share0", "--share1", second, "--output", "refused"]
        role("decode", *options, *files, refused=message)
