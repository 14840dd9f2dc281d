"""The gate on what does not depend on noise, and the files that it compares with."""

import platform
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel

from reprise import terminal
from reprise.planning import make_schedule, set_up_and_plan
from reprise.program import Program
from reprise.regression import instructions, traffic
from reprise.regression.counting import CaseFailedError, Countable, countables, each_of
from reprise.request import Request
from reprise.run_folder import new_folder, write_whole
from reprise_analysis.models.baseline import InstructionBaseline, TrafficBaseline
from reprise_analysis.models.run import load_model
from reprise_analysis.regression.comparison import Row

Entry = TypeVar("Entry")
Measured = TypeVar("Measured")
Model = TypeVar("Model", bound=BaseModel)

TRAFFIC = "traffic.json"


@dataclass
class Survey(Generic[Entry]):
    """What differs from the baseline, and the entries that would accept it."""

    rows: list[Row] = field(default_factory=list)
    entries: dict[str, Entry] = field(default_factory=dict)
    # The rows of the cases that crashed or were wrong, which no baseline may accept.
    broken: list[Row] = field(default_factory=list)


def _survey(
    cases: Sequence[Countable],
    known: Mapping[str, Entry],
    is_whole: bool,
    measure: Callable[[Countable], Measured],
    check: Callable[[str, Entry | None, Measured], list[Row]],
    accept: Callable[[str, Measured], Entry],
) -> Survey[Entry]:
    survey: Survey[Entry] = Survey()
    planned = {each.case.id: each.case for each in cases}
    for case, entry in known.items():
        if case in planned or not is_whole:
            survey.entries[case] = entry
        else:
            survey.rows.append(Row(case, "failed", note="the case has vanished"))
    survey.rows += [
        Row(c.id, "not-compared", note=c.skipped) for c in planned.values() if c.skipped
    ]
    for case, measured in each_of(cases, measure):
        if isinstance(measured, CaseFailedError):
            survey.broken.append(Row(case, "failed", note=str(measured)))
        else:
            survey.rows += check(case, known.get(case), measured)
            survey.entries[case] = accept(case, measured)
    survey.rows += survey.broken
    survey.entries = dict(sorted(survey.entries.items()))
    return survey


def _load(model: type[Model], path: Path) -> Model:
    return load_model(model, path) if path.exists() else model()


@dataclass
class Gate:
    """Gathers the differences, and the files that would accept them."""

    folder: Path
    party: Program
    rows: list[Row] = field(default_factory=list)
    broken: list[Row] = field(default_factory=list)
    _files: dict[Path, BaseModel] = field(default_factory=dict)

    def _add(self, survey: Survey[Entry], path: Path, model: BaseModel) -> None:
        self.rows += survey.rows
        self.broken += survey.broken
        self._files[path] = model

    def count_traffic(self, names: list[str]) -> None:
        path = self.folder / TRAFFIC
        known = _load(TrafficBaseline, path).cases
        schedule = set_up_and_plan(
            Request(names, "smoke"), self.party, partial(new_folder, "setup")
        )
        for each in schedule.selected if names else ():
            if each.not_run:
                terminal.say(f"{each.name} is not run: {each.not_run}")
        cases = countables(schedule)
        terminal.say(f"counting the bytes and rounds of {terminal.counted(len(cases), 'case')}")
        survey = _survey(
            cases,
            known,
            not names,
            lambda each: traffic.measure(each, known.get(each.case.id, {})),
            traffic.check,
            lambda case, seen: traffic.accepted(known.get(case, {}), seen),
        )
        self._add(survey, path, TrafficBaseline(cases=survey.entries))

    def count_instructions(self, kernels: Sequence[Path], even_if_new: bool) -> None:
        compiler = self.party.description.build.compiler
        name = re.sub(r"[^\w.]+", "-", f"instructions-{platform.machine()}-{compiler}").lower()
        path = self.folder / f"{name}.json"
        if not path.exists() and not even_if_new:
            note = f"there is no baseline for {compiler} on {platform.machine()}"
            self.rows.append(Row("kernels", "not-compared", "instructions", note=note))
            return
        instructions.require_valgrind()
        known = _load(InstructionBaseline, path).kernels
        request = Request([str(file.absolute()) for file in kernels], timeout=600)
        cases = countables(make_schedule(request, self.party))
        terminal.say(f"counting the instructions of {terminal.counted(len(cases), 'kernel')}")
        survey = _survey(
            cases,
            known,
            True,
            lambda each: instructions.measure(each, known.get(each.case.id)),
            instructions.check,
            # A count within tolerance stays, or small steps could add up unseen.
            lambda case, count: (
                known[case] if case in known and instructions.is_near(known[case], count) else count
            ),
        )
        self._add(survey, path, InstructionBaseline(kernels=survey.entries))

    def save(self) -> list[Path]:
        self.folder.mkdir(parents=True, exist_ok=True)
        for path, model in self._files.items():
            write_whole(path, model)
        return list(self._files)
