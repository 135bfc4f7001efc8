"""Gets one reply from an agent of which nothing is known, and accepts it only if it is whole."""

from acp import schema

from drafthouse_tui.agents.acp.base import Run
from drafthouse_tui.agents.acp.reply import Reply
from drafthouse_tui.agents.acp.session import Session
from drafthouse_tui.agents.acp.usage import Meter
from drafthouse_tui.agents.base import Activity, AgentFailure
from drafthouse_tui.agents.endings import (
    ENDING_WORDS,
    Ending,
    ending_for,
    holds_moves,
    is_closed,
    with_end_asked_for,
)
from drafthouse_tui.agents.prices import rough_tokens
from drafthouse_tui.models import FailureKind

_REMINDER = (
    "Your turn stopped before its end. Nothing but the review tools is allowed here, so do not ask "
    "for anything else. Do what is left of your task, and end with {ending}."
)


async def take_turn(session: Session, run: Run) -> None:
    """Send the request, and emit the reply. Raise `AgentFailure` unless it ends as it should."""
    turn = _Turn(session, run)
    await turn.take()


class _Turn:
    """Sends the prompt of one call, and at most one reminder."""

    def __init__(self, session: Session, run: Run) -> None:
        self._session = session
        self._run = run
        self._ending = ending_for(run.request)
        self._reply = Reply(session.program, run.emit, self._ending)
        self._meter = Meter(rough_tokens(run.request.prompt.text))

    async def take(self) -> None:
        ending_words = ENDING_WORDS[self._ending]
        # It starts with our own words, so the agent never takes a spec's "/word" for a command.
        text = with_end_asked_for(self._run.request.prompt.text, self._ending)
        try:
            await self._prompt(text)
            if not self._is_whole() and self._can_go_on():
                self._run.emit(Activity("reminding it to finish"))
                self._reply.end_paragraph()
                await self._prompt(_REMINDER.format(ending=ending_words))
        finally:
            self._reply.flush()
        if not self._is_whole():
            raise self._unfinished()

    async def _prompt(self, text: str) -> None:
        try:
            await self._session.prompt(text, self._take_update)
        finally:
            self._meter.add_prompt(self._session.usage_of_prompt)
            self._run.emit(self._meter.usage)

    def _take_update(self, update: object) -> None:
        self._reply.take(update)
        self._meter.take(update)
        if isinstance(update, schema.UsageUpdate):
            self._run.emit(self._meter.usage)

    def _is_whole(self) -> bool:
        tail = self._reply.tail
        if is_closed(tail, self._ending) or is_closed(self._reply.text, self._ending):
            return True
        toolbox = self._run.request.toolbox
        return toolbox is not None and toolbox.is_finished and not holds_moves(tail)

    def _can_go_on(self) -> bool:
        """Return whether a reminder is safe: no part of the reply can have been cut.

        Some agents end their turn as soon as they are refused something. But a model that is asked
        to close a cut text would just close it.
        """
        tail = self._reply.tail
        if self._ending is Ending.FINISH_CALL:
            return not holds_moves(tail)
        return not tail.strip()

    def _unfinished(self) -> AgentFailure:
        sentences = [
            f"{self._session.program} ended its turn without {ENDING_WORDS[self._ending]}, "
            "so the reply may be cut short."
        ]
        if refusal := self._session.client.last_refusal:
            sentences.append(f'It was refused "{refusal}".')
        sentences.append("Try again.")
        toolbox = self._run.request.toolbox
        if self._ending is Ending.FINISH_CALL and toolbox and not toolbox.calls:
            sentences.append(
                'If it cannot use DraftHouse\'s tools, set reply_format = "markdown" for it.'
            )
        return AgentFailure(FailureKind.CUT_OFF, " ".join(sentences))
