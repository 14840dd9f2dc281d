"""Two plain sentences on each paper: what reproduces, and what does not."""

from reprise_analysis import wording
from reprise_analysis.findings import PaperFindings
from reprise_analysis.render.document import Facts
from reprise_analysis.verdicts import Judgement

_MOST_SOURCES = 4


def _figures(judgements: list[Judgement], noun: str, one: str, several: str) -> list[str]:
    """Such as "3 sizes match (Table 4)", or nothing."""
    if not judgements:
        return []
    sources = list(dict.fromkeys(each.figure.source for each in judgements))
    if len(sources) > _MOST_SOURCES:
        sources[_MOST_SOURCES - 1 :] = ["others"]
    verb = one if len(judgements) == 1 else several
    return [f"{wording.count(len(judgements), noun)} {verb} ({wording.listed(sources)})"]


def _claims(findings: PaperFindings, status: str, one: str, several: str) -> list[str]:
    amount = sum(finding.status == status for finding in findings.claims)
    verb = one if amount == 1 else several
    return [f"{amount} of {wording.count(len(findings.claims), 'claim')} {verb}"] if amount else []


def _summary(findings: PaperFindings) -> str:
    def judged(verdict: str, kind: str = "") -> list[Judgement]:
        return [
            each
            for each in findings.figures
            if each.verdict == verdict and kind in ("", each.figure.kind)
        ]

    good = _figures(judged("match", "size"), "size", "matches", "match")
    good += _figures(judged("match", "speed"), "speed", "matches", "match")
    good += _figures(judged("match", "accuracy"), "accuracy figure", "matches", "match")
    good += _figures(
        judged("better"), "figure", "is better on this machine", "are better on this machine"
    )
    good += _claims(findings, "holds", "holds", "hold")
    other = "other work than the paper's"
    bad = _figures(judged("different"), "figure", f"measures {other}", f"measure {other}")
    bad += _figures(judged("worse"), "figure", "is worse", "are worse")
    bad += _claims(findings, "fails", "fails", "fail")
    return " ".join(
        [
            f"{wording.listed(good)}." if good else "Nothing is shown to reproduce.",
            f"But {wording.listed(bad)}." if bad else "Nothing judged disagrees with the paper.",
        ]
    )


def summaries(papers: list[PaperFindings]) -> Facts:
    return Facts([(findings.paper.name, _summary(findings)) for findings in papers])
