"""Runs cases on hosts that are ready: many in one sweep, or with hooks one repetition at a time."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from reprise.cluster.ansible import Ansible
from reprise.cluster.bundles import SCRATCH, Bundles
from reprise.cluster.returns import Returns
from reprise.cluster.sweeps import HostLostError, Placed, run_sweep
from reprise.hooks import Attempt, needs_scratch
from reprise.progress import Display
from reprise.run_folder import RunFolder
from reprise.runner.job import JobCase, Launch
from reprise.runner.sweep import Outcome, line_of
from reprise.subjects import Subject
from reprise_analysis.models.run import Case, Repetition


@dataclass(frozen=True)
class Work:
    subject: Subject
    case: Case
    launch: Launch
    # The name of each role's host.
    hosts: list[str]
    link_ok: bool = True


@dataclass(frozen=True)
class Batches:
    ansible: Ansible
    bundles: Bundles
    folder: RunFolder
    display: Display
    # What the records of a task say of their link, if the kernels shape it.
    link: dict[str, Any] | None

    def _left(self, works: Sequence[Work]) -> Iterator[Placed]:
        journal = self.folder.journal
        for work in works:
            case = work.case
            job = JobCase(
                id=case.id,
                launch=work.launch,
                repetitions=case.repetitions,
                run_id=secrets.token_hex(8),
                memory_bytes=case.memory_bytes,
                link_ok=work.link_ok,
                finished=[i for i in range(case.repetitions) if journal.has_finished(case.id, i)],
            )
            if job.to_run and not (journal.has_failed(case.id) or case.id in self.folder.setbacks):
                yield Placed(job, work.hosts)

    def _attempt(self, work: Work, job: JobCase, index: int) -> Attempt:
        run_id, home = f"{job.run_id}-{index}", self.folder.home_of(job.id)
        return Attempt(work.subject, work.case, work.launch, run_id, home)

    def _line(self, job: JobCase, index: int, outcome: Outcome) -> dict[str, Any] | None:
        """Shows the outcome. A fault of the surroundings gives no line."""
        if outcome.failure and outcome.failure.is_setback:
            self.folder.setbacks[job.id] = outcome.failure.message
            self.display.set_back(job.id, outcome.failure.message)
            return None
        for record in outcome.records if self.link and job.launch.values is None else []:
            record["link"] = self.link
        line = line_of(job, index, outcome)
        self.display.add(Repetition.model_validate(line))
        return line

    def _fetch(self, name: str, hosts: Sequence[str], returns: Returns) -> None:
        paths = {host: self.ansible.scratch / f"fetched-{i}.tar" for i, host in enumerate(hosts)}
        archives = {host: str(path) for host, path in paths.items()}
        report = self.ansible.run("collect", hosts, reprise_archives=archives, reprise_wanted=name)
        report.require("the files that the parties wrote cannot be fetched")
        for path in paths.values():
            returns.unpack(path)

    def _fetch_outputs(self, works: Sequence[Work]) -> None:
        writers = (work for work in works if work.case.id in self.bundles.writers)
        if hosts := list(dict.fromkeys(host for work in writers for host in work.hosts)):
            self._fetch("outputs", hosts, self.bundles.outputs)

    def _together(self, works: Sequence[Work]) -> None:
        """A failure ends a sweep on every host, and the other cases go on in the next."""
        by_id = {work.case.id: work for work in works}
        while left := list(self._left(works)):
            self.display.begin(left[0].job.id)
            # A repetition that writes files is finished only once they are here.
            unfetched = []
            for job, index, ended in run_sweep(self.ansible, left):
                outcome = self._attempt(by_id[job.id], job, index).kept(ended)
                if not (line := self._line(job, index, outcome)):
                    continue
                if job.id in self.bundles.writers and not outcome.failure:
                    unfetched.append(line)
                else:
                    self.folder.journal.append(line)
            self._fetch_outputs([by_id[line["case"]] for line in unfetched])
            for line in unfetched:
                self.folder.journal.append(line)

    def _with_scratch(self, work: Work, job: JobCase, scratch: Path) -> Outcome:
        """Runs the job's one repetition."""
        hosts, returns = list(dict.fromkeys(work.hosts)), Returns()
        returns.expect(Path(SCRATCH), scratch)
        archive = str(self.bundles.pack_scratch(scratch))
        report = self.ansible.run("deliver", hosts, reprise_scratch=archive)
        report.require("the scratch folder cannot be sent to the hosts")
        job = replace(job, launch=replace(job.launch, scratch=SCRATCH))
        outcomes: list[Outcome] = []
        try:
            outcomes += (
                outcome for _, _, outcome in run_sweep(self.ansible, [Placed(job, work.hosts)])
            )
        except HostLostError:
            if outcomes and outcomes[0].failure:  # A lost host never explains a wrong answer.
                return outcomes[0]
            raise
        self._fetch(SCRATCH, hosts, returns)
        self._fetch_outputs([] if outcomes[0].failure else [work])
        return outcomes[0]

    def _one_by_one(self, work: Work) -> None:
        while placed := next(self._left([work]), None):
            self.display.begin(work.case.id)
            index, *later = placed.job.to_run
            job = replace(placed.job, finished=placed.job.finished + later)
            outcome = self._attempt(work, job, index).around(partial(self._with_scratch, work, job))
            if line := self._line(job, index, outcome):
                self.folder.journal.append(line)

    def run(self, works: Sequence[Work]) -> None:
        for has_scratch, alike in groupby(works, lambda work: needs_scratch(work.subject)):
            if not has_scratch:
                self._together(list(alike))
            for work in alike if has_scratch else ():
                self._one_by_one(work)
