"""Groups the stops of the timeline by round. A position is the index of a stop."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.store.history import Step


def rounds_of(steps: Sequence[Step], turn: Turn | None) -> list[int]:
    """Return the round of each step, and then of any turn under way.

    A late reply to a call of an earlier round counts for the round in which it arrived.
    """
    rounds = [step.round for step in steps]
    if turn:
        rounds.append(turn.round)
    return list(accumulate(rounds, max))


def start_of_round_before(rounds: Sequence[int], position: int) -> int:
    """Return the nearest position before this one at which a round starts, or else the first."""
    return bisect_left(rounds, rounds[max(0, position - 1)])


def start_of_round_after(rounds: Sequence[int], position: int) -> int:
    """Return the position at which the next round starts, or else the last."""
    return min(bisect_right(rounds, rounds[position]), len(rounds) - 1)
