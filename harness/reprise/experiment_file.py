"""An experiment's TOML file, and the points that it gives under a profile.

docs/experiments.md describes the keys.
"""

import itertools
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    field_validator,
    model_validator,
)

from reprise.errors import UsageError, unknown
from reprise.options import canonical
from reprise.runner.template import Word
from reprise_analysis.models.party import Combine, Options, is_same
from reprise_analysis.models.problems import first_problem
from reprise_analysis.models.run import Profile
from reprise_analysis.textfile import TextFileError, read_toml

FORMAT = 1
MAX_CASES = 10_000
MAX_PARTIES = 64
MAX_REPETITIONS = 100_000
DEFAULT_REPETITIONS = 3
# A paper's case that is expected to take this long runs once.
LONG_SECONDS = {"quick": 3.0, "paper": 300.0}
# Under `reference`, it gets up to three repetitions that fit in this time, and at least one.
# It gets more than three only if they fit in half the time.
ALLOWED_SECONDS = {"reference": 40.0}


def _setting(value: object) -> bool | int | float | str:
    if not isinstance(value, bool | int | float | str):
        hint = "; a list of values belongs under `sweep`" if isinstance(value, list) else ""
        raise ValueError(f"expected a number, a string, true or false{hint}")
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError("expected a finite number")
    if isinstance(value, str) and "\0" in value:
        raise ValueError("a value cannot hold a NUL character")
    return value


def _hyphenate(table: dict[str, Any]) -> dict[str, Any]:
    renamed: dict[str, Any] = {}
    for name, value in table.items():
        if canonical(name) in renamed:
            raise ValueError(f"{canonical(name)} is given twice")
        renamed[canonical(name)] = value
    return renamed


def _refuse_unknown(what: str, table: object, known: Iterable[str]) -> None:
    known = list(known)
    for name in table if isinstance(table, dict) else ():
        if name not in known:
            raise ValueError(unknown(what, name, known))


def _count(name: str) -> str:
    if name.rpartition(".")[2] not in ("bytes", "rounds"):
        raise ValueError("expected 'bytes' or 'rounds', or one phase's, such as 'decode.bytes'")
    return name


def _word(word: object) -> str:
    if not isinstance(word, str) and type(word) not in (int, float):
        raise ValueError(f"expected a word in quotes, not {word!r:.60}")
    return str(word if type(word) is float else _setting(word))


def _listed(command: object) -> list[object]:
    if not isinstance(command, list) or not command:
        raise ValueError('expected a list such as ["./mine", "{id}"]; no shell splits it')
    return command


def _command(command: object) -> list[str]:
    return list(map(_word, _listed(command)))


def _template(command: object) -> list[Word]:
    program, *words = _listed(command)
    return [_word(program), *(_command(w) if isinstance(w, list) else _word(w) for w in words)]


def _commands(commands: object) -> list[list[str]]:
    if not isinstance(commands, list) or not all(isinstance(each, list) for each in commands):
        raise ValueError('expected a list of commands, such as [["make", "all"]]')
    return list(map(_command, commands))


def _inside(name: str) -> str:
    if not name or "\0" in name or name.startswith("/") or ".." in name.split("/"):
        raise ValueError(f"expected a path within the file's own folder, not {name!r:.60}")
    return name


Command = Annotated[list[str], PlainValidator(_command)]
Setting = Annotated[bool | int | float | str, PlainValidator(_setting)]
Settings = Annotated[dict[str, Setting], AfterValidator(_hyphenate)]
Values = Annotated[
    list[Setting],
    Field(min_length=1),
    BeforeValidator(lambda value: value if isinstance(value, list) else [value]),
]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _has_only_known_keys(cls, table: object) -> object:
        if not isinstance(table, dict):
            raise ValueError(f"expected a table, with keys from: {', '.join(cls.model_fields)}")
        version = table.get("format", FORMAT)
        if "format" in cls.model_fields and version != FORMAT:
            raise ValueError(f"this version of Reprise reads format {FORMAT}, not {version!r}")
        _refuse_unknown("key", table, cls.model_fields)
        return table


class MetricPattern(_Table):
    """With no pattern, it says how to judge a metric of a task or a record."""

    pattern: str | None = None
    unit: str = ""
    combine: Combine = "mean"
    better: Literal["higher", "lower"] | None = None
    exact: bool = False

    @field_validator("pattern")
    @classmethod
    def _has_one_group(cls, pattern: str) -> str:
        try:
            groups = re.compile(pattern).groups
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(f"not a regular expression: {error}") from error
        if groups != 1:
            raise ValueError(r"needs exactly one group, around the number, such as 'rate: (\S+)'")
        return pattern


class _Layer(_Table):
    """The keys that a profile may change."""

    repetitions: int | None = Field(default=None, ge=1, le=MAX_REPETITIONS)
    options: Settings = {}
    sweep: Annotated[dict[str, Values], AfterValidator(_hyphenate)] = {}
    cases: list[Settings] | None = Field(default=None, min_length=1)
    net: str | None = None
    tls: Setting | None = None
    seconds: Seconds | None = None
    timeout: Seconds | None = None

    @property
    def fixed(self) -> Options:
        link = {"net": self.net, "tls": self.tls}
        return {**self.options, **{key: value for key, value in link.items() if value is not None}}

    @model_validator(mode="after")
    def _sets_each_option_once(self) -> Self:
        for name in ("net", "tls"):
            if name in self.options and getattr(self, name) is not None:
                raise ValueError(f"{name} is given twice")
        for name in self.sweep:
            if name in self.fixed or any(name in case for case in self.cases or ()):
                raise ValueError(f"{name} is swept, so it cannot be in `options` or `cases` too")
        return self


class ProfileLayer(_Layer):
    skip: str | None = Field(default=None, min_length=1)


class Duration(_Table):
    """The estimate for the cases that have these values."""

    case: Settings
    seconds: Seconds


@dataclass(frozen=True)
class Design:
    """An experiment under one profile."""

    options: Options
    points: list[Options]
    repetitions: int
    seconds: float | None
    timeout: float | None
    skip: str | None
    durations: list[Duration]
    long_seconds: float
    allowed_seconds: float

    def seconds_of(self, options: Options) -> float | None:
        matching = (
            each
            for each in self.durations
            if all(is_same(options.get(name), value) for name, value in each.case.items())
        )
        return next((each.seconds for each in matching), self.seconds)

    def repetitions_of(self, options: Options) -> int:
        seconds = self.seconds_of(options)
        if seconds is None:
            return self.repetitions
        if seconds >= self.long_seconds:
            return 1
        fitting = self.allowed_seconds / seconds
        return int(min(self.repetitions, max(1, min(fitting, DEFAULT_REPETITIONS), fitting / 2)))


class ExperimentFile(_Layer):
    format: int = FORMAT
    title: str = ""
    task: str | None = None
    label: str = ""
    command: Annotated[list[Word], PlainValidator(_template)] | None = None
    setup: Annotated[list[list[str]], PlainValidator(_commands)] = []
    files: list[Annotated[str, AfterValidator(_inside)]] = []
    prepare: Command | None = None
    check: Command | None = None
    isolate: bool | None = None
    peers_line: str | None = Field(default=None, pattern=r"^[^\n\r\x00]+$")
    needs_paths: Annotated[dict[str, str], AfterValidator(_hyphenate)] = {}
    parties: int | None = Field(default=None, ge=1, le=MAX_PARTIES)
    plot_with: str | None = None
    assumed_net: str | None = None
    needs_cores: Literal["dedicated", "shared"] | None = None
    varies: list[Annotated[str, AfterValidator(_count)]] = []
    durations: list[Duration] = []
    metrics: dict[str, MetricPattern] = {}
    profile: dict[str, ProfileLayer] = {}

    @field_validator("profile", mode="before")
    @classmethod
    def _names_known_profiles(cls, table: object) -> object:
        _refuse_unknown("profile", table, get_args(Profile))
        return table

    @property
    def patterns(self) -> dict[str, str]:
        return {name: metric.pattern for name, metric in self.metrics.items() if metric.pattern}

    @model_validator(mode="after")
    def _says_what_to_run(self) -> Self:
        if self.task is None and self.command is None:
            raise ValueError("an experiment needs a `task` or a `command`")
        for name, metric in self.metrics.items():
            if not metric.pattern and (self.patterns or not (metric.better or metric.exact)):
                raise ValueError(f"metrics.{name}: it needs a `pattern`")
        if self.task is not None and self.patterns:
            raise ValueError("a task reports its own metrics; patterns are for a `command` alone")
        if self.task is not None and self.peers_line:
            raise ValueError("a task reads the usual peers file; peers_line is for a `command`")
        return self

    def design(self, profile: Profile, is_papers: bool) -> Design:
        """Whatever the profile says about an option replaces what the file says about it."""
        layer = self.profile.get(profile) or ProfileLayer()
        changed = {*layer.fixed, *layer.sweep, *itertools.chain(*layer.cases or ())}
        cases = layer.cases or [
            {name: value for name, value in case.items() if name not in changed}
            for case in self.cases or [{}]
        ]
        sweep = {
            name: layer.sweep.get(name, values)
            for name, values in (self.sweep | layer.sweep).items()
            if name in layer.sweep or name not in changed
        }
        count = len(cases) * math.prod(map(len, sweep.values()))
        if count > MAX_CASES:
            shown = count if count < 10**18 else "over 10^18"
            raise UsageError(f"the sweep has {shown} cases, and the limit is {MAX_CASES}")

        # A paper's count would be too slow for `quick`. A user's count is what they asked for.
        usual = {"smoke": 1, "quick": DEFAULT_REPETITIONS if is_papers else None}.get(profile)
        limited_by = profile if is_papers and not layer.repetitions else ""
        return Design(
            options=self.fixed | layer.fixed,
            points=[
                {**case, **dict(zip(sweep, values, strict=True))}
                for case in cases
                for values in itertools.product(*sweep.values())
            ],
            repetitions=layer.repetitions or usual or self.repetitions or DEFAULT_REPETITIONS,
            seconds=layer.seconds or self.seconds,
            timeout=layer.timeout or self.timeout,
            skip=layer.skip,
            durations=[] if profile == "smoke" else self.durations,
            long_seconds=LONG_SECONDS.get(limited_by, math.inf),
            allowed_seconds=ALLOWED_SECONDS.get(limited_by, math.inf),
        )


def load_experiment_file(path: Traversable) -> ExperimentFile:
    try:
        return ExperimentFile.model_validate(read_toml(path))
    except TextFileError as error:
        raise UsageError(error) from error
    except ValidationError as error:
        raise UsageError(f"{path}: {first_problem(error)}") from error


def is_experiment(path: Traversable) -> bool:
    """A paper's folder may hold other TOML too, such as a links file or Cargo.toml."""
    keys = ExperimentFile.model_fields.keys() - {"format", "profile"}
    return not path.name.startswith(".") and not keys.isdisjoint(read_toml(path))
