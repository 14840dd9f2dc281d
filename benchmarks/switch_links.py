"""Holds the switch's links and counts against what was asked for and what the parties wrote.

Usage: switch_links.py [LINK...]

Round trips and bandwidths are medians of five probes. See docs/links.md.
"""

import statistics
import sys

from reprise import links
from reprise.isolation import probe_switch, switch_for
from reprise.program import installed_party
from reprise.runner.job import Launch
from reprise.runner.sweep import run_once

PROBES = 5
LINKS = ["lan", "wan", *(f"{ms}ms,{mbit}Mbit" for ms in (5, 50, 300) for mbit in (1, 30, 500))]
# A link, a number of parties, and how many products each makes.
COUNTED = [("none", 3, 10**6), ("wan", 3, 10**5), ("20ms,100Mbit,2%", 3, 10**4), ("lan", 17, 10**4)]


def off(measured: float, wanted: float) -> str:
    return f"{measured:12.6g} {measured / wanted - 1:+8.2%}"


def measure_link(name: str) -> None:
    net = links.parse_net(name)
    pairs = [probe_switch(net, 2)[0] for _ in range(PROBES)]
    rtt = off(statistics.median(pair.rtt_ms for pair in pairs), net.rtt_ms or 1)
    rate = off(statistics.median(pair.bandwidth_mbit for pair in pairs), net.bandwidth_mbit or 1)
    print(f"{name:18}{rtt} ms{rate} Mbit/s", flush=True)


def measure_payload(name: str, parties: int, count: int) -> None:
    words = f"threshold.multiply --tls off --parties {parties} --count {count}".split()
    switch = switch_for(links.parse_net(name), range(parties))
    launch = Launch([*installed_party().command, *words], ["party"] * parties, switch=switch)
    outcome = run_once(launch, "benchmark")
    if outcome.failure:
        sys.exit(outcome.failure.message)
    written = sum(phase["wire_bytes"] for each in outcome.records for phase in each["phases"])
    counted = off(outcome.observed["network.bytes_sent_total"], written)
    cost = outcome.observed["switch.cpu_seconds"]
    print(
        f"{name:18}{counted} bytes, {parties} parties, {cost:.3f} CPU s in the switch", flush=True
    )


if __name__ == "__main__":
    for link in sys.argv[1:] or LINKS:
        measure_link(link)
    for case in [] if sys.argv[1:] else COUNTED:
        measure_payload(*case)
