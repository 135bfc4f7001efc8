"""The timeline: one stop for each commit."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.message import Message
from textual.widget import Widget

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.routing import Turn
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.engine.history import Step, StepKind
from drafthouse_tui.tui.render.rows import styled
from drafthouse_tui.tui.themes import palette_named

_SHORT_ROLE = {Role.REVIEWER: "rev", Role.IMPLEMENTER: "imp"}
_LINK = " ─ "
_MORE_CELLS = 2


@dataclass(frozen=True)
class _Stop:
    label: str
    role: Role
    failed: bool = False


class Timeline(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Timeline { height: 1; padding: 0 1; }"

    @dataclass
    class Chosen(Message):
        step: int

    def __init__(self) -> None:
        super().__init__()
        self._stops: list[_Stop] = []
        self._turn: Turn | None = None
        self._scrubbed_to: int | None = None
        self.columns: dict[int, range] = {}
        """Where each stop that fits was drawn."""

    def show(self, steps: Sequence[Step], scrubbed_to: int | None, turn: Turn | None) -> None:
        self._stops += map(_stop_of, steps[len(self._stops) :])
        self._turn, self._scrubbed_to = turn, scrubbed_to
        self.refresh()

    def render(self) -> Text:
        palette, stops = palette_named(self.app.theme), list(self._stops)
        if self._turn:
            stops.append(_Stop(f"◌ R{self._turn.round} {_SHORT_ROLE[self._turn.role]} (live)", self._turn.role))
        current = len(stops) - 1 if self._scrubbed_to is None else self._scrubbed_to
        shown = _window([len(stop.label) + len(_LINK) for stop in stops], current, self.size.width - 2 * _MORE_CELLS)
        text, self.columns = styled(("‹ " if shown and shown.start else "", palette.muted)), {}
        for index in shown:
            stop = stops[index]
            label, style = stop.label, palette.bad if stop.failed else palette.role(stop.role)
            if index == current:
                label, style = (
                    f"◉{label[1:]}",
                    palette.reverse if self._scrubbed_to is not None else style + palette.bold,
                )
            text.append_text(styled((_LINK if index > shown.start else "", palette.faint), (label, style)))
            self.columns[index] = range(text.cell_len - len(label) - 1, text.cell_len + 2)
        return text.append_text(styled((" ›" if shown.stop < len(stops) else "", palette.muted)))

    def on_click(self, event: events.Click) -> None:
        x = event.x - self.gutter.left
        if (step := next((index for index, columns in self.columns.items() if x in columns), None)) is not None:
            self.post_message(self.Chosen(step))


def _window(widths: list[int], current: int, room: int) -> range:
    """As many stops around the current one as fit."""
    if not widths:
        return range(0)
    start, end = current, current + 1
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
    if step.role not in _SHORT_ROLE:
        return _Stop("◆ you" if step.kind is StepKind.ACTION else f"● {step.kind}", step.role)
    name = f"R{step.round} {_SHORT_ROLE[step.role]}"
    if step.kind is StepKind.FAILURE:
        failed = step.state.breakdown is not None
        return _Stop(f"✗ {name} {'failed' if failed else 'interrupted'}", step.role, failed)
    if step.kind is StepKind.REPAIR_ASKED:
        return _Stop(f"○ {name} draft", step.role)
    counted = [entry for entry in step.entries if entry.status and not entry.warning]
    counts = {
        "+{}": sum(isinstance(entry.event, ev.Raised) for entry in counted),
        "{} fixed": sum(isinstance(entry.event, ev.FixAttempt) and entry.event.proven for entry in counted),
        "{} closed": sum(bool(entry.status and entry.status.finished) for entry in counted),
    }
    return _Stop(" ".join([f"● {name}", *(form.format(n) for form, n in counts.items() if n)]), step.role)
