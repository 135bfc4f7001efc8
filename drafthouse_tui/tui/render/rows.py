"""Rows of styled text, and the pieces that a pane is made of."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from io import StringIO

from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from drafthouse_tui.text import visible
from drafthouse_tui.tui.themes import Palette

Row = list[Segment]

CONSOLE = Console(
    file=StringIO(), markup=False, emoji=False, highlight=False, color_system="truecolor"
)


class Piece:
    """Something a pane shows. It is rendered only when it comes into view, and cached by equality."""

    @property
    def key(self) -> Hashable:
        """What a view looks for, to keep its place when its pieces are replaced."""
        return self

    @property
    def subject(self) -> str | None:
        """What a click on it selects, such as a point's ID."""
        return None

    def plain(self) -> str:
        """What a search looks through."""
        return ""

    def render(self, width: int, palette: Palette) -> list[Row]:
        raise NotImplementedError


def styled(*parts: str | tuple[str, Style]) -> Text:
    """Text that is shown as written: never read as markup, and with control characters made visible."""
    text = Text(end="", tab_size=4)
    for part in parts:
        words, style = (part, None) if isinstance(part, str) else part
        text.append(visible(words), style)
    return text


def marked(text: Text, passages: Iterable[str], palette: Palette) -> Text:
    """The passages are as they stand in the source, so only their words are looked for."""
    for passage in passages:
        words = re.findall(
            r"[^\W_]+", re.sub(r"^\s*\d+[.)] |\]\([^)]*\)|(?<=\])\[[^\]]*\]", "", passage)
        )
        if words and (match := re.search(r"[\W_]*".join(map(re.escape, words)), text.plain)):
            text.stylize(palette.passage, *match.span())
    return text


def wrapped(text: Text, width: int, *, most: int | None = None) -> list[Row]:
    """With `most`, the last row ends in an ellipsis if there were more."""
    width = max(width, 2)
    if most is not None:
        text = text[: width * (most + 1)]
    lines = list(text.wrap(CONSOLE, width, overflow="fold", tab_size=4))
    if most is not None and len(lines) > most:
        lines = lines[:most]
        lines[-1].rstrip()
        lines[-1].truncate(width - 1)
        lines[-1].append("…")
    return [list(line.render(CONSOLE)) for line in lines]


def one_row(text: Text, width: int) -> Row:
    """`text` has no line breaks, and is cut short in place."""
    text.truncate(max(width, 2), overflow="ellipsis")
    return list(text.render(CONSOLE))


def hanging(lead: Text, text: Text, width: int, *, most: int | None = None) -> list[Row]:
    """`text` wrapped in a column of its own, to the right of `lead`."""
    return prefixed(wrapped(text, width - lead.cell_len, most=most), lead)


def prefixed(rows: Iterable[Row], first: Text, rest: Text | None = None) -> list[Row]:
    lead = list(first.render(CONSOLE))
    follow = [Segment(" " * first.cell_len)] if rest is None else list(rest.render(CONSOLE))
    return [(follow if index else lead) + row for index, row in enumerate(rows)]


def indented(rows: Iterable[Row], cells: int = 2) -> list[Row]:
    return prefixed(rows, Text(" " * cells))


def text_of(row: Row) -> str:
    return "".join(segment.text for segment in row)


def restyled(row: Row, start: int, end: int, style: Style) -> Row:
    """With `style` over the characters from `start` up to `end`."""
    result = []
    at = 0
    for text, own, _ in row:
        left = max(0, start - at)
        right = max(0, end - at)
        parts = (
            (text[:left], own),
            (text[left:right], own + style if own else style),
            (text[right:], own),
        )
        result += [Segment(*part) for part in parts if part[0]]
        at += len(text)
    return result


def highlighted_row(rows: list[Row], palette: Palette) -> int:
    """The first row with a marked passage in it, or 0."""
    return next(
        (
            y
            for y, row in enumerate(rows)
            if any(s.style and s.style + palette.passage == s.style for s in row)
        ),
        0,
    )


@dataclass(frozen=True)
class Caption(Piece):
    """A few words in one style, such as a heading within a pane."""

    text: str
    tone: str = "muted"
    """The name of a style in the palette."""
    bold: bool = False
    gap: bool = False

    def plain(self) -> str:
        return self.text

    def render(self, width: int, palette: Palette) -> list[Row]:
        style = getattr(palette, self.tone) + Style(bold=self.bold)
        return [[]] * self.gap + wrapped(styled((self.text, style)), width)
