"""Holds one version of a spec: its lines, blocks and sections."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, chain, pairwise
from operator import attrgetter
from typing import NamedTuple
from weakref import WeakValueDictionary

from drafthouse_tui.spec.blocks import Block, Chunk, Definitions, Syntax
from drafthouse_tui.spec.joined import ONLY_DOCUMENT, is_joined, named_texts
from drafthouse_tui.spec.parsing.asciidoc import parse_asciidoc
from drafthouse_tui.spec.parsing.guessing import guessed_syntax
from drafthouse_tui.spec.parsing.markdown import parse_markdown, parse_mdx
from drafthouse_tui.spec.parsing.numbers import SECTION_NUMBER, split_number
from drafthouse_tui.spec.parsing.outline import PREAMBLE, Outline, outline_of
from drafthouse_tui.spec.parsing.plain import parse_plain
from drafthouse_tui.spec.parsing.rst import parse_rst
from drafthouse_tui.spec.parsing.verbatim import name_chunk, parse_verbatim
from drafthouse_tui.spec.reading.nodes import Reading
from drafthouse_tui.spec.reading.read import read_block
from drafthouse_tui.spec.spans import Span

__all__ = [
    "PREAMBLE",
    "SECTION_NUMBER",
    "Document",
    "File",
    "Section",
    "Span",
    "read_document",
    "split_number",
]

_PARSERS = {
    Syntax.MARKDOWN: parse_markdown,
    Syntax.MDX: parse_mdx,
    Syntax.PLAIN: parse_plain,
    Syntax.RST: parse_rst,
    Syntax.ASCIIDOC: parse_asciidoc,
    Syntax.VERBATIM: parse_verbatim,
}
_start_of = attrgetter("start")
_line_of = attrgetter("line")


@dataclass(frozen=True)
class Section:
    """Describes a heading and all that stands under it. Lines are counted from 0."""

    heading: str
    """As it reads, number included."""
    number: str | None
    title: str
    level: int
    """0 for a preamble. Among several documents, its heading is then the document's name."""
    parent: int | None
    """Index in `Document.sections`."""
    start: int
    body_start: int
    own_end: int
    """The line where its first subsection starts, or `end`."""
    end: int


class File(NamedTuple):
    """Holds one of a spec's documents as it reads alone, and where it stands in the whole."""

    name: str
    """Its path within the design. It is empty where the spec is a single file."""
    document: "Document"
    offset: int = 0
    """Where its text starts in the whole."""
    line: int = 0
    """The line of the whole on which its text starts."""

    @property
    def span(self) -> Span:
        """Return where its text stands in the whole."""
        return Span(self.offset, self.offset + len(self.document.text))

    def holds(self, span: Span) -> bool:
        """Say whether a stretch of the whole lies within its text."""
        return self.offset <= span.start and span.end <= self.span.end

    def qualified(self, location: str) -> str:
        """Return one of its own locations as the whole knows it, such as "design.md > Retries"."""
        if self.name and location == PREAMBLE and self.document.syntax is Syntax.VERBATIM:
            # Code and data have no sections.
            return self.name
        return " > ".join(part for part in (self.name, location) if part)


class Document:
    """Answers questions about one version of a spec. It never changes, so threads may share it.

    A new version parses only the chunks that are new, and works out the rest on first use.
    `blocks` and `sections` build an object for everything in the text. Code that runs for every
    fix or point asks for the few that it needs, with `blocks_in`, `section` or `section_at`.

    The text may be several documents, joined. Lines, offsets and sections then run on through them
    all, and `files` gives each by itself, in its own syntax.
    """

    def __init__(self, text: str, syntax: Syntax) -> None:
        self.text = text
        self.syntax = syntax
        """What the file's name says. The next version of the text is read with this too."""
        self.is_joined = is_joined(text)
        self.read_as = (
            guessed_syntax(text) if syntax is Syntax.TEXT and not self.is_joined else syntax
        )
        """What it is read as."""
        self._files: list[File] = []
        self.chunks = self._read_files() if self.is_joined else _PARSERS[self.read_as](text)

    # Files

    def _read_files(self) -> list[Chunk]:
        """Read each of the joined documents, and return the chunks of them all."""
        chunks = []
        offset = 0
        line = 0
        for name, text in named_texts(self.text):
            document = _shared_document(text, Syntax.among_several(name))
            chunks.append(name_chunk(name))
            file = File(name, document, offset + len(chunks[-1].text), line + 1)
            self._files.append(file)
            if text:
                chunks += document.chunks
            offset = file.span.end
            line = file.line + document.line_count
        return chunks

    @property
    def files(self) -> Sequence[File]:
        """Return its documents, in order. A spec that is a single file has one, with no name."""
        return self._files or [File(ONLY_DOCUMENT, self)]

    def file_at(self, line: int) -> File:
        """Return the document that holds this line, or that this line names."""
        files = self.files
        index = bisect_right(files, line + 1, key=_line_of) - 1
        return files[max(0, index)]

    def file_holding(self, offset: int) -> File:
        """Return the document that holds this character."""
        return self.file_at(self.line_at(offset))

    def file_named(self, name: str) -> File | None:
        """Return the document with exactly this name, if there is one."""
        return next((file for file in self.files if file.name == name), None)

    def first_section_of(self, file: File) -> int:
        """Return the index in `sections` of one document's preamble. Its other sections follow."""
        return self._section_index_at(file.line - 1) if self.is_joined else 0

    # Lines and offsets

    @cached_property
    def lines(self) -> list[str]:
        """Return the lines of the text, with their ends."""
        lines = list(chain.from_iterable(chunk.line_texts for chunk in self.chunks))
        if not self.text:
            return []
        if not self.text.endswith("\n"):
            lines[-1] = lines[-1].removesuffix("\n")
        return lines

    @cached_property
    def _chunk_lines(self) -> list[int]:
        """Return the line on which each chunk starts, and lastly the number of lines."""
        return [0, *accumulate([chunk.lines for chunk in self.chunks])]

    @cached_property
    def chunk_offsets(self) -> list[int]:
        """Return where each chunk starts, and lastly where the last one ends."""
        return [0, *accumulate([len(chunk.text) for chunk in self.chunks])]

    @property
    def line_count(self) -> int:
        """Return how many lines the text has."""
        return self._chunk_lines[-1] if self.text else 0

    def _offset_of(self, line: int) -> int:
        if line >= self.line_count:
            return len(self.text)
        index = bisect_right(self._chunk_lines, line) - 1
        within = self.chunks[index].line_offsets[line - self._chunk_lines[index]]
        return self.chunk_offsets[index] + within

    def span(self, start_line: int, end_line: int) -> Span:
        """Return the offsets of the lines from `start_line` up to `end_line`."""
        return Span(self._offset_of(start_line), self._offset_of(end_line))

    def source(self, start_line: int, end_line: int) -> str:
        """Return the text of the lines from `start_line` up to `end_line`."""
        return "".join(self.lines[start_line:end_line])

    def line_at(self, offset: int) -> int:
        """Return the line that holds this character, or the nearest if it is outside the text."""
        offset = min(offset, len(self.text) - 1)
        if offset <= 0:
            return 0
        index = bisect_right(self.chunk_offsets, offset) - 1
        within = offset - self.chunk_offsets[index]
        return self._chunk_lines[index] + bisect_right(self.chunks[index].line_offsets, within) - 1

    def rest_of_line(self, offset: int) -> str:
        """Return the text from this offset to the end of its line, without the line break."""
        end = self.text.find("\n", offset)
        return self.text[offset:] if end < 0 else self.text[offset:end]

    def line_up_to(self, offset: int) -> str:
        """Return the text from the start of this character's line up to the character."""
        return self.text[self._offset_of(self.line_at(offset)) : offset]

    # Blocks

    def chunks_in(self, start_line: int, end_line: int) -> Iterator[tuple[int, Chunk]]:
        """Yield each chunk that holds any of these lines, with the line on which it starts."""
        first = max(0, bisect_right(self._chunk_lines, start_line) - 1)
        end = min(bisect_left(self._chunk_lines, end_line), len(self.chunks))
        for index in range(first, end):
            yield self._chunk_lines[index], self.chunks[index]

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        """Return every block, in order."""
        return self.blocks_in(0, self.line_count)

    def blocks_in(self, start_line: int, end_line: int) -> tuple[Block, ...]:
        """Return the blocks that start on the lines from `start_line` up to `end_line`."""
        blocks: list[Block] = []
        for top, chunk in self.chunks_in(start_line, end_line):
            first = bisect_left(chunk.blocks, start_line - top, key=_start_of)
            end = bisect_left(chunk.blocks, end_line - top, key=_start_of)
            blocks += [block.moved(top) for block in chunk.blocks[first:end]]
        return tuple(blocks)

    def block_at(self, line: int) -> Block | None:
        """Return the block that holds this line. A line between blocks has none."""
        for top, chunk in self.chunks_in(line, line + 1):
            index = bisect_right(chunk.blocks, line - top, key=_start_of) - 1
            if index >= 0 and line - top < chunk.blocks[index].end:
                return chunk.blocks[index].moved(top)
        return None

    def block_index_of(self, offset: int) -> int:
        """Return the index of the block that holds this character, or else of the one before."""
        return max(0, bisect_right(self.blocks, self.line_at(offset), key=_start_of) - 1)

    @cached_property
    def definitions(self) -> Definitions:
        """Return its link definitions. Of two with the same label, the first counts."""
        latest_first = [each for chunk in reversed(self.chunks) for each in chunk.definitions]
        return frozenset(dict(latest_first).items())

    def reading_of(self, block: Block) -> Reading:
        """Return how one of its blocks reads. The offsets are counted from the block's start."""
        start, end = self.span(block.start, block.end)
        source = block.title if block.names_a_file else self.text[start:end]
        document = self.file_at(block.start).document
        syntax = Syntax.VERBATIM if block.names_a_file else document.read_as
        return read_block(source, block, syntax, document.definitions)

    # Sections

    @cached_property
    def _headings(self) -> list[Block]:
        """Return every heading. Its lines are still counted from the start of its chunk."""
        return [heading for chunk in self.chunks for heading in chunk.headings]

    @cached_property
    def _section_starts(self) -> list[int]:
        """Return the line on which each section starts, and lastly the number of lines."""
        placed = zip(self._chunk_lines, self.chunks, strict=False)
        starts = [top + heading.start for top, chunk in placed for heading in chunk.headings]
        return [0, *starts, self.line_count]

    @cached_property
    def outline(self) -> Outline:
        """Return the tree of headings, whose indexes are those of `sections`."""
        levels = [heading.level for heading in self._headings]
        titles = [heading.title for heading in self._headings]
        return outline_of(tuple(levels), tuple(titles), self.read_as)

    @cached_property
    def sections(self) -> tuple[Section, ...]:
        """Return every section, in order. The first is the preamble, which may be empty."""
        return tuple(self.section(index) for index in range(len(self.outline.headings)))

    def section(self, index: int) -> Section:
        """Return `sections[index]` without building the others."""
        outline = self.outline
        starts = self._section_starts
        body_start = starts[index]
        if index > 0:
            heading = self._headings[index - 1]
            body_start += heading.end - heading.start
        return Section(
            heading=outline.headings[index],
            number=outline.numbers[index],
            title=outline.titles[index],
            level=outline.levels[index],
            parent=outline.parents[index],
            start=starts[index],
            body_start=body_start,
            own_end=starts[index + 1],
            end=starts[outline.ends[index]],
        )

    def index_of(self, section: Section) -> int:
        """Return where one of this document's sections stands in `sections`."""
        return 0 if section.body_start == 0 else self._section_index_at(section.start)

    def section_at(self, line: int) -> Section:
        """Return the innermost section that holds this line."""
        return self.section(self._section_index_at(line))

    def _section_index_at(self, line: int) -> int:
        starts = self._section_starts
        return bisect_right(starts, line, lo=1, hi=len(starts) - 1) - 1

    def lineage(self, section: Section) -> list[Section]:
        """Return the section's ancestors, outermost first, and then itself."""
        if section.parent is None:
            return [section]
        ancestors = self.outline.lineage(section.parent)
        return [*map(self.section, ancestors), section]

    @cached_property
    def own_texts(self) -> list[str]:
        """Return the text of each section, without that of its subsections."""
        starts = [0]
        for offset, chunk in zip(self.chunk_offsets, self.chunks, strict=False):
            for heading in chunk.headings:
                starts.append(offset + chunk.line_offsets[heading.start])
        return [self.text[start:end] for start, end in pairwise([*starts, len(self.text)])]


# Versions of a design share the documents that have not changed, for as long as one holds them.
_shared_documents: WeakValueDictionary[tuple[str, Syntax], Document] = WeakValueDictionary()


def _shared_document(text: str, syntax: Syntax) -> Document:
    document = _shared_documents.get((text, syntax))
    if document is None:
        document = Document(text, syntax)
        _shared_documents[text, syntax] = document
    return document


@lru_cache(maxsize=8)
def read_document(text: str, syntax: Syntax = Syntax.MARKDOWN) -> Document:
    """Return the document for a text. One of the last few that were read is not read again."""
    return Document(text, syntax)
