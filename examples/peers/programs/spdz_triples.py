"""Checks the two parties' files of triples that MP-SPDZ wrote. Usage: spdz_triples.py FOLDER COUNT

A file is a header, and then for each of a, b and c a share and a share of its MAC. These are in
Montgomery's form, which multiplies each by R.
"""

import sys
from pathlib import Path


def shares_in(path: Path, width: int) -> list[int]:
    data = path.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    return [int.from_bytes(data[i : i + width], "little") for i in range(start, len(data), width)]


if __name__ == "__main__":
    (parameters,) = Path(sys.argv[1]).glob("*/Params-Data")
    folder, p = parameters.parent, int(parameters.read_text().split()[0])
    width = 8 * -(-p.bit_length() // 64)
    key = sum(int(path.read_text().split()[1]) for path in folder.glob("Player-MAC-Keys-*"))
    first, second = (shares_in(folder / f"Triples-p-P{party}", width) for party in (0, 1))
    undo = pow(2, -8 * width, p)
    opened = [(x + y) * undo % p for x, y in zip(first, second, strict=True)]
    values, macs = opened[::2], opened[1::2]
    triples = set(zip(values[::3], values[1::3], values[2::3], strict=True))
    if len(triples) < int(sys.argv[2]):
        sys.exit(f"there are only {len(triples)} different triples")
    if any(a * b % p != c for a, b, c in triples):
        sys.exit("a triple is wrong")
    if any(key * value % p != mac for value, mac in zip(values, macs, strict=True)):
        sys.exit("a MAC is wrong")
