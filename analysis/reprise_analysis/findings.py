"""Everything that a run says about one paper."""

from collections import Counter
from dataclasses import dataclass, replace

from reprise_analysis import wording
from reprise_analysis.claims import Finding, decide
from reprise_analysis.evidence import Evidence, Observed
from reprise_analysis.models.paper import Figure, Paper
from reprise_analysis.projections import best_source
from reprise_analysis.verdicts import Judgement, is_same_work, judge


@dataclass(frozen=True)
class PaperFindings:
    paper: Paper
    figures: list[Judgement]
    claims: list[Finding]

    def with_basis(self, basis: str) -> list[Judgement]:
        return [each for each in self.figures if each.basis == basis]

    @property
    def claim_tally(self) -> str:
        statuses = Counter(finding.status for finding in self.claims)
        text = f"{statuses['holds']} of {wording.count(len(self.claims), 'claim')} hold"
        return text + (f", {statuses['fails']} failed" if statuses["fails"] else "")

    @property
    def unmeasured_tally(self) -> list[str]:
        """Projected and analytic figures, which are never counted as measured."""
        groups = {basis: self.with_basis(basis) for basis in ("projected", "analytic")}
        return [
            f"{len(group)} {basis} ({tally(group)})" for basis, group in groups.items() if group
        ]

    @property
    def headline(self) -> str:
        measured = self.with_basis("measured")
        first = f"{len(measured)} of {wording.count(len(self.figures), 'figure')} measured"
        if measured:
            first += f" ({tally(measured)})"
        return f"{self.paper.name}: " + "; ".join([first, *self.unmeasured_tally, self.claim_tally])


def tally(judgements: list[Judgement]) -> str:
    counts = Counter(each.verdict for each in judgements)
    parts = [f"{counts['match']} matched", f"{counts['better']} better", f"{counts['worse']} worse"]
    if counts["different"]:
        parts.append(f"{counts['different']} different")
    if counts["shown"]:
        parts.append(f"{counts['shown']} shown")
    if counts["not-comparable"]:
        parts.append(f"{counts['not-comparable']} not comparable")
    return ", ".join(parts)


def _asides(figure: Figure, paper: Paper, evidence: Evidence) -> tuple[str, ...]:
    texts = []
    for aside in paper.asides:
        if aside.applies_to(figure):
            seen = evidence.observe_one(aside.measure_for(figure))
            value = wording.mean_and_interval(seen.value) if isinstance(seen, Observed) else ""
            texts.append(f"{aside.label}: {value or 'not run'}")
    return tuple(texts)


def examine(paper: Paper, evidence: Evidence) -> PaperFindings:
    def judged(figure: Figure, unlike: Figure | None = None) -> Judgement:
        return judge(best_source(figure, paper, evidence), evidence, unlike)

    sizes = {each.id: judged(each) for each in paper.figures if each.kind == "size"}
    unlike = [
        each for each in paper.figures if each.id in sizes and sizes[each.id].verdict == "different"
    ]
    judgements = []
    for figure in paper.figures:
        alike = (size for size in unlike if figure.kind == "speed" and is_same_work(size, figure))
        judgement = sizes.get(figure.id) or judged(figure, next(alike, None))
        judgements.append(replace(judgement, asides=_asides(figure, paper, evidence)))
    return PaperFindings(paper, judgements, [decide(claim, evidence) for claim in paper.claims])
