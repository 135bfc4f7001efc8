"""Help, made from the bindings themselves."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

from drafthouse_tui.debate.vocabulary import Status
from drafthouse_tui.debate.wording import GLYPHS
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, hanging, styled
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

_WIDTH = 76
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
class _Definition:
    key: Hashable
    meaning: str
    status: Status | None = None
    point_id: None = None

    def render(self, width: int, palette: Palette) -> list[Row]:
        style = palette.status(self.status) if self.status else palette.primary
        return hanging(styled((f"{self.key!s:13}", style + palette.bold)), styled(self.meaning), width)


class HelpScreen(ModalScreen[None]):
    DEFAULT_CSS = f"""
    HelpScreen {{ align: center middle; background: $background 70%; }}
    HelpScreen VirtualView {{ width: {_WIDTH}; max-width: 100%; border: round $primary; background: $surface; }}
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,question_mark,q", "dismiss", "close", id="close_help", tooltip="Close the help")
    ]

    def __init__(self, review_keys: Sequence[BindingType], decision_keys: Sequence[BindingType]) -> None:
        super().__init__()
        self._groups = {"Keys": review_keys, "In the decision dialog": decision_keys}
        self._view = VirtualView()

    def compose(self) -> ComposeResult:
        self._view.border_title, self._view.border_subtitle = "Help", "esc closes"
        yield self._view

    def on_mount(self) -> None:
        pieces: list[Piece] = []
        for heading, bindings in self._groups.items():
            pieces += [Caption(heading, "plain", bold=True, gap=bool(pieces)), *self._definitions(bindings)]
        pieces.append(Caption("Points", "plain", bold=True, gap=True))
        pieces += [_Definition(f"{GLYPHS[status]} {status}", meaning, status) for status, meaning in _MEANINGS.items()]
        self._view.set_pieces(pieces)
        self.on_resize()

    def on_resize(self) -> None:
        self._view.fit_height(min(self.app.size.width, _WIDTH) - 2, self.app.size.height - 2)

    def _definitions(self, bindings: Sequence[BindingType]) -> list[Piece]:
        keys: dict[str, list[str]] = {}
        for binding in Binding.make_bindings(bindings):
            keys.setdefault(binding.tooltip, []).append(self.app.get_key_display(replace(binding, key_display=None)))
        return [
            _Definition(f"{names[0]}–{names[-1]}" if len(names) > 2 else " ".join(names), tooltip)
            for tooltip, names in keys.items()
        ]
