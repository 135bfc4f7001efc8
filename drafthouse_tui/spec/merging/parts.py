"""Cuts two versions of a text at their headings, and tells which part of one is which of the other.

The merge is given plain text in any markup, so headings are known by their look, not by a parser.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from drafthouse_tui.spec.comparing.pairs import Pair, longest_in_order, unique_pairs
from drafthouse_tui.spec.merging.labels import LabelledLines
from drafthouse_tui.spec.parsing.numbers import split_number
from drafthouse_tui.spec.parsing.outline import TitlePath

_MARKED_HEADING = re.compile(r" {0,3}(?P<marks>#{1,6}|={1,6})[ \t]+(?P<title>\S.*)")
_UNDERLINE = re.compile(r"([-=~^\"*+#])\1{2,}\s*$")
_FENCE = re.compile(r"\s*(?P<marks>`{3,}|~{3,})")
_DEEPEST_HEADING = 6


@dataclass(frozen=True)
class Part:
    """Marks a heading and the lines up to the next one.

    The first part of a text has no heading, and may be empty.
    """

    start: int
    end: int
    path: TitlePath
    """The titles of the headings that it is under, ending with its own. They keep their numbers."""


class _Heading(NamedTuple):
    """Describes a line that looks like a heading."""

    line: int
    level: int
    title: str


class Version:
    """Holds one of the texts of a merge, as labelled lines and as parts."""

    def __init__(self, text: LabelledLines) -> None:
        self._text = text
        self.lines = text.lines
        self.labels = text.labels
        self.parts = _parts_of(text.lines)
        self.part_numbers: list[int] = []
        """For each line, the index of its part."""
        for index, part in enumerate(self.parts):
            self.part_numbers += [index for _ in range(part.start, part.end)]

    def lines_of_part(self, index: int) -> LabelledLines:
        """Return the lines of one part, from its heading on."""
        part = self.parts[index]
        return self._text.between(part.start, part.end)

    def place_in_part(self, line: int) -> int:
        """Return how many lines of its own part stand above this one."""
        return line - self.parts[self.part_numbers[line]].start


def _parts_of(lines: Sequence[str]) -> list[Part]:
    parts = []
    start = 0
    path: TitlePath = ()
    enclosing: list[_Heading] = []
    for heading in _headings(lines):
        parts.append(Part(start, heading.line, path))
        enclosing = [outer for outer in enclosing if outer.level < heading.level]
        enclosing.append(heading)
        start = heading.line
        path = tuple(outer.title for outer in enclosing)
    parts.append(Part(start, len(lines), path))
    return parts


def _headings(lines: Sequence[str]) -> Iterator[_Heading]:
    open_fence = ""
    underline_marks: list[str] = []
    is_underline = False
    for number, (line, following) in enumerate(pairwise([*lines, ""])):
        if is_underline:
            is_underline = False
        elif open_fence:
            if line.strip().startswith(open_fence):
                open_fence = ""
        elif fence := _FENCE.match(line):
            open_fence = fence["marks"]
        elif heading := _MARKED_HEADING.match(line):
            yield _Heading(number, len(heading["marks"]), heading["title"].strip())
        elif line[:1].isalnum() and _UNDERLINE.match(following):
            # An underline's level is set by the order in which the marks first appear.
            if following[0] not in underline_marks:
                underline_marks.append(following[0])
            is_underline = True
            yield _Heading(number, underline_marks.index(following[0]) + 1, line.strip())


def pair_parts(
    old: Version, new: Version, landmarks: Sequence[Pair], repeated_labels: set[str]
) -> dict[int, int]:
    """Map the index of an old part to that of the new part that it has become.

    The best evidence is used first, and a part that could be either of two gets neither.
    `landmarks` are the unchanged lines that are like no other.
    """
    pairing = _Pairing(old, new)
    pairing.by_content(landmarks)
    pairing.add(0, 0)
    old_paths = [part.path for part in old.parts]
    new_paths = [part.path for part in new.parts]
    pairing.by_titles(old_paths, new_paths)
    pairing.by_titles(list(map(_unnumbered, old_paths)), list(map(_unnumbered, new_paths)))
    pairing.by_position(_signposts(old, repeated_labels), _signposts(new, repeated_labels))
    return pairing.pairs


class _Pairing:
    """Collects the pairs of parts. A part keeps the first partner that it is given."""

    def __init__(self, old: Version, new: Version) -> None:
        self._old = old
        self._new = new
        self.pairs: dict[int, int] = {}
        self._taken: set[int] = set()

    def add(self, old_part: int, new_part: int) -> None:
        """Pair two parts, unless one of them has a partner."""
        if old_part not in self.pairs and new_part not in self._taken:
            self.pairs[old_part] = new_part
            self._taken.add(new_part)

    def by_content(self, landmarks: Sequence[Pair]) -> None:
        """Pair a part that is mostly landmarks with the part that has them, whatever its title."""
        old_numbers = self._old.part_numbers
        new_numbers = self._new.part_numbers
        shared = Counter((old_numbers[was], new_numbers[now]) for was, now in landmarks)
        numbered_lines = zip(old_numbers, self._old.lines, strict=True)
        sizes = Counter(part for part, line in numbered_lines if line.strip())
        for (old_part, new_part), count in shared.most_common():
            if 2 * count > sizes[old_part]:
                self.add(old_part, new_part)

    def by_titles(self, old: Sequence[TitlePath], new: Sequence[TitlePath]) -> None:
        """Pair parts by title. One that repeats takes as many of the titles above as it needs."""
        in_both = {path[-1:] for path in old} & {path[-1:] for path in new}
        for depth in range(1, _DEEPEST_HEADING + 1):
            if len(self.pairs) == min(len(old), len(new)):
                return
            old_endings = [path[-depth:] for path in old]
            new_endings = [path[-depth:] for path in new]
            for old_part, new_part in unique_pairs(old_endings, new_endings):
                old_parent = old[old_part][:-depth][-1:]
                new_parent = new[new_part][:-depth][-1:]
                parents = {old_parent, new_parent} - {()}
                # Under another heading that was there all along, it is that heading's section
                # of the same name.
                if len(parents) < 2 or not parents & in_both:
                    self.add(old_part, new_part)

    def by_position(self, old_signposts: list[str], new_signposts: list[str]) -> None:
        """Pair the parts between two known ones, if their titles are the same or one has grown."""
        known = longest_in_order(sorted(self.pairs.items()))
        bounds = [(-1, -1), *known, (len(self._old.parts), len(self._new.parts))]
        for (old_start, new_start), (old_end, new_end) in pairwise(bounds):
            old_titles = [part.path[-1:] for part in self._old.parts[old_start + 1 : old_end]]
            new_titles = [part.path[-1:] for part in self._new.parts[new_start + 1 : new_end]]
            if old_titles == new_titles:
                for step in range(1, len(old_titles) + 1):
                    if old_signposts[old_start + step] == new_signposts[new_start + step]:
                        self.add(old_start + step, new_start + step)
            elif _is_one_reworded(old_titles, new_titles):
                self.add(old_start + 1, new_start + 1)


def _is_one_reworded(old_titles: list[TitlePath], new_titles: list[TitlePath]) -> bool:
    """Return whether each list holds one title, and one title has all the words of the other."""
    if len(old_titles) != 1 or len(new_titles) != 1:
        return False
    old_words = _title_words("".join(old_titles[0]))
    new_words = _title_words("".join(new_titles[0]))
    if not old_words or not new_words:
        return False
    return old_words <= new_words or new_words <= old_words


def _title_words(heading: str) -> set[str]:
    _, title = split_number(heading)
    return set(title.casefold().split())


def _unnumbered(path: TitlePath) -> TitlePath:
    """Return the path without section numbers. A heading that is only a number keeps it."""
    return tuple(split_number(heading)[1] or heading for heading in path)


def _signposts(version: Version, repeated_labels: set[str]) -> list[str]:
    """Return, for each part, the last label above it that is like no other.

    That line may be a heading in all but markup.
    """
    signposts = []
    last = ""
    for part in version.parts:
        signposts.append(last)
        for label in version.labels[part.start : part.end]:
            if label and label not in repeated_labels:
                last = label
    return signposts
