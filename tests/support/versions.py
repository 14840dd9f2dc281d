"""Versions of the toy party, each a replacement in its text."""

import sys

from support.runs import TOY_PARTY

_BYTES = '100 * given["size"]'
ONE_BYTE_MORE = (_BYTES, f'{_BYTES} + given["id"]')
ONE_BYTE_LESS = (_BYTES, f'{_BYTES} - given["id"]')
BY_CHANCE = (_BYTES, f"{_BYTES} + time.time_ns() % 99991")
CRASH = ("counters = ", "sys.exit(9); counters = ")
SLOWER = ('1.0 + given["id"]', '1.25 * (1.0 + given["id"])')


def write_toy(path, *changes):
    text = f"#!{sys.executable} -S\n{TOY_PARTY.read_text()}"
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    path.write_text(text)
    path.chmod(0o755)
