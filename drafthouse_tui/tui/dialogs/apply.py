"""The apply dialog: each fix with its change, to take or to leave out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from textual import on
from textual.binding import Binding, BindingType

from drafthouse_tui.debate.state import AuthorChoice, State
from drafthouse_tui.debate.vocabulary import Status
from drafthouse_tui.spec.diff import Hunk, hunks_of
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.dialogs.dialog import Dialog
from drafthouse_tui.tui.dialogs.ticks import TickedPoint
from drafthouse_tui.tui.render.diffs import word_diff
from drafthouse_tui.tui.render.rows import Caption, Row, indented, styled, wrapped
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.tui.widgets.list_view import ListView
from drafthouse_tui.tui.widgets.virtual_view import VirtualView
from drafthouse_tui.views.wording import choice_words, overruled_words

_ROWS_OF_A_FIX = 10


@dataclass(frozen=True)
class ApplyChoice:
    action: Literal["apply", "preview", "undo"]
    left_out: list[str]


@dataclass(frozen=True, eq=False)
class _Fix(TickedPoint):
    hunks: Sequence[Hunk]
    choices: Sequence[AuthorChoice]

    def render(self, width: int, palette: Palette) -> list[Row]:
        point = self.point
        box = self.box(palette)
        doubt = (
            f"  {point.status}, not confirmed" * (point.status is not Status.RESOLVED),
            palette.warning,
        )
        rows = [
            row
            for hunk in self.hunks
            for row in wrapped(word_diff(hunk.old, hunk.new, palette), width - 4)
        ]
        rows = rows[:_ROWS_OF_A_FIX] + wrapped(styled(("⋮", palette.muted)), width) * (
            len(rows) > _ROWS_OF_A_FIX
        )
        heading = wrapped(
            styled(box, (f"{point.id} {one_line(point.title)}", palette.bold), doubt), width
        )
        if not self.ticked:
            return [[], *heading]
        choices = []
        for choice in self.choices:
            style = palette.muted if choice.confirmed else palette.warning
            choices += wrapped(styled((one_line(choice_words(choice)), style)), width - 4)
        for words in overruled_words(point):
            choices += wrapped(styled((one_line(words), palette.warning)), width - 4)
        return [[], *heading, *indented(choices + rows, 4)]


class ApplyDialog(Dialog[ApplyChoice]):
    WIDTH = 110
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "tick", show=False),
        Binding("enter", "choose('apply')", show=False),
        Binding("d", "choose('preview')", show=False),
        Binding("u", "choose('undo')", show=False),
    ]

    def __init__(self, state: State, left_out: Sequence[str]) -> None:
        self._list = ListView()
        self._state = state
        self._left_out = set(left_out)
        hints = [
            ("enter", "apply"),
            ("space", "leave out"),
            ("d", "whole diff"),
            *[("u", "undo last")] * bool(state.applied),
        ]
        super().__init__(
            f"Apply to {state.settings.spec_name}", self._list, [*hints, ("escape", "cancel")]
        )
        self._show()

    def _show(self) -> None:
        state = self._state
        points = self._state.unapplied_points
        about = (
            "Your own edits go in with these. A backup is kept."
            if points
            else "No fix is waiting. Your own edits, if any, can still go in."
        )
        fixes = [
            _Fix(
                p,
                p.id not in self._left_out,
                [hunk for fix in state.kept_fixes if fix.id == p.id for hunk in hunks_of(fix.diff)],
                [choice for owner in state.resting_on([p]) for choice in owner.choices],
            )
            for p in points
        ]
        cautions = [
            Caption(f"The implementer assumes: {text}", "warning")
            for text in state.general_assumptions
        ]
        if undecided := [
            fix.point.id for fix in fixes if any(not choice.confirmed for choice in fix.choices)
        ]:
            cautions.insert(
                0,
                Caption(
                    f"With choices that you have not confirmed: {', '.join(undecided)}.", "warning"
                ),
            )
        self._list.show([Caption(about), *cautions, *fixes], self._list.selected)

    @on(VirtualView.Clicked)
    def action_tick(self) -> None:
        self._left_out ^= set(filter(None, [self._list.selected]))
        self._show()
        self.fit()

    def action_choose(self, action: Literal["apply", "preview", "undo"]) -> None:
        self.close(ApplyChoice(action, sorted(self._left_out)))
