"""The command line of `reprise exec`, whose options come from the task's description."""

import textwrap
from collections.abc import Sequence

from reprise import options
from reprise.errors import UsageError, unknown
from reprise_analysis.models.party import Option, Options, Task, as_typed

LAUNCH_OPTIONS = [
    Option(
        name="tls",
        type="choice",
        choices=["on", "off"],
        help="Default: on with --certs, or when a peer is not on loopback",
    ),
    Option(name="net", type="text", help="Emulate none, lan, wan, or such as 20ms,500Mbit"),
    Option(
        name="timeout",
        type="number",
        min=0.01,
        help="Seconds to wait for a silent peer. Default: 60",
    ),
    Option(name="id", type="text", help="Run only this role: a number from 0, or such as client"),
    Option(name="peers", type="file", help="With --id: one host:port per role"),
    Option(name="certs", type="file", help="The folder that `reprise certs` wrote"),
    Option(name="run-id", type="text", help="Any text. Roles that differ in it refuse each other"),
]
_METAVARS = {"integer": "N", "number": "NUMBER", "text": "TEXT", "file": "PATH", "flag": ""}
_WIDTH = 100
_COLUMN = 30


def parse(task: Task, words: Sequence[str]) -> tuple[Options, Options]:
    """Returns the task's options, and the launch options."""
    known = {f"--{option.name}": option for option in (*task.options, *LAUNCH_OPTIONS)}
    given: Options = {}
    rest = list(words)
    while rest:
        word, equals, value = rest.pop(0).partition("=")
        if not word.startswith("-"):
            raise UsageError(f"unexpected argument {word!r}; see `reprise exec {task.name} --help`")
        option = known.get(options.canonical(word))
        if option is None:
            raise UsageError(f"{task.name}: {unknown('option', word, known)}")
        if not equals and option.type == "flag":
            value = "on"
        elif not equals and rest and not rest[0].startswith("--"):
            value = rest.pop(0)
        if not value:
            raise UsageError(f"{word} needs a value")
        given[option.name] = options.typed(option, value)
    launch = {each.name: given.pop(each.name) for each in LAUNCH_OPTIONS if each.name in given}
    return given, launch


def _entry(term: str, meaning: str) -> str:
    indent = " " * _COLUMN
    body = textwrap.fill(meaning, _WIDTH, initial_indent=indent, subsequent_indent=indent)
    term = f"  {term} "
    return term + body[len(term) :] if len(term) < _COLUMN else f"{term.rstrip()}\n{body}"


def _option_entry(option: Option) -> str:
    facts = []
    if option.required:
        facts.append("required")
    elif option.default is not None and option.type != "flag":
        facts.append(f"default: {as_typed(option.default)}")
    if option.min is not None and option.max is not None:
        facts.append(f"{option.min} to {option.max}")
    if option.owner:
        owner = "public" if option.owner == "public" else f"{option.owner}'s"
        facts.append(f"{owner} {option.direction}")
    metavar = _METAVARS.get(option.type, "|".join(option.choices))
    meaning = f"{option.help} [{'; '.join(facts)}]" if facts else option.help
    return _entry(f"--{option.name} {metavar}", meaning)


def _section(title: str, entries: Sequence[str]) -> str:
    return "\n".join([f"{title}:", *entries]) if entries else ""


def _page(*paragraphs: str) -> str:
    launch = _section("Launch options", [_option_entry(option) for option in LAUNCH_OPTIONS])
    return "\n\n".join(paragraph for paragraph in (*paragraphs, launch) if paragraph)


def task_help(task: Task) -> str:
    metrics = [
        _entry(metric.name, f"{metric.help} [{metric.unit}]" if metric.unit else metric.help)
        for metric in task.metrics
    ]
    return _page(
        f"Usage: reprise exec {task.name} [OPTIONS]",
        textwrap.fill(task.summary, _WIDTH),
        textwrap.fill(f"Security: {task.security}", _WIDTH),
        _section("Options", [_option_entry(option) for option in task.options]),
        _section("Metrics", metrics),
    )


def general_help(tasks: Sequence[Task]) -> str:
    return _page(
        "Usage: reprise exec TASK [OPTIONS]",
        "Run one task, and print what it cost as JSON. Without --id, all its roles run here.\n"
        "`reprise exec TASK --help` gives the task's own options.",
        _section("Tasks", [_entry(task.name, task.summary) for task in tasks]),
    )
