"""What an experiment runs: a task of a program that keeps the contract, or a bare command.

Each knows which options it takes, what a case of it needs, and how to launch that case.
"""

import re
import shutil
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from reprise import options
from reprise.builds import Builds
from reprise.catalog import Source
from reprise.errors import UsageError, unknown
from reprise.experiment_file import MAX_PARTIES, ExperimentFile
from reprise.links import NO_NET, PROBE_TASK, parse_net
from reprise.program import Program
from reprise.runner.job import Launch, Pattern
from reprise.runner.template import Word, each_party, fill, placeholders, seen_by
from reprise_analysis.models.party import PARTY_ROLE, Check, Options, OptionValue, Task, as_typed
from reprise_analysis.models.run import Case

# A bare command has no timeouts of its own, as far as we know.
COMMAND_DEADLINE_SECONDS = 600.0
COMMAND_DEADLINE_FACTOR = 10
RUNNER_PLACEHOLDERS = frozenset({"id", "peers", "listen-fd", "run-id"})
_OF_EACH = frozenset({"each", "each-host", "each-port"})
_OF_A_HOOK = frozenset({"scratch", "run-id", "parties"})


def _refuse_unfilled(key: str, names: set[str], known: set[str]) -> None:
    for name in sorted(names - known):
        if key == "command" and name in _OF_EACH:
            raise UsageError(f'command: {{{name}}} belongs in a list, such as ["-p", "{{{name}}}"]')
        if key == "command" and re.fullmatch(r"(host|port)\d+", name):
            raise UsageError(f"command: {{{name}}} names a party that the case does not have")
        problem = unknown("placeholder", name, sorted(known))
        raise UsageError(f"{key}: {problem} (write {{{{{name}}}}} for literal braces)")


def is_missing(command: Sequence[Word], folder: Path) -> bool:
    """Whether the command's program is known not to be on this machine."""
    program = str(command[0])
    path = folder / program if "/" in program else program
    return not placeholders([program]) and shutil.which(path) is None


def _check_hooks(file: ExperimentFile, folder: Path, values: Options, roles: int) -> None:
    known = {
        *values,
        *file.needs_paths,
        *_OF_A_HOOK,
        *(f"host{role_id}" for role_id in range(roles)),
    }
    for key, command in (("prepare", file.prepare), ("check", file.check)):
        _refuse_unfilled(key, placeholders(command or []), known)
        if command and not file.setup and is_missing(command, folder):
            raise UsageError(f"{key}: {command[0]} is missing or is not executable")


@dataclass(frozen=True)
class TaskSubject:
    program: Program
    task: Task
    file: ExperimentFile
    folder: Path
    is_local: bool = True

    @property
    def units(self) -> dict[str, str]:
        return {metric.name: metric.unit for metric in self.task.metrics}

    @property
    def option_names(self) -> set[str]:
        return {option.name for option in self.task.options} | {"net", "tls"}

    def is_file(self, name: str) -> bool:
        return any(option.name == name and option.type == "file" for option in self.task.options)

    def typed(self, name: str, value: OptionValue) -> OptionValue:
        if name == "net":
            return parse_net(as_typed(value)).name
        if name == "tls":
            return "on" if options.switch(name, value) else "off"
        return options.typed(options.find(self.task, name), value)

    def key(self, given: Options) -> Hashable:
        """Equal for the options of one case. Each has a type, so 1 and 1.0 are one number."""
        return frozenset(given.items())

    @cached_property
    def _digest(self) -> str | None:
        if self.program.cwd is None:
            return None  # The manifest has the build of our own program.
        build = self.program.description.build.model_dump_json()
        return Builds(self.folder, self.is_local).digest(self.program.command, build)

    def digest(self, values: Options) -> str | None:
        return self._digest

    def hosts(self, roles: Sequence[str]) -> list[int]:
        """Each role's, if there are enough. One that reaches party 0 over loopback is on its."""
        guests = {role.name for role in self.task.roles if role.beside_party_0}
        return [0 if role in guests else role_id for role_id, role in enumerate(roles)]

    def check(self, given: Options, isolated: bool) -> Check:
        own = dict(given)
        tls = own.pop("tls", "off" if self.is_local else "on")
        link = {"net": own.pop("net", NO_NET.name), "tls": tls}
        emulated: Options = {}
        if link["net"] != NO_NET.name and not isolated:
            if self.program.find_task(PROBE_TASK) is None:
                raise UsageError(
                    f"net={link['net']} needs a program with the task {PROBE_TASK}, "
                    "or isolate = true"
                )
            emulated["net"] = link["net"]  # What an emulated link holds takes memory.
        check = self.program.check(self.task, own | emulated, cwd=self.folder)
        values = check.options | own | link
        _check_hooks(self.file, self.folder, values, len(check.roles))
        return check.model_copy(update={"options": values})

    def launch(self, case: Case, given: Options, certificates: Path | None) -> Launch:
        settings: Options = {
            **options.consents(self.task),
            **given,
            **({"net": None} if case.isolated else {}),
            "tls": case.options["tls"],
            "certs": str(certificates) if certificates else None,
            "timeout": case.timeout,
        }
        return Launch(
            [*self.program.command, self.task.name, *options.arguments(settings)],
            case.roles,
            cwd=str(self.folder),
            deadline_seconds=case.timeout,
        )


@dataclass(frozen=True)
class CommandSubject:
    file: ExperimentFile
    command: list[Word]
    folder: Path
    is_local: bool = True

    @property
    def units(self) -> dict[str, str]:
        return {
            name: each.unit for name, each in self.file.metrics.items() if each.pattern or each.unit
        }

    @property
    def option_names(self) -> set[str]:
        """An option may have the name of any placeholder but the runner's oldest."""
        file = self.file
        others: list[Word] = [
            *file.setup,
            file.prepare or [],
            file.check or [],
            file.peers_line or "",
        ]
        used = placeholders([*self.command, *others]) - RUNNER_PLACEHOLDERS
        return used | {"net", "parties", *file.needs_paths}

    def is_file(self, name: str) -> bool:
        return name in self.file.needs_paths

    def hosts(self, roles: Sequence[str]) -> list[int]:
        return list(range(len(roles)))

    def typed(self, name: str, value: OptionValue) -> OptionValue:
        if name in RUNNER_PLACEHOLDERS:
            raise UsageError(f"{{{name}}} is filled in by Reprise, so no option can have that name")
        if name == "net":
            return parse_net(as_typed(value)).name
        if name == "tls" and name not in self.option_names:
            raise UsageError("tls has no effect, because the command has no {tls}")
        if name == "parties" and not (type(value) is int and 1 <= value <= MAX_PARTIES):
            raise UsageError(f"parties must be from 1 to {MAX_PARTIES}, not {value!r:.60}")
        return value

    def key(self, given: Options) -> Hashable:
        """Equal for the options of one case. A command gets words, so 1, 1.0 and true are three."""
        return frozenset((name, repr(value)) for name, value in given.items())

    @cached_property
    def _builds(self) -> Builds:
        return Builds(self.folder, self.is_local)

    def words(self, values: Options, party: int = 0) -> list[str]:
        """The command, as far as it is known before it runs."""
        typed = {name: as_typed(value) for name, value in values.items()}
        unknowns = dict.fromkeys(placeholders(self.command) - {"each"}, "0") | {"id": str(party)}
        return fill(self.command, unknowns | typed, each_party([":"] * int(typed["parties"])))

    def digest(self, values: Options) -> str | None:
        hooks = [*(self.file.prepare or []), *(self.file.check or [])]
        return self._builds.digest([*self.words(values), *hooks])

    def _check_templates(self, values: Options, parties: int) -> None:
        known = {*values, *RUNNER_PLACEHOLDERS, "scratch", *seen_by(0, [":"] * parties)}
        for word in self.command:
            is_list = isinstance(word, list)
            _refuse_unfilled(
                "command", placeholders([word]), known | _OF_EACH if is_list else known
            )
        line = placeholders([self.file.peers_line or ""])
        _refuse_unfilled("peers_line", line, {*values, *_OF_EACH})
        _check_hooks(self.file, self.folder, values, parties)

    def check(self, given: Options, isolated: bool) -> Check:
        values: Options = {"parties": 1, "net": NO_NET.name, **given}
        parties, threads = values["parties"], values.get("threads")
        assert isinstance(parties, int)
        self._check_templates(values, parties)
        program = str(self.command[0])
        is_ours = self.is_local or ("/" in program and not program.startswith("/"))
        if is_ours and not self.file.setup and is_missing(self.command, self.folder):
            raise UsageError(f"command: {program} is missing or is not executable")
        return Check(
            options=values,
            roles=[PARTY_ROLE] * parties,
            threads=threads if type(threads) is int else 1,
            memory_bytes=[],
        )

    def launch(self, case: Case, given: Options, certificates: Path | None) -> Launch:
        usual = max(COMMAND_DEADLINE_SECONDS, COMMAND_DEADLINE_FACTOR * (case.seconds or 0))
        return Launch(
            self.command,
            case.roles,
            values={name: as_typed(value) for name, value in case.options.items()},
            patterns={
                name: Pattern(metric.pattern, metric.combine)
                for name, metric in self.file.metrics.items()
                if metric.pattern
            },
            cwd=str(self.folder),
            deadline_seconds=case.timeout or usual,
            peers_line=self.file.peers_line,
        )


Subject = TaskSubject | CommandSubject


def subject_of(source: Source, party: Program, is_local: bool) -> Subject:
    file, folder = source.file, source.folder
    if file.task is None:
        return CommandSubject(file, file.command or [], folder, is_local)
    words = [word for word in file.command or [] if isinstance(word, str)]
    if words != (file.command or []) or placeholders(words):
        raise UsageError(
            "with `task`, Reprise adds the arguments: `command` takes no {placeholder} or list"
        )
    program = Program(tuple(words), folder) if words else party
    task = program.task(file.task)
    for name in sorted(file.metrics.keys() - (known := [each.name for each in task.metrics])):
        raise UsageError(f"metrics: {task.name}: {unknown('metric', name, known)}")
    return TaskSubject(program, task, file, folder, is_local)
