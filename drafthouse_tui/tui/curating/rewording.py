"""Holds the dialog in which the person puts a comment into their own words."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar

from textual.binding import BindingType
from textual.widget import Widget

from drafthouse_tui.errors import InputError
from drafthouse_tui.files.reading import read_text
from drafthouse_tui.files.unsent import UnsentTexts
from drafthouse_tui.forge.comments import Comment
from drafthouse_tui.text import visible
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.dialogs.dialog import Dialog
from drafthouse_tui.tui.editor import editor_command, run_editor
from drafthouse_tui.tui.render.rows import Caption, Piece
from drafthouse_tui.tui.widgets.composer import Composer
from drafthouse_tui.tui.widgets.hints import fixed_hint
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

_HINTS = [
    fixed_hint("save", "enter"),
    fixed_hint("new line", "ctrl+j"),
    fixed_hint("as drafted", "ctrl+r"),
    fixed_hint("editor", "ctrl+g"),
    fixed_hint("later", "escape"),
]
# The box takes half of the terminal's height.
_SHARE_FOR_WRITING = 2


def unsent_name(comment: Comment) -> str:
    """Return the name under which new words for a comment are kept until they are saved."""
    what = "the follow-up to " if comment.follow_up else ""
    return f"rewording of {what}{comment.point.id}"


class RewordDialog(Dialog[str]):
    """Shows what a comment is about, above its words. It closes with the new words."""

    WIDTH = 100
    BINDINGS: ClassVar[list[BindingType]] = keys.fixed_bindings(
        keys.FIXED_IN_REWORDING, at_once=True
    )

    def __init__(self, comment: Comment, about: Sequence[Piece], unsent: UnsentTexts) -> None:
        super().__init__(f"Reword {comment.point.id}", VirtualView(), _HINTS)
        self._drafted = comment.drafted
        placeholder = "With no words here, the drafted ones come back"
        self.composer = Composer(unsent, unsent_name(comment), placeholder, comment.text)
        self.view.can_focus = False
        self.view.set_pieces([*about, Caption("")])

    def parts(self) -> Sequence[Widget]:
        """Return the view, and the box to write in below it."""
        return [self.view, self.composer]

    def fit(self) -> None:
        """Give the box its share of the terminal, and the view what it needs of the rest."""
        self.composer.styles.height = self.app.size.height // _SHARE_FOR_WRITING
        super().fit()

    async def action_save(self) -> None:
        """Close with what is written."""
        await self.composer.take_in_keys()
        self.close(self.composer.text)

    async def action_back(self) -> None:
        """Close, and keep what is written for later."""
        await self.composer.take_in_keys()
        self.close(None)

    async def action_restore(self) -> None:
        """Put the drafted words back in the box."""
        await self.composer.take_in_keys()
        self._replace(self._drafted)

    async def action_edit(self) -> None:
        """Lend the words to the person's editor, and put what comes back in the box."""
        await self.composer.take_in_keys()
        try:
            with TemporaryDirectory(prefix="drafthouse-") as folder:
                await self._edit_in(Path(folder, "comment.md"))
        except (InputError, OSError) as error:
            app_of(self).toast(str(error), trouble=True)

    async def _edit_in(self, path: Path) -> None:
        await asyncio.to_thread(path.write_text, f"{self.composer.text}\n", encoding="utf-8")
        problem = await run_editor(editor_command(path, 1), app_of(self).terminal)
        # Even an editor that failed may have saved words, and the box commits to nothing.
        self._replace(read_text(path).rstrip())
        if problem:
            raise InputError(problem)

    def _replace(self, text: str) -> None:
        """Replace the words in a way that ctrl+z can undo."""
        composer = self.composer
        composer.history.checkpoint()
        composer.replace(visible(text), (0, 0), composer.document.end)
        composer.move_cursor(composer.document.end)
