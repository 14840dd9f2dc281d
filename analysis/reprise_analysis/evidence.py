"""Finds the cases behind a figure, claim or series, and what stands against comparing them."""

from dataclasses import dataclass

from reprise_analysis import wording
from reprise_analysis.estimates import Estimate
from reprise_analysis.models.paper import Kind, Measure, depends_on_machine
from reprise_analysis.models.party import as_typed
from reprise_analysis.models.run import Run
from reprise_analysis.results import CaseResult, MissingMetricError

SMOKE = "the smoke profile runs at toy size and is never judged"
LINK_OPTIONS = ("net", "tls")


@dataclass(frozen=True)
class Absent:
    """No value, and why. `result` is the case that should have given one, if it was planned."""

    reason: str
    result: CaseResult | None = None


@dataclass(frozen=True)
class Observed:
    value: Estimate
    result: CaseResult


class Evidence:
    """A run's results. `errors` gathers the numbers that were asked for and not recorded."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.results = [CaseResult(run, case) for case in run.plan.cases]
        self.errors: dict[str, None] = {}

    @property
    def mixtures(self) -> list[str]:
        return [
            f"The times of {result.label} are not comparable: {result.mixture}."
            for result in self.results
            if result.mixture
        ]

    @property
    def silences(self) -> list[str]:
        return [
            f"{result.label} gets no verdict: {result.link.silence}."
            for result in self.results
            if result.link.silence
        ]

    def of(self, experiment: str) -> list[CaseResult]:
        return [result for result in self.results if result.case.experiment == experiment]

    def cases(self, measure: Measure) -> list[CaseResult]:
        """The cases selected, or else those that an override put in their place."""
        results = self.of(measure.experiment)
        kept = {k: v for k, v in measure.case.items() if k not in self.run.plan.overrides}
        exact = [result for result in results if result.case.has(measure.case)]
        return exact or [result for result in results if result.case.has(kept)]

    def observe(self, measure: Measure, result: CaseResult) -> Observed | Absent:
        if result.absence:
            return Absent(result.absence, result)
        try:
            return Observed(result.measure(measure), result)
        except MissingMetricError as error:
            self.errors[f"{result.label}: {error}"] = None
            return Absent(f"error: {error}", result)

    def observe_all(self, measure: Measure) -> list[Observed | Absent]:
        observations = [self.observe(measure, result) for result in self.cases(measure)]
        return observations or [Absent(self.why_unplanned(measure))]

    def observe_one(self, measure: Measure) -> Observed | Absent:
        first, *others = self.observe_all(measure)
        if others:
            return Absent(f"{len(others) + 1} cases of {measure.experiment} fit, and one must")
        return first

    def why_unplanned(self, measure: Measure) -> str:
        experiment = self.run.plan.experiment(measure.experiment)
        if experiment and experiment.not_run:
            return experiment.not_run
        if not self.of(measure.experiment):
            return f"{measure.experiment} is not part of this run"
        return f"this run of {measure.experiment} has no case with {wording.settings(measure.case)}"

    def objections(self, measure: Measure, result: CaseResult, kind: Kind) -> list[str]:
        """Why this value cannot be held against the paper."""
        if self.run.plan.profile == "smoke":
            return [SMOKE, *differences(measure, result, kind)]
        problem = result.time_problem if depends_on_machine(kind) else result.link.silence
        return differences(measure, result, kind) + ([problem] if problem else [])


def differences(measure: Measure, result: CaseResult, kind: Kind) -> list[str]:
    """The options that the paper fixes and this case did not keep."""
    # A size names a link only to select one of several equal cases.
    fixed = {
        key: value
        for key, value in measure.case.items()
        if depends_on_machine(kind) or key not in LINK_OPTIONS
    }
    if "variant" in result.options:
        fixed["variant"] = "paper"
    found = []
    for key, value in (fixed | measure.pins).items():
        if (key, value, result.case.net) == ("net", result.experiment.own_link_is, "none"):
            continue
        if not result.case.has({key: value}):
            ours = as_typed(result.options[key]) if key in result.options else "not set"
            found.append(f"{key} is {ours} here and {as_typed(value)} in the paper")
    return found


def conditions(result: CaseResult, kind: Kind) -> list[str]:
    """What a reader must know about a value of this kind."""
    machine = [result.crowding, result.packing, result.shaping, result.drift]
    return [note for note in machine if note and depends_on_machine(kind)] + result.caveats
