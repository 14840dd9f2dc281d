"""A user's own program on hosts that are network namespaces."""

import shutil
import sys

from support.hosts import assert_clean
from support.runs import TALKER, document, experiment, means, repetitions, samples

MINE = r"""
parties = 2
repetitions = 2
net = "0ms,40Mbit"
files = ["programs/"]
setup = [["sh", "-c", "echo once >> log; cp programs/deep/talker.py built.py"]]
prepare = ["sh", "-c", "echo 400000 > {scratch}/size; echo {host1} > {scratch}/host"]
command = ["sh", "run.sh", "{scratch}", "{id}", "{host}", "{host0}"]
check = ["sh", "-ec", "cd {scratch}; grep took party-1.out; cat result-0 result-1"]
metrics.took = { pattern = 'took (\S+)', unit = "s" }
"""
RUN = f"""
set -e
test "$(cat log)" = once
test $2 = 0 || test "$(cat $1/host)" = $3
{sys.executable} built.py tcp $2 $4 "$(cat $1/size)"
echo $2 > $1/result-$2
"""


def test_hooks_files_shaping_and_counting_work_on_hosts(reprise, namespaces, tmp_path):
    (tmp_path / "programs/deep").mkdir(parents=True)
    shutil.copy(TALKER, tmp_path / "programs/deep")
    (tmp_path / "run.sh").write_text(RUN)
    paths = [
        experiment(tmp_path, MINE),
        experiment(tmp_path, 'command = ["true"]\nparties = 2\nnet = "0ms,40Mbit"', "silent"),
        experiment(tmp_path, 'command = ["sh", "-c", "echo why; exit {id}"]\nparties = 2', "fails"),
    ]
    with namespaces(2) as hosts:
        done = reprise("run", *paths, "--on", hosts.inventory, "--out", "out")
        assert_clean(hosts)
    out = tmp_path / "out"
    assert "1 case failed: fails" in done.stderr
    assert (tmp_path / "log").read_text() == "once\n", "the hooks may need the set-up too"
    assert means(out, "network.bytes_sent_total") == [400_001, 0]
    assert means(out, "took")[0] > 0.07, "a port that nobody was told of is shaped too"
    assert {row["verified"] for row in samples(out) if row["experiment"] == "mine"} == {"true"}
    assert "silent gets no verdict" in done.stderr
    assert document(out / "manifest.json")["links"][-1]["shaping"] == "tc"
    assert (out / repetitions(out)[-1]["output"] / "party-1.out").read_text() == "why\n"
