"""Holds each case of a new version against the same case of a base."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import median
from typing import Literal

from reprise_analysis import wording
from reprise_analysis.models.party import as_typed, is_same
from reprise_analysis.models.run import TIME_WAS_UP, Run
from reprise_analysis.regression.samples import Samples, samples_of
from reprise_analysis.regression.significance import FEWEST_SAMPLES, LOOKS, Trend, shift, trend
from reprise_analysis.units import is_rate, is_time

Verdict = Trend | Literal["failed", "not-compared"]

THRESHOLD = 0.1
MEMORY_MARGIN = 0.1
# What allocators and the loader move between identical runs.
MEMORY_SLACK_BYTES = 4 * 2**20
# A client or evaluator with nothing to do on the clock.
_IDLE_SECONDS = 1e-3
# Only times depend on these.
_LINK_OPTIONS = ("net", "tls")
_GONE = "it is gone, or has another unit"
_NO_DIRECTION = "its unit is no time or rate, so which way is better is not known"
_NOT_THE_HEADLINE = "only a task's first time or rate is tested, and those of a paper's figures"


@dataclass(frozen=True)
class Row:
    case: str
    verdict: Verdict
    # Empty for a row about the whole case.
    metric: str = ""
    unit: str = ""
    base: float | None = None
    new: float | None = None
    # Of a noisy value: new over base, and its 95% interval.
    ratio: tuple[float, float, float] | None = None
    note: str = ""
    # Undecided, but beyond the threshold, and worse by its uncorrected interval.
    suspect: bool = False


@dataclass(frozen=True)
class Comparison:
    rows: list[Row]

    def having(self, *verdicts: Verdict) -> list[Row]:
        return [row for row in self.rows if row.verdict in verdicts]

    @property
    def outcome(self) -> Literal["failed", "regressed", "passed", "undecided"]:
        if self.having("failed"):
            return "failed"
        if self.having("regressed"):
            return "regressed"
        return "passed" if self.having("same", "improved") else "undecided"


@dataclass(frozen=True)
class Rules:
    threshold: float = THRESHOLD
    # The versions took turns, so their repetitions are pairs, and were judged as they came.
    interleaved: bool = False


def direction(base: float, new: float) -> Trend:
    return "same" if new == base else "regressed" if new > base else "improved"


def _obstacle(case: str, base: Samples | None, new: Samples | None) -> Row | None:
    """The one row of a case whose numbers cannot be compared."""
    if new and new.failure:
        return Row(case, "failed", note=new.failure)
    if base is None:
        return Row(case, "not-compared", note="the case is new")
    if base.absence:
        return Row(case, "not-compared", note=f"no samples in the base: {base.absence}")
    if new and new.absence == TIME_WAS_UP:
        return Row(case, "not-compared", note=TIME_WAS_UP)
    if new is None or new.absence:
        cause = f": {new.absence}" if new else ""
        return Row(case, "failed", note=f"the case has vanished{cause}")
    if base.verified and not new.verified:
        return Row(case, "failed", note="its outputs are no longer checked")
    for name in sorted((base.options.keys() & new.options.keys()) - set(_LINK_OPTIONS)):
        if not is_same(base.options[name], new.options[name]):
            was, now = (as_typed(side.options[name]) for side in (base, new))
            return Row(case, "not-compared", note=f"{name} was {was}, and is {now}")
    return None


def _count_names(base: Samples, new: Samples) -> Iterator[str]:
    """A phase counts where its total varies. Otherwise costs may move between phases."""
    varying = base.traffic.varying | new.traffic.varying
    for name in base.traffic.counts:
        is_part = name.startswith("phase.")
        if name in new.traffic.counts and (
            not is_part or (name.rpartition(".")[2] in varying and name not in varying)
        ):
            yield name


@dataclass(frozen=True)
class _Noisy:
    case: str
    metric: str
    unit: str
    base: list[float]
    new: list[float]
    more_is_better: bool = False

    def row(self, rules: Rules, tests: int) -> Row:
        sides = (self.new, self.base) if self.more_is_better else (self.base, self.new)
        change = shift(*sides, paired=rules.interleaved)
        fewest = min(len(self.base), len(self.new))
        ratio, note = None, wording.count(fewest, "sample")
        if change:
            low, high = change.bounds()
            ratio = (change.ratio, low, high)
            if self.more_is_better:
                ratio = (1 / change.ratio, 1 / high, 1 / low)
        else:
            note = f"{note}; too few" if fewest < FEWEST_SAMPLES else "a sample is not positive"
        verdict = trend(change, rules.threshold, tests)
        middles = median(self.base), median(self.new)
        looks_worse = bool(change and change.ratio > 1 + rules.threshold and change.bounds()[0] > 1)
        suspect = verdict == "undecided" and looks_worse
        return Row(self.case, verdict, self.metric, self.unit, *middles, ratio, note, suspect)


def _traffic(case: str, base: Samples, new: Samples) -> Iterator[Row | _Noisy]:
    for name in _count_names(base, new):
        unit = new.units.get(name, "round" if name.endswith("rounds") else "B")
        was, now = base.traffic.counts[name], new.traffic.counts[name]
        sign = -1 if name in new.higher else 1
        if name in base.traffic.varying | new.traffic.varying:
            yield _Noisy(case, name, unit, was, now, name in new.higher)
        else:
            yield Row(case, direction(sign * was[0], sign * now[0]), name, unit, was[0], now[0])


def _memory(case: str, base: Samples, new: Samples) -> Iterator[Row]:
    if base.peak_rss_bytes and new.peak_rss_bytes:
        was, now = median(base.peak_rss_bytes), median(new.peak_rss_bytes)
        within = abs(now - was) <= max(MEMORY_MARGIN * was, MEMORY_SLACK_BYTES)
        yield Row(case, "same" if within else direction(was, now), "peak_rss_bytes", "B", was, now)


def _times(case: str, base: Samples, new: Samples) -> Iterator[Row | _Noisy]:
    names = [name for name, was in base.times.items() if any([*was, *new.times.get(name, [])])]
    different = [key for key, value in base.conditions.items() if new.conditions[key] != value]
    problem = f"the {different[0]} differs" if different else base.time_problem or new.time_problem
    if names and problem:
        yield Row(case, "not-compared", "times", note=problem)
        return
    for name in names:
        unit, was, now = base.units[name], base.times[name], new.times.get(name)
        if now is None or new.units[name] != unit:
            yield Row(case, "not-compared", name, note=_GONE)
        elif name in new.higher and not any(now):
            yield Row(case, "regressed", name, unit, median(was), 0)
        elif not name.endswith(".seconds") or max(median(was), median(now)) >= _IDLE_SECONDS:
            yield _Noisy(case, name, unit, was, now, name in new.higher)


def _untested(case: str, base: Samples, new: Samples, threshold: float) -> Iterator[Row]:
    """A task has dozens of other metrics, so of those only the ones that moved get a row."""
    for name, values in base.others.items():
        unit = base.units[name]
        if name not in new.others or new.units[name] != unit:
            yield Row(case, "not-compared", name, note=_GONE)
            continue
        was, now = median(values), median(new.others[name])
        if not base.has_records or abs(now - was) > threshold * abs(was):
            is_speed = is_time(unit) or is_rate(unit)
            note = _NOT_THE_HEADLINE if is_speed else _NO_DIRECTION
            yield Row(case, "not-compared", name, unit, was, now, note=note)


def compare(base: Mapping[str, Samples], new: Mapping[str, Samples], rules: Rules) -> Comparison:
    items: list[Row | _Noisy] = []
    for case in {**base, **new}:
        if obstacle := _obstacle(case, base.get(case), new.get(case)):
            items.append(obstacle)
        else:
            for aspect in (_traffic, _memory, _times):
                items += aspect(case, base[case], new[case])
            items += _untested(case, base[case], new[case], rules.threshold)
    tests = sum(isinstance(item, _Noisy) for item in items)
    tests *= len(LOOKS) + 1 if rules.interleaved else 1
    return Comparison([i.row(rules, tests) if isinstance(i, _Noisy) else i for i in items])


def compare_runs(base: Run, new: Run, threshold: float = THRESHOLD) -> Comparison:
    token = base.manifest.interleaved
    rules = Rules(threshold, token is not None and token == new.manifest.interleaved)
    return compare(samples_of(base), samples_of(new), rules)
