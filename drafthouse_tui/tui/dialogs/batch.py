"""One ruling for many points. Those that put a question to the person start unticked."""

from collections.abc import Sequence
from typing import ClassVar

from textual import on
from textual.binding import BindingType

from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import Decision, FlagCause
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.dialogs.decision import DECISIONS
from drafthouse_tui.tui.dialogs.dialog import Dialog
from drafthouse_tui.tui.dialogs.ticks import TickedPoint
from drafthouse_tui.tui.render.entries import SHORT_PRIORITY
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, one_row, styled
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.tui.widgets.list_view import ListView
from drafthouse_tui.tui.widgets.virtual_view import VirtualView
from drafthouse_tui.views.wording import GLYPHS

_HINTS = [
    ("tick", "tick"),
    ("tick_all", "all"),
    ("side_reviewer", "have fixed"),
    ("side_implementer", "dismiss"),
    ("defer", "defer"),
    ("escape", "cancel"),
]


class _Line(TickedPoint):
    def render(self, width: int, palette: Palette) -> list[Row]:
        point = self.point
        text = styled(
            self.box(palette),
            (f"{GLYPHS[point.status]} {point.id} ", palette.status(point.status)),
            (f"{SHORT_PRIORITY[point.priority]:5}", palette.priority(point.priority)),
            one_line(point.title),
        )
        return [one_row(text, width)]


def is_a_question(point: Point) -> bool:
    return point.flag_cause is FlagCause.ESCALATED or bool(point.options)


class BatchDialog(Dialog[tuple[list[str], Decision]]):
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

    def _show(self) -> None:
        questions = [point for point in self._points if is_a_question(point)]
        self.set_heading(
            f"One ruling for many: {len(self._ticked)} of {count(len(self._points), 'point')} ticked"
        )
        pieces: list[Piece] = []
        if questions:
            pieces.append(
                Caption(
                    f"{count(len(questions), 'question')} for you, best answered one at a time",
                    "warning",
                )
            )
            pieces += [_Line(point, point.id in self._ticked) for point in questions]
            pieces += [Caption("The rest", gap=True)] * (len(questions) < len(self._points))
        pieces += [
            _Line(point, point.id in self._ticked)
            for point in self._points
            if not is_a_question(point)
        ]
        self._list.show(pieces, self._list.selected)

    @on(VirtualView.Clicked)
    def action_tick(self) -> None:
        self._ticked ^= {str(self._list.selected)}
        self._show()

    def action_tick_all(self) -> None:
        self._ticked = set() if self._ticked else {point.id for point in self._points}
        self._show()

    def action_rule(self, action: str) -> None:
        if self._ticked:
            self.close(
                (
                    [point.id for point in self._points if point.id in self._ticked],
                    DECISIONS[action],
                )
            )
