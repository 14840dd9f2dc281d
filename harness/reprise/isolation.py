"""Gives each party of a local case a network namespace, behind reprise-switch."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from reprise.errors import UsageError
from reprise.links import NO_NET, Net, probe
from reprise.program import installed_party, installed_switch
from reprise.runner.job import Switch
from reprise.runner.surroundings import explain
from reprise.runner.switch import RunningSwitch
from reprise_analysis.models.run import PairMeasurement

_NETWORK = "10.78.0"
# Each setting that can forbid it, the value that does, and one that does not.
_SETTINGS = [
    ("user.max_user_namespaces", "0", "15000"),
    ("user.max_net_namespaces", "0", "15000"),
    ("kernel.unprivileged_userns_clone", "0", "1"),
    ("kernel.apparmor_restrict_unprivileged_userns", "1", "0"),
]
_IN_A_CONTAINER = (
    "in a container, `docker run --security-opt seccomp=unconfined --security-opt "
    "apparmor=unconfined` allows it, and on Ubuntu `sudo sysctl -w "
    "kernel.apparmor_restrict_unprivileged_userns=0`"
)


def switch_for(net: Net, hosts: Sequence[int]) -> Switch:
    """`hosts` has each role's. On a link that all pairs have, a party's peers share its lane."""
    count = max(hosts) + 1
    ways = [(a, b) for a in range(count) for b in range(count) if a != b]
    lanes = {(a, b if net.is_file else a): net.between(a, b) for a, b in ways}
    places = {lane: place for place, lane in enumerate(lanes)}
    request = {
        "addresses": [f"{_NETWORK}.{host + 1}" for host in range(count)],
        "lanes": [
            {
                "delay_seconds": (link.rtt_ms or 0) / 2e3,
                "bits_per_second": (link.bandwidth_mbit or 0) * 1e6,
                "loss": link.loss_percent / 100,
            }
            for link in lanes.values()
        ],
        "lane_of": [
            [places.get((a, b if net.is_file else a), 0) for b in range(count)]
            for a in range(count)
        ],
    }
    return Switch([str(installed_switch()), "relay"], request, list(hosts))


def probe_switch(net: Net, parties: int) -> list[PairMeasurement]:
    """Of many parties only some pairs are measured, but at least one with each link."""
    pairs = probe(installed_party(), net, parties, switch_for(net, range(parties)))
    seen = {net.between(*pair.parties) for pair in pairs}
    others = {link: ids for ids, link in net.pairs if link not in seen and max(ids) < parties}
    return pairs + [
        probe_switch(link, 2)[0].model_copy(update={"parties": ids}) for link, ids in others.items()
    ]


def remedy(problem: str, settings: Path = Path("/proc/sys")) -> str:
    if "not found" in problem:
        return "install iproute2"
    for name, forbids, allows in _SETTINGS:
        path = settings / name.replace(".", "/")
        if path.exists() and path.read_text().strip() == forbids:
            return f"`sudo sysctl -w {name}={allows}` allows it"
    return _IN_A_CONTAINER


@cache
def obstacle() -> str | None:
    """Why this machine cannot, and what would let it.

    It tries the whole, since Ubuntu lets a user namespace be made and then denies it a veth pair.
    """
    try:
        with ExitStack() as cleanup:
            RunningSwitch(switch_for(NO_NET, [0]), cleanup)
    except UsageError as error:
        return str(error)
    except OSError as error:
        problem = explain(error)
        return f"needs a network namespace for each party ({problem}); {remedy(problem)}"
    return None
