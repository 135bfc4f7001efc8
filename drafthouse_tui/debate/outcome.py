"""Works out how a review stands: its outcome, the reason for it, and its momentum."""

from collections import Counter
from dataclasses import dataclass

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.rulings import file_that_ruled
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.turn_order import (
    budget_stop,
    next_turn,
    turn_awaiting_client,
    waiting_for_author,
)
from drafthouse_tui.debate.vocabulary import (
    DEMO_ACTOR,
    RULES_ACTOR,
    FlagCause,
    Momentum,
    Outcome,
    Role,
    Status,
)
from drafthouse_tui.text import count, one_line

_DEADLOCKS = (FlagCause.CONTESTED_TWICE, FlagCause.UNPROVEN_TWICE, FlagCause.UNDOES_A_FIX)


@dataclass(frozen=True)
class Standing:
    """Holds a review's outcome, and the reason for it in words for the person."""

    outcome: Outcome
    reason: str


@dataclass(frozen=True)
class _Notice:
    """Holds a warning about how far a result can be trusted."""

    headline: str
    """A few words in lower case, for where the text has no room."""
    text: str


_DEMO = _Notice(
    "scripted demo", "Scripted demo: the replies were written in advance, and no model is called."
)
_UNCHECKED_HEADLINE = "evidence not checked"


def standing(state: State) -> Standing:
    """Return how a review stands. It is always computed, and no agent can declare it."""
    result = bare_standing(state)
    sentences = [result.reason, *rulings_file_words(state)]
    choices = "" if result.outcome is Outcome.INCOMPLETE else _choices_words(state)
    return Standing(result.outcome, " ".join(sentences) + choices)


def bare_standing(state: State) -> Standing:
    """Return `standing` without its words on choices and rulings files, which a view may list."""
    outcome = outcome_of(state)
    reasons = {
        Outcome.INCOMPLETE: _why_incomplete,
        Outcome.NEEDS_HUMAN: _why_it_needs_you,
        Outcome.UNRESOLVED: _why_unresolved,
        Outcome.CLEAN: _why_clean,
    }
    return Standing(outcome, reasons[outcome](state))


def outcome_of(state: State) -> Outcome:
    """Return the outcome alone, which is much quicker than putting its reason into words."""
    if next_turn(state) or _broken_off(state):
        return Outcome.INCOMPLETE
    blocking = _blocking(state)
    if any(point.status is Status.FLAGGED for point in blocking):
        return Outcome.NEEDS_HUMAN
    return Outcome.UNRESOLVED if blocking else Outcome.CLEAN


def _blocking(state: State) -> list[Point]:
    return [point for point in state.unfinished if state.blocks(point)]


def _broken_off(state: State) -> list[ev.TurnFailed]:
    return [failure for failure in state.failures if isinstance(failure, ev.TurnBrokenOff)]


def _why_incomplete(state: State) -> str:
    turn = next_turn(state)
    if turn is None:
        return failure_words(state, _broken_off(state)[-1])
    which_turn = f"{_whose_turn(state, turn.role, turn.seat)} in round {turn.round}"
    if stop := budget_stop(state):
        return f"{which_turn} is on hold. {stop}"
    if turn_awaiting_client(state):
        return f"{which_turn} waits for the coding agent that has this seat, over MCP."
    if failures := [failure for failure in state.failures if not failure.is_absence]:
        return " ".join(failure_words(state, failure) for failure in failures)
    return f"{which_turn} has not completed."


def _why_it_needs_you(state: State) -> str:
    flagged = [point for point in _blocking(state) if point.status is Status.FLAGGED]
    reason = f"Waiting for your decision on {listed(flagged)}."
    if minor := [point for point in state.waiting_for(Role.PERSON) if not state.blocks(point)]:
        reason += f" Also flagged, but not blocking: {listed(minor)}."
    return reason


def _why_unresolved(state: State) -> str:
    blocking = _blocking(state)
    if all(point.status.waits_for is Role.REVIEWER for point in blocking):
        cause = "The reviewer gave no verdict on"
    elif state.settings.author_revises:
        cause = "Waiting for the author to answer"
    elif state.converged:
        cause = "The judge ended the debate as converged, which closes nothing. Still blocking:"
    else:
        cause = "No implementer turns are left for"
    return f"{cause} {listed(blocking)}.{_unjudged_words(state)}"


def _unjudged_words(state: State) -> str:
    """Return a sentence to append about the points that a recheck passed over, if any."""
    if not state.drafts:
        return ""
    draft = state.drafts[-1]
    older = [point for point in waiting_for_author(state) if point.baseline_seq < draft.seq]
    unjudged = [point for point in older if not state.answers_since_draft(point)]
    if not unjudged:
        return ""
    return f" The reviewer did not say what draft {draft.draft} does for {listed(unjudged)}."


def _why_clean(state: State) -> str:
    """Say why nothing blocks, and name whatever is left all the same."""
    if not state.points:
        return "The reviewer raised no points."
    left = _unfinished_words(state) + _deferred_words(state) + _repeats_words(state)
    if left:
        return f"Nothing blocks.{left}"
    return f"{count(len(state.points), 'point')} raised, and none remains."


def _unfinished_words(state: State) -> str:
    """Return a sentence to append about the unfinished points of a clean review, if any."""
    if not state.unfinished:
        return ""
    return f" Unfinished, but below {state.settings.fail_on}: {listed(list(state.unfinished))}."


def deferred_points(state: State) -> list[Point]:
    """Return the points that were put off. They block nothing, but their faults are still there."""
    return [point for point in state.points.values() if point.status is Status.DEFERRED]


def _deferred_words(state: State) -> str:
    """Return a sentence to append about the deferred points, if any."""
    deferred = deferred_points(state)
    return f" Deferred: {listed(deferred)}." if deferred else ""


def _repeats_words(state: State) -> str:
    """Return a sentence to append about the points that earlier rulings closed, if any."""
    repeating = [point for point in state.points.values() if point.repeats]
    repeating = [point for point in repeating if not file_that_ruled(point)]
    # One that repeats a deferral is named among the deferred, since it is not closed for good.
    repeats = [point for point in repeating if point.status is not Status.DEFERRED]
    if not repeats:
        return ""
    inherited = all(point.repeats and point.repeats.review for point in repeats)
    whose = "your rulings in earlier reviews" if inherited else "your earlier rulings"
    return f" Closed by {whose}: {listed(repeats)}."


def rulings_file_words(state: State) -> list[str]:
    """Return what each rulings file did to the review. It may be a stranger's."""
    sentences = []
    for file, total in Counter(each.file for each in state.precedents if each.file).items():
        ruled = [point for point in state.points.values() if file_that_ruled(point) == file]
        closed = [point for point in ruled if point.repeats]
        words = f"It closed {listed(closed, len(closed)) or 'no point that was raised'}."
        if to_fix := [point for point in ruled if not point.repeats]:
            words += f" It says to fix {listed(to_fix)}."
        sentences.append(
            f"The review took {count(total, 'ruling')} from the file {one_line(file)}, "
            f"which can keep points from being raised. {words}"
        )
    return sentences


def _choices_words(state: State) -> str:
    """Return a sentence to append about the choices that the person has yet to confirm, if any."""
    points = []
    total = 0
    for point in state.to_confirm:
        if choices := [each for each in point.unconfirmed_choices if not each.is_assumption]:
            points.append(point)
            total += len(choices)
    if not points:
        return ""
    verb = "is" if total == 1 else "are"
    return f" {count(total, 'choice')} made for you {verb} not yet confirmed: {listed(points)}."


def failure_words(state: State, failure: ev.TurnFailed) -> str:
    """Return a sentence that says whose turn failed, and why."""
    whose_turn = _whose_turn(state, failure.role, failure.seat)
    return f"{whose_turn} in round {failure.round} failed: {failure.message}"


def _whose_turn(state: State, role: Role, seat: int | None) -> str:
    name = state.settings.name_of(role, seat)
    if name == role:
        return f"The {role}'s turn"
    return f"The turn of {name}, {state.settings.agent_of(seat)},"


def momentum(state: State) -> Momentum:
    """Return how the debate is going, judged from the points alone and with no model."""
    blocking = _blocking(state)
    if blocking and all(_is_stuck(point) for point in blocking):
        return Momentum.DEADLOCKED
    if next_turn(state) is None:
        return Momentum.DONE
    half_are_finished = 2 * len(state.unfinished) <= len(state.points)
    if state.points and half_are_finished:
        return Momentum.CONVERGING
    return Momentum.PROGRESSING


def _is_stuck(point: Point) -> bool:
    """Say whether the agents have each held their ground on a point."""
    if point.status is Status.FLAGGED:
        return point.flag_cause in _DEADLOCKS
    rejected_again = point.status is Status.DISPUTED and point.contests > 0
    rejection_contested = point.status is Status.CONTESTED and not point.has_proven_fix
    return rejected_again or rejection_contested


def model_notice(state: State) -> str | None:
    """Return what must be said wherever a result is shown, if anything.

    There is something to say if no model reviewed the spec, or if its fixes are taken on trust.
    """
    notice = _notice(state)
    return notice.text if notice else None


def notice_headline(state: State) -> str | None:
    """Return the gist of `model_notice` in a few words, for a status line or a listing."""
    notice = _notice(state)
    return notice.headline if notice else None


def _notice(state: State) -> _Notice | None:
    for point in state.points.values():
        if point.last_fix and point.last_fix.notice:
            return _Notice(_UNCHECKED_HEADLINE, point.last_fix.notice)
    took_part = set(state.heard_from)
    if not took_part:
        took_part = {(Role.REVIEWER, name) for name in state.settings.reviewers}
        if not state.settings.author_revises:
            took_part.add((Role.IMPLEMENTER, state.settings.implementer))
    if any(actor == DEMO_ACTOR for _, actor in took_part):
        return _DEMO
    roles_with_models = {role for role, actor in took_part if actor != RULES_ACTOR}
    if Role.REVIEWER in roles_with_models:
        return None
    verb = "reviewed" if roles_with_models else "read"
    return _Notice(
        f"no model {verb} this spec",
        f"No model {verb} this spec: the built-in rules make mechanical checks only.",
    )


def listed(points: list[Point], most: int = 8) -> str:
    """Return the IDs of the first few points, and a count of the rest."""
    more = f" and {len(points) - most} more" if len(points) > most else ""
    return ", ".join(point.id for point in points[:most]) + more
