"""The top-level pieces of a document, whatever its markup."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from pathlib import PurePath
from typing import NamedTuple


class Syntax(StrEnum):
    MARKDOWN = "markdown"
    RST = "rst"
    ASCIIDOC = "asciidoc"

    @classmethod
    def of(cls, file_name: str) -> "Syntax":
        suffix = PurePath(file_name).suffix.lower()
        if suffix in (".rst", ".rest"):
            return cls.RST
        return cls.ASCIIDOC if suffix in (".adoc", ".asciidoc", ".asc") else cls.MARKDOWN


class BlockKind(Enum):
    HEADING = auto()
    PROSE = auto()
    LIST_ITEM = auto()
    CODE = auto()
    COMMENT = auto()
    METADATA = auto()
    """Front matter, and directives with no prose of their own."""


class Block(NamedTuple):
    kind: BlockKind
    start: int
    """First line, counted from 0."""
    end: int
    """One past the last line."""
    level: int = 0
    title: str = ""
    ordinal: int | None = None
    """The number that an item of an ordered list is shown with."""
    nested_code: tuple[tuple[int, int], ...] = ()
    """Line ranges, from `start`, of code inside a list item or a quote."""

    def moved(self, lines: int) -> "Block":
        return Block(self.kind, self.start + lines, self.end + lines, *self[3:])


@dataclass(frozen=True, eq=False)
class Chunk:
    """A stretch of a document that can be parsed alone. It is the same object in every version that has its text."""

    text: str
    lines: int
    blocks: tuple[Block, ...]
    """Their lines are counted from the start of the chunk."""
    link_labels: frozenset[str] = frozenset()
    """Of its link reference definitions, in upper case."""
