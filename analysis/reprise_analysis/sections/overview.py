"""The report's opening, and its closing account of the run and the method."""

from collections import Counter

from reprise_analysis import wording
from reprise_analysis.evidence import Evidence
from reprise_analysis.findings import PaperFindings, tally
from reprise_analysis.models.paper import depends_on_machine
from reprise_analysis.models.run import LinkMeasurement, Run
from reprise_analysis.render.document import (
    NOTHING,
    Block,
    Cell,
    Column,
    Facts,
    Grid,
    Section,
    Text,
)
from reprise_analysis.verdicts import ACCURACY_POINTS, SIZE_TOLERANCE, SPEED_FACTOR


def subtitle(run: Run) -> str:
    machines = wording.machines(run.manifest.hosts)
    is_judged = any(paper.is_judged for paper in run.plan.papers)
    opening = "Published figures beside measured ones. " if is_judged else ""
    return f"{opening}The {run.plan.profile} profile, on {machines}."


def headline_table(papers: list[PaperFindings], measured_papers: set[str]) -> Grid:
    columns = [
        Column("Paper"),
        Column("Figures measured"),
        Column("Sizes", "carry over between machines"),
        Column("Speeds", "depend on the machine"),
        Column("Claims"),
    ]
    grid = Grid("", columns)
    for findings in papers:
        paper, measured = findings.paper, findings.with_basis("measured")
        anchor = f"paper-{paper.name}" if paper.name in measured_papers else "unmeasured"
        row = [
            Cell(paper.name, paper.authors, anchor=anchor),
            Cell(f"{len(measured)} of {len(paper.figures)}", "; ".join(findings.unmeasured_tally)),
        ]
        for on_machine in (False, True):
            group = [
                each for each in measured if depends_on_machine(each.figure.kind) == on_machine
            ]
            row.append(Cell(tally(group) if group else NOTHING))
        statuses = Counter(finding.status for finding in findings.claims)
        others = {"failed": statuses["fails"], "undecided": statuses["undecided"]}
        rest = [f"{amount} {word}" for word, amount in others.items() if amount]
        row.append(Cell(f"{statuses['holds']} of {len(findings.claims)} hold", ", ".join(rest)))
        grid.rows.append(row)
    return grid


def alerts(evidence: Evidence, failures: list[str]) -> list[Block]:
    plan = evidence.run.plan
    texts = [f"Failed, so no sample is kept: {failure}" for failure in failures]
    if unfinished := sum(result.unfinished for result in evidence.results):
        texts.append(
            f"This run is unfinished: {unfinished} of {wording.count(len(plan.cases), 'case')} "
            "still lack repetitions. Repeat its command with --out on this folder to resume it."
        )
    if plan.profile == "smoke":
        texts.append("The smoke profile runs at toy size. Nothing here is judged against a paper.")
    if plan.overrides:
        texts.append(
            f"This run set {wording.settings(plan.overrides, ', ')}. "
            "A figure for which the paper fixes another value is not comparable."
        )
    misses: dict[str, list[str]] = {}
    for link in evidence.run.manifest.links:
        if not link.ok:
            misses.setdefault(link.net, []).append(link.problem or "")
    texts += [
        f"The link {net} was out of tolerance in {wording.count(len(problems), 'measurement')}, so "
        f"the times that followed are not comparable: {problems[-1]}"
        for net, problems in misses.items()
    ]
    texts += evidence.mixtures + evidence.silences
    return [Text(text, alert=True) for text in texts]


def run_section(evidence: Evidence) -> Section:
    manifest = evidence.run.manifest
    build = manifest.build
    changes = ", with uncommitted changes" if manifest.dirty else ""
    samples = [each for result in evidence.results for each in result.samples]
    kernels = sorted({record.kernel for each in samples for record in each.records} - {""})
    facts = [
        ("Started", manifest.started),
        ("Machines", wording.machines(manifest.hosts)),
        ("Launched on", manifest.on),
        ("Commit", manifest.commit + changes if manifest.commit else ""),
        *(
            (
                f"Repository {each.name}",
                f"{each.commit}{', with uncommitted changes' * each.dirty}: "
                + ", ".join(each.experiments),
            )
            for each in manifest.repositories
            if each.commit != manifest.commit
        ),
        ("Compiler", f"{build.compiler} {build.flags}".strip()),
        ("Libraries", ", ".join(f"{name} {version}" for name, version in build.libraries.items())),
        ("Kernels", ", ".join(kernels)),
    ]
    blocks: list[Block] = [Facts([(key, text) for key, text in facts if text])]
    if manifest.links:
        blocks.append(_links(manifest.links))
    return Section("run", "This run", blocks)


def _range(values: list[float]) -> str:
    ends = [wording.number(end, 3) for end in (min(values), max(values))] if values else [NOTHING]
    return " to ".join(dict.fromkeys(ends))


def _links(links: list[LinkMeasurement]) -> Grid:
    sides = ("Wanted", "Before", "After")
    columns = [
        Column("Link"),
        Column("Shaping"),
        Column("Parties", numeric=True),
        Column("Round trip", "ms", numeric=True, parts=sides),
        Column("Bandwidth", "Mbit/s", numeric=True, parts=sides),
    ]
    grid = Grid("Links", columns, caption="Measured around the cases, one idle pair at a time.")
    for link in links:
        problem = [] if link.ok else [f"out of tolerance after {link.tries} tries: {link.problem}"]
        problem += [f"afterwards, {link.problem_after}"] if link.problem_after else []
        values = [
            [] if link.wanted_rtt_ms is None else [link.wanted_rtt_ms],
            [pair.rtt_ms for pair in link.pairs],
            [pair.rtt_ms for pair in link.pairs_after],
            [] if link.wanted_bandwidth_mbit is None else [link.wanted_bandwidth_mbit],
            [pair.bandwidth_mbit for pair in link.pairs],
            [pair.bandwidth_mbit for pair in link.pairs_after],
        ]
        row = [
            Cell(link.net, marks=grid.mark(problem)),
            Cell(link.shaping),
            Cell(str(link.parties)),
        ]
        grid.rows.append(row + [Cell(_range(each)) for each in values])
    return grid


def key_section() -> Section:
    meanings = {
        "match": f"A size within {SIZE_TOLERANCE:.0%} of the paper's, a speed within a factor of "
        f"{SPEED_FACTOR}, or an accuracy within {ACCURACY_POINTS} points.",
        "better": "A speed or accuracy beyond that, in the good direction. The machine may be why.",
        "worse": "Beyond that, in the bad direction.",
        "different": "Not the work that the paper measured, and so no reproduction. A size that "
        "is smaller than a match is always this, and so are the speeds of that work.",
        "shown": "Set beside the paper's value, and not judged.",
        "not-comparable": "Measured under conditions that forbid a verdict. A note says which.",
        "undecided": "A claim that lacks its cases, or whose interval straddles its limit.",
    }
    rows = [[Cell(badge=badge), Cell(text)] for badge, text in meanings.items()]
    method = (
        "Intervals are Student's t over repetitions, each in fresh processes, and on a "
        "logarithmic scale for times and rates. A case with any "
        "failed repetition gives no sample. Projected and analytic values say so, and are not "
        "counted as measured."
    )
    blocks: list[Block] = [Grid("", [Column("Label"), Column("Meaning")], rows), Text(method)]
    return Section("key", "How to read this report", blocks, short="Key")
