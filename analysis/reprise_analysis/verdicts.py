"""Sets each printed figure beside ours, and judges the pair."""

import shlex
from dataclasses import dataclass
from typing import Literal

from reprise_analysis import wording
from reprise_analysis.estimates import Estimate
from reprise_analysis.evidence import LINK_OPTIONS, Absent, Evidence, conditions
from reprise_analysis.models.paper import Basis, Figure, Setting
from reprise_analysis.models.run import Run
from reprise_analysis.results import CaseResult

Verdict = Literal["match", "better", "worse", "different", "shown", "not-comparable", "not-run"]

SIZE_TOLERANCE = 0.1
SPEED_FACTOR = 1.5
ACCURACY_POINTS = 0.3
# Keeps a value that is exactly on a limit inside it, whatever the rounding.
_SLACK = 1e-9


@dataclass(frozen=True)
class Judgement:
    figure: Figure
    verdict: Verdict
    value: Estimate | None
    reasons: list[str]
    command: str
    # Why ours is not the paper's, where the paper's folder says.
    cause: str = ""
    # Other values of ours that belong beside this one, each with its label.
    asides: tuple[str, ...] = ()

    @property
    def explanation(self) -> str:
        needs_one = self.verdict in ("different", "worse")
        return self.cause or ("no cause is given" if needs_one else "")

    @property
    def basis(self) -> Basis | Literal["none"]:
        return self.figure.basis if self.value else "none"

    @property
    def ratio(self) -> float | None:
        """Ours over the paper's value, or over its correction if it was misprinted."""
        paper = self.figure.judged_value or self.figure.value
        return self.value.mean / paper if self.value else None


def compare(figure: Figure, measured: float) -> Verdict:
    """The verdict from the two numbers alone."""
    paper = figure.judged_value
    if paper is None:
        return "shown"
    if figure.kind == "accuracy":
        low, high = paper - ACCURACY_POINTS, paper + ACCURACY_POINTS
    elif figure.kind == "size":
        low, high = paper * (1 - SIZE_TOLERANCE), paper * (1 + SIZE_TOLERANCE)
    else:
        low, high = paper / SPEED_FACTOR, paper * SPEED_FACTOR
    # A size does not depend on the machine, so only other work can improve on it.
    good: Verdict = "different" if figure.kind == "size" else "better"
    if measured > high * (1 + _SLACK):
        return good if figure.better == "higher" else "worse"
    # The paper's true value may be anywhere under its bound, so nothing is known to beat it.
    if measured < low * (1 - _SLACK) and not figure.bound:
        return "worse" if figure.better == "higher" else good
    return "match"


def is_same_work(a: Figure, b: Figure) -> bool:
    """Whether two figures measure the same phases of one case, on whatever link."""

    def work(figure: Figure) -> tuple[str, dict[str, Setting]]:
        return figure.experiment, {k: v for k, v in figure.case.items() if k not in LINK_OPTIONS}

    return work(a) == work(b) and not (a.phases and b.phases and set(a.phases).isdisjoint(b.phases))


def judge(figure: Figure, evidence: Evidence, unlike: Figure | None = None) -> Judgement:
    """`unlike` is a size which shows that this figure's work is not the paper's."""
    seen = evidence.observe_one(figure)
    command = _command(figure, seen.result, evidence.run)
    if isinstance(seen, Absent):
        return Judgement(figure, "not-run", None, [seen.reason], command)

    verdict = compare(figure, seen.value.mean)
    is_other_work = figure.different or (unlike is not None and verdict != "shown")
    if is_other_work:
        verdict = "different"
    notes = conditions(seen.result, figure.kind)
    objections = evidence.objections(figure, seen.result, figure.kind)
    crowding = seen.result.crowding
    if not objections and verdict == "worse" and figure.kind == "speed" and crowding:
        objections = [f"slower than the paper, but {crowding}"]
        notes.remove(crowding)
    if objections:
        verdict = "not-comparable"
    elif not is_other_work and len({compare(figure, end) for end in seen.value.span}) > 1:
        notes.append("the interval reaches into another verdict")
    if figure.judged_value not in (None, figure.value):
        notes.append(f"judged against {figure.judged_value:g}, correcting a misprint")
    if figure.basis != "measured":
        notes.append(f"{figure.basis}: {figure.model}")
    if unlike and is_other_work and not figure.different:
        notes.append("the size of this work is not the paper's")
    explained = is_other_work or verdict in ("different", "worse", "shown")
    cause = (figure.cause or (unlike.cause if unlike else "")) if explained else ""
    return Judgement(figure, verdict, seen.value, objections + notes, command, cause)


def _command(figure: Figure, result: CaseResult | None, run: Run) -> str:
    """Repeats this measurement, or for a figure with no case, asks for it in full."""
    folder = run.plan.folders.get(figure.paper)
    name = f"{folder}:{figure.id}" if folder else figure.id
    words = ["reprise", "run", name, "--profile", run.plan.profile if result else "paper"]
    for key, value in run.plan.overrides.items():
        if result and key in result.options:
            is_net = key == "net"
            words += ["--net", str(value)] if is_net else ["--set", wording.settings({key: value})]
    if result and run.plan.repeat:
        words += ["--repeat", str(run.plan.repeat)]
    if run.manifest.on != "local":
        words += ["--on", run.manifest.on]
    if result and result.case.packed:
        words.append("--pack")
    return shlex.join(words)
