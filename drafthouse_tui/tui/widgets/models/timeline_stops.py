"""Works out what the timeline says about each step, and which steps there is room for."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from drafthouse_tui.debate.events import FixAttempt, Raised, TurnFailed
from drafthouse_tui.debate.state import Entry
from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.models import FailureKind
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.tui.step_words import SHORT_ROLE, step_name


@dataclass(frozen=True)
class Stop:
    """Holds how one step, or the turn under way, is shown on the timeline."""

    glyph: str
    label: str
    role: Role
    failed: bool = False


class ThreadEntry(NamedTuple):
    """Holds an entry of a thread, with the index of the step that added it."""

    step: int
    entry: Entry


class StepIndex:
    """Keeps what the timeline needs to know about the steps, so that each is looked at once."""

    def __init__(self) -> None:
        self.steps: Sequence[Step] = ()
        self.open_counts: list[int] = []
        """How many points were unfinished after each step."""
        self._last_commit = ""
        self._stops: dict[int, Stop] = {}
        self._threads: dict[str, list[ThreadEntry]] = defaultdict(list)

    def update(self, steps: Sequence[Step]) -> None:
        """Take in any new steps, or start again if another tool has rewritten the earlier ones."""
        known = len(self.open_counts)
        if known and (known > len(steps) or steps[known - 1].commit != self._last_commit):
            self.open_counts.clear()
            self._stops.clear()
            self._threads.clear()
        for index in range(len(self.open_counts), len(steps)):
            step = steps[index]
            self._last_commit = step.commit
            self.open_counts.append(len(step.state.unfinished))
            for entry in step.entries:
                if entry.thread_id:
                    self._threads[entry.thread_id].append(ThreadEntry(index, entry))
        self.steps = steps

    def stop(self, index: int) -> Stop:
        """Return the stop of a step, which is worked out when it is first needed."""
        if index not in self._stops:
            self._stops[index] = _stop_of(self.steps[index])
        return self._stops[index]

    def thread(self, subject: str | None) -> list[ThreadEntry]:
        """Return the entries of a point or a question, over all the steps."""
        return self._threads.get(subject, []) if subject else []


def live_stop(turn: Turn) -> Stop:
    """Return the stop of the turn under way, which comes after that of the last step."""
    role = SHORT_ROLE.get(turn.role, turn.role)
    return Stop("◌", f"R{turn.round} {role} (live)", turn.role)


def window_around(
    current: int, *, count: int, width_of: Callable[[int], int], gap: int, room: int
) -> range:
    """Return as many items around the current one as fit in `room`, with `gap` between them.

    It grows to each side in turn, and asks for the widths of only those items that it reaches.
    """
    start = current
    end = current + 1
    room -= width_of(current)
    while True:
        length = end - start
        if start > 0 and gap + width_of(start - 1) <= room:
            start -= 1
            room -= gap + width_of(start)
        if end < count and gap + width_of(end) <= room:
            room -= gap + width_of(end)
            end += 1
        if end - start == length:
            return range(start, end)


def _stop_of(step: Step) -> Stop:
    name = step_name(step)
    is_turn = step.role in SHORT_ROLE and step.kind is not StepKind.ANSWER
    if not is_turn:
        return Stop("◆" if step.kind is StepKind.ACTION else "●", name, step.role)
    match step.kind:
        case StepKind.FAILURE if any(map(_is_breakdown, step.entries)):
            return Stop("✗", f"{name} failed", step.role, failed=True)
        case StepKind.FAILURE:
            return Stop("✗", f"{name} interrupted", step.role)
        case StepKind.HELD:
            return Stop("○", f"{name} kept", step.role)
        case StepKind.REPAIR_ASKED:
            return Stop("○", f"{name} draft", step.role)
        case _:
            return Stop("●", " ".join([name, *_counts_of(step)]), step.role)


def _is_breakdown(entry: Entry) -> bool:
    """Return whether a turn failed here, for a reason other than that the person quit."""
    event = entry.event
    return isinstance(event, TurnFailed) and event.kind is not FailureKind.INTERRUPTED


def _counts_of(step: Step) -> list[str]:
    """Return what a turn did to the points, such as "+3" and "2 closed"."""
    moves = [entry for entry in step.entries if entry.status and not entry.warning]
    raised = sum(isinstance(move.event, Raised) for move in moves)
    fixed = sum(isinstance(move.event, FixAttempt) and move.event.proven for move in moves)
    closed = sum(move.status is not None and move.status.finished for move in moves)
    counts = []
    if raised:
        counts.append(f"+{raised}")
    if fixed:
        counts.append(f"{fixed} fixed")
    if closed:
        counts.append(f"{closed} closed")
    return counts
