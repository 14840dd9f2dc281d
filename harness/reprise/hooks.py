"""An experiment's own commands around its cases: `setup`, `prepare` and `check`."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reprise import logs, terminal
from reprise.builds import file_digest
from reprise.errors import BuildError, SetbackError, UsageError
from reprise.runner.diagnosis import Failure
from reprise.runner.job import Launch
from reprise.runner.sweep import Outcome, run_once
from reprise.runner.template import fill, placeholders, split_address
from reprise.scratch import scratch_folder
from reprise.subjects import COMMAND_DEADLINE_SECONDS, Subject
from reprise_analysis.models.party import as_typed
from reprise_analysis.models.run import Case


@dataclass(frozen=True)
class Setup:
    experiment: str
    folder: Path
    commands: list[list[str]]
    values: dict[str, str]
    # False on a cluster, unless the controller needs what it makes too.
    is_wanted_here: bool
    # The words of the experiment's command. Some may be files that the set-up makes.
    products: list[str]

    @property
    def words(self) -> list[list[str]]:
        return [fill(command, self.values) for command in self.commands]

    @property
    def key(self) -> str:
        """Equal for the set-ups that need run only once."""
        return f"{self.folder} {self.words}"

    def built(self) -> dict[str, bytes]:
        named = filter(lambda word: os.path.isfile(self.folder / word), self.products)  # noqa: PTH113
        return {word: file_digest(self.folder / word) for word in named}

    def launches(self, hosts: int = 1) -> Iterator[Launch]:
        for command in self.commands:
            yield Launch(command, ["setup"] * hosts, values=self.values, cwd=str(self.folder))

    def require(
        self, launch: Launch, outcome: Outcome, run: Callable[[], Path], heading: str = ""
    ) -> None:
        """`run` gives the folder for the output of a failure."""
        if not outcome.failure:
            return
        command = " ".join(fill(launch.command, self.values))
        problem = f"{self.experiment}: setup `{command}` failed: {outcome.failure.message}"
        if outcome.failure.is_setback:
            raise SetbackError(problem)
        folder = run() if outcome.exits else None
        kept = logs.keep(outcome, launch, folder, f"setup {self.experiment} {heading}", None)
        problem = f"{heading}\n{problem}".lstrip()
        raise BuildError(logs.account(problem, kept.output_end, folder, kept.output))


def set_up(setups: Sequence[Setup], run: Callable[[], Path], heading: str = "") -> None:
    """On this machine. Experiments of one folder with the same commands share them."""
    alike: dict[str, list[Setup]] = {}
    for setup in filter(lambda each: each.is_wanted_here, setups):
        alike.setdefault(setup.key, []).append(setup)
    built = []
    for first, *others in alike.values():
        terminal.say(f"setting up {first.experiment}")
        for launch in first.launches():
            first.require(launch, run_once(launch, None), run, heading)
        built += [(setup, setup.built()) for setup in (first, *others) if len(alike) > 1]
    for setup, files in built:
        for word, _ in files.items() - setup.built().items():
            raise UsageError(
                f"{setup.experiment}: another experiment's setup has replaced {word}. All run "
                "before any case, so let each build under a name of its own"
            )


def needs_scratch(subject: Subject) -> bool:
    file = subject.file
    return bool(file.prepare or file.check or "scratch" in placeholders(file.command or []))


@dataclass(frozen=True)
class Attempt:
    """One repetition of a case, with what comes before and after it."""

    subject: Subject
    case: Case
    launch: Launch
    run_id: str
    # The folder for the output of a failure.
    run: Path | None

    def _hook(self, key: str, command: list[str], scratch: Path) -> Outcome:
        options = {name: as_typed(value) for name, value in self.case.options.items()}
        addresses = self.launch.known_addresses or ["127.0.0.1:"] * len(self.case.roles)
        usual = {f"host{i}": split_address(each)[0] for i, each in enumerate(addresses)}
        usual |= {"scratch": str(scratch), "parties": str(self.case.parties)}
        launch = Launch(
            command,
            [key],
            values=usual | options,
            cwd=str(self.subject.folder),
            deadline_seconds=max(COMMAND_DEADLINE_SECONDS, self.launch.deadline_seconds or 0),
        )
        return logs.keep(run_once(launch, self.run_id), launch, self.run, self.case.id, scratch)

    def kept(self, outcome: Outcome, scratch: Path | None = None) -> Outcome:
        """The errors of our own program say all that its output would."""
        if self.subject.file.command is None:
            return outcome
        return logs.keep(outcome, self.launch, self.run, self.case.id, scratch)

    def around(self, run_roles: Callable[[Path], Outcome]) -> Outcome:
        """`run_roles` is given the scratch folder, and leaves each role's output in it."""
        file = self.subject.file
        with scratch_folder("reprise-scratch-") as made:
            scratch = made.path
            if file.prepare and (prepared := self._hook("prepare", file.prepare, scratch)).failure:
                return prepared
            outcome = self.kept(run_roles(scratch), scratch)
            if outcome.failure or not file.check:
                return outcome
            verdict = self._hook("check", file.check, scratch)
        if not verdict.failure:
            return replace(outcome, checked=True)
        if verdict.failure.is_setback or not verdict.exits:
            return verdict
        wrong = Failure(f"wrong answer: {verdict.failure.message}")
        return replace(verdict, failure=wrong, elapsed_seconds=outcome.elapsed_seconds)

    def here(self) -> Outcome:
        if self.subject.file.command is None and not needs_scratch(self.subject):
            return run_once(self.launch, self.run_id)
        return self.around(
            lambda scratch: run_once(replace(self.launch, scratch=str(scratch)), self.run_id)
        )
