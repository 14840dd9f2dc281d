"""The committed reference run, and the pages that quote it."""

import re
import runpy
import shutil
from fnmatch import fnmatchcase
from pathlib import Path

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
    assert sum(basis == "measured" for _, basis, _ in verdicts(tmp_path)) >= 160


def test_the_readme_quotes_the_run():
    script = runpy.run_path(str(ROOT / "scripts/headlines.py"))
    assert script["table"]() in (ROOT / "README.md").read_text()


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
