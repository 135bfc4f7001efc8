"""Works out what the timeline says about each step."""

from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from drafthouse_tui.debate.events import FixAttempt, Raised, Revised, TurnFailed
from drafthouse_tui.debate.state import Entry
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.tui.step_words import step_author


class StopKind(StrEnum):
    """Says what sort of step a stop stands for. The value is its mark.

    Only a change to the text has a solid mark, so that it stands out even with no colour.
    """

    CHANGE = "■"
    TURN = "○"
    ACTION = "◇"
    QUESTION = "?"
    FAILURE = "✗"
    MINOR = "·"
    LIVE = "◌"


LEGEND = {
    StopKind.CHANGE: "A step that changed the text",
    StopKind.TURN: "The start, or an agent's turn that changed no text",
    StopKind.ACTION: "A ruling, or something else that you did",
    StopKind.QUESTION: "A question of yours, or its answer",
    StopKind.FAILURE: "A turn that failed",
    StopKind.MINOR: "A change of settings, or a reply that was not used then",
    StopKind.LIVE: "The turn under way",
}
"""What each mark on the timeline means, for the help."""


class ThreadEntry(NamedTuple):
    """Holds an entry of a thread, with the index of the step that added it."""

    step: int
    entry: Entry


class StepIndex:
    """Keeps what the timeline needs to know about the steps, so that each is looked at once."""

    def __init__(self) -> None:
        self.steps: Sequence[Step] = ()
        self._known = 0
        self._last_commit = ""
        self._kinds: dict[int, StopKind] = {}
        self._threads: dict[str, list[ThreadEntry]] = defaultdict(list)

    def update(self, steps: Sequence[Step]) -> None:
        """Take in any new steps, or start again if another tool has rewritten the earlier ones."""
        known = self._known
        if known and (known > len(steps) or steps[known - 1].commit != self._last_commit):
            known = 0
            self._kinds.clear()
            self._threads.clear()
        for index in range(known, len(steps)):
            self._last_commit = steps[index].commit
            for entry in steps[index].entries:
                if entry.thread_id:
                    self._threads[entry.thread_id].append(ThreadEntry(index, entry))
        self._known = len(steps)
        self.steps = steps

    def kind(self, position: int) -> StopKind:
        """Return the kind of a stop. The turn under way comes after the last step."""
        if position == len(self.steps):
            return StopKind.LIVE
        if position not in self._kinds:
            before = self.steps[max(0, position - 1)]
            self._kinds[position] = _kind_of(self.steps[position], before)
        return self._kinds[position]

    def label(self, position: int) -> str:
        """Return the word or two that stand beside a stop where there is room, if it has any."""
        if position == len(self.steps):
            return "live"
        step = self.steps[position]
        kind = self.kind(position)
        if kind is StopKind.MINOR or step.kind is StepKind.START:
            return ""
        if kind is StopKind.FAILURE:
            return "failed"
        if step.role is Role.PERSON:
            return step_author(step)
        return ", ".join(_counts_of(step)) or step_author(step)

    def thread(self, subject: str | None) -> list[ThreadEntry]:
        """Return the entries of a point or a question, over all the steps."""
        return self._threads.get(subject, []) if subject else []


def _kind_of(step: Step, before: Step) -> StopKind:
    if step.version != before.version:
        return StopKind.CHANGE
    if any(map(_is_breakdown, step.entries)):
        return StopKind.FAILURE
    carries_points_over = step.kind is StepKind.ACTION and step.role is Role.ENGINE
    if step.kind in (StepKind.START, StepKind.TURN) or carries_points_over:
        return StopKind.TURN
    if step.kind not in (StepKind.ACTION, StepKind.ANSWER):
        return StopKind.MINOR
    if any(entry.question_id and not entry.status for entry in step.entries):
        return StopKind.QUESTION
    return StopKind.ACTION if step.kind is StepKind.ACTION else StopKind.TURN


def _is_breakdown(entry: Entry) -> bool:
    """Return whether a turn failed here, for a reason other than that someone left."""
    return isinstance(entry.event, TurnFailed) and entry.event.is_breakdown


def _counts_of(step: Step) -> list[str]:
    """Return what a turn did to the points, such as "3 raised" and "2 closed"."""
    moves = [entry for entry in step.entries if entry.status and not entry.warning]
    raised = [move.event for move in moves if isinstance(move.event, Raised)]
    fixes = [move.event for move in moves if isinstance(move.event, FixAttempt)]
    counts = {
        "raised": sum(not event.carried_from for event in raised),
        "carried over": sum(bool(event.carried_from) for event in raised),
        "fixed": sum(fix.proven and not isinstance(fix, Revised) for fix in fixes),
        "closed": sum(move.status is not None and move.status.finished for move in moves),
    }
    return [f"{count} {verb}" for verb, count in counts.items() if count]
