"""Holds the tree of a document's headings, apart from where in the text they stand."""

from collections import defaultdict
from functools import cached_property, lru_cache

from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.parsing.numbers import split_number

PREAMBLE = "Preamble"
"""What the text before the first heading is called."""

TitlePath = tuple[str, ...]
"""The titles of a section's ancestors, outermost first, and then its own."""


class Outline:
    """Knows the headings of a document and how they nest. Most fixes change none of that.

    Versions with the same headings share one outline, and so whatever has been looked up in it.
    A section is known here by its index, and the preamble is section 0. Each of several documents
    has a preamble of its own, which like that one has level 0 and no subsections.
    """

    def __init__(self, levels: tuple[int, ...], headings: tuple[str, ...], syntax: Syntax) -> None:
        self.syntax = syntax
        """The markup in which the headings were typed, and so may be cited."""
        self.levels = (0, *levels)
        self.headings = (PREAMBLE, *headings)
        numbered = [split_number(heading) for heading in self.headings]
        self.numbers = [number for number, _ in numbered]
        self.titles = [title for _, title in numbered]
        self.parents: list[int | None] = [None]
        self.ends = [len(self.levels) for _ in self.levels]
        """For each section, the first later one that is not inside it."""
        self.ends[0] = 1
        enclosing: list[int] = []
        for index, level in enumerate(levels, 1):
            while enclosing and self.levels[enclosing[-1]] >= level:
                self.ends[enclosing.pop()] = index
            self.parents.append(enclosing[-1] if enclosing else None)
            if level == 0:
                self.ends[index] = index + 1
            else:
                enclosing.append(index)

    def lineage(self, index: int) -> list[int]:
        """Return a section's ancestors, outermost first, and then the section itself."""
        chain = [index]
        while (parent := self.parents[chain[0]]) is not None:
            chain.insert(0, parent)
        return chain

    @cached_property
    def paths(self) -> list[TitlePath]:
        """Return the path of titles that leads to each section."""
        paths: list[TitlePath] = []
        for title, parent in zip(self.titles, self.parents, strict=True):
            above = () if parent is None else paths[parent]
            paths.append((*above, title))
        return paths

    @cached_property
    def by_path(self) -> dict[TitlePath, list[int]]:
        """Return the sections that each path leads to, leaving out the preamble."""
        sections = defaultdict(list)
        for index, path in enumerate(self.paths[1:], 1):
            sections[path].append(index)
        return dict(sections)

    @cached_property
    def by_title(self) -> dict[str, list[int]]:
        """Return the sections that have each title, leaving out the preamble."""
        sections = defaultdict(list)
        for index, title in enumerate(self.titles[1:], 1):
            sections[title].append(index)
        return dict(sections)


@lru_cache(maxsize=8)
def outline_of(levels: tuple[int, ...], headings: tuple[str, ...], syntax: Syntax) -> Outline:
    """Return the outline for these headings, which is the same object for recent versions."""
    return Outline(levels, headings, syntax)
