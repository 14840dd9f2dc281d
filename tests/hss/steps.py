"""The steps of an evaluation on files, each through the `role` fixture."""

from pathlib import Path

SAMPLES = Path(__file__).parents[1] / "samples" / "hss-v1"
FORMULA = ["--formula", "(a & b) | !c"]


def evaluate(role, program, server, *options, keys="keys", source="ct", out=None, refused=None):
    out = "refused" if refused else out or f"share{server}"
    files = ["--keys", keys, "--input", source, "--output", out]
    return role("eval", *program, "--server", server, *files, *options, refused=refused)


def answers(role, folder, program, *options):
    for server in (0, 1):
        evaluate(role, program, server, *options)
    role("decode", *program, "--share0", "share0", "--share1", "share1", "--output", "out")
    return (folder / "out").read_text().splitlines()


def encrypt(role, folder, program, text, *options, keys="keys", out="ct", refused=None):
    (folder / "in").write_text(text)
    files = ["--keys", keys, "--input", "in", "--output", "refused" if refused else out]
    return role("encrypt", *program, *files, *options, refused=refused)


def assert_right_or_flagged(lines, expected):
    assert all(line in (right, "fail") for line, right in zip(lines, expected, strict=True))
    assert lines.count("fail") <= min(2, len(lines) - 1)
