"""Unmodified programs behind the switch. How exact its links are is a matter for its benchmark."""

import signal
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import pytest

from reprise import isolation
from reprise.links import Net, parse_net
from reprise.runner.job import Launch, Pattern
from reprise.runner.sweep import run_once
from support.processes import children, is_alive, wait_for, working_in
from support.runs import TALKER, TINY_AES, document, experiment, means, repetitions, talking

pytestmark = pytest.mark.usefixtures("switch")


def talk(net, kind="tcp", size=0):
    command = [sys.executable, "-S", str(TALKER), kind, "{id}", "{host0}", str(size)]
    launch = Launch(command, ["party"] * 2, values={}, deadline_seconds=120)
    switch, patterns = isolation.switch_for(net, [0, 1]), {"took": Pattern(r"took (\S+)")}
    outcome = run_once(replace(launch, switch=switch, patterns=patterns), "run")
    assert not outcome.failure, outcome.failure
    return outcome.observed | outcome.metrics


@pytest.mark.parametrize("kind", ["tcp", "udp"])
@pytest.mark.parametrize("net", ["none", "wan", "1ms,200Mbit,3%"])
def test_the_payload_is_what_the_program_wrote(net, kind):
    seen = talk(parse_net(net), kind, 2_000_000)
    assert seen["network.bytes_sent_total"] == 2_000_001
    assert seen["network.bytes_sent_per_party"] == 2_000_000
    assert seen["network.packets_total"] >= 2_000_000 / 1480, "offloaded segments count as many"
    assert seen["network.wire_bytes_total"] >= 2_000_000 + 20 * seen["network.packets_total"]
    assert bool(seen["switch.dropped_packets"]) == ("%" in net)


def test_among_many_parties_each_distinct_link_is_measured():
    usual, slow = parse_net("0ms,20Mbit"), parse_net("9ms,10Mbit")
    pairs = tuple((ids, slow if ids == (0, 4) else usual) for ids in combinations(range(5), 2))
    measured = isolation.probe_switch(Net("links.toml", pairs=pairs), 5)
    assert [pair.parties for pair in measured] == [(0, 1), (1, 2), (2, 3), (3, 4), (0, 4)]
    assert measured[-1].rtt_ms > 8.8


def test_nothing_is_faster_than_its_link():
    assert talk(parse_net("100ms,1Gbit"))["took"] > 0.099
    assert talk(parse_net("0ms,8Mbit"), size=200_000)["took"] > 0.199


def test_each_pair_has_the_link_of_its_file(reprise, tmp_path):
    (tmp_path / "links.toml").write_text('default = "3ms,200Mbit"\npairs.2-0 = "60ms,10Mbit"\n')
    path = experiment(tmp_path, talking(parties=3) + 'net = "links.toml"\n')
    done = reprise("run", path, "--out", "out")
    assert done.returncode == 0, done.stderr
    assert "no verdict: 1 party neither sent nor got anything" in done.stderr
    (link,) = document(tmp_path / "out/manifest.json")["links"]
    assert link["shaping"] == "switch"
    slow = [pair["parties"] for pair in link["pairs"] if pair["bandwidth_mbit"] < 15]
    assert slow == [pair["parties"] for pair in link["pairs"] if pair["rtt_ms"] > 59] == [[0, 2]]

    (tmp_path / "links.toml").write_text('default = "lan"\n')
    assert "had other links" in reprise("run", "--out", "out").stderr


@pytest.mark.parametrize(
    "text",
    [
        TINY_AES + 'tls = "on"',
        'task = "threshold.multiply"\noptions = { count = 99, parties = 17 }',
    ],
)
def test_our_own_counters_agree_with_the_switch(reprise, tmp_path, text):
    path = experiment(tmp_path, "isolate = true\n" + text)
    done = reprise("run", path, "--out", "out", "--repeat", 1)
    assert done.returncode == 0, done.stderr
    (line,) = repetitions(tmp_path / "out")
    written = sum(phase["wire_bytes"] for each in line["records"] for phase in each["phases"])
    assert line["observed"]["network.bytes_sent_total"] == pytest.approx(written, rel=0.005)


def test_a_link_is_called_shaped_only_if_traffic_crossed_it(reprise, tmp_path):
    experiment(tmp_path, talking() + 'net = "10ms,100Mbit"', "talks")
    experiment(tmp_path, 'command = ["true"]\nparties = 2\nnet = "11ms,100Mbit"', "silent")
    done = reprise("run", "talks.toml", "silent.toml", "--out", "out", "--repeat", 1)
    assert done.returncode == 0
    assert means(tmp_path / "out", "network.bytes_sent_total") == [100_001, 0]
    assert "silent gets no verdict: the parties sent nothing through the link" in done.stderr
    report = (tmp_path / "out/report.md").read_text().replace("\\", "")
    assert "(10ms,100Mbit) was shaped by the switch" in report
    assert "(11ms,100Mbit) was shaped" not in report


def test_a_program_that_looks_for_its_peers_on_loopback_is_told_why_it_fails(reprise, tmp_path):
    script = "import os, socket; exit(os.strerror(socket.socket().connect_ex(('127.0.0.1', 80))))"
    text = f'command = ["{sys.executable}", "-c", "{script}"]\nparties = 2\nisolate = true'
    assert "each party has its own 127.0.0.1" in reprise("run", experiment(tmp_path, text)).stderr


def test_nothing_outlives_a_killed_run(reprise, tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    (folder := tmp_path / "mine").mkdir()
    script = "setsid sleep 600 & touch started-{id}; sleep 600"
    text = f'command = ["sh", "-c", "{script}"]\nparties = 2\nisolate = true'
    running = reprise.start("run", experiment(folder, text), env={"TMPDIR": temporary})
    wait_for(lambda: len(list(folder.glob("started-*"))) == 2)
    started = [*children(running.pid), *working_in(folder)]
    running.send_signal(signal.SIGKILL)
    wait_for(lambda: not any(map(is_alive, started)) and not list(temporary.iterdir()), 20)


def test_where_namespaces_are_forbidden_a_case_is_not_run_and_the_remedy_is_named(
    reprise, tmp_path
):
    path = experiment(tmp_path, 'command = ["true"]\nsweep.net = ["none", "wan"]\nrepetitions = 1')
    # The limits are those of a user namespace of the test's own, and not the machine's.
    forbid = 'for kind in user net; do echo 0 > /proc/sys/user/max_${kind}_namespaces; done; "$@"'
    command = ["unshare", "-r", "sh", "-ec", forbid, "sh", reprise.executable, "run", path]
    done = subprocess.run([*command, "--out", tmp_path / "out"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "skipped: mine[net=wan]: needs a network namespace" in done.stderr
    assert "`sudo sysctl -w user.max_user_namespaces=15000` allows it" in done.stderr
    assert [line["case"] for line in repetitions(tmp_path / "out")] == ["mine[net=none]"]


def test_ubuntus_setting_is_named_where_it_is_on(tmp_path):
    (tmp_path / "kernel").mkdir()
    (tmp_path / "kernel/apparmor_restrict_unprivileged_userns").write_text("1\n")
    remedy = isolation.remedy("cannot make a veth pair", tmp_path)
    assert remedy == "`sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0` allows it"
