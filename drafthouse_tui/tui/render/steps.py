"""A step in words."""

from drafthouse_tui.debate.events import Forked, TurnFailed
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.text import one_line
from drafthouse_tui.views.wording import tally

SHORT_ROLE = {Role.REVIEWER: "rev", Role.IMPLEMENTER: "imp"}
_WHAT = {
    StepKind.START: "the spec as you wrote it",
    StepKind.SETTINGS: "the agents or limits changed",
    StepKind.REPAIR_ASKED: "its reply was sent back for repair",
    StepKind.HELD: "its reply was kept until the others came",
    StepKind.OUTSIDE: "a commit made outside DraftHouse",
}


def step_name(step: Step) -> str:
    if step.role is Role.PERSON:
        moved = {entry.thread_id for entry in step.entries if entry.thread_id}
        return (
            "git"
            if step.kind is StepKind.OUTSIDE
            else f"you {moved.pop()}"
            if len(moved) == 1
            else "you"
        )
    if step.role in (Role.JUDGE, Role.SUPERVISOR):
        return step.role
    if step.kind is StepKind.ANSWER and step.seat:
        return f"R{step.round} reading"
    if step.kind is StepKind.ANSWER:
        return next(
            (f"{entry.question_id} answer" for entry in step.entries if entry.question_id),
            step.kind,
        )
    seat = f"{step.seat}" if step.seat and len(step.state.settings.seats) > 1 else ""
    return f"R{step.round} {SHORT_ROLE[step.role]}{seat}" if step.role in SHORT_ROLE else step.kind


def step_words(step: Step) -> str:
    for event in (entry.event for entry in step.entries):
        if isinstance(event, TurnFailed):
            return one_line(event.message, 200)
        if isinstance(event, Forked):
            return f"a new review, from {one_line(event.parent)}"
    return _WHAT.get(step.kind) or tally(step.entries) or "no moves"
