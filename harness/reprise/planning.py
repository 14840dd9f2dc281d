"""Turns a request into a plan. Every mistake is found here, before any party starts."""

from collections.abc import Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from reprise import machine
from reprise.catalog import Source, load_catalog, select
from reprise.errors import UsageError, unknown
from reprise.program import Program
from reprise.subjects import Subject, TaskSubject, subject_of
from reprise.terminal import size
from reprise_analysis.models.paper import Measure
from reprise_analysis.models.party import PARTY_ROLE, Options, as_typed
from reprise_analysis.models.run import LOCAL, Case, Experiment, Plan, Profile


@dataclass(frozen=True)
class Request:
    names: list[str] = field(default_factory=list)
    profile: Profile = "quick"
    overrides: Options = field(default_factory=dict)
    repeat: int | None = None
    timeout: float | None = None
    on: str = LOCAL
    pack: bool = False
    setting: str | None = None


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


@contextmanager
def _blaming(source: Source) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{source.name if source.paper else source.path}: {error}") from error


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
    design = source.file.design(request.profile, is_papers=source.paper is not None)
    if design.skip:
        return f"not in the {request.profile} profile: {design.skip}"
    parties: Options = {"parties": source.file.parties} if source.file.parties else {}
    if isinstance(subject, TaskSubject) and "parties" not in subject.option_names:
        parties = {}
    overrides = _overrides(subject, request)
    cores, memory = machine.cores(), machine.available_memory()

    sweep = Sweep(source.name, subject, [], {}, source.paper, source.file.needs_cores)
    seen: set[Hashable] = set()
    for point in design.points:
        settings = parties | _assumed_link(source, request) | design.options | point | overrides
        given = {name: subject.typed(name, value) for name, value in settings.items()}
        parameters = {name: given[name] for name in point}
        if (key := subject.key(given)) in seen:
            continue  # An override has made two points one, or a value is listed twice.
        seen.add(key)
        check = subject.check(given)
        case = Case(
            id=_case_id(source.name, parameters),
            experiment=source.name,
            parameters=parameters,
            options=check.options,
            roles=check.roles,
            threads=check.threads,
            repetitions=request.repeat or design.repetitions_of(check.options),
            memory_bytes=check.memory_bytes,
            seconds=design.seconds_of(check.options),
            timeout=request.timeout or design.timeout,
            program=subject.digest(check.options),
        )
        if case.id in sweep.given:
            raise UsageError(f"two cases are both named {case.id}")
        if source.file.parties and "parties" not in given and case.parties != source.file.parties:
            raise UsageError(f"the task has {case.parties} parties, not {source.file.parties}")
        if request.on == LOCAL:
            ids = range(len(case.roles))
            case.skipped = shortage(case, ids, sweep.needs_cores, cores, memory, "this machine")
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
        task=file.task,
        command=file.command,
        plot_with=file.plot_with,
        verified=not file.metrics,
        units=subject.units if subject else {},
        patterns={name: metric.pattern for name, metric in file.metrics.items()},
        varies=file.varies,
        own_link_is=file.assumed_net if _has_own_link(request) else None,
        not_run=not_run,
    )


def _refuse_unused(overrides: Options, sweeps: list[Sweep]) -> None:
    known = {name for sweep in sweeps for name in sweep.subject.option_names}
    for name in overrides:
        if sweeps and name not in known:
            raise UsageError(f"--set: {unknown('option', name, sorted(known))}")


def make_schedule(
    request: Request, party: Program, is_older: bool = False, at_once: int = 1
) -> Schedule:
    """An older `party` may refuse an experiment, which then has no cases.

    `at_once` is how many experiments are checked together.
    """
    catalog = load_catalog()
    selected = select(catalog, request.names)
    sources = (catalog.experiments | selected).values()
    tasks = {task.name: task for task in party.description.tasks}

    def plan_one(source: Source) -> tuple[Subject | None, Sweep | str]:
        subject: Subject | None = None
        result: Sweep | str = "this version refuses its task or options"
        with suppress(UsageError) if is_older else _blaming(source):
            subject = subject_of(source, party, request.on == LOCAL)
            if subject is None:
                result = f"the task {source.file.task} does not exist yet"
            elif source.name not in selected:
                result = "not selected for this run"
            else:
                result = _sweep(source, subject, request)
            if isinstance(subject, TaskSubject):
                task = subject.task
                if tasks.setdefault(task.name, task) != task:
                    raise UsageError(f"another program has a different task named {task.name}")
        return subject, result

    with ThreadPoolExecutor(at_once) as pool:
        # In this thread, a signal ends a long check at once.
        planned = list(pool.map(plan_one, sources) if at_once > 1 else map(plan_one, sources))
    experiments, sweeps = [], []
    for source, (subject, result) in zip(sources, planned, strict=True):
        not_run = result if isinstance(result, str) else None
        experiments.append(_describe(source, subject, not_run, request))
        if isinstance(result, Sweep):
            sweeps.append(result)
    _refuse_unused({} if is_older else request.overrides, sweeps)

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
        tasks=list(tasks.values()),
        experiments=experiments,
        cases=[case for sweep in sweeps for case in sweep.cases],
    )
    return Schedule(plan, sweeps, [each for each in experiments if each.name in selected])
