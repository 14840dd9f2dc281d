import pytest

from support.repositories import library


@pytest.fixture
def theirs(switch, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    library(tmp_path / "their library", tmp_path / "builds")
    return tmp_path / "their library"
