"""records.jsonl: a repetition is finished once its whole line is on the disk."""

from __future__ import annotations

import fcntl
import json
import os
from pathlib import Path
from typing import Any


class Journal:
    """Holds the file's lock, which the kernel releases however the process ends."""

    def __init__(self, path: Path) -> None:
        self._finished: set[tuple[str, int]] = set()
        self._failed: set[str] = set()
        self._file = path.open("a+b")
        try:
            self._lock(path)
            self._recover(path)
        except BaseException:
            self._file.close()
            raise

    def __enter__(self) -> Journal:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def has_finished(self, case: str, index: int) -> bool:
        return (case, index) in self._finished

    def has_failed(self, case: str) -> bool:
        return case in self._failed

    def append(self, line: dict[str, Any]) -> None:
        self._write(json.dumps(line, separators=(",", ":")).encode() + b"\n")
        self._note(line)

    def _write(self, data: bytes) -> None:
        self._file.write(data)
        self._file.flush()
        os.fsync(self._file.fileno())

    def _note(self, line: dict[str, Any]) -> None:
        self._finished.add((line["case"], line["index"]))
        if line["status"] != "ok":
            self._failed.add(line["case"])

    def _lock(self, path: Path) -> None:
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise ValueError(f"another run is using {path.parent}") from error

    def _recover(self, path: Path) -> None:
        self._file.seek(0)
        for number, text in enumerate(self._file.readlines(), start=1):
            whole = text.endswith(b"\n")
            try:
                if text.strip():
                    self._note(json.loads(text))
            except (KeyError, TypeError, ValueError) as error:
                if whole:
                    raise ValueError(f"{path}:{number}: not a repetition's record") from error
                self._file.truncate(self._file.tell() - len(text))  # A crash cut it short.
            else:
                if not whole:
                    self._write(b"\n")
