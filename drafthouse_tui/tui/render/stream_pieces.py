"""Holds the pieces of a reply that is still arriving. They look like the entries that it will be.

They are only for looking at: nothing in them has been checked or recorded.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field

from rich.style import Style
from rich.text import Text

from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.tui.render.details import proposed_edit_rows
from drafthouse_tui.tui.render.entries import SHORT_PRIORITY, indent_at
from drafthouse_tui.tui.render.rows import Piece, Row, hanging, indented, styled, with_code, wrapped
from drafthouse_tui.tui.themes import Palette, Tone
from drafthouse_tui.views.terms import ARRIVING

_CURSOR = "▍"


@dataclass(frozen=True)
class StreamPiece(Piece):
    """Shows one part of a streaming reply."""

    text: str
    cursor: bool = field(default=False, kw_only=True)
    """It is the part that is being written."""

    @property
    def key(self) -> Hashable:
        """Return the text, so that a view keeps its place when the cursor moves on."""
        return self.text

    def plain(self) -> str:
        """Return the text, for a search."""
        return self.text

    def _with_cursor(self, text: Text, palette: Palette) -> Text:
        return text.append_text(styled((_CURSOR, palette.primary))) if self.cursor else text


@dataclass(frozen=True)
class StreamHeading(StreamPiece):
    """Shows the heading of a move: a new point's title, or a verdict and whom it is on."""

    about: str = ""
    """The title of the point that it answers."""
    priority: Priority | None = None

    @property
    def starts_move(self) -> bool:
        """Return True, since each heading starts a move."""
        return True

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return a gap, and the heading after the mark of what is not yet recorded."""
        words = self._with_cursor(with_code(self.text, palette, palette.bold), palette)
        if self.priority:
            words.append(f" {SHORT_PRIORITY[self.priority]}", palette.priority(self.priority))
        rows = [[], *hanging(styled((f"{ARRIVING} ", palette.warning)), words, width)]
        if self.about:
            indent = indent_at(width)
            about = with_code(self.about, palette, palette.muted)
            rows += indented(wrapped(about, width - indent), indent)
        return rows


@dataclass(frozen=True)
class StreamLine(StreamPiece):
    """Shows one line under a heading."""

    tone: Tone = Tone.PLAIN
    italic: bool = False
    lead: str = ""
    """What stands in a column of its own to the left, such as an option's number."""

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return the line, indented as an entry's details are."""
        style = palette.tone(self.tone) + Style(italic=self.italic or None)
        lead = styled(" " * indent_at(width), (self.lead, palette.warning + palette.bold))
        return hanging(
            lead, self._with_cursor(with_code(self.text, palette, style), palette), width
        )


@dataclass(frozen=True)
class StreamThought(StreamPiece):
    """Shows one paragraph of a model's reasoning, or a heading within it."""

    is_heading: bool = False

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return the words muted, so that they cannot be taken for the reply."""
        style = palette.muted + Style(italic=True, bold=self.is_heading or None)
        words = self._with_cursor(with_code(self.text, palette, style), palette)
        rows = hanging(styled(" " * indent_at(width)), words, width)
        return [[], *rows] if self.is_heading else rows


@dataclass(frozen=True)
class StreamEdit(StreamPiece):
    """Shows briefly how an edit differs from the text that it replaces, which is `old`."""

    old: str = ""

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return the words that go and those that come, or only the cursor while there are none."""
        indent = indent_at(width)
        rows = proposed_edit_rows(self.old, self.text, width - indent, palette)
        return indented(rows or wrapped(self._with_cursor(styled(), palette), width), indent)
