"""Holds the foot of the decision dialog: a line that says what just happened, and the keys."""

from typing import NamedTuple

from rich.text import Text
from textual.widget import Widget

from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.deciding.drafts import Draft
from drafthouse_tui.tui.deciding.offers import is_already, offers_on, wants_words
from drafthouse_tui.tui.deciding.queue import asks_to_confirm
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.render.rows import shortened, styled, with_code
from drafthouse_tui.tui.themes import Tone
from drafthouse_tui.tui.widgets.hints import Hint, fixed_hint, hint

NOTICE_MARGIN = len("─  ─")
"""How many cells of the line are not the notice's."""
TYPING_HINTS = [
    fixed_hint("or just type to answer", "enter"),
    fixed_hint("dismiss, defer, ask or skip", "tab"),
]
"""The keys of a point that asks for a fact, until the person asks for the others."""


class Notice(NamedTuple):
    """Holds a few words for the line above the keys."""

    text: str = ""
    tone: Tone = Tone.MUTED
    aside: str = ""
    """What stays in sight, however much of the text has to go."""
    offers_take_back: bool = False


class NoticeLine(Widget):
    """Divides the page from the keys, and has the notice in it, so that no row is spent on that."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "NoticeLine { height: 1; }"

    def __init__(self) -> None:
        super().__init__()
        self._notice = Notice()

    def show(self, notice: Notice) -> None:
        """Show this notice in place of the last."""
        if notice != self._notice:
            self._notice = notice
            self.refresh()

    def render(self) -> Text:
        """Give Textual the line, with as much of the notice as fits."""
        app = app_of(self)
        palette = app.palette
        notice = self._notice
        ending = styled()
        if notice.aside:
            ending.append_text(styled((f" · {notice.aside}", palette.warning)))
        if notice.offers_take_back:
            key = (app.key(Action.TAKE_BACK), palette.primary + palette.bold)
            ending.append_text(
                styled((" · ", palette.muted), key, (" takes it back", palette.muted))
            )
        line = styled(("─", palette.faint))
        if notice.text:
            text = with_code(notice.text, palette, palette.tone(notice.tone))
            line.append(" ")
            line.append_text(shortened(text, self.size.width - ending.cell_len - NOTICE_MARGIN))
            line.append_text(ending)
            line.append(" ")
        line.append("─" * (self.size.width - line.cell_len), palette.faint)
        return line


def ruling_hints(point: Point, state: State) -> list[Hint]:
    """Return the keys of the rulings that are not listed under the question."""
    if asks_to_confirm(point):
        # A dismissal or a deferral would leave the fix, and so its choice, in the text.
        return [hint("say what it should be", Action.WRITE_RULING)]
    listed = {offer.action for offer in offers_on(point, state)}
    labels = {
        Action.WRITE_RULING: "write",
        Action.SIDE_IMPLEMENTER: "dismiss",
        Action.DEFER: "defer",
    }
    hints = []
    if wants_words(point):
        hints.append(fixed_hint("answer", "enter"))
    if point.options:
        hints.append(hint("amend an option", Action.AMEND))
    for action, label in labels.items():
        if action not in listed and not is_already(point, action):
            hints.append(hint(label, action))
    return [*hints, hint("with a reason", Action.DISMISS_BECAUSE, Action.DEFER_BECAUSE)]


def other_hints(
    *, has_answer: bool, cites_code: bool, has_next: bool, can_take_back: bool
) -> list[Hint]:
    """Return the keys that decide nothing by themselves."""
    hints = [hint("follow up" if has_answer else "ask", Action.DISCUSS)]
    if has_answer:
        hints.append(hint("use the answer", Action.ADOPT_ANSWER))
    if cites_code:
        hints.append(hint("cited code", Action.OPEN_CODE))
    if has_next:
        hints.append(hint("skip", Action.SKIP))
    if can_take_back:
        hints.append(hint("take back", Action.TAKE_BACK))
    return [*hints, hint("hand off", Action.HAND_OFF), fixed_hint("later", "escape")]


def leaving_hints(*, can_take_back: bool) -> list[Hint]:
    """Return the keys that lead away from a point on which letters begin an answer."""
    hints = [hint("take back", Action.TAKE_BACK)] if can_take_back else []
    return [*hints, fixed_hint("later", "escape")]


def writing_hints(draft: Draft) -> list[Hint]:
    """Return the keys that work in the box."""
    hints = [fixed_hint("rule" if draft.decision else "ask", "enter")]
    if draft.may_change_decision:
        hints.append(fixed_hint("fix, dismiss or defer", "tab"))
    back = "back" if draft.may_change_decision else "back, keeping the draft"
    return [*hints, fixed_hint("new line", "ctrl+j"), fixed_hint(back, "escape")]
