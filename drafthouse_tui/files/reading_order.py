"""Knows the order in which the documents of each kind of folder are read.

It imports nothing heavy, because it runs before the first frame.
"""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

_DIGITS = re.compile(r"([0-9]+)")


@dataclass(frozen=True)
class Family:
    """Describes one kind of folder."""

    name: str
    order: tuple[str, ...]
    """Patterns for the documents' names, in reading order. "*" stands for all the others."""

    def place_of(self, name: str) -> tuple[int, list[str | int]]:
        """Return the key that sorts the names of such a folder's documents into reading order."""
        name = name.casefold()
        patterns = [pattern for pattern in self.order if pattern != "*"]
        matches = [pattern for pattern in patterns if fnmatchcase(name, pattern)]
        return self.order.index(matches[0] if matches else "*"), _natural_key(name)


PLAIN = Family("folder", ("readme", "readme.*", "*"))
KEP = Family("KEP folder", ("readme.md", "kep.yaml", "*"))
KIRO = Family("Kiro spec", ("requirements.md", "bugfix.md", "design.md", "*", "tasks.md"))
OPENSPEC = Family(
    "OpenSpec change", ("proposal.md", "specs/*", "design.md", "*", "tasks.md", ".openspec.yaml")
)
SPEC_KIT = Family(
    "spec-kit feature",
    (
        *("spec.md", "checklists/*", "plan.md", "research.md", "data-model.md", "quickstart.md"),
        *("contracts/*", "*", "tasks.md"),
    ),
)


def likely_first_document(folder: Path) -> Path | None:
    """Guess a folder's first document from its names alone, to show while the rest is read."""
    paths = {path.name.casefold(): path for path in folder.glob("[!.]*.md")}
    for family in (OPENSPEC, KIRO, SPEC_KIT):
        if family.order[0] in paths:
            return paths[family.order[0]]
    if paths:
        return paths[min(paths, key=PLAIN.place_of)]
    nested = {path.relative_to(folder).as_posix(): path for path in folder.glob("[!.]*/[!.]*.md")}
    return nested[min(nested, key=PLAIN.place_of)] if nested else None


def _natural_key(name: str) -> list[str | int]:
    """Return a key that puts "2.md" before "10.md"."""
    # The pieces alternate, so a number is only ever compared with a number.
    pieces = _DIGITS.split(name)
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]
