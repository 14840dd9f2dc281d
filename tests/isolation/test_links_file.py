from pathlib import Path

import pytest

from reprise.errors import UsageError
from reprise.links import parse_net
from reprise.links_file import load_links


def test_a_pair_has_its_own_link_or_the_default():
    path = Path(__file__).parents[1] / "samples/links-v1.toml"
    assert load_links(path, 3) == {"0-1": "40ms,1000Mbit,1%", "0-2": "wan", "1-2": "wan"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('0-1 = "lan"', "belongs under"),
        ('pairs.0-1 = "lan"', "no link for the pair 0-2"),
        ('pairs.1-1 = "lan"', "the ids of two parties"),
        ('pairs = { 0-1 = "lan", 1-0 = "wan" }', "given twice"),
        ('default = "other.toml"', "expected a link"),
        ("format = 2", "reads format 1"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(tmp_path, text, message):
    (tmp_path / "links.toml").write_text(text)
    with pytest.raises(UsageError, match=f"links.toml: .*{message}"):
        load_links(tmp_path / "links.toml", 3)


def test_a_loss_follows_any_link():
    assert parse_net("wan,0.50%").name == "20ms,500Mbit,0.5%"
    assert parse_net("wan,0%") == parse_net("wan")
    for text in ("none,1%", "wan,51%", "wan,1%,1%"):
        with pytest.raises(UsageError):
            parse_net(text)
