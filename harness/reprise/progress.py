"""Shows how far a run is, and how long it still needs."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Self

from rich import progress

from reprise import logs, terminal
from reprise.run_folder import RunFolder
from reprise.runner.screen import safe
from reprise_analysis.models.run import Case, Repetition, Run


class Forecast:
    """Starts from the experiments' estimates, and learns from each repetition.

    It keeps running sums, so that no step costs more in a run of many cases.
    """

    def __init__(self, run: Run) -> None:
        self._cases = {case.id: case for case in run.plan.cases}
        self._left = {case.id: run.left(case) for case in run.plan.cases}
        # By case: how many repetitions were timed, and their seconds together.
        self._timings: dict[str, tuple[int, float]] = {}
        self._sums: defaultdict[str, float] = defaultdict(float)
        for repetition in run.repetitions:
            self._time(repetition)
        for case_id in self._cases:
            self._count(case_id, 1)

    def _time(self, repetition: Repetition) -> None:
        if repetition.status == "ok" and repetition.case in self._cases:
            count, seconds = self._timings.get(repetition.case, (0, 0.0))
            self._timings[repetition.case] = count + 1, seconds + repetition.elapsed_seconds

    def _count(self, case_id: str, sign: int) -> None:
        """Adds the case's share to the sums, or takes it out."""
        case, left = self._cases[case_id], self._left[case_id]
        self._sums["repetitions left"] += sign * left
        if case_id in self._timings:
            self._sums["measured"] += sign * self.seconds_of(case)
            self._sums["estimated"] += sign * case.expected_seconds
            self._sums["timed left"] += sign * left * self.seconds_of(case)
        else:
            self._sums["untimed left"] += sign * left * case.expected_seconds

    def add(self, repetition: Repetition) -> None:
        self._count(repetition.case, -1)
        self._time(repetition)
        ended = repetition.status == "failed"
        self._left[repetition.case] = 0 if ended else self._left[repetition.case] - 1
        self._count(repetition.case, 1)

    def drop(self, case_id: str) -> None:
        self._count(case_id, -1)
        self._left[case_id] = 0
        self._count(case_id, 1)

    def left_of(self, case: Case) -> int:
        return self._left[case.id]

    def repetitions_left(self) -> int:
        return round(self._sums["repetitions left"])

    def seconds_of(self, case: Case) -> float:
        count, seconds = self._timings.get(case.id, (1, case.expected_seconds))
        return seconds / count

    def seconds_left(self) -> float:
        """An untimed case is taken to miss its estimate by as much as the timed ones did."""
        sums = self._sums
        pace = sums["measured"] / sums["estimated"] if sums["estimated"] > 0 else 1
        return max(0.0, sums["timed left"] + pace * sums["untimed left"])


class Display:
    """A bar on a terminal. Elsewhere, such as in a log, a line for each repetition."""

    def __init__(self, folder: RunFolder, quiet: bool = False) -> None:
        self._folder, self._quiet = folder, quiet
        self._forecast = Forecast(folder.run)
        self._done = len(folder.run.repetitions)
        self._is_live = terminal.stderr.is_interactive
        self._bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TextColumn("{task.fields[status]}", markup=False),
            console=terminal.stderr,
            refresh_per_second=1,  # Drawing takes time from the parties.
            transient=True,
            disable=not self._is_live,
        )
        self._task = self._bar.add_task("", status="")

    def __enter__(self) -> Self:
        if self._is_live:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_live:
            self._bar.stop()

    def _total(self) -> int:
        return self._done + self._forecast.repetitions_left()

    def _status(self) -> str:
        left = terminal.duration(self._forecast.seconds_left())
        return f"{self._done}/{self._total()}, about {left} remaining"

    def begin(self, activity: str) -> None:
        self._bar.update(
            self._task,
            description=safe(activity),
            completed=self._done,
            total=self._total(),
            status=self._status(),
            refresh=True,
        )

    def drop(self, cases: Sequence[Case]) -> None:
        for case in cases:
            self._forecast.drop(case.id)

    def set_back(self, case_id: str, cause: str) -> None:
        self._forecast.drop(case_id)
        terminal.say(f"unfinished, by a fault of the surroundings: {case_id}: {cause}", "red")

    def add(self, repetition: Repetition) -> None:
        self._forecast.add(repetition)
        self._done += 1
        self.begin(repetition.case)
        for warning in repetition.warnings:
            terminal.warn(f"{repetition.case}: {warning}")
        if repetition.error:
            home = self._folder.home_of(repetition.case)
            said = logs.account(repetition.error, repetition.output_end, home, repetition.output)
            terminal.say(f"failed: {repetition.case}: {said}", "red")
        elif not (self._is_live or self._quiet):
            took = terminal.duration(repetition.elapsed_seconds)
            terminal.say(f"{repetition.case} #{repetition.index + 1}: {took} ({self._status()})")


def estimated_time(cases: Sequence[Case]) -> str:
    """The time of every repetition of the cases that are not skipped, as their files estimate."""
    runnable = [case for case in cases if not case.skipped]
    if not runnable or any(case.seconds is None for case in runnable):
        return "-"
    return terminal.duration(sum((case.seconds or 0) * case.repetitions for case in runnable))


def estimated_memory(cases: Sequence[Case]) -> str:
    largest = max((sum(case.memory_bytes) for case in cases), default=0)
    return terminal.size(largest) if largest else "-"
