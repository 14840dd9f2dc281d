"""Explains a failed repetition, root cause first.

When one role dies the others all report a lost connection, which says nothing about why.
"""

from __future__ import annotations

import signal
from dataclasses import dataclass
from enum import IntEnum, auto

from .job import Launch
from .output import last_line, reported_error
from .processes import Ending, Exit
from .surroundings import lacks_room

SUSPENDED = "reprise was suspended, as by Ctrl-Z, while the roles ran"


class _Rank(IntEnum):
    SIGNAL = auto()
    STOPPED = auto()
    ERROR = auto()
    DEADLINE = auto()
    TIMEOUT = auto()
    PEER_LOST = auto()


@dataclass(frozen=True)
class Failure:
    message: str
    # The root cause is a bad option or file.
    is_usage: bool = False
    # The root cause is a fault of the surroundings, such as a full disk, and not of the case.
    is_setback: bool = False


@dataclass(frozen=True)
class _Cause:
    rank: _Rank
    text: str
    # As the party contract names it, if the role did.
    kind: str = ""
    lacks_room: bool = False


def describe_status(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    try:
        name = signal.Signals(-status).name
    except ValueError:
        return f"was killed by signal {-status}"
    hint = ", which the system also sends when memory runs out" if name == "SIGKILL" else ""
    return f"was killed by signal {-status} ({name}{hint})"


def _cause(who: str, ended: Exit) -> _Cause | None:
    if ended.stopped:
        return _Cause(_Rank.STOPPED, f"{who} was stopped (suspended by a signal or a debugger)")
    if ended.status == 0 or ended.killed:
        return None
    if ended.status > 0 and (error := reported_error(ended.stdout)):
        kind, message = error
        rank = {"timeout": _Rank.TIMEOUT, "peer-lost": _Rank.PEER_LOST}.get(kind, _Rank.ERROR)
        return _Cause(rank, f"{who}: {message}", kind, lacks_room(message))
    text = f"{who} {describe_status(ended.status)}"
    if said := last_line(ended.stderr):
        text += f", after printing: {said}"
    is_full = lacks_room(said) or ended.status == -signal.SIGXFSZ
    return _Cause(_Rank.SIGNAL if ended.status < 0 else _Rank.ERROR, text, lacks_room=is_full)


def _setback(causes: list[_Cause], ending: Ending) -> str | None:
    """The fault of the surroundings that explains the causes. None explains a wrong answer."""
    if any(cause.kind in ("wrong-answer", "protocol") for cause in causes):
        return None
    if ending.shortage:
        return ending.shortage
    if full := next((cause for cause in causes if cause.lacks_room), None):
        return full.text
    only_waited = all(cause.rank not in (_Rank.SIGNAL, _Rank.ERROR) for cause in causes)
    return SUSPENDED if ending.suspended and only_waited else None


def diagnose(launch: Launch, ending: Ending) -> Failure | None:
    """One line per cause, or None if every role ended well."""
    causes = [cause for each in ending.exits if (cause := _cause(launch.label(each.id), each))]
    if ending.late:
        late = ", ".join(map(launch.label, ending.late))
        text = f"the deadline of {launch.deadline_seconds:g} s passed before the end of {late}"
        causes.append(_Cause(_Rank.DEADLINE, text))
    # What a pattern finds in an output that was cut short may be an earlier value, or half of one.
    is_read_whole = launch.values is not None or launch.patterns or launch.scratch or launch.switch
    if not causes and not (ending.shortage and (is_read_whole or not ending.exits)):
        return None
    causes.sort(key=lambda cause: cause.rank)
    lines = [cause.text for cause in causes]
    if setback := _setback(causes, ending):
        return Failure("\n".join(dict.fromkeys([setback, *lines])), is_setback=True)
    return Failure("\n".join(lines), causes[0].kind == "usage")
