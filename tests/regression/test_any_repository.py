"""`regress`, `bisect` and `history`, in somebody else's repository."""

import signal

import pytest

import reprise as library
from reprise.errors import BuildError
from reprise.regression.bisection import Bisection
from support.processes import wait_for
from support.repositories import commit_files, git
from support.runs import assert_refused, document, means, rows

TALK, BYTES = "bench/talk.toml", "network.bytes_sent_total"


def state(folder):
    """Of every file, git's own included."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_one_byte_in_twenty_commits_is_caught_named_and_marked(reprise, theirs, tmp_path):
    commits = [git(theirs, "rev-parse", "HEAD")]
    for number in range(1, 20):
        (theirs / "broken").unlink(missing_ok=True)
        broken = {"broken": ""} if number in (9, 10) else {}
        commits.append(commit_files(theirs, size=1000 + (number >= 13), **broken))
    before = state(theirs)

    done = reprise("regress", theirs / TALK, "--base", "HEAD~7", "--out", "regress")
    assert done.returncode == 3, done.stderr
    assert f"{BYTES} 1,001 1,002 +1" in " ".join(done.stdout.split())
    assert f"Base: {commits[12][:10]}" in (tmp_path / "regress/comparison.md").read_text()

    ends = ["--good", commits[0], "--bad", "HEAD", "--metric", "network.bytes*"]
    done = reprise("bisect", theirs / TALK, *ends, "--out", "bisect")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, commits[13]), done.stderr
    assert "skipped: " in done.stdout
    assert state(theirs) == before

    for number in (3, 13, 12, 19):
        git(theirs, "checkout", "--quiet", commits[number])
        library.run(theirs / TALK, out=tmp_path / f"runs/{number}", repeat=1)
    assert commits[3] in (tmp_path / "runs/3/report.html").read_text()
    assert reprise("history", "runs", "regress", "bisect", "--out", "history").returncode == 0
    line = [row for row in rows(tmp_path / "history/history.csv") if row["metric"] == BYTES]
    assert [row["commit"] for row in line] == sorted({r["commit"] for r in line}, key=commits.index)
    assert [(r["commit"], r["step"]) for r in line if r["step"]] == [(commits[13], "regressed")]


def test_builds_are_kept_and_the_working_tree_is_copied_as_it_stands(reprise, theirs, tmp_path):
    def regress():
        done = reprise("regress", TALK, "--base", "HEAD", cwd=theirs)
        new = theirs / done.stdout.rpartition("Table: ")[2].strip().replace("comparison.md", "new")
        assert document(new / "manifest.json")["repositories"][0]["dirty"]
        lines = new.joinpath("records.jsonl").read_text()
        return done.returncode, (tmp_path / "builds").read_text().count("built"), lines

    (theirs / "size").write_text("1007")
    status = git(theirs, "status", "--porcelain")
    assert regress()[:2] == regress()[:2] == (3, 2)
    (theirs / "size").write_text("1008")
    _, builds, records = regress()
    assert (builds, f'"{BYTES}":1009' in records) == (3, True)
    assert git(theirs, "status", "--porcelain") == status
    assert not (theirs / "build").exists()


def test_each_version_has_its_own_submodule_and_the_new_experiment(reprise, theirs, tmp_path):
    (part := tmp_path / "part").mkdir()
    git(part, "init", "--quiet")
    commit_files(part, size=50)
    git(theirs, "submodule", "--quiet", "add", part, "part")
    commit_files(theirs)
    commit_files(theirs / "part", size=60)
    commit_files(theirs)
    (theirs / TALK).write_text((theirs / TALK).read_text().replace("cp size", "cp part/size"))
    done = reprise("regress", theirs / TALK, "--base", "HEAD~", "--out", "out")
    assert done.returncode == 3, done.stderr
    for side, size in (("base", 51), ("new", 61)):
        assert reprise("report", f"out/{side}").returncode == 0
        assert means(tmp_path / "out" / side, BYTES) == [size]


def test_ctrl_c_in_a_build_leaves_the_repository_alone_and_no_half_build(reprise, theirs, tmp_path):
    waits = f"test -e {tmp_path}/go || sleep 600; test ! -e broken"
    commit_files(
        theirs, size=1001, **{TALK: (theirs / TALK).read_text().replace("test ! -e broken", waits)}
    )
    before = state(theirs)
    running = reprise.start("regress", theirs / TALK, "--base", "HEAD~")
    wait_for((tmp_path / "builds").exists)
    assert_refused(reprise("regress", theirs / TALK, "--base", "HEAD~"), "another comparison")
    running.send_signal(signal.SIGINT)
    assert reprise.finish(running).returncode == 130
    assert state(theirs) == before
    (tmp_path / "go").touch()
    assert reprise("regress", theirs / TALK, "--base", "HEAD~").returncode == 3


def test_what_cannot_be_compared_is_named(reprise, theirs, tmp_path):
    commit_files(theirs), commit_files(theirs, broken="")
    done = reprise("regress", theirs / TALK, "--base", "HEAD~")
    assert (done.returncode, "the working tree does not build" in done.stderr) == (1, True)
    words = ["--good", "HEAD~2", "--bad", "HEAD~", "--metric", BYTES]
    done = reprise("bisect", theirs / TALK, *words)
    assert (done.returncode, "nothing to find" in done.stdout) == (4, True)
    assert_refused(reprise("bisect", theirs / TALK, "--good", "HEAD", "--bad", "HEAD~"), "ancestor")

    git(tmp_path, "clone", "--quiet", "--depth=1", theirs.as_uri(), "shallow")
    assert_refused(reprise("regress", f"shallow/{TALK}", "--base", "HEAD~"), "fetch --unshallow")
    (tmp_path / "lone.toml").write_text('command = ["true"]')
    assert_refused(reprise("regress", "lone.toml", "--base", "HEAD"), "lies in a git repository")


@pytest.mark.parametrize(("unknown", "left"), [([], [6]), ([4], [6]), ([5], [5, 6]), ([6], [6, 7])])
@pytest.mark.parametrize("finding", ["in doubt", "unbuilt"])
def test_a_commit_that_cannot_be_judged_may_leave_a_range(tmp_path, unknown, left, finding):
    git(tmp_path, "init", "--quiet")
    commits = [commit_files(tmp_path, str(number)) for number in range(9)]

    def test(commit):
        if commits.index(commit) not in unknown:
            return "bad" if commits.index(commit) >= 6 else "good"
        if finding == "unbuilt":
            raise BuildError("a typo")
        return finding

    assert Bisection(tmp_path, test).narrow(commits[0], commits[-1]) == [commits[i] for i in left]


def test_a_bisection_follows_a_merged_branch(tmp_path):
    git(tmp_path, "init", "--quiet", "--initial-branch=main")
    root = commit_files(tmp_path)
    git(tmp_path, "checkout", "--quiet", "-b", "side")
    _, culprit, _ = (
        commit_files(tmp_path, a=1),
        commit_files(tmp_path, bug=1),
        commit_files(tmp_path),
    )
    git(tmp_path, "checkout", "--quiet", "main")
    commit_files(tmp_path, b=1)
    git(tmp_path, "merge", "--quiet", "--no-edit", "side")

    def test(commit):
        return "bad" if git(tmp_path, "ls-tree", commit, "bug") else "good"

    assert Bisection(tmp_path, test).narrow(root, git(tmp_path, "rev-parse", "HEAD")) == [culprit]


def test_a_new_failure_is_found_and_an_old_one_is_not_blamed_on_a_commit(reprise, theirs):
    (theirs / TALK).write_text('command = ["test", "!", "-e", "../crashes"]')
    commits = [commit_files(theirs), commit_files(theirs, crashes=""), commit_files(theirs)]
    done = reprise("bisect", theirs / TALK, "--good", commits[0])
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, commits[1])
    assert reprise("bisect", theirs / TALK, "--good", commits[1]).returncode == 4
