"""Holds the pieces that a pane is made of, and helpers that build their rows of styled text."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from rich.text import Span, Text

from drafthouse_tui.text import visible
from drafthouse_tui.tui.render.wrapping import TAB_SIZE, as_row, wrap, wrap_with_rich
from drafthouse_tui.tui.render.wrapping import Row as Row
from drafthouse_tui.tui.themes import Palette, Tone

# One wide character, or one letter and an ellipsis, needs this many cells.
_NARROWEST = 2
_LEAST_SHARE_KEPT = 0.75
# These would look odd before an ellipsis.
_LOOSE_ENDS = " ,;:("
_UNBROKEN = re.compile(r"\S+")
_SEAM = re.compile(r"[^\W_][-/_.:]")
# A run of backticks is closed by the next run of the same length, as in Markdown.
_CODE_SPAN = re.compile(r"(?<!`)(?P<ticks>`++)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)")


class Piece:
    """Stands for something that a pane shows, such as a paragraph or an entry of the debate.

    It is rendered only when it comes into view. Its rows are cached by equality, so a subclass
    must be hashable, and two pieces that are equal must look the same.
    """

    @property
    def key(self) -> Hashable:
        """Return what a view looks for, to keep its place when its pieces are replaced."""
        return self

    @property
    def subject(self) -> str | None:
        """Return what a click on the piece selects, such as a point's ID."""
        return None

    @property
    def starts_move(self) -> bool:
        """Tell whether it is the heading of a move, in a reply that is still arriving."""
        return False

    def plain(self) -> str:
        """Return the text that a search looks through."""
        return ""

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return the piece as rows of at most `width` cells. An empty first row is a gap."""
        raise NotImplementedError


@dataclass(frozen=True)
class Caption(Piece):
    """Shows a few words in one style, such as a heading within a pane."""

    text: str
    tone: Tone = Tone.MUTED
    bold: bool = False
    gap: bool = False
    """Whether an empty row comes first."""

    def plain(self) -> str:
        """Return the words, for a search."""
        return self.text

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return the words wrapped to the width."""
        style = palette.tone(self.tone) + Style(bold=self.bold)
        rows = wrapped(styled((self.text, style)), width)
        return [[], *rows] if self.gap else rows


def styled(*parts: str | tuple[str, Style]) -> Text:
    """Join words, each with or without a style, into text that is shown as written.

    All outside text reaches the screen through here. It is never read as markup, and its control
    characters are made visible.
    """
    plain = ""
    spans = []
    for part in parts:
        words, style = (part, None) if isinstance(part, str) else part
        if not words.isprintable():
            words = visible(words)
        if words and style:
            spans.append(Span(len(plain), len(plain) + len(words), style))
        plain += words
    return Text(plain, end="", tab_size=TAB_SIZE, spans=spans)


def with_code(text: str, palette: Palette, style: Style | None = None) -> Text:
    """Return outside text in `style`, with each span in backticks drawn as code, without them.

    No other markup is read, and a backtick that nothing closes stays as it was typed.
    """
    style = style or palette.plain
    parts = []
    done = 0
    for span in _CODE_SPAN.finditer(text):
        code = span["code"].strip() or span["code"]
        parts.append((text[done : span.start()], style))
        parts.append((code, style + palette.code))
        done = span.end()
    return styled(*parts, (text[done:], style))


def wrapped(text: Text, width: int, *, most: int | None = None) -> list[Row]:
    """Return the text as rows of at most `width` cells.

    With `most`, there are no more rows than that, and the last ends in an ellipsis if some of the
    text was left out.
    """
    width = max(width, _NARROWEST)
    if most is None:
        return wrap(text, width)
    enough = width * (most + 1)
    if len(text) > enough:
        text = text[:enough]
    rows = wrap(text, width)
    if len(rows) <= most:
        return rows
    last = wrap_with_rich(text, width)[most - 1]
    last.rstrip()
    last.truncate(width - 1)
    last.append("…")
    return [*rows[: most - 1], as_row(last)]


def shortened(text: Text, width: int) -> Text:
    """Return one line of text in at most `width` cells. If it is cut, that is after a word."""
    if text.cell_len <= width:
        return text
    fitting = set_cell_size(text.plain, max(width, _NARROWEST))
    whole_words = fitting.rpartition(" ")[0].rstrip(_LOOSE_ENDS)
    end = len(whole_words)
    least = int(len(fitting) * _LEAST_SHARE_KEPT)
    if end < least:
        # The next word is so long that leaving all of it out would leave a stub.
        last = len(fitting.rstrip()) - 1
        end = _last_seam(fitting, least, last) or last
    kept = text[:end]
    kept.append("…", _style_at_end(kept))
    return kept


def path_cut_to(path: str, width: int) -> str:
    """Return a path in at most `width` cells. If it is cut, that is at its start."""
    if cell_len(path) <= width:
        return path
    kept = set_cell_size(path[::-1], max(width, _NARROWEST) - 1).rstrip()
    return f"…{kept[::-1]}"


def broken_at_seams(text: Text, width: int) -> Text:
    """Return the text with line breaks in any word that is wider than a row, such as a path.

    They come after a slash or a hyphen, where wrapping alone would break it at any letter.
    """
    breaks = []
    for word in _UNBROKEN.finditer(text.plain):
        start = word.start()
        while word.end() - start > width and (seam := _last_seam(text.plain, start, start + width)):
            breaks.append(seam)
            start = seam
    return Text("\n", end="").join(text.divide(breaks)) if breaks else text


def _last_seam(words: str, start: int, end: int) -> int | None:
    """Return the last place in a range at which a name or a path can be parted, if there is one."""
    return max((seam.end() for seam in _SEAM.finditer(words, start, end)), default=None)


def _style_at_end(text: Text) -> Style | str | None:
    return next((span.style for span in text.spans if span.end == len(text)), None)


def one_row(text: Text, width: int) -> Row:
    """Return text that has no line breaks as a single row. The text is cut short in place."""
    text.truncate(max(width, _NARROWEST), overflow="ellipsis")
    return as_row(text)


def hanging(lead: Text, text: Text, width: int, *, most: int | None = None) -> list[Row]:
    """Return `text` wrapped in a column of its own, to the right of `lead`."""
    return prefixed(wrapped(text, width - lead.cell_len, most=most), lead)


def prefixed(rows: Iterable[Row], first: Text, rest: Text | None = None) -> list[Row]:
    """Put `first` before the first row, and `rest`, or else as many spaces, before the others."""
    first_prefix = as_row(first)
    later_prefix = [Segment(" " * first.cell_len)] if rest is None else as_row(rest)
    return [(later_prefix if index else first_prefix) + row for index, row in enumerate(rows)]


def indented(rows: Iterable[Row], cells: int = 2) -> list[Row]:
    """Return the rows moved to the right."""
    indent = Segment(" " * cells)
    return [[indent, *row] for row in rows]


def text_of(row: Row) -> str:
    """Return the row's characters without their styles."""
    return "".join(segment.text for segment in row)


def restyled(row: Row, start: int, end: int, style: Style) -> Row:
    """Return the row with `style` laid over the characters from `start` up to `end`."""
    result = []
    offset = 0
    for text, own_style, _ in row:
        left = max(0, start - offset)
        right = max(0, end - offset)
        both_styles = own_style + style if own_style else style
        parts = (
            Segment(text[:left], own_style),
            Segment(text[left:right], both_styles),
            Segment(text[right:], own_style),
        )
        result += [part for part in parts if part.text]
        offset += len(text)
    return result


def is_highlighted(row: Row, palette: Palette) -> bool:
    """Return whether a row has any of a highlighted passage in it."""
    return any(style and style + palette.passage == style for _, style, _ in row)


def highlighted_row(rows: list[Row], palette: Palette) -> int:
    """Return the index of the first row that has a highlighted passage in it, or else 0."""
    return next((index for index, row in enumerate(rows) if is_highlighted(row, palette)), 0)
