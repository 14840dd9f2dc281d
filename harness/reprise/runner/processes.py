"""Starts one repetition's roles, waits for them, and leaves no process behind."""

from __future__ import annotations

import os
import queue
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from .job import Launch, fill, placeholders

# After one role fails, the others get this long to say what they saw.
GRACE_SECONDS = 2.0
# After Ctrl-C, a role that holds the signal back gets this long.
_KEY_FILES_SECONDS = 5.0
# A record is far smaller. Of a program that prints more, only the end is read.
OUTPUT_LIMIT_BYTES = 16 << 20
# The longest single wait, which keeps far deadlines within what the clock can express.
_LONGEST_WAIT_SECONDS = 3600.0

_GUARD = """
import os, signal
signal.signal(signal.SIGHUP, signal.SIG_IGN)
os.read(0, 1)
os.killpg(0, signal.SIGKILL)
"""


class StartError(Exception):
    """A role's program could not be started."""


@dataclass(frozen=True)
class Exit:
    """How one role ended."""

    id: int
    # The exit status, or minus the signal.
    status: int
    stdout: str
    stderr: str
    # The runner ended it: at the deadline, or because another role had failed.
    killed: bool
    # It was suspended when the runner ended it.
    stopped: bool


@dataclass(frozen=True)
class Ending:
    # In the order in which the roles ended.
    exits: list[Exit]
    # The ids of the roles that were still running at the deadline.
    late: list[int]
    elapsed_seconds: float


def _in_group(group: int) -> dict[str, Any]:
    """The argument of Popen that starts a process in this group, or with 0 in a new one.

    With `preexec_fn`, Python's fork hooks can swallow a Ctrl-C, and a role can join its group
    after a Ctrl-C has ended it. So it serves only a cluster's older hosts, where the runner is
    ended by `kill -9`.
    """
    if sys.version_info < (3, 11):
        return {"preexec_fn": lambda: os.setpgid(0, group)}
    return {"process_group": group}


@contextmanager
def _process_group() -> Iterator[int]:
    """A process group that cannot outlive this process, even after `kill -9`.

    Its leader waits on a pipe that only we hold, and then kills the group. That reaches the
    children of a user's script too, which a parent-death signal would not.
    """
    guard = subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _GUARD],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **_in_group(0),
    )
    with guard:
        try:
            yield guard.pid
        finally:
            os.killpg(guard.pid, signal.SIGKILL)


class _Role:
    def __init__(self, role_id: int, cleanup: ExitStack) -> None:
        self.id = role_id
        # Files rather than pipes: a talkative role never blocks, and nothing runs beside it.
        self._stdout = cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._stderr = cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._cleanup = cleanup
        self._killed = self._stopped = False

    def start(self, command: list[str], cwd: str | None, group: int, fds: list[int]) -> None:
        try:
            self._process = subprocess.Popen(
                command,
                cwd=cwd,
                stdin=subprocess.DEVNULL,
                stdout=self._stdout,
                stderr=self._stderr,
                pass_fds=fds,
                **_in_group(group),
            )
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise StartError(f"cannot start {command[0]}: {cause}") from error
        self._cleanup.callback(self._process.wait)
        self._cleanup.callback(self._process.kill)

    def announce_end(self, ended: queue.SimpleQueue[_Role]) -> None:
        self._process.wait()
        ended.put(self)

    @property
    def failed(self) -> bool:
        return self._process.returncode != 0

    def is_stopped(self) -> bool:
        try:
            stat = Path(f"/proc/{self._process.pid}/stat").read_bytes()
        except OSError:
            return False
        return stat.rpartition(b")")[2].split()[:1] in ([b"T"], [b"t"])

    def terminate(self) -> None:
        self._process.terminate()
        self._process.send_signal(signal.SIGCONT)

    def wait(self, seconds: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)

    def kill(self) -> None:
        if not self._killed:
            self._killed, self._stopped = True, self.is_stopped()
        self._process.kill()

    def exit(self) -> Exit:
        status = self._process.returncode
        killed = self._killed and status == -signal.SIGKILL
        stdout, stderr = _tail(self._stdout), _tail(self._stderr)
        return Exit(self.id, status, stdout, stderr, killed, killed and self._stopped)


def _end(roles: list[_Role]) -> None:
    """Asks first, since a role may be putting a set of keys in place."""
    for role in roles:
        role.terminate()
    limit = time.monotonic() + _KEY_FILES_SECONDS
    for role in roles:
        role.wait(limit - time.monotonic())


def _tail(file: IO[bytes]) -> str:
    file.seek(max(0, file.seek(0, os.SEEK_END) - OUTPUT_LIMIT_BYTES))
    return file.read().decode(errors="replace")


def listen(host: str, port: int) -> socket.socket:
    """On every interface, since a host's address may be one that a router translates."""
    family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
    return socket.create_server(("", port), family=family, backlog=4096)


def _peers(
    launch: Launch, ids: Sequence[int], cleanup: ExitStack
) -> tuple[str, dict[int, socket.socket]]:
    """The peers file, and the listening sockets of the roles that inherit one."""
    if launch.peers is not None:
        return launch.peers, {}
    listeners, addresses = {}, launch.addresses
    if addresses is None:
        for role_id in range(len(launch.roles)):
            listener = socket.create_server(("127.0.0.1", 0), backlog=4096)
            listeners[role_id] = cleanup.enter_context(listener)
        addresses = [f"127.0.0.1:{each.getsockname()[1]}" for each in listeners.values()]
    elif launch.values is not None and "listen-fd" in placeholders(launch.command):
        for role_id in ids:
            host, _, port = addresses[role_id].rpartition(":")
            try:
                listeners[role_id] = cleanup.enter_context(listen(host.strip("[]"), int(port)))
            except OSError as error:
                raise StartError(f"cannot listen on port {port}: {error.strerror}") from error
    peers = cleanup.enter_context(tempfile.NamedTemporaryFile("w", prefix="reprise-peers-"))  # noqa: SIM115
    peers.writelines(f"{address}\n" for address in addresses)
    peers.flush()
    return peers.name, listeners


def _command(launch: Launch, own: dict[str, str]) -> list[str]:
    if launch.values is not None:
        return fill(launch.command, launch.values | own)
    return [*launch.command, *(word for name in own for word in (f"--{name}", own[name]))]


def _wait(roles: list[_Role], deadline_seconds: float | None) -> tuple[list[_Role], list[int]]:
    """Returns the roles in the order in which they ended, and the ids of the late ones."""
    endings: queue.SimpleQueue[_Role] = queue.SimpleQueue()
    for role in roles:
        threading.Thread(target=role.announce_end, args=(endings,), daemon=True).start()

    ended: list[_Role] = []
    late: list[int] = []
    failing = False
    limit = time.monotonic() + (deadline_seconds or float("inf"))
    while len(ended) < len(roles):
        try:
            timeout = min(max(0, limit - time.monotonic()), _LONGEST_WAIT_SECONDS)
            ended.append(endings.get(timeout=timeout))
            if failing or not ended[-1].failed:
                continue
        except queue.Empty:
            if time.monotonic() < limit:
                continue
            victims = [role for role in roles if role not in ended]
            if not failing:
                late = [role.id for role in victims]
                # Ending only some at first lets the others say in which phase they were.
                victims = [role for role in victims if role.is_stopped()] or victims[:1]
            for role in victims:
                role.kill()
        failing, limit = True, time.monotonic() + GRACE_SECONDS
    return ended, late


def run_roles(launch: Launch, run_id: str | None) -> Ending:
    """Raises StartError."""
    ids = range(len(launch.roles)) if launch.ids is None else launch.ids
    with ExitStack() as cleanup:
        peers, listeners = _peers(launch, ids, cleanup)
        if launch.values is not None and "listen-fd" not in placeholders(launch.command):
            while listeners:  # The program binds its port itself.
                listeners.popitem()[1].close()

        group = cleanup.enter_context(_process_group())
        roles = [_Role(role_id, cleanup) for role_id in ids]
        started = time.monotonic()
        for role in roles:
            own = {"id": str(role.id), "peers": peers}
            fds = [listeners[role.id].fileno()] if listeners else []
            if fds:
                own["listen-fd"] = str(fds[0])
            if run_id is not None:
                own["run-id"] = run_id
            role.start(_command(launch, own), launch.cwd, group, fds)
        cleanup.callback(_end, roles)
        # If we kept a dead role's port open, its peers would wait on it.
        for listener in listeners.values():
            listener.close()

        ended, late = _wait(roles, launch.deadline_seconds)
        return Ending([role.exit() for role in ended], late, time.monotonic() - started)
