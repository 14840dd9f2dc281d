"""Files that come back from the hosts, to where a local run would have written them."""

import io
import shutil
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from reprise.builds import file_digest
from reprise.runner.surroundings import naming


def files_in(path: Path) -> Iterator[Path]:
    yield from filter(Path.is_file, sorted(path.rglob("*")) if path.is_dir() else [path])


class Returns:
    def __init__(self) -> None:
        self._targets: dict[Path, Path] = {}
        # The digest of each file that was there before the run.
        self._earlier: dict[Path, bytes] = {}

    def expect(self, name: Path, target: Path) -> None:
        """`name` is the file or folder in a host's own, and `target` the one here."""
        self._targets[name] = target
        self._earlier |= {file: file_digest(file) for file in files_in(target)}

    def unpack(self, path: Path) -> None:
        """Takes no file that is not expected."""
        with tarfile.open(path) as archive:
            for entry in filter(tarfile.TarInfo.isfile, archive):
                name = Path(entry.name)
                expected = next(filter(name.is_relative_to, self._targets), None)
                if expected is None or ".." in name.parts:
                    continue
                target = self._targets[expected] / name.relative_to(expected)
                target.parent.mkdir(parents=True, exist_ok=True)
                with (
                    naming(target),
                    tempfile.NamedTemporaryFile(dir=target.parent, delete=False) as draft,
                ):
                    shutil.copyfileobj(archive.extractfile(entry) or io.BytesIO(), draft)
                fetched = Path(draft.name)
                # One host's untouched copy must not undo another's work.
                if file_digest(fetched) == self._earlier.get(target):
                    fetched.unlink()
                else:
                    fetched.chmod(entry.mode & 0o666)
                    fetched.replace(target)
