"""Rewrites the figures of the README and the manual from the committed runs: `make figures`.

A page marks each place with a line `<!-- from RUN: WHAT -->`, and ends it with `<!-- end -->`.
RUN is a folder of results/. WHAT is `machine`, `headlines`, or a comparison such as `araki.floor`.
"""

import re
import sys
from functools import cache
from pathlib import Path

from reprise_analysis import wording
from reprise_analysis.evidence import Evidence
from reprise_analysis.findings import examine
from reprise_analysis.models.run import load_run
from reprise_analysis.render.markdown import markdown_of
from reprise_analysis.sections.comparisons import comparison_grid

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", ROOT / "docs/performance.md"]
PLACE = re.compile(r"(<!-- from (\S+): (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)

# The figure that each paper leads with, among those that two cores can measure.
LEADS = {
    "araki": ("araki.t2.c1.aes", "AES, on one thread a server"),
    "gmpfhe": ("gmpfhe.t5.keygen.p2.lan", "CKKS key generation by two parties"),
    "hss": ("hss.t3.e10.b16.r8", "RMS multiplications at B = 16 and R = 8"),
    "leviosa": ("leviosa.t3.1m.w1317.rate", "Actively secure triples at width 1,317"),
    "threshold": ("threshold.elgamal.keygen.time", "ElGamal key generation by three parties"),
}


@cache
def evidence_of(run: str) -> Evidence:
    return Evidence(load_run(ROOT / "results" / run))


def machine(evidence: Evidence) -> str:
    manifest = evidence.run.manifest
    tiers = {record.kernel for each in evidence.run.repetitions for record in each.records}
    facts = {
        "Machine": wording.machines(manifest.hosts),
        "Tier": wording.listed(sorted(f"`{tier}`" for tier in tiers)),
        "Compiler": manifest.build.compiler,
        "Commit": f"`{wording.version(manifest)}`",
    }
    return "\n".join(f"- {name}: {fact}" for name, fact in facts.items())


def headlines(evidence: Evidence) -> str:
    lines = ["| Paper | Headline | Printed | Measured | All its figures |", "|---|---|---|---|---|"]
    for paper in evidence.run.plan.papers:
        findings = examine(paper, evidence)
        lead_id, quantity = LEADS[paper.name]
        lead = next(each for each in findings.figures if each.figure.id == lead_id)
        if lead.value is None:
            sys.exit(f"the run has no measurement of {lead_id}")
        unit = wording.unit(lead.figure.unit)
        cells = [
            f"[`{paper.name}`](docs/{paper.name}.md): {paper.authors}, *{paper.title}*",
            quantity,
            f"{wording.printed(lead.figure)} {unit}",
            f"{wording.number(lead.value.mean, 3)} {unit} ({lead.verdict})",
            findings.headline.partition(": ")[2],
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def comparison(evidence: Evidence, name: str) -> str:
    for paper in evidence.run.plan.papers:
        for each in paper.comparisons:
            if f"{paper.name}.{each.id}" == name:
                # The page explains intervals once, for all its tables.
                return markdown_of(comparison_grid(paper, each, evidence, explain_intervals=False))
    sys.exit(f"the run has no comparison {name}")


def filled(place: re.Match[str]) -> str:
    opening, run, what, closing = place.groups()
    write = {"machine": machine, "headlines": headlines}.get(what)
    text = write(evidence_of(run)) if write else comparison(evidence_of(run), what)
    return f"{opening}{text}\n{closing}"


def fresh(page: Path) -> str:
    return PLACE.sub(filled, page.read_text())


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(fresh(page))
