"""The five questions that the loop asks. Each answer is pure, and carries its reason."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from drafthouse_tui.debate.duplicates import likeness
from drafthouse_tui.debate.outcome import listed, standing
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.turn_order import (
    Turn,
    budget_stop,
    implementer_turn,
    next_turn,
    reviewer_turns,
)
from drafthouse_tui.debate.vocabulary import RULES_ACTOR, FlagCause, Pattern, Role
from drafthouse_tui.text import count

_T = TypeVar("_T")
_FLAGGED_BY_THE_PERSON = (
    FlagCause.PERSON,
    FlagCause.REVERTED,
    FlagCause.FIX_GONE,
    FlagCause.FIX_TAKEN_BACK,
)


@dataclass(frozen=True)
class Reasoned(Generic[_T]):
    value: _T
    reason: str


@dataclass(frozen=True)
class Share:
    """One seat's part of the work, by index into the reviewers and lenses that were given."""

    reviewer: int
    lenses: tuple[int, ...] = ()


@dataclass(frozen=True)
class TakeTurns:
    """At the same time, if there are several."""

    turns: tuple[Turn, ...]


@dataclass(frozen=True)
class AskSupervisor:
    candidates: tuple[Turn, ...]


@dataclass(frozen=True)
class AskJudge:
    pass


@dataclass(frozen=True)
class Advise:
    point_id: str


Work = TakeTurns | AskSupervisor | AskJudge | Advise


def split_by_lens(
    pattern: Pattern, reviewers: Sequence[str], lenses: Sequence[str]
) -> Reasoned[list[Share]]:
    """As many seats as it takes for every reviewer and every lens to have one. The rules take no lens."""
    if pattern is Pattern.DEBATE:
        return Reasoned(
            [Share(0, tuple(range(len(lenses))))],
            "A debate has one reviewer, who takes every lens.",
        )
    models = (
        [index for index, name in enumerate(reviewers) if name != RULES_ACTOR] if lenses else []
    )
    seats = range(max(len(models), len(lenses)) if models else 0)
    shares = [Share(models[seat % len(models)], (seat % len(lenses),)) for seat in seats]
    shares += [Share(index) for index in range(len(reviewers)) if index not in models]
    dealt = f", with {', '.join(lenses)} dealt out in turn" if lenses else ""
    return Reasoned(
        shares, f"{count(len(shares), 'seat')} for {count(len(reviewers), 'reviewer')}{dealt}."
    )


def route_by_pattern(state: State) -> Reasoned[Work]:
    """Only for a state in which `stop_when_nothing_is_due` says to go on."""
    if point := _awaiting_advice(state):
        return Reasoned(
            Advise(point.id), f"{point.id} is flagged, and the judge has not advised on it."
        )
    reviewers = reviewer_turns(state)
    implementer = implementer_turn(state)
    pattern = state.settings.pattern
    if pattern is Pattern.PANEL and len(reviewers) > 1:
        reasons = " ".join(why_due(state, turn) for turn in reviewers)
        return Reasoned(
            TakeTurns(tuple(reviewers)), f"A panel's members work at the same time. {reasons}"
        )
    if implementer and not reviewers and _awaits_the_judge(state):
        return Reasoned(
            AskJudge(), f"Round {state.implementer_turns} has been checked, and another is due."
        )
    candidates = reviewers or [turn for turn in [implementer] if turn]
    if pattern is Pattern.SUPERVISOR:
        # It may go early only while a turn would be left for the findings still to come.
        is_early = (
            all(turn.is_first_review for turn in reviewers)
            and state.implementer_turns + 1 < state.settings.rounds
        )
        candidates = (
            [*reviewers, implementer] if implementer and reviewers and is_early else candidates
        )
        if chosen := [
            turn for turn in candidates if state.routed and turn.seat == state.routed.next_seat
        ]:
            assert state.routed
            said = (
                "The fixed order stood in for the supervisor"
                if state.routed.fallback
                else "The supervisor chose it"
            )
            return Reasoned(TakeTurns((chosen[0],)), f"{said}: {state.routed.reason}")
        if len(candidates) > 1:
            return Reasoned(
                AskSupervisor(tuple(candidates)), f"{len(candidates)} agents could go next."
            )
    return Reasoned(TakeTurns((candidates[0],)), why_due(state, candidates[0]))


def why_due(state: State, turn: Turn) -> str:
    name = state.settings.name_of(turn.role, turn.seat)
    name = f"The {name}" if name == turn.role else name[0].upper() + name[1:]
    if turn.is_first_review:
        return f"{name} has not read the spec yet."
    points = [state.points[known] for known in turn.owed]
    if turn.role is Role.REVIEWER:
        return f"{name} has to check the answers on {listed(points)}."
    if earned := [point for point in points if point.earned_turn]:
        return f"{name} has to answer {listed(points)}; a person's action on {listed(earned)} earned the turn."
    return (
        f"{name} has to answer {listed(points)}, in turn {turn.round} of {state.settings.rounds}."
    )


def _awaiting_advice(state: State) -> Point | None:
    flagged = state.needing_person if state.settings.judge else ()
    return next(
        (p for p in flagged if p.advice is None and p.flag_cause not in _FLAGGED_BY_THE_PERSON),
        None,
    )


def _awaits_the_judge(state: State) -> bool:
    """A turn that a person has ruled for, or left a note for, would go ahead whatever it said."""
    earned = state.notes or any(
        p.earned_turn or p.ruled_fix for p in state.waiting_for(Role.IMPLEMENTER)
    )
    return (
        bool(state.settings.judge and state.implementer_turns)
        and state.judged is None
        and not earned
    )


def admit_unless_paused_or_spent(state: State, paused: bool) -> Reasoned[bool]:
    if paused:
        return Reasoned(False, "The review is paused.")
    stop = budget_stop(state)
    return Reasoned(stop is None, stop or "The review is not paused, and no budget is spent.")


def link_duplicates(state: State, new: Sequence[str]) -> list[Reasoned[tuple[str, str]]]:
    """Each new point and the earliest of another reviewer that it repeats. Nothing is dropped or voted on."""
    links = []
    for point in (state.points[name] for name in new):
        earlier = (
            other
            for other in state.unfinished
            if other.raised.seq < point.raised.seq and other.raised.seat
        )
        alike = (
            (other, likeness(state, other, point)) for other in earlier if other.seat != point.seat
        )
        links += [Reasoned((point.id, other.id), reason) for other, reason in alike if reason][:1]
    return links


def stop_when_nothing_is_due(state: State) -> Reasoned[bool]:
    if next_turn(state) or _awaiting_advice(state):
        return Reasoned(False, "Work is due.")
    result = standing(state)
    return Reasoned(True, f"No turn is due, and the outcome is {result.outcome}. {result.reason}")


@dataclass(frozen=True)
class Strategies:
    """`split` is asked when a review is set up, and the rest as it runs."""

    split: Callable[[Pattern, Sequence[str], Sequence[str]], Reasoned[list[Share]]] = split_by_lens
    route: Callable[[State], Reasoned[Work]] = route_by_pattern
    admit: Callable[[State, bool], Reasoned[bool]] = admit_unless_paused_or_spent
    combine: Callable[[State, Sequence[str]], list[Reasoned[tuple[str, str]]]] = link_duplicates
    stop: Callable[[State], Reasoned[bool]] = stop_when_nothing_is_due


STANDARD = Strategies()
