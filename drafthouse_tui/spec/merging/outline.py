"""Two versions of a text as sections, and which section of one is which of the other.

The merge is given plain text in any markup, so headings are known by their look, and not by a parser.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from drafthouse_tui.spec.document import split_number
from drafthouse_tui.spec.merging.labels import label_of
from drafthouse_tui.spec.comparing.pairs import longest_in_order, unique_pairs

_MARKED_HEADING = re.compile(r" {0,3}(#{1,6}|={1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r"([-=~^\"*+#])\1{2,}\s*$")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})")
_DEEPEST = 6


@dataclass(frozen=True)
class Part:
    """A heading and the lines up to the next one. The first part of a text has no heading, and may be empty."""

    start: int
    end: int
    path: tuple[str, ...]
    """The titles of the headings that it is under, ending with its own."""


def parts_of(lines: Sequence[str]) -> list[Part]:
    parts = []
    start = 0
    enclosing: list[tuple[int, str]] = []
    for line, level, title in _headings(lines):
        parts.append(Part(start, line, tuple(title for _, title in enclosing)))
        enclosing = [heading for heading in enclosing if heading[0] < level]
        enclosing.append((level, title))
        start = line
    parts.append(Part(start, len(lines), tuple(title for _, title in enclosing)))
    return parts


def _part_numbers(parts: Sequence[Part]) -> list[int]:
    """For each line, the index of its part."""
    return [index for index, part in enumerate(parts) for _ in range(part.start, part.end)]


def _headings(lines: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """The line, level and title of each."""
    fence = ""
    underlines: list[str] = []
    is_underline = False
    for number, (line, following) in enumerate(pairwise([*lines, ""])):
        if is_underline:
            is_underline = False
        elif fence:
            fence = "" if line.strip().startswith(fence) else fence
        elif opening := _FENCE.match(line):
            fence = opening[1]
        elif heading := _MARKED_HEADING.match(line):
            yield number, len(heading[1]), heading[2].strip()
        elif line[:1].isalnum() and _UNDERLINE.match(following):
            if following[0] not in underlines:
                underlines.append(following[0])
            is_underline = True
            yield number, underlines.index(following[0]) + 1, line.strip()


class Counterparts:
    """Pairs the parts of two versions, by the best evidence first. A part that could be either of two gets neither."""

    def __init__(
        self,
        old: Sequence[str],
        new: Sequence[str],
        landmarks: Sequence[tuple[int, int]],
        labels: Counter[str],
    ) -> None:
        """`landmarks` are the lines that are like no other, each by its number in `old` and in `new`.

        `labels` counts each line's label, in the version that has more of it.
        """
        self.old_parts = parts_of(old)
        self.new_parts = parts_of(new)
        self.old_numbers = _part_numbers(self.old_parts)
        """For each old line, the index of its part."""
        self.new_numbers = _part_numbers(self.new_parts)
        self.pairs: dict[int, int] = {}
        """From an index in `old_parts` to one in `new_parts`."""
        self._taken: set[int] = set()
        self._pair_by_content(old, landmarks)
        self._pair(0, 0)
        old_paths = [part.path for part in self.old_parts]
        new_paths = [part.path for part in self.new_parts]
        self._pair_by_titles(old_paths, new_paths)
        self._pair_by_titles(_unnumbered(old_paths), _unnumbered(new_paths))
        self._pair_by_position(
            _signposts(old, self.old_parts, labels), _signposts(new, self.new_parts, labels)
        )

    def _pair(self, old: int, new: int) -> None:
        if old not in self.pairs and new not in self._taken:
            self.pairs[old] = new
            self._taken.add(new)

    def _pair_by_content(self, old: Sequence[str], landmarks: Sequence[tuple[int, int]]) -> None:
        """A part that is mostly lines like no other is where those lines are, whatever its heading has become."""
        shared = Counter(
            (self.old_numbers[old_line], self.new_numbers[new_line])
            for old_line, new_line in landmarks
        )
        sizes = Counter(
            number for number, line in zip(self.old_numbers, old, strict=True) if line.strip()
        )
        for (old_index, new_index), count in shared.most_common():
            if 2 * count > sizes[old_index]:
                self._pair(old_index, new_index)

    def _pair_by_titles(
        self, old: Sequence[tuple[str, ...]], new: Sequence[tuple[str, ...]]
    ) -> None:
        """A title that repeats, such as "Errors", is told apart by as many of the titles above it as it takes."""
        in_both = {path[-1:] for path in old} & {path[-1:] for path in new}
        for depth in range(1, _DEEPEST + 1):
            for old_index, new_index in unique_pairs(
                [path[-depth:] for path in old], [path[-depth:] for path in new]
            ):
                old_parent = old[old_index][:-depth][-1:]
                new_parent = new[new_index][:-depth][-1:]
                parents = {old_parent, new_parent} - {()}
                # Under another heading that was there all along, it is that heading's section of the same name.
                if len(parents) < 2 or not parents & in_both:
                    self._pair(old_index, new_index)

    def _pair_by_position(self, old_signposts: list[str], new_signposts: list[str]) -> None:
        """Between two known parts, the others pair in order if their titles are the same, or one title has grown."""
        known = longest_in_order(sorted(self.pairs.items()))
        bounds = [(-1, -1), *known, (len(self.old_parts), len(self.new_parts))]
        for (old_start, new_start), (old_end, new_end) in pairwise(bounds):
            old = [part.path[-1:] for part in self.old_parts[old_start + 1 : old_end]]
            new = [part.path[-1:] for part in self.new_parts[new_start + 1 : new_end]]
            if old == new:
                for step in range(1, len(old) + 1):
                    if old_signposts[old_start + step] == new_signposts[new_start + step]:
                        self._pair(old_start + step, new_start + step)
            elif len(old) == len(new) == 1 and _is_reworded("".join(old[0]), "".join(new[0])):
                self._pair(old_start + 1, new_start + 1)


def _is_reworded(old: str, new: str) -> bool:
    old_words = set(split_number(old)[1].casefold().split())
    new_words = set(split_number(new)[1].casefold().split())
    return bool(old_words and new_words) and (old_words <= new_words or new_words <= old_words)


def _unnumbered(paths: Sequence[tuple[str, ...]]) -> list[tuple[str, ...]]:
    return [tuple(split_number(title)[1] or title for title in path) for path in paths]


def _signposts(lines: Sequence[str], parts: Sequence[Part], labels: Counter[str]) -> list[str]:
    """For each part, the last label above it that is like no other. That line may be a heading in all but markup."""
    signposts = []
    last = ""
    for part in parts:
        signposts.append(last)
        for label in map(label_of, lines[part.start : part.end]):
            if label and labels[label] == 1:
                last = label
    return signposts
