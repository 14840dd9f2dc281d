"""What a unit says about which way is better."""

import re

_TIME = r"(?:[mnuµμ]?(?:s|secs?)|(?:milli|micro|nano)?seconds?|min|minutes?|h|hours?)"
_PER = r"(?: ?/ ?| per )"


def is_time(unit: str) -> bool:
    """Such as ms or ns/op, of which less is better."""
    return bool(re.fullmatch(rf"{_TIME}(?:{_PER}.+)?", unit.strip(), re.IGNORECASE))


def is_rate(unit: str) -> bool:
    """Such as 1/s, ops/s or MHz, of which more is better."""
    rate = rf"(?:.*{_PER}|per ){_TIME}|[kmg]?(?:hz|bps)"
    return bool(re.fullmatch(rate, unit.strip(), re.IGNORECASE)) and not is_time(unit)


def is_size(unit: str) -> bool:
    """Such as MB, bytes/gate or rounds, of which fewer are better. Bits may be of precision."""
    size = r"(?:[kKMGT]i?)?B|(?i:(?:kilo|mega|giga)?bytes?|rounds?)"
    return bool(re.fullmatch(rf"(?:{size})(?:{_PER}.+)?", unit.strip())) and not is_rate(unit)
