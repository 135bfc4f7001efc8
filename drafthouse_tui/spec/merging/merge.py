"""A three-way merge, by words, so that two changes to one long line need not conflict."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate, groupby

from drafthouse_tui.spec.merging.alignment import Alignment
from drafthouse_tui.spec.merging.labels import label_of
from drafthouse_tui.spec.splices import Splice, spliced, splices_in, word_splices
from drafthouse_tui.text import split_lines

# A blank line, or the indentation and marker that give a line its place. A table's row is known by its first cell.
_LEAD = re.compile(r"^(?:[ \t]*$|[ \t]*(?:[-*+] |\d+[.)] |>|#+ |\|[^|\n]*\|)?)", re.MULTILINE)
_ITEM = re.compile(r"^[ \t]*(?:[-*+]|\d+[.)]) .*", re.MULTILINE)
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
    """Both sides' changes to the base. Where it is not certain that they fit together, there is a conflict."""
    if base == ours or ours == theirs:
        return Merged(theirs, theirs)
    if base == theirs:
        return Merged(ours, ours)
    lines = split_lines(base)
    offsets = [0, *accumulate(map(len, lines))]
    our_side = _Side(lines, offsets, ours)
    their_side = _Side(lines, offsets, theirs)
    favouring_ours = []
    favouring_theirs = []
    conflicts = []
    for start, end, (our_splices, their_splices) in _clusters(
        base, our_side.splices, their_side.splices
    ):
        was = base[start:end]
        mine = spliced(was, [splice.moved(-start) for splice in our_splices])
        other = spliced(was, [splice.moved(-start) for splice in their_splices])
        if mine == other:
            # If one side deleted these lines and the other moved them, they agree only on the place left empty.
            agreed = mine if our_side.moves(start, end) == their_side.moves(start, end) else None
        elif our_side.may_misplace(their_splices) or their_side.may_misplace(our_splices):
            agreed = None
        else:
            agreed = _combined(was, mine, other)
        if agreed is None:
            conflicts.append(Conflict(base.count("\n", 0, start) + 1, mine, other))
        favouring_ours.append(Splice(start, end, mine if agreed is None else agreed))
        favouring_theirs.append(Splice(start, end, other if agreed is None else agreed))
    return Merged(spliced(base, favouring_ours), spliced(base, favouring_theirs), tuple(conflicts))


def _combined(was: str, mine: str, other: str) -> str | None:
    """The text that has both changes, if there is one."""
    if mine == was or (_only_rewrapped(mine, was) and other != was):
        return other
    if other == was or _only_rewrapped(other, was) or _only_rewrapped(other, mine):
        return mine
    return None


class _Side:
    """One side's changes to the base."""

    def __init__(self, base: list[str], offsets: list[int], text: str) -> None:
        self._base = base
        self._offsets = offsets
        lines = split_lines(text)
        self._alignment = Alignment(base, lines)
        self.splices = splices_in(base, lines, self._alignment.runs, _splices)

    def may_misplace(self, splices: list[Splice]) -> bool:
        """Whether this side leaves it in doubt where the other side's splices belong."""
        for start, end, text in splices:
            # Words put at the start of a line belong to that line, and not to the one above.
            joins_line = start == end < self._offsets[-1] and not text.endswith("\n")
            lines = self._lines_holding(start, end + 1 if joins_line else end)
            if any(self._alignment.is_doubtful(line) for line in lines):
                return True
        return False

    def moves(self, start: int, end: int) -> bool:
        return end > start and any(
            self._alignment.is_moved(line) for line in self._lines_holding(start, end)
        )

    def _lines_holding(self, start: int, end: int) -> list[int]:
        """The base's lines that have text and that a change touches. New lines go with the text above them."""
        first = bisect_right(self._offsets, start if end > start else start - 1) - 1
        last = bisect_right(self._offsets, end - 1) - 1
        if touched := [line for line in range(max(0, first), last + 1) if self._base[line].strip()]:
            return touched
        while first >= 0 and not self._base[first].strip():
            first -= 1
        return [first] if first >= 0 else []


def _splices(old: str, new: str) -> list[Splice]:
    """Where lines have been added, moved or indented, a word cannot be trusted to be the same word: those go whole."""
    if _layout(old) == _layout(new) and _have_same_items(old, new):
        return word_splices(old, new)
    return [Splice(0, len(old), new)]


def _have_same_items(old: str, new: str) -> bool:
    """Several items that were changed together may also have shifted, unless each still starts as it did."""
    old_labels = [label_of(item) for item in _ITEM.findall(old)]
    new_labels = [label_of(item) for item in _ITEM.findall(new)]
    return len(old_labels) < 2 or old_labels == new_labels


def _layout(text: str) -> list[str]:
    """Wrapping a paragraph differently does not change it."""
    leads = [
        match[0] if line.strip() else "¶"
        for line in text.split("\n")[:-1]
        if (match := _LEAD.match(line))
    ]
    return [lead for lead, same in groupby(leads) for _ in (same if lead.strip() else [lead])]


def _only_rewrapped(text: str, was: str) -> bool:
    """Line breaks among words that the other side has replaced have nothing left to break."""
    return (
        bool(was.strip())
        and text.split() == was.split()
        and _layout(f"{text}\n") == _layout(f"{was}\n")
    )


_Cluster = tuple[int, int, tuple[list[Splice], list[Splice]]]


def _clusters(base: str, ours: list[Splice], theirs: list[Splice]) -> list[_Cluster]:
    """Stretches of the base, each with the changes of either side that cannot be told apart from one another."""
    clusters: list[_Cluster] = []
    last: Splice | None = None
    for splice, side in sorted(
        [*((splice, 0) for splice in ours), *((splice, 1) for splice in theirs)]
    ):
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
    return not (
        _WHOLE_WORD.search(between)
        or _NEW_BLOCK.search(base, max(0, first.end - 1), second.start + 2)
    )
