"""A command with placeholders: `{name}` stands for a value, and `{{name}}` for that text.

A list among its words is repeated for each party.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Union

Word = Union[str, list[str]]
Values = Mapping[str, str]

_PLACEHOLDER = re.compile(r"\{(\{[A-Za-z][\w-]*\})\}|\{([A-Za-z][\w-]*)\}")
_IPV6_HOST = re.compile(r"(each-)?host\d* [0-9a-fA-F]*:[0-9a-fA-F:.]*(%\w+)?")


def _flat(command: Sequence[Word]) -> Iterator[str]:
    for word in command:
        yield from [word] if isinstance(word, str) else word


def placeholders(command: Sequence[Word]) -> set[str]:
    found = (match[2] for word in _flat(command) for match in _PLACEHOLDER.finditer(word))
    return {name.replace("_", "-") for name in found if name}


def _filled(word: str, values: Values) -> str:
    def value_of(match: re.Match[str]) -> str:
        if match[1]:
            return match[1]
        name = match[2].replace("_", "-")
        is_before_port = word[match.end() :].replace("_", "-").startswith((":{port", ":{each-port"))
        if is_before_port and _IPV6_HOST.fullmatch(f"{name} {values[name]}"):
            return f"[{values[name]}]"
        return values[name]

    return _PLACEHOLDER.sub(value_of, word)


def fill(command: Sequence[Word], values: Values, parties: Sequence[Values] = ()) -> list[str]:
    """One pass, so that a value is never read as a template. `values` win over a party's."""
    words = []
    for word in command:
        if isinstance(word, str):
            words.append(_filled(word, values))
        else:
            words += [_filled(part, {**party, **values}) for party in parties for part in word]
    return words


def split_address(address: str) -> tuple[str, str]:
    host, _, port = address.rpartition(":")
    return host.strip("[]"), port


def each_party(addresses: Sequence[str]) -> list[Values]:
    return [
        {"each": str(party), "each-host": host, "each-port": port}
        for party, (host, port) in enumerate(map(split_address, addresses))
    ]


def seen_by(party: int, addresses: Sequence[str]) -> dict[str, str]:
    """{host} and {port}, and each party's by its number."""
    named = [("", addresses[party]), *enumerate(addresses)]
    return {
        f"{part}{number}": value
        for number, address in named
        for part, value in zip(("host", "port"), split_address(address))
    }
