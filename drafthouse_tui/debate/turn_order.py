"""The stop rule: who goes next, and how the review stands when nobody does."""

from dataclasses import dataclass

from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import (
    CallResult,
    Role,
)
from drafthouse_tui.text import dollars


@dataclass(frozen=True)
class Turn:
    role: Role
    round: int
    owed: tuple[str, ...] = ()
    """The points that it must answer."""
    final_check: bool = False
    seat: int | None = None
    is_first_review: bool = False


def next_turn(state: State) -> Turn | None:
    """In the fixed order. Under any pattern, the review is over exactly when there is none."""
    return next(iter(reviewer_turns(state)), None) or implementer_turn(state)


def reviewer_turns(state: State) -> list[Turn]:
    round_number = state.implementer_turns + 1
    to_confirm = state.waiting_for(Role.REVIEWER)
    turns = []
    is_last = round_number > max(1, state.settings.rounds)
    held = {call.seat for call in state.saved_calls if call.result is CallResult.HELD}
    for seat in state.settings.seats:
        own = [point for point in to_confirm if point.seat == seat]
        if seat not in state.has_read:
            turns.append(Turn(Role.REVIEWER, round_number, seat=seat, is_first_review=True))
        elif seat in held or (
            own and (seat not in state.has_checked or any(point.recheck for point in own))
        ):
            turns.append(
                Turn(Role.REVIEWER, round_number, _ids(own), final_check=is_last, seat=seat)
            )
    return turns


def implementer_turn(state: State) -> Turn | None:
    round_number = state.implementer_turns + 1
    to_answer = state.waiting_for(Role.IMPLEMENTER)
    turns_left = state.implementer_turns < state.settings.rounds and state.converged is None
    if turns_left and any(_calls_for_a_turn(state, point) for point in to_answer):
        return Turn(Role.IMPLEMENTER, round_number, _ids(to_answer))
    under_cap = state.implementer_turns < state.settings.rounds
    if earned := [
        point for point in to_answer if point.earned_turn or (point.ruled_fix and under_cap)
    ]:
        # A review that only comments, or that the judge has ended, stays so for every point but the person's.
        only_theirs = state.settings.rounds == 0 or state.converged
        return Turn(Role.IMPLEMENTER, round_number, _ids(earned if only_theirs else to_answer))
    return None


def _calls_for_a_turn(state: State, point: Point) -> bool:
    return (
        state.blocks(point)
        or point.ruled_fix
        or point.earned_turn
        or (point.from_first_pass and not point.answered)
    )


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
    held_back = any(
        _calls_for_a_turn(state, point) for point in state.waiting_for(Role.IMPLEMENTER)
    )
    return (
        max(state.implementer_turns, state.settings.rounds) + 1
        if held_back and next_turn(state) is None
        else None
    )


def _ids(points: list[Point]) -> tuple[str, ...]:
    return tuple(point.id for point in points)
