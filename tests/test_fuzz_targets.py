"""The fuzz targets hold for their seeds, and for every input that once broke one."""

from fuzz import targets
from tests.support.reviews import ROOT


def test_the_fuzz_targets_hold_for_their_seeds_and_for_all_that_was_found():
    cases = [(name, targets.WORKSPACE_SEED) for name in ("replies", "sections", "workspace")]
    cases.append(("reading", (ROOT / "fuzz/dialects.txt").read_text()))
    for path in ROOT.glob("tests/fuzzed/*-*"):
        name = path.name.partition("-")[0]
        cases.append((name, path.read_bytes().decode(errors="replace")))
    for name, text in cases:
        target = getattr(targets, name)
        assert target(text) is None
