"""Versions of a user's repository, each in a folder of its own. The repository is only read."""

import fcntl
import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reprise.errors import UsageError
from reprise.git import answer, git
from reprise.resources import cache_folder

# Within a checkout: a file for each set-up that has run on what it now holds.
BUILT = ".git/reprise-built"
_COPIED = ".git/reprise-copied.json"


def _clone(source: Path, target: Path, commit: str) -> None:
    """It borrows the source's objects, and leaves the files unwritten. A build may ask git."""
    if not (target / ".git").exists():
        git(source, "clone", "--quiet", "--shared", "--no-checkout", "--template=", source, target)
    if answer(target, "cat-file", "-e", f"{commit}^{{commit}}") is None:
        git(
            target,
            "fetch",
            "--quiet",
            "--update-shallow",
            "--no-recurse-submodules",
            source,
            commit,
        )
    # A submodule's address may be relative to this one.
    git(
        target,
        "config",
        "remote.origin.url",
        answer(source, "remote", "get-url", "origin") or source,
    )
    git(target, "update-ref", "--no-deref", "HEAD", commit)


def _submodules(checkout: Path) -> dict[str, str]:
    """By path: the commit."""
    entries = (line.partition("\t") for line in git(checkout, "ls-files", "-sz").split("\0"))
    return {path: facts.split()[1] for facts, _, path in entries if facts.startswith("160000")}


def _check_out(source: Path, target: Path, commit: str) -> None:
    _clone(source, target, commit)
    git(target, "reset", "--quiet", "--hard", "--no-recurse-submodules")
    for path, wanted in _submodules(target).items():
        is_here = (source / path / ".git").exists()
        if is_here and answer(source / path, "cat-file", "-e", wanted) is not None:
            _check_out(source / path, target / path, wanted)
        else:
            git(target, "submodule", "update", "--init", "--recursive", "--", path)


def _files_of(top: Path) -> dict[str, list[int]]:
    """All that git does not ignore, each with what changes when it does."""
    names = git(top, "ls-files", "-z", "--recurse-submodules")
    names += git(top, "ls-files", "-z", "--others", "--exclude-standard")
    files = {}
    for path in (top / name for name in names.split("\0")):
        if path.is_file() or path.is_symlink():
            facts = path.lstat()
            files[str(path.relative_to(top))] = [facts.st_size, facts.st_ctime_ns]
    return files


class Checkouts:
    def __init__(self, top: Path, folder: Path) -> None:
        self._top, self._folder = top, folder

    def of_commit(self, commit: str) -> Path:
        target, draft = self._folder / commit, self._folder / "draft"
        if not target.exists():
            shutil.rmtree(draft, ignore_errors=True)
            _check_out(self._top, draft, commit)
            draft.rename(target)
        return target

    def of_working_tree(self) -> Path:
        """A copy that is brought up to date, so that a build redoes only what has changed."""
        head = git(self._top, "rev-parse", "HEAD")
        if not git(self._top, "status", "--porcelain", "--untracked-files=normal"):
            return self.of_commit(head)
        target = self._folder / "working-tree"
        if not (listing := target / _COPIED).exists():
            shutil.rmtree(target, ignore_errors=True)
        copied = json.loads(listing.read_bytes()) if listing.exists() else {}
        files = _files_of(self._top)
        if files == copied and answer(target, "rev-parse", "HEAD") == head:
            return target

        listing.unlink(missing_ok=True)  # After an interruption, the copy starts afresh.
        shutil.rmtree(target / BUILT, ignore_errors=True)
        _clone(self._top, target, head)
        git(target, "reset", "--quiet", "--no-recurse-submodules")
        for name in (name for name in copied if files.get(name) != copied[name]):
            (target / name).unlink(missing_ok=True)
        for name in (name for name in files if files[name] != copied.get(name)):
            shutil.rmtree(target / name, ignore_errors=True)  # A folder may have become a file.
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (target / name).unlink(missing_ok=True)
            # make tells a stale product by its time, which the first copy keeps.
            copy = shutil.copy if copied else shutil.copy2
            copy(self._top / name, target / name, follow_symlinks=False)
        for path in _submodules(target):
            if (self._top / path).is_dir() and not any((self._top / path).iterdir()):
                git(target, "submodule", "update", "--init", "--recursive", "--", path)
        listing.write_text(json.dumps(files))
        return target


@contextmanager
def checkouts_of(top: Path) -> Iterator[Checkouts]:
    """They stay for the next time, with whatever is built in them."""
    folder = cache_folder() / "checkouts" / hashlib.sha256(os.fsencode(top)).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise UsageError(f"another comparison is using the builds of {top}") from error
        yield Checkouts(top, folder)
