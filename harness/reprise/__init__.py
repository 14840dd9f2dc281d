"""The harness: the command line, planning, and the per-host runner.

From Python, `reprise.run` runs experiments and `reprise.load` opens a run's folder.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reprise.api import RepriseError, Results, load, run

__all__ = ["RepriseError", "Results", "load", "run"]


def __getattr__(name: str) -> object:
    """Loading pandas takes a while, which the command line should not pay."""
    if name not in __all__:
        raise AttributeError(f"module 'reprise' has no attribute {name!r}")
    return getattr(import_module("reprise.api"), name)
