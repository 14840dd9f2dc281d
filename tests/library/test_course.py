"""Each numbered example builds outside the checkout against the installed package, and is right."""

import shutil
import subprocess
from pathlib import Path

import pytest

from support.runs import repetitions, samples

ROOT = Path(__file__).parents[2]
COURSE = sorted(path.name for path in ROOT.glob("examples/[0-9][0-9]-*"))


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="session")
def prefix(once):
    def install(folder):
        run("cmake", "--install", ROOT / "build/release", "--prefix", folder / "first")
        return (folder / "first").rename(folder / "moved here")

    return once("package", install)


@pytest.fixture
def built(once, prefix):
    """An example's folder, with its program in build/."""

    def build(name, folder):
        shutil.copytree(ROOT / "examples" / name, folder, dirs_exist_ok=True)
        run(
            "cmake",
            "-S",
            folder,
            "-B",
            folder / "build",
            f"-DCMAKE_PREFIX_PATH={prefix}",
            "-GNinja",
        )
        run("cmake", "--build", folder / "build")
        return folder

    return lambda name: once(name, lambda folder: build(name, folder))


@pytest.mark.parametrize("name", COURSE)
def test_an_example_checks_its_answer(built, name):
    assert run(built(name) / "build" / name[3:]).endswith(".\n")


def test_the_package_needs_nothing_of_the_checkout(built):
    assert str(ROOT) not in (built(COURSE[0]) / "build/build.ninja").read_text()


def test_every_library_links_and_every_header_is_whole(prefix, tmp_path):
    include = prefix / "include/reprise"
    headers = sorted(path.relative_to(include) for path in include.rglob("*.h"))
    layers = {header.parts[0] for header in headers} - {"fmt"}
    assert {"simd", "math", "net", "ot", "task", "araki", "kdc", "gmpfhe", "leviosa"} <= layers
    (tmp_path / "all.cc").write_text(
        "".join(f'#include "{header}"\n' for header in headers if header.parts[0] in layers)
        + "int main() { return reprise::gmpfhe::ckks::Ring("
        + 'reprise::gmpfhe::ckks::parse_parameters("toy")).degree() > 0 ? 0 : 1; }'
    )
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(all CXX)\nfind_package(Reprise REQUIRED)\n"
        f"add_executable(all-layers all.cc)\n"
        f"target_link_libraries(all-layers {' '.join(f'Reprise::{name}' for name in layers)})\n"
    )
    run("cmake", "-S", tmp_path, "-B", tmp_path / "b", f"-DCMAKE_PREFIX_PATH={prefix}", "-GNinja")
    run("cmake", "--build", tmp_path / "b")
    run(tmp_path / "b/all-layers")


def test_a_task_of_ones_own_gets_tls_links_records_and_a_report(built, reprise, tmp_path):
    file = built("05-own-task") / "sums.toml"
    done = reprise("run", file, "--set", "tls=on", "--repeat", 1, "--out", "out")
    assert done.returncode == 0, done.stderr
    lines = repetitions(tmp_path / "out")
    assert [line["status"] for line in lines] == ["ok"] * 4
    assert all(record["verified"] for line in lines for record in line["records"])
    assert any(row["metric"] == "bytes_sent_per_party" for row in samples(tmp_path / "out"))
    assert "Sums of private lists" in (tmp_path / "out/report.html").read_text()
