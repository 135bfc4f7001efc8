"""Changes as rows, word by word."""

from dataclasses import dataclass

from rich.style import Style
from rich.text import Text

from drafthouse_tui.spec.diff import Hunk
from drafthouse_tui.spec.splices import splices_between
from drafthouse_tui.tui.render.rows import Piece, Row, prefixed, styled, wrapped
from drafthouse_tui.tui.themes import Palette

_LONGEST_CONTEXT = 240


def word_diff(old: str, new: str, palette: Palette) -> Text:
    """The new text, with what was taken out struck through where it stood."""
    removed, added = (("[-", "-]"), ("{+", "+}")) if palette.colourless else (("", ""), ("", ""))
    parts: list[tuple[str, Style]] = []
    at = 0
    for splice in splices_between(old, new):
        was = old[splice.start : splice.end]
        now = splice.text
        parts.append((_abridged(old[at : splice.start]), palette.plain))
        if splice.only_spaces(old):
            parts.append((now, palette.plain))
        else:
            parts += _changed(was, removed, palette.removed) if was.strip() else []
            parts.append((" " * bool(was[-1:].strip() and now[:1].strip()), palette.plain))
            parts += _changed(now, added, palette.added) if now.strip() else [(now, palette.plain)]
        at = splice.end
    text = styled(*parts, _abridged(old[at:]))
    text.rstrip()
    return text[len(text.plain) - len(text.plain.lstrip("\n")) :]


def _changed(words: str, brackets: tuple[str, str], style: Style) -> list[tuple[str, Style]]:
    before, middle, after = words.partition(words.strip())
    return [(before, Style()), (middle.join(brackets), style), (after, Style())]


def _abridged(context: str) -> str:
    long = len(context) > 2 * _LONGEST_CONTEXT + 20
    return f"{context[:_LONGEST_CONTEXT]} ⋯ {context[-_LONGEST_CONTEXT:]}" if long else context


@dataclass(frozen=True)
class HunkPiece(Piece):
    hunk: Hunk
    name: str | None = None
    """Tells it from the others on show."""
    authors: str = ""

    @property
    def subject(self) -> str | None:
        return self.name

    def plain(self) -> str:
        return f"{self.hunk.section} {self.authors} {self.hunk.new} {self.hunk.old}"

    def render(self, width: int, palette: Palette) -> list[Row]:
        hunk = self.hunk
        bar = styled(("│ ", palette.faint))
        note = "  only spaces changed" * (hunk.old.split() == hunk.new.split())
        heading = styled(
            (hunk.section, palette.primary + palette.bold),
            (f"  line {hunk.lines.start + 1}{note}", palette.muted),
        )
        authors = wrapped(styled((self.authors, palette.muted)), width) if self.authors else []
        body = prefixed(wrapped(word_diff(hunk.old, hunk.new, palette), width - 2), bar, bar)
        return [[], *wrapped(heading, width), *authors, *body]
