"""Gives each party random numbers of 64 bits. Usage: make_inputs.py FOLDER PARTIES COUNT"""

import secrets
import sys
from pathlib import Path

if __name__ == "__main__":
    folder, parties, count = sys.argv[1:]
    for party in range(int(parties)):
        Path(folder, f"input-{party}").write_bytes(secrets.token_bytes(8 * int(count)))
