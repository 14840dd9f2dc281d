"""A program that keeps the party contract: `reprise-party`, or a user's own."""

import os
import shutil
import subprocess
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from reprise.errors import RepriseError, SetbackError, UsageError, unknown
from reprise.options import arguments
from reprise.runner.diagnosis import describe_status
from reprise.runner.output import last_line, last_object, reported_error
from reprise.runner.surroundings import lacks_room
from reprise.scratch import move_to_memory, scratch_folder
from reprise_analysis.models.party import Check, Description, Options, Task
from reprise_analysis.models.problems import first_problem

Reply = TypeVar("Reply", bound=BaseModel)

DESCRIBE_SECONDS = 30
# A check reads every input file, and those may be large.
CHECK_SECONDS = 1800


@dataclass(frozen=True)
class Program:
    command: tuple[str, ...]
    cwd: Path | None = None

    @cached_property
    def description(self) -> Description:
        return self._ask(Description, ["--describe"], DESCRIBE_SECONDS, self.cwd)

    def find_task(self, name: str) -> Task | None:
        return next((task for task in self.description.tasks if task.name == name), None)

    def task(self, name: str) -> Task:
        if task := self.find_task(name):
            return task
        raise UsageError(unknown("task", name, (task.name for task in self.description.tasks)))

    def check(
        self, task: Task, options: Options, role_id: int | None = None, cwd: Path | None = None
    ) -> Check:
        words = [task.name, "--check", *arguments({"id": role_id, **options})]
        return self._ask(Check, words, CHECK_SECONDS, cwd or self.cwd)

    def make_certificates(
        self, count: int, folder: Path, force: bool = False, fds: Sequence[int] = ()
    ) -> None:
        options: Options = {"count": count, "out": str(folder), "force": force}
        self._call(["certs", *arguments(options)], DESCRIBE_SECONDS, self.cwd, fds)

    @contextmanager
    def temporary_certificates(self, count: int, in_memory: bool = True) -> Iterator[Path]:
        """A role in another user namespace cannot read this process's memory."""
        with scratch_folder("reprise-certs-") as folder, ExitStack() as cleanup:
            # With the lease, a call that outlives us cannot write after the folder was removed.
            self.make_certificates(count, folder.path, fds=[folder.lease])
            for key in list(folder.path.glob("*.key")) if in_memory else ():
                move_to_memory(key, cleanup)
            yield folder.path

    def _ask(self, reply: type[Reply], words: list[str], seconds: int, cwd: Path | None) -> Reply:
        document = self._call(words, seconds, cwd)
        try:
            return reply.model_validate(document)
        except ValidationError as error:
            problem = first_problem(error) if document else "it printed no JSON object"
            message = f"{self._name(words)} does not keep the party contract: {problem}"
            raise UsageError(message) from error

    def _call(
        self, words: list[str], seconds: int, cwd: Path | None, fds: Sequence[int] = ()
    ) -> dict[str, Any] | None:
        try:
            done = subprocess.run(
                [*self.command, *words],
                cwd=cwd,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                pass_fds=fds,
                encoding="utf-8",
                errors="replace",
                timeout=seconds,
                check=False,
            )
        except OSError as error:
            raise UsageError(f"cannot start {self.command[0]}: {error.strerror}") from error
        except subprocess.TimeoutExpired as error:
            raise RepriseError(f"{self._name(words)} gave no answer in {seconds} s") from error
        if done.returncode == 0:
            return last_object(done.stdout)
        if reported := reported_error(done.stdout):
            kind, message = reported
            if lacks_room(message):
                raise SetbackError(message)
            raise UsageError(message) if kind == "usage" else RepriseError(message)
        said = last_line(done.stderr)
        ending = describe_status(done.returncode) + (f": {said}" if said else "")
        raise RepriseError(f"{self._name(words)} {ending}")

    def _name(self, words: Sequence[str]) -> str:
        return " ".join([self.command[0], *words[:2]])


def _installed(name: str) -> Path:
    path = shutil.which(name, path=sysconfig.get_path("scripts")) or shutil.which(name)
    if path is None:
        raise UsageError(f"{name} is not installed: run `make setup`, or `pip install .`")
    return Path(path).absolute()


def installed_switch() -> Path:
    return _installed("reprise-switch")


def installed_party() -> Program:
    """$REPRISE_PARTY, or else the `reprise-party` that was installed with this package."""
    if not (chosen := os.environ.get("REPRISE_PARTY")):
        return Program((str(_installed("reprise-party")),))
    if (path := shutil.which(chosen)) is None:
        raise UsageError(f"REPRISE_PARTY names {chosen}, which is not an executable file")
    return Program((str(Path(path).absolute()),))
