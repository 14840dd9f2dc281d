"""Copies a run's records until there are 20,000, as further repetitions or as further cases.

Usage: enlarge.py RUN NEW_FOLDER repetitions|cases
"""

import json
import math
import shutil
import sys
from pathlib import Path

REPETITIONS = 20_000


def enlarge(run: Path, folder: Path, as_cases: bool) -> None:
    shutil.copy(run / "manifest.json", folder)
    plan = json.loads((run / "plan.json").read_bytes())
    counts = {case["id"]: case["repetitions"] for case in plan["cases"]}
    lines = (run / "records.jsonl").read_text().splitlines()
    copies = math.ceil(REPETITIONS / len(lines))
    with (folder / "records.jsonl").open("w") as records:
        for line in map(json.loads, lines):
            for copy in range(copies):
                other = {"case": f"{line['case']}#{copy}"}
                later = {"index": line["index"] + copy * counts[line["case"]]}
                print(json.dumps(line | (other if as_cases else later)), file=records)
    cases = plan["cases"]
    if as_cases:
        plan["cases"] = [c | {"id": f"{c['id']}#{copy}"} for c in cases for copy in range(copies)]
    else:
        plan["cases"] = [c | {"repetitions": c["repetitions"] * copies} for c in cases]
    (folder / "plan.json").write_text(json.dumps(plan))


if __name__ == "__main__":
    enlarge(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3] == "cases")
