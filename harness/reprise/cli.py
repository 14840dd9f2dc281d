"""The `reprise` command. A mistake gets one message and an exit status, never a traceback."""

import os
import signal
import sys
from importlib import metadata
from typing import Annotated

import typer

from reprise import terminal
from reprise.commands import (
    baseline,
    bisect,
    certs,
    cluster,
    compare,
    exec,
    history,
    list,
    new,
    regress,
    report,
    run,
)
from reprise.errors import RepriseError, UsageError
from reprise.runner.surroundings import SHORTAGES, explain
from reprise_analysis.models.paper import PaperError
from reprise_analysis.models.run import RunFolderError
from reprise_analysis.textfile import TextFileError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("list")(list.command)
app.command("new")(new.command)
app.command("run")(run.command)
app.command("report")(report.command)
app.command("compare")(compare.command)
app.command("regress")(regress.command)
app.command("bisect")(bisect.command)
app.command("history")(history.command)
app.command("baseline")(baseline.command)
app.command("exec", add_help_option=False, context_settings=exec.CONTEXT)(exec.command)
app.command("certs")(certs.command)
app.add_typer(cluster.app, name="cluster")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"reprise {metadata.version('reprise')}")
        raise typer.Exit


@app.callback()
def _reprise(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Rerun secure-computation papers, and set each published figure beside a measured one."""


def _fail(message: object, status: int) -> None:
    terminal.say(f"error: {message}", "red")
    sys.exit(status)


def main() -> None:
    # These unwind like Ctrl-C, so that roles end and temporary keys are removed.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        for word in sys.argv:
            word.encode()
    except UnicodeEncodeError as error:
        _fail(f"the argument {os.fsencode(error.object)!r} is not UTF-8", UsageError.status)
    try:
        app(prog_name="reprise")
    except RepriseError as error:
        _fail(error, error.status)
    except (PaperError, RunFolderError, TextFileError) as error:
        _fail(error, UsageError.status)
    except OSError as error:
        is_usage = error.filename is not None and error.errno not in SHORTAGES
        _fail(explain(error), (UsageError if is_usage else RepriseError).status)
