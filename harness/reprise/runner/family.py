"""The processes of one repetition: a process group that ends whole, and what it used."""

from __future__ import annotations

import ctypes
import errno
import marshal
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar

from .surroundings import SHORTAGES

_GUARD = Path(__file__).with_name("guard.py")
_PR_SET_CHILD_SUBREAPER = 36
# For a process that we may not kill, such as one under sudo.
_PATIENCE_SECONDS = 2.0


class StartError(Exception):
    """A role's program could not be started."""


def _own_group() -> dict[str, Any]:
    """The argument of Popen that starts a process in a new group.

    With `preexec_fn`, Python's fork hooks can swallow a Ctrl-C. So it serves only a cluster's
    older hosts, where the runner is ended by `kill -9`.
    """
    return {"preexec_fn": os.setpgrp} if sys.version_info < (3, 11) else {"process_group": 0}


class Family(ExitStack):
    """While it lasts, this process adopts orphans, so that a role's children all count."""

    _living: ClassVar[set[int]] = set()
    _adoption = threading.Lock()

    def __init__(self) -> None:
        super().__init__()
        self.pids: list[int] = []
        self.started = 0.0
        # Of the processes that have ended. A status is the exit's, or minus the signal.
        self.statuses: dict[int, int] = {}
        self.cpu_seconds = 0.0
        self.peak_rss_bytes = 0
        self._reaping = threading.Lock()

    @contextmanager
    def _adopting(self) -> Iterator[None]:
        def note(change: Any) -> None:
            with self._adoption:
                change(id(self))
                is_on = ctypes.c_ulong(bool(self._living))
                ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, is_on)

        try:
            note(self._living.add)
            yield
        finally:
            note(self._living.discard)

    def start(self, order: dict[str, Any]) -> None:
        """Raises StartError, or OSError for a shortage. guard.py says what `order` holds."""
        self.enter_context(self._adopting())
        self._guard = self.enter_context(
            subprocess.Popen(
                [sys.executable, "-I", "-S", _GUARD],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                pass_fds=order["descriptors"],
                **_own_group(),
            )
        )
        self._reaper = threading.Thread(target=self._reap_group, daemon=True)
        self.callback(self.end)
        assert self._guard.stdin and self._guard.stdout
        try:
            marshal.dump(order, self._guard.stdin)
            self._guard.stdin.flush()
            answer = marshal.load(self._guard.stdout)
        except EOFError as error:
            raise OSError(errno.EAGAIN, "their guard ended early") from error
        if "error" in answer:
            number, cause, program = answer["error"]
            if number in SHORTAGES or program is None:
                raise OSError(number, cause)
            raise StartError(f"cannot start {program}: {cause}")
        self.pids, self.started = answer["pids"], answer["started"]
        self._reaper.start()

    def _reap(self, pid: int) -> None:
        with self._reaping, suppress(ChildProcessError):
            _, status, usage = os.wait4(pid, 0)
            self.statuses.setdefault(pid, os.waitstatus_to_exitcode(status))
            if pid != self._guard.pid:
                self.cpu_seconds += usage.ru_utime + usage.ru_stime
                self.peak_rss_bytes = max(self.peak_rss_bytes, usage.ru_maxrss * 1024)

    def _reap_group(self) -> None:
        with suppress(ChildProcessError):
            while ended := os.waitid(os.P_PGID, self._guard.pid, os.WEXITED | os.WNOWAIT):
                self._reap(ended.si_pid)

    def wait(self, pid: int) -> None:
        """For one role, which may have left the group."""
        with suppress(ChildProcessError):
            os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
        self._reap(pid)

    def has_ended(self, pid: int) -> bool:
        """Asks the kernel, since after a suspension the waiting thread has yet to hear of it."""
        try:
            return os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None
        except ChildProcessError:
            return True

    def signal(self, pid: int, number: int) -> None:
        with self._reaping, suppress(OSError):
            if pid not in self.statuses:
                os.kill(pid, number)

    def end(self) -> None:
        for pid in self.pids:
            self.signal(pid, signal.SIGKILL)
        if self._reaper.ident is None or self._reaper.is_alive():
            with suppress(OSError):
                os.killpg(self._guard.pid, signal.SIGKILL)
        if self._reaper.ident is None:
            self._reaper.start()
        self._reaper.join(_PATIENCE_SECONDS)

    def times_of_ending(self) -> dict[int, float]:
        """After `end`: by process id, as the guard saw them."""
        assert self._guard.stdout
        return {int(pid): float(at) for pid, at in map(bytes.split, self._guard.stdout)}
