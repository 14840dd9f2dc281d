"""Watches the processes that a test started, and reserves loopback ports for them."""

import json
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return result


def _proc(pid, name):
    try:
        return Path(f"/proc/{pid}/{name}").read_text(errors="replace")
    except OSError:
        return ""


def _stat(pid):
    """The fields after the command's name: the state, the parent, and so on."""
    return _proc(pid, "stat").rpartition(")")[2].split()


def is_alive(pid):
    return _stat(pid)[:1] not in ([], ["Z"], ["X"])


def _all():
    return [int(path.name) for path in Path("/proc").iterdir() if path.name.isdigit()]


def children(parent):
    return [pid for pid in _all() if _stat(pid)[1:2] == [str(parent)]]


def working_in(folder):
    """The processes that run in this folder, whoever their parent now is."""

    def is_there(pid):
        try:
            return folder.samefile(f"/proc/{pid}/cwd")
        except OSError:
            return False

    return list(filter(is_there, _all()))


def holds_a_socket(pid):
    return any(path.is_socket() for path in Path(f"/proc/{pid}/fd").iterdir())


def busy_roles(controller, task="araki.aes"):
    """Waits until party 1 is well into the protocol, and returns each role's process id."""

    def look():
        assert controller.poll() is None, controller.stderr.read()
        roles = {}
        for pid in children(controller.pid):
            words = _proc(pid, "cmdline").split("\0")
            if task in words and "--listen-fd" in words:
                roles[int(words[words.index("--id") + 1])] = pid
        ticks = sum(map(int, _stat(roles[1])[11:13])) if 1 in roles else 0
        return roles if ticks >= 20 else None

    return wait_for(look)


@contextmanager
def reserved_ports(count):
    """Bound but not listening: a party can take them, and the system gives them to nobody else."""
    with ExitStack() as cleanup:
        sockets = [cleanup.enter_context(socket.socket()) for _ in range(count)]
        for each in sockets:
            each.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            each.bind(("127.0.0.1", 0))
        yield [each.getsockname()[1] for each in sockets]


def write_peers(path, ports):
    path.write_text("".join(f"127.0.0.1:{port}\n" for port in ports))
    return path


class Roles(ExitStack):
    """The roles of one task, started by hand without the harness."""

    def __init__(self, party, count):
        super().__init__()
        self._party = party
        self._processes = []
        self._listeners = [
            self.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        self.ports = [listener.getsockname()[1] for listener in self._listeners]

    def start(self, role, peers, *arguments):
        fd = self._listeners[role].fileno()
        command = [self._party, *arguments, "--id", role, "--peers", peers, "--listen-fd", fd]
        process = subprocess.Popen(list(map(str, command)), pass_fds=[fd], stdout=subprocess.PIPE)
        self.enter_context(process)
        self.callback(process.kill)
        self._processes.append(process)

    def records(self):
        outputs = [process.communicate(timeout=120)[0] for process in self._processes]
        assert not any(process.returncode for process in self._processes), outputs
        return sorted(map(json.loads, outputs), key=lambda record: record["id"])
