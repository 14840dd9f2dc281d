"""A links file, which gives each pair of parties a link of its own. See docs/links.md."""

import itertools
import re
from pathlib import Path
from typing import Any

from reprise.errors import UsageError, unknown
from reprise.links import parse_net
from reprise_analysis.textfile import TextFileError, read_toml

FORMAT = 1
_KEYS = ("format", "default", "pairs")
_PAIR = re.compile(r" *([0-9]{1,4}) *[-\u2013] *([0-9]{1,4}) *")


def _link(what: str, value: object) -> str:
    try:
        if isinstance(value, str) and (net := parse_net(value)).rtt_ms is not None:
            return net.name
    except UsageError as error:
        raise UsageError(f"{what}: {error}") from error
    raise UsageError(f'{what}: expected a link such as "20ms,500Mbit", not {value!r:.60}')


def _links(fields: dict[str, Any], parties: int) -> dict[str, str]:
    if fields.get("format", FORMAT) != FORMAT:
        raise UsageError(f"this version of Reprise reads format {FORMAT}, not {fields['format']!r}")
    for key in fields.keys() - _KEYS:
        hint = "; a pair belongs under [pairs]" if _PAIR.fullmatch(key) else ""
        raise UsageError(unknown("key", key, _KEYS) + hint)
    if not isinstance(pairs := fields.get("pairs", {}), dict):
        raise UsageError('pairs: expected a table, with lines such as 0-1 = "20ms,500Mbit"')
    default = _link("default", fields["default"]) if "default" in fields else None

    given: dict[tuple[int, ...], str] = {}
    for key, value in pairs.items():
        found = _PAIR.fullmatch(key)
        if not found or len(ids := tuple(sorted({int(found[1]), int(found[2])}))) != 2:
            raise UsageError(f"pairs: expected the ids of two parties, as in 0-1, not {key!r:.60}")
        if given.setdefault(ids, link := _link(key, value)) != link:
            raise UsageError(f"{key} is given twice, and a link is the same in both directions")
    links = {}
    for a, b in itertools.combinations(range(parties), 2):
        if (name := given.get((a, b), default)) is None:
            raise UsageError(f"there is no link for the pair {a}-{b}, and no `default`")
        links[f"{a}-{b}"] = name
    return links


def load_links(path: Path, parties: int) -> dict[str, str]:
    """By pair, such as "0-1": the name of its link. The file may have more parties."""
    try:
        return _links(read_toml(path), parties)
    except TextFileError as error:
        raise UsageError(error) from error
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from error
