"""Describes one call to an agent: what is to be sent, what came back, and how it goes on record."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from drafthouse_tui.agents.base import AgentFailure, AgentSpec, Reuse
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.events import CallEnded, TurnFailed
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.debate.vocabulary import CallPurpose, CallResult, Status
from drafthouse_tui.files.original import OriginalFolder
from drafthouse_tui.models import Usage
from drafthouse_tui.protocol.json_form import Schema
from drafthouse_tui.protocol.moves import Move
from drafthouse_tui.protocol.prompts import Prompt, TurnInput
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import sha256, well_formed

if TYPE_CHECKING:
    from drafthouse_tui.agents.tools.toolbox import Toolbox


def request_sha256(agent: AgentSpec, prompt: Prompt) -> str:
    """Return the digest by which a saved reply is known to answer this very request."""
    return sha256(f"{agent.label}\n{prompt.text}")


@dataclass(frozen=True)
class MoveTools:
    """Holds what is needed to let an agent make its moves through tools."""

    check: Callable[[Sequence[Move]], Awaitable[Mapping[str, str]]]
    """Says what the engine would object to in these moves."""
    owed: Sequence[str]
    """The IDs of the points that must be answered."""


@dataclass(frozen=True, kw_only=True)
class CallPlan:
    """Says what to ask of an agent. Its reply form decides between the schema and the tools."""

    agent: AgentSpec
    purpose: CallPurpose
    prompt: Prompt
    turn_input: TurnInput
    cause: int
    """The number of the ledger line that led to it."""
    make_schema: Callable[[], Schema]
    move_tools: MoveTools | None = None
    reads_code: bool = True
    """Whether it is offered the tools that read the code, if the review shares any."""
    reuse: Reuse = field(default_factory=Reuse)


@dataclass
class Call:
    """Holds a call's reply and cost, from its start until it is on record."""

    plan: CallPlan
    chunks: list[str] = field(default_factory=list)
    toolbox: "Toolbox | None" = None
    usage: Usage = field(default_factory=Usage)
    seconds: float = 0
    failure: AgentFailure | None = None
    on_record: bool = False
    """Whether an earlier commit has it, because its reply was reused or is held for its panel."""
    dispatch: int | None = None
    """The number of the ledger line that says that it was sent."""

    @property
    def reply(self) -> str:
        """Return the moves that were made through tools, if any, and then the text."""
        moves = self.toolbox.reply if self.toolbox else ""
        return well_formed(moves + "".join(self.chunks))

    @property
    def tool_calls(self) -> int:
        """Return how many tools the agent has called so far."""
        return self.toolbox.calls if self.toolbox else 0

    @property
    def result_if_unused(self) -> CallResult:
        """Return why a reply does not count: the call failed, or else it could not be read."""
        return CallResult.FAILED if self.failure else CallResult.UNREADABLE

    def put_on_record(
        self, draft: Draft, result: CallResult, faults: Iterable[object] = ()
    ) -> None:
        """Add the call's end, its prompt and its reply to a draft, unless they are on record."""
        if self.on_record:
            return
        plan = self.plan
        number = len(draft.state.calls) + 1
        stem = f"turns/{number:03d}-round-{draft.round}-{draft.role}"
        if plan.purpose is not CallPurpose.TURN:
            stem += f"-{plan.purpose}"
        prompt_file = f"{stem}.prompt.md"
        reply_file = f"{stem}.reply.md"
        draft.files |= {prompt_file: plan.prompt.text, reply_file: self.reply}
        ended = CallEnded(
            **draft.stamp(),
            purpose=plan.purpose,
            result=result,
            prompt_file=prompt_file,
            reply_file=reply_file,
            request_sha256=request_sha256(plan.agent, plan.prompt),
            dispatch=self.dispatch,
            seen_seq=plan.turn_input.state.seq,
            failure=str(self.failure) if self.failure else None,
            usage=self.usage,
            seconds=round(self.seconds, 2),
            faults=tuple(str(fault) for fault in faults),
        )
        draft.add(ended)


def turn_draft(
    call: Call, result: CallResult, record: Record, faults: Iterable[object] = ()
) -> Draft:
    """Start a draft for the call's turn, with the call's end as its first event."""
    draft = record.draft_of(call.plan.turn_input.turn, call.plan.agent.label)
    call.put_on_record(draft, result, faults)
    return draft


def fail_turn(call: Call, failure: AgentFailure, record: Record) -> Step:
    """Commit the call, and that its turn has failed and is still due."""
    draft = turn_draft(call, call.result_if_unused, record)
    draft.add(TurnFailed(**draft.stamp(), kind=failure.kind, message=str(failure)))
    return record.commit(draft, StepKind.FAILURE)


def latest_input(turn: Turn, record: Record, *, is_consultation: bool = False) -> TurnInput:
    """Gather what the prompt for a turn is made from, as of the record's latest step."""
    setup = record.manifest.setup
    lenses = setup.seats[turn.seat - 1].lenses if turn.seat else ()
    original = record.manifest.original
    earlier_document = None
    if turn.checks_draft:
        earlier_document = record.document_at_seq(_last_judged(turn, record.state))
    return TurnInput(
        turn=turn,
        state=record.state,
        document=record.document_at(record.steps[-1]),
        goals=setup.brief,
        context=setup.context,
        has_source=setup.source_for(setup.agent_for(turn.role, turn.seat)) is not None,
        lenses=tuple((lens.name, lens.text) for lens in lenses),
        focus=setup.focus,
        rest_was_reviewed=setup.rest_was_reviewed,
        earlier_document=earlier_document,
        files_in_folder=original.known_paths if isinstance(original, OriginalFolder) else None,
        is_consultation=is_consultation,
    )


def _last_judged(turn: Turn, state: State) -> int:
    """Return the event from which a recheck's diff starts. It has all that any point is owed."""
    seqs = [state.checked_up_to[turn.seat or 1]]
    for point_id in turn.owed:
        point = state.points[point_id]
        seq = state.seq_before_edits_since(point)
        # The thread of an addressed point has its own diffs.
        if seq is not None and point.status is not Status.ADDRESSED:
            seqs.append(seq)
    return min(seqs)
