"""Says whether a reply's moves, taken as a whole, can count as a turn."""

from collections.abc import Sequence

from drafthouse_tui.checks.intake import Fault
from drafthouse_tui.checks.turn_start import TurnView
from drafthouse_tui.debate.vocabulary import Role, Signal
from drafthouse_tui.protocol.moves import Answer, Move, NewPoint, Notes, SendSignal
from drafthouse_tui.protocol.replies import unreadable_problems
from drafthouse_tui.spec.limits import MOST_EDITS, MOST_MOVES, MOST_NEW_POINTS


def why_too_much(moves: Sequence[Move]) -> str | None:
    """Return which limit a reply is over, in words for the person, or None if it is over none."""
    new_points = [move for move in moves if isinstance(move, NewPoint)]
    edits = sum(len(move.edits) for move in moves if isinstance(move, Answer))
    for what, number, most in (
        ("new points", len(new_points), MOST_NEW_POINTS),
        ("edits", edits, MOST_EDITS),
        ("moves", len(moves), MOST_MOVES),
    ):
        if number > most:
            return (
                f"The reply has {number:,} {what}, and the limit is {most:,}. "
                "It is kept in turns/. Try again, or use another agent."
            )
    return None


def why_unreadable(moves: Sequence[Move], start: TurnView) -> list[Fault]:
    """Return why a reply cannot count as a turn at all. The list is empty if it can."""
    problems = [Fault(problem) for problem in unreadable_problems(moves)]
    signals = [move.signal for move in moves if isinstance(move, SendSignal)]
    if Signal.DECISION_NEEDED in signals or any(isinstance(move, NewPoint) for move in moves):
        return []
    approves = Signal.APPROVED in signals
    if not start.turn.owed and (start.turn.is_first_review or start.turn.checks_draft):
        # Approval beside a part that could not be read may hide a point.
        if problems or approves:
            return problems
        problem = "it raises no point with a location and a priority, and does not signal APPROVED"
        return [Fault(problem)]
    # CONTINUE is only a sign-off, which an agent also puts under "I could not read the file".
    if approves and start.turn.role is Role.REVIEWER:
        return []
    if any(isinstance(move, Answer) for move in moves):
        return []
    return problems or [Fault(f"it answers none of {', '.join(start.turn.owed)}")]


def points_left_in_notes(moves: Sequence[Move]) -> list[Fault]:
    """Return a fault if the notes lay out more points, or graver ones, than the reply raises."""
    noted = []
    raised = []
    for move in moves:
        if isinstance(move, Notes):
            noted += [priority.rank for priority in move.point_shapes]
        elif isinstance(move, NewPoint):
            raised.append(move.priority.rank)
    if not noted or (len(noted) <= len(raised) and max(noted) <= max(raised)):
        return []
    problem = (
        "a note is laid out as a point, but a note raises none. "
        "Give what is meant as one under '## Points'"
    )
    return [Fault(problem)]
