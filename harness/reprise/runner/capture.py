"""Keeps what a role prints. In files, not pipes: it never blocks, and nothing runs beside it."""

from __future__ import annotations

import os
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

from .surroundings import naming

# A record is far smaller. Of a program that prints more, only the end is read.
OUTPUT_LIMIT_BYTES = 16 << 20
_BLOCK = bytes(4096)
_PIECE_BYTES = 1 << 16


class Capture:
    """One output of one role. Reading leaves the role's own place in the file alone."""

    def __init__(self, cleanup: ExitStack) -> None:
        self.fd = cleanup.enter_context(tempfile.TemporaryFile()).fileno()  # noqa: SIM115
        self._followed = 0

    def save(self, path: Path) -> None:
        """A role that printed nothing may have written that file itself."""
        if path.exists() and not os.fstat(self.fd).st_size:
            return
        path.unlink(missing_ok=True)
        shutil.copyfile(f"/proc/self/fd/{self.fd}", path)

    def tail(self) -> str:
        size = os.fstat(self.fd).st_size
        count = min(size, OUTPUT_LIMIT_BYTES)
        return os.pread(self.fd, count, size - count).decode(errors="replace")

    def new_lines(self, has_ended: bool) -> list[str]:
        """Those since the last call. A line that is still being written waits."""
        size = os.fstat(self.fd).st_size
        start = max(min(self._followed, size), size - OUTPUT_LIMIT_BYTES)
        data = os.pread(self.fd, size - start, start)
        if not has_ended and len(data) < _PIECE_BYTES:
            data = data[: data.rfind(b"\n") + 1]
        self._followed = start + len(data)
        return data.decode(errors="replace").removesuffix("\n").split("\n") if data else []

    def check_room(self) -> None:
        """Raises OSError if the file cannot grow. Few programs notice that their output is lost."""
        size = os.fstat(self.fd).st_size
        with naming(tempfile.gettempdir()):
            written = 0
            while written < len(_BLOCK):
                written += os.pwrite(self.fd, _BLOCK[written:], size + written)
