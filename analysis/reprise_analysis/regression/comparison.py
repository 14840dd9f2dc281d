"""Holds each case of a new version against the same case of a base."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from statistics import median
from typing import Literal

from reprise_analysis import wording
from reprise_analysis.models.party import as_typed, is_same
from reprise_analysis.models.run import TIME_WAS_UP, Run
from reprise_analysis.regression.samples import Samples, samples_of
from reprise_analysis.regression.significance import FEWEST_SAMPLES, LOOKS, Trend, shift, trend
from reprise_analysis.units import is_size

Verdict = Trend | Literal["failed", "not-compared"]

THRESHOLD = 0.1
MEMORY_MARGIN = 0.1
# What allocators and the loader move between identical runs.
MEMORY_SLACK_BYTES = 4 * 2**20
# A client or evaluator with nothing to do on the clock.
_IDLE_SECONDS = 1e-3
# What starting a process moves between identical runs.
PROCESS_SLACK_SECONDS = 5e-3
# Only times depend on these.
_LINK_OPTIONS = ("net", "tls")
_GONE = "it is gone, or has another unit; give it the name and unit that it had"
_NEW = "the base has no such metric; measure the base again"
_NO_DIRECTION = (
    'its unit does not say which way is better; give it `better = "higher"` or "lower", or `exact`'
)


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
    # Not worth more repetitions, unless it is suspect.
    is_minor: bool = False
    # A count that was the same in every repetition of each version.
    is_exact: bool = False


@dataclass(frozen=True)
class Comparison:
    rows: list[Row]
    # How many cases only the base has, and only the new run, if those were left out.
    unshared: tuple[int, int] | None = None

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
    # Which metrics' rows to keep. The fewer are tested, the sooner each is decided.
    matters: Callable[[Row], bool] = lambda _: True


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
    # Without a verdict yet.
    blank: Row
    base: list[float]
    new: list[float]
    more_is_better: bool = False

    def _by_order(self, threshold: float) -> Trend:
        """For values that have no logarithm: beyond the threshold, with no sample out of place."""
        was, now = median(self.base), median(self.new)
        if abs(now - was) <= threshold * abs(was):
            return "same"
        if max(self.base) >= min(self.new) and max(self.new) >= min(self.base):
            return "undecided"
        return direction(now, was) if self.more_is_better else direction(was, now)

    def row(self, rules: Rules, tests: int) -> Row:
        sides = (self.new, self.base) if self.more_is_better else (self.base, self.new)
        change = shift(*sides, paired=rules.interleaved)
        fewest, was, threshold = (
            min(len(self.base), len(self.new)),
            median(self.base),
            rules.threshold,
        )
        row = replace(
            self.blank, base=was, new=median(self.new), note=wording.count(fewest, "sample")
        )
        if fewest < FEWEST_SAMPLES:
            is_a_count = is_size(row.unit) and len({*self.base, *self.new}) == 1
            return (
                replace(row, verdict="same")
                if is_a_count
                else replace(row, note=f"{row.note}; too few")
            )
        if change is None:
            return replace(row, verdict=self._by_order(threshold))
        if row.metric.startswith("process."):
            threshold = max(threshold, PROCESS_SLACK_SECONDS / was)
        low, high = change.bounds()
        ratio = (change.ratio, low, high)
        if self.more_is_better:
            ratio = (1 / change.ratio, 1 / high, 1 / low)
        verdict = trend(change, threshold, tests)
        suspect = verdict == "undecided" and change.ratio > 1 + threshold and low > 1
        return replace(row, verdict=verdict, ratio=ratio, suspect=suspect)


def _traffic(case: str, base: Samples, new: Samples) -> Iterator[Row | _Noisy]:
    for name in _count_names(base, new):
        unit = new.units.get(name, "round" if name.endswith("rounds") else "B")
        was, now, better = base.traffic.counts[name], new.traffic.counts[name], new.better.get(name)
        blank = Row(case, "undecided", name, unit, was[0], now[0])
        if name not in base.traffic.varying | new.traffic.varying:
            verdict = direction(now[0], was[0]) if better == "higher" else direction(was[0], now[0])
            # With no good direction, no change is a gain.
            is_gain = verdict == "improved" and better is None
            yield replace(blank, verdict="regressed" if is_gain else verdict, is_exact=True)
        elif better:
            yield _Noisy(blank, was, now, better == "higher")
        else:
            note = "it is `exact`, but varies between repetitions; give it `better` instead"
            yield replace(blank, verdict="not-compared", note=note)


def _memory(case: str, base: Samples, new: Samples) -> Iterator[Row]:
    for name in (name for name in base.memory if name in new.memory):
        was, now = median(base.memory[name]), median(new.memory[name])
        within = abs(now - was) <= max(MEMORY_MARGIN * was, MEMORY_SLACK_BYTES)
        yield Row(case, "same" if within else direction(was, now), name, "B", was, now)


def _noisy(case: str, base: Samples, new: Samples) -> Iterator[Row | _Noisy]:
    """Goes by the new version's word on each metric, so that mending a file takes effect."""
    earlier = base.noisy | base.others
    different = [key for key, value in base.conditions.items() if new.conditions[key] != value]
    problem = f"the {different[0]} differs" if different else base.time_problem or new.time_problem
    if problem and new.noisy:
        note = (
            f"{problem}; `reprise regress` measures both versions alike" if different else problem
        )
        yield Row(case, "not-compared", "times", note=note)
    for name, now in new.noisy.items():
        unit, was = new.units[name], earlier.get(name)
        if was is None or base.units[name] != unit:
            continue
        if problem and (not is_size(unit) or name.startswith("network.")):
            continue
        blank = Row(case, "undecided", name, unit, median(was), 0, is_minor=name in new.minor)
        is_higher = new.better[name] == "higher"
        is_idle = max(median(was), median(now)) < _IDLE_SECONDS
        if is_higher and not any(now) and min(was) > 0:
            yield replace(blank, verdict="regressed")
        elif not any([*was, *now]) or (name.endswith(".seconds") and is_idle):
            yield replace(blank, verdict="same", new=median(now))
        else:
            yield _Noisy(blank, was, now, is_higher)


def _untested(case: str, base: Samples, new: Samples) -> Iterator[Row]:
    """Each metric that no other row speaks for."""

    def by_name(side: Samples) -> dict[str, list[float]]:
        counts = {k: v for k, v in side.traffic.counts.items() if k in side.units}
        return counts | side.memory | side.noisy | side.others

    was, now = by_name(base), by_name(new)
    for name in was | now:
        if name not in was:
            yield Row(case, "not-compared", name, note=_NEW)
        elif name not in now or base.units.get(name) != new.units.get(name):
            yield Row(case, "not-compared", name, note=_GONE)
        elif name in new.others:
            middles = median(was[name]), median(now[name])
            yield Row(case, "not-compared", name, new.units[name], *middles, note=_NO_DIRECTION)
        elif (name in base.traffic.counts) != (name in new.traffic.counts):
            yield Row(
                case, "not-compared", name, note="it is exact in only one run; measure both again"
            )


def compare(base: Mapping[str, Samples], new: Mapping[str, Samples], rules: Rules) -> Comparison:
    items: list[Row | _Noisy] = []
    for case in {**base, **new}:
        if obstacle := _obstacle(case, base.get(case), new.get(case)):
            items.append(obstacle)
            continue
        for aspect in (_traffic, _memory, _noisy, _untested):
            for item in aspect(case, base[case], new[case]):
                if rules.matters(item.blank if isinstance(item, _Noisy) else item):
                    items.append(item)
    tests = sum(isinstance(item, _Noisy) for item in items)
    tests *= len(LOOKS) + 1 if rules.interleaved else 1
    return Comparison([i.row(rules, tests) if isinstance(i, _Noisy) else i for i in items])


def compare_runs(
    base: Run,
    new: Run,
    threshold: float = THRESHOLD,
    shared: bool = False,
    matters: Callable[[Row], bool] = Rules.matters,
) -> Comparison:
    """With `shared`, only the cases that both have measured, or have seen to fail."""
    token = base.manifest.interleaved
    rules = Rules(threshold, token is not None and token == new.manifest.interleaved, matters)
    sides = samples_of(base), samples_of(new)
    if not shared:
        return compare(*sides, rules)
    was, now = ({k for k, v in side.items() if v.failure or not v.absence} for side in sides)
    before, after = ({k: v for k, v in side.items() if k in was & now} for side in sides)
    return replace(compare(before, after, rules), unshared=(len(was - now), len(now - was)))
