"""Holds the decision dialog, in which one key rules on a point."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.binding import BindingType
from textual.widget import Widget

from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import Decision, Status
from drafthouse_tui.text import one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.dialogs.dialog import Dialog
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.render.rows import Piece
from drafthouse_tui.tui.widgets.hints import Hint, fixed_hint, hint
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

if TYPE_CHECKING:
    # Importing it would load Textual's text editor at launch.
    from drafthouse_tui.tui.widgets.composer import Composer

DECISIONS = {
    Action.SIDE_REVIEWER: Decision.FIX,
    Action.SIDE_IMPLEMENTER: Decision.DISMISS,
    Action.DEFER: Decision.DEFER,
}
"""The ruling that each action of `keys.RULE` stands for."""

_KEYS = (*keys.DECIDE, *keys.RULE, *keys.CHOICE, Action.TAKE_RULING)
_RULING_HINTS = [
    hint("reviewer: fix", Action.SIDE_REVIEWER),
    hint("implementer: dismiss", Action.SIDE_IMPLEMENTER),
    hint("defer", Action.DEFER),
]
_WRITING_HINTS = [
    fixed_hint("rule", "enter"),
    fixed_hint("new line", "ctrl+j"),
    fixed_hint("back, keeping the draft", "escape"),
]
_LONGEST_DRAFT_SHOWN = 40


@dataclass(frozen=True)
class Choice:
    """Holds the person's ruling on the point."""

    decision: Decision
    text: str = ""


@dataclass(frozen=True)
class HandOff:
    """Says that the person wants to pass the point to someone else, as a write-up."""


@dataclass(frozen=True)
class Confirm:
    """Says that the person agrees to the choices that the point's fix made."""


@dataclass(frozen=True)
class Overrule:
    """Says that the person wants the fix that made those choices taken out."""


Decided = Choice | HandOff | Confirm | Overrule


def asks_to_confirm(point: Point) -> bool:
    """Tell whether the person is asked about the choices of the point's fix, not the point."""
    return bool(point.unconfirmed_choices) and point.status is not Status.FLAGGED


class DecisionDialog(Dialog[Decided]):
    """Shows a point, and closes with what the person decides. It records nothing itself.

    The box for a ruling in their own words stays hidden until they ask for it.
    """

    WIDTH = 110
    DEFAULT_CSS = "DecisionDialog > Vertical { border: round $warning; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.bindings(_KEYS, "decide('{}')", at_once=True),
        *keys.fixed_bindings(keys.FIXED_IN_DECISION, at_once=True),
    ]

    def __init__(
        self,
        point: Point,
        pieces: Sequence[Piece],
        composer: "Composer",
        heading: str = "Your decision",
    ) -> None:
        super().__init__(heading, VirtualView(), [])
        self._heading = heading
        self._point = point
        self._composer = composer
        self.view.set_pieces(pieces)
        self.box.border_subtitle = "esc: later"

    def parts(self) -> Sequence[Widget]:
        """Return the view of the point, and the box to write in below it."""
        return [self.view, self._composer]

    def begin(self) -> None:
        """Start with the box hidden, so that one key rules."""
        self._set_writing(writing=False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Turn the ruling keys off while the person writes, so that they are typed as letters."""
        return action != "decide" or not self._is_writing

    def action_decide(self, action: str) -> None:
        """Carry out one of the dialog's actions, if it applies to this point."""
        if action == Action.WRITE_RULING:
            self._set_writing(writing=True)
        elif result := self._results_by_action().get(action):
            self.close(result)

    def action_send(self) -> None:
        """Rule with what is written, once the keys typed ahead have reached the box."""
        self._composer.call_later(self._send)

    def action_back(self) -> None:
        """Stop writing and keep the draft or, if the person is not writing, cancel the dialog."""
        if self._is_writing:
            self._set_writing(writing=False)
        else:
            self.close(None)

    @on(VirtualView.Clicked)
    def _rule_by_click(self, message: VirtualView.Clicked) -> None:
        """Select an option on a click, and choose it on a double click."""
        if message.double:
            self.action_decide(message.subject)
        else:
            self.view.selected = message.subject
            self.view.repaint()

    @property
    def _is_writing(self) -> bool:
        return self._composer.display

    def _results_by_action(self) -> dict[str, Decided]:
        """Return what the dialog closes with, for each action that applies to this point."""
        point = self._point
        results: dict[str, Decided] = {Action.HAND_OFF: HandOff()}
        for action, decision in DECISIONS.items():
            results[action] = Choice(decision)
        for number, option in enumerate(point.options, 1):
            results[f"option_{number}"] = Choice(Decision.FIX, option)
        if point.resembles:
            results[Action.TAKE_RULING] = Choice(point.resembles.decision, point.resembles.text)
        if asks_to_confirm(point):
            results[Action.CONFIRM] = Confirm()
            results[Action.OVERRULE] = Overrule()
        return results

    def _send(self) -> None:
        if self._is_writing and self._composer.text.strip():
            self.close(Choice(Decision.FIX, self._composer.text))

    def _set_writing(self, *, writing: bool) -> None:
        self._composer.display = writing
        self.hints.show(_WRITING_HINTS if writing else self._deciding_hints())
        heading = self._heading
        if self._composer.text and not writing:
            heading += f" · a draft is kept: {one_line(self._composer.text, _LONGEST_DRAFT_SHOWN)}"
        self.set_heading(heading)
        self.fit()
        self.set_focus(self._composer if writing else self.view)

    def _deciding_hints(self) -> list[Hint]:
        """Return the hints. On a narrow screen the last stays, and those before it go first."""
        as_before = [hint("as before", Action.TAKE_RULING)] if self._point.resembles else []
        if asks_to_confirm(self._point):
            return [
                hint("confirm", Action.CONFIRM),
                hint("overrule: take the fix out", Action.OVERRULE),
                *as_before,
                hint("dismiss", Action.SIDE_IMPLEMENTER),
                hint("defer", Action.DEFER),
                self._write_hint("say what it should be"),
            ]
        write = self._write_hint("write")
        hand_off = hint("hand off", Action.HAND_OFF)
        if as_before:
            return [*as_before, *_RULING_HINTS, hand_off, write]
        return [*_RULING_HINTS, write, hand_off]

    def _write_hint(self, label: str) -> Hint:
        return hint("your draft" if self._composer.text else label, Action.WRITE_RULING)
