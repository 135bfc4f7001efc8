"""Names and describes a step, for the timeline and whatever else refers to one."""

from drafthouse_tui.debate.events import Forked, TurnFailed
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.text import one_line
from drafthouse_tui.views.entries import tally

SHORT_ROLE = {Role.REVIEWER: "rev", Role.IMPLEMENTER: "imp"}

_DESCRIPTIONS = {
    StepKind.START: "the spec as you wrote it",
    StepKind.SETTINGS: "the agents or limits changed",
    StepKind.REPAIR_ASKED: "its reply was sent back for repair",
    StepKind.HELD: "its reply was kept until the others came",
    StepKind.OUTSIDE: "a commit made outside DraftHouse",
}
_LONGEST_FAILURE = 200


def step_name(step: Step) -> str:
    """Return a step's short label, such as "R2 imp" or "you R1-03"."""
    if step.role is Role.PERSON:
        return _name_of_action(step)
    if step.role in (Role.JUDGE, Role.SUPERVISOR):
        return step.role
    if step.kind is StepKind.ANSWER:
        return _name_of_answer(step)
    if step.role not in SHORT_ROLE:
        return step.kind
    name = f"R{step.round} {SHORT_ROLE[step.role]}"
    if len(step.state.settings.seats) > 1 and step.seat:
        name += str(step.seat)
    return name


def step_words(step: Step) -> str:
    """Return what happened in a step, in a few words, such as "5 fixed, 1 rejected"."""
    for entry in step.entries:
        if isinstance(entry.event, TurnFailed):
            return one_line(entry.event.message, _LONGEST_FAILURE)
        if isinstance(entry.event, Forked):
            return f"a new review, from {one_line(entry.event.parent)}"
    return _DESCRIPTIONS.get(step.kind) or tally(step.entries) or "no moves"


def _name_of_action(step: Step) -> str:
    """Name a step of the person's, with its point or question if it has just one."""
    if step.kind is StepKind.OUTSIDE:
        return "git"
    thread_ids = {entry.thread_id for entry in step.entries if entry.thread_id}
    if len(thread_ids) == 1:
        return f"you {thread_ids.pop()}"
    return "you"


def _name_of_answer(step: Step) -> str:
    """Name a call that was no turn: a reviewer's free reading, or the answer to a question."""
    if step.seat:
        return f"R{step.round} reading"
    for entry in step.entries:
        if entry.question_id:
            return f"{entry.question_id} answer"
    return step.kind
