"""Makes the factors of parties 0 and 1, and checks the list of products that party 0 printed.

Usage: products.py inputs FOLDER PRIME COUNT
       products.py check FOLDER PRIME
"""

import json
import secrets
import sys
from pathlib import Path

if __name__ == "__main__":
    action, folder, prime = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    inputs = [folder / f"input-P{party}-0" for party in (0, 1)]  # as MP-SPDZ names them
    if action == "inputs":
        for path in inputs:
            factors = (secrets.randbelow(prime) - prime // 2 for _ in range(int(sys.argv[4])))
            path.write_text(" ".join(map(str, factors)) + "\n")
    else:
        a, b = (map(int, path.read_text().split()) for path in inputs)
        lines = (folder / "party-0.out").read_text().splitlines()
        products = json.loads(next(line for line in lines if line.startswith("[")))
        if wrong := sum((x * y - z) % prime != 0 for x, y, z in zip(a, b, products, strict=True)):
            sys.exit(f"{wrong} products are wrong")
