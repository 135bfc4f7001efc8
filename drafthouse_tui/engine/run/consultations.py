"""Calls that are no turn: a person's question, the judge, and the supervisor. None of them can move a point."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from drafthouse_tui.agents.router import Router
from drafthouse_tui.audit.ledger import Decided, Stage
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.turn_order import Turn, budget_stop
from drafthouse_tui.debate.vocabulary import (
    RULES_ACTOR,
    Advice,
    CallPurpose,
    CallResult,
    Convergence,
    Reception,
    Role,
    Support,
)
from drafthouse_tui.engine.actions.person import user_name
from drafthouse_tui.engine.progress import Committed, ProgressListener
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.call import Call, source_tools
from drafthouse_tui.errors import InputError
from drafthouse_tui.models import FailureKind
from drafthouse_tui.protocol import consultations
from drafthouse_tui.protocol.choices import Chosen, choice_schema, read_choice
from drafthouse_tui.protocol.moves import ReplyFormat
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import one_line


@dataclass(frozen=True)
class NoChoice:
    kind: FailureKind
    reason: str


Reply = Chosen | NoChoice
Conclude = Callable[[Draft, Reply], None]
"""Adds the events that follow from an answer."""


def require_model(review: Review, role: Role) -> None:
    if review.setup.agent_for(role).backend == RULES_ACTOR:
        raise InputError(
            "The built-in rules cannot answer a question. Resume with a model: --reviewer or --judge."
        )
    if stop := budget_stop(review.state):
        raise InputError(stop)


class Consultations:
    def __init__(self, review: Review, emit: ProgressListener, key: str) -> None:
        """`key` tells its calls from others under way."""
        self._review = review
        self._emit = emit
        self._key = key

    async def at_request(self, reason: str) -> int:
        """Puts on record that the person asked, and gives that line's number."""
        return await self._review.announce(
            Decided(stage=Stage.ROUTING, reason=reason, by=user_name())
        )

    async def answer_question(self, question_id: str, cause: int) -> None:
        def conclude(draft: Draft, answer: Reply) -> None:
            if isinstance(answer, Chosen):
                draft.add(
                    ev.Answered(
                        **draft.stamp(),
                        question=question_id,
                        outcome=Reception(answer.choice),
                        text=answer.reason,
                    )
                )
            else:
                draft.add(
                    ev.Unanswered(
                        **draft.stamp(),
                        question=question_id,
                        kind=answer.kind,
                        message=answer.reason,
                    )
                )

        state = self._review.state
        await self._ask(
            Role.REVIEWER,
            CallPurpose.QUESTION,
            consultations.question(state, state.questions[question_id].asked),
            cause,
            conclude,
        )

    async def check_claim(self, point_id: str, claim: str, cause: int) -> None:
        def conclude(draft: Draft, answer: Reply) -> None:
            support = Support(answer.choice) if isinstance(answer, Chosen) else Support.NO_VERDICT
            draft.add(
                ev.ClaimChecked(
                    **draft.stamp(), id=point_id, claim=claim, support=support, text=answer.reason
                )
            )

        await self._ask(
            Role.JUDGE,
            CallPurpose.CHECK,
            consultations.claim_check(self._review.state.points[point_id], claim),
            cause,
            conclude,
        )

    async def judge_round(self, cause: int) -> None:
        def conclude(draft: Draft, answer: Reply) -> None:
            verdict = (
                Convergence(answer.choice) if isinstance(answer, Chosen) else Convergence.NO_VERDICT
            )
            if verdict is Convergence.CONVERGED and draft.state.notes:
                draft.add(
                    ev.Judged(
                        **draft.stamp(),
                        verdict=Convergence.NO_VERDICT,
                        reason="A person left a note while it was judging.",
                    )
                )
            else:
                draft.add(ev.Judged(**draft.stamp(), verdict=verdict, reason=answer.reason))

        await self._ask(
            Role.JUDGE,
            CallPurpose.CONVERGENCE,
            consultations.convergence(self._review.state),
            cause,
            conclude,
        )

    async def pick(self, candidates: Sequence[Turn], cause: int) -> None:
        def conclude(draft: Draft, answer: Reply) -> None:
            named = [
                turn
                for turn in candidates
                if isinstance(answer, Chosen)
                and answer.choice == consultations.candidate_name(turn)
            ]
            draft.add(
                ev.Routed(
                    **draft.stamp(),
                    next_seat=(named or candidates)[0].seat,
                    reason=answer.reason,
                    fallback=not named,
                )
            )

        await self._ask(
            Role.SUPERVISOR,
            CallPurpose.ROUTING,
            consultations.routing(self._review.state, candidates),
            cause,
            conclude,
        )

    async def advise(self, point_id: str, cause: int) -> None:
        """Models favour a position for its place, so it counts only if it wins in both orders."""
        point = self._review.state.points[point_id]
        sides = consultations.positions(point)
        answers = list[Reply]()
        # Reversed, the middle one of three would keep its place.
        turned = sides[1:] + sides[:1]

        def is_current(state: State) -> bool:
            now = state.points[point_id]
            return (now.status, now.options, now.person_seq) == (
                point.status,
                point.options,
                point.person_seq,
            )

        def conclude(draft: Draft, answer: Reply) -> None:
            answers.append(answer)
            if not is_current(draft.state):
                return
            if isinstance(answer, NoChoice):
                draft.add(
                    ev.Recommended(
                        **draft.stamp(),
                        id=point_id,
                        advice=Advice.NO_VERDICT,
                        reasons=(answer.reason,),
                    )
                )
            elif len(answers) == 2 and isinstance(first := answers[0], Chosen):
                one = sides[ord(first.choice) - ord("A")]
                other = turned[ord(answer.choice) - ord("A")]
                advice = one.advice if one is other else Advice.SPLIT
                option = one.text * (advice is Advice.OPTION)
                reasons = (first.reason, answer.reason)
                draft.add(
                    ev.Recommended(
                        **draft.stamp(), id=point_id, advice=advice, option=option, reasons=reasons
                    )
                )

        await self._ask(
            Role.JUDGE,
            CallPurpose.ADVICE,
            consultations.advice(point, sides),
            cause,
            conclude,
            is_half=True,
        )
        if (
            isinstance(answers[0], Chosen)
            and is_current(self._review.state)
            and not budget_stop(self._review.state)
        ):
            await self._ask(
                Role.JUDGE, CallPurpose.ADVICE, consultations.advice(point, turned), cause, conclude
            )

    async def _ask(
        self,
        role: Role,
        purpose: CallPurpose,
        consultation: consultations.Consultation,
        cause: int,
        conclude: Conclude,
        *,
        is_half: bool = False,
    ) -> None:
        review = self._review
        setup = self._review.setup
        agent = setup.agent_for(role)
        turn = Turn(role, max(1, review.state.round))
        turn_input = await review.run(lambda record: record.turn_input(turn, is_consultation=True))
        call = Call(agent, purpose, consultation.prompt(turn_input, agent.reply_format), self._key)
        if agent.reply_format is ReplyFormat.JSON:
            call.schema = choice_schema(consultation.choices)
        elif agent.reply_format is ReplyFormat.TOOLS and consultation.reads_code:
            call.toolbox = source_tools(setup, call.key, self._emit)
        settle = partial(_settle, call, role, consultation.choices, conclude, is_half)
        router = Router(setup.key_variables)
        try:
            try:
                if not await call.reuse(review, turn_input):
                    await call.make(review, router, turn_input, self._emit, cause)
            except asyncio.CancelledError:
                if call.failure:
                    review.run(settle)
                raise
            if step := await review.run(settle):
                self._emit(Committed(step, call.key))
        finally:
            await router.close()


def _settle(
    call: Call,
    role: Role,
    choices: Sequence[str],
    conclude: Conclude,
    is_half: bool,
    record: Record,
) -> Step | None:
    draft = record.draft(role, call.agent.label)
    answer = _answer_in(call, choices)
    if isinstance(answer, Chosen):
        call.put_on_record(draft, CallResult.HELD if is_half else CallResult.USED)
    else:
        call.put_on_record(draft, CallResult.FAILED if call.failure else CallResult.UNREADABLE)
    # That the person quit is no verdict of any kind: the loop asks again on resume.
    if not (
        isinstance(answer, NoChoice)
        and answer.kind is FailureKind.INTERRUPTED
        and role is not Role.REVIEWER
    ):
        conclude(draft, answer)
    kind = StepKind.HELD if is_half and isinstance(answer, Chosen) else StepKind.ANSWER
    return record.commit(draft, kind) if draft.events else None


def _answer_in(call: Call, choices: Sequence[str]) -> Reply:
    if call.failure:
        return NoChoice(call.failure.kind, str(call.failure))
    said = f'It said: "{one_line(call.reply, 600)}"' if call.reply.strip() else "It was empty."
    return read_choice(call.reply, choices) or NoChoice(
        FailureKind.UNREADABLE, f"The reply gave no clear outcome. {said}"
    )
