"""Where a run's numbers come from: the commits, the build and the machine."""

import os
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from reprise import git
from reprise.machine import local_host
from reprise.program import Program
from reprise.resources import packaged
from reprise_analysis.models.run import LOCAL, Manifest, Repository

_CHECKOUT = Path(__file__).resolve().parents[2]


def repositories(folders: Mapping[str, Path]) -> dict[Path, Repository]:
    """By their tops: those that hold the experiments' folders."""
    found: dict[Path, Repository] = {}
    top_of = cache(git.top_of)
    for name, folder in folders.items():
        # An installed wheel may lie inside someone else's repository, whose commit is not ours.
        is_in_wheel = folder.is_relative_to(packaged("experiments")) and not _is_checkout()
        with suppress(git.GitError):  # It has no commit yet.
            if not is_in_wheel and (top := top_of(folder)):
                found[top] = found.get(top) or git.describe(top)
                found[top].experiments.append(name)
    return found


def _is_checkout() -> bool:
    return (_CHECKOUT / ".git").exists()


def make_manifest(
    party: Program, on: str = LOCAL, folders: Mapping[str, Path] | None = None
) -> Manifest:
    """`folders` has each experiment's. Other hosts are added once they have been checked."""
    commit = git.answer(_CHECKOUT, "rev-parse", "HEAD") if _is_checkout() else None
    return Manifest(
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        commit=commit,
        dirty=commit is not None and git.is_dirty(_CHECKOUT),
        repositories=list(repositories(folders or {}).values()),
        build=party.description.build,
        isa=os.environ.get("REPRISE_ISA", ""),
        on=on,
        hosts=[local_host()] if on == LOCAL else [],
    )
