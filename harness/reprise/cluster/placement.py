"""Which host runs each role, and which cases the hosts cannot hold."""

from collections.abc import Sequence

from reprise import machine, terminal
from reprise.cluster.sites import Site
from reprise.planning import Schedule, shortage
from reprise_analysis.models.party import PARTY_ROLE


def hosts_wanted(schedule: Schedule) -> int:
    return max(max(case.parties, 1) for case in schedule.plan.cases)


def deal(roles: Sequence[str], hosts: int) -> list[int]:
    """Role i gets host i. With too few, parties go round again, and the others join party 0."""
    return [
        role_id % hosts if role == PARTY_ROLE or role_id < hosts else 0
        for role_id, role in enumerate(roles)
    ]


def place(schedule: Schedule, hosts: int) -> None:
    for subject, case in ((s.subject, case) for s in schedule.sweeps for case in s.cases):
        if case.parties <= hosts or schedule.plan.pack:
            dealt = deal(case.roles, hosts)
            case.hosts = [dealt[role_id] for role_id in subject.hosts(case.roles)]
        else:
            case.skipped = (
                f"needs {terminal.counted(case.parties, 'host')}, and there "
                f"{'is' if hosts == 1 else 'are'} {hosts} (--pack shares them)"
            )


def skip_oversized(schedule: Schedule, sites: Sequence[Site]) -> None:
    """Hosts that are one machine share its cores and memory."""
    for sweep in schedule.sweeps:
        for case in sweep.cases:
            for site in (sites[host] for host in dict.fromkeys(case.hosts)):
                ids = [
                    role_id
                    for role_id, host in enumerate(case.hosts)
                    if sites[host].facts.boot_id == site.facts.boot_id
                ]
                memory = machine.within_chosen_limit(site.facts.available_bytes)
                case.skipped = case.skipped or shortage(
                    case, ids, sweep.needs_cores, site.facts.cores, memory, "its host"
                )
