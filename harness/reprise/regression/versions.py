"""Builds and plans any version of the repository whose code the selected experiments measure."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from reprise import git, hooks, terminal
from reprise.catalog import Source, load_and_select, spelled
from reprise.errors import UsageError
from reprise.planning import Schedule, make_schedule
from reprise.program import Program, installed_party
from reprise.provenance import make_manifest, repositories
from reprise.regression.checkouts import BUILT, Checkouts, checkouts_of
from reprise.regression.party_builds import build_party, is_reprise
from reprise.request import Request
from reprise.subjects import is_missing
from reprise_analysis.models.run import Manifest


@dataclass(frozen=True)
class Version:
    party: Program
    request: Request
    manifest: Manifest
    # It may lack a task or an option that the working tree's experiments use.
    is_older: bool

    def schedule(self) -> Schedule:
        """A new one each time, since a comparison writes into its plan what ran."""
        return make_schedule(self.request, self.party, self.is_older, is_set_up=True)


@dataclass(frozen=True)
class Versions:
    top: Path
    request: Request
    sources: list[Source]
    # Whether the repository is Reprise's, and some experiment runs its `reprise-party`.
    builds_party: bool
    checkouts: Checkouts | None

    def _move(self, commit: str | None) -> tuple[Path | None, dict[str, Path]]:
        """The checkout, and the folder in it of each experiment that has a program there."""
        if not self.checkouts:
            return None, {}
        root = self.checkouts.of_commit(commit) if commit else self.checkouts.of_working_tree()
        folders = {
            source.name: root / source.folder.resolve().relative_to(self.top)
            for source in self.sources
            if _is_moved(source, self.top)
        }
        for folder in folders.values():
            folder.mkdir(parents=True, exist_ok=True)
        return root, folders

    def _manifest(self, party: Program, commit: str | None) -> Manifest:
        manifest = make_manifest(party, self.request.on)
        found = repositories({source.name: source.folder for source in self.sources})
        own = git.describe(self.top, commit)
        own.experiments = found[self.top].experiments if self.top in found else []
        manifest.repositories = list((found | {self.top: own}).values())
        if self.builds_party:
            manifest.commit, manifest.dirty = own.commit, own.dirty
        return manifest

    def build(self, commit: str | None, what: str, out: Callable[[], Path]) -> Version:
        """None is the working tree. Raises BuildError, whose output goes into `out`."""
        party = build_party(self.top, commit, what) if self.builds_party else installed_party()
        root, folders = self._move(commit)
        request = replace(self.request, folders=folders)
        setups = make_schedule(request, party, is_older=commit is not None).setups
        due, marks = [], []
        for setup in setups:
            if root and setup.experiment in folders and setup.is_wanted_here:
                marks.append(root / BUILT / hashlib.sha256(os.fsencode(setup.key)).hexdigest())
                if marks[-1].exists():
                    continue
            due.append(setup)
        if due:
            terminal.say(f"building {what}")
        hooks.set_up(due, out, f"{what} does not build")
        for mark in marks:
            mark.parent.mkdir(exist_ok=True)
            mark.touch()
        return Version(party, request, self._manifest(party, commit), commit is not None)


def _is_unbuilt(source: Source, top: Path) -> bool:
    """Whether its program is a product that git ignores, and that no `setup` would make again."""
    command = source.file.command or [""]
    if source.file.setup or "/" not in command[0] or is_missing(command, source.folder):
        return False
    program = os.path.abspath(source.folder.resolve() / str(command[0]))  # noqa: PTH100
    is_inside = Path(program).is_relative_to(top) and not str(command[0]).startswith("/")
    return is_inside and git.answer(top, "check-ignore", "-q", program) is not None


def _is_moved(source: Source, top: Path) -> bool:
    is_inside = source.folder.resolve().is_relative_to(top)
    return bool(source.file.command) and is_inside and not _is_unbuilt(source, top)


@contextmanager
def versions_of(request: Request) -> Iterator[Versions]:
    sources = list(load_and_select(list(map(spelled, request.names)))[1].values())
    here = git.top_of(Path())
    is_ours = here is not None and is_reprise(here)
    builds_party = is_ours and not all(source.file.command for source in sources)
    holders = (git.top_of(source.folder) for source in sources if source.file.command)
    top = here if builds_party else next(filter(None, holders), here if is_ours else None)
    if top is None:
        raise UsageError(
            "there are no versions to compare: name an experiment with a `command` that lies in a "
            "git repository, or run our tasks from a git checkout of Reprise"
        )
    git.resolve(top, "HEAD", "the repository")
    for source in (each for each in sources if each.file.command and not _is_moved(each, top)):
        cause = "lies outside the repository"
        if _is_unbuilt(source, top):
            cause = "has no `setup` to build its program, which git ignores"
        if top != here or not is_ours:
            raise UsageError(f"{source.path} {cause}, so it has no other version")
        terminal.warn(f"{source.name} {cause}, so every version runs the same program")
    for name in git.HOOK_VARIABLES:
        os.environ.pop(name, None)  # A build that calls git must find its own checkout.
    with ExitStack() as cleanup:
        is_any_moved = any(_is_moved(source, top) for source in sources)
        checkouts = cleanup.enter_context(checkouts_of(top)) if is_any_moved else None
        yield Versions(top, request, sources, builds_party, checkouts)
