"""Pairing up the items of two sequences."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Sequence


def unique_pairs(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """The index in `old` and the index in `new` of each item that occurs exactly once in both."""
    old_counts = Counter(old)
    new_counts = Counter(new)
    places = {item: index for index, item in enumerate(new)}
    return [
        (index, places[item])
        for index, item in enumerate(old)
        if old_counts[item] == new_counts[item] == 1
    ]


def longest_in_order(pairs: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Of pairs that rise by their first number, as many as possible that rise by their second too."""
    # For each length, the pair that ends a run of that length on the lowest number.
    ends: list[tuple[int, int]] = []
    previous: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in pairs:
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        previous[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    run = []
    last = ends[-1] if ends else None
    while last is not None:
        run.append(last)
        last = previous[last]
    return run[::-1]
