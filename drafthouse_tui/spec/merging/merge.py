"""Merges three ways, by words, so that two changes to one long line need not conflict."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate

from drafthouse_tui.spec.joined import ONLY_DOCUMENT, is_joined, joined, parted, renames
from drafthouse_tui.spec.merging.alignment import Alignment
from drafthouse_tui.spec.merging.labels import ITEM_MARKER, label_of, labelled
from drafthouse_tui.spec.merging.parts import Version
from drafthouse_tui.spec.splices import Splice, spliced, splices_in, word_splices

# The indentation and marker that give a line its place. A table's row is known by its first cell.
_LEAD = re.compile(rf"[ \t]*(?:{ITEM_MARKER} |>|#+ |\|[^|\n]*\|)?")
_BLANK_LINE = "¶"
_ITEM = re.compile(rf"^[ \t]*{ITEM_MARKER} .*", re.MULTILINE)
# A word with space on both sides, two Chinese or Japanese characters, or the edge of a cell.
_WHOLE_WORD = re.compile(r"\s\S+\s|[\u2e80-\ua4cf]{2}|\|")
# A blank line, or the start of an item or a row.
_NEW_BLOCK = re.compile(rf"\n[ \t]*(?:\n|{ITEM_MARKER} |\|)")


@dataclass(frozen=True)
class Conflict:
    """Holds what each side made of a stretch of the base, where the two do not fit together."""

    line: int
    """In the base of its document, counted from 1."""
    ours: str
    theirs: str
    file: str = ONLY_DOCUMENT


@dataclass(frozen=True)
class Merged:
    """Holds a merge's result twice, with every conflict settled for one side or for the other."""

    favouring_ours: str
    favouring_theirs: str
    """The same text, where there is no conflict."""
    conflicts: tuple[Conflict, ...] = ()


@dataclass
class _Cluster:
    """Holds a stretch of the base, with changes that are too close to be made separately."""

    start: int
    end: int
    ours: list[Splice] = field(default_factory=list)
    theirs: list[Splice] = field(default_factory=list)


def merge(base: str, ours: str, theirs: str) -> Merged:
    """Return the base with both sides' changes.

    Where it is not certain that they fit together, there is a conflict.
    """
    if ours in (base, theirs):
        return Merged(theirs, theirs)
    if base == theirs:
        return Merged(ours, ours)
    if all(map(is_joined, (base, ours, theirs))):
        return _merge_each_file(parted(base), parted(ours), parted(theirs))
    base_version, our_version, their_version = map(Version, labelled(base, ours, theirs))
    base_lines = _BaseLines(base_version.lines)
    our_side = _Side(base_lines, base_version, our_version)
    their_side = _Side(base_lines, base_version, their_version)
    favouring_ours = []
    favouring_theirs = []
    conflicts = []
    for cluster in _clusters(base, our_side.splices, their_side.splices):
        start = cluster.start
        end = cluster.end
        was = base[start:end]
        our_text = spliced(was, [splice.moved(-start) for splice in cluster.ours])
        their_text = spliced(was, [splice.moved(-start) for splice in cluster.theirs])
        if our_text == their_text:
            # If one side deleted these lines and the other moved them, they agree only on the
            # place left empty.
            same_reason = our_side.moves(start, end) == their_side.moves(start, end)
            agreed = our_text if same_reason else None
        elif our_side.may_misplace(cluster.theirs) or their_side.may_misplace(cluster.ours):
            agreed = None
        else:
            agreed = _combined(was, our_text, their_text)
        if agreed is None:
            conflicts.append(Conflict(base_lines.number_at(start), our_text, their_text))
        favouring_ours.append(Splice(start, end, our_text if agreed is None else agreed))
        favouring_theirs.append(Splice(start, end, their_text if agreed is None else agreed))
    return Merged(spliced(base, favouring_ours), spliced(base, favouring_theirs), tuple(conflicts))


def _merge_each_file(base: dict[str, str], ours: dict[str, str], theirs: dict[str, str]) -> Merged:
    """Merge documents by name. One that a version lacks counts as empty, and an empty one goes.

    Where one side has renamed a document, the other side's changes follow it.
    """
    new_names = renames(base, ours) | renames(base, theirs)
    base = _renamed(base, new_names)
    ours = _renamed(ours, new_names)
    theirs = _renamed(theirs, new_names)
    favouring_ours = {}
    favouring_theirs = {}
    conflicts: list[Conflict] = []
    for name in theirs | ours:
        merged = _merge_file(base.get(name, ""), ours.get(name, ""), theirs.get(name, ""))
        if merged.favouring_ours:
            favouring_ours[name] = merged.favouring_ours
        if merged.favouring_theirs:
            favouring_theirs[name] = merged.favouring_theirs
        conflicts += [replace(conflict, file=name) for conflict in merged.conflicts]
    return Merged(joined(favouring_ours), joined(favouring_theirs), tuple(conflicts))


def _renamed(texts: dict[str, str], new_names: dict[str, str]) -> dict[str, str]:
    # A version that has both names keeps both documents.
    free = {old: new for old, new in new_names.items() if new not in texts}
    return {free.get(name, name): text for name, text in texts.items()}


def _merge_file(base: str, ours: str, theirs: str) -> Merged:
    both_changed = base not in (ours, theirs) and ours != theirs
    if both_changed and not (ours and theirs):
        # One side has deleted the document that the other has edited.
        return Merged(ours, theirs, (Conflict(1, ours, theirs),))
    return merge(base, ours, theirs)


def _combined(was: str, ours: str, theirs: str) -> str | None:
    """Return the text that has both changes, if there is one."""
    if ours == was:
        return theirs
    if theirs == was:
        return ours
    # Line breaks among words that the other side has replaced have nothing left to break.
    if _only_rewrapped(ours, was):
        return theirs
    if _only_rewrapped(theirs, was) or _only_rewrapped(theirs, ours):
        return ours
    return None


class _BaseLines:
    """Finds the lines of the base that belong to its character offsets."""

    def __init__(self, lines: list[str]) -> None:
        self._offsets = [0, *accumulate(map(len, lines))]
        self.length = self._offsets[-1]
        """Of the base, in characters."""
        self._with_text = [number for number, line in enumerate(lines) if line.strip()]
        self._last_is_open = bool(lines) and not lines[-1].endswith("\n")

    def number_at(self, offset: int) -> int:
        """Return the number, counted from 1, of the line that an offset is on."""
        if offset == self.length and self._last_is_open:
            offset -= 1
        return bisect_right(self._offsets, offset)

    def touched_by(self, start: int, end: int) -> list[int]:
        """Return the lines with text that a change touches, or else the last such line above it."""
        first = bisect_right(self._offsets, start if end > start else start - 1) - 1
        last = bisect_right(self._offsets, end - 1) - 1
        above = bisect_left(self._with_text, first)
        touched = self._with_text[above : bisect_right(self._with_text, last)]
        return touched or self._with_text[max(0, above - 1) : above]


class _Side:
    """Holds one side's changes to the base."""

    def __init__(self, base_lines: _BaseLines, base: Version, changed: Version) -> None:
        self._base_lines = base_lines
        self._alignment = Alignment(base, changed)
        self.splices = splices_in(base.lines, changed.lines, self._alignment.runs, _splices)

    def may_misplace(self, splices: list[Splice]) -> bool:
        """Return whether this side leaves it in doubt where the other side's splices belong."""
        for start, end, text in splices:
            # Words put at the start of a line belong to that line, and not to the one above.
            joins_line = start == end < self._base_lines.length and not text.endswith("\n")
            lines = self._base_lines.touched_by(start, end + 1 if joins_line else end)
            if any(self._alignment.is_doubtful(line) for line in lines):
                return True
        return False

    def moves(self, start: int, end: int) -> bool:
        """Return whether this side has moved any of the base's text between these offsets."""
        if start == end:
            return False
        lines = self._base_lines.touched_by(start, end)
        return any(self._alignment.is_moved(line) for line in lines)


def _splices(old: str, new: str) -> list[Splice]:
    """Return the splices for a run of changed lines: by words if that is safe, or else whole.

    Where lines have been added, moved or indented, a word cannot be trusted to be the same word.
    """
    if _layout(old) == _layout(new) and _have_same_items(old, new):
        return word_splices(old, new)
    return [Splice(0, len(old), new)]


def _have_same_items(old: str, new: str) -> bool:
    """Return whether items that were changed together cannot also have shifted.

    That holds for a single item, and for several if each still starts as it did.
    """
    old_items = _ITEM.findall(old)
    if len(old_items) < 2:
        return True
    return list(map(label_of, old_items)) == list(map(label_of, _ITEM.findall(new)))


def _layout(text: str) -> list[str]:
    """Return how the text's whole lines start, in a form that wrapping does not change."""
    leads: list[str] = []
    for line in text.split("\n")[:-1]:
        match = _LEAD.match(line)
        lead = match[0] if match and line.strip() else _BLANK_LINE
        is_wrapped = not lead.strip() and leads[-1:] == [lead]
        if not is_wrapped:
            leads.append(lead)
    return leads


def _only_rewrapped(text: str, was: str) -> bool:
    if not was.strip() or text.split() != was.split():
        return False
    return _layout(text + "\n") == _layout(was + "\n")


def _clusters(base: str, ours: list[Splice], theirs: list[Splice]) -> Iterator[_Cluster]:
    """Yield the stretches of the base that either side changes, in order."""
    changes = [(splice, False) for splice in ours] + [(splice, True) for splice in theirs]
    if not changes:
        return
    changes.sort()
    furthest, _ = changes[0]
    cluster = _Cluster(furthest.start, furthest.end)
    for number, (splice, is_theirs) in enumerate(changes):
        if number > 0 and not _collide(furthest, splice, base):
            yield cluster
            cluster = _Cluster(splice.start, splice.end)
            furthest = splice
        elif splice.end > furthest.end:
            cluster.end = splice.end
            furthest = splice
        side = cluster.theirs if is_theirs else cluster.ours
        side.append(splice)
    yield cluster


def _collide(first: Splice, second: Splice, base: str) -> bool:
    """Return whether two changes are too close to make separately. `second` starts no earlier."""
    if second.start < first.end:
        return True
    if first.end == second.start and (first.start == first.end or second.start == second.end):
        # What was inserted beside changed text would end up attached to something else.
        return True
    if first.only_spaces(base) or second.only_spaces(base):
        return False
    # Changes to neighbouring words, as to a number and its unit, may each be right and together
    # be wrong.
    if _WHOLE_WORD.search(base[first.end : second.start]):
        return False
    return not _NEW_BLOCK.search(base, max(0, first.end - 1), second.start + 2)
