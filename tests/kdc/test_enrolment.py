"""Who may change what, what a new edition hides, and files of users as people save them."""

import itertools
import json
import shutil
import subprocess

import pytest

from support.processes import reserved_ports, wait_for
from support.realm import REALM

KRBTGT = 160 + 1 + len(REALM)  # where a share's two components of that key start


def shares_in(folder):
    return [(folder / f"party-{server}.share").read_bytes() for server in range(3)]


def krbtgt_key(share_of_0, share_of_1):
    x, a = share_of_0[KRBTGT : KRBTGT + 16], share_of_1[KRBTGT + 16 : KRBTGT + 32]
    return bytes(left ^ right for left, right in zip(x, a, strict=True))


@pytest.fixture
def apart(party, tmp_path):
    """Starts each role with a command line of its own, and gives their statuses and messages."""

    def run(*lines, keys="keys"):
        with reserved_ports(4) as ports:
            (tmp_path / "peers").write_text("".join(f"127.0.0.1:{port}\n" for port in ports))
            common = ["araki.kdc-enroll", "--peers", "peers", "--realm", REALM, "--keys", keys]
            roles = [
                subprocess.Popen(
                    [party, *common, "--id", str(role), *line],
                    cwd=tmp_path,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                )
                for role, line in enumerate(lines)
            ]
            records = [json.loads(role.communicate(timeout=120)[0]) for role in roles]
        messages = {record.get("error", {}).get("message") for record in records}
        return {role.returncode for role in roles}, messages

    return run


ALLOW = ["--allow-export"]
EXPORT = ["--export-krbtgt", "taken"]


@pytest.mark.parametrize("client", [EXPORT, ["--input", "new-key"]], ids=["export", "replace"])
def test_the_stored_krbtgt_key_needs_every_server(realm, apart, tmp_path, client):
    (tmp_path / "new-key").write_text(f"krbtgt/{REALM} chosen\n")
    before = shares_in(tmp_path / "keys")
    for silent in range(3):
        servers = [["--input", "new-key"] if server == silent else ALLOW for server in range(3)]
        statuses, (message,) = apart(*servers, client + ALLOW)
        assert statuses == {2}
        assert "--allow-export" in message
        assert f"party {silent} had neither" in message
    assert shares_in(tmp_path / "keys") == before
    assert not (tmp_path / "taken").exists()

    assert apart(ALLOW, EXPORT, ALLOW, client)[0] == {0}
    old, new = krbtgt_key(*before[:2]), krbtgt_key(*shares_in(tmp_path / "keys")[:2])
    if client == EXPORT:
        assert (tmp_path / "taken").read_bytes()[-16:] == old == new
    else:
        assert old != new


def test_a_new_realm_new_users_and_one_command_need_no_consent(realm, apart, tmp_path):
    assert apart([], [], [], EXPORT, keys="fresh")[0] == {0}
    assert apart([], [], [], ["--input", "users"])[0] == {0}
    before = krbtgt_key(*shares_in(tmp_path / "keys")[:2])
    assert realm.enroll(f"krbtgt/{REALM} chosen\n").returncode == 0
    assert krbtgt_key(*shares_in(tmp_path / "keys")[:2]) != before


def test_shares_of_different_editions_do_not_combine(realm, reprise, tmp_path):
    key = (tmp_path / "krbtgt.keytab").read_bytes()[-16:]
    editions = [shares_in(tmp_path / "keys")]
    for _ in range(2):
        done = reprise("exec", "araki.kdc-enroll", "--realm", REALM, "--keys", "keys", "--refresh")
        assert done.returncode == 0, done.stderr
        editions.append(shares_in(tmp_path / "keys"))
    for first, second in itertools.product(editions, repeat=2):
        assert (krbtgt_key(first[0], second[1]) == key) == (first is second)
    for old, new in zip(editions[0], editions[1], strict=True):
        assert not any(old[at : at + 16] in new for at in range(KRBTGT, len(old) - 16))
    # A mask that was used twice would show in the changes.
    changes = bytes(a ^ b for a, b in zip(editions[0][0], editions[1][0], strict=True))[KRBTGT:]
    pieces = [changes[at : at + 24] for at in range(len(changes) - 24)]
    assert len(set(pieces)) == len(pieces)
    realm.serve()
    assert realm.kinit("alice", "wonderland").returncode == 0


def test_a_removed_user_cannot_log_in(realm, reprise, tmp_path):
    remove = ["exec", "araki.kdc-enroll", "--realm", REALM, "--keys", "keys", "--remove"]
    before = shares_in(tmp_path / "keys")
    for names, cause in [
        ("alice,carol", "no user 'carol'"),
        ("alice,", "needs names"),
        (f"krbtgt/{REALM}", "krbtgt key"),
    ]:
        done = reprise(*remove, names)
        assert (done.returncode, cause in done.stderr) == (2, True)
    assert "both in --input" in realm.enroll("alice x\n", "--remove", "alice").stderr
    assert shares_in(tmp_path / "keys") == before

    realm.serve()
    assert reprise(*remove, f"alice@{REALM}").returncode == 0
    wait_for(lambda: "not found" in realm.kinit("alice", "wonderland").stderr)
    assert realm.kinit("bob/admin", 'a #1, "b" ü').returncode == 0


@pytest.mark.parsers
def test_a_spreadsheets_file_gives_the_same_keys(realm, reprise, tmp_path):
    shutil.rmtree(tmp_path / "keys")
    text = '"User name",Password,\r\ncarol,пароль😀,\r\ndave,"a,b",\r\neve x;y # \r\n'
    (tmp_path / "users").write_text(text, encoding="utf-16")
    options = ["--realm", REALM, "--keys", "keys", "--input", "users"]
    done = reprise("exec", "araki.kdc-enroll", *options)
    assert done.returncode == 0, done.stderr
    assert b"User" not in shares_in(tmp_path / "keys")[0]
    assert realm.enroll("fay;u,v\ngil x,y;z\n").returncode == 0
    realm.serve()
    users = {"carol": "пароль😀", "dave": "a,b", "eve": "x;y", "fay": "u,v", "gil": "x,y;z"}
    for user in users.items():
        assert realm.kinit(*user).returncode == 0


@pytest.mark.parsers
@pytest.mark.parametrize(
    ("content", "status", "cause"),
    [
        (b"carol,hunter2,staff", 2, "line 1: expected NAME PASSWORD, but column 3"),
        (b"carol,hunter2,#1", 2, "column 3"),
        (b"carol,,hunter2", 2, "column 2 is empty"),
        (b'"Carol King",hunter2', 2, "column 1 is not one name"),
        (b"user,password\nCarol King,hunter2", 2, "line 2: column 1 is not one name"),
        (b"#N/A,hunter2", 2, "line 1, column 1"),
        (b"dave x\ncarol hunter2#\xe9", 2, "line 2: this is not UTF-8"),
        (b"password,user\nhunter2,carol", 2, "the name and then the password"),
        (b"Staff list\nusername,password\ncarol,hunter2", 2, "line 2: this names the columns"),
        (b"employee,password\ncarol,hunter2", 0, "line 1 is taken as the account employee"),
        (b"carol hunter2 # caf\xe9", 0, ""),
    ],
)
def test_doubtful_lines_are_named(party, tmp_path, content, status, cause):
    (tmp_path / "users").write_bytes(content)
    options = ["--check", "--realm", REALM, "--keys", "keys", "--input", "users"]
    command = [party, "araki.kdc-enroll", *options]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == status
    assert cause in done.stderr
    assert "hunter2" not in done.stderr
