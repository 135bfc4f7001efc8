"""Names and describes a step, for the timeline and whatever else refers to one."""

from drafthouse_tui.debate.events import AuthorReplied, Edited, Forked, TurnFailed
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.text import one_line
from drafthouse_tui.views.entries import describe, tally
from drafthouse_tui.views.terms import speaker

_DESCRIPTIONS = {
    StepKind.START: "the spec as you wrote it",
    StepKind.SETTINGS: "the agents or limits changed",
    StepKind.REPAIR_ASKED: "its reply was sent back for repair",
    StepKind.HELD: "its reply was kept until the others came",
    StepKind.OUTSIDE: "a commit made outside DraftHouse",
}
_LONGEST_FAILURE = 200


def draft_of(step: Step) -> Edited | None:
    """Return the author's draft that a step took in, if it took one in."""
    for entry in step.entries:
        if isinstance(entry.event, Edited) and entry.event.draft:
            return entry.event
    return None


def has_authors_replies(step: Step) -> bool:
    """Tell whether a step took in what the author of a pull request has replied."""
    return any(isinstance(entry.event, AuthorReplied) for entry in step.entries)


def step_name(step: Step) -> str:
    """Return when a step was taken and by whom, such as "round 2, implementer"."""
    if step.kind is StepKind.START:
        return "start"
    if step.round == 0:
        return f"before round 1, {step_author(step)}"
    return f"round {step.round}, {step_author(step)}"


def step_author(step: Step) -> str:
    """Return who took a step, such as "you" or "reviewer 2", or else which draft it is."""
    if draft := draft_of(step):
        return f"draft {draft.draft}"
    if has_authors_replies(step):
        return "the author"
    if step.kind is StepKind.OUTSIDE:
        return "git"
    is_one_of_several = len(step.state.settings.seats) > 1 and step.seat
    if step.role is Role.REVIEWER and is_one_of_several:
        return f"{step.role} {step.seat}"
    return speaker(step.role)


def step_words(step: Step) -> str:
    """Return what happened in a step, in a few words, such as "5 fixed, 1 rejected"."""
    for entry in step.entries:
        if isinstance(entry.event, TurnFailed):
            return one_line(describe(entry).body, _LONGEST_FAILURE)
        if isinstance(entry.event, Forked):
            return f"a new review, from {one_line(entry.event.parent)}"
    if step.kind in _DESCRIPTIONS:
        return _DESCRIPTIONS[step.kind]
    if step.kind is StepKind.ANSWER and step.seat:
        return "a first reading of the spec"
    moves = [entry for entry in step.entries if entry.point_id]
    if draft := draft_of(step):
        origin = f"taken in from {one_line(draft.reference)}" if draft.reference else "taken in"
        return f"{origin}, {tally(tuple(moves))}" if moves else origin
    if has_authors_replies(step):
        return f"replied to {', '.join(dict.fromkeys(entry.point_id or '' for entry in moves))}"
    if step.role is Role.PERSON and len(moves) == 1 and step.kind is StepKind.ACTION:
        return f"{moves[0].point_id} {describe(moves[0]).verb}"
    return tally(step.entries) or "no moves"
