"""Works out how wide each of the three panes is. Every width includes the pane's borders."""

from collections.abc import Sequence
from typing import NamedTuple


class Widths(NamedTuple):
    """Holds the width of each pane, from left to right."""

    spec: int
    debate: int
    summary: int

    @property
    def borders(self) -> tuple[int, int]:
        """Return the columns in which the second and the third pane start."""
        return self.spec, self.spec + self.debate


# The Spec pane spends this many cells on its borders, its gutter and its ruler.
_AROUND_SPEC_TEXT = 7
_TIGHTEST_USUAL = Widths(spec=50 + _AROUND_SPEC_TEXT, debate=32, summary=31)
_NARROWEST = Widths(spec=30 + _AROUND_SPEC_TEXT, debate=24, summary=24)
# Longer lines are hard to read.
_WIDEST_USUAL_SPEC = 100 + _AROUND_SPEC_TEXT
_SPEC_SHARE_OF_SPARE = 0.35
_SUMMARY_SHARE_OF_SPARE = 0.25

_NARROWEST_SPEC_BESIDE_LANES = 40 + _AROUND_SPEC_TEXT
# A lane of a panel's replies, with its divider.
_LANE = 33
_AROUND_LANES = 2

SIDE_BY_SIDE_FROM = sum(_TIGHTEST_USUAL)
"""In fewer columns, the panes fold into tabs."""


def usual_widths(total: int) -> Widths:
    """Return the widths for a person who has chosen none."""
    spare = total - SIDE_BY_SIDE_FROM
    spec = min(_TIGHTEST_USUAL.spec + round(spare * _SPEC_SHARE_OF_SPARE), _WIDEST_USUAL_SPEC)
    summary = _TIGHTEST_USUAL.summary + round(spare * _SUMMARY_SHARE_OF_SPARE)
    return Widths(spec, total - spec - summary, summary)


def with_room_for_lanes(widths: Widths, lanes: int) -> Widths:
    """Widen the Debate pane for as many lanes side by side as leave the spec readable.

    The Summary pane gives way first. If not even two lanes fit, nothing moves.
    """
    total = sum(widths)
    most = total - _NARROWEST_SPEC_BESIDE_LANES - _NARROWEST.summary
    across = min(lanes, (most - _AROUND_LANES) // _LANE)
    debate = across * _LANE + _AROUND_LANES
    if across <= 1 or debate <= widths.debate:
        return widths
    summary = max(_NARROWEST.summary, total - widths.spec - debate)
    return Widths(total - debate - summary, debate, summary)


def scaled(chosen: Sequence[int], total: int) -> Widths:
    """Return widths in the proportions of those that were chosen, perhaps at another total."""
    left, right = Widths(*chosen).borders
    return _between(left * total // sum(chosen), right * total // sum(chosen), total)


def with_border_moved(widths: Widths, border: int, by: int) -> Widths:
    """Move the first or the second border to the right. It pushes the other one if it must."""
    left, right = widths.borders
    if border == 0:
        left += by
    else:
        right += by
        left = min(left, right - _NARROWEST.debate)
    return _between(left, right, sum(widths))


def with_pane_widened(widths: Widths, pane: int, by: int) -> Widths:
    """Widen a pane, or narrow it if `by` is negative. The other two share the difference."""
    cells = list(widths)
    others = [index for index in range(len(cells)) if index != pane]
    for _ in range(abs(by)):
        others.reverse()
        if by > 0:
            taker = pane
            givers = others
        else:
            taker = others[0]
            givers = [pane]
        able = [index for index in givers if cells[index] > _NARROWEST[index]]
        if able:
            cells[able[0]] -= 1
            cells[taker] += 1
    return Widths(*cells)


def _between(left: int, right: int, total: int) -> Widths:
    """Return the widths with borders as near to these columns as the narrowest panes allow."""
    last_right = total - _NARROWEST.summary
    left = max(_NARROWEST.spec, min(left, last_right - _NARROWEST.debate))
    right = max(left + _NARROWEST.debate, min(right, last_right))
    return Widths(left, right - left, total - right)
