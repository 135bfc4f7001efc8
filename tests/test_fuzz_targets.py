"""The fuzz targets hold for their seeds, and for every input that once broke one."""

from fuzz import targets
from tests.support.reviews import ROOT


def test_the_fuzz_targets_hold_for_their_seeds_and_for_all_that_was_found():
    found = [
        (path.name.partition("-")[0], path.read_bytes().decode(errors="replace"))
        for path in ROOT.glob("tests/fuzzed/*-*")
    ]
    seeds = [(name, targets.WORKSPACE_SEED) for name in ("replies", "sections", "workspace")]
    assert [getattr(targets, name)(text) for name, text in found + seeds] == [None] * len(
        found + seeds
    )
