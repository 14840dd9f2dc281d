"""What one host is asked to run."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from .surroundings import naming
from .template import Word

FORMAT = 1
_FIRST_PORT = 7700


@dataclass(frozen=True)
class Pattern:
    """A regular expression whose one group is a metric's value."""

    regex: str
    combine: str = "mean"


@dataclass(frozen=True)
class Switch:
    """How to start reprise-switch: as the link between the roles, or only to count it."""

    command: list[str]
    request: dict[str, Any]
    # Each role's host, if the switch makes them.
    hosts: list[int] | None = None
    # Counting needs root. Without this, a user who is not root counts nothing.
    may_sudo: bool = False


@dataclass(frozen=True)
class Launch:
    """How to start the roles of one repetition."""

    command: Sequence[Word]
    # Every role's name, in order of id.
    roles: list[str]
    # The roles that this host starts. None means all.
    ids: list[int] | None = None
    # Without a peers file, each role gets a port on loopback that the system chose.
    peers: str | None = None
    # None for a program that takes the contract's launch options. Otherwise the command is a
    # template, and these fill the placeholders that are not the runner's own.
    values: dict[str, str] | None = None
    # Without patterns, the roles print records. Those of a template need not.
    patterns: dict[str, Pattern] = field(default_factory=dict)
    cwd: str | None = None
    deadline_seconds: float | None = None
    # In place of a peers file: each role's host:port.
    addresses: list[str] | None = None
    # The template of a line of the peers file.
    peers_line: str | None = None
    # The folder for {scratch}. What each role printed is copied there in the end.
    scratch: str | None = None
    switch: Switch | None = None
    # How many hosts wait for each other, if a job begins with this.
    meeting: int = 0

    @property
    def known_addresses(self) -> list[str] | None:
        """None if the ports are chosen only at the start, on loopback."""
        if self.switch is None or self.switch.hosts is None:
            return self.addresses
        hosts = (self.switch.request["addresses"][host] for host in self.switch.hosts)
        return [f"{host}:{_FIRST_PORT + role_id}" for role_id, host in enumerate(hosts)]

    @property
    def is_hook(self) -> bool:
        """An experiment's `setup`, `prepare` or `check`, of which only the status counts."""
        return self.values is not None and "party" not in self.roles

    def label(self, role_id: int) -> str:
        name = self.roles[role_id]
        if name == "party":
            return f"party {role_id}"
        return f"the {name} (id {role_id})" if self.values is None else f"the {name} command"


@dataclass(frozen=True)
class JobCase:
    id: str
    launch: Launch
    repetitions: int
    run_id: str
    memory_bytes: list[int] = field(default_factory=list)
    link_ok: bool = True
    # The repetitions that an earlier job did.
    finished: list[int] = field(default_factory=list)

    @property
    def to_run(self) -> list[int]:
        return sorted(set(range(self.repetitions)) - set(self.finished))


def save_job(cases: Sequence[JobCase], path: Path) -> None:
    document = {"format": FORMAT, "cases": [asdict(case) for case in cases]}
    with naming(path):
        path.write_text(json.dumps(document), encoding="utf-8")


def load_job(path: Path) -> list[JobCase]:
    try:
        document = json.loads(path.read_bytes())
        if document["format"] != FORMAT:
            raise ValueError(f"it has format {document['format']}, not {FORMAT}")
        cases = []
        for case in document["cases"]:
            patterns = case["launch"].pop("patterns", {})
            switch = case["launch"].pop("switch", None)
            launch = Launch(
                **case.pop("launch"),
                patterns={name: Pattern(**fields) for name, fields in patterns.items()},
                switch=switch and Switch(**switch),
            )
            cases.append(JobCase(**case, launch=launch))
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is not a job that this runner reads: {error}") from error
    return cases
