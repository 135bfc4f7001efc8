"""Checks the replies of one turn, and commits them.

It runs on the git thread, so no action of the person can come between a check and its commit.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from drafthouse_tui.agents.base import AgentFailure, AgentSpec
from drafthouse_tui.audit.ledger import Decided, Stage
from drafthouse_tui.checks.citations import CitationChecker
from drafthouse_tui.checks.intake import Fault
from drafthouse_tui.checks.moves import MoveChecker
from drafthouse_tui.checks.replies import points_left_in_notes, why_too_much, why_unreadable
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.strategies import Strategies
from drafthouse_tui.debate.vocabulary import CallResult, Role
from drafthouse_tui.engine.cited_code import citation_checker
from drafthouse_tui.engine.run.call import Call, fail_turn, turn_draft
from drafthouse_tui.models import FailureKind
from drafthouse_tui.protocol.moves import Move
from drafthouse_tui.protocol.prompts import TurnInput
from drafthouse_tui.protocol.reasoning import without_reasoning
from drafthouse_tui.protocol.repair import join_repair, start_over
from drafthouse_tui.protocol.replies import read_reply, unreadable_problems
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import one_line

_LONGEST_QUOTE = 160


@dataclass(frozen=True)
class FaultyReply:
    """Describes a first reply that needs the repair call."""

    call: Call
    """Its reply is what the repair call quotes back, so it has no reasoning."""
    moves: list[Move]
    faults: list[Fault]
    is_unusable: bool = False
    """None of it can count, so the repair is to give the whole reply."""

    @property
    def point_ids(self) -> set[str]:
        """Return the points whose answers are at fault."""
        return {fault.point_id for fault in self.faults if fault.point_id}

    def mended_by(self, repair: Sequence[Move]) -> list[Move]:
        """Return the turn's moves, with the repair's in place of the faulty ones."""
        if self.is_unusable:
            return start_over(self.moves, repair)
        return join_repair(self.moves, repair, self.point_ids)


@dataclass(frozen=True)
class HeldReply:
    """Describes a usable reply that is on record, and waits for the rest of its panel."""

    call: Call
    moves: list[Move]


class TurnCommitter:
    """Turns the replies of one turn into commits, and remembers what the turn still waits for."""

    def __init__(self, strategies: Strategies, *, in_panel: bool) -> None:
        self.faulty: FaultyReply | None = None
        self.held: HeldReply | None = None
        self._strategies = strategies
        self._in_panel = in_panel
        self._code: CitationChecker | None = None
        """It is kept for the turn, since listing the files of a large project takes a while."""

    def objections(
        self, agent: AgentSpec, turn_input: TurnInput, moves: Sequence[Move], record: Record
    ) -> Mapping[str, str]:
        """Return what a commit of these moves would object to, for a tool to answer from."""
        draft = record.draft_of(turn_input.turn, agent.label)
        checker = self._checker(draft, agent, turn_input, record)
        checker.check(self.faulty.mended_by(moves) if self.faulty else moves)
        return checker.objections

    def commit_first(self, call: Call, record: Record) -> Step | None:
        """Commit the turn's first reply. If it needs a repair, `faulty` says why.

        Returns None if there is nothing to commit, since the reply came from the record.
        """
        turn_input = call.plan.turn_input
        moves = read_reply(call.reply, turn_input.document.text)
        if excess := why_too_much(moves):
            return fail_turn(call, AgentFailure(FailureKind.OUTPUT_LIMIT, excess), record)
        if faults := why_unreadable(moves, turn_input):
            return self._ask_for_repair(FaultyReply(call, moves, faults, is_unusable=True), record)
        draft, faults = self._checked(call, moves, record)
        if faults:
            return self._ask_for_repair(FaultyReply(call, moves, faults), record)
        if self._in_panel:
            return self._hold(call, moves, record)
        return self._complete(call, draft, record)

    def commit_repair(self, first: FaultyReply, call: Call, record: Record) -> Step | None:
        """Commit the first reply as this one mends it. No fault earns a further call."""
        turn_input = call.plan.turn_input
        repair = read_reply(call.reply, turn_input.document.text)
        moves = first.mended_by(repair)
        if excess := why_too_much(moves):
            return fail_turn(call, AgentFailure(FailureKind.OUTPUT_LIMIT, excess), record)
        if faults := _why_still_unreadable(moves, repair, turn_input):
            return fail_turn(call, _unreadable_failure(call, faults[0]), record)
        # A reply that is to be held is checked too, so that one that breaks the check fails here.
        draft, _ = self._checked(call, moves, record)
        if self._in_panel:
            return self._hold(call, moves, record)
        return self._complete(call, draft, record)

    def release(self, record: Record) -> Step | None:
        """Complete the turn with its held reply, checked against the review as it then stands."""
        if self.held is None:
            return None
        call = self.held.call
        draft, _ = self._checked(call, self.held.moves, record)
        reason = (
            f"The reply of seat {call.plan.turn_input.turn.seat} is taken, in order of seat, "
            "so that IDs do not depend on speed."
        )
        decision = Decided(stage=Stage.AGGREGATION, reason=reason, cause=call.dispatch)
        return self._complete(call, draft, record, [decision])

    def _checked(self, call: Call, moves: list[Move], record: Record) -> tuple[Draft, list[Fault]]:
        """Return a draft with the call and its moves' events, and what is wrong with those."""
        draft = turn_draft(call, CallResult.USED, record)
        checker = self._checker(draft, call.plan.agent, call.plan.turn_input, record)
        return draft, checker.check(moves)

    def _checker(
        self, draft: Draft, agent: AgentSpec, turn_input: TurnInput, record: Record
    ) -> MoveChecker:
        if self._code is None:
            self._code = citation_checker(record.manifest.setup, agent, turn_input)
        return MoveChecker(draft, turn_input, record.document_at_seq, self._code)

    def _ask_for_repair(self, reply: FaultyReply, record: Record) -> Step | None:
        said = replace(reply.call, chunks=[_words_of(reply.call)], toolbox=None)
        self.faulty = replace(reply, call=said)
        if reply.call.on_record:
            return None
        result = CallResult.UNREADABLE if reply.is_unusable else CallResult.FAULTY
        draft = turn_draft(reply.call, result, record, reply.faults)
        return record.commit(draft, StepKind.REPAIR_ASKED)

    def _hold(self, call: Call, moves: list[Move], record: Record) -> Step | None:
        step = None
        if not call.on_record:
            step = record.commit(turn_draft(call, CallResult.HELD, record), StepKind.HELD)
        call.on_record = True
        self.held = HeldReply(call, moves)
        return step

    def _complete(
        self, call: Call, draft: Draft, record: Record, decisions: Sequence[Decided] = ()
    ) -> Step:
        turn_input = call.plan.turn_input
        if turn_input.turn.seat:
            self._link_duplicates(draft, record)
        draft.add(ev.TurnCompleted(**draft.stamp(), seen_seq=turn_input.state.seq))
        return record.commit(draft, StepKind.TURN, decisions)

    def _link_duplicates(self, draft: Draft, record: Record) -> None:
        """Link each new point to one of another seat that says the same."""
        raised = [
            point_id for point_id in draft.state.points if point_id not in record.state.points
        ]
        for link in self._strategies.combine(draft.state, raised):
            point_id, same_as = link.value
            stamp = draft.engine_stamp()
            draft.add(ev.Linked(**stamp, id=point_id, same_as=same_as, reason=link.reason))


def _words_of(call: Call) -> str:
    return without_reasoning(call.reply, call.plan.turn_input.document.text)


def _why_still_unreadable(
    mended: list[Move], repair: list[Move], turn_input: TurnInput
) -> list[Fault]:
    faults = why_unreadable(mended, turn_input)
    if faults or turn_input.turn.role is not Role.REVIEWER:
        return faults
    # What is still unreadable may be a point, and a review that has lost one must not end clean.
    if problems := unreadable_problems(mended):
        return [Fault(problem) for problem in problems]
    if why_unreadable(repair, turn_input):
        return points_left_in_notes(mended)
    return []


def _unreadable_failure(call: Call, fault: Fault) -> AgentFailure:
    beginning = one_line(_words_of(call), _LONGEST_QUOTE)
    quote = f'It began: "{beginning}"' if beginning else "It was empty."
    message = f"The reply could not be read, even after a repair call: {fault}. {quote}"
    return AgentFailure(FailureKind.UNREADABLE, message)
