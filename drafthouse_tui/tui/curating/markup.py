"""Colours a comment's Markdown for reading, without hiding or changing a character of it."""

import re
from dataclasses import dataclass

from rich.style import Style
from rich.text import Text

from drafthouse_tui.tui.render.rows import Piece, Row, styled, wrapped
from drafthouse_tui.tui.themes import Palette, Tone

_FENCE = re.compile(r" *(?P<ticks>`{3,})(?P<language>[^`]*)")
_INLINE = re.compile(
    r"""
    \\(?P<escaped>[!-/:-@\[-`{-~])
    | (?<!`)(?P<ticks>`++)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)
    | (?P<strong>\*\*)
    | (?P<aside><sub>.*</sub>)
    | (?P<markup>^>+ | ^---$ | \]\([^\s)]*\) | ^\[(?=.*\]\())
    """,
    re.VERBOSE,
)
_DIFF_TONES = {"+": Tone.GOOD, "-": Tone.BAD, "@": Tone.MUTED}


@dataclass(frozen=True)
class _Line(Piece):
    """Shows one line of Markdown as it was typed."""

    text: str
    tone: Tone | None
    """The colour of the whole line, or None for prose, which has colours within it."""

    def plain(self) -> str:
        return self.text

    def render(self, width: int, palette: Palette) -> list[Row]:
        if self.tone is None:
            return wrapped(_prose(self.text, palette), width)
        return wrapped(styled((self.text, palette.tone(self.tone))), width)


def markup_pieces(markdown: str, *, is_sent: bool = True) -> list[Piece]:
    """Return a piece for each line. What is not to be sent is all in one quiet colour."""
    lines = markdown.split("\n")
    if not is_sent:
        return [_Line(line, Tone.MUTED) for line in lines]
    pieces: list[Piece] = []
    opening: re.Match[str] | None = None
    for line in lines:
        fence = _FENCE.fullmatch(line)
        tone: Tone | None = Tone.MUTED
        if opening is None and fence:
            opening = fence
        elif opening is None:
            tone = None
        elif fence and _closes(fence, opening):
            opening = None
        else:
            tone = _tone_in_block(line, opening["language"].strip())
        pieces.append(_Line(line, tone))
    return pieces


def _closes(fence: re.Match[str], opening: re.Match[str]) -> bool:
    return not fence["language"].strip() and len(fence["ticks"]) >= len(opening["ticks"])


def _tone_in_block(line: str, language: str) -> Tone:
    if language == "suggestion":
        return Tone.GOOD
    if language == "diff":
        return _DIFF_TONES.get(line[:1], Tone.PLAIN)
    return Tone.CODE


def _prose(line: str, palette: Palette) -> Text:
    parts: list[tuple[str, Style]] = []
    is_strong = False
    style = palette.plain
    done = 0
    for found in _INLINE.finditer(line):
        parts.append((line[done : found.start()], style))
        done = found.end()
        if found["escaped"]:
            parts += [("\\", palette.muted), (found["escaped"], style)]
        elif found["code"]:
            ticks = (found["ticks"], palette.muted)
            parts += [ticks, (found["code"], style + palette.code), ticks]
        else:
            parts.append((found[0], palette.muted))
        if found["strong"]:
            is_strong = not is_strong
            style = palette.bold if is_strong else palette.plain
    return styled(*parts, (line[done:], style))
