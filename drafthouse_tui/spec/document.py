"""One version of a spec: its lines, blocks and sections."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from drafthouse_tui.spec.blocks import Block, BlockKind, Chunk, Syntax
from drafthouse_tui.spec.markdown import parse_markdown
from drafthouse_tui.spec.markup import parse_asciidoc, parse_rst
from drafthouse_tui.text import split_lines

PREAMBLE = "Preamble"

SECTION_NUMBER = r"\d{1,3}(?:\.\d+)+|[A-Z](?:\.\d+)+|\d{1,2}"
_NUMBERED = re.compile(
    rf"(?P<sign>§\s*|[Ss]ection\s+)?(?P<number>{SECTION_NUMBER})(?P<stop>[.):]?)(?:\s+[-–—:]?\s*|$)"
)


class Span(NamedTuple):
    """Character offsets; `end` is one past the last."""

    start: int
    end: int


@dataclass(frozen=True)
class Section:
    heading: str
    """As it reads, number included."""
    number: str | None
    title: str
    level: int
    """0 for the preamble."""
    parent: int | None
    """Index in `Document.sections`."""
    start: int
    body_start: int
    own_end: int
    """The line where its first subsection starts, or `end`."""
    end: int


class Document:
    """All but the chunks is worked out on first use, since showing a version needs none of it."""

    def __init__(self, text: str, syntax: Syntax) -> None:
        self.text = text
        self.syntax = syntax
        if syntax is Syntax.MARKDOWN:
            self.chunks = parse_markdown(text)
        else:
            self.chunks = [
                Chunk(
                    text,
                    len(self.lines),
                    (parse_rst if syntax is Syntax.RST else parse_asciidoc)(self.lines),
                )
            ]

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        first_lines = accumulate((chunk.lines for chunk in self.chunks), initial=0)
        return tuple(
            block.moved(line)
            for chunk, line in zip(self.chunks, first_lines, strict=False)
            for block in chunk.blocks
        )

    @cached_property
    def link_labels(self) -> frozenset[str]:
        return frozenset(label for chunk in self.chunks for label in chunk.link_labels)

    @cached_property
    def sections(self) -> tuple[Section, ...]:
        """In order. The first is always the preamble, which may be empty."""
        headings = [block for block in self.blocks if block.kind is BlockKind.HEADING]
        starts = [*(heading.start for heading in headings), len(self.lines)]
        ends = [len(self.lines)] * len(headings)
        parents: list[int | None] = []
        enclosing: list[int] = []
        for index, heading in enumerate(headings):
            while enclosing and headings[enclosing[-1]].level >= heading.level:
                ends[enclosing.pop()] = heading.start
            parents.append(enclosing[-1] + 1 if enclosing else None)
            enclosing.append(index)
        return (
            Section(PREAMBLE, None, PREAMBLE, 0, None, 0, 0, starts[0], starts[0]),
            *(
                Section(
                    head.title,
                    *split_number(head.title),
                    head.level,
                    parent,
                    head.start,
                    head.end,
                    own_end,
                    end,
                )
                for head, parent, own_end, end in zip(
                    headings, parents, starts[1:], ends, strict=True
                )
            ),
        )

    @cached_property
    def _offsets(self) -> list[int]:
        return [0, *accumulate(map(len, self.lines))]

    def span(self, start_line: int, end_line: int) -> Span:
        return Span(self._offsets[start_line], self._offsets[end_line])

    def source(self, start_line: int, end_line: int) -> str:
        return "".join(self.lines[start_line:end_line])

    def line_at(self, offset: int) -> int:
        return max(0, min(bisect_right(self._offsets, offset), len(self.lines)) - 1)

    def section_at(self, line: int) -> Section:
        """The innermost section that holds this line."""
        return self.sections[
            bisect_right(self.sections, line, key=lambda section: section.start) - 1
        ]

    def block_index_of(self, offset: int) -> int:
        """The block that holds this character, or the one before a character that is in none."""
        return max(
            0, bisect_right(self.blocks, self.line_at(offset), key=lambda block: block.start) - 1
        )

    def blocks_in(self, start_line: int, end_line: int) -> tuple[Block, ...]:
        first, last = (
            bisect_right(self.blocks, n - 1, key=lambda block: block.start)
            for n in (start_line, end_line)
        )
        return self.blocks[first:last]

    def lineage(self, section: Section) -> list[Section]:
        """The section's ancestors, outermost first, and then itself."""
        chain = [section]
        while (parent := chain[0].parent) is not None:
            chain.insert(0, self.sections[parent])
        return chain


@lru_cache(maxsize=8)
def read_document(text: str, syntax: Syntax = Syntax.MARKDOWN) -> Document:
    return Document(text, syntax)


def split_number(heading: str) -> tuple[str | None, str]:
    match = _NUMBERED.match(heading)
    if match is None:
        return None, heading
    title = heading[match.end() :]
    # In "30 second timeout" and "1.5 s budget" the number is what the heading says, not where it stands.
    if (
        title[:1].islower()
        and not (match["sign"] or match["stop"])
        and _reads_as_quantity(match["number"], title)
    ):
        return None, heading
    return match["number"], title


def _reads_as_quantity(number: str, title: str) -> bool:
    return "." not in number or bool(re.match(r"(m?s|x|seconds?|minutes?|hours?|days?)\b", title))
