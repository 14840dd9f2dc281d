"""What was observed of the link that a case ran on. A label here says no more than that."""

from dataclasses import dataclass
from statistics import fmean

from reprise_analysis import wording
from reprise_analysis.models.run import Case, Experiment, LinkMeasurement, Repetition

_PAYLOAD = "network.bytes_sent_total"
_IDLE = "switch.idle_parties"
_LATENESS = "switch.late_seconds"
# A mean lateness is worth a note from this share of the round trip, and from this many ms.
_LATE_SHARE, _LATE_MS = 0.05, 0.1


@dataclass(frozen=True)
class LinkFacts:
    case: Case
    experiment: Experiment
    samples: list[Repetition]
    # All of the run's.
    measurements: list[LinkMeasurement]

    @property
    def _own(self) -> list[LinkMeasurement]:
        """Those of this link. The case's own, if it has any."""
        key = self.case.net, self.case.parties
        alike = [link for link in self.measurements if (link.net, link.parties) == key]
        return [link for link in alike if self.case.id in link.cases] or alike

    @property
    def silence(self) -> str | None:
        """Says so if parties that should have talked over the link were not seen to."""
        case = self.case
        counts = [each.observed.get(_PAYLOAD) for each in self.samples]
        should_talk = case.net != "none" or (case.isolated and case.parties > 1)
        if should_talk and 0 in counts:
            return f"the parties sent nothing through the link ({case.net})"
        idle = max((each.observed.get(_IDLE, 0) for each in self.samples), default=0)
        if should_talk and idle:
            who = wording.count(int(idle), "party", "parties")
            return f"{who} neither sent nor got anything through the link ({case.net})"
        if case.net != "none" and self.experiment.is_bare and None in counts:
            return f"no traffic was seen on the link ({case.net}), as the hosts did not count it"
        return None

    @property
    def shaping(self) -> str | None:
        """Says so if the link was not the machines' own."""
        case = self.case
        if case.net == "none" or self.silence:
            return None
        links = [record.link for each in self.samples for record in each.records if record.link]
        method = links[0].shaping if links else "shaped"
        if case.isolated:
            method = "tc" if case.hosts else "the switch"
        how = method if method in ("emulated", "shaped") else f"shaped by {method}"
        return f"the link ({case.net}) was {how}"

    @property
    def tls(self) -> str:
        """Nobody looks at what a bare command sends."""
        return "unknown" if self.experiment.is_bare else str(self.case.options.get("tls", "off"))

    @property
    def problem(self) -> str | None:
        if self.silence or all(each.link_ok for each in self.samples):
            return self.silence
        problems = [link.problem for link in self._own if link.problem]
        return "the link was out of tolerance" + (f": {problems[-1]}" if problems else "")

    @property
    def drift(self) -> str | None:
        """Says so if the link, in tolerance before the case, was not during it or after it."""
        for link in self._own:
            if link.ok and link.problem_after and self.case.id in link.cases:
                return f"afterwards, {link.problem_after}"
        trips = [pair.rtt_ms for link in self._own for pair in link.pairs]
        if self.shaping and trips and self.samples:
            late = 1e3 * fmean(each.observed.get(_LATENESS, 0) for each in self.samples)
            if late > max(_LATE_SHARE * min(trips), _LATE_MS):
                return f"the busy switch added {wording.number(late, 2)} ms to the average packet"
        return None
