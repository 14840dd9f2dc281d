"""The ways a command fails, each with one message and its exit status."""

import difflib
from collections.abc import Iterable


class RepriseError(Exception):
    """A wrong answer, or a role or case that failed."""

    status = 1


class UsageError(RepriseError):
    """Bad usage or input."""

    status = 2


class BuildError(RepriseError):
    """A `setup` failed, or a version does not compile."""


class SetbackError(RepriseError):
    """A fault of the surroundings. It says nothing about a case, so a resumed run goes on."""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """The message for a name that does not exist, with the nearest one that does."""
    nearest = difflib.get_close_matches(name[:200], list(known), n=1, cutoff=0)
    return f"unknown {what} {name!r:.200}" + (f"; did you mean {nearest[0]!r}?" if nearest else "")
