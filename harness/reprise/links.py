"""Link settings, and the measurement that shows whether a link is what was asked for."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from reprise import terminal
from reprise.errors import RepriseError, SetbackError, UsageError
from reprise.options import arguments
from reprise.program import Program
from reprise.runner.job import Launch, Switch
from reprise.runner.sweep import Outcome, run_once
from reprise_analysis.models.party import PARTY_ROLE, Options
from reprise_analysis.models.run import Case, LinkMeasurement, PairMeasurement

PROBE_TASK = "net.probe"
TRIES = 3
# Before a second round of tries, if there is no other work to do meanwhile.
PAUSE_SECONDS = 2
MOST_PARTIES_MEASURED_IN_FULL = 4
TOLERANCE = 0.10
RTT_TOLERANCE_MS = 0.2

_QUANTITY = r"([0-9]{1,9}(?:\.[0-9]+)?)"
_LOSSY = re.compile(rf"(.+),{_QUANTITY}%(?:loss)?")
_MOST_LOSS_PERCENT = 50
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
    loss_percent: float = 0
    # Of a links file, in place of those: each pair of ids, the lower first, and its link.
    pairs: tuple[tuple[tuple[int, int], "Net"], ...] = ()

    @property
    def is_file(self) -> bool:
        return self.name.lower().endswith(".toml")

    @property
    def can_be_emulated(self) -> bool:
        """A program's own emulation knows no loss, and has one link for all."""
        return not (self.is_file or self.loss_percent)

    def between(self, a: int, b: int) -> "Net":
        return dict(self.pairs)[min(a, b), max(a, b)] if self.is_file else self

    def changed(self, change: Callable[[tuple[int, int] | None, "Net"], "Net"]) -> "Net":
        """`change` is given the pair, or None for a link that all pairs have."""
        if not self.is_file:
            return change(None, self)
        return replace(self, pairs=tuple((ids, change(ids, net)) for ids, net in self.pairs))


NO_NET = Net("none")
_PRESETS = {net.name: net for net in (NO_NET, Net("lan", 0.5, 2000), Net("wan", 20, 500))}


def parse_net(spec: str) -> Net:
    """Gives every spelling of a custom link the same name."""
    compact = "".join(spec.lower().split())
    if compact in _PRESETS:
        return _PRESETS[compact]
    if compact.endswith(".toml"):
        return Net(spec)
    if (lossy := _LOSSY.fullmatch(compact)) and "%" not in lossy[1]:
        return _with_loss(parse_net(lossy[1]), float(lossy[2]))
    found = _CUSTOM.fullmatch(compact)
    if not found:
        raise UsageError(
            "net must be none, lan, wan, or a round trip and a bandwidth such as 20ms,500Mbit, "
            f"not {spec!r}. A loss may follow, as in 20ms,500Mbit,0.5%, and a .toml file may give "
            "each pair a link"
        )
    rtt = float(found[1]) * _MILLISECONDS[found[2]]
    bandwidth = float(found[3]) * _MEGABITS[found[4]]
    if rtt > 10_000 or not 0.01 <= bandwidth <= 1e6:
        raise UsageError(f"net needs 0 to 10s and 10kbit to 1000Gbit, not {spec!r}")
    return Net(f"{rtt:.12g}ms,{bandwidth:.12g}Mbit", rtt, bandwidth)


def _with_loss(net: Net, percent: float) -> Net:
    if net.rtt_ms is None or percent > _MOST_LOSS_PERCENT:
        raise UsageError(f"net needs a link before its loss, of {_MOST_LOSS_PERCENT}% at most")
    name = f"{net.rtt_ms:.12g}ms,{net.bandwidth_mbit:.12g}Mbit,{percent:.9f}".rstrip("0")
    return replace(net, name=f"{name.rstrip('.')}%", loss_percent=percent) if percent else net


def net_of(case: Case) -> Net:
    pairs = ((pair.partition("-"), parse_net(name)) for pair, name in case.links.items())
    return replace(
        parse_net(case.net), pairs=tuple(((int(a), int(b)), net) for (a, _, b), net in pairs)
    )


def _deviations(
    net: Net, pairs: Sequence[PairMeasurement], only_slower: bool = False
) -> Iterator[str]:
    for pair in pairs:
        link = net.between(*pair.parties)
        # With loss, TCP cannot show all of the bandwidth.
        least = (link.bandwidth_mbit or 0) if link.loss_percent and not only_slower else 0
        bandwidth = max(pair.bandwidth_mbit, least)
        for what, unit, measured, wanted, floor, slower in (
            ("round trip", "ms", pair.rtt_ms, link.rtt_ms, RTT_TOLERANCE_MS, 1),
            ("bandwidth", "Mbit/s", bandwidth, link.bandwidth_mbit, 0, -1),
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

    def rest(ids: tuple[int, int] | None, link: Net) -> Net:
        trips = (pair.rtt_ms for pair in own if ids in (None, pair.parties))
        rtt = (link.rtt_ms or 0) - min(trips, default=0)
        rtt = rtt if rtt > RTT_TOLERANCE_MS / 2 else 0
        return parse_net(f"{rtt:.3f}ms,{link.bandwidth_mbit:.6f}Mbit,{link.loss_percent:.9f}%")

    return net.changed(rest)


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


def probe(
    program: Program, net: Net, parties: int, switch: Switch | None = None
) -> list[PairMeasurement]:
    """On one machine all pairs work alike, and the 120 of sixteen parties would take minutes."""
    task = program.find_task(PROBE_TASK)
    offered = {each.name for each in task.options} if task else set()
    neighbours = "neighbours" in offered and parties > MOST_PARTIES_MEASURED_IN_FULL
    settings: Options = {"parties": parties, "neighbours": neighbours}
    among = parties
    if neighbours and "among" in offered and not net.is_file:
        settings["among"] = among = MOST_PARTIES_MEASURED_IN_FULL
    settings |= {"tls": "off"} if switch else {"net": net.name}
    command = [*program.command, PROBE_TASK, *arguments(settings)]
    cwd = str(program.cwd) if program.cwd else None
    launch = Launch(command, [PARTY_ROLE] * parties, cwd=cwd, switch=switch)
    return pairs_of(run_once(launch, PROBE_TASK), among, neighbours)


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
