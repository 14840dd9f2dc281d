"""Lets a smaller case stand in for one that did not run, and says how well that did elsewhere."""

from reprise_analysis import wording
from reprise_analysis.evidence import Evidence, Observed
from reprise_analysis.models.paper import Figure, Paper, Projection


def _comparable(figure: Figure, evidence: Evidence) -> float | None:
    seen = evidence.observe_one(figure)
    if isinstance(seen, Observed) and not evidence.objections(figure, seen.result, figure.kind):
        return seen.value.mean
    return None


def _check(projection: Projection, like: Figure, paper: Paper, evidence: Evidence) -> str:
    """Holds the model against the figures of the same kind for which both cases ran."""
    ratios = [
        projected / measured
        for figure in paper.matching(projection.figures)
        if figure.kind == like.kind
        and (measured := _comparable(figure, evidence))
        and (projected := _comparable(projection.stand_in(figure), evidence)) is not None
    ]
    if not ratios:
        return "this run did not check the model"
    ends = dict.fromkeys(f"{ratio:.2f}" for ratio in (min(ratios), max(ratios)))
    checked = wording.count(len(ratios), "measured figure")
    return f"checked on {checked}, it gave {' to '.join(ends)} times the measurement"


def best_source(figure: Figure, paper: Paper, evidence: Evidence) -> Figure:
    """The figure itself, or its projection. A case that failed is never covered up."""
    projection = paper.projection_of(figure)
    own = evidence.observe_one(figure).result
    if projection is None or (own and (own.samples or own.failure)):
        return figure
    stand_in = projection.stand_in(figure)
    if not isinstance(evidence.observe_one(stand_in), Observed):
        return figure
    model = f"{projection.model}; {_check(projection, figure, paper, evidence)}"
    return stand_in.model_copy(update={"model": model})
