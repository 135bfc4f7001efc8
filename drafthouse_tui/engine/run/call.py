"""One call to an agent: what is sent, what comes back, and what it costs."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import aclosing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from drafthouse_tui.agents import prices
from drafthouse_tui.agents.base import (
    Activity,
    AgentFailure,
    AgentSpec,
    End,
    Request,
    Reset,
    Text,
    Thinking,
)
from drafthouse_tui.agents.call_cost import CallCost
from drafthouse_tui.agents.router import Router
from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.agents.tools.source import Source
from drafthouse_tui.agents.tools.toolbox import Toolbox
from drafthouse_tui.audit.ledger import Dispatched
from drafthouse_tui.config.manifest import Setup
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.events import CallEnded
from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.debate.vocabulary import CallPurpose, CallResult
from drafthouse_tui.engine.progress import CallStarted, ProgressListener, Streamed
from drafthouse_tui.engine.review import Review
from drafthouse_tui.files.home import home
from drafthouse_tui.models import FailureKind, Usage
from drafthouse_tui.protocol.json_form import Schema
from drafthouse_tui.protocol.prompts import Prompt, TurnInput
from drafthouse_tui.text import sha256, well_formed

TURN_KEY = "turn"


def key_of(turn: Turn) -> str:
    """The implementer shares the first seat's, and so its folder, whose path an agent CLI puts in its cached prefix."""
    return TURN_KEY if (turn.seat or 1) == 1 else f"seat-{turn.seat}"


def source_tools(setup: Setup, key: str, emit: ProgressListener) -> Toolbox | None:
    """The tools of a call that makes no moves, and may only read the code."""
    if setup.source is None:
        return None
    source = Source(Path(setup.source))
    return Toolbox(
        None,
        (),
        source,
        lambda doing: emit(Streamed(key, Activity(doing))),
        Redactor(*setup.key_variables),
    )


@dataclass
class Call:
    agent: AgentSpec
    purpose: CallPurpose
    prompt: Prompt
    key: str = TURN_KEY
    chunks: list[str] = field(default_factory=list)
    toolbox: Toolbox | None = None
    schema: Schema | None = None
    usage: Usage = field(default_factory=Usage)
    seconds: float = 0
    failure: AgentFailure | None = None
    on_record: bool = False
    dispatch: int | None = None
    seen_seq: int = 0

    @property
    def reply(self) -> str:
        """The moves made by tools, if any, and then the text."""
        return well_formed((self.toolbox.reply if self.toolbox else "") + "".join(self.chunks))

    @property
    def request_sha256(self) -> str:
        return sha256(f"{self.agent.label}\n{self.prompt.text}")

    async def reuse(self, review: Review, turn_input: TurnInput) -> bool:
        """Take the reply from the record, if this very request has been paid for and not yet used."""
        request = self.request_sha256
        seat = turn_input.turn.seat
        for saved in reversed(turn_input.state.saved_calls):
            if (saved.request_sha256, saved.seat) == (request, seat):
                self.chunks = [
                    await review.run(lambda record: record.read(record.steps[-1], saved.reply_file))
                ]  # noqa: B023
                self.on_record = True
                self.dispatch = saved.dispatch
                break
        return self.on_record

    async def make(
        self,
        review: Review,
        router: Router,
        turn_input: TurnInput,
        emit: ProgressListener,
        cause: int,
        *,
        shares_spec: bool = False,
    ) -> None:
        """However it ends, even by cancellation, the call is left ready to be put on record."""
        agent = self.agent
        review_id = review.id
        turn = turn_input.turn
        who = {
            "actor": agent.label,
            "backend": agent.backend,
            "model": agent.model,
            "role": turn.role,
            "seat": turn.seat,
        }
        facts: dict[str, Any] = {
            **who,
            "round": turn.round,
            "purpose": self.purpose,
            "prompt_sha256": sha256(self.prompt.text),
        }
        self.seen_seq = turn_input.state.seq
        self.dispatch = await review.announce(Dispatched(cause=cause, **facts))
        request = Request(
            self.prompt,
            turn_input,
            workspace=home()
            / "work"
            / (review_id if self.key == TURN_KEY else f"{review_id}.{self.key}"),
            cache_key=sha256(review_id)[:32],
            shares_spec=shares_spec,
            schema=self.schema,
            toolbox=self.toolbox,
        )
        started = time.monotonic()
        cost = CallCost(agent, prices.rough_tokens(self.prompt.text))
        try:
            # On a thread, because the first use loads the price list.
            window = cost.context_window = await asyncio.to_thread(prices.context_window, agent)
            share = cost.prompt_tokens / window if window else None
            emit(
                CallStarted(
                    self.key,
                    turn,
                    agent.label,
                    self.purpose,
                    share,
                    turn_input.state.settings.name_of(turn.role, turn.seat),
                )
            )
            async with aclosing(router.stream(agent, request)) as events:
                async for event in events:
                    if isinstance(event, Text | Thinking):
                        cost.count_output(event.text)
                    if isinstance(event, Text):
                        self.chunks.append(event.text)
                    elif isinstance(event, Reset):
                        self.chunks.clear()
                        cost.abandon_attempt(self._tool_calls)
                    elif isinstance(event, Usage):
                        cost.report(event)
                        event = cost.total(replied=False)
                    if not isinstance(event, End):
                        emit(Streamed(self.key, event))
        except AgentFailure as failure:
            self.failure = failure
        except asyncio.CancelledError:
            self.failure = AgentFailure(
                FailureKind.INTERRUPTED, "It was interrupted before the reply was finished."
            )
            raise
        finally:
            self.seconds = time.monotonic() - started
            if self.failure:
                cost.abandon_attempt(self._tool_calls)
            self.usage = cost.total(replied=self.failure is None)

    def put_on_record(
        self, draft: Draft, result: CallResult, faults: Iterable[object] = ()
    ) -> None:
        if self.on_record:
            return
        purpose = "" if self.purpose is CallPurpose.TURN else f"-{self.purpose}"
        stem = f"turns/{len(draft.state.calls) + 1:03d}-round-{draft.round}-{draft.role}{purpose}"
        prompt_file = f"{stem}.prompt.md"
        reply_file = f"{stem}.reply.md"
        draft.files |= {prompt_file: self.prompt.text, reply_file: self.reply}
        draft.add(
            CallEnded(
                **draft.stamp(),
                purpose=self.purpose,
                result=result,
                prompt_file=prompt_file,
                reply_file=reply_file,
                request_sha256=self.request_sha256,
                dispatch=self.dispatch,
                seen_seq=self.seen_seq,
                failure=str(self.failure) if self.failure else None,
                usage=self.usage,
                seconds=round(self.seconds, 2),
                faults=tuple(map(str, faults)),
            )
        )

    @property
    def _tool_calls(self) -> int:
        return self.toolbox.calls if self.toolbox else 0
