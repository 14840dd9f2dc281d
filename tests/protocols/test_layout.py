"""The rules of docs/architecture.md, and the names that docs/protocols gives."""

import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
IMPL = ROOT / "impl"
PAPERS = sorted(path.parent.name for path in ROOT.glob("experiments/*/paper.toml"))
LINK = re.compile(r"\[`([^`]+)`\]\(\.\./\.\./impl/([^)]+)\)")


def check_includes(folder):
    script = ROOT / "cmake/check_includes.cmake"
    command = ["cmake", f"-DIMPL={folder}", "-P", script]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("source", "header", "is_allowed"),
    [
        ("hss/scheme/keys.cc", "task/options.h", False),
        ("hss/scheme/keys.h", "hss/tasks/files.h", False),
        ("hss/tasks/files.cc", "araki/aes.h", False),
        ("math/ntt.cc", "net/mesh.h", False),
        ("araki/aes.cc", "kdc/keys.h", False),
        ("hss/tasks/files.cc", "task/options.h", True),
        ("kdc/keys.cc", "araki/aes.h", True),
    ],
)
def test_the_build_keeps_dependencies_one_way(tmp_path, source, header, is_allowed):
    (tmp_path / source).parent.mkdir(parents=True)
    (tmp_path / source).write_text(f'#include "{header}"\n')
    done = check_includes(tmp_path)
    assert (done.returncode == 0) == is_allowed
    assert is_allowed or f"{source} includes {header}" in " ".join(done.stderr.split())


def test_no_folder_has_thirty_source_files():
    sizes = Counter(path.parent for path in IMPL.rglob("*") if path.suffix in (".h", ".cc"))
    assert not [folder for folder, size in sizes.items() if size >= 30]


@pytest.mark.parametrize("paper", PAPERS)
def test_a_protocols_page_names_only_what_exists(paper):
    page = (ROOT / f"docs/protocols/{paper}.md").read_text()
    links = LINK.findall(page)
    assert len(links) == page.count("../../impl/") >= 8
    for name, file in links:
        code = re.sub(r"//.*", "", (IMPL / file).read_text())
        if name != file:
            assert re.search(rf"\b{re.escape(name)}\b ?[({{]", code), f"{file} has no {name}"
