"""Exits with 0 if each party printed the right sums' hash. Usage: check_sums.py FOLDER PARTIES"""

import hashlib
import sys
from array import array
from pathlib import Path

if __name__ == "__main__":
    folder, parties = Path(sys.argv[1]), range(int(sys.argv[2]))
    inputs = [array("Q", (folder / f"input-{party}").read_bytes()) for party in parties]
    sums = array("Q", (sum(each[i] for each in inputs) % 2**64 for i in range(len(inputs[0]))))
    for party in parties:
        if hashlib.sha256(sums).hexdigest() not in (folder / f"party-{party}.out").read_text():
            sys.exit(f"party {party} has the wrong sums")
