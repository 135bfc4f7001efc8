"""Works out how a review stands: its outcome, the reason for it, and its momentum."""

from dataclasses import dataclass

from drafthouse_tui.debate.events import TurnFailed
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.turn_order import (
    budget_stop,
    next_turn,
)
from drafthouse_tui.debate.vocabulary import (
    DEMO_ACTOR,
    FOREIGN_ACTOR,
    RULES_ACTOR,
    FlagCause,
    Momentum,
    Outcome,
    Role,
    Status,
)
from drafthouse_tui.text import count


@dataclass(frozen=True)
class Standing:
    outcome: Outcome
    reason: str


def standing(state: State) -> Standing:
    if turn := next_turn(state):
        stop = budget_stop(state)
        if state.failures and not stop:
            return Standing(
                Outcome.INCOMPLETE,
                " ".join(failure_words(state, failure) for failure in state.failures),
            )
        ending = f"is on hold. {stop}" if stop else "has not completed."
        return Standing(
            Outcome.INCOMPLETE,
            f"{_whose_turn(state, turn.role, turn.seat)} in round {turn.round} {ending}",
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
        return Standing(
            Outcome.NEEDS_HUMAN, f"Waiting for your decision on {listed(flagged)}.{also}"
        )
    if blocking:
        unconfirmed = all(point.status.waits_for is Role.REVIEWER for point in blocking)
        cause = (
            "The reviewer gave no verdict on"
            if unconfirmed
            else "No implementer turns are left for"
        )
        if state.converged and not unconfirmed:
            cause = "The judge ended the debate as converged, which closes nothing. Still blocking:"
        return Standing(Outcome.UNRESOLVED, f"{cause} {listed(blocking)}.")
    repeats = _repeats_words(state)
    if remaining := list(state.unfinished):
        threshold = state.settings.fail_on
        return Standing(
            Outcome.CLEAN,
            f"Nothing blocks. Unfinished, but below {threshold}: {listed(remaining)}.{repeats}",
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
    owners = [
        p for p in state.to_confirm for choice in p.unconfirmed_choices if not choice.is_assumption
    ]
    if not owners:
        return ""
    points = list({point.id: point for point in owners}.values())
    verb = "is" if len(owners) == 1 else "are"
    return (
        f" {count(len(owners), 'choice')} made for you {verb} not yet confirmed: {listed(points)}."
    )


def failure_words(state: State, failure: TurnFailed) -> str:
    return f"{_whose_turn(state, failure.role, failure.seat)} in round {failure.round} failed: {failure.message}"


def _whose_turn(state: State, role: Role, seat: int | None) -> str:
    name = state.settings.name_of(role, seat)
    return (
        f"The {role}'s turn"
        if name == role
        else f"The turn of {name}, {state.settings.agent_of(seat)},"
    )


def momentum(state: State) -> Momentum:
    """From the points alone, with no model."""
    blocking = [point for point in state.unfinished if state.blocks(point)]
    if blocking and all(map(_is_stuck, blocking)):
        return Momentum.DEADLOCKED
    if next_turn(state) is None:
        return Momentum.DONE
    return (
        Momentum.CONVERGING
        if 0 < len(state.points) >= 2 * len(state.unfinished)
        else Momentum.PROGRESSING
    )


def _is_stuck(point: Point) -> bool:
    if point.status is Status.FLAGGED:
        return point.flag_cause in (
            FlagCause.CONTESTED_TWICE,
            FlagCause.UNPROVEN_TWICE,
            FlagCause.UNDOES_A_FIX,
        )
    rejected_again = point.status is Status.DISPUTED and point.contests > 0
    was_rejected = point.status is Status.CONTESTED and not (
        point.last_fix and point.last_fix.proven
    )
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


def listed(points: list[Point], most: int = 8) -> str:
    more = f" and {len(points) - most} more" if len(points) > most else ""
    return ", ".join(point.id for point in points[:most]) + more
