"""A run's folder: manifest.json, plan.json and records.jsonl (see docs/run-folder.md)."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from reprise_analysis.models.paper import Paper
from reprise_analysis.models.party import (
    PARTY_ROLE,
    Build,
    Options,
    OptionValue,
    Record,
    Task,
    as_typed,
    is_same,
)
from reprise_analysis.models.problems import first_problem
from reprise_analysis.models.sharing import Sharing

FORMAT = 1
MANIFEST = "manifest.json"
PLAN = "plan.json"
RECORDS = "records.jsonl"
LOCAL = "local"
# Why a case of a comparison was skipped, in both versions.
TIME_WAS_UP = "time was up"
# Any other value of --on is the path of an inventory.
BUILT_IN_TARGETS = frozenset({LOCAL, "netns", "aws"})
# Of a JSON file, and of one line of the records.
MAX_BYTES = 256 << 20
# For a case whose experiment gives no estimate.
_GUESSED_SECONDS = 1.0

Profile = Literal["smoke", "quick", "reference", "paper"]
Model = TypeVar("Model", bound=BaseModel)


class RunFolderError(Exception):
    """A run's folder cannot be read. The message names the file and the cause."""


class Experiment(BaseModel):
    name: str
    title: str = ""
    label: str = ""
    # The paper in whose folder it is.
    paper: str | None = None
    task: str | None = None
    command: list[str | list[str]] | None = None
    setup: list[list[str]] = []
    prepare: list[str] | None = None
    check: list[str] | None = None
    peers_line: str | None = None
    plot_with: str | None = None
    # False for a command whose output is only searched with patterns, and never checked.
    verified: bool = True
    # The unit of each of the task's metrics, or of each pattern's.
    units: dict[str, str] = {}
    patterns: dict[str, str] = {}
    # The good direction of the metrics that state one, and those of which any change counts.
    better: dict[str, Literal["higher", "lower"]] = {}
    exact: list[str] = []
    # What differs between repetitions, and so is not compared exactly.
    varies: list[str] = []
    # The link that the hosts' own stands for, where a local run would emulate it.
    own_link_is: str | None = None
    # Why the experiment has no cases in this run.
    not_run: str | None = None

    @property
    def is_bare(self) -> bool:
        """A command with no task, of which nothing is known but what is seen from outside."""
        return self.task is None and self.command is not None

    def belongs_to(self, paper: Paper) -> bool:
        """A stored run may lack `paper`. No paper's experiment then had a command."""
        is_named_so = self.name.startswith(f"{paper.name}.") and not (
            self.command or self.plot_with
        )
        return self.paper == paper.name if self.paper else is_named_so


class Case(BaseModel):
    id: str
    experiment: str
    # The values that the experiment varies.
    parameters: Options = {}
    # Every option in effect, with hyphenated names and defaults filled in, plus `net`
    # ("none", "lan", "wan" or such as "20ms,500Mbit") and `tls` ("on" or "off").
    options: Options = {}
    roles: list[str] = []
    threads: int = 1
    repetitions: int = 1
    # The bound on each role's peak memory; empty when there is no estimate.
    memory_bytes: list[int] = []
    # An estimate of one repetition's duration, and its deadline.
    seconds: float | None = None
    timeout: float | None = None
    skipped: str | None = None
    # Each role's place among the manifest's hosts. Empty in a local run.
    hosts: list[int] = []
    # A digest of the build of a user's own program. None for ours, and if it was not recorded.
    program: str | None = None
    # The harness makes the link and counts its traffic, and the program emulates none.
    isolated: bool = False
    # If `net` names a links file: the link of each pair, such as "0-1".
    links: dict[str, str] = {}

    @property
    def parties(self) -> int:
        return self.roles.count(PARTY_ROLE)

    @property
    def packed(self) -> bool:
        """Whether parties shared a host of a cluster."""
        return 0 < len(set(self.hosts[: self.parties])) < self.parties

    @property
    def net(self) -> str:
        return str(self.options.get("net", "none"))

    @property
    def expected_seconds(self) -> float:
        return self.seconds or _GUESSED_SECONDS

    def has(self, wanted: Mapping[str, OptionValue]) -> bool:
        """A choice such as "25" is text in a case, and reads as a number in figures.csv."""
        values = self.parameters | self.options
        return all(
            is_same(values.get(name), value) or values.get(name) == as_typed(value)
            for name, value in wanted.items()
        )


class Plan(BaseModel):
    format: int = FORMAT
    profile: Profile
    # The values of --set and --net.
    overrides: Options = {}
    # The rest of the command line, for resuming. Paths are relative to the run's folder.
    names: list[str] = []
    repeat: int | None = None
    timeout: float | None = None
    on: str = LOCAL
    pack: bool = False
    setting: str | None = None
    papers: list[Paper] = []
    # By paper, unless it ships with Reprise: its folder, from where the command was typed.
    folders: dict[str, str] = {}
    tasks: list[Task] = []
    experiments: list[Experiment] = []
    cases: list[Case] = []

    def experiment(self, name: str) -> Experiment | None:
        return next((each for each in self.experiments if each.name == name), None)

    def task_of(self, case: Case) -> Task | None:
        """The description of the case's task; None for a command read with patterns."""
        experiment = self.experiment(case.experiment)
        name = experiment.task if experiment else None
        return next((task for task in self.tasks if task.name == name), None)


class Host(BaseModel):
    name: str
    cpu: str
    cores: int
    memory_bytes: int
    architecture: str = ""
    # Hosts with the same number, such as network namespaces, are one machine.
    machine: int | None = None


def distinct_machines(hosts: list[Host]) -> list[Host]:
    keys = [
        (index, None) if h.machine is None else (None, h.machine) for index, h in enumerate(hosts)
    ]
    return list(dict(zip(keys, hosts, strict=True)).values())


class PairMeasurement(BaseModel):
    parties: tuple[int, int]
    rtt_ms: float
    bandwidth_mbit: float


class LinkMeasurement(BaseModel):
    """The last try at measuring one link setting. The wanted values are None for `none`."""

    net: str
    parties: int
    shaping: str
    # The sweep before which it was measured.
    experiment: str = ""
    wanted_rtt_ms: float | None = None
    wanted_bandwidth_mbit: float | None = None
    pairs: list[PairMeasurement] = []
    tries: int = 1
    ok: bool = True
    # What was off, when not `ok`.
    problem: str | None = None
    # The ids of the cases that ran on it, and the link as it was after them.
    cases: list[str] = []
    pairs_after: list[PairMeasurement] = []
    problem_after: str | None = None


class Repository(BaseModel):
    """The state of a git repository that holds experiments."""

    # That of its folder.
    name: str
    commit: str
    dirty: bool = False
    # When the commit was made, in UTC, and how many it descends from. A shallow clone cannot tell.
    committed: str = ""
    depth: int | None = None
    experiments: list[str] = []


class Manifest(BaseModel):
    format: int = FORMAT
    started: str = ""
    commit: str | None = None
    dirty: bool = False
    repositories: list[Repository] = []
    on: str = LOCAL
    build: Build = Build()
    hosts: list[Host] = []
    links: list[LinkMeasurement] = []
    # The same in two runs whose repetitions took turns, as in `reprise regress`.
    interleaved: str | None = None
    # REPRISE_ISA, or "" without it. None if it was not recorded.
    isa: str | None = None

    def version_of(self, experiment: Experiment) -> Repository | None:
        """Of the code that it measures. With no command, that is Reprise's own."""
        if experiment.command:
            return next((r for r in self.repositories if experiment.name in r.experiments), None)
        if self.commit is None:
            return None
        known = next((each for each in self.repositories if each.commit == self.commit), None)
        own = known or Repository(name="Reprise", commit=self.commit)
        return own.model_copy(update={"dirty": self.dirty})


class Repetition(BaseModel):
    format: int = FORMAT
    case: str
    index: int
    status: Literal["ok", "failed"]
    error: str | None = None
    records: list[Record] = []
    # What the patterns found in the output of a user's command, which has no records.
    metrics: dict[str, float] = {}
    # What was measured from outside: process.*, network.* and switch.*.
    observed: dict[str, float] = {}
    # The experiment's `check` passed.
    checked: bool = False
    # Of a failure: the folder, within the run's, that has what the programs printed, and its end.
    output: str | None = None
    output_end: str = ""
    # False if the link was out of tolerance when it was measured for this sweep.
    link_ok: bool = True
    # From the first process's start to the last one's end. Not a protocol time.
    elapsed_seconds: float = 0.0
    warnings: list[str] = []


@dataclass(frozen=True)
class Run:
    manifest: Manifest
    plan: Plan
    repetitions: list[Repetition]

    @cached_property
    def _by_case(self) -> dict[str, list[Repetition]]:
        grouped: dict[str, list[Repetition]] = {}
        for repetition in self.repetitions:
            grouped.setdefault(repetition.case, []).append(repetition)
        return grouped

    def failure(self, case: Case) -> str | None:
        """The error of the case's first failed repetition, if there is one."""
        for repetition in self._by_case.get(case.id, []):
            if repetition.status == "failed":
                return repetition.error or "failed"
        return None

    def samples(self, case: Case) -> list[Repetition]:
        """One failed repetition discredits the rest of its case."""
        return [] if self.failure(case) else self._by_case.get(case.id, [])

    def left(self, case: Case) -> int:
        """The length of `remaining`, at a cost that does not grow with it."""
        if case.skipped or self.failure(case):
            return 0
        done = {each.index for each in self.samples(case) if 0 <= each.index < case.repetitions}
        return case.repetitions - len(done)

    def remaining(self, case: Case) -> list[int]:
        """The indices of the repetitions that are still to run."""
        if case.skipped or self.failure(case):
            return []
        done = {repetition.index for repetition in self.samples(case)}
        return [index for index in range(case.repetitions) if index not in done]


class _NotJsonError(RunFolderError):
    pass


def _parse(model: type[Model], text: bytes, where: str) -> Model:
    if len(text) > MAX_BYTES:
        raise RunFolderError(f"{where}: larger than the limit of {MAX_BYTES >> 20} MiB")
    try:
        document = json.loads(text)
    except RecursionError as error:
        raise RunFolderError(f"{where}: nested deeper than any record that is stored") from error
    except ValueError as error:
        raise _NotJsonError(f"{where}: not valid JSON ({error})") from error
    version = document.get("format") if isinstance(document, dict) else None
    if not isinstance(version, int):
        raise RunFolderError(f"{where}: has no format version, so Reprise did not write it")
    if version > FORMAT:
        raise RunFolderError(
            f"{where}: format {version} is newer than this version of Reprise reads ({FORMAT})"
        )
    try:
        return model.model_validate(document)
    except ValidationError as error:
        raise RunFolderError(f"{where}: {first_problem(error)}") from error


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except (FileNotFoundError, NotADirectoryError) as error:
        raise RunFolderError(f"{path.parent} is not a run's folder: no {path.name}") from error
    except OSError as error:
        raise RunFolderError(f"{path}: {error.strerror}") from error


def _lines(path: Path) -> Iterator[tuple[int, Repetition]]:
    with _opened(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_BYTES + 1), b""), start=1):
            try:
                if not line.isspace():
                    yield number, _parse(Repetition, line, f"{path}:{number}")
            except _NotJsonError:
                if line.endswith(b"\n"):
                    raise


def read_repetitions(path: Path) -> list[Repetition]:
    """A last line that a crash cut short is left out, and so is a copy of an earlier line."""
    firsts: dict[tuple[str, int], tuple[int, Repetition]] = {}
    sharing = Sharing()
    for number, each in _lines(path) if path.exists() else ():
        sharing.shrink(each)
        for record in each.records:
            for model in (record, *record.phases):
                sharing.shrink(model)
        earlier, first = firsts.setdefault((each.case, each.index), (number, each))
        if earlier != number and first != each:
            raise RunFolderError(
                f"{path}:{number}: line {earlier} has another record of {each.case} with the index "
                f"{each.index}. A folder holds one run; `reprise report DIR DIR` shows several"
            )
    return [first for _, first in firsts.values()]


def load_model(model: type[Model], path: Path) -> Model:
    with _opened(path) as file:
        return _parse(model, file.read(MAX_BYTES + 1), str(path))


def load_run(folder: Path) -> Run:
    plan, manifest = load_model(Plan, folder / PLAN), load_model(Manifest, folder / MANIFEST)
    sharing = Sharing()
    for case in plan.cases:
        sharing.shrink(case)
    return Run(manifest, plan, read_repetitions(folder / RECORDS))
