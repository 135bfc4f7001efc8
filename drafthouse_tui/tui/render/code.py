"""Colours code with Pygments, where its language is known.

Pygments is slow to load, so it is imported only when there is something to colour.
"""

from functools import lru_cache
from typing import TYPE_CHECKING

from rich.style import Style
from rich.text import Text

from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.tui.render.rows import styled
from drafthouse_tui.tui.themes import Palette

if TYPE_CHECKING:
    from pygments.lexer import Lexer
    from pygments.token import _TokenType

# Past this many characters, colouring would hold up the screen for longer than it is worth.
_LONGEST_COLOURED = 20_000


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
