"""Link settings, and the measurement that shows whether a link is what was asked for."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from reprise import terminal
from reprise.errors import RepriseError, SetbackError, UsageError
from reprise.options import arguments
from reprise.program import Program
from reprise.runner.job import Launch
from reprise.runner.sweep import Outcome, run_once
from reprise_analysis.models.party import PARTY_ROLE
from reprise_analysis.models.run import LinkMeasurement, PairMeasurement

PROBE_TASK = "net.probe"
TRIES = 3
# Before a second round of tries, if there is no other work to do meanwhile.
PAUSE_SECONDS = 2
MOST_PARTIES_MEASURED_IN_FULL = 4
TOLERANCE = 0.10
RTT_TOLERANCE_MS = 0.2

_QUANTITY = r"([0-9]{1,9}(?:\.[0-9]+)?)"
_CUSTOM = re.compile(rf"{_QUANTITY}(us|ms|s),{_QUANTITY}([kmg])(?:bit|bit/s|bps)")
_MILLISECONDS = {"us": 1e-3, "ms": 1.0, "s": 1e3}
_MEGABITS = {"k": 1e-3, "m": 1.0, "g": 1e3}


class ProbeError(RepriseError):
    """The probe gave no measurement."""


@dataclass(frozen=True)
class Net:
    name: str
    rtt_ms: float | None = None
    bandwidth_mbit: float | None = None


NO_NET = Net("none")
_PRESETS = {net.name: net for net in (NO_NET, Net("lan", 0.5, 2000), Net("wan", 20, 500))}


def parse_net(spec: str) -> Net:
    """Gives every spelling of a custom link the same name."""
    compact = "".join(spec.lower().split())
    if compact in _PRESETS:
        return _PRESETS[compact]
    found = _CUSTOM.fullmatch(compact)
    if not found:
        raise UsageError(
            "net must be none, lan, wan, or a round trip and a bandwidth such as 20ms,500Mbit, "
            f"not {spec!r}"
        )
    rtt = float(found[1]) * _MILLISECONDS[found[2]]
    bandwidth = float(found[3]) * _MEGABITS[found[4]]
    if rtt > 10_000 or not 0.01 <= bandwidth <= 1e6:
        raise UsageError(f"net needs 0 to 10s and 10kbit to 1000Gbit, not {spec!r}")
    return Net(f"{rtt:.12g}ms,{bandwidth:.12g}Mbit", rtt, bandwidth)


def _deviations(
    net: Net, pairs: Sequence[PairMeasurement], only_slower: bool = False
) -> Iterator[str]:
    for pair in pairs:
        for what, unit, measured, wanted, floor, slower in (
            ("round trip", "ms", pair.rtt_ms, net.rtt_ms, RTT_TOLERANCE_MS, 1),
            ("bandwidth", "Mbit/s", pair.bandwidth_mbit, net.bandwidth_mbit, 0, -1),
        ):
            if wanted is None:
                continue
            excess = slower * (measured - wanted) if only_slower else abs(measured - wanted)
            if excess > max(TOLERANCE * wanted, floor):
                yield (
                    f"the {what} between parties {pair.parties[0]} and {pair.parties[1]} "
                    f"was {measured:.4g} {unit}, not {wanted:g}"
                )


def shortfall(net: Net, own: Sequence[PairMeasurement]) -> str | None:
    """Why no shaping can make `net` out of the hosts' own link."""
    return next(_deviations(net, own, only_slower=True), None)


def best_of(tries: Sequence[PairMeasurement]) -> list[PairMeasurement]:
    """What each pair's link can do: a busy host only ever makes it seem slower."""
    return [
        PairMeasurement(
            parties=parties,
            rtt_ms=min(each.rtt_ms for each in tries if each.parties == parties),
            bandwidth_mbit=max(each.bandwidth_mbit for each in tries if each.parties == parties),
        )
        for parties in dict.fromkeys(each.parties for each in tries)
    ]


def beyond(net: Net, own: Sequence[PairMeasurement]) -> Net:
    """What to add to the hosts' own link, which has a round trip already, to make `net`."""
    rtt = (net.rtt_ms or 0) - min((pair.rtt_ms for pair in own), default=0)
    rtt = rtt if rtt > RTT_TOLERANCE_MS / 2 else 0
    return parse_net(f"{rtt:.3f}ms,{net.bandwidth_mbit:.6f}Mbit")


def _pairs(records: Sequence[dict[str, Any]]) -> list[PairMeasurement]:
    try:
        return [
            PairMeasurement(
                parties=(link["from"], link["to"]),
                rtt_ms=link["rtt_ms"],
                bandwidth_mbit=link["bandwidth_mbit"],
            )
            for record in records
            for link in record.get("details", {}).get("links", [])
        ]
    except (KeyError, TypeError, ValueError) as error:
        raise ProbeError("its list of links is malformed") from error


def probe(program: Program, net: Net, parties: int) -> list[PairMeasurement]:
    """On one machine all pairs are alike, and the 120 of sixteen parties would take minutes."""
    task = program.find_task(PROBE_TASK)
    can_sample = task is not None and any(each.name == "neighbours" for each in task.options)
    neighbours = can_sample and parties > MOST_PARTIES_MEASURED_IN_FULL
    command = [*program.command, PROBE_TASK, *arguments({"parties": parties, "net": net.name})]
    command += ["--neighbours"] if neighbours else []
    cwd = str(program.cwd) if program.cwd else None
    outcome = run_once(Launch(command, [PARTY_ROLE] * parties, cwd=cwd), PROBE_TASK)
    return pairs_of(outcome, parties, neighbours)


def pairs_of(outcome: Outcome, parties: int, neighbours: bool = False) -> list[PairMeasurement]:
    if outcome.failure and outcome.failure.is_setback and not outcome.is_void:
        raise SetbackError(f"the link cannot be measured: {outcome.failure.message}")
    if outcome.failure:
        raise ProbeError(outcome.failure.message.partition("\n")[0])
    pairs = _pairs(outcome.records)
    if len(pairs) != (parties - 1 if neighbours else parties * (parties - 1) // 2):
        raise ProbeError(f"it measured {len(pairs)} pairs among {parties} parties")
    return pairs


def measure(
    net: Net, parties: int, try_once: Callable[[], list[PairMeasurement]]
) -> LinkMeasurement:
    """Tries until every pair is within tolerance. Each try is judged whole."""
    link = LinkMeasurement(
        net=net.name,
        parties=parties,
        shaping="none" if net == NO_NET else "emulated",
        wanted_rtt_ms=net.rtt_ms,
        wanted_bandwidth_mbit=net.bandwidth_mbit,
        tries=0,
    )
    while link.tries == 0 or (link.problem and link.tries < TRIES):
        link.tries += 1
        try:
            link.pairs = try_once()
            link.problem = next(_deviations(net, link.pairs), None)
        except ProbeError as error:
            link.pairs, link.problem = [], f"{PROBE_TASK} failed: {error}"
    # An unshaped link has nothing to be off from.
    link.ok = link.problem is None or net == NO_NET
    return link


def measure_again(
    missed: LinkMeasurement, once: Callable[[], LinkMeasurement], pause: bool = True
) -> LinkMeasurement:
    """What keeps a machine busy for three tries has often passed a little later."""
    if pause:
        time.sleep(PAUSE_SECONDS)
    link = once()
    link.tries += missed.tries
    return link


def close(link: LinkMeasurement, cases: Sequence[str], after: LinkMeasurement) -> None:
    """Notes which cases ran on the link, and how it was after them."""
    link.cases += cases
    link.pairs_after, link.problem_after = after.pairs, after.problem


def warn(link: LinkMeasurement) -> None:
    if link.problem:
        where = f"{link.experiment}: " if link.experiment else ""
        effect = "" if link.ok else ", so its times are not comparable"
        message = f"net={link.net} after {link.tries} tries: {link.problem}{effect}"
        terminal.warn(f"{where}{message}")
