"""Clients that each encrypt their own inputs, for one evaluation."""

import shutil

import pytest

from hss.steps import FORMULA, SAMPLES, answers, assert_right_or_flagged, encrypt, evaluate

pytestmark = pytest.mark.parsers


@pytest.fixture
def client(role, tmp_path):
    (tmp_path / "ct").mkdir()
    role("keygen", "--keys", "keys")

    def send(name, only, text, *options, **more):
        encrypt(role, tmp_path, FORMULA, text, "--only", only, *options, out=f"ct/{name}", **more)

    return send


def test_the_clients_columns_meet_in_one_evaluation(client, role, tmp_path):
    client("first", "c, a", "1 1\n1 1\n0 0\n1 0\n")
    client("second", "b", "1\n0\n0\n1\n")
    (tmp_path / "ct/.DS_Store").write_text("a desktop's")
    assert_right_or_flagged(answers(role, tmp_path, FORMULA), ["1", "0", "1", "0"])


def test_files_of_format_1_still_evaluate(role, tmp_path):
    shutil.copytree(SAMPLES / "keys", tmp_path / "keys")
    shutil.copytree(SAMPLES.with_name("hss-clients-v1"), tmp_path / "ct")
    assert answers(role, tmp_path, ["--program", SAMPLES / "program.rms"]) == [f"4 {0xAB:064x}"]


def test_files_that_do_not_make_one_input_are_refused_by_name(client, role):
    evaluate(role, FORMULA, 0, refused="no file in ct has the input a")
    client("first", "a,b", "1 1\n")
    evaluate(role, FORMULA, 0, refused="no file in ct has the input c")
    evaluate(role, FORMULA, 0, source="ct/first", refused="is a hss.client-ciphertexts file")
    client("second", "b,c", "1 1\n")
    evaluate(role, FORMULA, 0, refused="both ct/first and ct/second have the input b")
    client("second", "c", "1\n0\n")
    evaluate(role, FORMULA, 0, refused="ct/second has 2 lines, and ct/first has 1")
    role("keygen", "--keys", "other")
    client("second", "c", "1\n", keys="other")
    evaluate(role, FORMULA, 0, refused="ct/second was encrypted under another key")


def test_a_clients_mistakes_are_named(client):
    client("first", "d", "1\n", refused="the program has no input d")
    client("first", "a,a", "1 1\n", refused="names a twice")
    client("first", ",", "1\n", refused="names no input")
    client("first", "a", "1\n", "--encryption", "secret-key", refused="with the public key")
