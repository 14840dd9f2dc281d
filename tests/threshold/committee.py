"""Starts the parties of a task directly, so that a test sees how each one ends."""

import json
import os
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Ending:
    record: dict
    stderr: str

    @property
    def kind(self):
        return self.record.get("error", {}).get("kind")

    @property
    def message(self):
        return self.record.get("error", {}).get("message", "")


def run(program, task, *options, parties=3, env=None):
    """`{id}` in an option is the party's id."""
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(parties)]
        peers = folder / "peers"
        peers.write_text("".join(f"127.0.0.1:{each.getsockname()[1]}\n" for each in listeners))
        processes = []
        for party, listener in enumerate(listeners):
            words = [*options, "--id", party, "--peers", peers, "--listen-fd", listener.fileno()]
            with listener, (folder / str(party)).open("w") as errors:
                process = subprocess.Popen(
                    [program, f"threshold.{task}", *(str(w).format(id=party) for w in words)],
                    pass_fds=[listener.fileno()],
                    env=os.environ | (env or {}),
                    stdout=subprocess.PIPE,
                    stderr=errors,
                )
            processes.append(cleanup.enter_context(process))
            cleanup.callback(process.kill)
        records = [json.loads(process.communicate(timeout=300)[0]) for process in processes]
        assert all(process.returncode >= 0 for process in processes), "a party crashed"
        return [Ending(record, (folder / str(i)).read_text()) for i, record in enumerate(records)]


def succeed(program, task, *options, **settings):
    endings = run(program, task, *options, **settings)
    assert not any(ending.kind for ending in endings), endings
    return endings


def most_bytes_sent(endings):
    return max(
        sum(phase["bytes_sent"] for phase in ending.record["phases"] if phase["timed"])
        for ending in endings
    )
