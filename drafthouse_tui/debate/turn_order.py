"""The stop rule: who goes next, and how the review stands when nobody does."""

from dataclasses import dataclass

from drafthouse_tui.debate.events import TurnFailed
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import (
    DEMO_ACTOR,
    FOREIGN_ACTOR,
    RULES_ACTOR,
    CallResult,
    FlagCause,
    Momentum,
    Outcome,
    Role,
    Status,
)
from drafthouse_tui.text import count, dollars


@dataclass(frozen=True)
class Turn:
    role: Role
    round: int
    owed: tuple[str, ...] = ()
    """The points that it must answer."""
    final_check: bool = False
    seat: int | None = None
    is_first_review: bool = False


@dataclass(frozen=True)
class Standing:
    outcome: Outcome
    reason: str


def next_turn(state: State) -> Turn | None:
    """In the fixed order. Under any pattern, the review is over exactly when there is none."""
    return next(iter(reviewer_turns(state)), None) or implementer_turn(state)


def reviewer_turns(state: State) -> list[Turn]:
    round_number, to_confirm, turns = state.implementer_turns + 1, state.waiting_for(Role.REVIEWER), []
    is_last = round_number > max(1, state.settings.rounds)
    held = {call.seat for call in state.saved_calls if call.result is CallResult.HELD}
    for seat in state.settings.seats:
        own = [point for point in to_confirm if point.seat == seat]
        if seat not in state.has_read:
            turns.append(Turn(Role.REVIEWER, round_number, seat=seat, is_first_review=True))
        elif seat in held or (own and (seat not in state.has_checked or any(point.recheck for point in own))):
            turns.append(Turn(Role.REVIEWER, round_number, _ids(own), final_check=is_last, seat=seat))
    return turns


def implementer_turn(state: State) -> Turn | None:
    round_number, to_answer = state.implementer_turns + 1, state.waiting_for(Role.IMPLEMENTER)
    turns_left = state.implementer_turns < state.settings.rounds and state.converged is None
    if turns_left and any(_calls_for_a_turn(state, point) for point in to_answer):
        return Turn(Role.IMPLEMENTER, round_number, _ids(to_answer))
    under_cap = state.implementer_turns < state.settings.rounds
    if earned := [point for point in to_answer if point.earned_turn or (point.ruled_fix and under_cap)]:
        # A review that only comments, or that the judge has ended, stays so for every point but the person's.
        only_theirs = state.settings.rounds == 0 or state.converged
        return Turn(Role.IMPLEMENTER, round_number, _ids(earned if only_theirs else to_answer))
    return None


def _calls_for_a_turn(state: State, point: Point) -> bool:
    return state.blocks(point) or point.ruled_fix or point.earned_turn or (point.from_first_pass and not point.answered)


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
    return max(state.implementer_turns, state.settings.rounds) + 1 if held_back and next_turn(state) is None else None


def standing(state: State) -> Standing:
    if turn := next_turn(state):
        stop = budget_stop(state)
        if state.failures and not stop:
            return Standing(Outcome.INCOMPLETE, " ".join(failure_words(state, failure) for failure in state.failures))
        ending = f"is on hold. {stop}" if stop else "has not completed."
        return Standing(
            Outcome.INCOMPLETE, f"{_whose_turn(state, turn.role, turn.seat)} in round {turn.round} {ending}"
        )
    # Another tool may have begun a turn that our rules do not call for.
    if broken_off := [failure for failure in state.failures if failure.actor == FOREIGN_ACTOR]:
        return Standing(Outcome.INCOMPLETE, failure_words(state, broken_off[-1]))
    result = _standing_at_rest(state)
    return Standing(result.outcome, result.reason + _choices_words(state))


def _standing_at_rest(state: State) -> Standing:
    blocking = [point for point in state.unfinished if state.blocks(point)]
    if flagged := [point for point in blocking if point.status is Status.FLAGGED]:
        minor = [point for point in state.waiting_for(Role.PERSON) if not state.blocks(point)]
        also = f" Also flagged, but not blocking: {listed(minor)}." if minor else ""
        return Standing(Outcome.NEEDS_HUMAN, f"Waiting for your decision on {listed(flagged)}.{also}")
    if blocking:
        unconfirmed = all(point.status.waits_for is Role.REVIEWER for point in blocking)
        cause = "The reviewer gave no verdict on" if unconfirmed else "No implementer turns are left for"
        if state.converged and not unconfirmed:
            cause = "The judge ended the debate as converged, which closes nothing. Still blocking:"
        return Standing(Outcome.UNRESOLVED, f"{cause} {listed(blocking)}.")
    repeats = _repeats_words(state)
    if remaining := list(state.unfinished):
        threshold = state.settings.fail_on
        return Standing(
            Outcome.CLEAN, f"Nothing blocks. Unfinished, but below {threshold}: {listed(remaining)}.{repeats}"
        )
    if repeats:
        return Standing(Outcome.CLEAN, f"Nothing blocks.{repeats}")
    if not state.points:
        return Standing(Outcome.CLEAN, "The reviewer raised no points.")
    return Standing(Outcome.CLEAN, f"{count(len(state.points), 'point')} raised, and none remains.")


def _repeats_words(state: State) -> str:
    repeats = [point for point in state.points.values() if point.repeats]
    if not repeats:
        return ""
    inherited = all(point.repeats and point.repeats.review for point in repeats)
    whose = "your rulings in earlier reviews" if inherited else "your earlier rulings"
    return f" Closed by {whose}: {listed(repeats)}."


def _choices_words(state: State) -> str:
    owners = [p for p in state.to_confirm for choice in p.unconfirmed_choices if not choice.is_assumption]
    if not owners:
        return ""
    points = list({point.id: point for point in owners}.values())
    verb = "is" if len(owners) == 1 else "are"
    return f" {count(len(owners), 'choice')} made for you {verb} not yet confirmed: {listed(points)}."


def failure_words(state: State, failure: TurnFailed) -> str:
    return f"{_whose_turn(state, failure.role, failure.seat)} in round {failure.round} failed: {failure.message}"


def _whose_turn(state: State, role: Role, seat: int | None) -> str:
    name = state.settings.name_of(role, seat)
    return f"The {role}'s turn" if name == role else f"The turn of {name}, {state.settings.agent_of(seat)},"


def momentum(state: State) -> Momentum:
    """From the points alone, with no model."""
    blocking = [point for point in state.unfinished if state.blocks(point)]
    if blocking and all(map(_is_stuck, blocking)):
        return Momentum.DEADLOCKED
    if next_turn(state) is None:
        return Momentum.DONE
    return Momentum.CONVERGING if 0 < len(state.points) >= 2 * len(state.unfinished) else Momentum.PROGRESSING


def _is_stuck(point: Point) -> bool:
    if point.status is Status.FLAGGED:
        return point.flag_cause in (FlagCause.CONTESTED_TWICE, FlagCause.UNPROVEN_TWICE, FlagCause.UNDOES_A_FIX)
    rejected_again = point.status is Status.DISPUTED and point.contests > 0
    was_rejected = point.status is Status.CONTESTED and not (point.last_fix and point.last_fix.proven)
    return rejected_again or was_rejected


def model_notice(state: State) -> str | None:
    """What must be said wherever a result is shown, if no model reviewed the spec or its fixes are unproven."""
    configured = {(Role.REVIEWER, name) for name in state.settings.reviewers}
    took_part = state.heard_from or configured | {(Role.IMPLEMENTER, state.settings.implementer)}
    if state.settings.implementer == FOREIGN_ACTOR and any(
        p.last_fix and p.last_fix.is_unchecked for p in state.points.values()
    ):
        return "Evidence not checked: the spec's git history is not here, so each fix rests on the other tool's word."
    if any(actor == DEMO_ACTOR for _, actor in took_part):
        return "Scripted demo: the replies were written in advance, and no model is called."
    roles_with_models = {role for role, actor in took_part if actor != RULES_ACTOR}
    if Role.REVIEWER in roles_with_models:
        return None
    verb = "reviewed" if roles_with_models else "read"
    return f"No model {verb} this spec: the built-in rules make mechanical checks only."


def _ids(points: list[Point]) -> tuple[str, ...]:
    return tuple(point.id for point in points)


def listed(points: list[Point], most: int = 8) -> str:
    more = f" and {len(points) - most} more" if len(points) > most else ""
    return ", ".join(_ids(points[:most])) + more
