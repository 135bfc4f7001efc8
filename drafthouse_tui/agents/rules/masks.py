"""Blanks out what a chunk's reading does not give as prose. Every character keeps its offset."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from drafthouse_tui.spec.blocks import Block, BlockKind, Chunk, Definitions, Syntax
from drafthouse_tui.spec.reading.nodes import NOT_PROSE, Kind, Link, Look, Node, Reading, every_node
from drafthouse_tui.spec.reading.read import read_block
from drafthouse_tui.spec.spans import Span
from drafthouse_tui.text import split_lines

HIDDEN = "\0"
"""Stands in for each character that is blanked out."""

_ANY_BUT_NEWLINE = re.compile(r"[^\n]")
# With none of these, a block is prose from end to end in every markup, and need not be read.
_MAY_HOLD_MORE = re.compile(r"[`<\[${%&|]|::|\.\. |[!?=~+]{3}|\+\w|//")
_BARE_ADDRESS = re.compile(r"\b[a-z]{2,12}://[^\s>)]+")
# The checks take these for the end of a sentence.
_BARE_TAG = re.compile(r"</?[a-z]+>")
_DIRECTIVE_FENCE = re.compile(r"[\s>]*(?:```+|~~~+)\s*\{")
_DEFINITION = re.compile(r" {0,3}\[")


class Masked(NamedTuple):
    """Holds some text as the checks read it."""

    markup: str
    """Without code and comments. Links still have their addresses here."""
    text: str
    """The prose alone."""
    links: tuple[Link, ...] = ()


_masked_chunks: WeakKeyDictionary[Chunk, tuple[Definitions, Masked]] = WeakKeyDictionary()


def masked(chunk: Chunk, syntax: Syntax, definitions: Definitions) -> Masked:
    """Return a chunk as the checks read it. Versions that share it share this work."""
    if chunk not in _masked_chunks or _masked_chunks[chunk][0] != definitions:
        pieces = []
        done = 0
        for block in chunk.blocks:
            start = chunk.line_offsets[block.start]
            between = chunk.text[done:start]
            done = chunk.line_offsets[block.end]
            pieces.append(Masked(between, between))
            pieces.append(_masked_block(chunk.text[start:done], block, syntax, definitions))
        pieces.append(Masked(chunk.text[done:], chunk.text[done:]))
        _masked_chunks[chunk] = (definitions, one_after_another(pieces))
    return _masked_chunks[chunk][1]


def one_after_another(pieces: list[Masked]) -> Masked:
    """Return some texts as one."""
    links = []
    offset = 0
    for piece in pieces:
        links += [link.moved(offset) for link in piece.links]
        offset += len(piece.text)
    markup = "".join(piece.markup for piece in pieces)
    return Masked(markup, "".join(piece.text for piece in pieces), tuple(links))


def _masked_block(source: str, block: Block, syntax: Syntax, definitions: Definitions) -> Masked:
    if block.kind is BlockKind.METADATA and syntax.is_markdown and _DEFINITION.match(source):
        return Masked(source, _hide(source))
    is_code = block.kind is BlockKind.CODE and not _DIRECTIVE_FENCE.match(source)
    if is_code and syntax in (Syntax.RST, Syntax.ASCIIDOC):
        cells = _short_cells(source, read_block(source, block, syntax))
        return Masked(cells, cells)
    if is_code or block.kind in (BlockKind.COMMENT, BlockKind.METADATA):
        return _all_hidden(source)
    markup = _without_nested_code(source, block)
    if not _MAY_HOLD_MORE.search(source):
        return Masked(markup, markup)
    reading = read_block(source, block, syntax, definitions)
    if not reading.is_understood:
        return _all_hidden(source)
    markup = _without(markup, _code_in(reading.nodes, source))
    not_prose = [*reading.unseen, *_quiet_in(reading.nodes)]
    text = _without(markup, [span for span in not_prose if not _BARE_TAG.fullmatch(source, *span)])
    text = _BARE_ADDRESS.sub(lambda address: _hide(address[0]), text)
    return Masked(markup, text, tuple(reading.links))


def _all_hidden(source: str) -> Masked:
    hidden = _hide(source)
    return Masked(hidden, hidden)


def _without_nested_code(source: str, block: Block) -> str:
    lines = split_lines(source)
    for start, end in block.nested_code:
        if start < len(lines) and not _DIRECTIVE_FENCE.match(lines[start]):
            lines[start:end] = map(_hide, lines[start:end])
    return "".join(lines)


def _short_cells(source: str, reading: Reading) -> str:
    """Return only those cells of a table that have one line. Longer ones are not in order."""
    characters = list(_hide(source))
    for cell in [node for node in every_node(reading.nodes) if node.kind is Kind.CELL]:
        runs = [run for node in every_node([cell]) for run in node.words]
        if not runs or "\n" in source[runs[0].start : runs[-1].end]:
            continue
        for run in runs:
            if not run.look & NOT_PROSE:
                characters[run.start : run.end] = source[run.start : run.end]
        for edge in (runs[0].start - 1, runs[-1].end):
            if characters[edge : edge + 1] == [HIDDEN]:
                characters[edge] = "|"
    return _BARE_ADDRESS.sub(lambda address: _hide(address[0]), "".join(characters))


def _code_in(nodes: Iterable[Node], source: str) -> list[Span]:
    """Return where code, maths and comments stand, with the backticks around them."""
    spans = []
    for node in every_node(nodes):
        for run in node.words:
            if Look.CODE in run.look or node.kind is Kind.COMMENT or run.text.startswith("<!--"):
                start = run.start
                end = run.end
                while start < end and source.endswith("`", 0, start):
                    start -= 1
                while start < end and source.startswith("`", end):
                    end += 1
                spans.append(Span(start, end))
    return spans


def _quiet_in(nodes: Iterable[Node]) -> list[Span]:
    """Return where images, unknown tags and the like stand. The checks need an item's mark."""
    return [
        Span(run.start, run.end)
        for node in every_node(nodes)
        for run in node.words
        if Look.QUIET in run.look and node.kind is not Kind.ITEM
    ]


def _without(text: str, spans: list[Span]) -> str:
    pieces = []
    done = 0
    for start, end in sorted(spans):
        start = max(start, done)
        end = max(end, done)
        pieces += [text[done:start], _hide(text[start:end])]
        done = end
    return "".join(pieces) + text[done:]


def _hide(text: str) -> str:
    return _ANY_BUT_NEWLINE.sub(HIDDEN, text)
