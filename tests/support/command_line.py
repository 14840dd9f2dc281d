"""Runs `reprise` as a user would.

Importing its libraries would take a third of the suite's time. So a call that only waits for the
end is forked from a process that has them loaded. `start`, and a call that changes the environment,
run the executable itself.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from reprise import cli

_WARM = multiprocessing.get_context("forkserver")
_WARM.set_forkserver_preload(
    [
        "matplotlib.backends.backend_pdf",
        "matplotlib.backends.backend_svg",
        "fontTools.subset",
        "pytest",
        "reprise.cli",
        "reprise_analysis.render.plots",
        "reprise_analysis.report",
        "scipy.special",
    ]
)


def _main(command, cwd, environment, outputs):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, path in enumerate([os.devnull, *outputs]):
        with Path(path).open("r+") as file:
            os.dup2(file.fileno(), descriptor)
    sys.argv = command
    cli.main()


def _checked(command, status, stdout, stderr):
    assert "Traceback" not in stderr, stderr
    assert "SIGABRT" not in stderr, stderr  # as after a sanitizer's report
    return subprocess.CompletedProcess(command, status, stdout, stderr)


class CommandLine:
    """`env` adds to the environment."""

    executable = Path(sys.executable).with_name("reprise")

    def __init__(self, cwd):
        self.cwd = cwd
        self.started = []

    def __call__(self, *arguments, env=None, cwd=None, timeout=300):
        if env:
            return self.finish(self.start(*arguments, env=env, cwd=cwd), timeout)
        command = list(map(str, [self.executable, *arguments]))
        with tempfile.NamedTemporaryFile("r") as out, tempfile.NamedTemporaryFile("r") as err:
            setting = command, cwd or self.cwd, dict(os.environ), [out.name, err.name]
            process = _WARM.Process(target=_main, args=setting)
            process.start()
            try:
                process.join(timeout)
                assert process.exitcode is not None, f"{command} took over {timeout} s"
            finally:
                process.kill()
            return _checked(command, process.exitcode, out.read(), err.read())

    def start(self, *arguments, env=None, cwd=None):
        process = subprocess.Popen(
            [self.executable, *map(str, arguments)],
            env=os.environ | {name: str(value) for name, value in (env or {}).items()},
            cwd=cwd or self.cwd,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.started.append(process)
        return process

    def finish(self, process, timeout=300):
        stdout, stderr = process.communicate(timeout=timeout)
        return _checked(process.args, process.returncode, stdout, stderr)
