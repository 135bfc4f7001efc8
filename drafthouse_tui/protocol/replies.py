"""Whole replies: reading one in either form, and mending it with the answer to a repair call."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from drafthouse_tui.debate.vocabulary import Signal
from drafthouse_tui.protocol.json_form import looks_like_json, parse_json_reply, text_after_json
from drafthouse_tui.protocol.moves import Answer, Garbled, Move, NewPoint, SendSignal
from drafthouse_tui.protocol.parser import parse_markdown_reply


def read_reply(text: str) -> list[Move]:
    """The reply's moves, with at most one answer for each point and one signal. Its own form decides the parser."""
    moves: list[Move] = []
    answer_at: dict[str, int] = {}
    signals: list[SendSignal] = []
    for move in _json_and_text(text) if looks_like_json(text) else parse_markdown_reply(text):
        if isinstance(move, SendSignal):
            signals.append(move)
        elif not isinstance(move, Answer) or (at := answer_at.setdefault(move.point_id, len(moves))) == len(moves):
            moves.append(move)
        elif isinstance(earlier := moves[at], Answer):
            moves[at] = _combined(earlier, move)
    return [*moves, _most_cautious(signals)] if signals else moves


def _json_and_text(text: str) -> list[Move]:
    """Moves made as JSON or by tools, and any that the text beside them adds. What it only repeats is dropped."""
    moves = parse_json_reply(text)
    made = {_subject(move) for move in moves} - {None}
    return moves + [move for move in parse_markdown_reply(text_after_json(text)) if _subject(move) not in made]


def _subject(move: Move) -> str | None:
    return move.point_id if isinstance(move, Answer) else move.title.casefold() if isinstance(move, NewPoint) else None


def _most_cautious(signals: list[SendSignal]) -> SendSignal:
    """A question for the person is not withdrawn by the sign-off after it."""
    caution = [Signal.APPROVED, Signal.CONTINUE, Signal.DECISION_NEEDED]
    questions = dict.fromkeys(move.description for move in signals if move.description)
    return SendSignal(max((move.signal for move in signals), key=caution.index), " ".join(questions))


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
    )


def mend(first: Sequence[Move], repair: Sequence[Move], faulted_points: Collection[str]) -> list[Move]:
    """`first`, with only its faulted moves replaced from `repair`."""
    answers = {move.point_id: move for move in repair if isinstance(move, Answer) and move.point_id in faulted_points}
    # The part that could not be read is cleared up by any repair that can be read whole.
    cleared = any(isinstance(move, NewPoint | Answer | SendSignal) for move in repair) and not garbled(repair)
    titles = {move.title for move in first if isinstance(move, NewPoint)}
    recovered = (
        [move for move in repair if isinstance(move, NewPoint) and move.title not in titles] if garbled(first) else []
    )
    mended = [
        answers.pop(move.point_id, move) if isinstance(move, Answer) else move
        for move in first
        if not (cleared and isinstance(move, Garbled))
    ]
    return [*mended, *answers.values(), *recovered]


def garbled(moves: Sequence[Move]) -> list[str]:
    return [move.problem for move in moves if isinstance(move, Garbled)]
