"""Starts one repetition's roles, and kills them if the runner goes, even after `kill -9`.

It is a program, since Linux counts the memory of the process that forked into a child's peak, and
the runner is large. A child of ours forks the roles and ends, which makes the runner their parent.

It reads an order from standard input, and answers on standard output, both with `marshal`. Then it
writes a line for each role that ends, which matters if the runner is suspended meanwhile.
"""

from __future__ import annotations

import marshal
import os
import select
import signal
import sys
import time

TYPE_CHECKING = False  # Loading `typing` would add to the time and memory of every role.
if TYPE_CHECKING:
    from typing import Any


def _enter(namespace: int) -> None:
    import ctypes

    if ctypes.CDLL(None, use_errno=True).setns(namespace, 0):
        raise OSError(ctypes.get_errno(), "cannot enter a party's namespace")


def _listen(port: int, descriptor: int) -> None:
    import socket

    with socket.create_server(("", port), backlog=4096) as listener:
        os.dup2(listener.fileno(), descriptor, inheritable=False)


def _fork(role: dict[str, Any], cwd: str | None) -> int:
    """Returns once the role's program has started."""
    failure, report = os.pipe()
    if (pid := os.fork()) == 0:
        try:
            os.dup2(os.open(os.devnull, os.O_RDWR), 0)
            os.dup2(role["stdout"], 1)
            os.dup2(role["stderr"], 2)
            if role["listener"] is not None:
                os.set_inheritable(role["listener"], True)
            for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
                signal.signal(ignored_by_python, signal.SIG_DFL)
            if cwd:
                os.chdir(cwd)
            os.execvp(role["command"][0], role["command"])
        except OSError as error:
            os.write(report, bytes([error.errno or 1]))
        except ValueError:
            os.write(report, bytes([22]))
        finally:
            os._exit(127)
    os.close(report)
    said = os.read(failure, 1)
    os.close(failure)
    if said:
        raise OSError(said[0], os.strerror(said[0]), role["command"][0])
    return pid


def _start(order: dict[str, Any]) -> dict[str, Any]:
    roles, pids = order["roles"], []
    try:
        namespaces = [os.open(each, os.O_RDONLY) for each in order["namespaces"]]
        if order["users"]:
            _enter(os.open(order["users"], os.O_RDONLY))
        for role, namespace in zip(roles, namespaces):
            if role["listener"] is not None:
                _enter(namespace)
                _listen(role["port"], role["listener"])
        os.get_exec_path()  # Its first call loads a module.
        started = time.monotonic()
        for place, role in enumerate(roles):
            if namespaces:
                _enter(namespaces[place])
            pids.append(_fork(role, order["cwd"]))
    except OSError as error:
        return {"error": (error.errno, error.strerror, error.filename)}
    return {"pids": pids, "started": started}


def _start_as_orphans(order: dict[str, Any]) -> dict[str, Any]:
    answer, writer = os.pipe()
    if (parent := os.fork()) == 0:
        try:
            os.write(writer, marshal.dumps(_start(order)))
        finally:
            os._exit(0)
    os.close(writer)
    os.waitpid(parent, 0)
    return dict(marshal.loads(os.read(answer, 1 << 16)))


def _watch(order: dict[str, Any]) -> None:
    for descriptor in order["descriptors"]:
        os.set_inheritable(descriptor, False)
    answer = _start_as_orphans(order)
    # If we kept a dead role's port open, its peers would wait on it.
    for descriptor in order["descriptors"]:
        os.close(descriptor)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        running = {os.pidfd_open(pid): pid for pid in answer.get("pids", [])}
    except (AttributeError, OSError):  # Before Linux 5.3.
        running = {}
    os.write(1, marshal.dumps(answer))
    while 0 not in (ended := select.select([0, *running], [], [])[0]):
        for each in ended:
            os.write(1, f"{running.pop(each)} {time.monotonic()}\n".encode())


def main() -> None:
    order = marshal.load(sys.stdin.buffer)
    try:
        try:
            _watch(order)
        finally:
            for path in order["own_files"]:
                os.unlink(path)  # noqa: PTH108
    finally:
        os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main()
