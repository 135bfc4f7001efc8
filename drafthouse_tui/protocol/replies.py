"""Reads a whole reply into moves, whether it is Markdown, JSON, or JSON followed by Markdown."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from drafthouse_tui.debate.vocabulary import Signal
from drafthouse_tui.protocol.json_form.decoding import decode_object, looks_like_json
from drafthouse_tui.protocol.json_form.fields import NOTES_KEY
from drafthouse_tui.protocol.json_form.reading import notes_as_text, parse_json_reply
from drafthouse_tui.protocol.moves import Answer, Garbled, Move, NewPoint, SendSignal, Stance
from drafthouse_tui.protocol.parsing.notes import split_notes
from drafthouse_tui.protocol.parsing.parser import parse_scanned_reply
from drafthouse_tui.protocol.parsing.scanner import Kind, scan
from drafthouse_tui.protocol.parsing.unread_points import json_points_in, questions_in
from drafthouse_tui.protocol.reasoning import without_reasoning
from drafthouse_tui.spec.editing.edits import Edit

_MOST_JSON_OBJECTS = 20
_NOT_PROSE = (Kind.FIND, Kind.REPLACE, Kind.LITERAL, Kind.FIELD)
_JSON_IN_PROSE = "JSON stands among other text, so it was not read. Reply in one form only"
_LEAST_CAUTIOUS_FIRST = (Signal.APPROVED, Signal.CONTINUE, Signal.DECISION_NEEDED)
_PARAGRAPH_BREAK = "\n\n"


def read_reply(text: str, spec: str = "") -> list[Move]:
    """Return the reply's moves, with at most one answer for each point, and one signal, last.

    The reply's own form decides the parser. With the `spec`, a fence that only quotes it is not
    reported, whatever it holds.
    """
    moves: list[Move] = []
    signals: list[SendSignal] = []
    for move in _without_quotations(_moves_in(without_reasoning(text, spec)), spec):
        if isinstance(move, SendSignal):
            signals.append(move)
            continue
        moves.append(move)
        if isinstance(move, Garbled):
            questions = questions_in(move.text)
            signals += [SendSignal(Signal.DECISION_NEEDED, question) for question in questions]
    moves = _with_one_answer_a_point(moves)
    return [*moves, most_cautious(signals)] if signals else moves


def read_notes(reply: str, spec: str = "") -> str | None:
    """Return the notes of a free reading that had a call of its own, or None for an empty reply."""
    reply = without_reasoning(reply, spec)
    data = decode_object(reply) if looks_like_json(reply) else None
    if data is not None and list(data) == [NOTES_KEY]:
        return notes_as_text(data[NOTES_KEY]) or "None."
    lines = [line.text for line in scan(reply).lines]
    return "\n".join(lines).strip() or None


def unreadable_problems(moves: Sequence[Move]) -> list[str]:
    """Return what is wrong with each part of a reply that could not be read."""
    return [move.problem for move in moves if isinstance(move, Garbled)]


def identities_of(point: NewPoint) -> list[Hashable]:
    """Return keys by which to know the point again. Points that share one are the same point.

    A title alone could be that of two faults, so the location or the body must match too.
    """
    title = point.title.casefold()
    return [("title and location", title, point.location), ("title and body", title, point.body)]


def holds_open(later: Answer, earlier: Answer) -> bool:
    """Return whether a second answer keeps open a point that the first would close."""
    would_close = earlier.stance is not None and earlier.stance.closes
    return would_close and later.stance in (Stance.CONTESTED, Stance.ESCALATED)


def most_cautious(signals: list[SendSignal]) -> SendSignal:
    """Merge signals into one. A question for the person is not withdrawn by a sign-off after it."""
    signal = max((move.signal for move in signals), key=_LEAST_CAUTIOUS_FIRST.index)
    questions = dict.fromkeys(move.description for move in signals if move.description)
    return SendSignal(signal, " ".join(questions))


def _moves_in(text: str) -> list[Move]:
    """Return the moves made as JSON or by tools, and any that the text after them adds."""
    moves: list[Move] = []
    for _ in range(_MOST_JSON_OBJECTS):
        if not looks_like_json(text):
            break
        reply = parse_json_reply(text)
        moves += _not_yet_made(reply.moves, moves)
        text = reply.text_after
    return moves + _not_yet_made(_markdown_moves(text), moves)


def _markdown_moves(text: str) -> list[Move]:
    notes, rest = split_notes(scan(text))
    moves: list[Move] = [notes] if notes else []
    moves += parse_scanned_reply(rest)
    if "{" in rest.text and not unreadable_problems(moves):
        prose = "\n".join(line.text for line in rest.lines if line.kind not in _NOT_PROSE)
        points = json_points_in(prose)
        if points or ('"signal"' in prose and questions_in(prose)):
            moves.append(Garbled(_JSON_IN_PROSE, points, prose))
    return moves


def _not_yet_made(moves: Sequence[Move], made: Sequence[Move]) -> list[Move]:
    """Return `moves` without those that only repeat an earlier part of the reply."""
    answers = {move.point_id: move for move in made if isinstance(move, Answer)}
    ranks_given: dict[Hashable, set[int]] = defaultdict(set)
    for move in made:
        if isinstance(move, NewPoint):
            for identity in identities_of(move):
                ranks_given[identity].add(move.priority.rank)

    def is_a_repeat(move: Move) -> bool:
        if isinstance(move, NewPoint):
            ranks = [rank for identity in identities_of(move) for rank in ranks_given[identity]]
            return any(move.priority.rank <= rank for rank in ranks)
        if isinstance(move, Answer) and move.point_id in answers:
            return not holds_open(move, answers[move.point_id])
        return False

    return [move for move in moves if not is_a_repeat(move)]


def _without_quotations(moves: list[Move], spec: str) -> list[Move]:
    """Leave out each unreadable part whose words all stand in the spec, in that order."""
    if not unreadable_problems(moves):
        return moves
    spec_words = " ".join(spec.split())

    def only_quotes(part: Garbled) -> bool:
        words = " ".join(part.text.split())
        return bool(words) and words in spec_words

    return [move for move in moves if not (isinstance(move, Garbled) and only_quotes(move))]


def _with_one_answer_a_point(moves: Sequence[Move]) -> list[Move]:
    """Combine the answers to each point into one, which stands where the first stood."""
    answers: dict[str, list[Answer]] = defaultdict(list)
    for move in moves:
        if isinstance(move, Answer):
            answers[move.point_id].append(move)
    combined: list[Move] = []
    for move in moves:
        if not isinstance(move, Answer):
            combined.append(move)
        elif move.point_id in answers:
            combined.append(_combined(answers.pop(move.point_id)))
    return combined


def _combined(answers: Sequence[Answer]) -> Answer:
    """Merge the answers to one point, since agents often repeat their verdicts in an overview.

    Verdicts that differ are no verdict.
    """
    first = answers[0]
    if len(answers) == 1:
        return first
    # Each strayed edit repeats its whole answer. Such a run of equal answers is gone through once.
    distinct = [answer for answer, _ in groupby(answers)]
    agree = all(answer.stance is first.stance for answer in distinct)
    evidence = dict.fromkeys(place for answer in distinct for place in answer.evidence)
    decides = dict.fromkeys(choice for answer in distinct for choice in answer.decides)
    return replace(
        first,
        stance=first.stance if agree else None,
        body=_joined_bodies(answer.body for answer in answers),
        evidence=tuple(evidence),
        edits=_joined_edits(distinct),
        options=next((answer.options for answer in distinct if answer.options), ()),
        ask=next((answer.ask for answer in distinct if answer.ask), ""),
        flaw=next((answer.flaw for answer in distinct if answer.flaw), None),
        decides=tuple(decides),
        priority=next((answer.priority for answer in distinct if answer.priority), None),
    )


def _joined_bodies(bodies: Iterable[str]) -> str:
    """Join bodies as paragraphs, leaving out one that only says again all that came before it."""
    kept: list[str] = []
    joined_length = -len(_PARAGRAPH_BREAK)
    for body in bodies:
        # Comparing lengths first saves joining all of them again for each body.
        is_a_repeat = len(body) == joined_length and body == _PARAGRAPH_BREAK.join(kept)
        if body and not is_a_repeat:
            kept.append(body)
            joined_length += len(_PARAGRAPH_BREAK) + len(body)
    return _PARAGRAPH_BREAK.join(kept)


def _joined_edits(answers: Iterable[Answer]) -> tuple[Edit, ...]:
    """Join edits, leaving out those of an earlier answer. One answer may mean the same twice."""
    edits: list[Edit] = []
    earlier: set[Edit] = set()
    for answer in answers:
        edits += [edit for edit in answer.edits if edit not in earlier]
        earlier.update(answer.edits)
    return tuple(edits)
