"""What an experiment needs around its program under a request: paths, a link and a set-up."""

import os
from pathlib import Path

from reprise.catalog import Source
from reprise.errors import UsageError
from reprise.experiment_file import Design
from reprise.hooks import Setup
from reprise.links import NO_NET, parse_net
from reprise.links_file import load_links
from reprise.request import Request
from reprise.runner.template import placeholders
from reprise.subjects import Subject
from reprise_analysis.models.party import Options, as_typed
from reprise_analysis.models.run import LOCAL, Case


def design_of(source: Source, request: Request) -> Design:
    return source.file.design(request.profile, is_papers=source.is_published)


def lacking(source: Source, request: Request) -> str | None:
    """Why a selected experiment is not run, whatever its program says."""
    design = design_of(source, request)
    if design.skip:
        return f"not in the {request.profile} profile: {design.skip}"
    for name, what in source.file.needs_paths.items():
        if name not in design.options | request.overrides:
            return f"needs --set {name}=PATH: {what}"
    return None


def paths_of(source: Source, request: Request) -> Options:
    """Those of `needs_paths`, made absolute."""
    fixed, paths = design_of(source, request).options, {}
    for name in source.file.needs_paths:
        start = Path() if name in request.overrides else source.path.parent
        paths[name] = start / Path(as_typed((fixed | request.overrides)[name])).expanduser()
        if request.on == LOCAL and not os.path.exists(paths[name]):  # noqa: PTH110
            raise UsageError(f"{name}: there is no {paths[name]}")
    return {name: str(path.absolute()) for name, path in paths.items()}


def is_isolated(source: Source, given: Options) -> bool:
    net = parse_net(as_typed(given.get("net", NO_NET.name)))
    is_needed = not net.can_be_emulated if source.file.task else net != NO_NET
    if is_needed and source.file.isolate is False:
        raise UsageError(f"the program cannot emulate net={net.name}, so isolate cannot be false")
    return is_needed or bool(source.file.isolate)


def pair_links(source: Source, case: Case, subject: Subject, request: Request) -> dict[str, str]:
    if not parse_net(case.net).is_file:
        return {}
    start = Path() if "net" in request.overrides else source.path.parent
    return load_links(start / case.net, max(subject.hosts(case.roles)) + 1)


def setup_of(source: Source, request: Request) -> Setup:
    file, folder = source.file, source.folder
    design = design_of(source, request)
    varied = {name for point in design.points for name in point} - request.overrides.keys()
    parties: Options = {"parties": file.parties} if file.parties else {}
    fixed = parties | design.options | request.overrides | paths_of(source, request)
    for name in sorted(placeholders(file.setup) - (fixed.keys() - varied)):
        raise UsageError(
            f"setup: it runs once for all cases, so {{{name}}} must be one of `options` "
            f"(write {{{{{name}}}}} for literal braces)"
        )
    # Planning asks a task's program about its options, and the hooks run here.
    is_wanted_here = request.on == LOCAL or bool(file.task or file.prepare or file.check)
    values = {name: as_typed(value) for name, value in fixed.items()}
    words = [word for word in file.command or [] if isinstance(word, str)]
    return Setup(source.name, folder, file.setup, values, is_wanted_here, words)
