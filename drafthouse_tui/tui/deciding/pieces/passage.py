"""Makes the excerpts of the spec that a dialog shows for a point or a selected passage."""

from dataclasses import dataclass, replace

from drafthouse_tui.spec.blocks import BlockKind, Syntax
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, highlighted_row, styled, wrapped
from drafthouse_tui.tui.render.spec import SpecPiece
from drafthouse_tui.tui.render.spec_pieces import SpecPieces
from drafthouse_tui.tui.themes import Palette, Tone

_PASSAGES_SHOWN = 4
_EXCERPT_ROWS = 8
_ROWS_ABOVE_PASSAGE = 2


@dataclass(frozen=True)
class _Excerpt(Piece):
    """Shows only the rows of a block around its passage, so the agents' words stay in sight."""

    block: SpecPiece

    def render(self, width: int, palette: Palette) -> list[Row]:
        rows = self.block.render(width, palette)
        wanted_start = highlighted_row(rows, palette) - _ROWS_ABOVE_PASSAGE
        start = max(0, min(wanted_start, len(rows) - _EXCERPT_ROWS))
        end = start + _EXCERPT_ROWS
        ellipsis = wrapped(styled(("⋮", palette.muted)), width)
        excerpt = rows[start:end]
        if start > 0:
            excerpt = ellipsis + excerpt
        if end < len(rows):
            excerpt += ellipsis
        return excerpt


def passage_pieces(document: Document, spans: list[Span]) -> list[Piece]:
    """Return an excerpt of the spec for each of the first few passages, under its place."""
    pages = SpecPieces(document, spans)
    if not pages:
        return []
    starts: dict[int, int] = {}
    for span in spans:
        starts.setdefault(pages.index_of(span.start), span.start)
    pieces: list[Piece] = []
    for index in list(starts)[:_PASSAGES_SHOWN]:
        pieces.append(
            Caption(_place_words(pages, index, starts[index]), Tone.PRIMARY, bold=True, gap=True)
        )
        # An omission is marked on a heading, and what is worth reading is the text under that.
        if pages[index].block.kind is BlockKind.HEADING:
            index += 1
        if index < len(pages) and pages[index].block.kind is not BlockKind.HEADING:
            pieces.append(_Excerpt(replace(pages[index], gap=False)))
    return pieces


def _place_words(pages: SpecPieces, index: int, quoted_at: int) -> str:
    """Return a piece's document, and its section and line within that."""
    file = pages.file_of(index)
    name = one_line(file.name) or "Spec"
    if pages.is_banner(index):
        return name
    if file.document.syntax is Syntax.VERBATIM:
        return f"{name}, line {file.document.line_at(quoted_at - file.offset) + 1}"
    line = file.document.line_at(pages.span(index).start - file.offset)
    return f"{name}  {file.document.section_at(line).heading}, line {line + 1}"
