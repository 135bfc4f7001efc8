"""The stop rule: who goes next, and how the review stands when nobody does."""

from dataclasses import dataclass

from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import DEMO_ACTOR, RULES_ACTOR, CallResult, Outcome, Role, Status
from drafthouse_tui.spec.text import count, dollars


@dataclass(frozen=True)
class Turn:
    role: Role
    round: int
    owed: tuple[str, ...] = ()
    """The points that it must answer."""
    final_check: bool = False

    @property
    def is_first_review(self) -> bool:
        return self.role is Role.REVIEWER and self.round == 1


@dataclass(frozen=True)
class Standing:
    outcome: Outcome
    reason: str


def next_turn(state: State) -> Turn | None:
    round_number = state.implementer_turns + 1
    turns_left = state.implementer_turns < state.settings.rounds
    to_confirm = state.waiting_for(Role.REVIEWER)
    has_news = to_confirm and (state.last_turn is Role.IMPLEMENTER or any(point.recheck for point in to_confirm))
    if state.last_turn is None or has_news:
        return Turn(Role.REVIEWER, round_number, _ids(to_confirm), final_check=not turns_left and round_number > 1)
    to_answer = state.waiting_for(Role.IMPLEMENTER)
    if turns_left and any(_calls_for_a_turn(state, point) for point in to_answer):
        return Turn(Role.IMPLEMENTER, round_number, _ids(to_answer))
    if earned := [point for point in to_answer if point.earned_turn]:
        # A comments-only review stays that for every point but those that the person has ruled on.
        return Turn(Role.IMPLEMENTER, round_number, _ids(to_answer if state.settings.rounds else earned))
    return None


def _calls_for_a_turn(state: State, point: Point) -> bool:
    unanswered_from_round_one = point.raised.round == 1 and not point.answered
    return state.blocks(point) or point.ruled_fix or point.earned_turn or unanswered_from_round_one


def budget_stop(state: State) -> str | None:
    """Why no further call may be made, if so."""
    budget = state.settings.budget_usd
    if budget is None:
        return None
    if state.known_cost >= budget:
        return f"{dollars(state.known_cost)} is spent, of a budget of {dollars(budget)}. Resume with a higher --budget."
    for call in state.calls:
        turned_away = call.result is CallResult.FAILED and not call.usage.input_tokens
        if call.seq > state.settings.seq and call.usage.cost_usd is None and not turned_away:
            return f"The budget cannot hold, because {call.actor} did not say what it used. Resume with --budget none."
    return None


def rounds_to_go_on(state: State) -> int | None:
    """The cap that would give the implementer one more turn, if only the cap holds it back."""
    held_back = any(_calls_for_a_turn(state, point) for point in state.waiting_for(Role.IMPLEMENTER))
    return state.implementer_turns + 1 if held_back and next_turn(state) is None else None


def standing(state: State) -> Standing:
    if turn := next_turn(state):
        name = f"The {turn.role}'s turn in round {turn.round}"
        ending = f"failed: {state.failure.message}" if state.failure else "has not completed."
        if stop := budget_stop(state):
            ending = f"is on hold. {stop}"
        return Standing(Outcome.INCOMPLETE, f"{name} {ending}")
    blocking = [point for point in state.unfinished if state.blocks(point)]
    if flagged := [point for point in blocking if point.status is Status.FLAGGED]:
        minor = [point for point in state.waiting_for(Role.PERSON) if not state.blocks(point)]
        also = f" Also flagged, but not blocking: {_listed(minor)}." if minor else ""
        return Standing(Outcome.NEEDS_HUMAN, f"Waiting for your decision on {_listed(flagged)}.{also}")
    if blocking:
        unconfirmed = all(point.status.waits_for is Role.REVIEWER for point in blocking)
        cause = "The reviewer gave no verdict on" if unconfirmed else "No implementer turns are left for"
        return Standing(Outcome.UNRESOLVED, f"{cause} {_listed(blocking)}.")
    if remaining := list(state.unfinished):
        threshold = state.settings.fail_on
        return Standing(Outcome.CLEAN, f"Nothing blocks. Unfinished, but below {threshold}: {_listed(remaining)}.")
    if not state.points:
        return Standing(Outcome.CLEAN, "The reviewer raised no points.")
    return Standing(Outcome.CLEAN, f"{count(len(state.points), 'point')} raised, and none remains.")


def model_notice(state: State) -> str | None:
    """What must be said wherever a result is shown, if no model reviewed the spec."""
    configured = {(Role.REVIEWER, name) for name in state.settings.reviewers}
    took_part = state.heard_from or configured | {(Role.IMPLEMENTER, state.settings.implementer)}
    if any(actor == DEMO_ACTOR for _, actor in took_part):
        return "Scripted demo: the replies were written in advance, and no model is called."
    roles_with_models = {role for role, actor in took_part if actor != RULES_ACTOR}
    if Role.REVIEWER in roles_with_models:
        return None
    verb = "reviewed" if roles_with_models else "read"
    return f"No model {verb} this spec: the built-in rules make mechanical checks only."


def _ids(points: list[Point]) -> tuple[str, ...]:
    return tuple(point.id for point in points)


def _listed(points: list[Point], most: int = 8) -> str:
    more = f" and {len(points) - most} more" if len(points) > most else ""
    return ", ".join(_ids(points[:most])) + more
