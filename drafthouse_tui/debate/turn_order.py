"""Works out whose turn is due, and whether the budget allows another call."""

from dataclasses import dataclass

from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import CLIENT_ACTOR, CallResult, Role
from drafthouse_tui.text import dollars


@dataclass(frozen=True)
class Turn:
    """Describes a turn that is due: whose it is, and what it must answer."""

    role: Role
    round: int
    owed: tuple[str, ...] = ()
    """The IDs of the points that it must answer."""
    final_check: bool = False
    """The cap on rounds leaves the implementer no turn after this one."""
    seat: int | None = None
    is_first_review: bool = False
    checks_draft: bool = False
    """The author has given a new draft, so the reviewer is to judge every unfinished point."""


def next_turn(state: State) -> Turn | None:
    """Return the turn that comes next in the fixed order.

    Under any pattern, the review is over exactly when there is none.
    """
    reviewers = reviewer_turns(state)
    return reviewers[0] if reviewers else implementer_turn(state)


def reviewer_turns(state: State) -> list[Turn]:
    """Return a turn for each reviewer that has yet to read the spec or to give its verdicts."""
    round_number = state.rounds_ended + 1
    is_last = state.implementer_turns >= max(1, state.settings.rounds)
    to_confirm = state.waiting_for(Role.REVIEWER)
    seats_with_replies = {call.seat for call in state.saved_calls if call.result is CallResult.HELD}
    turns = []
    for seat in state.settings.seats:
        if seat not in state.has_read:
            turns.append(Turn(Role.REVIEWER, round_number, seat=seat, is_first_review=True))
            continue
        if state.has_draft_to_check(seat):
            owed = _ids([point for point in state.unfinished if point.seat == seat])
            turns.append(Turn(Role.REVIEWER, round_number, owed, seat=seat, checks_draft=True))
            continue
        own = [point for point in to_confirm if point.seat == seat]
        has_yet_to_check = bool(own) and seat not in state.has_checked
        if seat in seats_with_replies or has_yet_to_check or any(point.recheck for point in own):
            turn = Turn(Role.REVIEWER, round_number, _ids(own), final_check=is_last, seat=seat)
            turns.append(turn)
    return turns


def implementer_turn(state: State) -> Turn | None:
    """Return the implementer's turn, if a point calls for one and the cap or a person allows it."""
    if state.settings.author_revises:
        return None
    round_number = state.rounds_ended + 1
    to_answer = state.waiting_for(Role.IMPLEMENTER)
    under_cap = state.implementer_turns < state.settings.rounds
    turns_left = under_cap and state.converged is None
    if turns_left and any(_calls_for_a_turn(state, point) for point in to_answer):
        return Turn(Role.IMPLEMENTER, round_number, _ids(to_answer))
    earned = [point for point in to_answer if point.earned_turn or (point.ruled_fix and under_cap)]
    if not earned:
        return None
    # A review that only comments, or that the judge has ended, stays so for every point but the
    # person's.
    if state.settings.rounds == 0 or state.converged:
        return Turn(Role.IMPLEMENTER, round_number, _ids(earned))
    return Turn(Role.IMPLEMENTER, round_number, _ids(to_answer))


def _calls_for_a_turn(state: State, point: Point) -> bool:
    awaits_first_answer = point.from_first_pass and not point.answered
    return state.blocks(point) or point.ruled_fix or point.earned_turn or awaits_first_answer


def round_of_next_draft(state: State) -> int:
    """Return the round in which a new draft would be checked: the first with no reviewer's turn."""
    reviewer_has_gone = state.has_checked if state.rounds_ended else state.has_read
    current = state.rounds_ended + 1
    return current + 1 if reviewer_has_gone else current


def has_text_to_review(state: State) -> bool:
    """Say whether a reviewer has yet to read the spec, or to check the author's latest draft."""
    return any(turn.is_first_review or turn.checks_draft for turn in reviewer_turns(state))


def waiting_for_author(state: State) -> list[Point]:
    """Return the points that only the author's next draft can take further."""
    return state.waiting_for(Role.IMPLEMENTER) if state.settings.author_revises else []


def has_client_seat(state: State) -> bool:
    """Say whether a coding agent sits in this review, over MCP."""
    return CLIENT_ACTOR in (*state.settings.reviewers, state.settings.implementer)


def is_clients_turn(state: State, turn: Turn) -> bool:
    """Say whether a turn belongs to such a coding agent, so that no other process can take it."""
    return state.settings.agent_of(turn.seat) == CLIENT_ACTOR


def turn_awaiting_client(state: State) -> Turn | None:
    """Return the next turn, if the review waits for nothing but a coding agent to take it."""
    turn = next_turn(state)
    if turn is None or state.breakdown or budget_stop(state):
        return None
    return turn if is_clients_turn(state, turn) else None


def budget_stop(state: State) -> str | None:
    """Return why the budget allows no further call, or None if it does."""
    budget = state.settings.budget_usd
    if budget is None:
        return None
    spent = state.known_cost
    if spent >= budget:
        return (
            f"{dollars(spent)} is spent, of a budget of {dollars(budget)}. "
            "Resume with a higher --budget."
        )
    for call in state.calls:
        turned_away = call.result is CallResult.FAILED and not call.usage.input_tokens
        if call.seq > state.settings.seq and call.usage.cost_usd is None and not turned_away:
            return (
                f"The budget cannot hold, because {call.actor} did not say what it used. "
                "Resume with --budget none."
            )
    return None


def rounds_to_go_on(state: State) -> int | None:
    """Return the cap that would give the implementer one more turn, if only the cap stops it."""
    to_answer = state.waiting_for(Role.IMPLEMENTER)
    has_work = any(_calls_for_a_turn(state, point) for point in to_answer)
    if not has_work or state.settings.author_revises or next_turn(state) is not None:
        return None
    return max(state.implementer_turns, state.settings.rounds) + 1


def _ids(points: list[Point]) -> tuple[str, ...]:
    return tuple(point.id for point in points)
