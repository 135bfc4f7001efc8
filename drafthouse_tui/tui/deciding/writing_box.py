"""Holds the part of the decision dialog in which the person writes, and sees what is stored."""

from dataclasses import dataclass

from textual.containers import Vertical

from drafthouse_tui.debate.state import Point
from drafthouse_tui.files.unsent import UnsentTexts
from drafthouse_tui.tui.deciding.drafts import Draft
from drafthouse_tui.tui.deciding.page_view import PageView
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, hanging, styled, with_code
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.tui.widgets.composer import Composer

_FEWEST_TYPING_ROWS = 2


@dataclass(frozen=True)
class _Stored(Piece):
    """Shows the words that a ruling will store."""

    text: str

    def render(self, width: int, palette: Palette) -> list[Row]:
        return hanging(styled(("Stored as  ", palette.muted)), with_code(self.text, palette), width)


class WritingBox(Vertical):
    """Takes one draft at a time. Under it are the words to be stored, where those differ."""

    def __init__(self, unsent: UnsentTexts) -> None:
        self.composer = Composer(unsent, name=None, placeholder="")
        self._preview = PageView()
        self._preview.can_focus = False
        super().__init__(self.composer, self._preview)
        self.draft: Draft | None = None
        self.display = False

    def open(self, draft: Draft) -> None:
        """Show the box, with whatever is kept of this draft."""
        self.draft = draft
        self.composer.switch_to(draft.name, draft.placeholder, draft.suggestion)
        self.display = True

    def close(self) -> None:
        """Hide the box. Its text is kept."""
        self.draft = None
        self.composer.switch_to(None)
        self.display = False

    def fit(self, point: Point, width: int, most: int) -> int:
        """Bring the words to be stored up to date, and return the rows that the box then takes."""
        if self.draft is None:
            return 0
        typed = self.composer.text
        stored = _Stored(self.draft.words_to_store(point, typed))
        is_news = stored.text not in ("", typed.strip())
        preview_rows = 0
        if is_news:
            preview_rows = min(self._preview.rows_of(stored, width), most - _FEWEST_TYPING_ROWS)
        typed_rows = self._preview.rows_of(Caption(typed), width)
        typing_rows = max(_FEWEST_TYPING_ROWS, min(typed_rows, most - preview_rows))
        self._preview.set_pieces([stored] if is_news else [])
        self._preview.styles.height = max(0, preview_rows)
        self.composer.styles.height = typing_rows
        rows = typing_rows + max(0, preview_rows)
        self.styles.height = rows
        return rows
