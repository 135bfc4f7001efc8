"""Makes the calls that are no turn: the person's questions, the judge's and the supervisor's.

Each asks an agent for an answer, or for one choice with its reason. None of them can move a point.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from drafthouse_tui.agents.base import AgentFailure
from drafthouse_tui.agents.router import Router
from drafthouse_tui.audit.ledger import Decided, Stage
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.turn_order import Turn, budget_stop
from drafthouse_tui.debate.vocabulary import (
    Advice,
    CallPurpose,
    CallResult,
    Convergence,
    Role,
    Support,
)
from drafthouse_tui.engine.actions.person import user_name
from drafthouse_tui.engine.cited_code import citation_checker
from drafthouse_tui.engine.progress import ProgressListener
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.call import Call, CallPlan, latest_input
from drafthouse_tui.engine.run.caller import Caller
from drafthouse_tui.models import FailureKind
from drafthouse_tui.protocol import consultations
from drafthouse_tui.protocol.answers import answer_schema, read_answer
from drafthouse_tui.protocol.choices import Chosen, choice_schema, read_choice
from drafthouse_tui.protocol.json_form import Schema
from drafthouse_tui.protocol.reasoning import without_reasoning
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import one_line

_LONGEST_QUOTE = 600


@dataclass(frozen=True)
class NoChoice:
    """Says why a consultation gave no choice: its call failed, or its reply was unclear."""

    kind: FailureKind
    reason: str


Reply = Chosen | NoChoice


@dataclass(frozen=True, kw_only=True)
class _Inquiry:
    """Says whom to consult about what, and commits their reply on the git thread."""

    role: Role
    purpose: CallPurpose
    consultation: consultations.Consultation
    conclude: Callable[[Draft, Reply], None]
    """Adds the events that follow from the reply."""
    is_first_of_two: bool = False
    """Its choice is saved, so that a resume pays only for the second."""

    def reply_schema(self) -> Schema:
        """Return the schema of the reply, for an agent that replies in JSON."""
        return choice_schema(self.consultation.choices)

    def commit_reply(self, call: Call, record: Record) -> Step | None:
        """Commit the choice in a whole reply, or that it has none."""
        spec = call.plan.turn_input.document.text
        chosen = read_choice(call.reply, self.consultation.choices, spec)
        if chosen is None:
            return self.commit_failure(call, _unclear_failure(call.reply), record)
        draft = record.draft(self.role, call.plan.agent.label)
        call.put_on_record(draft, CallResult.HELD if self.is_first_of_two else CallResult.USED)
        self.conclude(draft, chosen)
        kind = StepKind.HELD if self.is_first_of_two else StepKind.ANSWER
        return record.commit(draft, kind) if draft.events else None

    def commit_failure(self, call: Call, failure: AgentFailure, record: Record) -> Step | None:
        """Commit a call that gave no choice."""
        draft = record.draft(self.role, call.plan.agent.label)
        call.put_on_record(draft, call.result_if_unused)
        # That the person quit is no verdict of any kind: on resume the loop asks again.
        if failure.kind is not FailureKind.INTERRUPTED:
            self.conclude(draft, NoChoice(failure.kind, str(failure)))
        return record.commit(draft, StepKind.ANSWER) if draft.events else None


@dataclass(frozen=True)
class _QuestionInquiry:
    """Puts a question of the person's to the reviewer, and commits its answer on the git thread."""

    question_id: str
    consultation: consultations.Consultation
    role: Role = Role.REVIEWER
    purpose: CallPurpose = CallPurpose.QUESTION

    def reply_schema(self) -> Schema:
        """Return the schema of the reply, for an agent that replies in JSON."""
        return answer_schema(may_propose=self.consultation.may_propose)

    def commit_reply(self, call: Call, record: Record) -> Step:
        """Commit the answer in a whole reply, or that it has none."""
        turn_input = call.plan.turn_input
        may_propose = self.consultation.may_propose
        answer = read_answer(call.reply, may_propose=may_propose, spec=turn_input.document.text)
        if answer is None:
            message = f"The reply gave no answer. {_what_it_said(call.reply)}"
            return self.commit_failure(call, AgentFailure(FailureKind.UNREADABLE, message), record)
        draft = record.draft(self.role, call.plan.agent.label)
        call.put_on_record(draft, CallResult.USED)
        code = citation_checker(record.manifest.setup, call.plan.agent, turn_input)
        answered = ev.Answered(
            **draft.stamp(),
            question=self.question_id,
            outcome=answer.outcome,
            text=answer.text,
            proposal=answer.proposal,
            decision=answer.decision,
            citations=code.citations_in(answer.text),
        )
        draft.add(answered)
        return record.commit(draft, StepKind.ANSWER)

    def commit_failure(self, call: Call, failure: AgentFailure, record: Record) -> Step:
        """Mark the question as unanswered, even if the person quit, since no resume repeats it."""
        draft = record.draft(self.role, call.plan.agent.label)
        call.put_on_record(draft, call.result_if_unused)
        unanswered = ev.Unanswered(
            **draft.stamp(), question=self.question_id, kind=failure.kind, message=str(failure)
        )
        draft.add(unanswered)
        return record.commit(draft, StepKind.ANSWER)


class Consultations:
    """Consults a review's agents, and commits what they say.

    Each method takes a `cause`: the number of the ledger line that led to the call.
    """

    def __init__(self, review: Review, emit: ProgressListener, key: str) -> None:
        """Report progress under `key`, which tells these calls from others under way."""
        self._review = review
        self._emit = emit
        self._key = key

    async def at_request(self, reason: str) -> int:
        """Put on record that the person asked for a call, and return that line as its cause."""
        decision = Decided(stage=Stage.ROUTING, reason=reason, by=user_name(self._review.manifest))
        return await self._review.announce(decision)

    async def answer_question(self, question_id: str, cause: int) -> None:
        """Have the reviewer answer a question of the person's."""

        def consult(record: Record) -> consultations.Consultation:
            document = record.document_at(record.steps[-1])
            return consultations.question(record.state, question_id, document)

        await self._ask(_QuestionInquiry(question_id, await self._review.run(consult)), cause)

    async def check_claim(self, point_id: str, claim: str, cause: int) -> None:
        """Have the judge say whether a claim made about a point is supported."""
        inquiry = _Inquiry(
            role=Role.JUDGE,
            purpose=CallPurpose.CHECK,
            consultation=consultations.claim_check(self._review.state.points[point_id], claim),
            conclude=partial(_add_claim_check, point_id, claim),
        )
        await self._ask(inquiry, cause)

    async def judge_round(self, cause: int) -> None:
        """Have the judge say whether the debate has converged."""
        inquiry = _Inquiry(
            role=Role.JUDGE,
            purpose=CallPurpose.CONVERGENCE,
            consultation=consultations.convergence(self._review.state),
            conclude=_add_judgement,
        )
        await self._ask(inquiry, cause)

    async def pick(self, candidates: Sequence[Turn], cause: int) -> None:
        """Have the supervisor choose the next turn. If it does not, the first candidate goes."""
        inquiry = _Inquiry(
            role=Role.SUPERVISOR,
            purpose=CallPurpose.ROUTING,
            consultation=consultations.routing(self._review.state, candidates),
            conclude=partial(_add_routing, candidates),
        )
        await self._ask(inquiry, cause)

    async def advise(self, point_id: str, cause: int) -> None:
        """Have the judge recommend a position on a point, by asking twice in different orders."""
        ballot = _Ballot(self._review.state.points[point_id])
        await self._ask(ballot.first_inquiry(), cause)
        state = self._review.state
        if ballot.first_choice and ballot.is_current(state) and not budget_stop(state):
            await self._ask(ballot.second_inquiry(), cause)

    async def _ask(self, inquiry: _Inquiry | _QuestionInquiry, cause: int) -> None:
        review = self._review
        setup = review.setup
        consultation = inquiry.consultation
        agent = setup.agent_for(inquiry.role)
        turn = Turn(inquiry.role, max(1, review.state.round))
        turn_input = await review.run(
            lambda record: latest_input(turn, record, is_consultation=True)
        )
        plan = CallPlan(
            agent=agent,
            purpose=inquiry.purpose,
            prompt=consultation.prompt(turn_input, agent.reply_format),
            turn_input=turn_input,
            cause=cause,
            make_schema=inquiry.reply_schema,
            reads_code=consultation.reads_code,
        )
        router = Router(setup.key_variables)
        caller = Caller(review, router, self._emit, self._key)
        try:
            await caller.call(plan, inquiry.commit_reply, inquiry.commit_failure)
        finally:
            await router.close()


class _Ballot:
    """Puts the positions on one point to the judge in two orders.

    Models favour a position for its place, so one is recommended only if it wins in both.
    """

    def __init__(self, point: Point) -> None:
        self.first_choice: Chosen | None = None
        self._point = point
        self._first_order = consultations.positions(point)
        # Reversed, the middle one of three would keep its place.
        self._second_order = self._first_order[1:] + self._first_order[:1]

    def first_inquiry(self) -> _Inquiry:
        """Return the inquiry with the positions in their own order."""
        return _Inquiry(
            role=Role.JUDGE,
            purpose=CallPurpose.ADVICE,
            consultation=consultations.advice(self._point, self._first_order),
            conclude=self._conclude,
            is_first_of_two=True,
        )

    def second_inquiry(self) -> _Inquiry:
        """Return the inquiry with every position in another place."""
        return _Inquiry(
            role=Role.JUDGE,
            purpose=CallPurpose.ADVICE,
            consultation=consultations.advice(self._point, self._second_order),
            conclude=self._conclude,
        )

    def is_current(self, state: State) -> bool:
        """Return whether the point still stands as it did when the judge was first asked."""
        before = self._point
        now = state.points[before.id]
        return (
            now.status == before.status
            and now.options == before.options
            and now.person_seq == before.person_seq
        )

    def _conclude(self, draft: Draft, reply: Reply) -> None:
        first = self.first_choice
        if isinstance(reply, NoChoice):
            self._recommend(draft, Advice.NO_VERDICT, (reply.reason,))
        elif first is None:
            self.first_choice = reply
        else:
            first_winner = self._first_order[_place_of(first)]
            second_winner = self._second_order[_place_of(reply)]
            advice = first_winner.advice if first_winner is second_winner else Advice.SPLIT
            option = first_winner.text if advice is Advice.OPTION else ""
            self._recommend(draft, advice, (first.reason, reply.reason), option)

    def _recommend(
        self, draft: Draft, advice: Advice, reasons: tuple[str, ...], option: str = ""
    ) -> None:
        if self.is_current(draft.state):
            event = ev.Recommended(
                **draft.stamp(), id=self._point.id, advice=advice, option=option, reasons=reasons
            )
            draft.add(event)


def _place_of(chosen: Chosen) -> int:
    """Return the index of a position that was chosen by its letter."""
    return ord(chosen.choice) - ord("A")


def _add_claim_check(point_id: str, claim: str, draft: Draft, reply: Reply) -> None:
    support = Support(reply.choice) if isinstance(reply, Chosen) else Support.NO_VERDICT
    stamp = draft.stamp()
    draft.add(
        ev.ClaimChecked(**stamp, id=point_id, claim=claim, support=support, text=reply.reason)
    )


def _add_judgement(draft: Draft, reply: Reply) -> None:
    verdict = Convergence(reply.choice) if isinstance(reply, Chosen) else Convergence.NO_VERDICT
    reason = reply.reason
    if verdict is Convergence.CONVERGED and draft.state.notes:
        verdict = Convergence.NO_VERDICT
        reason = "A person left a note while it was judging."
    draft.add(ev.Judged(**draft.stamp(), verdict=verdict, reason=reason))


def _add_routing(candidates: Sequence[Turn], draft: Draft, reply: Reply) -> None:
    choice = reply.choice if isinstance(reply, Chosen) else None
    named = [turn for turn in candidates if consultations.candidate_name(turn) == choice]
    seat = named[0].seat if named else candidates[0].seat
    draft.add(ev.Routed(**draft.stamp(), next_seat=seat, reason=reply.reason, fallback=not named))


def _unclear_failure(reply: str) -> AgentFailure:
    return AgentFailure(
        FailureKind.UNREADABLE, f"The reply gave no clear outcome. {_what_it_said(reply)}"
    )


def _what_it_said(reply: str) -> str:
    reply = without_reasoning(reply)
    return f'It said: "{one_line(reply, _LONGEST_QUOTE)}"' if reply.strip() else "It was empty."
