"""Colours code with Pygments, where its language is known.

Pygments is slow to load, so it is imported only when there is something to colour.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.text import visible
from drafthouse_tui.tui.render.rows import Piece, Row, styled, wrapped
from drafthouse_tui.tui.themes import Palette

if TYPE_CHECKING:
    from pygments.lexer import Lexer
    from pygments.token import _TokenType

# Past this many characters, colouring would hold up the screen for longer than it is worth.
_LONGEST_COLOURED = 20_000
# A whole file is coloured on a thread, so the person only waits for it.
_LONGEST_FILE_COLOURED = 300_000
_LONGEST_LINE_SHOWN = 2000


@dataclass(frozen=True)
class CodeLine(Piece):
    """Shows one line of a file."""

    tokens: tuple[tuple["_TokenType", str], ...]

    def plain(self) -> str:
        """Return the line, for a search."""
        return "".join(text for _, text in self.tokens)

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return the line in its colours. An empty one is a space, or it would count as a gap."""
        parts = [(text, _style_of(kind, palette)) for kind, text in self.tokens]
        rows = wrapped(styled(*parts), width)
        return rows if rows and rows[0] else [[Segment(" ")], *rows[1:]]


def code_lines(file_name: str, lines: Sequence[str]) -> list[CodeLine]:
    """Return a piece for each line of a file, in the language that its name suggests."""
    from pygments.lexers import find_lexer_class_for_filename
    from pygments.lexers.special import TextLexer

    # Pygments would take a lone carriage return for the end of a line.
    code = "".join(visible(_cut_if_long(line)) + "\n" for line in lines)
    language = find_lexer_class_for_filename(file_name.rpartition("/")[2])
    if language is None or len(code) > _LONGEST_FILE_COLOURED:
        language = TextLexer
    tokens_by_line: list[list[tuple[_TokenType, str]]] = [[]]
    for kind, text in language(stripnl=False).get_tokens(code):
        first, *later = text.split("\n")
        tokens_by_line[-1].append((kind, first))
        tokens_by_line += [[(kind, part)] for part in later]
    return [CodeLine(tuple(tokens)) for tokens in tokens_by_line[: len(lines)]]


def _cut_if_long(line: str) -> str:
    return line if len(line) <= _LONGEST_LINE_SHOWN else f"{line[:_LONGEST_LINE_SHOWN]}…"


def coloured(code: str, info: str, palette: Palette) -> Text:
    """Return the code in the colours of the language that the first word of `info` names."""
    words = info.replace(",", " ").split()
    lexer = _lexer_for(words[0]) if words and len(code) <= _LONGEST_COLOURED else None
    if lexer is None:
        return styled((code, palette.code))
    parts = [(text, _style_of(kind, palette)) for kind, text in lexer.get_tokens(code)]
    return styled(*parts)


# Cached because, for a name that it does not know, Pygments searches every installed package.
@lru_cache(maxsize=64)
def _lexer_for(language: str) -> "Lexer | None":
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name(language, stripnl=False, ensurenl=False)
    except ClassNotFound:
        return None


@lru_cache(maxsize=256)
def _style_of(kind: "_TokenType", palette: Palette) -> Style:
    from pygments.token import Comment, Keyword, Name, Number, String, is_token_subtype

    styles = {
        Comment: palette.muted,
        Keyword: palette.role(Role.REVIEWER),
        String: palette.good,
        Number: palette.code,
        Name.Tag: palette.primary,
        Name.Function: palette.primary,
    }
    for family, style in styles.items():
        if is_token_subtype(kind, family):
            return style
    return palette.plain
