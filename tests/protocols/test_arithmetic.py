"""math.ntt and math.forms. Their speeds are for a benchmark to judge."""

import pytest

from support import roles


@pytest.mark.parametrize("bits", [30, 50, 60])
def test_it_agrees_with_seal_and_times_both(party, bits):
    (ending,) = roles.run(party, "math.ntt", "--degree", 4096, "--bits", bits, roles=1)
    assert ending.record["verified"]
    assert ending.record["metrics"]["speedup_over_seal"] > 0


@pytest.mark.parametrize(
    ("options", "cause"), [(["--degree", 1000], "power of two"), (["--bits", 61], "from 2 to 60")]
)
def test_it_refuses_what_has_no_transform(reprise, options, cause):
    done = reprise("exec", "math.ntt", *options)
    assert done.returncode == 2
    assert cause in done.stderr


def test_each_special_form_agrees_with_the_general_one(party):
    (ending,) = roles.run(party, "math.forms", "--count", 3, roles=1)
    assert ending.record["verified"]
    assert len(ending.record["metrics"]) == 6
