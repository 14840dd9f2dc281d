"""A task's options: one spelling for names, typed values, and the way back to arguments."""

import math
import re
from collections.abc import Mapping
from decimal import Decimal

from reprise.errors import UsageError, unknown
from reprise_analysis.models.party import Option, Options, OptionValue, Task, as_typed
from reprise_analysis.textfile import MAX_DIGITS

_SWITCH = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}
_INTEGER = re.compile(r"[+-]?[0-9]+")


def canonical(name: str) -> str:
    return name.replace("_", "-")


def guess(word: str) -> OptionValue:
    """The value of a word whose option has no declared type. Its spelling is kept."""
    for parse in (int, float):
        try:
            number = parse(word)
        except ValueError:
            continue
        if str(number) == word and abs(number) < math.inf:
            return number
    return {"true": True, "false": False}.get(word, word)


def switch(name: str, value: OptionValue) -> bool:
    if as_typed(value).lower() not in _SWITCH:
        raise UsageError(f"{name} must be on or off, not {as_typed(value)!r}")
    return _SWITCH[as_typed(value).lower()]


def _parse_number(option: Option, word: str) -> int | float | None:
    """A whole number stays exact, however it is written."""
    if _INTEGER.fullmatch(word):
        if len(word.lstrip("+-")) > MAX_DIGITS:
            raise UsageError(f"{option.name} is longer than the limit of {MAX_DIGITS:,} digits")
        return int(word)
    try:
        number = float(word)
    except ValueError:
        return None
    if option.type == "integer":
        return round(Decimal(word) if number else 0) if number.is_integer() else None
    return number if math.isfinite(number) else None


def _number(option: Option, value: OptionValue) -> int | float:
    typed = as_typed(value)
    number = _parse_number(option, typed.strip().replace("_", ""))
    if number is None:
        wanted = "a whole number" if option.type == "integer" else "a number"
        raise UsageError(f"{option.name} must be {wanted}, not {typed!r:.60}")
    return number


def find(task: Task, name: str) -> Option:
    options = {option.name: option for option in task.options}
    if canonical(name) not in options:
        raise UsageError(f"{task.name}: {unknown('option', name, [*options, 'net', 'tls'])}")
    return options[canonical(name)]


def typed(option: Option, value: OptionValue) -> OptionValue:
    """Only converts the spelling. The program says whether it takes the value."""
    if option.type in ("integer", "number"):
        return _number(option, value)
    if option.type == "flag":
        return switch(option.name, value)
    return as_typed(value)


def consents(task: Task) -> Options:
    """Whoever starts every role is the operator of each, and so allows what they ask for."""
    return {option.name: True for option in task.options if option.consent}


def arguments(options: Mapping[str, OptionValue]) -> list[str]:
    words = []
    for name, value in options.items():
        if value is True:
            words.append(f"--{name}")
        elif value is not False and value is not None:
            words += [f"--{name}", as_typed(value)]
    return words
