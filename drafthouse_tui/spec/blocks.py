"""Holds the top-level pieces of a document, whatever its markup."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import cached_property
from itertools import accumulate
from pathlib import PurePath
from typing import NamedTuple

from drafthouse_tui.text import split_lines

Definitions = frozenset[tuple[str, str]]
"""The label of each of Markdown's link definitions, in upper case, with its address."""
NO_DEFINITIONS: Definitions = frozenset()


class Syntax(StrEnum):
    """Names the markup languages that a spec can be written in."""

    MARKDOWN = "markdown"
    MDX = "mdx"
    RST = "rst"
    ASCIIDOC = "asciidoc"
    PLAIN = "plain"
    """Text with no markup, such as an RFC."""
    TEXT = "text"
    """What a name such as `design.txt` says: any of the above, as only the text can tell."""
    VERBATIM = "verbatim"
    """Code or data beside the prose, such as `kep.yaml`. It has no sections."""

    @classmethod
    def of(cls, file_name: str) -> "Syntax":
        """Return the syntax that a file's suffix stands for. An unknown suffix means Markdown."""
        return _BY_SUFFIX.get(PurePath(file_name).suffix.lower(), cls.MARKDOWN)

    @classmethod
    def among_several(cls, file_name: str) -> "Syntax":
        """Return the syntax of one of several documents. An unknown suffix means code or data."""
        return _BY_SUFFIX.get(PurePath(file_name).suffix.lower(), cls.VERBATIM)

    @property
    def is_markdown(self) -> bool:
        """Say whether it is Markdown, in any dialect."""
        return self in (Syntax.MARKDOWN, Syntax.MDX)


_BY_SUFFIX = {
    **dict.fromkeys((".md", ".markdown", ".mdc"), Syntax.MARKDOWN),
    **dict.fromkeys((".rst", ".rest"), Syntax.RST),
    **dict.fromkeys((".adoc", ".asciidoc", ".asc"), Syntax.ASCIIDOC),
    **dict.fromkeys(("", ".txt"), Syntax.TEXT),
    ".mdx": Syntax.MDX,
}


class BlockKind(Enum):
    """Says what a block is, as far as reviewing it goes. Tables and quotes count as prose."""

    HEADING = auto()
    PROSE = auto()
    LIST_ITEM = auto()
    CODE = auto()
    COMMENT = auto()
    METADATA = auto()
    """Front matter, link definitions, and directives with no prose of their own."""


class Block(NamedTuple):
    """Describes one top-level piece: a heading, a paragraph, an item with all that it nests."""

    kind: BlockKind
    start: int
    """First line, counted from 0."""
    end: int
    """One past the last line."""
    level: int = 0
    """A heading's depth, from 1. The line that names one of several documents has 0.

    In AsciiDoc, where every item is a block, it is also how many lists an item's own lies within.
    """
    title: str = ""
    """A heading's text as it reads."""
    ordinal: int | None = None
    """The number that an item of an ordered list is shown with."""
    nested_code: tuple[tuple[int, int], ...] = ()
    """Line ranges, from `start`, of code inside a list item or a quote."""

    @property
    def names_a_file(self) -> bool:
        """Say whether it is the line that starts one of several documents, named in `title`."""
        return self.kind is BlockKind.HEADING and self.level == 0

    def moved(self, lines: int) -> "Block":
        """Return the same block, this many lines further down."""
        return Block(self.kind, self.start + lines, self.end + lines, *self[3:])


@dataclass(frozen=True, eq=False)
class Chunk:
    """Holds a stretch of a document that can be parsed alone, usually one section's own text.

    Versions of a spec share the chunks that they have in common, so whatever is worked out for a
    chunk is worked out once.
    """

    text: str
    lines: int
    """How many lines `text` has."""
    blocks: tuple[Block, ...]
    """Their lines are counted from the start of the chunk."""
    definitions: Definitions = NO_DEFINITIONS
    ends_cleanly: bool = True
    """False if a fence or the like is still open, so that a heading after it is no heading."""
    heading_styles: tuple[str, ...] = ()
    """In reStructuredText, the styles met from the top of the document to the chunk's end."""

    @cached_property
    def line_texts(self) -> list[str]:
        """Return its lines, with their ends."""
        return split_lines(self.text)

    @cached_property
    def line_offsets(self) -> list[int]:
        """Return where each line starts in `text`, and lastly the length of `text`."""
        return [0, *accumulate(map(len, self.line_texts))]

    @cached_property
    def headings(self) -> tuple[Block, ...]:
        """Return those of its blocks that are headings."""
        return tuple(block for block in self.blocks if block.kind is BlockKind.HEADING)
