import csv
import html
import re
import sys
from base64 import b64encode
from hashlib import sha256
from math import exp
from pathlib import Path
from statistics import mean
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from reprise_analysis.models.run import Experiment, RunFolderError
from reprise_analysis.render import latex, markdown
from reprise_analysis.render.text import file_stem
from reprise_analysis.report import write_report

NASTY = r"=1+1 <script>x</script> ../$\frac{$ |_&%# [a](b)"
TABLE = {
    "id": "t1",
    "title": "Table 1",
    "cell": "toy.{row}",
    "rows": [{"key": "rate", "label": "one"}, {"key": "many", "label": "many"}],
    "columns": [{"key": "", "label": "Widgets"}],
}
PLOT = {
    "id": "p1",
    "title": "Figure 1",
    "x": {"label": "Threads", "parameter": "threads"},
    "y": {"label": "Widgets per second"},
    "measured": [{"label": "Ours", "experiment": "toy.sweep", "metric": "rate"}],
}


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@pytest.fixture(scope="module")
def report(new_lab, papers, tmp_path_factory):
    lab = new_lab()
    traffic = {"metric": "bytes_sent", "scope": "total", "unit": "B", "better": "lower"}
    lab.paper(
        figures=[
            lab.figure(interval=3),
            lab.figure(id="toy.many", case={"threads": 99}),
            lab.figure(id="toy.bytes", kind="size", basis="analytic", model="counted", **traffic),
        ],
        tables=[TABLE],
        plots=[PLOT],
    )
    lab.plan.papers += papers
    for name, host in ((NASTY, "toy.sweep"), (NASTY + "2", None)):
        lab.plan.experiments.append(
            Experiment(
                name=name, title=NASTY, plot_with=host, verified=False, units={"rate": "1/s"}
            )
        )
    lab.case([199, 200, 201], threads=1)
    lab.case([], threads=99, skipped="needs 297 cores")
    lab.case([5], NASTY, threads=1)
    lab.case([5, 6], NASTY + "2", mode=NASTY)
    lab.case([7, 8], NASTY + "2", mode="plain")
    folder = lab.save(tmp_path_factory.mktemp("run"))
    return folder, write_report(folder)


def test_one_headline_for_each_paper(report):
    _, outcome = report
    assert outcome.headlines[0].startswith("toy: 1 of 3 figures measured (0 matched, 1 better")
    assert len(outcome.headlines) == 6
    assert outcome.failed_cases == []


def test_figures_csv(report):
    figures = rows(report[0] / "figures.csv")
    assert len(figures) == 3 + 217
    assert ",".join(figures[0]) == (
        "id,paper_value,unit,measured,ci_low,ci_high,ratio,basis,verdict,reason,command,cause"
    )
    assert [figures[0][key] for key in ("measured", "ratio", "verdict")] == ["200", "2", "better"]
    assert float(figures[0]["ci_high"]) == pytest.approx(200 * exp(4.303 / 3**0.5 / 200), abs=1e-3)
    assert figures[2]["basis"] == "analytic"
    for row in (figures[1], *figures[3:]):
        assert (row["verdict"], row["basis"], row["measured"]) == ("not-run", "none", "")
        assert row["reason"]
        assert row["command"].startswith(f"reprise run {row['id']} ")


def test_results_csv(report):
    results = {(r["experiment"], r["metric"]): r for r in rows(report[0] / "results.csv")}
    assert results["toy.sweep", "bytes_sent_per_party"]["mean"] == "3000"
    assert results["toy.sweep", "bytes_sent_total"]["mean"] == "6000"
    assert results["toy.sweep", "bytes_sent"]["mean"] == "6000"
    assert results["toy.sweep", "seconds"]["parameters"] == "threads=1"
    single = results["'" + NASTY, "rate"]
    assert [single[key] for key in ("n", "ci_low", "ci_high", "verified")] == ["1", "", "", "false"]


@pytest.mark.parametrize("name", ["report.html", "report.md"])
def test_the_page_labels_its_numbers(report, name):
    page = (report[0] / name).read_text()
    labels = ["Toy CPU", "Paper's abacus", "100 ± 3", "200.0 ± 2.5", "needs 297 cores"]
    labels += ["bytes, total of all parties", "analytic: counted", "unverified"]
    for label in labels:
        assert label in html.unescape(page)
    assert "<script>x" not in page


def test_the_page_is_self_contained_and_brief_about_unmeasured_papers(report):
    page = (report[0] / "report.html").read_text()
    assert {link[:5] for link in re.findall(r'src="([^"]*)"', page)} == {"data:"}
    assert all(link.startswith("#") for link in re.findall(r'href="([^"]*)"', page))
    assert html.escape(NASTY) in page
    assert "Table 3" not in page


def test_the_page_opens_with_the_picture_and_leads_to_every_figure(report):
    page = (report[0] / "report.html").read_text()
    assert page.index("Every figure, ours over the paper") < page.index("<table")
    assert "1 figure is better on this machine (Table 1). But 1 figure is worse" in page
    anchors = set(re.findall(r' id="([^"]*)"', page))
    assert {"figures", "figure-toy.rate", "figure-toy.many", "figure-toy.bytes"} <= anchors
    assert set(re.findall(r'href="#([^"]*)"', page)) <= anchors
    assert "reprise run toy.rate --profile quick" in page
    assert "no cause is given" in page


def test_the_pages_policy_allows_its_one_script(report):
    page = (report[0] / "report.html").read_text()
    (script,) = re.findall(r"<script>(.*?)</script>", page, re.DOTALL)
    assert f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'" in html.unescape(page)


def test_files_have_safe_names_and_plots_keep_names_as_text(report):
    folder, _ = report
    paths = filter(Path.is_file, [*folder.glob("plots/**/*"), *folder.glob("tables/*")])
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9-]*\.(svg|pdf|tex)", path.name) for path in paths)
    assert len(list(folder.glob("plots/*.svg"))) == 3
    assert (folder / "plots/toy-p1.pdf").read_bytes().startswith(b"%PDF")
    picture = (folder / "plots/toy-p1.svg").read_text()
    assert r"$\frac{$" in picture
    assert not any("script" in node.tag for node in ElementTree.fromstring(picture).iter())
    assert r"200.0 $\pm$ 2.5" in (folder / "tables/toy-t1.tex").read_text()
    assert not any(r"\frac" in path.read_text() for path in folder.glob("tables/*"))


@pytest.mark.parametrize("text", [NASTY, "# a", "1. a", "- a", "> a", "*a* __b__ `c` &amp;", "---"])
def test_markdown_shows_names_as_typed(text):
    shown = MarkdownIt().render(markdown.escape(text))
    assert shown == f"<p>{html.escape(text)}</p>\n"


def test_latex_shows_names_as_typed():
    assert latex.escape("\\input{x}\n^^5c_%") == (
        r"\textbackslash{}input\{x\} \textasciicircum{}\textasciicircum{}5c\_\%"
    )


def test_different_names_get_different_files():
    names = ["a b", "a/b", "A-b", "..", "", "名", "x" * 999]
    assert len({file_stem(name) for name in names}) == len(names)


def test_an_unfinished_run_is_reported_and_a_later_failure_withdraws_its_numbers(lab, tmp_path):
    lab.paper(tables=[TABLE | {"rows": TABLE["rows"][:1]}])
    lab.case([100, 100, 100], threads=1)
    last = lab.repetitions.pop()
    assert write_report(lab.save(tmp_path)).failed_cases == []
    assert "This run is unfinished" in (tmp_path / "report.md").read_text()
    assert rows(tmp_path / "figures.csv")[0]["reason"] == "only 2 of 3 repetitions ran"

    (tmp_path / "tables/mine.tex").write_text("kept")
    lab.repetitions.append(last.model_copy(update={"status": "failed", "error": "a wrong bit"}))
    assert write_report(lab.save(tmp_path)).failed_cases == ["toy.sweep threads=1: a wrong bit"]
    assert rows(tmp_path / "results.csv") == []
    assert [path.name for path in (tmp_path / "tables").iterdir()] == ["mine.tex"]


def test_a_missing_metric_is_reported_as_a_failure(lab, tmp_path):
    lab.paper(figures=[lab.figure(metric="absent")])
    lab.case([100])
    failures = write_report(lab.save(tmp_path)).failed_cases
    assert failures == ["toy.sweep: the records have no metric absent"]


def test_a_folder_that_cannot_be_written_is_named(lab, tmp_path):
    (lab.save(tmp_path) / "plots").write_text("in the way")
    with pytest.raises(RunFolderError, match=r"cannot write .*plots"):
        write_report(tmp_path)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("λ=Δμs", r"$\lambda$=$\Delta$$\mu$s"),
        ("µs \u2126 m² Α", r"$\mu$s $\Omega$ m\textsuperscript{2} A"),
        ("Gro\u0308ße", r"Gr\"{o}\ss{}e"),
        ("名", r"\ifdefined\Umathcode\symbol{21517}\else{[U+540D]}\fi{}"),
    ],
)
def test_latex_has_commands_for_other_letters(text, expected):
    assert latex.escape(text) == expected


def test_latex_is_ascii_whatever_the_text():
    assert latex.escape("".join(map(chr, range(0x3000)))).isascii()


@pytest.mark.parametrize(
    "cases",
    [
        {2**1279 - 1: [1, 2], 3: [1, 2]},
        {1: [sys.float_info.max] * 2, 2: [1, 2]},
        {1: [sys.float_info.max, -sys.float_info.max], sys.float_info.max: [5e-324, 0], 3: [1, 2]},
    ],
    ids=["parameter", "metric", "spread"],
)
def test_the_largest_numbers_get_a_report(lab, tmp_path, cases):
    lab.plan.experiments = [Experiment(name="mine", verified=False, units={"rate": "1/s"})]
    for x, rates in cases.items():
        lab.case(rates, "mine", x=x)
    assert write_report(lab.save(tmp_path)).failed_cases == []
    means = {row["parameters"]: float(row["mean"]) for row in rows(tmp_path / "results.csv")}
    assert means == {f"x={x}": pytest.approx(mean(rates)) for x, rates in cases.items()}
    (plot,) = tmp_path.glob("plots/*.svg")
    assert ("points are drawn" in plot.read_text()) == (sys.float_info.max in cases.get(1, []))


def test_samples_of_two_kernels_are_not_passed_off_as_one(lab, tmp_path):
    lab.paper()
    lab.case([100, 100], threads=1)
    for each, kernel in zip(lab.repetitions, ["vaes", "avx2"], strict=True):
        for record in each.records:
            record.kernel = kernel
    (warning,) = write_report(lab.save(tmp_path)).warnings
    assert "different kernels (avx2, vaes)" in warning
    assert rows(tmp_path / "figures.csv")[0]["verdict"] == "not-comparable"
