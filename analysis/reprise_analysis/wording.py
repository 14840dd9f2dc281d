"""Numbers, units and settings as a reader wants to see them."""

import math
from collections.abc import Mapping

from reprise_analysis.estimates import Estimate
from reprise_analysis.models.paper import Figure
from reprise_analysis.models.party import OptionValue, as_typed
from reprise_analysis.models.run import Host, Manifest, Repository, Run, distinct_machines

_UNITS = {
    "1/s": "per second",
    "1/ms": "per ms",
    "us": "µs",
    "B": "bytes",
    "bit": "bits",
    "block": "blocks",
    "packet": "packets",
    "ratio": "times",
}
_SCOPES = {"sent-per-party": "sent per party", "total": "total of all parties"}


def _magnitude(value: float) -> int:
    return math.floor(math.log10(abs(value))) if value else 0


def _fixed(value: float, decimals: int) -> str:
    return f"{round(value, decimals):,.{max(decimals, 0)}f}"


def _needs_exponent(value: float) -> bool:
    return value != 0 and not 1e-15 <= abs(value) < 1e18


def _in_words(value: float) -> tuple[float, str]:
    if abs(value) >= 1e9:
        return 1e9, " billion"
    return (1e6, " million") if abs(value) >= 1e7 else (1, "")


def number(value: float, digits: int = 4) -> str:
    """At most `digits` significant digits, except that small whole numbers stay exact."""
    if not math.isfinite(value):
        return "unbounded"
    if _needs_exponent(value):
        return f"{value:.{digits}g}"
    divisor, word = _in_words(value)
    if not word and value == int(value):
        return f"{int(value):,}"
    text = _fixed(value / divisor, digits - 1 - _magnitude(value / divisor))
    return (text.rstrip("0").rstrip(".") if "." in text else text) + word


def mean_and_interval(value: Estimate, digits: int | None = None) -> str:
    """The interval to two significant digits, and the mean to the same place.

    An interval that is uneven at that place is given by its two ends. `digits` is for a mean
    that has next to no interval.
    """
    half = value.half_width
    if not half or half < abs(value.mean) * 1e-4:
        return number(value.mean, digits or (6 if half == 0 else 4))
    low, high = value.span
    if number(value.mean - low, 2) != number(half, 2):
        digits = max(3, 2 + _magnitude(value.mean) - _magnitude(min(half, abs(value.mean))))
        return f"{number(value.mean, digits)} ({number(low, digits)} to {number(high, digits)})"
    if _needs_exponent(value.mean) or _needs_exponent(half):
        return f"{number(value.mean)} ± {number(half, 2)}"
    divisor, word = _in_words(value.mean)
    decimals = 1 - _magnitude(half / divisor)
    # A very wide interval must not round the mean away.
    decimals = max(decimals, 1 - _magnitude(value.mean / divisor))
    return f"{_fixed(value.mean / divisor, decimals)} ± {_fixed(half / divisor, decimals)}{word}"


def printed(figure: Figure) -> str:
    """The paper's number, with the paper's own digits."""
    text = figure.printed if "." in figure.printed and figure.value < 1e3 else number(figure.value)
    if figure.interval is not None:
        text += f" ± {number(figure.interval)}"
    return f"≤ {text}" if figure.bound else text


def unit(symbol: str, scope: str | None = None) -> str:
    words = [_UNITS.get(symbol, symbol), _SCOPES.get(scope or "", "")]
    return ", ".join(word for word in words if word)


def settings(values: Mapping[str, OptionValue], separator: str = " ") -> str:
    return separator.join(f"{key}={as_typed(value)}" for key, value in values.items())


def count(amount: int, noun: str, plural: str | None = None) -> str:
    return f"{amount} {noun if amount == 1 else plural or noun + 's'}"


def listed(words: list[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def sentence(text: str) -> str:
    """Ends a phrase with a full stop. Its first letter stays: it may begin a name."""
    return text if text.endswith(".") else f"{text}."


def version(manifest: Manifest) -> str:
    name = manifest.commit[:10] if manifest.commit else f"version {manifest.build.version or '?'}"
    return f"{name} with uncommitted changes" if manifest.dirty else name


def revision(repository: Repository) -> str:
    return repository.commit[:10] + " with uncommitted changes" * repository.dirty


def versions(run: Run) -> str:
    """Of the code that the run measured."""
    measured = (run.plan.experiment(case.experiment) for case in run.plan.cases)
    theirs = (run.manifest.version_of(each) for each in measured if each)
    return listed([*dict.fromkeys(revision(r) if r else version(run.manifest) for r in theirs)])


def machines(hosts: list[Host]) -> str:
    kinds: dict[str, int] = {}
    for host in distinct_machines(hosts):
        kind = f"{host.cpu}, {count(host.cores, 'core')}, {host.memory_bytes / 2**30:.1f} GiB"
        kinds[kind] = kinds.get(kind, 0) + 1
    described = [f"{count(amount, 'machine')}: {kind}" for kind, amount in kinds.items()]
    return "; ".join(described) or "not recorded"
