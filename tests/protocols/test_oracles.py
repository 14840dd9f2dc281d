"""Each benchmark's oracle rejects an answer that was made wrong on its way there."""

import json
import subprocess
from pathlib import Path

import pytest

from support import roles

GHS = "--variant best --allow-insecure"
BENCHMARKS = {
    "math.ntt": "--degree 64 --count 1",
    "math.forms": "--count 1",
    "araki.aes": "--batch 128 --batches 1",
    "araki.circuit": "--instances 1",
    "araki.arithmetic": "--gates 2",
    "araki.multiply": "--count 8",
    "araki.floor": "--blocks 1",
    "araki.kdc-enroll": "--users 1",
    "araki.kdc-storm": "--logins 4",
    "hss.keygen": "",
    "hss.encrypt": "--count 3",
    "hss.eval": "--server 0 --count 3",
    "hss.decode": "--count 3",
    "hss.formula": "--count 3",
    "hss.rms": "--count 8 --window 1",
    "hss.group": "--count 1 --pattern 8",
    "hss.gmp-bound": "--count 1",
    "hss.convert": "--count 40 --pattern 8",
    "hss.curves": "--count 1",
    "hss.majority": "--inputs 1 --count 2",
    "hss.file-system": "--attributes 2 --count 4",
    "hss.rss": "--multiplications 1 --tags 4 --count 4",
    "hss.pir": "--records 4 --formula a|!a|A",
    "hss.bilinear": "--bits 4",
    "hss.beaver": "--bits 4",
    "hss.matrix": "--size 2",
    "hss.truth-table": "--size 4",
    "gmpfhe.tuples": "--count 64",
    "gmpfhe.sample-ternary": "--count 64",
    "gmpfhe.sample-gaussian": "--count 64",
    "gmpfhe.sample-weight": "--length 64 --weight 4",
    "gmpfhe.convert": "--count 64",
    "gmpfhe.ghs-aes": f"--m 257 --blocks 1 {GHS}",
    "gmpfhe.ghs-recrypt": f"--m 85 {GHS}",
    "gmpfhe.ghs-ntt": "--m 85 --count 1",
    "gmpfhe.ckks-keygen": "--parameters 64:50,60 --allow-insecure",
    "gmpfhe.ckks-decrypt": "--parameters toy --count 1 --allow-insecure",
    "gmpfhe.ntt": "--degree 64 --count 1",
    "gmpfhe.cnn": "--parameters toy --limit 1 --allow-insecure",
    "gmpfhe.cnn-evaluator": "--parameters toy --allow-insecure",
    "gmpfhe.cnn-accuracy": "--limit 1",
    "threshold.circuit": "--gates 2",
    "threshold.multiply": "--count 8",
    "threshold.multiply-point": "--algorithm 2",
    "threshold.elgamal-keygen": "--variant best",
    "threshold.elgamal-encrypt": "",
    "threshold.elgamal-add": "",
    "threshold.elgamal-decrypt": "--bits 2 --variant best",
    "threshold.lwe-keygen": "",
    "threshold.lwe-encrypt": "",
    "threshold.lwe-add": "",
    "threshold.lwe-decrypt": "--count 8",
    "threshold.tally": "--variant best --bits 2 --ballots 3",
    "threshold.ecdsa-keygen": "",
    "threshold.ecdsa-sign": "--count 2",
    "threshold.reshare": "",
    "leviosa.triples": "--count 10 --security 1",
    "leviosa.ole": "--count 10 --security 1",
    "leviosa.circuit": "--circuit experiments/leviosa/distance.circuit --security 1",
    "leviosa.leakage": "",
}
# A service, whose answers a stock Kerberos client checks, and a measurement of the link.
NO_ORACLE = {"araki.kdc", "net.probe"}


def test_every_task_is_listed(party):
    described = subprocess.run([party, "--describe"], capture_output=True, check=True)
    names = {task["name"] for task in json.loads(described.stdout)["tasks"]}
    assert names == BENCHMARKS.keys() | NO_ORACLE


# Variants with an oracle of their own.
VARIANTS = [
    *(f"hss.{name} --variant best" for name in ("keygen", "formula", "decode", "rms --count 4")),
    "hss.keygen --variant best --parties 2",
    "gmpfhe.ckks-keygen --variant summed --parameters 64:50,60 --allow-insecure",
]


@pytest.mark.parametrize("line", [*map(" ".join, BENCHMARKS.items()), *VARIANTS])
def test_a_wrong_answer_fails_the_run(cheating_party, monkeypatch, line):
    monkeypatch.chdir(Path(__file__).parents[2])
    command = line.split()
    count = roles.count(cheating_party, *command)
    endings = roles.run(cheating_party, *command, roles=count, env={"REPRISE_CHEAT": "answer"})
    assert any("deviated" in ending.stderr for ending in endings), endings
    assert "wrong-answer" in {ending.kind for ending in endings}, endings
    assert not any(ending.record.get("verified") for ending in endings), endings
