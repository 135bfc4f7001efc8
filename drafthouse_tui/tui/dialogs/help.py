"""Holds the help dialog, which is made from the same table as the key bindings."""

from dataclasses import dataclass
from itertools import groupby
from typing import ClassVar

from rich.style import Style
from textual.binding import BindingType

from drafthouse_tui.debate.vocabulary import Status
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.dialogs.dialog import Dialog
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, hanging, styled
from drafthouse_tui.tui.themes import Palette, Tone
from drafthouse_tui.tui.timeline.stops import LEGEND
from drafthouse_tui.tui.widgets.hints import fixed_hint
from drafthouse_tui.tui.widgets.virtual_view import VirtualView
from drafthouse_tui.views.terms import ARRIVING, GLYPHS, status_word

_STATUS_MEANINGS = {
    Status.OPEN: "Waits for the implementer, or for the author if there is none",
    Status.CONTESTED: "The reviewer is not satisfied; waits as an open point does",
    Status.ADDRESSED: "The text provably changed; waits for the reviewer",
    Status.DISPUTED: "The implementer disagrees; waits for the reviewer",
    Status.FLAGGED: "Waits for you",
    Status.RESOLVED: "The reviewer saw the change and confirmed it",
    Status.ACCEPTED: "The reviewer agreed with the defence, and took the point back",
    Status.DISMISSED: "You closed it",
    Status.DEFERRED: "You put it off",
}
_OTHER_MARKS = {
    "?": "A question of yours",
    "!": "A warning about a point, which the Summary gives when you select it",
    ARRIVING: "A point that is still being written",
    "│": "Text that the review has changed",
    "┇": "A change that is only proposed, since its turn is not yet recorded",
    "▕ ▐": "On the ruler: changed text, and a change that is drawn old and new",
    "◆": "Fixes that decided or assumed something, for you to confirm",
}
_HINTS = [fixed_hint("scroll", "up", "down", "pagedown"), fixed_hint("close", "escape")]
_TERM_WIDTH = 12


@dataclass(frozen=True)
class _Definition(Piece):
    """Shows a key or a mark, and what it means."""

    term: str
    meaning: str
    action: str = ""
    """The name by which the config gives it another key."""
    status: Status | None = None
    """The status in whose colour the term is shown."""

    def render(self, width: int, palette: Palette) -> list[Row]:
        style = palette.status(self.status) if self.status else palette.primary
        term = styled((f"{self.term:{_TERM_WIDTH}} ", style + palette.bold))
        text = styled(self.meaning, (f"  {self.action}", palette.muted + Style(italic=True)))
        return hanging(term, text, width)


class HelpDialog(Dialog[None]):
    """Lists every key as the person has it configured, and what each mark means."""

    WIDTH = 90
    BINDINGS: ClassVar[list[BindingType]] = keys.fixed_bindings(keys.FIXED_IN_HELP)

    def __init__(self, app: BaseApp) -> None:
        super().__init__("Help", VirtualView(), _HINTS)
        self.view.set_pieces([*_key_pieces(app), *_mark_pieces()])


def _key_pieces(app: BaseApp) -> list[Piece]:
    pieces: list[Piece] = [Caption("The name after each key is for [keys] in the config.")]
    for heading, group in keys.GROUPS.items():
        pieces.append(Caption(heading, Tone.PLAIN, bold=True, gap=True))
        # A run of keys with one description shares a row, as 1–9 do.
        for description, run in groupby(group, lambda action: action.does):
            first, *others = run
            term = " ".join(keys.shown(app.keys_for(first)))
            if others:
                term += f"–{app.key(others[-1])}"
            pieces.append(_Definition(term, description, action=first.id))
    return pieces


def _mark_pieces() -> list[Piece]:
    pieces: list[Piece] = [Caption("Marks", Tone.PLAIN, bold=True, gap=True)]
    for status, meaning in _STATUS_MEANINGS.items():
        term = f"{GLYPHS[status]} {status_word(status)}"
        pieces.append(_Definition(term, meaning, status=status))
    pieces += [_Definition(mark, meaning) for mark, meaning in _OTHER_MARKS.items()]
    pieces.append(Caption("Marks on the timeline", Tone.PLAIN, bold=True, gap=True))
    return pieces + [_Definition(mark, meaning) for mark, meaning in LEGEND.items()]
