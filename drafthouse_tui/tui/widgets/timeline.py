"""The timeline: one stop for each commit. Under it, the trend of open points, and the step or the point in view."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.message import Message

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import Entry
from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.models import FailureKind
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.tui.render.rows import styled
from drafthouse_tui.tui.render.steps import SHORT_ROLE, step_name, step_words
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.tui.widgets.canvas import Canvas
from drafthouse_tui.views.wording import GLYPHS, describe

_LINK = " ─ "
_MORE_CELLS = 2
_LEVELS = "▁▂▃▄▅▆▇█"
_LONGEST_TREND = 16


@dataclass(frozen=True)
class _Stop:
    label: str
    role: Role
    failed: bool = False


class Timeline(Canvas):
    DEFAULT_CSS = "Timeline { height: 2; padding: 0 0 0 1; }"

    @dataclass
    class Chosen(Message):
        step: int

    def __init__(self) -> None:
        super().__init__()
        self._steps: Sequence[Step] = ()
        self._stops: list[_Stop] = []
        self._open: list[int] = []
        self._threads: dict[str, list[tuple[int, Entry]]] = {}
        self._view: tuple[int | None, Turn | None, str | None] = (None, None, None)
        self._targets: list[list[tuple[int, range]]] = [[], []]
        """For each row, where each step that fits was drawn."""

    def show(
        self,
        steps: Sequence[Step],
        scrubbed_to: int | None,
        turn: Turn | None,
        selected: str | None,
    ) -> None:
        if steps is self._steps and self._view == (scrubbed_to, turn, selected):
            return
        if self._steps and self._steps[-1].commit not in [
            step.commit for step in steps[len(self._steps) - 1 :][:1]
        ]:
            self._stops = []
            self._open = []
            self._threads = {}
        for index, step in enumerate(steps[len(self._stops) :], len(self._stops)):
            self._stops.append(_stop_of(step))
            self._open.append(len(step.state.unfinished))
            for entry in step.entries:
                if entry.thread_id:
                    self._threads.setdefault(entry.thread_id, []).append((index, entry))
        self._steps = steps
        self._view = (scrubbed_to, turn, selected)
        self._draw()

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._draw())

    def on_resize(self) -> None:
        self._draw()

    def _draw(self) -> None:
        if self._steps:
            self.paint_text([self._track(self.palette), self._caption(self.palette)])

    def _track(self, palette: Palette) -> Text:
        scrubbed_to, turn, selected = self._view
        stops = list(self._stops)
        if turn:
            stops.append(
                _Stop(f"◌ R{turn.round} {SHORT_ROLE.get(turn.role, turn.role)} (live)", turn.role)
            )
        moves = {
            index: entry.status
            for index, entry in self._threads.get(selected or "", [])
            if entry.status
        }
        current = len(stops) - 1 if scrubbed_to is None else scrubbed_to
        widths = [
            len(stop.label) + len(_LINK) + 2 * (index in moves) for index, stop in enumerate(stops)
        ]
        shown = _window(widths, current, self.size.width - 2 * _MORE_CELLS)
        text = styled(("‹ " if shown and shown.start else "", palette.muted))
        self._targets[0] = []
        for index in shown:
            stop = stops[index]
            start = text.cell_len
            label = stop.label
            style = palette.bad if stop.failed else palette.role(stop.role)
            if index == current:
                label = f"◉{label[1:]}"
                style = style + palette.bold if scrubbed_to is None else palette.reverse
            text.append(_LINK * (index > shown.start), palette.faint).append(label, style)
            if status := moves.get(index):
                text.append(f" {GLYPHS[status]}", palette.status(status) + palette.bold)
            self._targets[0].append(
                (index, range(start + 2 * (index > shown.start), text.cell_len + 2))
            )
        return text.append(" ›" * (shown.stop < len(stops)), palette.muted)

    def _caption(self, palette: Palette) -> Text:
        scrubbed_to, _, selected = self._view
        current = len(self._steps) - 1 if scrubbed_to is None else scrubbed_to
        highest = max(1, *self._open)
        text = Text()
        self._targets[1] = []
        for index in _window([1] * len(self._open), current, _LONGEST_TREND - len(_LINK)):
            level = -(-self._open[index] * (len(_LEVELS) - 1) // highest)
            text.append(
                _LEVELS[level],
                palette.primary
                if index == current
                else palette.muted
                if index < current
                else palette.faint,
            )
            self._targets[1].append((index, range(text.cell_len - 1, text.cell_len)))
        text.append(f" {self._open[current]} open   ", palette.muted)
        if selected not in self._threads:
            step = self._steps[current]
            return text.append_text(
                styled((step_name(step), palette.role(step.role)), f"  {step_words(step)}")
            )
        text.append(f"{selected} ", palette.bold)
        thread = self._threads[selected]
        labels = [
            f"{describe(entry).verb.split(',')[0]} R{entry.event.round}" for _, entry in thread
        ]
        reached = max((n for n, (index, _) in enumerate(thread) if index <= current), default=0)
        shown = _window(
            [len(label) + len(_LINK) for label in labels],
            reached,
            self.size.width - text.cell_len - 4,
        )
        for n in shown:
            index, entry = thread[n]
            start = text.cell_len
            style = palette.status(entry.status) if entry.status else palette.role(entry.event.role)
            text.append(" → " if n > shown.start else "‹ " * (n > 0), palette.muted)
            text.append_text(
                styled(
                    (
                        labels[n],
                        palette.reverse
                        if index == scrubbed_to
                        else style
                        if index <= current
                        else palette.muted,
                    )
                )
            )
            self._targets[1].append((index, range(start, text.cell_len)))
        return text.append(" ›" * (shown.stop < len(thread)), palette.muted)

    def on_click(self, event: events.Click) -> None:
        for step, columns in self._targets[min(event.y, 1)]:
            if event.x - self.gutter.left in columns:
                self.post_message(self.Chosen(step))
                return


def _window(widths: list[int], current: int, room: int) -> range:
    """As many stops around the current one as fit."""
    if not widths:
        return range(0)
    start = current
    end = current + 1
    room -= widths[current] - len(_LINK)
    while True:
        before = start, end
        if start > 0 and widths[start - 1] <= room:
            start -= 1
            room -= widths[start]
        if end < len(widths) and widths[end] <= room:
            room -= widths[end]
            end += 1
        if (start, end) == before:
            return range(start, end)


def _stop_of(step: Step) -> _Stop:
    name = step_name(step)
    if step.role not in SHORT_ROLE or step.kind is StepKind.ANSWER:
        return _Stop(f"{'◆' if step.kind is StepKind.ACTION else '●'} {name}", step.role)
    if step.kind is StepKind.FAILURE:
        failed = any(
            isinstance(e.event, ev.TurnFailed) and e.event.kind is not FailureKind.INTERRUPTED
            for e in step.entries
        )
        return _Stop(f"✗ {name} {'failed' if failed else 'interrupted'}", step.role, failed)
    if step.kind in (StepKind.REPAIR_ASKED, StepKind.HELD):
        return _Stop(f"○ {name} {'kept' if step.kind is StepKind.HELD else 'draft'}", step.role)
    counted = [entry for entry in step.entries if entry.status and not entry.warning]
    counts = {
        "+{}": sum(isinstance(entry.event, ev.Raised) for entry in counted),
        "{} fixed": sum(
            isinstance(entry.event, ev.FixAttempt) and entry.event.proven for entry in counted
        ),
        "{} closed": sum(bool(entry.status and entry.status.finished) for entry in counted),
    }
    return _Stop(
        " ".join([f"● {name}", *(form.format(n) for form, n in counts.items() if n)]), step.role
    )
