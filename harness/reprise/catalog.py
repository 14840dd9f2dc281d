"""Papers and their experiments, ours and others', and what a command line's names select."""

import itertools
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from reprise.errors import UsageError, unknown
from reprise.experiment_file import ExperimentFile, is_experiment, load_experiment_file
from reprise.links import parse_net
from reprise.options import canonical
from reprise.resources import packaged
from reprise_analysis.models.paper import PAPER_FILE, Comparison, Figure, Paper, load_paper
from reprise_analysis.textfile import read_toml


@dataclass(frozen=True)
class Source:
    """An experiment, and where it came from."""

    name: str
    path: Path
    file: ExperimentFile
    # None for a file that was named by itself.
    paper: str | None = None
    # Its paper prints figures, and so its `repetitions` are the paper's and not a wish.
    is_published: bool = False
    # If only some figures were asked for, those; otherwise None.
    figures: tuple[Figure, ...] | None = None
    # In place of the file's own folder: its twin in a checkout of another version.
    moved_to: Path | None = None

    @property
    def folder(self) -> Path:
        """Where its commands start."""
        return self.moved_to or self.path.absolute().parent

    @property
    def is_ours(self) -> bool:
        """Whether a command line can name it without its path."""
        return self.paper is not None and self.path.parent.parent == packaged("experiments")


def _respelt(value: Any, key: str = "") -> Any:
    """A paper's fields, with options and links spelt as the cases have them."""
    if isinstance(value, dict):
        is_settings = key in ("case", "pins", "when")
        names: dict[str, str] = {"values": "net"} if value.get("over") == "net" else {}
        return {
            canonical(name) if is_settings else name: _respelt(each, names.get(name, str(name)))
            for name, each in value.items()
        }
    if isinstance(value, list):
        return [_respelt(each, key) for each in value]
    if isinstance(value, str) and key == "net":
        with suppress(UsageError):  # The report then says that no case has it.
            return parse_net(value).name
    return (
        canonical(value)
        if isinstance(value, str) and key in ("per", "over", "parameter")
        else value
    )


@dataclass
class Catalog:
    papers: list[Paper] = field(default_factory=list)
    experiments: dict[str, Source] = field(default_factory=dict)
    # By paper: its folder, unless it ships with Reprise.
    folders: dict[str, Path] = field(default_factory=dict)

    def add(self, folder: Path) -> Paper:
        """It takes the place of any paper of the same name."""
        paper = Paper.model_validate(_respelt(load_paper(folder).model_dump()))
        self.keep({each.name for each in self.papers} - {paper.name})
        self.papers.append(paper)
        for path in sorted(folder.glob("*.toml")):
            if path.name != PAPER_FILE and is_experiment(path):
                name = f"{paper.name}.{path.stem}"
                file = load_experiment_file(path)
                self.experiments[name] = Source(name, path, file, paper.name, bool(paper.figures))
        return paper

    def keep(self, papers: set[str]) -> None:
        self.papers = [paper for paper in self.papers if paper.name in papers]
        self.experiments = {k: v for k, v in self.experiments.items() if v.paper in papers}


def is_path(name: str) -> bool:
    return "/" in name or name.lower().endswith(".toml") or name in (".", "..")


def as_path(path: Path, start: Path = Path()) -> str:
    """From `start`, and in a spelling that no paper's name has."""
    relative = os.path.relpath(path.parent.resolve() / path.name, start.resolve())
    return relative if is_path(relative) else f"./{relative}"


def _paper_and_part(name: str) -> tuple[Path, str] | None:
    """Of a name such as ./mine, or ./mine:mine.fig1 for a part of that paper."""
    for folder, _, part in [(name, "", ""), name.rpartition(":")]:
        if is_path(folder) and os.path.isfile(Path(folder, PAPER_FILE)):  # noqa: PTH113
            return Path(folder), part
    return None


def spelled(name: str) -> str:
    """Gives a paper's folder the spelling of a path. A name of one of ours stays ours."""
    is_ours = os.path.isdir(packaged("experiments") / name)  # noqa: PTH112
    if not is_path(name) and not is_ours and _paper_and_part(f"./{name}"):
        return f"./{name}"
    folder, _, file = f"{'' if '/' in name else './'}{name}".rpartition("/")
    is_papers = file == PAPER_FILE and _paper_and_part(f"{folder}/")
    return f"{folder}/" if is_papers and not _is_runnable(Path(name)) else name


def _is_runnable(path: Path) -> bool:
    return not {"task", "command"}.isdisjoint(read_toml(path))


def load_catalog(names: Sequence[str] = ()) -> Catalog:
    """Our papers, and those whose folders are among the names."""
    catalog, ours = Catalog(), packaged("experiments")
    for paper_file in sorted(ours.glob(f"*/{PAPER_FILE}")):
        catalog.add(paper_file.parent)
    for folder, _ in filter(None, map(_paper_and_part, names)):
        if folder.resolve().parent != ours.resolve():
            name = catalog.add(folder).name
            if (first := catalog.folders.setdefault(name, folder)).resolve() != folder.resolve():
                raise UsageError(f"{first} and {folder} are both the paper {name}; change a `name`")
    for paper in catalog.papers:
        for index, comparison in enumerate(paper.comparisons):
            try:
                paper.comparisons[index] = _checked(comparison, catalog)
            except UsageError as error:
                where = catalog.folders.get(paper.name, Path(paper.name)) / PAPER_FILE
                raise UsageError(f"{where}: comparison {comparison.id}: {error}") from error
    return catalog


def _checked(comparison: Comparison, catalog: Catalog) -> Comparison:
    """Also gives each row a label."""
    for measure in itertools.chain(*comparison.measures):
        if measure.experiment not in catalog.experiments:
            raise UsageError(unknown("experiment", measure.experiment, catalog.experiments))
    rows = []
    for row, (measure, *_) in zip(comparison.rows, comparison.measures, strict=True):
        label = (
            row.label or catalog.experiments[measure.experiment].file.label or measure.experiment
        )
        rows.append(row.model_copy(update={"label": label}))
    labels = [row.label for row in rows]
    if (baseline := comparison.baseline) is not None and labels.count(baseline) != 1:
        problem = "several rows have that label" if baseline in labels else None
        raise UsageError(f"baseline: {problem or unknown('row', baseline, labels)}")
    return comparison.model_copy(update={"rows": rows})


def _own_experiment(catalog: Catalog, path: Path) -> Source:
    for source in catalog.experiments.values():
        if source.path.resolve() == path.resolve():
            return source
    if os.path.isdir(path):  # noqa: PTH112
        raise UsageError(f"{path} is a folder with no {PAPER_FILE}; `reprise new DIR` writes one")
    file = load_experiment_file(path)
    if path.stem in catalog.experiments:
        raise UsageError(f"{path}: a paper's experiment is named {path.stem}; rename the file")
    return Source(path.stem, path, file)


def _named(catalog: Catalog, name: str) -> list[Source]:
    whole = [
        source
        for source in catalog.experiments.values()
        if name == source.paper or fnmatchcase(source.name, name)
    ]
    figures = [figure for paper in catalog.papers for figure in paper.figures]
    stand_ins = [
        projection.stand_in(figure)
        for paper in catalog.papers
        for figure in paper.figures
        if (projection := paper.projection_of(figure))
    ]
    parts = [
        replace(catalog.experiments[figure.experiment], figures=(figure,))
        for figure in figures + stand_ins
        if fnmatchcase(figure.id, name) and figure.experiment in catalog.experiments
    ]
    if not whole and not parts:
        papers = [paper.name for paper in catalog.papers]
        if name in papers:
            raise UsageError(f"the paper {name} has no experiment: a .toml file in its folder")
        known = [*papers, *catalog.experiments, *(figure.id for figure in figures)]
        raise UsageError(unknown("paper, experiment or figure", name, known))
    return whole + parts


def _matches(catalog: Catalog, name: str) -> list[Source]:
    if found := _paper_and_part(name):
        folder, part = found
        paper = load_paper(folder).name
        alone = replace(catalog)
        alone.keep({paper})
        with suppress(UsageError):
            return _named(alone, f"{paper}.{part}" if part else paper)
        return _named(alone, part or paper)
    return [_own_experiment(catalog, Path(name))] if is_path(name) else _named(catalog, name)


def select(catalog: Catalog, names: Sequence[str]) -> dict[str, Source]:
    """No names select every paper's experiments."""
    if not names:
        return dict(catalog.experiments)
    selected: dict[str, Source] = {}
    for source in (source for name in names for source in _matches(catalog, name)):
        host = source.file.plot_with
        if host is not None and host not in catalog.experiments:
            problem = unknown("experiment", host, catalog.experiments)
            raise UsageError(f"{source.path}: plot_with: {problem}")
        earlier = selected.get(source.name, replace(source, figures=()))
        if earlier.path.resolve() != source.path.resolve():
            raise UsageError(f"{earlier.path} and {source.path} have the same name; rename one")
        if earlier.figures is None or source.figures is None:
            selected[source.name] = replace(source, figures=None)
        else:
            selected[source.name] = replace(source, figures=earlier.figures + source.figures)
    return selected


def load_and_select(names: Sequence[str]) -> tuple[Catalog, dict[str, Source]]:
    """A run of only other people's papers leaves ours out of its plan, and so of its report."""
    catalog = load_catalog(names)
    selected = select(catalog, names)
    if all(each.paper in catalog.folders and not each.file.plot_with for each in selected.values()):
        catalog.keep(set(catalog.folders))
    return catalog, selected
