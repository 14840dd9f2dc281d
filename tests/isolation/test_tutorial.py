"""Runs the commands of docs/tutorial.md as they are printed, as `nobody`, outside the checkout."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from support.runs import rows

ROOT = Path(__file__).parents[2]
NOBODY = 65534


def opened(*paths):
    """Shell lines that let anybody reach the paths, for a private mount namespace.

    A closed folder above one, such as /root, is covered by an open one that holds only the path.
    """
    binds, covers = {}, {}
    for path in map(Path.resolve, paths):
        if closed := [each for each in path.parents if not each.stat().st_mode & 0o001]:
            binds[path], covers[closed[-1]] = 3 + len(binds), None
    yield from (f"exec {fd}< {shlex.quote(str(path))}" for path, fd in binds.items())
    yield from (f"mount -t tmpfs -o mode=755 cover {shlex.quote(str(each))}" for each in covers)
    for path, fd in binds.items():
        name = shlex.quote(str(path))
        yield f"mkdir -p {name}; mount --no-canonicalize --bind /proc/self/fd/{fd} {name}"


def as_a_plain_user(command):
    if os.geteuid():
        return command
    script = "\n".join([*opened(ROOT, Path(sys.base_prefix)), 'exec "$@"'])
    drop = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    return ["unshare", "--mount", "sh", "-ec", script, "sh", *drop, *command]


def test_the_tutorial_gives_a_table_of_two_systems_on_two_links(switch):
    blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text(), re.M | re.S)
    script = "\n".join(['test "$(id -u)" != 0', *blocks])
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        home.chmod(0o777)
        done = subprocess.run(
            as_a_plain_user(["sh", "-ec", script]),
            env={"HOME": name, "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"},
            cwd=home,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == 0, done.stderr
        run = home / "results/first"
        table = (run / "tables/mypaper-main.tex").read_text()
        traffic = [
            (row["experiment"], row["parameters"], row["mean"], row["verified"])
            for row in rows(run / "results.csv")
            if row["metric"] == "network.bytes_sent_total"
        ]
        assert (run / "plots/bare/mypaper-time.pdf").exists()

    # Vectors of 800,000 bytes: five in the ring, twelve with shares. Three callers name themselves.
    assert traffic == [
        (f"mypaper.{system}", f"net={net}", str(vectors * 800_000 + 3), "true")
        for system, vectors in (("baseline", 12), ("ours", 5))
        for net in ("lan", "wan")
    ]
    assert re.search(r"Masked ring & .* & 4 & 0.417 ", table)
    assert "mypaper.ours" in done.stdout.rpartition("Report:")[2], "the DataFrame"
