"""Turns a request into a plan. Every mistake is found here, before any party starts."""

import os
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from reprise import hooks, isolation, machine, needs
from reprise.catalog import Source, as_path, load_and_select, spelled
from reprise.errors import RepriseError, UsageError, unknown
from reprise.hooks import Setup
from reprise.program import Program
from reprise.request import Request
from reprise.runner.template import placeholders
from reprise.subjects import Subject, TaskSubject, subject_of
from reprise.terminal import size
from reprise_analysis.models.paper import Measure
from reprise_analysis.models.party import PARTY_ROLE, Options, as_typed
from reprise_analysis.models.run import LOCAL, Case, Experiment, Plan

_NOT_SELECTED = "not selected for this run"
_AWAITS_SETUP = "its cases are known only once `setup` has run"


@dataclass(frozen=True)
class Sweep:
    """An experiment's cases, with what only this machine needs in order to launch them."""

    name: str
    subject: Subject
    cases: list[Case]
    # By case id: the options that the file and the command line gave, without defaults.
    given: dict[str, Options]
    paper: str | None
    needs_cores: str | None


@dataclass(frozen=True)
class Schedule:
    plan: Plan
    sweeps: list[Sweep]
    # The experiments that the request's names selected, whether or not they can run.
    selected: list[Experiment]
    setups: list[Setup] = field(default_factory=list)

    @property
    def folders(self) -> dict[str, Path]:
        return {sweep.name: sweep.subject.folder for sweep in self.sweeps}


@contextmanager
def _blaming(source: Source) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{source.name if source.is_ours else source.path}: {error}") from error


def _case_id(experiment: str, parameters: Options) -> str:
    settings = ",".join(f"{name}={as_typed(value)}" for name, value in parameters.items())
    return f"{experiment}[{settings}]" if settings else experiment


def shortage(
    case: Case, ids: Sequence[int], needs_cores: str | None, cores: int, memory: int, where: str
) -> str | None:
    """Why one machine cannot run these roles of the case."""
    parties = sum(case.roles[role_id] == PARTY_ROLE for role_id in ids)
    if case.threads > 1 and needs_cores:
        sharing = needs_cores == "shared" or parties == 1
        needed = case.threads * (1 if sharing else parties)
        who = "" if sharing else f"{parties} parties with "
        if parties and needed > cores:
            return f"needs {needed} cores ({who}{case.threads} threads), and {where} has {cores}"
    wanted = sum(bound for role_id, bound in enumerate(case.memory_bytes) if role_id in ids)
    if wanted > memory:
        return f"needs {size(wanted)} of memory, and {size(memory)} is available"
    return None


def gives(case: Case, measure: Measure, overrides: Options) -> bool:
    return case.has({name: value for name, value in measure.case.items() if name not in overrides})


def _overrides(subject: Subject, request: Request) -> Options:
    """A path on the command line is relative to the working folder, not to the file."""
    return {
        name: str(Path(as_typed(value)).absolute()) if subject.is_file(name) else value
        for name, value in request.overrides.items()
        if name in subject.option_names
    }


def _has_own_link(request: Request) -> bool:
    return request.on not in (LOCAL, "netns")


def _assumed_link(source: Source, request: Request) -> Options:
    """Stands in for a real network where there is none. The smoke profile judges no time."""
    net = source.file.assumed_net
    return {"net": net} if net and request.profile != "smoke" and not _has_own_link(request) else {}


def _sweep(source: Source, subject: Subject, request: Request) -> Sweep | str:
    """The experiment's cases, or the reason why it has none."""
    design = needs.design_of(source, request)
    for name in source.file.files:
        if not source.file.setup and not os.path.lexists(subject.folder / name):
            raise UsageError(f"files: there is no {name}")
    parties: Options = {"parties": source.file.parties} if source.file.parties else {}
    if isinstance(subject, TaskSubject) and "parties" not in subject.option_names:
        parties = {}
    paths = needs.paths_of(source, request)
    overrides = _overrides(subject, request) | paths
    for_hooks = paths.keys() - subject.option_names
    cores, memory = machine.cores(), machine.available_memory()

    sweep = Sweep(source.name, subject, [], {}, source.paper, source.file.needs_cores)
    seen: set[Hashable] = set()
    for point in design.points:
        settings = parties | _assumed_link(source, request) | design.options | point | overrides
        given = {
            name: subject.typed(name, value)
            for name, value in settings.items()
            if name not in for_hooks
        }
        parameters = {name: given[name] for name in point}
        if (key := subject.key(given)) in seen:
            continue  # An override has made two points one, or a value is listed twice.
        seen.add(key)
        isolated = needs.is_isolated(source, given)
        check = subject.check(given, isolated)
        case = Case(
            id=_case_id(source.name, parameters),
            experiment=source.name,
            parameters=parameters,
            options=check.options | paths,
            roles=check.roles,
            threads=check.threads,
            repetitions=request.repeat or design.repetitions_of(check.options),
            memory_bytes=check.memory_bytes,
            seconds=design.seconds_of(check.options),
            timeout=request.timeout or design.timeout,
            program=subject.digest(check.options),
            isolated=isolated,
        )
        case.links = needs.pair_links(source, case, subject, request)
        if case.id in sweep.given:
            raise UsageError(f"two cases are both named {case.id}")
        if source.file.parties and "parties" not in given and case.parties != source.file.parties:
            raise UsageError(f"the task has {case.parties} parties, not {source.file.parties}")
        if request.on == LOCAL:
            ids = range(len(case.roles))
            case.skipped = shortage(case, ids, sweep.needs_cores, cores, memory, "this machine")
            case.skipped = case.skipped or (isolation.obstacle() if isolated else None)
        if source.figures is None or any(gives(case, each, overrides) for each in source.figures):
            sweep.cases.append(case)
            sweep.given[case.id] = given
    if not sweep.cases:
        return f"the {request.profile} profile has no case for the figures that were named"
    return sweep


def _describe(
    source: Source, subject: Subject | None, not_run: str | None, request: Request
) -> Experiment:
    file = source.file
    return Experiment(
        name=source.name,
        title=file.title,
        label=file.label,
        paper=source.paper,
        task=file.task,
        command=file.command,
        setup=file.setup,
        prepare=file.prepare,
        check=file.check,
        peers_line=file.peers_line,
        plot_with=file.plot_with,
        verified=bool(file.check) or not file.patterns,
        units=subject.units if subject else {},
        patterns=file.patterns,
        better={name: metric.better for name, metric in file.metrics.items() if metric.better},
        exact=[name for name, metric in file.metrics.items() if metric.exact],
        varies=file.varies,
        own_link_is=file.assumed_net if _has_own_link(request) else None,
        not_run=not_run,
    )


def _refuse_unused(overrides: Options, sweeps: list[Sweep], sources: Iterable[Source]) -> None:
    known = {name for sweep in sweeps for name in sweep.subject.option_names}
    for file in (source.file for source in sources):
        known |= placeholders(file.setup) | file.needs_paths.keys()
    for name in overrides:
        if sweeps and name not in known:
            raise UsageError(f"--set: {unknown('option', name, sorted(known))}")


def make_schedule(
    request: Request,
    party: Program,
    is_older: bool = False,
    at_once: int = 1,
    is_set_up: bool = False,
) -> Schedule:
    """An older `party` may refuse an experiment, which then has no cases.

    `at_once` is how many experiments are checked together. Until `is_set_up`, a program that
    `setup` builds may be missing or stale.
    """
    request = replace(request, names=list(map(spelled, request.names)))
    catalog, selected = load_and_select(request.names)
    selected = {k: replace(v, moved_to=request.folders.get(k)) for k, v in selected.items()}
    sources = (catalog.experiments | selected).values()
    tasks = {task.name: task for task in party.description.tasks}

    def plan_one(source: Source) -> tuple[Subject | None, Sweep | str]:
        file, subject = source.file, None
        with _blaming(source):
            reason = needs.lacking(source, request) if source.name in selected else _NOT_SELECTED
        if reason and file.command:
            return None, reason
        if source.is_ours and not file.command and not party.find_task(file.task or ""):
            return None, f"this build has no task {file.task}"
        may_be_unbuilt = file.setup and file.task and not is_set_up
        result: Sweep | str = "this version refuses its task or options"
        with suppress(UsageError) if is_older else _blaming(source):
            try:
                subject = subject_of(source, party, request.on == LOCAL)
                result = reason or _sweep(source, subject, request)
            except RepriseError:
                if may_be_unbuilt:
                    return None, _AWAITS_SETUP
                raise
            if isinstance(subject, TaskSubject):
                task = subject.task
                if tasks.setdefault(task.name, task) != task and not may_be_unbuilt:
                    raise UsageError(f"another program has a different task named {task.name}")
        return subject, result

    with ThreadPoolExecutor(at_once) as pool:
        # In this thread, a signal ends a long check at once.
        planned = list(pool.map(plan_one, sources) if at_once > 1 else map(plan_one, sources))
    experiments, sweeps, setups = [], [], []
    for source, (subject, result) in zip(sources, planned, strict=True):
        not_run = result if isinstance(result, str) else None
        experiments.append(_describe(source, subject, not_run, request))
        if isinstance(result, Sweep):
            sweeps.append(result)
        will_run = isinstance(result, Sweep) and not all(case.skipped for case in result.cases)
        if source.file.setup and (will_run or not_run == _AWAITS_SETUP):
            with _blaming(source):
                setups.append(needs.setup_of(source, request))
    if not is_older and all(each.not_run != _AWAITS_SETUP for each in experiments):
        _refuse_unused(request.overrides, sweeps, selected.values())

    plan = Plan(
        profile=request.profile,
        overrides=request.overrides,
        repeat=request.repeat,
        timeout=request.timeout,
        names=request.names,
        on=request.on,
        pack=request.pack,
        setting=request.setting,
        papers=catalog.papers,
        folders={name: as_path(folder) for name, folder in catalog.folders.items()},
        tasks=list(tasks.values()),
        experiments=experiments,
        cases=[case for sweep in sweeps for case in sweep.cases],
    )
    return Schedule(plan, sweeps, [each for each in experiments if each.name in selected], setups)


def set_up_and_plan(
    request: Request, party: Program, run: Callable[[], Path], done: Collection[str] = ()
) -> Schedule:
    """`run` gives the folder for a failed `setup`'s output. The experiments `done` need none."""
    schedule = make_schedule(request, party)
    if not schedule.setups:
        return schedule
    hooks.set_up([setup for setup in schedule.setups if setup.experiment not in done], run)
    return make_schedule(request, party, is_set_up=True)
