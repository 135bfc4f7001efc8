"""Holds the apply dialog, which shows each fix with its change, to take or to leave out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from textual import on
from textual.binding import BindingType

from drafthouse_tui.debate.events import FixAttempt
from drafthouse_tui.debate.state import AuthorChoice, Point, State
from drafthouse_tui.spec.document import Document
from drafthouse_tui.text import one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.dialogs.dialog import Dialog
from drafthouse_tui.tui.dialogs.ticks import TickedPoint
from drafthouse_tui.tui.keys.fixed import FIXED_IN_FIXES
from drafthouse_tui.tui.render.diffs import change_rows
from drafthouse_tui.tui.render.rows import (
    Caption,
    Row,
    hanging,
    indented,
    styled,
    with_code,
    wrapped,
)
from drafthouse_tui.tui.themes import Palette, Tone
from drafthouse_tui.tui.widgets.hints import fixed_hint
from drafthouse_tui.tui.widgets.list_view import ListView
from drafthouse_tui.tui.widgets.models.scrolling import Position
from drafthouse_tui.tui.widgets.virtual_view import VirtualView
from drafthouse_tui.views.choices import choice_words, overruled_words
from drafthouse_tui.views.fix_excerpts import FixExcerpts
from drafthouse_tui.views.terms import status_word
from drafthouse_tui.views.text_changes import unapplied_edits, unapplied_reverts

_TICK_BOX_WIDTH = 4
_ROWS_AN_ARROW_SCROLLS = 3

ApplyAction = Literal["apply", "preview", "undo"]


@dataclass(frozen=True)
class ApplyChoice:
    """Holds what the person asked for in the apply dialog."""

    action: ApplyAction
    left_out: list[str]
    """The IDs of the points whose fixes they unticked."""


@dataclass(frozen=True, eq=False)
class _Fix(TickedPoint):
    """Shows a point and, while it is ticked, what its fixes chose and all that they changed."""

    fixes: Sequence[FixAttempt]
    choices: Sequence[AuthorChoice]
    excerpts: FixExcerpts
    documents: Sequence[str]
    """The names of the design's documents. A lone file has none."""

    def render(self, width: int, palette: Palette) -> list[Row]:
        point = self.point
        lead = styled(self.box(palette), (f"{point.id} ", palette.muted))
        style = palette.bold if self.ticked else palette.muted
        title = with_code(one_line(point.title), palette, style)
        if not point.has_confirmed_fix:
            title.append(f"  {status_word(point.status)}, not confirmed", palette.warning)
        rows: list[Row] = [[], *hanging(lead, title, width)]
        inner_width = width - _TICK_BOX_WIDTH
        details = self._document_rows(inner_width, palette)
        if self.ticked:
            details += self._choice_rows(inner_width, palette)
            details += self._change_rows(inner_width, palette)
        return rows + indented(details, _TICK_BOX_WIDTH)

    def _document_rows(self, width: int, palette: Palette) -> list[Row]:
        if not self.documents:
            return []
        sections = {hunk.section for fix in self.fixes for hunk in self.excerpts.of(fix)}
        touched = [
            name
            for name in self.documents
            if any(f"{section} > ".startswith(f"{name} > ") for section in sections)
        ]
        words = f"Changes {', '.join(touched) or 'no document that the design still has'}"
        return wrapped(styled((one_line(words), palette.muted)), width)

    def _choice_rows(self, width: int, palette: Palette) -> list[Row]:
        rows = []
        for choice in self.choices:
            style = palette.muted if choice.confirmed else palette.warning
            rows += wrapped(with_code(one_line(choice_words(choice)), palette, style), width)
        for words in overruled_words(self.point):
            rows += wrapped(with_code(one_line(words), palette, palette.warning), width)
        return rows

    def _change_rows(self, width: int, palette: Palette) -> list[Row]:
        rows: list[Row] = []
        for fix in self.fixes:
            # A later fix may rewrite what an earlier one wrote, so each says when it was made.
            when = f"  round {fix.round}" if len(self.fixes) > 1 else ""
            section = None
            for hunk in self.excerpts.of(fix):
                if rows:
                    rows.append([])
                if hunk.section != section:
                    section = hunk.section
                    heading = styled((one_line(section), palette.primary), (when, palette.muted))
                    rows += wrapped(heading, width)
                rows += change_rows(hunk, width, palette)
        return rows


class _FixList(ListView):
    """Lists fixes, any of which may be taller than the view, so that all of each can be read."""

    BINDINGS: ClassVar[list[BindingType]] = keys.fixed_bindings(FIXED_IN_FIXES)

    def action_move(self, by: int) -> None:
        """Choose another fix, however much of this one is out of sight."""
        self.move(by)

    def action_row_down(self) -> None:
        """Scroll on through the chosen fix, and at its end choose the next."""
        last = self._shown[-1]
        has_more = last.row + 1 < len(self._rows.of(last.piece))
        if has_more and self._is_chosen(last):
            self.scroll_rows(_ROWS_AN_ARROW_SCROLLS)
        else:
            self.move(1)

    def action_row_up(self) -> None:
        """Scroll back through the chosen fix, and at its start choose the one before."""
        # A piece's first row is the gap above it.
        if self.top.row > 1 and self._is_chosen(self.top):
            self.scroll_rows(-_ROWS_AN_ARROW_SCROLLS)
        else:
            self.move(-1)

    def action_page_up(self) -> None:
        """Scroll up by a page."""
        self.scroll_rows(-self._page_rows())

    def action_page_down(self) -> None:
        """Scroll down by a page."""
        self.scroll_rows(self._page_rows())

    def scroll_to_position(self, position: Position) -> None:
        """Scroll, and keep the choice on a fix in sight, so that none is unticked unseen."""
        super().scroll_to_position(position)
        in_sight = [self.subject_at(shown.piece) for shown in self._shown if shown.row > 0]
        if self.selected not in in_sight and any(in_sight):
            self.selected = next(filter(None, in_sight))
            self.repaint()

    def _is_chosen(self, position: Position) -> bool:
        return self.subject_at(position.piece) == self.selected


class ApplyDialog(Dialog[ApplyChoice]):
    """Asks which fixes are to go into the person's own files. It writes nothing itself."""

    WIDTH = 110
    DEFAULT_CSS = "ApplyDialog > Vertical { border-subtitle-color: $muted; }"
    BINDINGS: ClassVar[list[BindingType]] = keys.fixed_bindings(keys.FIXED_IN_APPLY)

    def __init__(
        self, state: State, document: Document, spec_name: str, left_out: Sequence[str]
    ) -> None:
        """`document` is the working copy in this state."""
        self._list = _FixList()
        self._state = state
        self._excerpts = FixExcerpts(state, document)
        self._documents = [file.name for file in document.files if file.name]
        self._left_out = set(left_out)
        hints = [
            fixed_hint("apply", "enter"),
            fixed_hint("leave out", "space"),
            fixed_hint("whole diff", "d"),
        ]
        if state.applied:
            hints.append(fixed_hint("undo last", "u"))
        if len(state.unapplied_points) > 1:
            hints.append(fixed_hint("next fix", "j", "k"))
        hints.append(fixed_hint("cancel", "escape"))
        super().__init__(f"Apply to {spec_name}", self._list, hints)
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
        about = Caption(_what_else_happens(self._state))
        self._list.show([about, *self._cautions(fixes), *fixes], self._list.selected)
        ticked = sum(fix.ticked for fix in fixes)
        self.box.border_subtitle = f"{ticked} of {len(fixes)} ticked" if len(fixes) > 1 else None

    def _fix_piece(self, point: Point) -> _Fix:
        fixes = [fix for fix in self._state.kept_fixes if fix.id == point.id]
        # Taking these edits also takes what was decided for the points that rely on them.
        choices = [choice for owner in self._state.resting_on([point]) for choice in owner.choices]
        is_ticked = point.id not in self._left_out
        return _Fix(point, is_ticked, fixes, choices, self._excerpts, self._documents)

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


def _what_else_happens(state: State) -> str:
    """Say what an apply would do besides taking in the fixes that are listed."""
    sentences = []
    if unapplied_edits(state):
        sentences.append("Your own edits to the working copy go in.")
    if reverted := dict.fromkeys(revert.id for revert in unapplied_reverts(state)):
        sentences.append(f"What you reverted comes out: {', '.join(reverted)}.")
    if sentences or state.unapplied_points:
        sentences.append("A backup is kept.")
    if not state.unapplied_points:
        sentences.insert(0, "No fix is waiting.")
    return " ".join(sentences)
