"""`reprise exec`"""

from contextlib import ExitStack
from pathlib import Path

import typer

from reprise import exec_arguments, machine, terminal
from reprise.errors import RepriseError, UsageError
from reprise.links import parse_net
from reprise.options import arguments, consents
from reprise.peers import read_peers
from reprise.program import Program, installed_party
from reprise.runner.job import Launch
from reprise.runner.surroundings import naming
from reprise.runner.sweep import run_once
from reprise_analysis.models.party import PARTY_ROLE, Options, Record, Task
from reprise_analysis.summary import summarize

# Only the task knows its options, so Typer passes every word on.
CONTEXT = {"allow_extra_args": True, "ignore_unknown_options": True}


def _role_id(task: Task, given: Options, word: str) -> int:
    """Found from the description, since a check of all roles would need all roles' files."""
    if word.isascii() and word.isdigit() and len(word) < 10:
        return int(word)
    defaults = {option.name: option.default for option in task.options}
    parties = (defaults | given).get("parties")
    ids, first = {}, 0
    for role in task.roles:
        if role.name != PARTY_ROLE:
            ids[role.name] = first
        first += parties if role.name == PARTY_ROLE and isinstance(parties, int) else role.min
    if word not in ids:
        raise UsageError(f"--id must be {' or '.join(['a number from 0', *ids])}, not {word!r:.60}")
    return ids[word]


def _roles_here(
    party: Program, task: Task, given: Options, word: str, peers: Path
) -> tuple[list[str], list[int], int]:
    """All the roles, the ids of those that run here, and the memory that they need."""
    lines = len(read_peers(peers))
    role_id = _role_id(task, given, word)
    check = party.check(task, given, role_id)
    roles, last = check.roles, len(check.roles) - 1
    if role_id > last:
        raise UsageError(f"--id must be from 0 to {last}, not {role_id}")
    may_omit_last = roles[last] != PARTY_ROLE
    if lines != len(roles) and not (may_omit_last and lines == last):
        without = f", or {last} if the {roles[last]} runs beside party 0" if may_omit_last else ""
        raise UsageError(
            f"{peers} has {terminal.counted(lines, 'peer')}, but the party count of {task.name} "
            f"needs {len(roles)}{without}"
        )
    ids = [role_id]
    if lines == last and role_id == 0:
        party.check(task, given, last)
        terminal.say(f"{peers} has no line for the {roles[last]}, so it runs here, beside party 0")
        ids.append(last)
    return roles, ids, sum(check.memory_bytes[each] for each in ids)


class _Echo:
    """Shows what the roles write to standard error, as they write it."""

    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        # A role's last line, if it is an error: the diagnosis will give those, root cause first.
        self._errors: dict[int, str] = {}

    def hear(self, role_id: int, line: str) -> None:
        self.release(role_id)
        text = f"{self._launch.label(role_id)}: {line.rstrip()}"
        if line.startswith("error: "):
            self._errors[role_id] = text
        else:
            terminal.say(text)

    def release(self, role_id: int) -> None:
        if role_id in self._errors:
            terminal.say(self._errors.pop(role_id))


def _execute(party: Program, task: Task, given: Options, settings: Options) -> list[Record]:
    role, peers, run_id = (settings.pop(name, None) for name in ("id", "peers", "run-id"))
    if (role is None) != (peers is None):
        raise UsageError("--id and --peers go together; with neither, all roles run here")
    if "net" in settings:
        # The check gets it too, since what an emulated link holds takes memory.
        if not (net := parse_net(str(settings.pop("net")))).can_be_emulated:
            raise UsageError("loss and a links file need `reprise run`, which isolates the parties")
        given = given | {"net": net.name}
    if peers is None:
        given = consents(task) | given
        check = party.check(task, given)
        roles, ids, memory = check.roles, None, sum(check.memory_bytes)
    else:
        roles, ids, memory = _roles_here(party, task, given, str(role), Path(str(peers)))
    if memory > (available := machine.available_memory()):
        sizes = f"{terminal.size(memory)} of memory, and {terminal.size(available)} is available"
        raise UsageError(f"{task.name} needs {sizes}")

    with ExitStack() as cleanup:
        if peers is None and settings.get("tls") == "on" and "certs" not in settings:
            settings["certs"] = str(cleanup.enter_context(party.temporary_certificates(len(roles))))
        words = [*party.command, task.name, *arguments(given | settings)]
        launch = Launch(words, roles, ids, None if peers is None else str(peers))
        echo = _Echo(launch)
        outcome = run_once(launch, None if run_id is None else str(run_id), echo.hear)
    if failure := outcome.failure:
        # The other roles' complaints would only repeat a mistake in the usage.
        root_cause = failure.message.partition("\n")[0]
        raise UsageError(root_cause) if failure.is_usage else RepriseError(failure.message)
    for role_id in range(len(roles)):
        echo.release(role_id)
    return [Record.model_validate(record) for record in outcome.records]


def command(context: typer.Context) -> None:
    """Run one task, on your own files or as a benchmark."""
    party = installed_party()
    words = context.args
    wants_help = "--help" in words or "-h" in words
    if not words or words[0].startswith("-"):
        if not wants_help:
            names = ", ".join(task.name for task in party.description.tasks)
            raise UsageError(f"`reprise exec` takes a task first, one of: {names}")
        print(exec_arguments.general_help(party.description.tasks))
        return
    task = party.task(words[0])
    if wants_help:
        print(exec_arguments.task_help(task))
        return
    records = _execute(party, task, *exec_arguments.parse(task, words[1:]))
    with naming("standard output"):
        print(summarize(records, task).model_dump_json(), flush=True)
