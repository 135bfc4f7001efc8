"""Help, made from the same table as the bindings."""

from dataclasses import dataclass
from itertools import groupby
from typing import ClassVar

from rich.style import Style
from textual.binding import Binding, BindingType

from drafthouse_tui.debate.vocabulary import Status
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.dialogs.dialog import Dialog
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, hanging, styled
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.tui.widgets.virtual_view import VirtualView
from drafthouse_tui.views.wording import GLYPHS

_MEANINGS = {
    Status.OPEN: "Waits for the implementer",
    Status.CONTESTED: "The reviewer is not satisfied; waits for the implementer",
    Status.ADDRESSED: "The text provably changed; waits for the reviewer",
    Status.DISPUTED: "The implementer disagrees; waits for the reviewer",
    Status.FLAGGED: "Waits for you",
    Status.RESOLVED: "The reviewer saw the change and confirmed it",
    Status.ACCEPTED: "The reviewer withdrew it",
    Status.DISMISSED: "You closed it",
    Status.DEFERRED: "You put it off",
}


@dataclass(frozen=True)
class _Definition(Piece):
    term: str
    meaning: str
    name: str = ""
    status: Status | None = None

    def render(self, width: int, palette: Palette) -> list[Row]:
        style = palette.status(self.status) if self.status else palette.primary
        text = styled(self.meaning, (f"  {self.name}", palette.muted + Style(italic=True)))
        return hanging(styled((f"{self.term:12} ", style + palette.bold)), text, width)


class HelpDialog(Dialog[None]):
    WIDTH = 90
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q", "back", show=False)]

    def __init__(self, app: BaseApp) -> None:
        super().__init__(
            "Help", VirtualView(), [("up down pagedown", "scroll"), ("escape", "close")]
        )
        pieces: list[Piece] = [Caption("The name after each key is for [keys] in the config.")]
        for heading, group in keys.GROUPS.items():
            pieces.append(Caption(heading, "plain", bold=True, gap=True))
            for does, same in groupby(group, lambda key: key.does):
                first, *others = same
                term = " ".join(keys.shown(app.keys_for(first.id)))
                pieces.append(
                    _Definition(
                        f"{term}–{app.key(others[-1].id)}" if others else term, does, first.id
                    )
                )
        pieces.append(Caption("Marks", "plain", bold=True, gap=True))
        pieces += [
            _Definition(f"{GLYPHS[status]} {status}", words, status=status)
            for status, words in _MEANINGS.items()
        ]
        pieces += [
            _Definition("?", "A question of yours"),
            _Definition("│", "Text that the review has changed"),
        ]
        pieces.append(
            _Definition("◆", "Fixes that decided or assumed something, for you to confirm")
        )
        self.view.set_pieces(pieces)
