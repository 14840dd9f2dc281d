"""What a command line asks to be run."""

from dataclasses import dataclass, field
from pathlib import Path

from reprise import options
from reprise.errors import UsageError
from reprise.links import parse_net
from reprise_analysis.models.party import Options, as_typed
from reprise_analysis.models.run import LOCAL, Profile


@dataclass(frozen=True)
class Request:
    names: list[str] = field(default_factory=list)
    profile: Profile = "quick"
    overrides: Options = field(default_factory=dict)
    repeat: int | None = None
    timeout: float | None = None
    on: str = LOCAL
    pack: bool = False
    setting: str | None = None
    # By experiment: where its commands start, if that is a checkout of another version.
    folders: dict[str, Path] = field(default_factory=dict)


def parse_overrides(settings: list[str], net: str | None) -> Options:
    overrides: Options = {}
    for setting in settings:
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not (name and equals and value):
            raise UsageError(f"--set takes KEY=VALUE, such as batch=4096, not {setting!r}")
        overrides[options.canonical(name.removeprefix("--"))] = options.guess(value)
    if net is not None:
        overrides["net"] = net
    if "net" in overrides:
        overrides["net"] = parse_net(as_typed(overrides["net"])).name
    return overrides
