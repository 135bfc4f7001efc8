"""Telling look-alike blocks apart by the line above each, whether or not that line is marked up as a heading."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise, takewhile

from drafthouse_tui.spec.merging.labels import label_of
from drafthouse_tui.spec.comparing.pairs import unique_pairs
from drafthouse_tui.spec.splices import shared_prefix

_WORD = re.compile(r"[^\W\d]\w*")


def renamed_lines(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The old and new number of each line that has only gained or lost words, and starts as no other line does."""
    old_words = [_WORD.findall(line) for line in old]
    new_words = [_WORD.findall(line) for line in new]
    old_starts = [tuple(words[:1]) for words in old_words]
    new_starts = [tuple(words[:1]) for words in new_words]
    pairs = []
    for old_line, new_line in unique_pairs(old_starts, new_starts):
        was = set(old_words[old_line])
        now = set(new_words[new_line])
        if was and (was < now or now < was):
            pairs.append((old_line, new_line))
    return pairs


def lines_under_signposts(
    old: Sequence[str],
    new: Sequence[str],
    anchors: list[tuple[int, int]],
    doubtful: set[tuple[int, int]],
) -> dict[int, int]:
    """From old line to new, for each line that stands where it did under an anchor that has not moved.

    An anchor is a line whose counterpart is known. Nothing is concluded from those that are `doubtful`.
    """
    steady = _unmoved(anchors) - doubtful
    new_anchors = sorted(new_line for _, new_line in anchors)
    new_ends = dict(pairwise([*new_anchors, len(new)]))
    copied = _copied_lines(old, new)
    certain = {}
    for (old_start, new_start), (old_end, _) in pairwise([*anchors, (len(old), len(new))]):
        if (old_start, new_start) not in steady:
            continue
        old_block = old[old_start + 1 : old_end]
        new_block = new[new_start + 1 : new_ends[new_start]]
        # Below a line that has been copied, there is no telling the copy from the original.
        reach = len(list(takewhile(lambda line: line not in copied, old_block)))
        for old_offset, new_offset in _same_lines(old_block, new_block):
            if old_offset < reach:
                certain[old_start + 1 + old_offset] = new_start + 1 + new_offset
    return certain


def _copied_lines(old: Sequence[str], new: Sequence[str]) -> set[str]:
    """The lines with text that `old` has once and `new` more often."""
    new_counts = Counter(new)
    return {
        line
        for line, count in Counter(old).items()
        if count == 1 and new_counts[line] > 1 and line.strip()
    }


def _same_lines(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """Pairs the lines of a block down to its first change, and all of them if only one line has changed."""
    head = shared_prefix(old, new)
    tail = shared_prefix(old[head:][::-1], new[head:][::-1])
    removed = old[head : len(old) - tail]
    added = new[head : len(new) - tail]
    first_added = next((line for line in added if line.strip()), "")
    if not removed and first_added in old:
        # What was added starts like a part of the block, so it may as well have gone in above that part.
        head = min(head, old.index(first_added))
        return [(line, line) for line in range(head)]
    pairs = [(line, line) for line in range(head)]
    is_one_line = len(removed) <= 1 and len(added) <= 1
    # A line that is replaced by one about something else may be the title of another block.
    labels = {label_of(line) for line in [*removed, *added]}
    if is_one_line and len(labels) == 1:
        pairs += [(len(old) - back, len(new) - back) for back in range(1, tail + 1)]
        if removed and added:
            pairs.append((head, head))
    return pairs


def _unmoved(anchors: list[tuple[int, int]]) -> set[tuple[int, int]]:
    """The anchors that have changed places with no other."""
    new_lines = [new_line for _, new_line in anchors]
    highest_so_far = list(accumulate(new_lines, max))
    lowest_to_come = list(accumulate(reversed(new_lines), min))[::-1]
    return {
        anchor
        for anchor, high, low in zip(anchors, highest_so_far, lowest_to_come, strict=True)
        if high == low
    }
