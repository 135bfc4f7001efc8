"""Tells look-alike blocks apart by the line above each, even if that line is not a heading.

An anchor is a line whose counterpart in the other version is known, given as its two numbers.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise

from drafthouse_tui.spec.comparing.pairs import Pair, unique_pairs
from drafthouse_tui.spec.comparing.runs import shared_ends
from drafthouse_tui.spec.merging.labels import label_of

_WORD = re.compile(r"[^\W\d]\w*")


def renamed_lines(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """Return each line that has only gained or lost words, and starts as no other line does."""
    first_words = {line: _first_word(line) for line in {*old, *new}}
    old_starts = [first_words[line] for line in old]
    new_starts = [first_words[line] for line in new]
    pairs = []
    for old_line, new_line in unique_pairs(old_starts, new_starts):
        if old[old_line] == new[new_line]:
            continue
        was = set(_WORD.findall(old[old_line]))
        now = set(_WORD.findall(new[new_line]))
        if was and (was < now or now < was):
            pairs.append((old_line, new_line))
    return pairs


def _first_word(line: str) -> str:
    word = _WORD.search(line)
    return word[0] if word else ""


def lines_under_signposts(
    old: Sequence[str], new: Sequence[str], anchors: list[Pair], doubtful: set[Pair]
) -> dict[int, int]:
    """Map old line to new, for each that stands where it did under an anchor that has not moved.

    Nothing is concluded from the anchors that are `doubtful`.
    """
    steady = _unmoved(anchors) - doubtful
    new_anchors = sorted(new_line for _, new_line in anchors)
    new_ends = dict(pairwise([*new_anchors, len(new)]))
    copied = _copied_lines(old, new)
    certain = {}
    for (old_anchor, new_anchor), (old_end, _) in pairwise([*anchors, (len(old), len(new))]):
        if old_anchor + 1 == old_end or (old_anchor, new_anchor) not in steady:
            continue
        old_block = old[old_anchor + 1 : old_end]
        new_block = new[new_anchor + 1 : new_ends[new_anchor]]
        # Below a line that has been copied, there is no telling the copy from the original.
        reach = _lines_before(copied, old_block)
        for old_offset, new_offset in _same_lines(old_block, new_block):
            if old_offset < reach:
                certain[old_anchor + 1 + old_offset] = new_anchor + 1 + new_offset
    return certain


def _copied_lines(old: Sequence[str], new: Sequence[str]) -> set[str]:
    """Return the lines with text that `old` has once and `new` more often."""
    old_counts = Counter(old)
    return {
        line
        for line, count in Counter(new).items()
        if count > 1 and old_counts[line] == 1 and line.strip()
    }


def _lines_before(wanted: set[str], block: Sequence[str]) -> int:
    for number, line in enumerate(block):
        if line in wanted:
            return number
    return len(block)


def _same_lines(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """Pair the lines of a block down to its first change, or all if only one line has changed."""
    if old == new:
        return _in_place(len(old))
    head, tail = shared_ends(old, new)
    removed = old[head : len(old) - tail]
    added = new[head : len(new) - tail]
    first_added = next((line for line in added if line.strip()), "")
    if not removed and first_added in old:
        # What was added starts like a part of the block, so it may have gone in above that part.
        return _in_place(min(head, old.index(first_added)))
    pairs = _in_place(head)
    if len(removed) > 1 or len(added) > 1:
        return pairs
    # A line that is replaced by one about something else may be the title of another block.
    labels = {label_of(line) for line in [*removed, *added]}
    if len(labels) == 1:
        pairs += [(len(old) - back, len(new) - back) for back in range(1, tail + 1)]
        if removed and added:
            pairs.append((head, head))
    return pairs


def _in_place(count: int) -> list[Pair]:
    return [(line, line) for line in range(count)]


def _unmoved(anchors: list[Pair]) -> set[Pair]:
    """Return the anchors that have changed places with no other."""
    new_lines = [new_line for _, new_line in anchors]
    highest_so_far = list(accumulate(new_lines, max))
    lowest_to_come = list(accumulate(reversed(new_lines), min))[::-1]
    return {
        anchor
        for anchor, highest, lowest in zip(anchors, highest_so_far, lowest_to_come, strict=True)
        if highest == lowest
    }
