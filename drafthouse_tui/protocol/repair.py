"""Joins a faulty reply to the answer to its repair call, so that no finding of either is lost."""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from drafthouse_tui.debate.vocabulary import Priority, Signal
from drafthouse_tui.protocol.moves import Answer, Assume, Garbled, Move, NewPoint, Notes, SendSignal
from drafthouse_tui.protocol.parsing.unread_points import priorities_in
from drafthouse_tui.protocol.replies import (
    holds_open,
    identities_of,
    most_cautious,
    unreadable_problems,
)

_JSON_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
# Each unreadable point may have to be compared with every point of the repair. A reply with more
# than this is far beyond what any prompt asks for, and simply stays reported as unreadable.
_MOST_UNREAD_POINTS = 200


def join_repair(
    first: Sequence[Move], repair: Sequence[Move], faulted_points: Collection[str]
) -> list[Move]:
    """Return `first` with its faulted moves replaced from `repair`.

    Whatever else `repair` finds or asks is added.
    """
    faulted = set(faulted_points)
    answers = {move.point_id: move for move in repair if isinstance(move, Answer)}
    points = _RepairPoints(move for move in repair if isinstance(move, NewPoint))
    mended: list[Move] = []
    for move in first:
        if isinstance(move, Answer) and move.point_id in answers:
            mended.append(_mended_answer(move, answers.pop(move.point_id), faulted))
        elif isinstance(move, NewPoint):
            mended.append(_mended_point(move, points.take_restatement_of(move)))
        elif not isinstance(move, Garbled | SendSignal):
            mended.append(move)

    new_points = points.remaining()
    mended += answers.values()
    mended += new_points
    assumed = {move for move in first if isinstance(move, Assume)}
    mended += [move for move in repair if isinstance(move, Assume) and move not in assumed]

    still_unread = _still_unread(first, repair, new_points)
    reported = set(still_unread)
    mended += still_unread
    mended += [part for part in _unread_points(repair) if part not in reported]

    signals = [move for move in first if isinstance(move, SendSignal)]
    for move in repair:
        if isinstance(move, SendSignal) and move.signal is Signal.DECISION_NEEDED:
            signals.append(move)
    return [*mended, most_cautious(signals)] if signals else mended


def start_over(first: Sequence[Move], repair: Sequence[Move]) -> list[Move]:
    """Return `repair` in place of a reply that could not be used at all.

    It must still bring that reply's points. If it does not, they stay reported as unread.
    """
    moves: list[Move] = []
    if not any(isinstance(move, Notes) for move in repair):
        moves += [move for move in first if isinstance(move, Notes)]
    moves += repair
    unread = _unread_points(first)
    points = [move for move in repair if isinstance(move, NewPoint)]
    if not _are_given_again(unread, points):
        moves += unread
    return moves


class _RepairPoints:
    """Holds a repair's new points, and hands out each that restates a point of the first reply."""

    def __init__(self, points: Iterable[NewPoint]) -> None:
        self._remaining = dict(enumerate(points))
        self._positions: dict[Hashable, deque[int]] = defaultdict(deque)
        for position, point in self._remaining.items():
            for identity in [*identities_of(point), _substance_of(point)]:
                self._positions[identity].append(position)

    def take_restatement_of(self, point: NewPoint) -> NewPoint | None:
        """Remove and return the earliest that is `point` given again."""
        identities = identities_of(point)
        if point.flaw is not None:
            # The agent was asked to give this one again, and may have changed its title.
            identities.append(_substance_of(point))
        candidates = []
        for identity in identities:
            positions = self._positions[identity]
            while positions and positions[0] not in self._remaining:
                positions.popleft()
            if positions:
                candidates.append(positions[0])
        return self._remaining.pop(min(candidates)) if candidates else None

    def remaining(self) -> list[NewPoint]:
        """Return those that were not taken, in order."""
        return list(self._remaining.values())


def _substance_of(point: NewPoint) -> Hashable:
    return ("body and quotes", point.body, point.quotes)


def _mended_answer(first: Answer, again: Answer, faulted_points: Collection[str]) -> Answer:
    if first.point_id in faulted_points or holds_open(again, first):
        # An agent that only mends an edit seldom repeats what the fix decides.
        return replace(again, decides=again.decides or first.decides)
    if again.stance is first.stance:
        return replace(first, decides=tuple(dict.fromkeys(first.decides + again.decides)))
    return first


def _mended_point(first: NewPoint, again: NewPoint | None) -> NewPoint:
    """Let a repair clear up a priority that was in doubt, or raise one. It lowers no plain one."""
    if again is None:
        return first
    clears_up = first.flaw and not again.flaw
    if clears_up or again.priority.rank > first.priority.rank:
        return replace(first, priority=again.priority, flaw=again.flaw)
    return first


def _unread_points(moves: Sequence[Move]) -> list[Garbled]:
    return [move for move in moves if isinstance(move, Garbled) and move.points]


def _still_unread(
    first: Sequence[Move], repair: Sequence[Move], new_points: Sequence[NewPoint]
) -> list[Garbled]:
    """Return the unreadable parts of `first`, unless `repair` has given them again.

    A sign-off alone gives nothing.
    """
    unread = [move for move in first if isinstance(move, Garbled)]
    makes_a_move = any(isinstance(move, NewPoint | Answer) for move in repair)
    if makes_a_move and not unreadable_problems(repair) and _are_given_again(unread, new_points):
        return []
    return unread


class _Candidate(NamedTuple):
    """Holds the words by which a repair's point may be found in unreadable text, made plain."""

    phrases: tuple[str, ...]
    location: str | None


def _are_given_again(unread: Sequence[Garbled], points: Sequence[NewPoint]) -> bool:
    """Return whether each unreadable part has its own points among these.

    Other new points do not make up for one that is missing.
    """
    if sum(part.points for part in unread) > _MOST_UNREAD_POINTS:
        return False
    lowest_first = sorted(Priority, key=lambda priority: priority.rank)
    unclaimed: dict[Priority, list[_Candidate]] = {priority: [] for priority in lowest_first}
    for point in points:
        texts = (point.title, point.body, *point.quotes)
        phrases = tuple(_plain(text) for text in texts if text.strip())
        location = _plain(point.location) if point.location else None
        unclaimed[point.priority].append(_Candidate(phrases, location))
    return all(_claim_points(part, unclaimed) for part in unread)


def _claim_points(part: Garbled, unclaimed: dict[Priority, list[_Candidate]]) -> bool:
    """Take a candidate out of `unclaimed` for each point of the part. Return False if one lacks.

    A candidate must be at least as grave and have words of the text. Failing that, since an agent
    may reword a point, it must have its place and its very priority.
    """
    text = _plain(_JSON_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), part.text))
    priorities = priorities_in(part.text)[: part.points]
    priorities += [Priority.LOW for _ in range(part.points - len(priorities))]
    # One search for each priority serves all of the part's points, so none is tried twice.
    searches = {level: _take_quoted(candidates, text) for level, candidates in unclaimed.items()}
    for priority in priorities:
        grave_enough = [search for level, search in searches.items() if level.rank >= priority.rank]
        is_quoted = any(next(search, None) for search in grave_enough)
        if not is_quoted and not _take_by_location(unclaimed[priority], text):
            return False
    return True


def _take_quoted(candidates: list[_Candidate], text: str) -> Iterator[_Candidate]:
    """Remove and yield, one at a time, the candidates that have a phrase in the text."""
    index = 0
    while index < len(candidates):
        if any(phrase in text for phrase in candidates[index].phrases):
            yield candidates.pop(index)
        else:
            index += 1


def _take_by_location(candidates: list[_Candidate], text: str) -> _Candidate | None:
    for index, candidate in enumerate(candidates):
        if candidate.location is not None and candidate.location in text:
            return candidates.pop(index)
    return None


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
