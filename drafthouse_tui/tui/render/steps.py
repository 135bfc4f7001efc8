"""A step in words."""

from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.debate.wording import tally
from drafthouse_tui.engine.history import Step, StepKind
from drafthouse_tui.spec.text import one_line

SHORT_ROLE = {Role.REVIEWER: "rev", Role.IMPLEMENTER: "imp"}
_WHAT = {
    StepKind.START: "the spec as you wrote it",
    StepKind.SETTINGS: "the agents or limits changed",
    StepKind.REPAIR_ASKED: "its reply was sent back for repair",
    StepKind.OUTSIDE: "a commit made outside DraftHouse",
}


def step_name(step: Step) -> str:
    if step.role in SHORT_ROLE and step.kind is not StepKind.ANSWER:
        return f"R{step.round} {SHORT_ROLE[step.role]}"
    return "you" if step.kind is StepKind.ACTION else step.kind


def step_words(step: Step) -> str:
    if step.kind is StepKind.FAILURE and step.state.failure:
        return one_line(step.state.failure.message, 200)
    if step.kind is StepKind.ACTION and len(moves := [entry for entry in step.entries if entry.point_id]) == 1:
        return tally(step.entries).replace("1 ", f"{moves[0].point_id} ", 1)
    return _WHAT.get(step.kind) or tally(step.entries) or "no moves"
