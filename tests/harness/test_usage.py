"""The command line: help, previews, and one message for each mistake."""

import subprocess
import sys

import pytest

from reprise import options
from reprise_analysis.models.party import Option
from support.runs import TINY_AES, assert_refused, experiment
from support.versions import write_toy


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run arakki", "did you mean 'araki'?"),
        ("run zz*", "unknown paper, experiment or figure 'zz*'"),
        ("run absent.toml", "cannot read absent.toml"),
        ("run araki --set bach=1", "did you mean 'batch'?"),
        ("run araki --set batch", "KEY=VALUE"),
        ("run araki --set batch=many", "batch must be a whole number"),
        ("run araki --net moon", "20ms,500Mbit"),
        ("run araki --on nowhere.ini", "there is no nowhere.ini"),
        ("run araki --timeout 0", "positive"),
        ("report .", "not a run's folder"),
        ("exec", "araki.aes"),
        ("exec araki.eas", "did you mean 'araki.aes'?"),
        ("exec araki.aes --block 5", "did you mean '--blocks'?"),
        ("exec araki.aes --blocks", "needs a value"),
        ("exec araki.aes --threads 0", "from 1 to 64"),
        ("exec araki.aes --key-schedule fast", "shared or mpc"),
        ("exec araki.aes --input absent.txt --output out.txt", "absent.txt"),
        ("exec araki.aes --id 0", "--peers"),
        ("certs --peers absent.txt --out certs", "absent.txt"),
    ],
)
def test_a_mistake_gets_one_message_and_leaves_nothing(reprise, tmp_path, words, message):
    done = reprise(*words.split())
    assert_refused(done, message)
    assert len(done.stderr.splitlines()) == 1
    assert not done.stdout
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('task = "araki.eas"', "did you mean 'araki.aes'?"),
        (TINY_AES + "sweep.thread = [1]", "did you mean 'threads'?"),
        (TINY_AES + "parties = 2", "has 3 parties, not 2"),
        (TINY_AES + 'plot_with = "araki.tabel2"', "did you mean 'araki.table2'?"),
        (TINY_AES + 'profile.quick.skip = "too slow"', "nothing to run"),
        ('command = ["./absent"]', "./absent is missing"),
        ('command = ["true", "{peer}"]', "did you mean 'peers'?"),
        ('command = ["true"]\nnet = "wan"\nisolate = false', "isolate cannot be false"),
        ('command = ["true", "{host1}"]', "a party that the case does not have"),
        ('command = ["true", "{each_host}"]', "belongs in a list"),
        ('command = ["true"]\ncheck = ["./absent"]', "check: ./absent is missing"),
        ('command = ["true"]\nfiles = ["absent/"]', "there is no absent/"),
        ('command = ["true"]\nfiles = ["../up"]', "within the file's own folder"),
        ('command = ["true"]\nsetup = ["make"]', "a list of commands"),
        ('command = ["true"]\nsetup = [["make", "{n}"]]\nsweep.n = [1]', "once for all cases"),
        ('command = ["true"]\nnet = "absent.toml"', "cannot read"),
    ],
)
def test_a_mistake_in_an_experiment_is_found_before_it_runs(reprise, tmp_path, text, message):
    assert_refused(reprise("run", experiment(tmp_path, text)), "mine", message)
    assert not (tmp_path / "results").exists()


def test_a_folder_of_other_files_is_left_alone(reprise, tmp_path):
    path = experiment(tmp_path, TINY_AES)
    assert_refused(reprise("run", path, "--out", tmp_path), "holds no run")
    assert_refused(reprise("run", path, "--out", path), "is a file")
    assert_refused(reprise("run", path, "--out", path / "below"), "cannot write")
    assert list(tmp_path.iterdir()) == [path]


def test_a_dry_run_shows_the_cases_and_writes_nothing(reprise, tmp_path):
    done = reprise("run", "araki.table2", "--dry-run", "--out", "out")
    assert done.returncode == 0
    assert "araki.table2[threads=20]" in done.stdout
    assert not list(tmp_path.iterdir())


def test_list_gives_experiments_with_their_estimates_and_tasks(reprise, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    lines = {line.split()[0]: line for line in reprise("list").stdout.splitlines() if line}
    assert "iB" in lines["araki.table2"]
    assert "araki.aes" in lines


def test_a_task_has_its_own_help(reprise):
    done = reprise("exec", "araki.aes", "--help")
    assert done.returncode == 0
    for phrase in ("Security:", "--key-schedule shared|mpc", "blocks_per_second", "--peers"):
        assert phrase in done.stdout
    assert "araki.circuit" in reprise("exec", "--help").stdout


def test_only_a_report_imports_the_heavy_libraries():
    script = "import sys, reprise.cli; print({'pandas', 'matplotlib', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize(
    "words", ["run araki --set batch=", "exec araki.aes --blocks=", "exec araki.aes --timeout="]
)
def test_a_number_of_5000_digits_is_refused(reprise, words):
    assert_refused(reprise(*(words + "9" * 5000).split()), "limit of 4,300 digits")


@pytest.mark.parametrize(("word", "value"), [(str(2**1279 - 1), 2**1279 - 1), ("1e30", 10**30)])
def test_a_large_whole_number_stays_exact(word, value):
    assert options.typed(Option(name="modulus", type="integer"), word) == value


def test_list_remembers_its_estimates_for_one_build_only(reprise, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("REPRISE_PARTY", str(tmp_path / "toy"))
    noting = (
        '    if given["check"]:\n',
        '    if given["check"]:\n        open("checks", "a").write("x")\n',
    )
    path = experiment(tmp_path, 'task = "toy.sum"')
    write_toy(tmp_path / "toy", noting)
    assert all("2.0 MiB" in reprise("list", path).stdout for _ in range(2))
    assert (tmp_path / "checks").read_text() == "x"
    write_toy(tmp_path / "toy", noting, ("MEBIBYTE] * 2", "MEBIBYTE * 3] * 2"))
    assert "6.0 MiB" in reprise("list", path).stdout
