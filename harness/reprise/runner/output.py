"""Reads what roles printed: records and errors. A missing value is an error."""

from __future__ import annotations

import json
import re
import sys
from typing import Any

from .job import FORMAT
from .screen import shown

MAX_DEPTH = 200
# No count of bytes, rounds or seconds comes near it, and sums of such counts stay finite.
MAX_COUNT = 2**64
_REQUIRED = {"task": str, "id": int, "phases": list, "peak_rss_bytes": int}
_OPTIONAL = {"role": str, "kernel": str, "tls": bool, "metrics": dict, "details": dict}
_COUNTERS = ("bytes_sent", "bytes_received", "wire_bytes", "rounds")
_RECORDS_KEY = re.compile(
    r'"peak_rss_bytes"\s*:|"phases"\s*:\s*\[|"verified"\s*:\s*false|^\s*\{\s*"format"\s*:\s*\d'
)
_TOO_DEEP = f"printed a record that is nested deeper than the limit of {MAX_DEPTH}"


class OutputError(Exception):
    """A role ended well, but did not print what it should have."""


def _last_object(stdout: str) -> dict[str, Any]:
    for text in (stdout, *reversed(stdout.splitlines())):
        if text.lstrip().startswith("{"):
            try:
                return dict(json.loads(text))
            except json.JSONDecodeError:
                continue
            except RecursionError as error:
                raise OutputError(_TOO_DEEP) from error
            except ValueError as error:
                raise OutputError("printed a number of more digits than Python reads") from error
    raise OutputError("printed no record (a JSON object on standard output)")


def last_object(stdout: str) -> dict[str, Any] | None:
    """The JSON object that is all of the output, or else its last line that is one."""
    try:
        return _last_object(stdout)
    except OutputError:
        return None


def seems_a_record(stdout: str) -> bool:
    """Whether a program meant to print one, whole or not. Other JSON is its own business."""
    texts = (text for text in (stdout, *stdout.splitlines()) if text.lstrip().startswith("{"))
    return any(map(_RECORDS_KEY.search, texts)) or {"task", "id"} <= set(last_object(stdout) or ())


def reported_error(stdout: str) -> tuple[str, str] | None:
    """The kind and message of a failure, as the party contract has roles print it."""
    error = (last_object(stdout) or {}).get("error")
    if not isinstance(error, dict):
        return None
    return str(error.get("kind", "system")), str(error.get("message", "no message"))


def last_line(text: str) -> str:
    return shown(text).strip().rpartition("\n")[2].strip()[-300:]


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= sys.float_info.max


def _require_storable(record: dict[str, Any]) -> None:
    level: list[Any] = [record]
    for _ in range(MAX_DEPTH):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [value for values in inside for value in values if isinstance(value, (dict, list))]
    if level:
        raise OutputError(_TOO_DEEP)


def _require(fields: object, name: str, *types: type, optional: bool = False) -> None:
    if not isinstance(fields, dict) or (name not in fields and not optional):
        raise OutputError(f"printed a record without `{name}`")
    if name not in fields:
        return
    value = fields[name]
    is_bad_number = type(value) in (int, float) and not 0 <= value <= MAX_COUNT
    if type(value) not in types or is_bad_number:
        raise OutputError(f"printed a record with a bad `{name}`: {value!r:.60}")


def read_record(stdout: str, role_id: int) -> dict[str, Any]:
    """Checks enough that a stored record never stops the report from being written."""
    record = _last_object(stdout)
    _require_storable(record)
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
