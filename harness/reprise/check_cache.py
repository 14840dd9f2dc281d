"""Remembers what `reprise-party` said that each case needs. Only estimates may rest on this."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from reprise.builds import file_digest
from reprise.program import Program
from reprise.resources import cache_folder
from reprise_analysis.models.party import Check, Options, Task


class _Cache(BaseModel):
    format: Literal[1] = 1
    # The executable and the kernel that gave the answers.
    build: str
    checks: dict[str, Check] = {}


@dataclass(frozen=True)
class _Remembering(Program):
    checks: dict[str, Check] = field(default_factory=dict, compare=False)

    def check(
        self, task: Task, options: Options, role_id: int | None = None, cwd: Path | None = None
    ) -> Check:
        if any(option.type == "file" and option.name in options for option in task.options):
            return super().check(task, options, role_id, cwd)
        key = json.dumps([task.name, options, role_id])
        if key not in self.checks:
            self.checks[key] = super().check(task, options, role_id, cwd)
        return self.checks[key]


@contextmanager
def remembering(party: Program) -> Iterator[Program]:
    """A cache that cannot be read or written is done without."""
    path = cache_folder() / "checks.json"
    program = _Remembering(party.command, party.cwd)
    description = program.description
    executable = file_digest(Path(party.command[0])).hex()
    cache = _Cache(build=f"{executable} {description.build.id} {description.kernel}")
    with suppress(OSError, ValueError):
        if (stored := _Cache.model_validate_json(path.read_bytes())).build == cache.build:
            cache = stored
    program.checks.update(cache.checks)
    yield program
    if len(program.checks) > len(cache.checks):
        cache.checks = program.checks
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(cache.model_dump_json(), encoding="utf-8")
