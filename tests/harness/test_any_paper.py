"""A paper's folder outside the checkout, from the command line and from Python."""

import shutil
from pathlib import Path

import pytest

import reprise as library
from support.runs import assert_refused, document, experiment, rows, talking

ROOT = Path(__file__).parents[2]
PAPER = """
[[comparisons]]
id = "main"
baseline = "Theirs"
rows = [{ experiment = "my-paper.ours" }, { label = "Theirs", experiment = "my-paper.theirs" }]
columns = [{ label = "Gates", metric = "gates", case = { bit_length = 8 }, scale = 0.5 }]
"""


@pytest.fixture
def paper(tmp_path):
    (folder := tmp_path / "My Paper").mkdir()
    (folder / "paper.toml").write_text(PAPER)
    (folder / "Cargo.toml").write_text('[package]\nname = "no experiment"')
    for name, factor in (("ours", 10), ("theirs", 40)):
        text = f"""
            label = "This work"
            command = ["sh", "-c", "echo gates $(({factor} * {{bit_length}}))"]
            sweep.bit_length = [8, 16]
            repetitions = 2
            metrics.gates = {{ pattern = 'gates (.*)', better = "lower", exact = true }}
        """
        experiment(folder, text, name)
    return folder


def test_an_unpublished_paper_runs_and_resumes_from_anywhere(reprise, paper, tmp_path):
    done = reprise("run", ".", "--out", "../out", cwd=paper)
    assert done.returncode == 0, done.stderr
    table = (tmp_path / "out/tables/my-paper-main.tex").read_text()
    assert "This work & 40 & 0.25 \\\\\nTheirs & 160 & 1 \\\\" in table
    report = (tmp_path / "out/report.md").read_text()
    assert "TLS unknown" in report
    assert "araki" not in report
    assert "resuming with 0 to go" in reprise("run", "--out", "out").stderr
    assert "my-paper.theirs" in reprise("list", paper).stdout


def test_a_copy_of_our_paper_has_the_same_plan_and_says_how_to_run_it_again(reprise, tmp_path):
    shutil.copytree(ROOT / "experiments/hss", tmp_path / "copy/hss")
    plans = [reprise("run", name, "--dry-run").stdout for name in ("hss", "copy/hss")]
    assert plans[0] == plans[1] != ""
    shutil.copytree(ROOT / "experiments/araki", tmp_path / "copy/araki")
    name = "copy/araki:araki.t2.c1.aes"
    assert reprise("run", name, "--profile", "smoke", "--out", "out").returncode == 0
    figures = {row["id"]: row for row in rows(tmp_path / "out/figures.csv")}
    assert figures["araki.t2.c1.aes"]["command"] == f"reprise run {name} --profile smoke"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("my-paper.ours", "my-paper.our", "did you mean 'my-paper.ours'?"),
        ('baseline = "Theirs"', 'baseline = "Their"', "did you mean 'Theirs'?"),
        ('metric = "gates", ', "", "name no `metric`"),
        ('label = "Theirs"', 'label = "Theirs", metric = "other"', "different values of metric"),
    ],
)
def test_a_mistake_in_a_comparison_is_found_first(reprise, paper, old, new, message):
    (paper / "paper.toml").write_text(PAPER.replace(old, new))
    assert_refused(reprise("run", paper), "paper.toml", message)


def test_new_leaves_other_files_alone_and_takes_no_name_of_ours(reprise, paper, tmp_path):
    assert_refused(reprise("new", paper), "not an empty folder")
    assert_refused(reprise("run", tmp_path), "`reprise new DIR` writes one")
    assert reprise("new", "araki").returncode == 0
    assert "my-araki.ours" in reprise("list", "./araki").stdout


def test_the_baseline_of_a_paper_has_its_exact_metrics_and_its_traffic(reprise, paper, switch):
    experiment(paper, talking(size=1000) + 'net = "wan"', "talks")
    assert reprise("baseline", paper, "--dir", "base", "--update").returncode == 0
    cases = document(paper.parent / "base/traffic.json")["cases"]
    assert cases["my-paper.talks"]["network.bytes_sent_total"] == 1001
    assert reprise("baseline", paper, "--dir", "base").returncode == 0
    experiment(paper, (paper / "ours.toml").read_text().replace("10 *", "11 *"), "ours")
    done = reprise("baseline", paper, "--dir", "base")
    assert done.returncode == 3
    assert "gates" in done.stdout


@pytest.mark.parametrize(("better", "status"), [("lower", 3), ("higher", 0)])
def test_any_change_of_an_exact_metric_counts_in_its_direction(reprise, paper, better, status):
    text = (paper / "ours.toml").read_text().replace("lower", better)
    for out, factor in (("base", "1000 *"), ("new", "1001 *")):
        path = experiment(paper.parent, text.replace("10 *", factor))
        assert reprise("run", path, "--out", out).returncode == 0
    done = reprise("compare", "base", "new")
    assert done.returncode == status
    assert ("regressed" if status else "improved") in done.stdout


def test_python_gets_typed_tables(paper, tmp_path):
    run = library.run(paper, out=tmp_path / "out", repeat=3)
    gates = run.results.query("metric == 'gates' and experiment == 'my-paper.ours'")
    assert gates[["bit-length", "n", "mean"]].to_numpy().tolist() == [[8, 3, 80], [16, 3, 160]]
    assert run.results.dtypes[["n", "mean", "verified"]].tolist() == ["int64", "float64", "bool"]
    assert run.samples.query("metric == 'gates'")["value"].sum() == 3 * 50 * 24
    assert run.figures.empty
    assert run.figures.dtypes["measured"] == "float64"
    assert library.load(run.folder).results.equals(run.results)
    with pytest.raises(library.RepriseError, match="not a run's folder"):
        library.load(tmp_path)
    with pytest.raises(library.RepriseError, match="did you mean 'bit-length'"):
        library.run(paper, options={"bit_lenght": 1})


def test_python_opens_the_reference_run():
    run = library.load(ROOT / "results/reference")
    printed = rows(run.folder / "figures.csv")
    assert run.figures["verdict"].tolist() == [row["verdict"] for row in printed]
    assert set(run.claims["status"]) == {"holds", "fails", "undecided"}


def test_a_bare_plot_fits_a_column_and_embeds_its_font(local_smoke):
    folder = local_smoke[1] / "plots"
    assert {each.name for each in folder.glob("bare/*")} == {p.name for p in folder.glob("*.pdf")}
    for path in folder.glob("bare/*"):
        pdf = path.read_bytes()
        assert b"/MediaBox [ 0 0 239.76 " in pdf
        assert b"/FontFile2" in pdf
        assert b"/Type3" not in pdf
