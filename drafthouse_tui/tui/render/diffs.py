"""Shows changes to the spec word by word."""

from dataclasses import dataclass

from rich.style import Style
from rich.text import Text

from drafthouse_tui.spec.abridging import after_change, before_change, between_changes
from drafthouse_tui.spec.diff import Hunk
from drafthouse_tui.spec.splices import splices_between
from drafthouse_tui.tui.render.rows import Piece, Row, prefixed, styled, wrapped
from drafthouse_tui.tui.themes import Palette

_StyledWords = tuple[str, Style]


def word_diff(old: str, new: str, palette: Palette) -> Text:
    """Return the new text around its changes, with what was taken out struck through in place."""
    parts: list[_StyledWords] = []
    context = ""
    last_changed = ""
    position = 0
    for splice in splices_between(old, new):
        context += old[position : splice.start]
        position = splice.end
        if splice.only_spaces(old):
            context += splice.text
            continue
        abridged = between_changes(context) if parts else before_change(context)
        removed = old[splice.start : splice.end]
        parts += [(abridged, palette.plain), *_replacement(removed, splice.text, palette)]
        context = ""
        last_changed = splice.text if splice.text.strip() else removed
    context += old[position:]
    ending = after_change(context, last_changed) if parts else between_changes(context)
    text = styled(*parts, ending)
    text.rstrip()
    leading_breaks = len(text.plain) - len(text.plain.lstrip("\n"))
    return text[leading_breaks:]


def _replacement(removed: str, added: str, palette: Palette) -> list[_StyledWords]:
    """Return the removed words and then the added ones, in brackets if there is no colour."""
    parts = []
    if removed.strip():
        template = "[-{}-]" if palette.colourless else "{}"
        parts += _marked(removed, template, palette.removed)
    would_touch = removed[-1:].strip() and added[:1].strip()
    if would_touch:
        parts.append((" ", palette.plain))
    if added.strip():
        template = "{{+{}+}}" if palette.colourless else "{}"
        parts += _marked(added, template, palette.added)
    else:
        parts.append((added, palette.plain))
    return parts


def _marked(text: str, template: str, style: Style) -> list[_StyledWords]:
    """Put the words of `text` in the template and the style, but not the spaces around them."""
    before, words, after = text.partition(text.strip())
    return [(before, Style()), (template.format(words), style), (after, Style())]


def change_rows(hunk: Hunk, width: int, palette: Palette) -> list[Row]:
    """Return a changed passage with a bar down its left."""
    bar = styled(("│ ", palette.faint))
    change = wrapped(word_diff(hunk.old, hunk.new, palette), width - bar.cell_len)
    return prefixed(change, bar, bar)


@dataclass(frozen=True)
class HunkPiece(Piece):
    """Shows one changed stretch of the spec, under the name of its section."""

    hunk: Hunk
    name: str | None = None
    """Tells it from the others on show. Without one it cannot be selected."""
    authors: str = ""
    """Says who made the change and why, or that it was not made."""

    @property
    def subject(self) -> str | None:
        """Return the name by which the diff screen selects it."""
        return self.name

    def plain(self) -> str:
        """Return both versions of the text and the words above them, for a search."""
        return f"{self.hunk.section} {self.authors} {self.hunk.new} {self.hunk.old}"

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return a heading, the authors, and the change with a bar down its left."""
        hunk = self.hunk
        place = f"  line {hunk.lines.start + 1}"
        if hunk.old.split() == hunk.new.split():
            place += "  only spaces changed"
        heading = styled((hunk.section, palette.primary + palette.bold), (place, palette.muted))
        rows: list[Row] = [[], *wrapped(heading, width)]
        if self.authors:
            rows += wrapped(styled((self.authors, palette.muted)), width)
        return rows + change_rows(hunk, width, palette)
