"""The runner on one host of a cluster: `python3 -m runner.service COMMAND`, in the run's folder.

A host sees only its own roles, so it stores how they ended, and the controller judges the whole.
The worker holds a lock on the pid file for as long as it lives.
"""

import fcntl
import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

from .diagnosis import diagnose
from .family import StartError
from .job import JobCase, load_job
from .meeting import meet
from .output import last_line
from .processes import listen, run_roles
from .surroundings import naming

FETCH_SECONDS = 4.0
# A worker that nobody fetches from for this long has lost its controller, and ends.
LEASE_SECONDS = 120.0

_JOB, _PARTS, _LOG = Path("job.json"), Path("parts.jsonl"), Path("runner.log")
_PID, _FETCHED, _ENDED = Path("runner.pid"), Path("fetched"), Path("ended")


def _is_running(pid_file: IO[str]) -> bool:
    try:
        fcntl.flock(pid_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    fcntl.flock(pid_file, fcntl.LOCK_UN)
    return False


def _part(case: JobCase, index: int) -> dict[str, Any]:
    part = {"case": case.id, "index": index}
    try:
        ending = run_roles(case.launch, f"{case.run_id}-{index}")
    except StartError as error:
        return part | {"failed": True, "error": str(error)}
    return part | {"failed": diagnose(case.launch, ending) is not None, "ending": asdict(ending)}


def _watch_lease() -> None:
    with suppress(OSError):
        while time.time() - _FETCHED.stat().st_mtime < LEASE_SECONDS:
            time.sleep(LEASE_SECONDS / 10)
    print("the controller stopped fetching", file=sys.stderr, flush=True)
    os._exit(1)


def work() -> None:
    """Ends at the first failure, after which the hosts would be out of step."""
    threading.Thread(target=_watch_lease, daemon=True).start()
    cases = load_job(_JOB)
    meet(cases[0].launch)
    with naming(_PARTS.absolute()), _PARTS.open("a") as parts:
        for part in (_part(case, index) for case in cases for index in case.to_run):
            print(json.dumps(part), file=parts, flush=True)
            if part["failed"]:
                break
    _ENDED.touch()


def start() -> None:
    """Reads the job from standard input."""
    stop()
    _JOB.write_bytes(sys.stdin.buffer.read())
    _PARTS.write_text("")
    _FETCHED.write_text("0")
    _ENDED.unlink(missing_ok=True)
    with _PID.open("w") as pid_file, _LOG.open("w") as log:
        fcntl.flock(pid_file, fcntl.LOCK_EX)
        worker = subprocess.Popen(
            [sys.executable, "-E", "-S", "-m", "runner.service", "work"],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[pid_file.fileno()],
            start_new_session=True,
        )
        pid_file.write(str(worker.pid))


def fetch() -> None:
    """Waits a little for the worker's end, and prints its state and the parts that are new."""
    deadline = time.monotonic() + FETCH_SECONDS
    with _PID.open() as pid_file:
        while (running := _is_running(pid_file)) and time.monotonic() < deadline:
            time.sleep(0.1)
    with _PARTS.open("rb") as parts:
        offset = parts.seek(int(_FETCHED.read_text()))
        lines = [line for line in parts if line.endswith(b"\n")]
    _FETCHED.write_text(str(offset + sum(map(len, lines))))
    reply = {
        "state": "running" if running else "ended" if _ENDED.exists() else "vanished",
        "said": last_line(_LOG.read_text(errors="replace")),
        "parts": list(map(json.loads, lines)),
    }
    print(json.dumps(reply))


def stop() -> None:
    """The roles go with the worker, as they do in a local run."""
    with suppress(FileNotFoundError, ProcessLookupError), _PID.open() as pid_file:
        if _is_running(pid_file):
            _ENDED.touch()
            os.kill(int(pid_file.read()), signal.SIGKILL)
            fcntl.flock(pid_file, fcntl.LOCK_EX)
            print("stopped")


def ports(address: str, *numbers: str) -> None:
    try:
        socket.getaddrinfo(address, None)
    except (OSError, UnicodeError):
        sys.exit(f"cannot find the address {address}; set reprise_address")
    for number in numbers:
        try:
            listen(address, int(number)).close()
        except OSError as error:
            cause = os.strerror(error.errno or 0)
            sys.exit(f"cannot listen on port {number}: {cause}; set another reprise_port")


def libraries() -> None:
    """Asks the host's own loader, which also knows when a library is there but too old."""
    command = ["ldd", *map(str, Path().glob("reprise-party*"))]
    said = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    text = said.stdout + said.stderr
    absent = re.findall(r"(\S+) => not found", text)
    old = re.findall(r"([^/\s]+): version `(\S+)' not found", text)
    if lacking := sorted({*absent, *(f"{library} with {version}" for library, version in old)}):
        sys.exit(f"reprise-party needs shared libraries that this host lacks: {', '.join(lacking)}")


if __name__ == "__main__":
    commands: tuple[Any, ...] = (start, work, fetch, stop, ports, libraries)
    {each.__name__: each for each in commands}[sys.argv[1]](*sys.argv[2:])
