"""Carries an offset or a span of a text through the splices that change the text.

The splices are in order and do not overlap. Their offsets are all in the old text, which is how
`splices_between` and `word_splices` give them.
"""

from collections.abc import Iterable, Sequence
from enum import Enum, auto

from drafthouse_tui.spec.document import Span
from drafthouse_tui.spec.splices import Splice


class Side(Enum):
    """Says which end of a splice's new text an offset goes to, when either would be right."""

    START = auto()
    END = auto()


def offset_after(
    offset: int, splices: Iterable[Splice], *, if_replaced: Side, at_insertion: Side
) -> int:
    """Return where an offset of the old text stands in the new text.

    `if_replaced` decides for an offset strictly inside replaced text, and `at_insertion` for one
    at the very place where text is inserted.
    """
    growth = 0
    for start, end, text in splices:
        if offset < start:
            break
        if offset == start and (start < end or at_insertion is Side.START):
            break
        if offset < end:
            new_start = start + growth
            return new_start if if_replaced is Side.START else new_start + len(text)
        growth += len(text) - (end - start)
    return offset + growth


def span_after(span: Span, splices: Sequence[Splice], *, grow_at_edges: bool = False) -> Span:
    """Return where a span of the old text stands in the new text.

    The span grows to cover every replacement that it overlaps. Text inserted exactly at one of its
    edges stays outside, and in front of an empty span, unless `grow_at_edges` is set.
    """
    at_start = Side.START if grow_at_edges else Side.END
    at_end = Side.END if grow_at_edges else Side.START
    start = offset_after(span.start, splices, if_replaced=Side.START, at_insertion=at_start)
    end = offset_after(span.end, splices, if_replaced=Side.END, at_insertion=at_end)
    return Span(start, max(start, end))


def is_edited_by(span: Span, splice: Splice) -> bool:
    """Return whether the splice changes text inside the span, and not merely beside it."""
    return span.start < splice.end and splice.start < span.end
