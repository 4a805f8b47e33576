"""A quick, seeded pass over the parsers that `tools/fuzz.py` fuzzes at length."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fuzzing import edited, targets

TARGETS = targets()


@pytest.mark.parametrize("name", TARGETS)
def test_a_parser_reads_its_seeds_and_returns_or_refuses_once_they_are_changed(name):
    target = TARGETS[name]
    seeds = list(target.seeds())
    assert seeds
    for seed in seeds:
        target.parse(seed)

    @settings(max_examples=40, suppress_health_check=list(HealthCheck))
    @given(st.sampled_from(seeds), st.randoms(), st.integers(1, 3))
    def run(data, dice, edits):
        for _ in range(edits):
            data = edited(data, target, dice.choice)
        target(data)
        target(data[: dice.randint(0, len(data))])

    run()
