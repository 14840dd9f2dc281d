"""Starts a run's folder, or takes up the run that it holds."""

import itertools
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel

from reprise import terminal
from reprise.catalog import as_path, is_path
from reprise.errors import SetbackError, UsageError
from reprise.logs import LOGS
from reprise.request import Request
from reprise.resuming import difference
from reprise.runner.journal import Journal, OtherKernelError
from reprise.runner.surroundings import SHORTAGES, naming
from reprise_analysis.models.run import (
    BUILT_IN_TARGETS,
    MANIFEST,
    PLAN,
    RECORDS,
    LinkMeasurement,
    Manifest,
    Plan,
    Run,
    load_model,
    load_run,
)

RESULTS = Path("results")
_PARTIAL = ".partial"
_MOST_CAUSES = 5
# plan.json is written last, so these are what a run that died while starting can leave.
_LEFTOVERS = {RECORDS, MANIFEST, MANIFEST + _PARTIAL, PLAN + _PARTIAL}


@dataclass(frozen=True)
class RunFolder:
    path: Path
    journal: Journal
    # As it was when the folder was opened.
    run: Run
    # By case id: the fault of the surroundings that has kept it from finishing this time.
    setbacks: dict[str, str] = field(default_factory=dict)
    # By case id: the folder of the run that its repetitions are for, if that is another.
    homes: dict[str, Path] = field(default_factory=dict)

    def home_of(self, case_id: str) -> Path:
        return self.homes.get(case_id, self.path)

    @property
    def records(self) -> Path:
        return self.path / RECORDS

    def add_link(self, link: LinkMeasurement) -> None:
        self.run.manifest.links.append(link)
        self.save_manifest()

    def save_manifest(self) -> None:
        write_whole(self.path / MANIFEST, self.run.manifest)

    def refuse_setbacks(self) -> None:
        if self.setbacks:
            causes = dict.fromkeys(cause.partition("\n")[0] for cause in self.setbacks.values())
            cases = terminal.counted(len(self.setbacks), "case")
            problem = f"a fault of the surroundings left {cases} unfinished"
            raise SetbackError("\n".join([problem, *list(causes)[:_MOST_CAUSES]]))

    def save_plan(self) -> None:
        moved = _move_paths(self.run.plan, lambda name: as_path(Path(name), self.path))
        write_whole(self.path / PLAN, moved)


def write_whole(path: Path, model: BaseModel) -> None:
    partial = path.with_name(path.name + _PARTIAL)
    with naming(path), partial.open("w", encoding="utf-8") as file:
        file.write(model.model_dump_json(indent=1) + "\n")
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def _move_paths(plan: Plan, move: Callable[[str], str]) -> Plan:
    has_own_setting = plan.setting and ("/" in plan.setting or plan.setting.endswith(".json"))
    return plan.model_copy(
        update={
            "names": [move(name) if is_path(name) else name for name in plan.names],
            "on": plan.on if plan.on in BUILT_IN_TARGETS else move(plan.on),
            "setting": move(str(plan.setting)) if has_own_setting else plan.setting,
        }
    )


def new_folder(profile: str) -> Path:
    name = f"{datetime.now():%Y%m%d-%H%M%S}-{profile}"
    for suffix in itertools.chain([""], (f"-{number}" for number in itertools.count(2))):
        with suppress(FileExistsError):
            (RESULTS / f"{name}{suffix}").mkdir(parents=True)
            return RESULTS / f"{name}{suffix}"
        if not RESULTS.is_dir():
            break
    raise UsageError(f"{RESULTS} is not a folder; choose one with --out")


def new_unseen_folder(out: Path | None, name: str) -> Path:
    """For what compares versions. git overlooks it, so that the working tree stays as it was."""
    folder = out or new_folder(name)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".gitignore").write_text("*\n")
    return folder


def stored_plan(folder: Path) -> Plan | None:
    return load_model(Plan, folder / PLAN) if (folder / PLAN).exists() else None


def stored_request(folder: Path, plan: Plan) -> Request:
    plan = _move_paths(plan, lambda name: as_path(folder / name))
    where = (plan.on, plan.pack, plan.setting)
    return Request(plan.names, plan.profile, plan.overrides, plan.repeat, plan.timeout, *where)


def different_run(folder: Path, cause: object) -> UsageError:
    return UsageError(
        f"{folder} holds a different run: {cause}. Choose another --out, or resume that run as it "
        "was, by giving only --out"
    )


def resume(folder: Path, plan: Plan, manifest: Manifest, kernel: str = "") -> Run:
    """The run as it stands, new or stored. Changes nothing on the disk."""
    if not (folder / PLAN).exists():
        refuse_foreign(folder)
        return Run(manifest, plan, [])
    stored = load_run(folder)
    if cause := difference(stored, plan, manifest, kernel):
        raise different_run(folder, cause)
    before = {case.id: case for case in stored.plan.cases}
    for case in plan.cases:
        old = before[case.id]
        if stored.samples(old):
            case.program = old.program  # The plan says what was measured.
        if (stored.samples(old) or stored.failure(old)) and not (old.skipped or stored.left(old)):
            case.skipped = None  # Today's free memory has no bearing on it.
    stored.manifest.hosts += manifest.hosts[len(stored.manifest.hosts) :]
    if not stored.repetitions:
        stored.manifest.isa, stored.manifest.repositories = manifest.isa, manifest.repositories
    # What is measured from now on at another commit is not that of the recorded one.
    clean = {each.commit for each in manifest.repositories if not each.dirty}
    to_do = {case.experiment for case in plan.cases if stored.left(case)}
    for each in stored.manifest.repositories:
        each.dirty |= each.commit not in clean and not to_do.isdisjoint(each.experiments)
    return Run(stored.manifest, plan, stored.repetitions)


def refuse_foreign(folder: Path) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise UsageError(f"{folder} is a file; --out needs a folder")
    names = {path.name for path in folder.iterdir()}
    logs = [path.name for path in folder.glob(f"{LOGS}/*")]
    if logs and all(name.startswith("setup-") for name in logs):
        names.remove(LOGS)
    is_ours = RECORDS in names and names <= _LEFTOVERS and not (folder / RECORDS).stat().st_size
    if names and not is_ours and not (folder / PLAN).exists():
        raise UsageError(f"{folder} is not empty and holds no run; choose another --out")


@contextmanager
def open_folder(
    folder: Path, plan: Plan, manifest: Manifest, kernel: str = ""
) -> Iterator[RunFolder]:
    # Refuse before creating anything.
    resume(folder, plan.model_copy(deep=True), manifest, kernel)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        journal = Journal(folder / RECORDS)
    except OSError as error:
        if error.errno in SHORTAGES:
            raise
        raise UsageError(f"cannot write to {folder}: {error.strerror}") from error
    except ValueError as error:
        raise UsageError(str(error)) from error
    with journal:
        run = resume(folder, plan, manifest, kernel)  # Only under the lock is this sure to last.
        opened = RunFolder(folder, journal, run)
        write_whole(folder / MANIFEST, run.manifest)
        opened.save_plan()
        try:
            yield opened
        except OtherKernelError as error:
            raise different_run(folder, error) from error
