"""Code as rows."""

from collections.abc import Sequence

from rich.style import Style

from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.tui.render.rows import Row, marked, prefixed, styled, wrapped
from drafthouse_tui.tui.themes import Palette

# Past this, colouring would hold up the screen for longer than it is worth.
_LONGEST_COLOURED = 20_000


def code_rows(
    code: str, info: str, width: int, palette: Palette, highlights: Sequence[str] = ()
) -> list[Row]:
    bar = styled(("│ ", palette.faint))
    text = styled(*_coloured(code.rstrip("\n"), info, palette))
    return prefixed(wrapped(marked(text, highlights, palette), width - 2), bar, bar)


def _coloured(code: str, info: str, palette: Palette) -> list[tuple[str, Style]]:
    language = "".join(info.replace(",", " ").split()[:1])
    if not language or len(code) > _LONGEST_COLOURED:
        return [(code, palette.code)]
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Comment, Keyword, Name, Number, String, is_token_subtype
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(language, stripnl=False, ensurenl=False)
    except ClassNotFound:
        return [(code, palette.code)]
    styles = {
        Comment: palette.muted,
        Keyword: palette.role(Role.REVIEWER),
        String: palette.good,
        Number: palette.code,
        Name.Tag: palette.primary,
        Name.Function: palette.primary,
    }
    return [
        (
            text,
            next(
                (style for family, style in styles.items() if is_token_subtype(kind, family)),
                palette.plain,
            ),
        )
        for kind, text in lexer.get_tokens(code)
    ]
