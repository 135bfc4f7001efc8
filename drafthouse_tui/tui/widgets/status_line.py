"""The status line: what is happening, and whether anything waits for the person."""

import time
from dataclasses import dataclass

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from drafthouse_tui.debate.outcome import model_notice, momentum, standing
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.turn_order import Turn, budget_stop, next_turn
from drafthouse_tui.debate.vocabulary import Momentum, Role
from drafthouse_tui.engine.run.runner import Mode
from drafthouse_tui.models import Usage
from drafthouse_tui.text import one_line, short_count
from drafthouse_tui.tui.meter import Meter
from drafthouse_tui.tui.render.rows import styled
from drafthouse_tui.tui.render.summary import OUTCOME_NAMES
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.tui.widgets.canvas import Canvas
from drafthouse_tui.views.wording import cost_words, input_words

QUIET_SECONDS = 10
_GAP = "   "


@dataclass(frozen=True)
class Progress:
    """Always of the live review, even while the panes show an earlier step."""

    state: State
    mode: Mode
    turn: Turn | None
    writable: bool
    scrubbed_round: int | None
    growth: float
    """Of the text on show, against the original."""
    meters: tuple[Meter, ...]
    speed: float | None = None
    """Of the playback, if there is one."""
    runs_elsewhere: bool = False

    @property
    def live_usage(self) -> Usage | None:
        reported = [meter.usage for meter in self.meters if meter.usage]
        return sum(reported[1:], reported[0]) if reported else None


class StatusLine(Canvas):
    DEFAULT_CSS = "StatusLine { height: 1; padding: 0 0 0 1; background: $panel; }"

    def __init__(self) -> None:
        super().__init__()
        self._progress: Progress | None = None

    def on_mount(self) -> None:
        self._clock = self.set_interval(1, self._draw, pause=True)
        self.app.theme_changed_signal.subscribe(self, lambda _: self._draw())

    def show(self, progress: Progress) -> None:
        if progress.turn is not (self._progress and self._progress.turn):
            if progress.turn:
                self._clock.resume()
            else:
                self._clock.pause()
        # A meter changes in place.
        if progress.meters or progress != self._progress:
            self._progress = progress
            self._draw()

    def on_resize(self) -> None:
        self._draw()

    def _draw(self) -> None:
        self.paint_text([self._text()])

    def _text(self) -> Text:
        if self._progress is None:
            return Text()
        palette = self.palette
        badge = _badge(self._progress.state, palette)
        room = self.size.width - badge.cell_len - 2
        parts = [part for part in self._parts(self._progress, palette) if part[1]]
        while len(parts) > 1 and cell_len(_GAP.join(words for _, words, _ in parts)) > room:
            parts.remove(min(parts, key=lambda part: part[0]))
        text = Text(_GAP).join(styled((words, style)) for _, words, style in parts)
        text.truncate(room + 1, overflow="ellipsis", pad=True)
        return text.append_text(badge)

    def _parts(self, progress: Progress, palette: Palette) -> list[tuple[int, str, Style]]:
        """Each with its importance: on a narrow screen the least important go."""
        state = progress.state
        past = progress.scrubbed_round
        live = progress.live_usage
        usage = state.usage + live if live else state.usage
        tokens = f"{input_words(usage)}, {short_count(usage.output_tokens)} out"
        costs = bool(
            usage.input_tokens
            or usage.cost_usd
            or state.usage.cost_usd is None
            or state.settings.budget_usd
        )
        trend = momentum(state)
        share = _context_share(progress)
        doing = f"▶ {progress.speed:g}×" if progress.speed else "viewing"
        return [
            (3, one_line(state.settings.spec_name, 40), palette.bold),
            (4, _round(state, progress.turn), palette.plain),
            (8, *self._activity(progress, palette)),
            (
                7,
                "" if past is None else f" {doing} {f'round {past}' if past else 'the start'} ",
                palette.reverse,
            ),
            (
                6,
                ""
                if progress.writable
                else "read-only" + ", in use elsewhere" * progress.runs_elsewhere,
                palette.muted,
            ),
            (
                4,
                "answering you" * any(meter.is_consultation for meter in progress.meters),
                palette.role(Role.REVIEWER),
            ),
            (9, (model_notice(state) or "").partition(":")[0].lower(), palette.warning),
            (
                5 if trend is Momentum.DEADLOCKED else 2,
                trend * bool(state.has_read),
                palette.bad if trend is Momentum.DEADLOCKED else palette.muted,
            ),
            (5, _cost(state, live) if costs else "", palette.plain),
            (0, tokens if usage.input_tokens else "", palette.muted),
            (
                2,
                f"context {max(share, 0.01):.0%}" if share else "",
                palette.warning if share > 0.8 else palette.muted,
            ),
            (
                1,
                f"{progress.growth:+.0%} text" if abs(progress.growth) >= 0.005 else "",
                palette.muted,
            ),
        ]

    def _activity(self, progress: Progress, palette: Palette) -> tuple[str, Style]:
        if turn := progress.turn:
            now = time.monotonic()
            meters = [meter for meter in progress.meters if not meter.is_consultation]
            then = ", then pausing" if progress.mode is Mode.PAUSED else ""
            for meter in sorted(meters, key=lambda meter: meter.last_heard):
                if (quiet := int(now - meter.last_heard)) >= QUIET_SECONDS:
                    return (
                        f"{meter.name} quiet for {quiet // 60}:{quiet % 60:02}{then}",
                        palette.warning,
                    )
            minutes, seconds = divmod(
                int(now - min((meter.started for meter in meters), default=now)), 60
            )
            who = (
                f"{len(meters)} reviewers"
                if len(meters) > 1
                else meters[0].name
                if meters
                else turn.role
            )
            return f"{who} writing {minutes}:{seconds:02}{then}", palette.role(turn.role)
        due = next_turn(progress.state)
        if due and not progress.writable and not progress.state.breakdown:
            return (
                f"following: {due.role} next" if progress.runs_elsewhere else "incomplete",
                palette.warning,
            )
        if due is None:
            outcome = standing(progress.state).outcome
            return OUTCOME_NAMES[outcome], palette.outcome(outcome) + palette.bold
        if budget_stop(progress.state):
            return "stopped by the budget", palette.warning + palette.bold
        if progress.mode is Mode.RUNNING:
            return f"{due.role} next", palette.role(due.role)
        if progress.state.breakdown:
            failure = progress.state.breakdown
            return (
                f"{progress.state.settings.name_of(failure.role, failure.seat)} failed",
                palette.bad + palette.bold,
            )
        return f"paused, {due.role} next", palette.warning


def _badge(state: State, palette: Palette) -> Text:
    """Decisions come first. Choices block nothing, so they ask more quietly."""
    if state.needing_person:
        return styled((f" {_needs_you(state)} ", palette.alert))
    if state.to_confirm:
        return styled((f" ◆ {len(state.to_confirm)} to confirm ", palette.code + palette.bold))
    return styled()


def _needs_you(state: State) -> str:
    waiting = len(state.needing_person)
    return "⚑ 1 needs you" if waiting == 1 else f"⚑ {waiting} need you"


def window_title(progress: Progress) -> str:
    state = progress.state
    if state.needing_person:
        how = _needs_you(state)
    elif progress.turn or (
        progress.mode is Mode.RUNNING and next_turn(state) and not budget_stop(state)
    ):
        how = "reviewing"
    else:
        how = OUTCOME_NAMES[standing(state).outcome]
    return f"{how} · {state.settings.spec_name} · DraftHouse"


def _round(state: State, turn: Turn | None) -> str:
    number = turn.round if turn else max(1, state.round)
    cap = state.settings.rounds
    if turn and turn.final_check:
        return "final check"
    return f"round {number} of {cap}" if number <= cap else f"round {number}"


def _cost(state: State, live: Usage | None) -> str:
    unknown_so_far = live is not None and live.cost_usd is None and not state.calls
    return "cost unknown" if unknown_so_far else cost_words(state, (live and live.cost_usd) or 0)


def _context_share(progress: Progress) -> float:
    """Of the call under way, or else the last. 0 if the model's context is of unknown size."""
    if (
        share := max((meter.context_share or 0 for meter in progress.meters), default=0)
    ) or not progress.state.calls:
        return share
    last = progress.state.calls[-1].usage
    return last.context_tokens / last.context_window if last.context_window else 0
