"""Multiplies party 0's numbers by party 1's.

Usage: with_mpyc.py FOLDER PRIME COUNT [MPyC's options]
"""

import sys
import time
from pathlib import Path

import numpy as np
from mpyc.runtime import mpc


async def main(folder: Path, prime: int, count: int) -> None:
    field = mpc.SecFld(prime)
    own = [0] * count
    if mpc.pid < 2:
        own = list(map(int, (folder / f"input-P{mpc.pid}-0").read_text().split()))
    await mpc.start()
    a, b = mpc.input(field.array(np.array(own, dtype=object)), senders=[0, 1])
    await mpc.gather(a, b)
    await mpc.transfer(None)  # So that all start together.

    start = time.perf_counter()
    products = a * b
    await mpc.gather(products)
    print("seconds:", time.perf_counter() - start)

    print((await mpc.output(products)).value.tolist())
    await mpc.shutdown()


if __name__ == "__main__":
    mpc.run(main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])))
