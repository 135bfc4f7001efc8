"""A three-way merge, by words, so that two changes to one long line need not conflict."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from drafthouse_tui.spec.splices import Splice, changed_lines, spliced, splices_between, word_splices
from drafthouse_tui.spec.text import split_lines

# A blank line, or the indentation and marker that give a line its place. A table's row is known by its first cell.
_LEAD = re.compile(r"^(?:[ \t]*$|[ \t]*(?:[-*+] |\d+[.)] |>|#+ |\|[^|\n]*\|)?)", re.MULTILINE)
_WHOLE_WORD = re.compile(r"\s\S+\s|[\u2e80-\ua4cf]{2}|\|")
_NEW_BLOCK = re.compile(r"\n(?:[ \t]*\n|[ \t]*(?:[-*+] |\d+[.)] |\|))")


@dataclass(frozen=True)
class Conflict:
    line: int
    """In the base, counted from 1."""
    ours: str
    theirs: str


@dataclass(frozen=True)
class Merged:
    favouring_ours: str
    favouring_theirs: str
    """The same text, where there is no conflict."""
    conflicts: tuple[Conflict, ...] = ()


def merge(base: str, ours: str, theirs: str) -> Merged:
    if base == ours or ours == theirs:
        return Merged(theirs, theirs)
    if base == theirs:
        return Merged(ours, ours)
    results: tuple[list[Splice], list[Splice]] = ([], [])
    conflicts, anchors = [], _Anchors(base)
    for start, end, sides in _clusters(base, *(splices_between(base, side, _splices) for side in (ours, theirs))):
        was = base[start:end]
        is_adrift = any(
            side and anchors.is_moved_by(other, start, end) for side, other in zip(sides, (theirs, ours), strict=True)
        )
        mine, other = (spliced(was, [splice.moved(-start) for splice in side]) for side in sides)
        if is_adrift and mine != other:
            conflicts.append(Conflict(base.count("\n", 0, start) + 1, mine, other))
        elif mine == was or (_only_rewrapped(mine, was) and other != was):
            mine = other
        elif other == was or _only_rewrapped(other, was) or _only_rewrapped(other, mine):
            other = mine
        else:
            conflicts.append(Conflict(base.count("\n", 0, start) + 1, mine, other))
        results[0].append(Splice(start, end, mine))
        results[1].append(Splice(start, end, other))
    return Merged(spliced(base, results[0]), spliced(base, results[1]), tuple(conflicts))


class _Anchors:
    """A line that occurs twice is known only by the nearest line above it that occurs once, such as its heading.

    Where two sections with the same body change places, a diff sees two renamed headings, and a change to one body
    would land under the other.
    """

    def __init__(self, base: str) -> None:
        self._base, self._lines = base, split_lines(base)
        self._counts = Counter(self._lines)
        self._moved: dict[str, set[int]] = {}

    def is_moved_by(self, side: str, start: int, end: int) -> bool:
        if side not in self._moved:
            lines = split_lines(side)
            kept, runs = set(lines), changed_lines(self._lines, lines)
            self._moved[side] = {n for first, last, _, _ in runs for n in range(first, last) if self._lines[n] in kept}
        if not self._moved[side]:
            return False
        line = self._base.count("\n", 0, start if end > start else max(0, start - 1))
        above = (n for n in range(min(line, len(self._lines) - 1), -1, -1) if self._counts[self._lines[n]] == 1)
        return next((n for n in above if self._lines[n].strip()), None) in self._moved[side]


def _splices(old: str, new: str) -> list[Splice]:
    """Where lines have been added, moved or indented, a word cannot be trusted to be the same word: those go whole."""
    return word_splices(old, new) if _layout(old) == _layout(new) else [Splice(0, len(old), new)]


def _layout(text: str) -> list[str]:
    """Wrapping a paragraph differently does not change it."""
    leads = [match[0] if line.strip() else "¶" for line in text.split("\n")[:-1] if (match := _LEAD.match(line))]
    return [lead for lead, same in groupby(leads) for _ in (same if lead.strip() else [lead])]


def _only_rewrapped(text: str, was: str) -> bool:
    """Line breaks among words that the other side has replaced have nothing left to break."""
    return bool(was.strip()) and text.split() == was.split() and _layout(f"{text}\n") == _layout(f"{was}\n")


_Cluster = tuple[int, int, tuple[list[Splice], list[Splice]]]


def _clusters(base: str, ours: list[Splice], theirs: list[Splice]) -> list[_Cluster]:
    """Stretches of the base, each with the changes of either side that cannot be told apart from one another."""
    clusters: list[_Cluster] = []
    last: Splice | None = None
    for splice, side in sorted([*((splice, 0) for splice in ours), *((splice, 1) for splice in theirs)]):
        if last is None or not _collide(last, splice, base):
            clusters.append((splice.start, splice.end, ([], [])))
            last = splice
        start, end, sides = clusters[-1]
        sides[side].append(splice)
        clusters[-1] = (start, max(end, splice.end), sides)
        last = splice if splice.end > last.end else last
    return clusters


def _collide(first: Splice, second: Splice, base: str) -> bool:
    if second.start < first.end:
        return True
    if first.end == second.start and (first.start == first.end or second.start == second.end):
        # What was inserted beside changed text would end up attached to something else.
        return True
    if first.only_spaces(base) or second.only_spaces(base):
        return False
    # Changes to neighbouring words, as to a number and its unit, may each be right and together be wrong.
    between = base[first.end : second.start]
    return not (_WHOLE_WORD.search(between) or _NEW_BLOCK.search(base, max(0, first.end - 1), second.start + 2))
