"""Finds the first commit at which something is worse than at a good one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from reprise import terminal
from reprise.errors import BuildError
from reprise.git import git
from reprise.regression.interleaving import Referee
from reprise_analysis.models.run import Run
from reprise_analysis.regression.comparison import Comparison, Row

Finding = Literal["good", "bad", "skipped", "in doubt"]

# After this many steps that time could not decide, more would do no better.
_MOST_IN_DOUBT = 3


def worse_rows(ends: Comparison, good: Run) -> list[Row]:
    """What to look for. A failure counts only if it is new, and nothing else is worse."""
    sound = {case.id for case in good.plan.cases if good.samples(case)}
    return ends.having("regressed") or [row for row in ends.having("failed") if row.case in sound]


def referee_for(worse: list[Row], ends: Referee) -> Referee:
    """A small step is best told at half its height, and an exact count needs only one pair."""
    ratios = (row.ratio[0] for row in worse if row.ratio)
    halves = [max(ratio, 1 / ratio) ** 0.5 - 1 for ratio in ratios]
    is_exact = all(row.is_exact for row in worse)
    return replace(
        ends,
        threshold=min([ends.threshold, *halves]),
        is_hasty=True,
        fewest_pairs=1 if is_exact else ends.fewest_pairs,
        targets=frozenset((row.case, row.metric) for row in worse),
    )


def finding_of(step: Comparison, worse: list[Row]) -> Finding:
    if worse[0].verdict == "failed":
        is_known = not step.having("not-compared")
        return "bad" if step.having("failed") else "good" if is_known else "in doubt"
    if step.having("regressed"):
        return "bad"
    cleared = {(row.case, row.metric) for row in step.having("same", "improved")}
    if all((row.case, row.metric) in cleared for row in worse):
        return "good"
    return "skipped" if step.having("failed") else "in doubt"


@dataclass(frozen=True)
class Bisection:
    top: Path
    # Measures a commit against the good end. Raises BuildError.
    test: Callable[[str], Finding]

    def subject(self, commit: str) -> str:
        return git(self.top, "log", "-1", "--no-show-signature", "--format=%h %s", commit, "--")

    def _suspects(self, good: list[str], bad: str) -> list[str]:
        """Those that would best halve the rest come first."""
        lines = git(self.top, "rev-list", "--bisect-all", bad, "--not", *good, "--").split("\n")
        return [line.split()[0] for line in lines]

    def narrow(self, good_end: str, bad: str) -> list[str]:
        """The commits that may be the first bad one, oldest first."""
        good = [good_end]
        passed: dict[str, Finding] = {}
        while list(passed.values()).count("in doubt") < _MOST_IN_DOUBT:
            suspects = self._suspects(good, bad)
            commit = next((each for each in suspects if each != bad and each not in passed), None)
            if commit is None:
                break
            terminal.say(f"{len(suspects)} commits are left; trying {self.subject(commit)}")
            try:
                finding = self.test(commit)
            except BuildError as error:
                terminal.say(str(error), "yellow")
                finding = "skipped"
            terminal.show(f"{finding}: {self.subject(commit)}")
            if finding == "good":
                good.append(commit)
            elif finding == "bad":
                bad = commit
            else:
                passed[commit] = finding
        return git(
            self.top, "rev-list", "--topo-order", "--reverse", bad, "--not", *good, "--"
        ).split()
