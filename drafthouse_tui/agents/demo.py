"""Implements `demo`: a script for the example spec. It is no agent that a person can name."""

import asyncio
import re
from collections.abc import AsyncGenerator
from functools import cache
from importlib.resources import files

from drafthouse_tui.agents.base import Account, Backend, End, Request, StreamEvent, Text
from drafthouse_tui.debate.rulings import ANSWER_MARK
from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import Role, Status
from drafthouse_tui.protocol.prompts import TurnInput
from drafthouse_tui.text import one_line

SECONDS_A_WORD = 0.04

# Before each move, so that the one before can be read in the spec.
_WORDS_IN_A_PAUSE = 25

_NO_ANSWER = (
    "This demo is a script, and has no reply for that. "
    "A model would have one: drafthouse SPEC --reviewer AGENT"
)
_WORD = re.compile(r"\S+\s*")
_CUE_LINE = re.compile(r"^WHEN (.+)\n", re.MULTILINE)
_TEXT_TO_FIND = re.compile(r"<find>\n(.*?)\n</find>", re.DOTALL)


class DemoBackend(Backend):
    """Plays both seats from `demo_script.md`."""

    def account(self) -> Account:
        """Say that nothing is sent and nothing is paid."""
        return Account("no one: the replies are a script", "nobody")

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        """Yield the scripted reply a word at a time, at about a model's pace."""
        for word in _WORD.findall(_reply(request.turn_input)):
            if word.startswith("###"):
                await asyncio.sleep(SECONDS_A_WORD * _WORDS_IN_A_PAUSE)
            yield Text(word)
            await asyncio.sleep(SECONDS_A_WORD)
        yield End()


@cache
def _script() -> dict[str, str]:
    """Map each cue in the script to the reply that follows it."""
    text = (files(__package__) / "demo_script.md").read_text(encoding="utf-8")
    cues_and_replies = _CUE_LINE.split(text)[1:]
    return dict(zip(cues_and_replies[::2], cues_and_replies[1::2], strict=True))


def _reply(turn_input: TurnInput) -> str:
    if turn_input.is_consultation:
        return _consultation_reply(turn_input)
    if turn_input.turn.is_first_review:
        return _script()["first"]
    points = [turn_input.state.points[point_id] for point_id in turn_input.turn.owed]
    return "".join(_answer(point, turn_input.document.text) for point in points)


def _consultation_reply(turn_input: TurnInput) -> str:
    """Return the one answer that the script has about a flagged point, whatever was asked."""
    state = turn_input.state
    waiting = [question for question in state.questions.values() if not question.answer]
    if turn_input.turn.role is Role.REVIEWER and waiting:
        point = state.points.get(waiting[-1].asked.about or "")
        if point and point.status is Status.FLAGGED:
            return _script().get(f"{point.raised.title}: asked about", _NO_ANSWER)
    return _NO_ANSWER


def _answer(point: Point, spec: str) -> str:
    """Return the scripted answer, or escalate if there is none or its edits do not fit the spec."""
    reply = _script().get(_cue_for(point), "")
    edits_fit = all(text in spec for text in _TEXT_TO_FIND.findall(reply))
    if not (reply and edits_fit):
        reply = f"ESCALATED\n{_NO_ANSWER}\n\n"
    reply = reply.replace("(their answer)", _answer_given(point))
    return f"### {point.id}: {reply}".replace("(for this)", f"(for {point.id})")


def _cue_for(point: Point) -> str:
    """Name a point's situation. It goes by title, since the viewer's own points shift the IDs."""
    cue = f"{point.raised.title}: {point.status}"
    if point.contests and point.status is Status.ADDRESSED:
        cue += " again"
    if _answer_given(point):
        cue += ", answered"
    elif point.ruling and point.ruling.text:
        cue += f", ruled {point.ruling.text}"
    return cue


def _answer_given(point: Point) -> str:
    """Return the fact that the person gave when the point asked for one, or nothing."""
    if point.ruling is None:
        return ""
    _, _, answer = point.ruling.text.partition(ANSWER_MARK)
    return one_line(answer).removesuffix(".")
