"""Holds the batch dialog, in which the person gives one ruling for many points."""

from collections.abc import Sequence
from typing import ClassVar

from textual import on
from textual.binding import BindingType

from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import Decision
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.deciding.offers import DECISIONS
from drafthouse_tui.tui.deciding.queue import is_a_question
from drafthouse_tui.tui.dialogs.dialog import Dialog
from drafthouse_tui.tui.dialogs.ticks import TickedPoint
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.render.entries import SHORT_PRIORITY
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, one_row, styled, with_code
from drafthouse_tui.tui.themes import Palette, Tone
from drafthouse_tui.tui.widgets.hints import fixed_hint, hint
from drafthouse_tui.tui.widgets.list_view import ListView
from drafthouse_tui.tui.widgets.virtual_view import VirtualView
from drafthouse_tui.views.terms import GLYPHS

_HINTS = [
    hint("tick", Action.TICK),
    hint("all", Action.TICK_ALL),
    hint("have fixed", Action.SIDE_REVIEWER),
    hint("dismiss", Action.SIDE_IMPLEMENTER),
    hint("defer", Action.DEFER),
    fixed_hint("cancel", "escape"),
]
_PRIORITY_WIDTH = 5


class _Line(TickedPoint):
    """Shows a point on one row, after its tick box."""

    def render(self, width: int, palette: Palette) -> list[Row]:
        point = self.point
        priority = SHORT_PRIORITY[point.priority].ljust(_PRIORITY_WIDTH)
        text = styled(
            self.box(palette),
            (f"{GLYPHS[point.status]} {point.id} ", palette.status(point.status)),
            (priority, palette.priority(point.priority)),
        )
        text.append_text(with_code(one_line(point.title), palette))
        return [one_row(text, width)]


class BatchDialog(Dialog[tuple[list[str], Decision]]):
    """Lists points to tick, and closes with the IDs of the ticked ones and the ruling.

    Those that put a question to the person come first, and start unticked.
    """

    WIDTH = 100
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.bindings(keys.BATCH),
        *keys.bindings(keys.RULE, "rule('{}')"),
    ]

    def __init__(self, points: Sequence[Point]) -> None:
        self._list = ListView()
        super().__init__("", self._list, _HINTS)
        self._points = points
        self._ticked = {point.id for point in points if not is_a_question(point)}
        self._show()

    @on(VirtualView.Clicked)
    def action_tick(self) -> None:
        """Tick the selected point, or untick it."""
        if self._list.selected:
            self._ticked ^= {self._list.selected}
        self._show()

    def action_tick_all(self) -> None:
        """Untick every point or, if none is ticked, tick them all."""
        self._ticked = set() if self._ticked else {point.id for point in self._points}
        self._show()

    def action_rule(self, action: str) -> None:
        """Close with the ruling that this action stands for, unless nothing is ticked."""
        point_ids = [point.id for point in self._points if point.id in self._ticked]
        if point_ids:
            self.close((point_ids, DECISIONS[keys.BY_ID[action]]))

    def _show(self) -> None:
        total = count(len(self._points), "point")
        self.set_heading(f"One ruling for many: {len(self._ticked)} of {total} ticked")
        lines = [_Line(point, ticked=point.id in self._ticked) for point in self._points]
        questions = [line for line in lines if is_a_question(line.point)]
        others = [line for line in lines if not is_a_question(line.point)]
        pieces: list[Piece] = []
        if questions:
            advice = f"{count(len(questions), 'question')} for you, best answered one at a time"
            pieces += [Caption(advice, Tone.WARNING), *questions]
        if questions and others:
            pieces.append(Caption("The rest", gap=True))
        self._list.show([*pieces, *others], self._list.selected)
