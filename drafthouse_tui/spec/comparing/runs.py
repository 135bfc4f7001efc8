"""Finds the runs of lines or words that two sequences share, and the runs that differ.

The method is difflib's, and so are the results: take the longest shared run, then do the same on
each side of it. difflib searches all that is left for every run, which is quadratic when there
are many. Here a search stops at the first run that is as long as one can still be.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from drafthouse_tui.spec.comparing.pairs import longest_in_order, unique_pairs

# From this length on, an item that makes up more than a hundredth of a sequence is "common".
_SHORTEST_WITH_COMMON_ITEMS = 200
# Items that repeat can still make the search quadratic. After this many steps, which take about
# a second, the rest is matched in a cruder way.
_FREE_STEPS = 5_000_000
_STEPS_PER_ITEM = 20
_SLICE = 128


class Run(NamedTuple):
    """Marks a stretch of the old sequence, and the stretch of the new that stands in its place."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int

    def moved(self, old_by: int, new_by: int) -> "Run":
        """Return the same run, this many items further on in each sequence."""
        return Run(
            self.old_start + old_by,
            self.old_end + old_by,
            self.new_start + new_by,
            self.new_end + new_by,
        )


def shared_prefix(old: Sequence[str], new: Sequence[str]) -> int:
    """Return how many items, or characters, the two have in common at the start."""
    most = min(len(old), len(new))
    shared = 0
    # Comparing whole slices is many times faster, which matters for the lines of a long spec.
    while shared + _SLICE < most and old[shared : shared + _SLICE] == new[shared : shared + _SLICE]:
        shared += _SLICE
    while shared < most and old[shared] == new[shared]:
        shared += 1
    return shared


def shared_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """Return how many items the two share at the start, and how many others at the end."""
    head = shared_prefix(old, new)
    tail = shared_prefix(old[head:][::-1], new[head:][::-1])
    return head, tail


def shared_runs(old: Sequence[str], new: Sequence[str], *, skip_common: bool = True) -> list[Run]:
    """Return the runs that are the same in both, in order. Two of them may touch.

    With `skip_common`, an item that is very common in a long sequence, such as a blank line, is
    shared only where it lengthens a run of other items.
    """
    return _Search(old, new, skip_common=skip_common).shared_runs()


def differing_runs(old: Sequence[str], new: Sequence[str]) -> list[Run]:
    """Return the runs between the shared ones, in order. One side of a run may be empty."""
    runs = []
    old_at = 0
    new_at = 0
    the_end = Run(len(old), len(old), len(new), len(new))
    for shared in [*shared_runs(old, new), the_end]:
        if old_at < shared.old_start or new_at < shared.new_start:
            runs.append(Run(old_at, shared.old_start, new_at, shared.new_start))
        old_at = shared.old_end
        new_at = shared.new_end
    return runs


class _Search:
    """Holds one comparison, and counts the steps that it may still take."""

    def __init__(self, old: Sequence[str], new: Sequence[str], *, skip_common: bool) -> None:
        self._old = old
        self._new = new
        self._steps_left = _FREE_STEPS + _STEPS_PER_ITEM * (len(old) + len(new))
        places = defaultdict(list)
        for index, item in enumerate(new):
            places[item].append(index)
        most = len(new)
        if skip_common and len(new) >= _SHORTEST_WITH_COMMON_ITEMS:
            most = len(new) // 100 + 1
        self._places = {item: found for item, found in places.items() if len(found) <= most}
        """Where each item that can start a run stands in the new sequence."""

    def shared_runs(self) -> list[Run]:
        """Return the shared runs, in order."""
        runs = []
        # Each stretch that is left to search, with the most that a run in it can measure.
        waiting = [(Run(0, len(self._old), 0, len(self._new)), len(self._old))]
        while waiting:
            area, limit = waiting.pop()
            if area.old_start == area.old_end or area.new_start == area.new_end:
                continue
            longest = self._longest_run(area, limit)
            if longest is None:
                runs += self._runs_around_unique_items(area)
                continue
            run = self._lengthened(longest, area)
            if run.old_start == run.old_end:
                continue
            runs.append(run)
            size = longest.old_end - longest.old_start
            before = Run(area.old_start, run.old_start, area.new_start, run.new_start)
            after = Run(run.old_end, area.old_end, run.new_end, area.new_end)
            # This run was the first of its size, so any before it is shorter.
            waiting += [(before, size - 1), (after, size)]
        return sorted(runs)

    def _longest_run(self, area: Run, limit: int) -> Run | None:
        """Return the first longest run without common items, or None if the steps are used up."""
        old_start, old_end, new_start, new_end = area
        best_size = 0
        best_old_end = old_start
        best_new_end = new_start
        # The size of the run that ends at each new index, and at the old index before this one.
        sizes: dict[int, int] = {}
        for old_index in range(old_start, old_end):
            if best_size >= limit:
                break
            places = self._places.get(self._old[old_index])
            earlier_sizes = sizes
            sizes = {}
            self._steps_left -= 1
            if places is None:
                continue
            if len(places) > 1:
                places = places[bisect_left(places, new_start) : bisect_left(places, new_end)]
            elif not new_start <= places[0] < new_end:
                continue
            self._steps_left -= len(places)
            if self._steps_left < 0:
                return None
            for new_index in places:
                size = earlier_sizes.get(new_index - 1, 0) + 1
                sizes[new_index] = size
                if size > best_size:
                    best_size = size
                    best_old_end = old_index + 1
                    best_new_end = new_index + 1
        return Run(best_old_end - best_size, best_old_end, best_new_end - best_size, best_new_end)

    def _lengthened(self, run: Run, area: Run) -> Run:
        """Return the run with the equal items on each side of it, as far as the area goes."""
        old_start, old_end, new_start, new_end = run
        while old_start > area.old_start and new_start > area.new_start:
            if self._old[old_start - 1] != self._new[new_start - 1]:
                break
            old_start -= 1
            new_start -= 1
        while old_end < area.old_end and new_end < area.new_end:
            if self._old[old_end] != self._new[new_end]:
                break
            old_end += 1
            new_end += 1
        return Run(old_start, old_end, new_start, new_end)

    def _runs_around_unique_items(self, area: Run) -> list[Run]:
        """Return the runs at the area's ends and around the items that it has once on each side.

        This takes no search. It may miss runs, which only makes a change look larger.
        """
        old = self._old[area.old_start : area.old_end]
        new = self._new[area.new_start : area.new_end]
        seeds = [(0, 0), *longest_in_order(unique_pairs(old, new)), (len(old), len(new))]
        runs = []
        rest = area
        for old_index, new_index in seeds:
            seed = Run(old_index, old_index, new_index, new_index)
            seed = seed.moved(area.old_start, area.new_start)
            if seed.old_start < rest.old_start or seed.new_start < rest.new_start:
                continue
            run = self._lengthened(seed, rest)
            if run.old_start < run.old_end:
                runs.append(run)
                rest = Run(run.old_end, area.old_end, run.new_end, area.new_end)
        return runs
