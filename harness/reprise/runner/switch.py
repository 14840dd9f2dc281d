"""Runs reprise-switch beside one repetition, and turns its counts into metrics."""

from __future__ import annotations

import json
import os
import socket
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import Any

from .job import Launch, Switch
from .output import last_line
from .template import split_address

_PATIENCE_SECONDS = 30

Counts = dict[str, Any]


class SwitchError(OSError):
    pass


class RunningSwitch:
    """It ends when its input does, so it cannot outlive this process. Raises OSError."""

    def __init__(self, switch: Switch, cleanup: ExitStack) -> None:
        self._errors = cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._process = subprocess.Popen(
            switch.command,
            env=os.environ | {"PATH": os.pathsep.join([*os.get_exec_path(), "/usr/sbin:/sbin"])},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            start_new_session=True,
        )
        cleanup.enter_context(self._process)
        assert self._process.stdin and self._process.stdout
        with suppress(BrokenPipeError):
            os.write(self._process.stdin.fileno(), json.dumps(switch.request).encode() + b"\n")
        self.ready = self._reply(self._process.stdout.readline())

    def _reply(self, line: bytes) -> dict[str, Any]:
        if not line.endswith(b"\n"):
            self._errors.seek(0)
            said = last_line(self._errors.read().decode(errors="replace"))
            raise SwitchError(said or "the switch ended early")
        return dict(json.loads(line))

    def finish(self) -> Counts:
        try:
            return self._reply(self._process.communicate(timeout=_PATIENCE_SECONDS)[0])
        except subprocess.TimeoutExpired as error:
            self._process.kill()
            raise SwitchError("the switch did not end") from error


def _is_here(address: str) -> bool:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    with suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as trial:
        trial.bind((address, 0))
        return True
    return False


def _start_counter(switch: Switch, launch: Launch, cleanup: ExitStack) -> RunningSwitch | None:
    names = [split_address(address)[0] for address in launch.addresses or []]
    numbers = [str(socket.getaddrinfo(name, None)[0][4][0]).partition("%")[0] for name in names]
    own, is_root = launch.ids or [0], os.geteuid() == 0
    # Hosts that are one network stack would each count the packets of all.
    is_shared = any(_is_here(each) for role, each in enumerate(numbers) if role not in own)
    if is_shared or not (is_root or switch.may_sudo):
        return None
    command = switch.command if is_root else ["sudo", "-n", *switch.command]
    request = switch.request | {"addresses": numbers, "host": own[0]}
    return RunningSwitch(Switch(command, request), cleanup)


def start_switch(launch: Launch, cleanup: ExitStack) -> RunningSwitch | None:
    """None if there is to be none, or if a cluster's host does not allow counting."""
    switch = launch.switch
    if switch is None or switch.hosts is not None:
        return RunningSwitch(switch, cleanup) if switch else None
    with suppress(OSError):
        return _start_counter(switch, launch, cleanup)
    return None


def add_up(parts: Sequence[Counts]) -> Counts:
    """Each host of a cluster counts its own row of the payload."""
    rows = zip(*(part["payload"] for part in parts))
    totals = {name: sum(part[name] for part in parts) for name in parts[0].keys() - {"payload"}}
    return totals | {"payload": [list(map(sum, zip(*row))) for row in rows]}


def _ways(payload: list[list[int]], parties: int) -> list[list[int]]:
    """For each party, what it sent to each host and got from each."""
    return [[*payload[party], *(row[party] for row in payload)] for party in range(parties)]


def metrics_of(counts: Mapping[str, Any], parties: int) -> dict[str, float]:
    sent = list(map(sum, counts["payload"]))
    metrics = {
        "network.bytes_sent_per_party": max(sent[:parties] or sent),
        "network.bytes_sent_total": sum(sent),
        "network.wire_bytes_total": counts["wire_bytes"],
        "network.packets_total": counts["packets"],
        "switch.idle_parties": sum(not any(ways) for ways in _ways(counts["payload"], parties)),
        "switch.cpu_seconds": round(counts["cpu_seconds"], 6),
    }
    if "dropped" in counts:
        metrics["switch.dropped_packets"] = counts["dropped"]
        metrics["switch.late_seconds"] = round(counts["late_seconds"], 9)
    return metrics


def warnings_of(counts: Mapping[str, Any]) -> list[str]:
    missed = "packets came faster than they were counted, so those of UDP may be missing"
    return [missed] if counts["missed"] else []
