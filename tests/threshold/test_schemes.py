"""Keys, ciphertexts and tallies, against OpenSSL and plain Python."""

import json
import statistics
from pathlib import Path

import pytest

from threshold import committee
from threshold import reference as ref

SAMPLES = Path(__file__).parents[1] / "samples/threshold-v1"


def test_the_papers_key_is_254_shared_bits(keys):
    bits = ref.secret_of(keys / "paper", [0, 2], ref.FIELD)
    assert (len(bits), set(bits)) == (254, {0, 1})
    secret = sum(bit << place for place, bit in enumerate(bits))
    assert ref.times(secret, ref.G) == ref.public_point(keys / "paper")


def test_the_best_key_is_one_shared_exponent(keys):
    (secret,) = ref.secret_of(keys / "best", [1, 2], ref.ORDER)
    assert ref.times(secret, ref.G) == ref.public_point(keys / "best")
    assert {path.stat().st_mode & 0o777 for path in keys.glob("*/*.share")} == {0o600}


def test_the_ring_lwe_key_has_binomial_secret_and_noise(keys):
    key = json.loads((keys / "lwe/public.json").read_text())
    assert (key["n"], key["p"], key["m"]) == (ref.N, ref.P, 2**32)
    assert 0.45 < statistics.fmean(key["a"]) / ref.P < 0.55
    s = ref.centred(ref.secret_of(keys / "lwe", [0, 1], ref.P))
    e = ref.centred(b - x for b, x in zip(key["b"], ref.ring_product(key["a"], s), strict=True))
    for noise in (s, e):
        assert max(map(abs, noise)) <= 20
        assert abs(statistics.fmean(noise)) < 0.5
        assert 8 < statistics.pvariance(noise) < 12
    assert abs(statistics.correlation(s, e)) < 0.15


@pytest.mark.parametrize("variant", ["paper", "best"])
def test_elgamal_decrypts_both_point_forms_and_both_ends(through, keys, rng, variant):
    key = ref.public_point(keys / variant)
    lines = [ref.elgamal_line(key, x, rng, x % 2 == 0) for x in (0, 1023, 1, 512)]
    text = "\ufeff# c, d\r\n" + "\r\n".join("0x" + line.upper().replace(" ", ",") for line in lines)
    assert through("elgamal-decrypt", keys / variant, text, "--bits", 10) == "0\n1023\n1\n512\n"


def test_ring_lwe_decrypts_every_slot(through, keys, rng):
    rows = [[0, 2**32 - 1] + [rng.getrandbits(32) for _ in range(ref.N - 2)], [0] * ref.N]
    text = "".join(ref.lwe_line(keys / "lwe", row, rng) for row in rows)
    lines = through("lwe-decrypt", keys / "lwe", text).splitlines()
    assert [list(map(int, line.split())) for line in lines] == rows


@pytest.mark.parametrize(("scheme", "name"), [("elgamal", "best"), ("lwe", "lwe")])
def test_the_public_key_alone_encrypts_afresh_and_adds(through, keys, tmp_path, scheme, name):
    (public,) = (keys / name).glob("public.*")
    (tmp_path / public.name).write_bytes(public.read_bytes())
    ciphertexts = through(f"{scheme}-encrypt", tmp_path, "0 7\n0 7\n1000 9\n")
    assert len(set(ciphertexts.splitlines())) == 3
    total = through(f"{scheme}-add", tmp_path / public.name, ciphertexts)
    assert through(f"{scheme}-decrypt", keys / name, total).split()[:2] == ["1000", "23"]


def test_a_file_of_several_batches_keeps_its_order(through, keys):
    text = "".join(f"{x}\n" for x in range(70)) + " ".join(map(str, range(130))) + "\n"
    ciphertexts = through("elgamal-encrypt", keys / "best", text)
    assert through("elgamal-decrypt", keys / "best", ciphertexts, "--bits", 8) == text


@pytest.mark.parametrize("name", ["paper", "best", "lwe"])
def test_a_tally_shows_the_winner_or_the_totals_that_pass(through, keys, name):
    encrypt = "lwe-encrypt" if name == "lwe" else "elgamal-encrypt"
    ballots = through(encrypt, keys / name, "0 1 0\n0 0 1\n1 0 0\n0 0 1\n0 1 0\n0 0 1\n")
    assert through("tally", keys / name, ballots) == "2\n"
    options = ["--reveal", "total", "--threshold", 2, "--candidates", 3]
    assert through("tally", keys / name, ballots, *options) == "- - 3\n"


def test_seventeen_parties_and_options_that_the_keys_imply(reprise, tmp_path, rng):
    options = ["--parties", 17, "--variant", "best", "--keys", "k"]
    assert reprise("exec", "threshold.elgamal-keygen", *options).returncode == 0
    (tmp_path / "in").write_text(ref.elgamal_line(ref.public_point(tmp_path / "k"), 77, rng))
    files = ["--keys", "k", "--input", "in", "--output", "out"]
    done = reprise("exec", "threshold.elgamal-decrypt", *files)
    assert len(json.loads(done.stdout)["bytes_sent"]) == 17
    assert (tmp_path / "out").read_text() == "77\n"


def test_traffic_is_within_its_targets(party):
    def sent(*arguments):
        return committee.most_bytes_sent(committee.succeed(party, *arguments))

    for task in ("elgamal-keygen", "elgamal-decrypt"):
        assert 5 * sent(task, "--variant", "best") < sent(task) < 600_000
    assert sent("lwe-decrypt") < 10_000 * ref.N
    assert sent("multiply", "--count", 10_000) < 20 * 10_000
    assert sent("multiply", "--count", 10_000, "--field", "secp256k1") < 80 * 10_000


def test_both_point_multiplications_are_right_and_are_not_one_circuit(party):
    runs = [committee.succeed(party, "multiply-point", "--algorithm", each) for each in (2, 3)]
    assert all(ending.record["verified"] for endings in runs for ending in endings)
    assert len(set(map(committee.most_bytes_sent, runs))) == 2


@pytest.mark.parsers
def test_keys_of_format_1_still_decrypt(through, rng):
    for variant in ("paper", "best"):
        line = ref.elgamal_line(ref.public_point(SAMPLES / variant), 321, rng)
        assert through("elgamal-decrypt", SAMPLES / variant, line) == "321\n"
    line = ref.lwe_line(SAMPLES / "lwe", [321], rng)
    assert through("lwe-decrypt", SAMPLES / "lwe", line).startswith("321 0 ")


def test_public_vectors_decrypt(through, keys, shared):
    """With c = G, d is the public key plus the vector's point."""
    lines = (shared / "data/secp256k1/base_mult.txt").read_text().split()
    vectors = [line.split(":") for line in lines if int(line.split(":")[0]) < 1024]
    key = ref.public_point(keys / "paper")
    points = [ref.add(key, (int(x, 16), int(y, 16))) for _, x, y in vectors]
    text = "".join(f"{ref.sec1(ref.G)} {ref.sec1(d)}\n" for d in points)
    assert vectors
    assert through("elgamal-decrypt", keys / "paper", text).split() == [k for k, _, _ in vectors]
