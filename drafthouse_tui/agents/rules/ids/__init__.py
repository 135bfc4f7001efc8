"""Checks the IDs by which the documents of a design cite requirements, stories and tasks.

`spec_kit` and `kiro` find those that are never defined, and `repeats` and `rivals` those that are
defined twice, in one document or in two.
"""

from collections.abc import Iterator

from drafthouse_tui.agents.rules.design import DesignProse
from drafthouse_tui.agents.rules.findings import DesignCheck, Finding
from drafthouse_tui.agents.rules.ids import kiro, repeats, rivals, spec_kit
from drafthouse_tui.debate.vocabulary import Priority


def _undefined_ids(design: DesignProse) -> Iterator[Finding]:
    yield from spec_kit.undefined_ids(design)
    yield from kiro.undefined_ids(design)


def _repeated_ids(design: DesignProse) -> Iterator[Finding]:
    yield from repeats.repeated_ids(design)
    yield from rivals.rival_definitions(design)


UNDEFINED_IDS = DesignCheck(
    title="ID cited but never defined",
    priority=Priority.MEDIUM,
    harm="The work that cites it rests on something that was lost, renumbered or never written.",
    find=_undefined_ids,
    question="Which ID was meant, or is its definition missing?",
)
REPEATED_IDS = DesignCheck(
    title="ID defined twice",
    priority=Priority.MEDIUM,
    harm="Whatever cites it could mean either, so one of the two is easily never built.",
    find=_repeated_ids,
    question="Should the second have another ID, or are the two one and the same?",
)
