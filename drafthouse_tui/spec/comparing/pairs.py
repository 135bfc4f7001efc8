"""Pairs up the items of two sequences by being the only ones of their kind."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Sequence

Pair = tuple[int, int]
"""An index in the old sequence, and one in the new."""


def unique_pairs(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """Return the two indexes of each item that occurs exactly once in both, in the old order."""
    old_counts = Counter(old)
    new_counts = Counter(new)
    places = {item: index for index, item in enumerate(new)}
    return [
        (index, places[item])
        for index, item in enumerate(old)
        if old_counts[item] == 1 and new_counts[item] == 1
    ]


def longest_in_order(pairs: Sequence[Pair]) -> list[Pair]:
    """Return as many of the pairs as can rise by both numbers. They must rise by the first."""
    # For each length, the pair that ends a chain of that length on the lowest number.
    ends: list[Pair] = []
    end_numbers: list[int] = []
    previous: dict[Pair, Pair | None] = {}
    for pair in pairs:
        length = bisect_left(end_numbers, pair[1])
        previous[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
        end_numbers[length : length + 1] = [pair[1]]
    chain = []
    last = ends[-1] if ends else None
    while last is not None:
        chain.append(last)
        last = previous[last]
    return chain[::-1]
