"""Keeps what a failed program printed, and picks the end of it that is worth showing."""

import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from reprise.runner.job import Launch
from reprise.runner.screen import shown
from reprise.runner.sweep import Outcome
from reprise_analysis.render.text import file_stem

LOGS = "logs"
_MOST_OUTPUTS = 4
_MOST_LINES = 10
_LONGEST_LINE = 300


def _outputs(launch: Launch, outcome: Outcome) -> dict[str, str]:
    """By file name. Those of the roles that failed by themselves come first."""
    exits = sorted(
        outcome.exits, key=lambda each: each.id if each.killed or not each.status else -1
    )
    return {
        f"{launch.roles[0] if launch.is_hook else 'party'}-{each.id}.{suffix}": text
        for each in exits
        for suffix, text in (("out", each.stdout), ("err", each.stderr))
    }


def _ends(outputs: dict[str, str]) -> str:
    said = {name: text.rstrip() for name, text in outputs.items() if text.strip()}
    lines = []
    for name in list(said)[:_MOST_OUTPUTS]:
        last = shown("\n".join(said[name].rsplit("\n", _MOST_LINES)[-_MOST_LINES:])).split("\n")
        lines += [f"the end of {name}:", *(f"  {line[-_LONGEST_LINE:]}" for line in last)]
    return "\n".join(lines)


def keep(
    outcome: Outcome, launch: Launch, run: Path | None, name: str, scratch: Path | None
) -> Outcome:
    """Into `run`, if any. An outcome has only the end of a long output, and `scratch` all."""
    if not outcome.failure or outcome.failure.is_setback or not outcome.exits:
        return outcome
    outputs, place = _outputs(launch, outcome), f"{LOGS}/{file_stem(name)}"
    outcome = replace(outcome, output_end=_ends(outputs))
    if run is None:
        return outcome
    with suppress(OSError):  # The failure matters more than a full disk does.
        (run / place).mkdir(parents=True, exist_ok=True)
        for file, text in outputs.items():
            (run / place / file).write_text(text, encoding="utf-8")
        for pattern in ("party-*.out", "party-*.err"):
            for whole in filter(Path.is_file, scratch.glob(pattern) if scratch else ()):
                shutil.copyfile(whole, run / place / whole.name)
        outcome = replace(outcome, output=place)
    return outcome


def account(error: str, end: str, run: Path | None, place: str | None) -> str:
    where = f"all of the output is in {run / place}" if run and place else ""
    return "\n".join(filter(None, [error, end, where]))
