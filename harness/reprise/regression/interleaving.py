"""Lets two versions take turns at each case, until it is decided or time is up."""

import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from statistics import fmean

from reprise import terminal
from reprise.planning import Schedule, Sweep
from reprise.run_folder import RunFolder, open_folder
from reprise_analysis.models.run import TIME_WAS_UP, Case, Repetition, Run, read_repetitions
from reprise_analysis.regression.comparison import Comparison, Row, compare_runs
from reprise_analysis.regression.significance import LOOKS

# Carries out a schedule, and may stop early at a time on the monotonic clock.
Launcher = Callable[[Schedule, RunFolder, float], None]

# One pair first: it finds crashes, and shows what the case costs.
_STEPS = (1, *LOOKS)
# A round takes the cases whose next step costs at most this many times the cheapest one's.
_SPREAD = 4
_ALWAYS_CHEAP_SECONDS = 5.0


@dataclass(frozen=True)
class Referee:
    """Judges two runs, and says when a case has been repeated enough."""

    threshold: float
    # A case stops at its first regression, and leaves its other metrics as they stand.
    is_hasty: bool = True
    # Bytes that differ after one pair may differ by chance, so they too wait for a first look.
    fewest_pairs: int = LOOKS[0]
    # The only cases and metrics to look at, or globs of the only metrics.
    targets: frozenset[tuple[str, str]] | None = None
    globs: Sequence[str] = ()

    def wants(self, case_id: str) -> bool:
        return self.targets is None or any(case == case_id for case, _ in self.targets)

    def _matters(self, row: Row) -> bool:
        is_named = not self.globs or any(fnmatchcase(row.metric, glob) for glob in self.globs)
        return is_named and (self.targets is None or (row.case, row.metric) in self.targets)

    def judge(self, base: Run, new: Run) -> Comparison:
        return compare_runs(base, new, self.threshold, matters=self._matters)

    def is_open(self, case: Case, runs: Collection[Run], rows: Sequence[Row]) -> bool:
        if any(run.failure(case) for run in runs):
            return False
        fewest, most = sorted(len(run.samples(case)) for run in runs)
        if fewest < self.fewest_pairs:
            return most == 0 or fewest > 0
        if any(
            row.verdict == "failed" or (self.is_hasty and row.verdict == "regressed")
            for row in rows
        ):
            return False
        is_any_named = bool(self.globs or self.targets)
        doubts = (row for row in rows if row.verdict == "undecided")
        return any(row.suspect or is_any_named or not row.is_minor for row in doubts)


@dataclass(frozen=True)
class Side:
    """One version: its schedule, and the run that its repetitions go to."""

    name: str
    schedule: Schedule
    folder: RunFolder

    def snapshot(self) -> Run:
        """The run as it stands."""
        stored = self.folder.run
        return Run(stored.manifest, stored.plan, stored.repetitions)

    @cached_property
    def _cases(self) -> dict[str, tuple[Sweep, Case]]:
        return {case.id: (sweep, case) for sweep in self.schedule.sweeps for case in sweep.cases}

    def find(self, case_id: str) -> tuple[Sweep, Case] | None:
        return self._cases.get(case_id)


@dataclass(frozen=True)
class _Step:
    case: str
    indices: range
    # The versions that have the case.
    sides: list[Side]
    seconds: float


def _next_step(case: Case, sides: Sequence[Side], runs: Mapping[str, Run]) -> _Step | None:
    having = [side for side in sides if (found := side.find(case.id)) and not found[1].skipped]
    taken = [runs[side.name].samples(case) for side in having]
    done = min(map(len, taken), default=0)
    wanted = next((count for count in _STEPS if count > done), None)
    if not having or wanted is None:
        return None
    guess = case.expected_seconds
    pair = sum(fmean(r.elapsed_seconds for r in each) if each else guess for each in taken)
    return _Step(case.id, range(done, wanted), having, pair * (wanted - done))


def _round(steps: list[_Step], seconds_left: float) -> Iterator[_Step]:
    """Cheap steps go first, so that the time decides as many cases as it can."""
    steps = sorted(steps, key=lambda step: step.seconds)
    for step in steps:
        seconds_left -= step.seconds
        dear = step.seconds > max(_SPREAD * steps[0].seconds, _ALWAYS_CHEAP_SECONDS)
        if dear or seconds_left < 0:
            return
        yield step


def _take_turns(
    steps: Sequence[_Step], sides: Sequence[Side], launch: Launcher, until: float
) -> None:
    """Runs each turn as a case of a scratch run, and moves its record to its own version's."""
    turns: dict[str, tuple[Side, str, int]] = {}
    sweeps, new = [], sides[-1]
    setups = [setup for side in sides for setup in side.schedule.setups]
    for step in steps:
        for index in step.indices:
            # Whoever goes first warms the machine for the other.
            for side in random.sample(step.sides, len(step.sides)):
                found = side.find(step.case)
                assert found
                sweep, case = found
                name = f"{case.id} {side.name} {index + 1}"
                turn = case.model_copy(update={"id": name, "repetitions": 1})
                turns[name] = (side, case.id, index)
                sweeps.append(replace(sweep, cases=[turn], given={name: sweep.given[case.id]}))
    plan = new.schedule.plan.model_copy(update={"cases": [sweep.cases[0] for sweep in sweeps]})
    manifest = new.folder.run.manifest.model_copy(update={"links": []})
    with (
        tempfile.TemporaryDirectory(prefix="reprise-turns-") as path,
        open_folder(Path(path), plan, manifest) as scratch,
    ):
        scratch.homes.update({name: side.folder.path for name, (side, _, _) in turns.items()})
        try:
            launch(Schedule(plan, sweeps, [], setups), scratch, until)
        finally:
            _hand_over(scratch, turns)
        scratch.refuse_setbacks()


def _hand_over(scratch: RunFolder, turns: dict[str, tuple[Side, str, int]]) -> None:
    for repetition in read_repetitions(scratch.records):
        side, case_id, index = turns[repetition.case]
        moved: Repetition = repetition.model_copy(update={"case": case_id, "index": index})
        side.folder.journal.append(moved.model_dump(mode="json"))
        side.folder.run.repetitions.append(moved)
    for turn in scratch.run.plan.cases:
        side, case_id, _ = turns[turn.id]
        if turn.skipped and (found := side.find(case_id)):
            found[1].skipped = turn.skipped
    for side in {side.name: side for side, _, _ in turns.values()}.values():
        for link in scratch.run.manifest.links:
            side.folder.add_link(link)


def _close(sides: Sequence[Side]) -> None:
    """Makes each plan say what ran. A case that time left out, it leaves out of both versions."""
    runs = [side.snapshot() for side in sides]
    unreached = {
        case.id
        for run in runs
        for case in run.plan.cases
        if not (case.skipped or run.samples(case) or run.failure(case))
    }
    for side, run in zip(sides, runs, strict=True):
        for case in run.plan.cases:
            case.repetitions = len(run.samples(case)) or 1
            if case.id in unreached and not run.failure(case):
                case.skipped = case.skipped or TIME_WAS_UP
        side.folder.save_plan()


def interleave(base: Side, new: Side, launch: Launcher, seconds: float, referee: Referee) -> None:
    sides, until = (base, new), time.monotonic() + seconds
    cases = list({case.id: case for side in sides for case in side.schedule.plan.cases}.values())
    try:
        while (left := until - time.monotonic()) > 0:
            runs = {side.name: side.snapshot() for side in sides}
            rows: defaultdict[str, list[Row]] = defaultdict(list)
            for row in referee.judge(runs[base.name], runs[new.name]).rows:
                rows[row.case].append(row)
            still_open = [
                case for case in cases if referee.is_open(case, runs.values(), rows[case.id])
            ]
            steps = [step for case in still_open if (step := _next_step(case, sides, runs))]
            if not (chosen := list(_round(steps, left))):
                break
            terminal.say(
                f"{terminal.counted(len(steps), 'case')} undecided, "
                f"{terminal.duration(left)} left; repeating {len(chosen)}"
            )
            _take_turns(chosen, sides, launch, until)
    finally:
        _close(sides)
