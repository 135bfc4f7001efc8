"""The `demo` backend: a script for the example spec. It is no agent that a person can name."""

import asyncio
import re
from collections.abc import AsyncGenerator
from functools import cache
from importlib.resources import files

from drafthouse_tui.agents.base import Account, Backend, End, Request, StreamEvent, Text
from drafthouse_tui.debate.state import Point
from drafthouse_tui.protocol.prompts import TurnInput

SECONDS_A_WORD = 0.03

_NO_ANSWER = "This demo is a script, and has no reply for that. A model would have one: drafthouse SPEC --reviewer AGENT"


class DemoBackend(Backend):
    def account(self) -> Account:
        return Account("no one: the replies are a script", "nobody")

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        for word in re.findall(r"\s*\S+", _reply(request.turn_input)):
            yield Text(word)
            await asyncio.sleep(SECONDS_A_WORD)
        yield End()


@cache
def _script() -> dict[str, str]:
    text = (files(__package__) / "demo_script.md").read_text(encoding="utf-8")
    cues_and_replies = re.split(r"^WHEN (.+)\n", text, flags=re.MULTILINE)[1:]
    return dict(zip(cues_and_replies[::2], cues_and_replies[1::2], strict=True))


def _reply(turn_input: TurnInput) -> str:
    if turn_input.is_consultation:
        return f"{_NO_ANSWER}\nOUTCOME: DECLINE"
    if turn_input.turn.is_first_review:
        return _script()["first"]
    return "".join(
        _answer(turn_input.state.points[point_id], turn_input) for point_id in turn_input.turn.owed
    )


def _answer(point: Point, turn_input: TurnInput) -> str:
    """Cues go by title, because a point that the viewer raises early takes an ID."""
    ruling = f", ruled {point.ruling.text}" if point.ruling and point.ruling.text else ""
    cue = f"{point.title}: {point.status}{' again' * bool(point.contests and point.status == 'addressed')}{ruling}"
    reply = _script().get(cue, "")
    finds = re.findall(r"<find>\n(.*?)\n</find>", reply, re.DOTALL)
    if not reply or not all(find in turn_input.document.text for find in finds):
        reply = f"ESCALATED\n{_NO_ANSWER}\n\n"
    return f"### {point.id}: {reply}".replace("(for this)", f"(for {point.id})")
