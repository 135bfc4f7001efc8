"""The decision dialog. One key rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual import on
from textual.binding import Binding, BindingType
from textual.widget import Widget

from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import Decision, Status
from drafthouse_tui.text import one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.dialogs.dialog import Dialog
from drafthouse_tui.tui.render.rows import Piece
from drafthouse_tui.tui.widgets.composer import Composer
from drafthouse_tui.tui.widgets.hints import Hint
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

DECISIONS = {
    "side_reviewer": Decision.FIX,
    "side_implementer": Decision.DISMISS,
    "defer": Decision.DEFER,
}
_RULING_HINTS = [
    ("side_reviewer", "reviewer: fix"),
    ("side_implementer", "implementer: dismiss"),
    ("defer", "defer"),
]
_WRITING_HINTS = [("enter", "rule"), ("ctrl+j", "new line"), ("escape", "back, keeping the draft")]


@dataclass(frozen=True)
class Choice:
    decision: Decision
    text: str = ""


@dataclass(frozen=True)
class HandOff:
    pass


@dataclass(frozen=True)
class Confirm:
    """The person agrees to the choices that the point's fix made."""


@dataclass(frozen=True)
class Overrule:
    """The person wants the fix that made those choices taken out."""


Decided = Choice | HandOff | Confirm | Overrule


def asks_to_confirm(point: Point) -> bool:
    """Whether the person is asked about the choices that the point's fix made, and not about the point itself."""
    return bool(point.unconfirmed_choices) and point.status is not Status.FLAGGED


class DecisionDialog(Dialog[Decided]):
    WIDTH = 110
    DEFAULT_CSS = "DecisionDialog > Vertical { border: round $warning; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.bindings(
            (*keys.DECIDE, *keys.RULE, *keys.CHOICE, keys.TAKE_RULING), "decide('{}')", at_once=True
        ),
        Binding("enter", "send", show=False, priority=True),
    ]

    def __init__(
        self,
        point: Point,
        pieces: Sequence[Piece],
        composer: Composer,
        heading: str = "Your decision",
    ) -> None:
        super().__init__(heading, VirtualView(), [])
        self._heading = heading
        self._point = point
        self._composer = composer
        self.view.set_pieces(pieces)
        self.box.border_subtitle = "esc: later"

    def parts(self) -> Sequence[Widget]:
        return [self.view, self._composer]

    def begin(self) -> None:
        self._set_writing(writing=False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "decide" or not self._composer.display

    def _set_writing(self, *, writing: bool) -> None:
        self._composer.display = writing
        self.hints.show(_WRITING_HINTS if writing else self._deciding_hints())
        if self._composer.text and not writing:
            self.set_heading(
                f"{self._heading} · a draft is kept: {one_line(self._composer.text, 40)}"
            )
        else:
            self.set_heading(self._heading)
        self.fit()
        self.set_focus(self._composer if writing else self.view)

    def _deciding_hints(self) -> list[Hint]:
        """On a narrow screen the last stays, and those just before it go first."""
        as_before = [("take_ruling", "as before")] if self._point.resembles else []
        if asks_to_confirm(self._point):
            write = (
                "write_ruling",
                "your draft" if self._composer.text else "say what it should be",
            )
            rulings = [("side_implementer", "dismiss"), ("defer", "defer")]
            return [
                ("confirm", "confirm"),
                ("overrule", "overrule: take the fix out"),
                *as_before,
                *rulings,
                write,
            ]
        write = ("write_ruling", "your draft" if self._composer.text else "write")
        if as_before:
            return [*as_before, *_RULING_HINTS, ("hand_off", "hand off"), write]
        return [*_RULING_HINTS, write, ("hand_off", "hand off")]

    @on(VirtualView.Clicked)
    def _rule_by_click(self, message: VirtualView.Clicked) -> None:
        if message.double:
            self.action_decide(message.subject)
        else:
            self.view.selected = message.subject
            self.view.repaint()

    def action_decide(self, action: str) -> None:
        if action in DECISIONS:
            self.close(Choice(DECISIONS[action]))
        elif action == "write_ruling":
            self._set_writing(writing=True)
        elif action == "hand_off":
            self.close(HandOff())
        elif action == "take_ruling":
            if earlier := self._point.resembles:
                self.close(Choice(earlier.decision, earlier.text))
        elif action in ("confirm", "overrule"):
            if asks_to_confirm(self._point):
                self.close(Confirm() if action == "confirm" else Overrule())
        elif (number := int(action[-1])) <= len(self._point.options):
            self.close(Choice(Decision.FIX, self._point.options[number - 1]))

    def action_send(self) -> None:
        # Behind the keys that are still on their way into the box.
        self._composer.call_later(self._send)

    def _send(self) -> None:
        if self._composer.display and self._composer.text.strip():
            self.close(Choice(Decision.FIX, self._composer.text))

    def action_back(self) -> None:
        if self._composer.display:
            self._set_writing(writing=False)
        else:
            self.close(None)
