"""Checks how offsets and spans are carried through splices."""

import pytest

from drafthouse_tui.spec.document import Span
from drafthouse_tui.spec.positions import is_edited_by, span_after
from drafthouse_tui.spec.splices import Splice, spliced

TEXT = "one two three"
TWO = Span(4, 7)


@pytest.mark.parametrize(
    ("splices", "covered", "covered_with_edges", "edited"),
    [
        ([Splice(0, 3, "1"), Splice(8, 13, "3")], "two", "two", False),
        ([Splice(0, 4, ""), Splice(7, 8, "--")], "two", "two", False),
        ([Splice(4, 4, "<"), Splice(7, 7, ">")], "two", "<two>", False),
        ([Splice(5, 5, "-")], "t-wo", "t-wo", True),
        ([Splice(2, 5, "AB"), Splice(6, 9, "CD")], "ABwCD", "ABwCD", True),
        ([Splice(3, 8, "")], "", "", True),
    ],
)
def test_a_span_follows_its_text(
    splices: list[Splice], covered: str, covered_with_edges: str, edited: bool
) -> None:
    new = spliced(TEXT, splices)
    assert new[slice(*span_after(TWO, splices))] == covered
    assert new[slice(*span_after(TWO, splices, grow_at_edges=True))] == covered_with_edges
    assert any(is_edited_by(TWO, splice) for splice in splices) == edited


def test_an_empty_span_stays_behind_an_insertion() -> None:
    assert span_after(Span(4, 4), [Splice(4, 4, "new ")]) == Span(8, 8)
