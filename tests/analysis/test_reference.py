"""The committed reference run, and the pages that quote it."""

import re
import runpy
import shutil
from fnmatch import fnmatchcase
from pathlib import Path

import reprise as library
from reprise_analysis.evidence import Evidence
from reprise_analysis.findings import examine
from reprise_analysis.models.run import load_run
from support.runs import rows

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = ROOT / "results/reference"


def test_the_report_is_rebuilt_from_the_records_alone(reprise, tmp_path):
    for name in ("manifest.json", "plan.json", "records.jsonl"):
        shutil.copy(REFERENCE / name, tmp_path)
    done = reprise("report", ".", env={"REPRISE_PARTY": "/absent"})
    assert done.returncode == 0, done.stderr

    def verdicts(folder):
        return [(row["id"], row["basis"], row["verdict"]) for row in rows(folder / "figures.csv")]

    assert verdicts(tmp_path) == verdicts(REFERENCE)


def test_the_run_is_finished_and_from_one_clean_commit():
    run = load_run(REFERENCE)
    assert (run.plan.profile, run.plan.names, run.plan.overrides) == ("reference", [], {})
    assert (len(run.manifest.hosts), run.manifest.dirty) == (1, False)
    assert all(link.ok for link in run.manifest.links)
    assert all(
        len(run.samples(case)) == case.repetitions for case in run.plan.cases if not case.skipped
    )


def test_the_run_covers_the_papers():
    run = library.load(REFERENCE)
    bases = run.figures["basis"].value_counts()
    assert bases["measured"] >= 160
    assert bases["measured"] + bases["projected"] >= 185
    assert run.figures["ci_low"].count() >= 120
    assert (run.claims["status"] == "undecided").sum() <= 6


def test_no_size_is_called_better():
    run = load_run(REFERENCE)
    results = [each for paper in run.plan.papers for each in examine(paper, Evidence(run)).figures]
    verdicts = {each.verdict for each in results if each.figure.kind == "size"}
    assert "match" in verdicts
    assert "better" not in verdicts


def test_the_readme_and_the_manual_quote_the_run():
    script = runpy.run_path(str(ROOT / "scripts/headlines.py"))
    for page in script["PAGES"]:
        assert script["fresh"](page) == page.read_text(), f"{page.name} is stale: make figures"


def test_the_findings_name_every_figure_that_is_worse_or_different():
    named = re.findall(r"`([^`\s]+)`", (ROOT / "docs/findings.md").read_text())
    figures = rows(REFERENCE / "figures.csv")
    misses = [row["id"] for row in figures if row["verdict"] in ("worse", "different")]
    assert misses
    assert not [miss for miss in misses if not any(fnmatchcase(miss, glob) for glob in named)]


def test_no_interval_reaches_below_zero():
    values = rows(REFERENCE / "figures.csv")
    assert min(float(row["ci_low"]) for row in values if row["ci_low"]) >= 0


def test_every_miss_has_a_cause_in_todays_papers(papers):
    run = load_run(REFERENCE)
    for paper in papers:
        for each in examine(paper, Evidence(run)).figures:
            assert each.cause or each.verdict not in ("worse", "different"), each.figure.id
            assert each.figure.cause or not each.figure.different, each.figure.id
