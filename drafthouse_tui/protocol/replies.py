"""Reading a whole reply, in either form."""

from collections.abc import Sequence
from dataclasses import replace

from drafthouse_tui.debate.vocabulary import Signal
from drafthouse_tui.protocol.json_form import (
    decode_object,
    looks_like_json,
    notes_as_text,
    parse_json_reply,
    text_after_json,
)
from drafthouse_tui.protocol.moves import Answer, Garbled, Move, NewPoint, SendSignal, Stance
from drafthouse_tui.protocol.parsing.hidden import json_points_in, questions_in
from drafthouse_tui.protocol.parsing.notes import split_notes
from drafthouse_tui.protocol.parsing.parser import parse_markdown_reply
from drafthouse_tui.protocol.parsing.scanner import Kind, Scanner

_MOST_JSON_OBJECTS = 20
_NOT_PROSE = (Kind.FIND, Kind.REPLACE, Kind.THOUGHT, Kind.LITERAL, Kind.FIELD)
_JSON_IN_PROSE = "JSON stands among other text, so it was not read. Reply in one form only"


def read_reply(text: str, spec: str = "") -> list[Move]:
    """The reply's moves, with at most one answer for each point and one signal. Its own form decides the parser.

    With the `spec`, a fence that only quotes it is not reported, whatever it holds.
    """
    moves: list[Move] = []
    answer_at: dict[str, int] = {}
    signals: list[SendSignal] = []
    for move in _moves_in(text):
        if isinstance(move, Garbled):
            if _only_quotes(move, spec):
                continue
            signals += [
                SendSignal(Signal.DECISION_NEEDED, question) for question in questions_in(move.text)
            ]
        if isinstance(move, SendSignal):
            signals.append(move)
        elif not isinstance(move, Answer) or (
            at := answer_at.setdefault(move.point_id, len(moves))
        ) == len(moves):
            moves.append(move)
        elif isinstance(earlier := moves[at], Answer):
            moves[at] = _combined(earlier, move)
    return [*moves, most_cautious(signals)] if signals else moves


def read_notes(reply: str) -> str | None:
    """The notes of a free reading that had a call of its own, or None if the reply is empty."""
    data = decode_object(reply) if looks_like_json(reply) else None
    if data is not None and list(data) == ["notes"]:
        return notes_as_text(data["notes"]) or "None."
    lines = Scanner().feed(reply + "\n")
    return "\n".join(line.text for line in lines if line.kind is not Kind.THOUGHT).strip() or None


def is_same_point(one: NewPoint, other: NewPoint) -> bool:
    """Whether an agent has only given a point again. A title alone could be that of two faults."""
    if one.title.casefold() != other.title.casefold():
        return False
    return one.location == other.location or one.body == other.body


def _moves_in(text: str) -> list[Move]:
    """Moves made as JSON or by tools, and any that the text after them adds."""
    moves: list[Move] = []
    for _ in range(_MOST_JSON_OBJECTS):
        if not looks_like_json(text):
            break
        moves += _not_yet_made(parse_json_reply(text), moves)
        text = text_after_json(text)
    return moves + _not_yet_made(_markdown_moves(text), moves)


def _markdown_moves(text: str) -> list[Move]:
    notes, rest = split_notes(text)
    moves: list[Move] = [notes] if notes else []
    moves += parse_markdown_reply(rest)
    if "{" in rest and not garbled(moves):
        prose = "\n".join(
            line.text for line in Scanner().feed(rest + "\n") if line.kind not in _NOT_PROSE
        )
        points = json_points_in(prose)
        if points or ('"signal"' in prose and questions_in(prose)):
            moves.append(Garbled(_JSON_IN_PROSE, points, prose))
    return moves


def _not_yet_made(moves: Sequence[Move], made: Sequence[Move]) -> list[Move]:
    """Without those that only repeat an earlier part of the reply."""
    points = [move for move in made if isinstance(move, NewPoint)]
    answers = {move.point_id: move for move in made if isinstance(move, Answer)}

    def is_a_repeat(move: Move) -> bool:
        if isinstance(move, NewPoint):
            return any(
                is_same_point(move, point) and move.priority.rank <= point.priority.rank
                for point in points
            )
        return (
            isinstance(move, Answer)
            and move.point_id in answers
            and not holds_open(move, answers[move.point_id])
        )

    return [move for move in moves if not is_a_repeat(move)]


def holds_open(later: Answer, earlier: Answer) -> bool:
    """Whether a second answer keeps open a point that the first would close."""
    would_close = earlier.stance is not None and earlier.stance.closes
    return would_close and later.stance in (Stance.CONTESTED, Stance.ESCALATED)


def _only_quotes(part: Garbled, spec: str) -> bool:
    return bool(part.text.strip()) and " ".join(part.text.split()) in " ".join(spec.split())


def most_cautious(signals: list[SendSignal]) -> SendSignal:
    """A question for the person is not withdrawn by the sign-off after it."""
    caution = [Signal.APPROVED, Signal.CONTINUE, Signal.DECISION_NEEDED]
    questions = dict.fromkeys(move.description for move in signals if move.description)
    return SendSignal(
        max((move.signal for move in signals), key=caution.index), " ".join(questions)
    )


def _combined(first: Answer, second: Answer) -> Answer:
    """Agents often repeat their verdicts in an overview. Two that differ are no verdict."""
    bodies = dict.fromkeys(body for body in (first.body, second.body) if body)
    return replace(
        first,
        stance=first.stance if first.stance is second.stance else None,
        body="\n\n".join(bodies),
        evidence=tuple(dict.fromkeys(first.evidence + second.evidence)),
        edits=first.edits + tuple(edit for edit in second.edits if edit not in first.edits),
        options=first.options or second.options,
        flaw=first.flaw or second.flaw,
        decides=tuple(dict.fromkeys(first.decides + second.decides)),
        priority=first.priority or second.priority,
    )


def garbled(moves: Sequence[Move]) -> list[str]:
    return [move.problem for move in moves if isinstance(move, Garbled)]
