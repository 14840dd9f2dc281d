"""The applications of Section 5, and the benchmark of Section 6."""

import math

import pytest


@pytest.mark.parametrize(("base", "window", "pattern"), [(4, 1, 9), (16, 8, 11), (2, 3, 9)])
def test_tables_stay_near_the_papers_formula(role, base, window, pattern):
    metrics = role("rms", "--base", base, "--window", window, "--pattern", pattern, "--count", 2)
    rows = 160 / math.log2(base) + 1
    formula = 192 * rows * (160 + 2 * pattern) * (2**window - 1) / window
    assert formula < metrics["table_bytes"] < 1.5 * formula


def test_errors_are_as_frequent_as_table_2_says_and_double_flags_more(role):
    metrics = role("rms", "--base", 16, "--window", 4, "--pattern", 10, "--count", 2000)
    assert metrics["error_rate"] == pytest.approx(301 / 2**13, rel=0.7)
    assert metrics["error_rate"] <= metrics["flag_rate"] < 1.2 * metrics["error_rate"]
    assert metrics["double_flag_rate"] > 1.3 * metrics["flag_rate"]


@pytest.mark.parsers
def test_a_feed_is_matched_from_files(task, tmp_path):
    (tmp_path / "feed").write_text("1 0 1 0\n1111\n0 0 1 1\n0000\n1 1 1 0\n")
    (tmp_path / "in").write_text("1 0 1 0\n")
    task("rss", "--tags", 4, "--feed", "feed", "--input", "in", "--output", "out")
    lines = (tmp_path / "out").read_text().split()
    assert all(line in (right, "fail") for line, right in zip(lines, "11001", strict=True))
    assert lines.count("fail") <= 2


def retrieve(task, folder, query, *options, formula="(odd & Odd) | (rare & Rare)"):
    records = [f"{i % 2} {int(i % 20 == 3)} {i:04x}\n" for i in range(1, 65)]
    (folder / "db").write_text("".join(records))
    (folder / "in").write_text(query)
    files = ["--database", "db", "--input", "in", "--output", "out"]
    task("pir", "--formula", formula, *files, *options)
    return (folder / "out").read_text().splitlines()


@pytest.mark.parsers
def test_retrieval_finds_every_match_despite_failures(task, tmp_path):
    formula = "(odd ^ Odd) & (rare ^ Rare)"  # Every record multiplies, so flags select some.
    lines = retrieve(task, tmp_path, "0 0\n", "--bound", 4, "--failure", 0.1, formula=formula)
    assert lines == [f"{i} {i:04x}" for i in (3, 23, 43, 63)]


def test_too_many_matches_give_nothing_or_a_sample(task, tmp_path):
    assert retrieve(task, tmp_path, "1 0\n", "--bound", 2) == ["incomplete"]
    *sample, last = retrieve(task, tmp_path, "1 0\n", "--bound", 2, "--matches", "unknown")
    assert last == "incomplete"
    assert sample
    assert set(sample) <= {f"{i} {i:04x}" for i in range(1, 65, 2)}


def test_the_file_system_grants_some_requests_and_denies_others(task):
    metrics = task("file-system", "--attributes", 3, "--count", 80)["metrics"]
    assert 0 < metrics["granted"] < 80 - metrics["flagged"]


def test_every_verdict_spends_a_pad_and_a_failed_vote_is_counted_again(task):
    options = ["--inputs", 1, "--pads", "--leakage", 0.25]
    few = task("majority", *options, "--count", 20)["metrics"]
    assert few["recounts"] == few["flagged"]
    assert few["pads_spent"] == 20 + few["recounts"]
    many = task("majority", *options, "--count", 800)["metrics"]
    assert many["pads_spent"] == 99
    assert many["recounts"] < many["flagged"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["bilinear", "--bits", 9, "--modulus", 7],
        ["beaver", "--bits", 70],
        ["matrix", "--size", 5, "--modulus", 3],
        ["truth-table", "--size", 6, "--function", "product"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_correlations_are_right_unless_flagged(task, arguments):
    summary = task(*arguments, "--count", 8, "--failure", 0.25)
    assert summary["verified"]
    assert summary["metrics"]["flagged"] < 8
