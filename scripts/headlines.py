"""Rewrites the README's table of results from results/reference."""

import re
import sys
from pathlib import Path

from reprise_analysis import wording
from reprise_analysis.evidence import Evidence
from reprise_analysis.findings import examine
from reprise_analysis.models.run import load_run

ROOT = Path(__file__).resolve().parent.parent
TABLE = re.compile(r"^\| Paper \|.*?\n\n", re.MULTILINE | re.DOTALL)

# The figure that each paper leads with, among those that two cores can measure.
LEADS = {
    "araki": ("araki.t2.c1.aes", "AES, on one thread a server"),
    "gmpfhe": ("gmpfhe.t5.keygen.p2.lan", "CKKS key generation by two parties"),
    "hss": ("hss.t3.e10.b16.r8", "RMS multiplications at B = 16 and R = 8"),
    "leviosa": ("leviosa.t3.1m.w1317.rate", "Actively secure triples at width 1,317"),
    "threshold": ("threshold.elgamal.keygen.time", "ElGamal key generation by three parties"),
}


def table() -> str:
    evidence = Evidence(load_run(ROOT / "results/reference"))
    lines = ["| Paper | Headline | Printed | Measured | All its figures |", "|---|---|---|---|---|"]
    for paper in evidence.run.plan.papers:
        findings = examine(paper, evidence)
        lead_id, quantity = LEADS[paper.name]
        lead = next(each for each in findings.figures if each.figure.id == lead_id)
        if lead.value is None:
            sys.exit(f"results/reference has no measurement of {lead_id}")
        unit = wording.unit(lead.figure.unit)
        cells = [
            f"[`{paper.name}`](docs/{paper.name}.md): {paper.authors}, *{paper.title}*",
            quantity,
            f"{wording.printed(lead.figure)} {unit}",
            f"{wording.number(lead.value.mean, 3)} {unit} ({lead.verdict})",
            findings.headline.partition(": ")[2],
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n\n"


def readme() -> str:
    return TABLE.sub(lambda _: table(), (ROOT / "README.md").read_text(), count=1)


if __name__ == "__main__":
    (ROOT / "README.md").write_text(readme())
