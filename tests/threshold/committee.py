"""The parties of a threshold task, each with its own ending."""

from support import roles


def run(program, task, *options, parties=3, env=None):
    return roles.run(program, f"threshold.{task}", *options, roles=parties, env=env)


def succeed(program, task, *options, **settings):
    endings = run(program, task, *options, **settings)
    assert not any(ending.kind for ending in endings), endings
    return endings


def most_bytes_sent(endings):
    return max(
        sum(phase["bytes_sent"] for phase in ending.record["phases"] if phase["timed"])
        for ending in endings
    )
