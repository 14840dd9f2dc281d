"""A program that keeps the party contract without talking to its peers. Its costs are made up."""

import argparse
import json
import sys
import time
from pathlib import Path

MEBIBYTE = 2**20
TASK = {
    "name": "toy.sum",
    "roles": [{"name": "party", "min": 2, "max": 2}],
    "options": [
        {"name": "size", "type": "integer", "default": 1, "min": 1, "max": 1000},
        {"name": "peak-mib", "type": "integer", "default": 1},
        {"name": "gate", "type": "file", "direction": "output", "owner": "party"},
        {"name": "log", "type": "file", "direction": "output", "owner": "party"},
    ],
    "metrics": [{"name": "precision_bits", "unit": "bits", "combine": "min"}],
}


def parse():
    parser = argparse.ArgumentParser()
    parser.add_argument("--describe", action="store_true")
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--id", type=int)
    parser.add_argument("--run-id")
    for option in TASK["options"]:
        kind = {"integer": int, "file": str}[option["type"]]
        name = option["name"]
        parser.add_argument(f"--{name}", dest=name, type=kind, default=option.get("default"))
    return vars(parser.parse_known_args()[0])


def reply(given):
    if given["describe"]:
        return {"build": {"version": "1"}, "tasks": [TASK]}
    if given["check"]:
        return {
            "options": {option["name"]: given[option["name"]] for option in TASK["options"]},
            "roles": ["party", "party"],
            "memory_bytes": [given["size"] * MEBIBYTE] * 2,
        }
    if given["log"] and given["id"] == 0:
        with Path(given["log"]).open("a") as log:
            print(given["size"], given["run_id"].rpartition("-")[2], file=log)
    while given["gate"] and given["run_id"].endswith("-2") and not Path(given["gate"]).exists():
        time.sleep(0.02)
    counters = dict.fromkeys(["bytes_sent", "bytes_received", "wire_bytes"], 100 * given["size"])
    times = {"seconds": 1.0 + given["id"], "cpu_seconds": 0.5}
    return {
        "task": TASK["name"],
        "id": given["id"],
        "phases": [{"name": "sum", "timed": True, "rounds": 1, **times, **counters}],
        "peak_rss_bytes": given["peak-mib"] * MEBIBYTE,
        "verified": True,
        "metrics": {"precision_bits": 20 - given["id"]},
    }


if __name__ == "__main__":
    json.dump({"format": 1, **reply(parse())}, sys.stdout)
