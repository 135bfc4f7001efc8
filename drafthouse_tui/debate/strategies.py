"""Answers the five questions that the loop asks: split, route, admit, combine and stop.

Each answer is pure, and carries the reason that goes in the ledger.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from drafthouse_tui.debate import events as ev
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
    """Holds a strategy's answer, and the reason for it in words."""

    value: _T
    reason: str


@dataclass(frozen=True)
class Share:
    """Holds one seat's part of the work, by index into the reviewers and lenses given."""

    reviewer: int
    lenses: tuple[int, ...] = ()


@dataclass(frozen=True)
class TakeTurns:
    """Tells the loop to take these turns, at the same time if there are several."""

    turns: tuple[Turn, ...]


@dataclass(frozen=True)
class AskSupervisor:
    """Tells the loop to have the supervisor choose among the turns that could go next."""

    candidates: tuple[Turn, ...]


@dataclass(frozen=True)
class AskJudge:
    """Tells the loop to ask the judge whether another round is worth having."""


@dataclass(frozen=True)
class Advise:
    """Tells the loop to have the judge advise the person on a flagged point."""

    point_id: str


Work = TakeTurns | AskSupervisor | AskJudge | Advise


def split_by_lens(
    pattern: Pattern, reviewers: Sequence[str], lenses: Sequence[str]
) -> Reasoned[list[Share]]:
    """Return as many seats as it takes for every reviewer and every lens to have one.

    The built-in rules take no lens.
    """
    if pattern is Pattern.DEBATE:
        only_seat = Share(reviewer=0, lenses=tuple(range(len(lenses))))
        return Reasoned([only_seat], "A debate has one reviewer, who takes every lens.")
    lens_takers = []
    if lenses:
        lens_takers = [index for index, name in enumerate(reviewers) if name != RULES_ACTOR]
    shares = []
    if lens_takers:
        for seat in range(max(len(lens_takers), len(lenses))):
            reviewer = lens_takers[seat % len(lens_takers)]
            shares.append(Share(reviewer, lenses=(seat % len(lenses),)))
    shares += [Share(index) for index in range(len(reviewers)) if index not in lens_takers]
    dealt = f", with {', '.join(lenses)} dealt out in turn" if lenses else ""
    reason = f"{count(len(shares), 'seat')} for {count(len(reviewers), 'reviewer')}{dealt}."
    return Reasoned(shares, reason)


def route_by_pattern(state: State) -> Reasoned[Work]:
    """Return what to do next. Ask only when `stop_when_nothing_is_due` says to go on."""
    if point := _awaiting_advice(state):
        reason = f"{point.id} is flagged, and the judge has not advised on it."
        return Reasoned(Advise(point.id), reason)
    reviewers = reviewer_turns(state)
    implementer = implementer_turn(state)
    pattern = state.settings.pattern
    if pattern is Pattern.PANEL and len(reviewers) > 1:
        reasons = " ".join(why_due(state, turn) for turn in reviewers)
        reason = f"A panel's members work at the same time. {reasons}"
        return Reasoned(TakeTurns(tuple(reviewers)), reason)
    if implementer and not reviewers and _awaits_the_judge(state):
        reason = f"Round {state.rounds_ended} has been checked, and another is due."
        return Reasoned(AskJudge(), reason)
    candidates = list(reviewers)
    if implementer and (not reviewers or _implementer_may_go_early(state, reviewers)):
        candidates.append(implementer)
    if pattern is Pattern.SUPERVISOR:
        if state.routed and (chosen := _as_routed(state.routed, candidates)):
            return chosen
        if len(candidates) > 1:
            reason = f"{len(candidates)} agents could go next."
            return Reasoned(AskSupervisor(tuple(candidates)), reason)
    return Reasoned(TakeTurns((candidates[0],)), why_due(state, candidates[0]))


def _implementer_may_go_early(state: State, reviewers: Sequence[Turn]) -> bool:
    """Say whether a supervisor may put the implementer before reviewers that have yet to read.

    It may only while a turn would be left for the findings still to come.
    """
    if state.settings.pattern is not Pattern.SUPERVISOR:
        return False
    leaves_a_turn = state.implementer_turns + 1 < state.settings.rounds
    return leaves_a_turn and all(turn.is_first_review for turn in reviewers)


def _as_routed(routed: ev.Routed, candidates: Sequence[Turn]) -> Reasoned[Work] | None:
    """Return the turn that has been chosen already, if it is still among the candidates."""
    chooser = "The supervisor chose it"
    if routed.fallback:
        chooser = "The fixed order stood in for the supervisor"
    for turn in candidates:
        if turn.seat == routed.next_seat:
            return Reasoned(TakeTurns((turn,)), f"{chooser}: {routed.reason}")
    return None


def why_due(state: State, turn: Turn) -> str:
    """Return a sentence that says who has to take this turn, and why."""
    name = state.settings.name_of(turn.role, turn.seat)
    name = f"The {name}" if name == turn.role else name[0].upper() + name[1:]
    if turn.is_first_review:
        return f"{name} has not read the spec yet."
    if turn.checks_draft:
        return f"{name} has to check draft {state.drafts[-1].draft}."
    points = [state.points[point_id] for point_id in turn.owed]
    if turn.role is Role.REVIEWER:
        return f"{name} has to check the answers on {listed(points)}."
    task = f"{name} has to answer {listed(points)}"
    if earned := [point for point in points if point.earned_turn]:
        return f"{task}; a person's action on {listed(earned)} earned the turn."
    return f"{task}, in turn {state.implementer_turns + 1} of {state.settings.rounds}."


def _awaiting_advice(state: State) -> Point | None:
    """Return the first point that the agents flagged and the judge has not advised on."""
    if not state.settings.judge:
        return None
    for point in state.needing_person:
        if point.advice is None and point.flag_cause not in _FLAGGED_BY_THE_PERSON:
            return point
    return None


def _awaits_the_judge(state: State) -> bool:
    """Say whether the judge is to be asked before the implementer goes again."""
    if not state.settings.judge or state.implementer_turns == 0 or state.judged:
        return False
    # A turn that a person has ruled for, or left a note for, would go ahead whatever it said.
    to_answer = state.waiting_for(Role.IMPLEMENTER)
    is_ruled_for = any(point.earned_turn or point.ruled_fix for point in to_answer)
    return not is_ruled_for and not state.notes


def admit_unless_paused_or_spent(state: State, paused: bool) -> Reasoned[bool]:
    """Say whether another call may be made now."""
    if paused:
        return Reasoned(False, "The review is paused.")
    if stop := budget_stop(state):
        return Reasoned(False, stop)
    return Reasoned(True, "The review is not paused, and no budget is spent.")


def link_duplicates(state: State, new: Sequence[str]) -> list[Reasoned[tuple[str, str]]]:
    """Pair each new point with the earliest point of another reviewer that it repeats.

    Nothing is dropped or voted on.
    """
    by_reviewers = [point for point in state.unfinished if point.raised.seat]
    new_points = [state.points[point_id] for point_id in new]
    of_other_seats = {}
    for seat in {point.seat for point in new_points}:
        of_other_seats[seat] = [other for other in by_reviewers if other.seat != seat]
    links = []
    for point in new_points:
        for other in of_other_seats[point.seat]:
            if other.raised.seq >= point.raised.seq:
                continue
            if reason := likeness(state, other, point):
                links.append(Reasoned((point.id, other.id), reason))
                break
    return links


def stop_when_nothing_is_due(state: State) -> Reasoned[bool]:
    """Say whether the loop should stop, which it does once no turn and no advice is due."""
    if next_turn(state) or _awaiting_advice(state):
        return Reasoned(False, "Work is due.")
    result = standing(state)
    return Reasoned(True, f"No turn is due, and the outcome is {result.outcome}. {result.reason}")


@dataclass(frozen=True)
class Strategies:
    """Holds the function that answers each question.

    `split` is asked when a review is set up, and the rest as it runs.
    """

    split: Callable[[Pattern, Sequence[str], Sequence[str]], Reasoned[list[Share]]] = split_by_lens
    route: Callable[[State], Reasoned[Work]] = route_by_pattern
    admit: Callable[[State, bool], Reasoned[bool]] = admit_unless_paused_or_spent
    combine: Callable[[State, Sequence[str]], list[Reasoned[tuple[str, str]]]] = link_duplicates
    stop: Callable[[State], Reasoned[bool]] = stop_when_nothing_is_due


STANDARD = Strategies()
