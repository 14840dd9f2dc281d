"""Atheris targets for the harness's parsers, which `make fuzz` runs.

Usage: parsers.py TARGET [libFuzzer's options]

A parser may refuse its input with its own error. Any other exception, or a hang, is a finding.
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

from reprise.cluster.settings import load_setting
from reprise.errors import UsageError
from reprise.experiment_file import load_experiment_file
from reprise.links_file import load_links
from reprise.runner import template
from reprise.runner.job import Pattern
from reprise.runner.output import OutputError
from reprise.runner.patterns import scrape
from reprise.runner.screen import safe
from reprise_analysis.models.paper import PaperError, load_paper
from reprise_analysis.textfile import TextFileError

ROOT = Path(__file__).parents[2]


def experiments(folder, data):
    (path := folder / "mine.toml").write_bytes(data)
    file = load_experiment_file(path)
    file.design("reference", is_papers=True).repetitions_of({})
    command = file.command or []
    template.fill(command, dict.fromkeys(template.placeholders(command), "::1"), [{}])


def papers(folder, data):
    """A paper.toml, and after a form feed its figures.csv."""
    paper, _, figures = data.partition(b"\f")
    (folder / "paper.toml").write_bytes(paper)
    (folder / "figures.csv").write_bytes(figures or b"id")
    load_paper(folder)


def links(folder, data):
    (path := folder / "links.toml").write_bytes(data)
    load_links(path, 3)


def settings(folder, data):
    (path := folder / "mine.json").write_bytes(data)
    _ = load_setting(str(path)).vcpus_each


def output(_, data):
    """What a user's program prints."""
    text = data.decode(errors="replace")
    safe(text).encode()
    for regex in (r"rate: (\S+)", r"(\d+)"):
        with suppress(OutputError):
            scrape([text], {"rate": Pattern(regex=regex, combine="sum")})


def contents(glob):
    return [path.read_bytes() for path in sorted(ROOT.glob(glob))]


SEEDS = {
    experiments: contents("examples/*/*.toml") + contents("experiments/gmpfhe/table*.toml"),
    papers: [
        *contents("examples/peers/paper.toml"),
        *(b"\f" + b"\n".join(each.splitlines()[:3]) for each in contents("experiments/*/*.csv")),
    ],
    links: contents("tests/samples/links-v1.toml"),
    settings: contents("infra/terraform/settings/*.json"),
    output: [b"rate: 1%\r\x1b[32mrate: 4,720,415.5\x1b[0m\n", b"rate: 1.234,5 and 4'720"],
}


def main(name, *options):
    (target,) = (each for each in SEEDS if each.__name__ == name)
    corpus = Path("corpus", name)
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]):
        (corpus / f"seed-{number}").write_bytes(seed)
    folder = Path(tempfile.mkdtemp(dir="."))

    def attempt(data):
        with suppress(UsageError, PaperError, TextFileError):
            target(folder, data)

    # Atheris's import hook would miss our modules, which an editable install's own loader runs.
    atheris.instrument_all()
    atheris.Setup([sys.argv[0], *options, str(corpus)], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
