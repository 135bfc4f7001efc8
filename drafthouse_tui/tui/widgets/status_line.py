"""Holds the status line, which says what is happening and whether anything waits for the person.

One phrase says what is happening. Around it stand plain facts: on the left what is reviewed, and on
the right what it has used. Each part comes from a function of its own, and is listed with its
importance. On a narrow screen the least important go.
"""

import time
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from drafthouse_tui.debate.outcome import notice_headline, outcome_of
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.turn_order import (
    Turn,
    budget_stop,
    next_turn,
    turn_awaiting_client,
    waiting_for_author,
)
from drafthouse_tui.debate.vocabulary import CallPurpose, Outcome, Role
from drafthouse_tui.engine.session import Mode
from drafthouse_tui.models import Usage
from drafthouse_tui.text import count, one_line, short_count
from drafthouse_tui.tui.render.rows import styled
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.tui.widgets.canvas import Canvas
from drafthouse_tui.tui.widgets.models.meter import THINKING, Headway, Meter
from drafthouse_tui.views.costs import cost_words, input_words
from drafthouse_tui.views.terms import OUTCOME_NAMES

QUIET_SECONDS = 10
"""An agent that has sent nothing for this long is said to be quiet."""

_GAP = "   "
_WAITS_FOR_CLIENT = "waiting for the coding agent"
_LONGEST_SPEC_NAME = 40
_LONGEST_FOLDER = 24
_LONGEST_ACTIVITY = 36
_BAR_CELLS = 12
_ONE_PERCENT = 0.01
_CONTEXT_NEARLY_FULL = 0.8


@dataclass(frozen=True)
class ReviewStatus:
    """Holds what the status line tells of. That is the live review, whichever step is on show."""

    state: State
    spec_label: str
    headway: Headway
    mode: Mode
    turn: Turn | None
    """The turn that is under way."""
    writable: bool
    scrubbed_round: int | None
    """The round that the panes show, if they show an earlier step."""
    growth: float
    """How much longer the text on show is than the original, as a share of that."""
    meters: tuple[Meter, ...]
    """One for each call under way."""
    speed: float | None = None
    """The speed of the playback, if there is one."""
    runs_elsewhere: bool = False

    @property
    def live_usage(self) -> Usage | None:
        """Return what the calls under way have used, if any of them has said."""
        reported = [meter.usage for meter in self.meters if meter.usage]
        return sum(reported[1:], reported[0]) if reported else None

    @property
    def total_usage(self) -> Usage:
        """Return what all calls have used, those under way included."""
        live = self.live_usage
        return self.state.usage + live if live else self.state.usage


class _Words(NamedTuple):
    """Holds what one part of the line says."""

    text: str
    style: Style


class _Part(NamedTuple):
    """Holds one part of the line, and how much it deserves its room."""

    importance: int
    words: _Words


class StatusLine(Canvas):
    """Shows a `ReviewStatus` on one line, with a clock that runs while a turn is under way."""

    DEFAULT_CSS = "StatusLine { height: 1; padding: 0 0 0 1; background: $panel; }"

    def __init__(self) -> None:
        super().__init__()
        self._status: ReviewStatus | None = None

    def on_mount(self) -> None:
        """Set up the clock, stopped, and draw again whenever the theme changes."""
        self._clock = self.set_interval(1, self._draw, pause=True)
        self.app.theme_changed_signal.subscribe(self, lambda _: self._draw())

    def on_resize(self) -> None:
        """Fit the parts to the new width."""
        self._draw()

    def show(self, status: ReviewStatus) -> None:
        """Draw the line again if anything in it may have changed."""
        was_running = self._status is not None and self._status.turn is not None
        if status.turn:
            self._clock.resume()
        elif was_running:
            self._clock.pause()
        # A meter changes in place, so comparing would not show it.
        if status.meters or status != self._status:
            self._status = status
            self._draw()

    def _draw(self) -> None:
        if self._status is not None:
            self.paint_text([_line(self._status, self.size.width - 1, self.palette)])


def window_title(status: ReviewStatus) -> str:
    """Return a title that tells how the review stands to someone who is in another window."""
    state = status.state
    is_going_on = status.mode is Mode.RUNNING and next_turn(state) and not budget_stop(state)
    if state.needing_person:
        situation = _needs_you(state)
    elif turn_awaiting_client(state):
        situation = _WAITS_FOR_CLIENT
    elif status.turn or is_going_on:
        situation = "reviewing"
    elif _only_waits_for_author(state):
        situation = "waits for the author"
    else:
        situation = OUTCOME_NAMES[outcome_of(state)]
    return f"{situation} · {status.spec_label} · DraftHouse"


def _line(status: ReviewStatus, width: int, palette: Palette) -> Text:
    badge = _badge(status, palette)
    room = width - badge.cell_len
    left = _left_parts(status, palette)
    right = _right_parts(status, palette)
    # A gap is left before the badge.
    while len(left + right) > 1 and _width_of(left + right) + len(_GAP) > room:
        least = min(left + right, key=lambda part: part.importance)
        (left if least in left else right).remove(least)
    facts = _joined(right)
    if badge:
        facts.append(_GAP if facts else " ")
    text = _joined(left)
    text.truncate(room - facts.cell_len, overflow="ellipsis", pad=True)
    return text.append_text(facts).append_text(badge)


def _joined(parts: list[_Part]) -> Text:
    return Text(_GAP).join(styled(part.words) for part in parts)


def _width_of(parts: list[_Part]) -> int:
    return cell_len(_GAP.join(part.words.text for part in parts))


def _left_parts(status: ReviewStatus, palette: Palette) -> list[_Part]:
    state = status.state
    is_live = status.scrubbed_round is None
    return _those_with_words(
        (3, _Words(_short_name(status.spec_label), palette.bold)),
        (4, _Words(_round(state, status.turn), palette.muted) if is_live else None),
        (10, _happening(status, palette)),
        (2, _progress_bar(status, palette) if is_live else None),
    )


def _right_parts(status: ReviewStatus, palette: Palette) -> list[_Part]:
    return _those_with_words(
        (9, _model_warning(status.state, palette)),
        (6, _who_has_it(status, palette)),
        (1, _growth(status, palette)),
        (2, _context(status, palette)),
        (0, _tokens(status, palette)),
        (5, _cost(status, palette)),
    )


def _those_with_words(*importance_and_words: tuple[int, _Words | None]) -> list[_Part]:
    return [_Part(rank, words) for rank, words in importance_and_words if words and words.text]


def _happening(status: ReviewStatus, palette: Palette) -> _Words:
    """Say the one thing that matters most: what is on show, who is writing, or why nobody is."""
    if status.scrubbed_round is not None:
        return _step_on_show(status.scrubbed_round, status.speed, palette)
    if any(meter.is_consultation for meter in status.meters):
        return _Words("answering you", palette.role(Role.REVIEWER))
    if status.turn:
        return _turn_under_way(status, status.turn, palette)
    return _why_idle(status, palette)


def _short_name(label: str) -> str:
    """Cut a long name at the end of its folder, if it has one, so that the file's name stays."""
    folder, slash, name = label.removesuffix("/").rpartition("/")
    name = one_line(name, _LONGEST_SPEC_NAME)
    ending = "/" if label.endswith("/") else ""
    return one_line(folder, _LONGEST_FOLDER) + slash + name + ending


def _round(state: State, turn: Turn | None) -> str:
    if state.settings.author_revises or (turn and turn.checks_draft):
        # No cap counts the author's drafts.
        return f"draft {len(state.drafts) + 1}"
    if turn and turn.final_check:
        return "final check"
    number = turn.round if turn else max(1, state.round)
    cap = state.settings.rounds
    return f"round {number} of {cap}" if number <= cap else f"round {number}"


def _why_idle(status: ReviewStatus, palette: Palette) -> _Words:
    state = status.state
    due = next_turn(state)
    failure = state.breakdown
    if _only_waits_for_person(state):
        points = count(len(state.needing_person), "point")
        return _Words(f" ⚑ needs your decision on {points} ", palette.alert)
    if _only_waits_for_author(state):
        blocking = [point for point in waiting_for_author(state) if state.blocks(point)]
        points = count(len(blocking), "point")
        return _Words(f"waiting for the author on {points}", palette.warning + palette.bold)
    if due is None:
        outcome = outcome_of(state)
        return _Words(OUTCOME_NAMES[outcome], palette.outcome(outcome) + palette.bold)
    if turn_awaiting_client(state):
        return _Words(_WAITS_FOR_CLIENT, palette.role(due.role))
    if (status.runs_elsewhere or not status.writable) and not failure:
        text = f"following: {due.role} next" if status.runs_elsewhere else "incomplete"
        return _Words(text, palette.warning)
    if budget_stop(state):
        return _Words("stopped by the budget", palette.warning + palette.bold)
    if status.mode is Mode.RUNNING:
        return _Words(f"{due.role} next", palette.role(due.role))
    if failure:
        name = state.settings.name_of(failure.role, failure.seat)
        return _Words(f"{name} failed", palette.bad + palette.bold)
    return _Words(f"paused, {due.role} next", palette.warning)


def _turn_under_way(status: ReviewStatus, turn: Turn, palette: Palette) -> _Words:
    """Say who is writing and for how long, or who has been quiet for too long."""
    now = time.monotonic()
    meters = [meter for meter in status.meters if not meter.is_consultation]
    afterwards = ", then pausing" if status.mode is Mode.PAUSED else ""
    quietest = min(meters, key=lambda meter: meter.last_heard, default=None)
    if quietest and now - quietest.last_heard >= QUIET_SECONDS:
        silence = _duration(now - quietest.last_heard)
        if quietest.busy_with == THINKING:
            # Summaries of thinking come in bursts, so a pause between them is no cause for alarm.
            words = f"{quietest.name} {THINKING}, quiet for {silence}{afterwards}"
            return _Words(words, palette.role(turn.role))
        return _Words(f"{quietest.name} quiet for {silence}{afterwards}", palette.warning)
    if len(meters) > 1:
        writer = f"{len(meters)} reviewers"
    else:
        writer = meters[0].name if meters else turn.role
    started = min((meter.started for meter in meters), default=now)
    elapsed = _duration(now - started)
    doing = _doing(status.headway, turn, meters)
    return _Words(f"{writer} {doing} · {elapsed}{afterwards}", palette.role(turn.role))


def _doing(headway: Headway, turn: Turn, meters: list[Meter]) -> str:
    """Say how far a turn has got. A reviewer gives its verdicts before it raises anything new."""
    purposes = {meter.purpose for meter in meters}
    if purposes == {CallPurpose.REPAIR}:
        return "repairing its reply"
    if purposes == {CallPurpose.READING}:
        return "reading"
    if headway.raised and headway.answered == headway.owed:
        return f"raising point {headway.raised}"
    if headway.answered:
        verb = "checking" if turn.role is Role.REVIEWER else "answering"
        return f"{verb} {headway.answered} of {headway.owed}"
    activities = {meter.busy_with for meter in meters}
    if not activities or "" in activities:
        return "writing"
    return one_line(activities.pop(), _LONGEST_ACTIVITY) if len(activities) == 1 else "working"


def _progress_bar(status: ReviewStatus, palette: Palette) -> _Words | None:
    headway = status.headway
    is_plain_turn = all(meter.purpose is CallPurpose.TURN for meter in status.meters)
    if not (status.turn and headway.answered and is_plain_turn):
        return None
    filled = max(1, _BAR_CELLS * headway.answered // headway.owed)
    bar = ("━" * filled).ljust(_BAR_CELLS, "┄")
    return _Words(bar, palette.role(status.turn.role))


def _duration(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}"


def _step_on_show(round_number: int, speed: float | None, palette: Palette) -> _Words:
    doing = f"▶ {speed:g}×" if speed else "viewing"
    place = f"round {round_number}" if round_number else "the start"
    return _Words(f" {doing} {place} ", palette.reverse)


def _who_has_it(status: ReviewStatus, palette: Palette) -> _Words | None:
    if status.writable:
        return _Words("runs elsewhere", palette.muted) if status.runs_elsewhere else None
    text = "read-only, in use elsewhere" if status.runs_elsewhere else "read-only"
    return _Words(text, palette.muted)


def _model_warning(state: State, palette: Palette) -> _Words | None:
    """Give the headline of the notice about the models. The Summary pane has all of it."""
    headline = notice_headline(state)
    return _Words(headline, palette.warning) if headline else None


def _cost(status: ReviewStatus, palette: Palette) -> _Words | None:
    """Give the cost so far, unless nothing has been used and there is no budget."""
    state = status.state
    total = status.total_usage
    is_unknown = state.usage.cost_usd is None
    if not (total.input_tokens or total.cost_usd or is_unknown or state.settings.budget_usd):
        return None
    live = status.live_usage
    live_cost = live.cost_usd if live else 0
    if live_cost is None and not state.calls:
        return _Words("cost unknown", palette.plain)
    return _Words(cost_words(state, live_cost or 0), palette.plain)


def _tokens(status: ReviewStatus, palette: Palette) -> _Words | None:
    usage = status.total_usage
    if not usage.input_tokens:
        return None
    return _Words(f"{input_words(usage)}, {short_count(usage.output_tokens)} out", palette.muted)


def _context(status: ReviewStatus, palette: Palette) -> _Words | None:
    share = _context_share(status)
    if not share:
        return None
    shown_share = max(share, _ONE_PERCENT)
    style = palette.warning if share > _CONTEXT_NEARLY_FULL else palette.muted
    return _Words(f"context {shown_share:.0%}", style)


def _context_share(status: ReviewStatus) -> float:
    """Return how full the context is, in the call under way or else the last. 0 means unknown."""
    live_share = max((meter.context_share or 0 for meter in status.meters), default=0)
    if live_share or not status.state.calls:
        return live_share
    last = status.state.calls[-1].usage
    return last.context_tokens / last.context_window if last.context_window else 0


def _growth(status: ReviewStatus, palette: Palette) -> _Words | None:
    if abs(status.growth) < _ONE_PERCENT / 2:
        return None
    return _Words(f"{status.growth:+.0%} text", palette.muted)


def _only_waits_for_person(state: State) -> bool:
    has_stopped = bool(state.needing_person) and next_turn(state) is None
    return has_stopped and outcome_of(state) is Outcome.NEEDS_HUMAN


def _only_waits_for_author(state: State) -> bool:
    return bool(waiting_for_author(state)) and outcome_of(state) is Outcome.UNRESOLVED


def _badge(status: ReviewStatus, palette: Palette) -> Text:
    """Say what waits for the person. Choices block nothing, so they yield to decisions."""
    state = status.state
    is_quiet = status.scrubbed_round is None and not (status.turn or status.meters)
    if is_quiet and _only_waits_for_person(state):
        # The line's own phrase says so.
        return styled()
    if state.needing_person:
        return styled((f" {_needs_you(state)} ", palette.alert))
    if state.to_confirm:
        return styled((f" ◆ {len(state.to_confirm)} to confirm ", palette.code + palette.bold))
    return styled()


def _needs_you(state: State) -> str:
    waiting = len(state.needing_person)
    return "⚑ 1 needs you" if waiting == 1 else f"⚑ {waiting} need you"
