"""Carries out a schedule on the hosts of an inventory: deploy, then for each link shape and run."""

import itertools
import secrets
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, partial

from reprise import links, terminal
from reprise.cluster.ansible import Ansible, describe
from reprise.cluster.batches import Batches, Work
from reprise.cluster.bundles import Bundles
from reprise.cluster.placement import deal
from reprise.cluster.sites import Site
from reprise.cluster.sweeps import HostLostError, Placed, run_sweep
from reprise.errors import RepriseError
from reprise.hooks import Setup
from reprise.links import NO_NET, Net
from reprise.planning import Schedule
from reprise.program import Program
from reprise.progress import Display
from reprise.run_folder import RunFolder
from reprise.runner.job import JobCase, Launch
from reprise.subjects import Subject, TaskSubject
from reprise_analysis.models.party import PARTY_ROLE
from reprise_analysis.models.run import Case, LinkMeasurement, PairMeasurement

Pairs = list[PairMeasurement]


@dataclass(frozen=True)
class _Setting:
    """Cases with the same setting run as one sweep, under one shaping."""

    net: Net
    packed: bool = False
    # The program that can emulate the link; that of an isolated case does not.
    emulator: Program | None = None


def _among(pairs: Pairs, parties: int) -> Pairs:
    return [pair for pair in pairs if max(pair.parties) < parties]


def _emulating(launch: Launch, net: Net | None) -> Launch:
    return replace(launch, command=[*launch.command, "--net", net.name]) if net else launch


class _Cluster:
    def __init__(
        self,
        ansible: Ansible,
        sites: Sequence[Site],
        party: Program,
        folder: RunFolder,
        base: Program | None,
    ) -> None:
        self._ansible, self._sites, self._party, self._folder = ansible, sites, party, folder
        self._bundles = Bundles(party, sites, ansible.scratch, base)
        self._base = base
        self._sweeps: dict[_Setting, list[Case]] = {}
        self._launches: dict[str, Launch] = {}
        self._subjects: dict[str, Subject] = {}
        self._setups: list[tuple[Setup, list[Launch], list[int]]] = []
        self._probes: dict[tuple[Program, int], Launch] = {}
        self._own_link: Pairs = []

    @property
    def _cases(self) -> list[Case]:
        return [case for cases in self._sweeps.values() for case in cases if not case.skipped]

    def _names(self, hosts: Sequence[int]) -> list[str]:
        return [self._sites[host].name for host in hosts]

    def _party_hosts(self, parties: int) -> list[int]:
        return deal([PARTY_ROLE] * parties, len(self._sites))

    def gather(self, schedule: Schedule) -> None:
        """Works out every launch first, so that one deployment holds all that they need."""
        for sweep in schedule.sweeps:
            program = sweep.subject.program if isinstance(sweep.subject, TaskSubject) else None
            if program and program == self._base:
                program = self._party  # One sweep for both builds, or they could not take turns.
            for case in filter(self._folder.run.left, sweep.cases):
                net, emulator = links.net_of(case), None if case.isolated else program
                setting = _Setting(net) if net == NO_NET else _Setting(net, case.packed, emulator)
                self._subjects[case.id] = sweep.subject
                self._sweeps.setdefault(setting, []).append(case)
                self._launches[case.id] = self._bundles.launch(sweep, case)
                for prober in (self._party, setting.emulator):
                    if prober and case.parties > 1:
                        hosts = self._party_hosts(case.parties)
                        self._probes[prober, case.parties] = self._bundles.probe(prober, hosts)
        hosts_of: dict[str, tuple[Setup, set[int]]] = {}
        for setup in schedule.setups:
            _, used = hosts_of.setdefault(setup.key, (setup, set()))
            used.update(
                *(case.hosts for case in self._cases if case.experiment == setup.experiment)
            )
        for setup, used in hosts_of.values():
            if hosts := sorted(used):
                self._setups.append((setup, self._bundles.setup(setup, hosts), hosts))

    def set_up(self) -> None:
        for setup, launches, hosts in self._setups:
            terminal.say(f"setting up {setup.experiment} on {terminal.counted(len(hosts), 'host')}")
            for launch in launches:
                job = JobCase("setup", launch, 1, secrets.token_hex(8))
                ((_, _, outcome),) = run_sweep(self._ansible, [Placed(job, self._names(hosts))])
                setup.require(launch, outcome, lambda: self._folder.path)

    @contextmanager
    def deployed(self) -> Iterator[None]:
        slots = self._bundles.slots
        used = {site.name: host for host, site in enumerate(self._sites) if slots[host]}
        self._ansible.variables = {
            "reprise_sites": {
                name: self._sites[host].variables(slots[host]) for name, host in used.items()
            },
            # The same for a resumed run, which thus takes over the locks that it left.
            "reprise_run": f"{socket.gethostname()}:{self._folder.path.resolve()}",
        }
        archives = {name: str(self._bundles.pack(host)) for name, host in used.items()}
        try:
            terminal.say(f"deploying to {terminal.counted(len(used), 'host')}")
            report = self._ansible.run("prepare", list(used), reprise_bundles=archives)
            report.require("nothing was run, because not every host is ready")
            yield
        finally:
            answers = self._ansible.run("cleanup", list(used)).answers
            left = {a.host: a.problem for a in answers if a.problem and not a.result.get("held")}
            if left:
                with suppress(OSError):
                    warning = "warning: not cleaned up, which resuming this run will do"
                    terminal.say(f"{warning}\n{describe(left)}", "yellow")

    def _probe(self, program: Program, parties: int, emulated: Net | None) -> Pairs:
        launch = _emulating(self._probes[program, parties], emulated)
        job = JobCase(links.PROBE_TASK, launch, 1, secrets.token_hex(8))
        placed = Placed(job, self._names(self._party_hosts(parties)))
        ((_, _, outcome),) = run_sweep(self._ansible, [placed])
        return links.pairs_of(outcome, parties)

    def _too_slow(self) -> dict[str, str]:
        """By case id: why the hosts' own link cannot be shaped down to the case's."""
        found = {
            case.id: links.shortfall(links.net_of(case), _among(self._own_link, case.parties))
            for case in self._cases
        }
        return {case: problem for case, problem in found.items() if problem}

    def measure_own_link(self) -> None:
        counts = sorted({case.parties for case in self._cases if case.parties > 1})
        if not counts:
            return
        terminal.say("measuring the hosts' own link")
        # The smoke profile judges nothing, so any link will do.
        any_will_do = self._folder.run.plan.profile == "smoke" or all(
            site.allows_slow_link for site in self._sites
        )
        for _ in range(links.TRIES):
            try:
                seen = self._probe(self._party, counts[-1], None)
            except links.ProbeError as error:
                raise RepriseError(
                    f"the parties cannot reach each other: {error}\n"
                    "Check each host's reprise_address, and that no firewall closes its ports."
                ) from error
            self._own_link = links.best_of([*self._own_link, *seen])
            if any_will_do or not self._too_slow():
                break
        for count in counts:
            self._folder.add_link(
                links.measure(NO_NET, count, partial(_among, self._own_link, count))
            )
        too_slow = {} if any_will_do else self._too_slow()
        if cases := [case for case in self._cases if case.id in too_slow]:
            self._skip([(c, f"needs a faster link ({c.net}): {too_slow[c.id]}") for c in cases])

    def _skip(self, reasons: Sequence[tuple[Case, str]]) -> None:
        for case, reason in reasons:
            case.skipped = reason
            terminal.say(f"skipped: {case.id}: {case.skipped}", "yellow")
        self._folder.save_plan()

    def _lanes(self, net: Net, hosts: Sequence[int]) -> dict[str, list[dict[str, object]]]:
        """By host. On a link that all pairs have, its peers share one lane."""

        def lane(link: Net, peers: Sequence[int]) -> dict[str, object]:
            return {
                "peers": [self._sites[peer].address for peer in peers],
                "delay_ms": (link.rtt_ms or 0) / 2,
                "bandwidth_mbit": link.bandwidth_mbit,
                "loss_percent": link.loss_percent,
            }

        lanes = {}
        for host in hosts:
            others = [peer for peer in hosts if peer != host]
            apart = [lane(net.between(host, peer), [peer]) for peer in others]
            lanes[self._sites[host].name] = apart if net.is_file else [lane(net, others)]
        return lanes

    def _shape(self, hosts: list[str], lanes: object) -> dict[str, str]:
        report = self._ansible.run("shape", hosts, reprise_lanes=lanes)
        if any(answer.result.get("unreachable") for answer in report.answers):
            raise HostLostError(f"a host was lost in mid-run\n{describe(report.problems)}")
        return report.problems

    @contextmanager
    def _kernel_shaping(self, net: Net, cases: Sequence[Case]) -> Iterator[str | None]:
        """Yields why the kernels cannot shape this link, or None while they do.

        After an error the shaping stays, for the clean-up to remove.
        """
        if any(case.packed for case in cases):
            yield "parties share hosts"
            return
        places = sorted({host for case in cases for host in case.hosts})
        if len(hosts := self._names(places)) < 2:
            yield "there is only one host"
            return
        refusals = self._shape(hosts, self._lanes(net, places))
        if not refusals:
            yield None
        if (shaped := [host for host in hosts if host not in refusals]) and (
            stuck := self._shape(shaped, None)
        ):
            raise RepriseError(f"the shaping cannot be removed\n{describe(stuck)}")
        if refusals:
            yield next(iter(refusals.values()))

    def _measure(
        self, setting: _Setting, cases: Sequence[Case], emulated: Net | None
    ) -> dict[int, LinkMeasurement]:
        """The link for each party count. One probe serves them all."""
        counts = sorted({case.parties for case in cases if case.parties > 1})
        program = setting.emulator if emulated and setting.emulator else self._party

        attempts: list[Pairs] = []

        def tries(count: int) -> Callable[[], Pairs]:
            numbers = itertools.count()

            def try_once() -> Pairs:
                if (number := next(numbers)) >= len(attempts):
                    attempts.append(self._probe(program, counts[-1], emulated))
                return _among(attempts[min(number, len(attempts) - 1)], count)

            return try_once

        return {count: links.measure(setting.net, count, tries(count)) for count in counts}

    @contextmanager
    def _watched(
        self, setting: _Setting, cases: Sequence[Case], emulated: Net | None
    ) -> Iterator[dict[int, bool]]:
        """Measures a shaped link before and after. Yields, by party count, whether it is right."""
        if setting.net == NO_NET:
            yield {}
            return
        before = self._measure(setting, cases, emulated)
        again = cache(partial(self._measure, setting, cases, emulated))
        for count, link in before.items():
            if not link.ok:
                link = before[count] = links.measure_again(
                    link, partial(lambda n: again()[n], count)
                )
            link.shaping = "emulated" if emulated else "tc"
            self._folder.add_link(link)
            links.warn(link)
        yield {count: link.ok for count, link in before.items()}
        for count, after in self._measure(setting, cases, emulated).items():
            links.close(before[count], [case.id for case in cases if case.parties == count], after)
        self._folder.save_manifest()

    def _run_cases(
        self, setting: _Setting, cases: Sequence[Case], emulated: Net | None, display: Display
    ) -> None:
        net = setting.net
        by_kernel = {"shaping": "tc", "rtt_ms": net.rtt_ms, "bandwidth_mbit": net.bandwidth_mbit}
        link = by_kernel if net != NO_NET and not emulated else None
        with self._watched(setting, cases, emulated) as link_ok:
            works = [
                Work(
                    self._subjects[case.id],
                    case,
                    _emulating(self._launches[case.id], emulated),
                    self._names(case.hosts),
                    link_ok.get(case.parties, True),
                )
                for case in cases
            ]
            Batches(self._ansible, self._bundles, self._folder, display, link).run(works)

    def run(self) -> None:
        with Display(self._folder, quiet=self._base is not None) as display:
            for setting, planned in self._sweeps.items():
                if not (cases := [case for case in planned if not case.skipped]):
                    continue
                if setting.net == NO_NET:
                    self._run_cases(setting, cases, None, display)
                    continue
                display.begin(f"measuring the link ({setting.net.name})")
                widest = max(case.parties for case in cases)
                added = links.beyond(setting.net, _among(self._own_link, widest))
                with self._kernel_shaping(added, cases) as refusal:
                    if refusal is None:
                        self._run_cases(setting, cases, None, display)
                    elif setting.emulator:
                        terminal.say(f"emulating net={setting.net.name}, because {refusal}")
                        self._run_cases(setting, cases, added, display)
                    else:
                        reason = f"a command's link needs kernel shaping, but {refusal}"
                        self._skip([(case, reason) for case in cases])
                        display.drop(cases)


def run_on_hosts(
    schedule: Schedule,
    folder: RunFolder,
    party: Program,
    ansible: Ansible,
    sites: Sequence[Site],
    base: Program | None = None,
) -> None:
    """`base` is a second build of `party`, which some of the sweeps run."""
    cluster = _Cluster(ansible, sites, party, folder, base)
    cluster.gather(schedule)
    if any(map(folder.run.left, schedule.plan.cases)):
        with cluster.deployed():
            cluster.set_up()
            cluster.measure_own_link()
            cluster.run()
