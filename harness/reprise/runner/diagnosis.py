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


@dataclass(frozen=True)
class _Cause:
    rank: _Rank
    text: str
    is_usage: bool = False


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
        return _Cause(rank, f"{who}: {message}", is_usage=kind == "usage")
    text = f"{who} {describe_status(ended.status)}"
    if said := last_line(ended.stderr):
        text += f", after printing: {said}"
    return _Cause(_Rank.SIGNAL if ended.status < 0 else _Rank.ERROR, text)


def diagnose(launch: Launch, ending: Ending) -> Failure | None:
    """One line per cause, or None if every role ended well."""
    causes = [cause for each in ending.exits if (cause := _cause(launch.label(each.id), each))]
    if ending.late:
        late = ", ".join(map(launch.label, ending.late))
        text = f"the deadline of {launch.deadline_seconds:g} s passed before the end of {late}"
        causes.append(_Cause(_Rank.DEADLINE, text))
    if not causes:
        return None
    causes.sort(key=lambda cause: cause.rank)
    return Failure("\n".join(cause.text for cause in causes), causes[0].is_usage)
