"""araki.circuit through the command line, on the public Bristol circuits and small ones of ours."""

import json
import random
import re

import pytest

ADDER = "3 5\n2 1 1\n2 1 1\n\n2 1 0 1 3 XOR\n2 1 0 1 2 AND\n1 1 2 4 EQW\n"


def evaluate(reprise, folder, circuit, lines, *options):
    (folder / "in").write_text("\n".join(lines))
    files = ["--circuit", circuit, "--input", "in", "--output", "out"]
    done = reprise("exec", "araki.circuit", *files, *options)
    assert done.returncode == 0, done.stderr
    return (folder / "out").read_text().splitlines(), json.loads(done.stdout)


def test_every_worked_example(reprise, tmp_path, shared):
    folder = shared / "data/bristol"
    text = (folder / "EXPECTED.md").read_text()
    rows = [line.split("|")[1:-1] for line in text.splitlines() if re.match(r"\| \w+\S*/", line)]
    facts = {row[0].strip(): row for row in rows}
    checked = set()
    for example in text.split("```")[1].strip().split("\n\n"):
        inputs = " ".join(re.findall(r"^ +in +(\w+)", example, re.MULTILINE))
        expected = re.findall(r"^ +out +(\w+)", example, re.MULTILINE)
        for name in re.findall(r"[\w-]+/[\w-]+", example):
            order, _, ands, depth = facts[name][3:]
            options = ["--msb-first"] if "MSB" in order else []
            outputs, summary = evaluate(
                reprise, tmp_path, folder / f"{name}.txt", [inputs], *options
            )
            assert outputs == expected, name
            assert summary["metrics"]["and_gates"] == int(ands), name
            # One more round exchanges the keys of the PRF.
            assert summary["rounds"] == summary["metrics"]["and_depth"] + 1 == int(depth) + 1, name
            checked.add(name)
    assert checked == set(facts)
    assert len(checked) == 13


def test_sha256_of_all_zero_inputs(reprise, tmp_path, shared):
    circuit = shared / "data/bristol/fashion/sha256.txt"
    outputs, _ = evaluate(reprise, tmp_path, circuit, ["0 0"])
    assert outputs == ["7ca51614425c3ba8ce54dd2fc2020ae7b6e574d198136d0fae7e26ccbf0be7a6"]


@pytest.mark.parametrize(("options", "batches"), [([], 1), (["--batch", 700], 3)])
def test_many_instances_share_their_rounds(reprise, tmp_path, shared, options, batches):
    generator = random.Random(1)
    pairs = [(generator.getrandbits(64), generator.getrandbits(64)) for _ in range(1500)]
    circuit = shared / "data/bristol/fashion/mult64.txt"
    lines = [f"{a:x} {b:#X}" for a, b in pairs]
    outputs, summary = evaluate(reprise, tmp_path, circuit, lines, *options)
    assert outputs == [f"{a * b % 2**64:016x}" for a, b in pairs]
    assert summary["rounds"] == 63 * batches + 1


@pytest.mark.parsers
def test_a_relative_path_and_several_outputs(reprise, tmp_path):
    (tmp_path / "half adder.txt").write_text(ADDER)
    outputs, _ = evaluate(reprise, tmp_path, "half adder.txt", ["0 0", "0 1", "1 0", "1 1"])
    assert outputs == ["0 0", "1 0", "1 0", "0 1"]


def test_constants_and_bit_order_without_any_and(reprise, tmp_path):
    (tmp_path / "c").write_text("3 8\n1 5\n1 3\n1 1 0 5 EQW\n1 1 0 6 EQ\n1 1 1 7 EQ\n")
    assert evaluate(reprise, tmp_path, "c", ["01", "10"])[0] == ["5", "4"]
    assert evaluate(reprise, tmp_path, "c", ["01", "10"], "--msb-first")[0] == ["1", "5"]


@pytest.mark.parsers
@pytest.mark.parametrize(
    ("circuit", "line", "cause"),
    [
        (None, "1 1", "cannot read c: No such file"),
        ("", "1 1", "c, line 1: the file is empty"),
        (ADDER[:-7], "1 1", "c, line 7: expected a gate"),
        (ADDER, "1", "in, line 1: the circuit takes 2 values"),
        (ADDER, "1 2", "in, line 1: value 2 does not fit in its 1 bits"),
        (ADDER, "z 1", "in, line 1: value 1 is not hexadecimal"),
    ],
)
def test_bad_files_are_refused_by_path_and_line(reprise, tmp_path, circuit, line, cause):
    if circuit is not None:
        (tmp_path / "c").write_text(circuit)
    (tmp_path / "in").write_text(line)
    done = reprise("exec", "araki.circuit", "--circuit", "c", "--input", "in", "--output", "out")
    assert done.returncode == 2
    assert cause in done.stderr
    assert not (tmp_path / "out").exists()
