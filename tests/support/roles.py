"""Starts the roles of a task directly, so that a test sees how each one ends."""

import json
import os
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

BUILT = Path(__file__).parents[2] / "build/release/bin"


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


def built(name):
    """A program that only the tests use."""
    assert (BUILT / name).exists(), f"`make test` builds {name}"
    return BUILT / name


def count(program, *command):
    needs = subprocess.run([program, *command, "--check"], capture_output=True, check=True)
    return len(json.loads(needs.stdout)["roles"])


def run(program, *command, roles, env=None):
    """`{id}` in an option or a variable is the role's id."""
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(roles)]
        peers = folder / "peers"
        peers.write_text("".join(f"127.0.0.1:{each.getsockname()[1]}\n" for each in listeners))
        processes = []
        for role, listener in enumerate(listeners):
            words = [*command, "--id", role, "--peers", peers, "--listen-fd", listener.fileno()]
            with listener, (folder / str(role)).open("w") as errors:
                process = subprocess.Popen(
                    [program, *(str(word).format(id=role) for word in words)],
                    pass_fds=[listener.fileno()],
                    env=os.environ | {key: env[key].format(id=role) for key in env or {}},
                    stdout=subprocess.PIPE,
                    stderr=errors,
                )
            processes.append(cleanup.enter_context(process))
            cleanup.callback(process.kill)
        records = [json.loads(process.communicate(timeout=300)[0]) for process in processes]
        assert all(process.returncode >= 0 for process in processes), "a role crashed"
        return [Ending(record, (folder / str(i)).read_text()) for i, record in enumerate(records)]
