"""Holds the apply dialog, which shows each fix with its change, to take or to leave out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from textual import on
from textual.binding import BindingType

from drafthouse_tui.debate.state import AuthorChoice, Point, State
from drafthouse_tui.debate.vocabulary import Status
from drafthouse_tui.spec.diff import Hunk, hunks_of
from drafthouse_tui.text import one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.dialogs.dialog import Dialog
from drafthouse_tui.tui.dialogs.ticks import TickedPoint
from drafthouse_tui.tui.render.diffs import word_diff
from drafthouse_tui.tui.render.rows import Caption, Row, indented, styled, wrapped
from drafthouse_tui.tui.themes import Palette, Tone
from drafthouse_tui.tui.widgets.hints import fixed_hint
from drafthouse_tui.tui.widgets.list_view import ListView
from drafthouse_tui.tui.widgets.virtual_view import VirtualView
from drafthouse_tui.views.choices import choice_words, overruled_words

_MOST_ROWS_OF_A_FIX = 10
_TICK_BOX_WIDTH = 4

ApplyAction = Literal["apply", "preview", "undo"]


@dataclass(frozen=True)
class ApplyChoice:
    """Holds what the person asked for in the apply dialog."""

    action: ApplyAction
    left_out: list[str]
    """The IDs of the points whose fixes they unticked."""


@dataclass(frozen=True, eq=False)
class _Fix(TickedPoint):
    """Shows a point and, while it is ticked, what its fixes chose and changed."""

    hunks: Sequence[Hunk]
    choices: Sequence[AuthorChoice]

    def render(self, width: int, palette: Palette) -> list[Row]:
        point = self.point
        heading = styled(self.box(palette), (f"{point.id} {one_line(point.title)}", palette.bold))
        if point.status is not Status.RESOLVED:
            heading.append(f"  {point.status}, not confirmed", palette.warning)
        rows: list[Row] = [[], *wrapped(heading, width)]
        if self.ticked:
            inner_width = width - _TICK_BOX_WIDTH
            details = self._choice_rows(inner_width, palette)
            details += self._change_rows(inner_width, palette)
            rows += indented(details, _TICK_BOX_WIDTH)
        return rows

    def _choice_rows(self, width: int, palette: Palette) -> list[Row]:
        rows = []
        for choice in self.choices:
            style = palette.muted if choice.confirmed else palette.warning
            rows += wrapped(styled((one_line(choice_words(choice)), style)), width)
        for words in overruled_words(self.point):
            rows += wrapped(styled((one_line(words), palette.warning)), width)
        return rows

    def _change_rows(self, width: int, palette: Palette) -> list[Row]:
        rows = []
        for hunk in self.hunks:
            rows += wrapped(word_diff(hunk.old, hunk.new, palette), width)
            if len(rows) > _MOST_ROWS_OF_A_FIX:
                return rows[:_MOST_ROWS_OF_A_FIX] + wrapped(styled(("⋮", palette.muted)), width)
        return rows


class ApplyDialog(Dialog[ApplyChoice]):
    """Asks which fixes are to go into the person's own file. It writes nothing itself."""

    WIDTH = 110
    BINDINGS: ClassVar[list[BindingType]] = keys.fixed_bindings(keys.FIXED_IN_APPLY)

    def __init__(self, state: State, left_out: Sequence[str]) -> None:
        self._list = ListView()
        self._state = state
        self._left_out = set(left_out)
        hints = [
            fixed_hint("apply", "enter"),
            fixed_hint("leave out", "space"),
            fixed_hint("whole diff", "d"),
        ]
        if state.applied:
            hints.append(fixed_hint("undo last", "u"))
        hints.append(fixed_hint("cancel", "escape"))
        super().__init__(f"Apply to {state.settings.spec_name}", self._list, hints)
        self._show()

    @on(VirtualView.Clicked)
    def action_tick(self) -> None:
        """Leave the selected fix out, or take it back in."""
        if self._list.selected:
            self._left_out ^= {self._list.selected}
        self._show()
        self.fit()

    def action_choose(self, action: ApplyAction) -> None:
        """Close with this action, and with the fixes that are left out."""
        self.close(ApplyChoice(action, sorted(self._left_out)))

    def _show(self) -> None:
        fixes = [self._fix_piece(point) for point in self._state.unapplied_points]
        if fixes:
            about = "Your own edits go in with these. A backup is kept."
        else:
            about = "No fix is waiting. Your own edits, if any, can still go in."
        self._list.show([Caption(about), *self._cautions(fixes), *fixes], self._list.selected)

    def _fix_piece(self, point: Point) -> _Fix:
        hunks: list[Hunk] = []
        for fix in self._state.kept_fixes:
            if fix.id == point.id:
                hunks += hunks_of(fix.diff)
        # Taking these edits also takes what was decided for the points that rely on them.
        choices = [choice for owner in self._state.resting_on([point]) for choice in owner.choices]
        return _Fix(point, ticked=point.id not in self._left_out, hunks=hunks, choices=choices)

    def _cautions(self, fixes: Sequence[_Fix]) -> list[Caption]:
        """Return warnings of what the fixes rest on that the person has not agreed to."""
        unconfirmed = []
        for fix in fixes:
            if not all(choice.confirmed for choice in fix.choices):
                unconfirmed.append(fix.point.id)
        texts = []
        if unconfirmed:
            texts.append(f"With choices that you have not confirmed: {', '.join(unconfirmed)}.")
        texts += [f"The implementer assumes: {text}" for text in self._state.general_assumptions]
        return [Caption(text, Tone.WARNING) for text in texts]
