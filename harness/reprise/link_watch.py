"""Measures a local run's links, before and after the cases that use them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from reprise import links
from reprise.isolation import probe_switch
from reprise.planning import Sweep
from reprise.progress import Display
from reprise.run_folder import RunFolder
from reprise.subjects import TaskSubject
from reprise_analysis.models.run import Case, LinkMeasurement

# An experiment, a link and a party count.
_Key = tuple[str, str, int]


def _key(case: Case) -> _Key:
    return case.experiment, case.net, case.parties


class LinkWatch:
    def __init__(self, folder: RunFolder, display: Display) -> None:
        self._folder, self._display = folder, display
        self._current: dict[_Key, LinkMeasurement] = {}
        self._missed: dict[_Key, LinkMeasurement] = {}

    def _measure(self, sweep: Sweep, case: Case) -> LinkMeasurement:
        self._display.begin(f"measuring the link ({case.net})")
        net = links.net_of(case)
        if case.isolated:
            # Loss would hide the bandwidth from TCP, and changes neither it nor the round trip.
            lossless = net.changed(lambda _, link: replace(link, loss_percent=0))
            link = links.measure(
                lossless, case.parties, partial(probe_switch, lossless, case.parties)
            )
            return link.model_copy(update={"experiment": sweep.name, "shaping": "switch"})
        assert isinstance(sweep.subject, TaskSubject)
        probe = partial(links.probe, sweep.subject.program, net, case.parties)
        return links.measure(net, case.parties, probe).model_copy(update={"experiment": sweep.name})

    def _is_due(self, sweep: Sweep, case: Case) -> bool:
        if case.isolated:
            is_shaped = case.net != links.NO_NET.name
            return is_shaped and case.parties > 1 and _key(case) not in self._current
        subject = sweep.subject
        if not isinstance(subject, TaskSubject) or not subject.program.find_task(links.PROBE_TASK):
            return False
        # Loopback is not shaped, so one measurement describes it for the whole run.
        known = {(link.net, link.parties) for link in self._folder.run.manifest.links}
        is_known = case.net == links.NO_NET.name and (case.net, case.parties) in known
        return case.parties > 1 and not is_known and _key(case) not in self._current

    def open(self, sweep: Sweep, case: Case, may_wait: bool = False) -> bool:
        """False if the link missed its tolerance, and the case should come back later."""
        if not self._is_due(sweep, case):
            return True
        measure = partial(self._measure, sweep, case)
        if missed := self._missed.pop(_key(case), None):
            link = links.measure_again(missed, measure, pause=False)
        elif not (link := measure()).ok:
            if may_wait:
                self._missed[_key(case)] = link
                return False
            link = links.measure_again(link, measure)
        self._folder.add_link(link)
        links.warn(link)
        self._current[_key(case)] = link
        return True

    def is_ok(self, case: Case) -> bool:
        link = self._current.get(_key(case))
        return link is None or link.ok

    def close(self, sweep: Sweep, cases: Sequence[Case]) -> None:
        """After cases of one link. Unless it held throughout, the next ones measure it afresh."""
        link = self._current.get(_key(cases[0]))
        if link is None or link.net == links.NO_NET.name:
            return
        links.close(link, [case.id for case in cases], self._measure(sweep, cases[0]))
        self._folder.save_manifest()
        if not link.ok or link.problem_after:
            del self._current[_key(cases[0])]
