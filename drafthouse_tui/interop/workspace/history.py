"""The other tool's turns as steps of ours, under our rules for points and evidence. Pure."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import zip_longest

from drafthouse_tui.checks.fixes import judge_claims
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.fold import empty_state, fold
from drafthouse_tui.debate.turn_order import Turn, next_turn
from drafthouse_tui.debate.vocabulary import (
    FOREIGN_ACTOR,
    CallPurpose,
    CallResult,
    EditSource,
    Priority,
    Role,
    Signal,
    Verdict,
)
from drafthouse_tui.interop.workspace.turns import ForeignTurn, read_turn
from drafthouse_tui.models import FailureKind, Usage
from drafthouse_tui.protocol.moves import Answer, Assume, SendSignal, Settle, Stance
from drafthouse_tui.protocol.parsing.values import point_ids
from drafthouse_tui.spec.diff import unified_diff
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.editing.edits import edits_between
from drafthouse_tui.spec.evidence import EvidenceVerdict
from drafthouse_tui.spec.locations import heading_offset
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.text import one_line, sha256

NO_TIME = datetime.fromtimestamp(0, UTC)
"""Its sidecars have none."""

_REPLY = re.compile(r"(reviewer|implementor)-([1-9]\d{0,2})\.(?:md|jsonl)")
_ENDING = re.compile(
    r"^(?:\[[\d:]+\] *)?REVIEW (DONE|PAUSED|FAILED|ABORTED|CRASHED|INTERRUPTED)\b.*\s*\Z",
    re.MULTILINE,
)
_COST = re.compile(r"(?:Reviewer|Implementor) done \(\$(\d{1,6}(?:\.\d+)?)\)")


@dataclass(frozen=True)
class Workspace:
    responses: Mapping[str, str]
    """By file name."""
    log: str | None

    @property
    def ending(self) -> str | None:
        """None while it runs. With no log, as in a clone, nothing more will come."""
        return (
            "UNKNOWN"
            if self.log is None
            else match[1]
            if (match := _ENDING.search(self.log[-2000:]))
            else None
        )

    @property
    def replies(self) -> list[tuple[int, bool, str]]:
        """In order: the round, whether it is the implementer's, and the tool's name for the role."""
        return sorted(
            {
                (int(m[2]), m[1] != "reviewer", m[1])
                for name in self.responses
                if (m := _REPLY.fullmatch(name))
            }
        )

    def turns(self) -> list[ForeignTurn]:
        found = self.replies
        turns = []
        for number, is_implementer, name in found:
            markdown, sidecar = (
                self.responses.get(f"{name}-{number}.{kind}") for kind in ("md", "jsonl")
            )
            # The last reply is provisional until its sidecar appears, and cut short if the run broke off.
            if (
                sidecar is not None
                or (number, is_implementer, name) != found[-1]
                or self.ending in ("DONE", "UNKNOWN")
            ):
                turns.append(
                    read_turn(
                        Role.IMPLEMENTER if is_implementer else Role.REVIEWER,
                        number,
                        markdown or "",
                        sidecar,
                    )
                )
        return turns


def steps_of(
    workspace: Workspace,
    turns: Sequence[ForeignTurn],
    name: str,
    first: Document,
    after: Mapping[int, Document],
) -> list[tuple[Step, Document]]:
    """`after` has the spec at the end of each round for which its history is at hand."""
    builder = _Builder(first)
    rounds = sum(turn.role is Role.IMPLEMENTER for turn in turns)
    with_more_to_come = workspace.ending not in ("DONE", "UNKNOWN")
    draft = builder.draft(Role.ENGINE, 0)
    draft.add(
        ev.Configured(
            **draft.stamp(),
            spec_name=name,
            rounds=rounds + with_more_to_come,
            fail_on=Priority.MEDIUM,
            reviewers=(FOREIGN_ACTOR,),
            implementer=FOREIGN_ACTOR,
        )
    )
    builder.add(draft, StepKind.START)
    costs = list(map(float, _COST.findall(workspace.log or "")))
    # A call that left no reply was still paid for.
    costs[len(turns) - 1 :] = [sum(rest)] if turns and (rest := costs[len(turns) - 1 :]) else []
    for turn, cost in zip_longest(turns, costs[: len(turns)]):
        builder.take(
            turn,
            cost,
            after.get(turn.round),
            has_checkpoint=f"checkpoint-{turn.round}.md" in workspace.responses,
        )
    if with_more_to_come and workspace.ending:
        state = builder.steps[-1][0].state
        how = f"log ends with REVIEW {workspace.ending}"
        cut_off = [
            Turn(Role.IMPLEMENTER if is_implementer else Role.REVIEWER, number)
            for number, is_implementer, _ in workspace.replies[len(turns) :]
        ]
        if due := next(iter(cut_off), None) or next_turn(state):
            draft = builder.draft(due.role, due.round)
            draft.add(
                ev.TurnFailed(**draft.stamp(), kind=FailureKind.PROCESS, message=f"Its {how}.")
            )
        else:
            draft = builder.draft(Role.ENGINE, state.round)
            draft.add(
                ev.SetAside(**draft.stamp(), reason=f"the tool's {how}, although no turn was due")
            )
        builder.add(draft, StepKind.FAILURE)
    return builder.steps


class _Builder:
    def __init__(self, first: Document) -> None:
        self.steps: list[tuple[Step, Document]] = []
        self._document = first

    def draft(self, role: Role, round_number: int) -> Draft:
        state = self.steps[-1][0].state if self.steps else empty_state()
        return Draft(state, self._document.text, role, FOREIGN_ACTOR, round_number, NO_TIME)

    def add(self, draft: Draft, kind: StepKind) -> None:
        before = self.steps[-1][0] if self.steps else None
        state, entries = fold(before.state if before else empty_state(), draft.events)
        # It has no commits, so a step is named by all that led up to it.
        name = sha256(f"{before.commit if before else self._document.text}{draft.events!r}")
        self.steps.append(
            (
                Step(name, kind, draft.round, draft.role, FOREIGN_ACTOR, entries, state),
                self._document,
            )
        )

    def take(
        self, turn: ForeignTurn, cost: float | None, after: Document | None, *, has_checkpoint: bool
    ) -> None:
        draft = self.draft(turn.role, turn.round)
        draft.add(
            ev.CallEnded(
                **draft.stamp(),
                purpose=CallPurpose.TURN,
                result=CallResult.USED,
                usage=Usage(cost_usd=cost),
                prompt_file="",
                reply_file="",
                request_sha256="",
            )
        )
        if (
            turn.role is Role.IMPLEMENTER
            and after
            and (edits := edits_between(self._document, after.text))
        ):
            draft.add(
                ev.Edited(
                    **draft.stamp(),
                    source=EditSource.GIT,
                    edits=edits,
                    diff=unified_diff(self._document, after),
                )
            )
            self._document = after
        for name, point in turn.points.items():
            draft.add(
                ev.Raised(
                    **draft.stamp(),
                    id=name,
                    depends=point.depends,
                    heading_offset=heading_offset(self._document, point.location),
                    title=point.title,
                    body=point.body,
                    location=point.location,
                    priority=point.priority,
                )
            )
        for move in turn.moves:
            match move:
                case Answer():
                    self._answer(draft, move, is_checkable=after is not None)
                case Assume():
                    draft.add(ev.Assumption(**draft.stamp(), text=move.text))
                case Settle():
                    draft.add(
                        ev.SettledDecision(
                            **draft.stamp(), text=move.text, from_issue=move.from_point
                        )
                    )
                case SendSignal():
                    _signal(draft, move)
        put_off = ["the tool put some points off at its round cap, which closes none of them"] * (
            has_checkpoint and turn.role is Role.REVIEWER
        )
        for warning in (*turn.warnings, *put_off):
            draft.add(ev.SetAside(**draft.stamp(), reason=warning))
        approves = any(
            isinstance(move, SendSignal) and move.signal is Signal.APPROVED for move in turn.moves
        )
        if draft.state.points or approves:
            draft.add(ev.TurnCompleted(**draft.stamp(), seen_seq=draft.state.seq))
        else:
            draft.add(
                ev.TurnFailed(
                    **draft.stamp(),
                    kind=FailureKind.UNREADABLE,
                    message="The reply raises no point, and does not approve.",
                )
            )
        self.add(draft, StepKind.TURN)

    def _answer(self, draft: Draft, answer: Answer, *, is_checkable: bool) -> None:
        name = answer.point_id
        stance = answer.stance
        if stance is None:
            draft.add(
                ev.SetAside(
                    **draft.stamp(),
                    id=name,
                    reason=f"the answer to {name} has no clear verdict",
                    text=answer.body,
                )
            )
        elif stance.takes_edits:
            claims = tuple(claim.partition(" | ")[0].strip() for claim in answer.evidence)
            if is_checkable and (point := draft.state.points.get(name)):
                baseline = next(
                    (doc for step, doc in self.steps if step.state.seq >= point.baseline_seq),
                    self._document,
                )
                judged = judge_claims(
                    replace(answer, evidence=claims), baseline, self._document, []
                )
                draft.add(
                    ev.Fixed(
                        **draft.stamp(),
                        id=name,
                        rationale=answer.body,
                        fault=judged.fault,
                        **judged.details,
                    )
                )
            else:
                evidence = [
                    ev.Evidence(location=claim, verdict=EvidenceVerdict.UNCHECKED)
                    for claim in claims or ["none given"]
                ]
                draft.add(
                    ev.Fixed(
                        **draft.stamp(), id=name, rationale=answer.body, evidence=tuple(evidence)
                    )
                )
                draft.add(
                    ev.SetAside(
                        **draft.stamp(),
                        reason=f"the fix for {name} was not checked, since the spec's git history is not here",
                    )
                )
        elif stance in (Stance.REJECTED, Stance.ESCALATED):
            draft.add(
                (ev.Rejected if stance is Stance.REJECTED else ev.Escalated)(
                    **draft.stamp(), id=name, rationale=answer.body
                )
            )
        else:
            draft.add(
                ev.Confirmation(
                    **draft.stamp(), id=name, verdict=Verdict[stance], reason=answer.body
                )
            )


def _signal(draft: Draft, move: SendSignal) -> None:
    draft.add(ev.RoundSignal(**draft.stamp(), signal=move.signal, description=move.description))
    flagged = {point.id for point in draft.state.waiting_for(Role.PERSON)}
    is_asked = flagged.intersection(point_ids(move.description)) if move.description else flagged
    if move.signal is Signal.DECISION_NEEDED and not is_asked:
        name = f"R{draft.round}-00"
        question = move.description or "A decision is needed"
        if name in draft.state.points:
            draft.add(ev.QuestionAdded(**draft.stamp(), id=name, text=question))
            return
        draft.add(
            ev.Raised(
                **draft.stamp(), id=name, title=one_line(question, 120), priority=Priority.HIGH
            )
        )
        draft.add(ev.Escalated(**draft.stamp(), id=name, rationale=question))
