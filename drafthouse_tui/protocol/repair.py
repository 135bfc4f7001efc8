"""Joining a reply to the answer to its repair call. No finding of either is lost."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from drafthouse_tui.debate.vocabulary import Priority, Signal
from drafthouse_tui.protocol.moves import Answer, Assume, Garbled, Move, NewPoint, Notes, SendSignal
from drafthouse_tui.protocol.parsing.hidden import priorities_in
from drafthouse_tui.protocol.replies import garbled, holds_open, is_same_point, most_cautious

_JSON_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")


def mend(
    first: Sequence[Move], repair: Sequence[Move], faulted_points: Collection[str]
) -> list[Move]:
    """`first`, with its faulted moves replaced from `repair`, and with whatever else `repair` finds or asks."""
    answers = {move.point_id: move for move in repair if isinstance(move, Answer)}
    new_points = [move for move in repair if isinstance(move, NewPoint)]
    mended: list[Move] = []
    for move in first:
        if isinstance(move, Answer) and move.point_id in answers:
            mended.append(_mended_answer(move, answers.pop(move.point_id), faulted_points))
        elif isinstance(move, NewPoint):
            again = next((point for point in new_points if _restates(point, move)), None)
            if again:
                new_points.remove(again)
            mended.append(_mended_point(move, again))
        elif not isinstance(move, Garbled | SendSignal):
            mended.append(move)
    mended += answers.values()
    mended += new_points
    mended += [move for move in repair if isinstance(move, Assume) and move not in first]
    mended += _still_unread(first, repair, new_points)
    mended += [
        move for move in repair if isinstance(move, Garbled) and move.points and move not in mended
    ]
    signals = [move for move in first if isinstance(move, SendSignal)]
    signals += [
        move
        for move in repair
        if isinstance(move, SendSignal) and move.signal is Signal.DECISION_NEEDED
    ]
    return [*mended, most_cautious(signals)] if signals else mended


def start_over(first: Sequence[Move], repair: Sequence[Move]) -> list[Move]:
    """`repair`, in place of a reply that could not be used at all. It must still bring that reply's points."""
    has_notes = any(isinstance(move, Notes) for move in repair)
    notes = [move for move in first if isinstance(move, Notes) and not has_notes]
    unread = [move for move in first if isinstance(move, Garbled) and move.points]
    if _are_given_again(unread, [move for move in repair if isinstance(move, NewPoint)]):
        return [*notes, *repair]
    return [*notes, *repair, *unread]


def _mended_answer(first: Answer, again: Answer, faulted_points: Collection[str]) -> Answer:
    if first.point_id in faulted_points or holds_open(again, first):
        # An agent that only mends an edit seldom repeats what the fix decides.
        return replace(again, decides=again.decides or first.decides)
    if again.stance is first.stance:
        return replace(first, decides=tuple(dict.fromkeys(first.decides + again.decides)))
    return first


def _restates(again: NewPoint, first: NewPoint) -> bool:
    was_asked_for = first.flaw is not None and (again.body, again.quotes) == (
        first.body,
        first.quotes,
    )
    return was_asked_for or is_same_point(again, first)


def _mended_point(first: NewPoint, again: NewPoint | None) -> NewPoint:
    """A repair can clear up a priority that was in doubt, or raise one. It cannot lower one that was plain."""
    if again and ((first.flaw and not again.flaw) or again.priority.rank > first.priority.rank):
        return replace(first, priority=again.priority, flaw=again.flaw)
    return first


def _still_unread(
    first: Sequence[Move], repair: Sequence[Move], new_points: Sequence[NewPoint]
) -> list[Garbled]:
    """The unreadable parts of `first`, unless `repair` has given them again. A sign-off alone gives nothing."""
    unread = [move for move in first if isinstance(move, Garbled)]
    makes_a_move = any(isinstance(move, NewPoint | Answer) for move in repair)
    if makes_a_move and not garbled(repair) and _are_given_again(unread, new_points):
        return []
    return unread


def _are_given_again(unread: Sequence[Garbled], points: Sequence[NewPoint]) -> bool:
    """Whether each unreadable part has its own points among these. Other new points do not make up for it."""
    unclaimed = list(points)
    for part in unread:
        text = _plain(_JSON_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), part.text))
        priorities = [*priorities_in(part.text), *[Priority.LOW] * part.points]
        for priority in priorities[: part.points]:
            again = _given_again(text, priority, unclaimed)
            if again is None:
                return False
            unclaimed.remove(again)
    return True


def _given_again(text: str, priority: Priority, points: Sequence[NewPoint]) -> NewPoint | None:
    """One that has words of the text, or else, since an agent may reword it, its place and its very priority."""
    grave_enough = sorted(
        (p for p in points if p.priority.rank >= priority.rank), key=lambda p: p.priority.rank
    )
    for point in grave_enough:
        if any(
            _plain(words) in text
            for words in (point.title, point.body, *point.quotes)
            if words.strip()
        ):
            return point
    return next(
        (
            p
            for p in grave_enough
            if p.priority is priority and p.location and _plain(p.location) in text
        ),
        None,
    )


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
