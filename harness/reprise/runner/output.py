"""Reads what roles printed: records, errors and patterns. A missing value is an error."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any

from .job import FORMAT, Pattern

_COMBINE: dict[str, Callable[[list[float]], float]] = {
    "min": min,
    "max": max,
    "sum": sum,
    "mean": fmean,
}
_REQUIRED = {"task": str, "id": int, "phases": list, "peak_rss_bytes": int}
_OPTIONAL = {"role": str, "kernel": str, "tls": bool, "metrics": dict, "details": dict}
_COUNTERS = ("bytes_sent", "bytes_received", "wire_bytes", "rounds")


class OutputError(Exception):
    """A role ended well, but did not print what it should have."""


def last_object(stdout: str) -> dict[str, Any] | None:
    """The JSON object that is all of the output, or else its last line that is one."""
    for text in (stdout, *reversed(stdout.splitlines())):
        if text.lstrip().startswith("{"):
            try:
                return dict(json.loads(text))
            except (RecursionError, ValueError):
                continue
    return None


def reported_error(stdout: str) -> tuple[str, str] | None:
    """The kind and message of a failure, as the party contract has roles print it."""
    error = (last_object(stdout) or {}).get("error")
    if not isinstance(error, dict):
        return None
    return str(error.get("kind", "system")), str(error.get("message", "no message"))


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2].strip()[-300:]


def _is_number(value: object) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))


def _require(fields: object, name: str, *types: type, optional: bool = False) -> None:
    if not isinstance(fields, dict) or (name not in fields and not optional):
        raise OutputError(f"printed a record without `{name}`")
    if name not in fields:
        return
    value = fields[name]
    is_bad_number = type(value) in (int, float) and not (_is_number(value) and value >= 0)
    if type(value) not in types or is_bad_number:
        raise OutputError(f"printed a record with a bad `{name}`: {value!r:.60}")


def read_record(stdout: str, role_id: int) -> dict[str, Any]:
    """Checks enough that a stored record never stops the report from being written."""
    record = last_object(stdout)
    if record is None:
        raise OutputError("printed no record (a JSON object on standard output)")
    if record.get("format", FORMAT) != FORMAT:
        raise OutputError(f"printed a record of format {record['format']!r}, not {FORMAT}")
    for name, kind in _REQUIRED.items():
        _require(record, name, kind)
    for name, kind in _OPTIONAL.items():
        _require(record, name, kind, optional=True)
    _require(record, "verified", bool, type(None), optional=True)
    if (link := record.get("link")) is not None:
        _require(link, "shaping", str)
        for name in ("rtt_ms", "bandwidth_mbit"):
            _require(link, name, int, float, type(None), optional=True)
    for phase in record["phases"]:
        _require(phase, "name", str)
        _require(phase, "timed", bool)
        for name in ("seconds", "cpu_seconds"):
            _require(phase, name, int, float)
        for name in _COUNTERS:
            _require(phase, name, int)
    for name, value in record.get("metrics", {}).items():
        if not _is_number(value):
            raise OutputError(f"printed a record whose metric `{name}` is not a finite number")
    if record["id"] != role_id:
        raise OutputError(f"printed the record of id {record['id']}")
    if record.get("verified") is False:
        raise OutputError("reported that an output failed its check")
    return record


def scrape(outputs: Sequence[str], patterns: Mapping[str, Pattern]) -> dict[str, float]:
    """Each role's last match counts, and the roles that have one are combined."""
    metrics = {}
    for name, pattern in patterns.items():
        matches = (re.findall(pattern.regex, output, re.MULTILINE) for output in outputs)
        values = [_number(name, found[-1]) for found in matches if found]
        if not values:
            raise OutputError(f"no party printed a match for the metric {name}: {pattern.regex}")
        metrics[name] = _COMBINE[pattern.combine](values)
    return metrics


def _number(name: str, text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise OutputError(f"the pattern of the metric {name} found {text!r:.60}, not a number")
    return value
