"""From an agent's moves to events: each is checked against the state and the text as they are at commit."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

from drafthouse_tui.checks.disturbances import report_disturbances
from drafthouse_tui.checks.fixes import JudgedFix, judge_claims, judge_edits
from drafthouse_tui.checks.new_points import PointRaiser
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.places import change_text
from drafthouse_tui.debate.points import objection
from drafthouse_tui.debate.vocabulary import Role, Signal, Status, Verdict
from drafthouse_tui.protocol.moves import (
    STANCES,
    Answer,
    Assume,
    Garbled,
    Move,
    NewPoint,
    Notes,
    Remember,
    SendSignal,
    Settle,
    Stance,
)
from drafthouse_tui.protocol.parsing.values import point_ids
from drafthouse_tui.protocol.prompts import TurnInput
from drafthouse_tui.protocol.replies import garbled
from drafthouse_tui.spec.document import Document, read_document
from drafthouse_tui.spec.editing.edits import EditError, apply_edits
from drafthouse_tui.spec.evidence import EvidenceVerdict, check_evidence
from drafthouse_tui.spec.limits import MOST_EDITS, MOST_MOVES, MOST_NEW_POINTS
from drafthouse_tui.text import one_line

_MOST_OPTIONS = 9
_EVENT_OF_STANCE: dict[Stance, type[ev.FixAttempt | ev.Rejected | ev.Escalated]] = {
    Stance.FIXED: ev.Fixed,
    Stance.QUALIFIED: ev.Qualified,
    Stance.REJECTED: ev.Rejected,
    Stance.ESCALATED: ev.Escalated,
}


@dataclass(frozen=True)
class Fault:
    """Something that a repair call could mend."""

    problem: str
    point_id: str | None = None

    def __str__(self) -> str:
        return f"{self.point_id}: {self.problem}" if self.point_id else self.problem


def why_too_much(moves: Sequence[Move]) -> str | None:
    counts = (
        ("new points", sum(isinstance(move, NewPoint) for move in moves), MOST_NEW_POINTS),
        ("edits", sum(len(move.edits) for move in moves if isinstance(move, Answer)), MOST_EDITS),
        ("moves", len(moves), MOST_MOVES),
    )
    over = (
        f"The reply has {number:,} {what}, and the limit is {most:,}."
        for what, number, most in counts
        if number > most
    )
    return next(
        (f"{words} It is kept in turns/. Try again, or use another agent." for words in over), None
    )


def why_unreadable(moves: Sequence[Move], turn_input: TurnInput) -> list[Fault]:
    """Empty if the reply can count as a turn."""
    problems = [Fault(problem) for problem in garbled(moves)]
    signals = [move.signal for move in moves if isinstance(move, SendSignal)]
    if turn_input.turn.is_first_review:
        raises = (
            any(isinstance(move, NewPoint) for move in moves) or Signal.DECISION_NEEDED in signals
        )
        # Approval beside a part that could not be read may hide a point.
        if raises or (Signal.APPROVED in signals and not problems):
            return []
        return problems or [
            Fault("it raises no point with a location and a priority, and does not signal APPROVED")
        ]
    # CONTINUE is only a sign-off, which an agent also puts under "I could not read the file".
    approves = Signal.APPROVED in signals and turn_input.turn.role is Role.REVIEWER
    if (
        approves
        or Signal.DECISION_NEEDED in signals
        or any(isinstance(move, NewPoint | Answer) for move in moves)
    ):
        return []
    return problems or [Fault(f"it answers none of {', '.join(turn_input.turn.owed)}")]


def points_left_in_notes(moves: Sequence[Move]) -> list[Fault]:
    """A fault, if more or graver points are laid out in the notes than were raised after them."""
    noted = [
        priority.rank for move in moves if isinstance(move, Notes) for priority in move.point_shapes
    ]
    raised = [move.priority.rank for move in moves if isinstance(move, NewPoint)]
    if not noted or (len(noted) <= len(raised) and max(noted) <= max(raised)):
        return []
    return [
        Fault(
            "a note is laid out as a point, but a note raises none. Give what is meant as one under '## Points'"
        )
    ]


class MoveChecker:
    """Adds a reply's events to a draft, and collects its faults."""

    def __init__(
        self, draft: Draft, turn_input: TurnInput, document_at_seq: Callable[[int], Document]
    ) -> None:
        self._draft = draft
        self._input = turn_input
        self._document_at_seq = document_at_seq
        self._document = read_document(draft.spec, turn_input.document.syntax)
        self._live = self._document
        """Before this reply's edits."""
        self._faults: list[Fault] = []
        self.objections: dict[str, str] = {}
        """What the agent could still mend, by point ID for an answer and by title for a new point."""

    def check(self, moves: Sequence[Move]) -> list[Fault]:
        draft = self._draft
        answers = [move for move in moves if isinstance(move, Answer)]
        judged = self._judge_fixes(answers)
        draft.spec = self._document.text
        raiser = PointRaiser(draft, self._document, self._document_at_seq)
        raised = sum(isinstance(move, NewPoint) for move in moves)
        new_ids = {
            f"#{n + 1}": draft.state.next_point_id(draft.round, skip=n) for n in range(raised)
        }
        # Notes come before the points that were made of them, and assumptions after the fixes that rest on them.
        for move in sorted(
            moves, key=lambda move: (not isinstance(move, Notes), isinstance(move, Assume))
        ):
            match move:
                case Notes():
                    draft.add(ev.Noted(**draft.stamp(), text=move.text))
                case NewPoint():
                    self._raise(move, new_ids, raiser)
                case Answer():
                    self._answer(move, judged.get(move.point_id))
                case Assume():
                    self._assume(move.text, new_ids, raiser, list(judged))
                case Settle():
                    draft.add(
                        ev.SettledDecision(
                            **draft.stamp(), text=move.text, from_issue=move.from_point
                        )
                    )
                case Remember():
                    draft.add(ev.Memo(**draft.stamp(), text=move.text))
                case Garbled():
                    self._faults.append(Fault(move.problem))
                    draft.add(ev.SetAside(**draft.stamp(), reason=move.problem))
        for point_id, fix in judged.items():
            if fix.disturbances and (kept := draft.state.kept_fix_of(point_id)):
                report_disturbances(draft, kept, fix.disturbances)
        for fault in points_left_in_notes(moves):
            self._faults.append(fault)
            draft.add(ev.SetAside(**draft.stamp(), reason=fault.problem))
        self._note_unanswered({answer.point_id for answer in answers})
        for answer in answers:
            self._pass_on_objection(answer, raiser)
        for move in moves:
            if isinstance(move, SendSignal):
                self._signal(move, answers, raiser)
        return self._faults

    def _judge_fixes(self, answers: list[Answer]) -> dict[str, JudgedFix]:
        """Edits first, in reply order, so that a fix with none can rest on an edit that comes after it."""
        state = self._draft.state
        seqs = count(self._draft.state.seq + 1)
        fixes = [
            a for a in answers if a.stance and a.stance.takes_edits and not self._objection_to(a)
        ]
        judged = {}
        for answer in fixes:
            if answer.edits or answer.flaw:
                fix = judged[answer.point_id] = judge_edits(answer, self._document, state)
                self._document = fix.document
                if fix.fault is None:
                    state = change_text(
                        state,
                        ev.Fixed(
                            **self._draft.stamp(seq=next(seqs)), id=answer.point_id, **fix.details
                        ),
                    )
        for answer in fixes:
            if answer.point_id not in judged:
                point = state.points[answer.point_id]
                if answer.evidence or answer.stance is Stance.FIXED or point.ruled_fix:
                    since = [fix for fix in state.kept_fixes if fix.seq > point.baseline_seq]
                    baseline = self._document_at_seq(point.baseline_seq)
                    judged[point.id] = judge_claims(answer, baseline, self._document, since)
        return judged

    def _overtaken(self, point_id: str) -> bool:
        """Whether a person changed the point while the agent was writing."""
        point = self._draft.state.points.get(point_id)
        return point is not None and point.person_seq > self._input.state.seq

    def _edited_under(self, answer: Answer) -> str | None:
        """A section that the answer rests on, and that a person changed while the agent was writing."""
        seen = self._input.document
        if seen.text == self._live.text or answer.point_id not in self._input.turn.owed:
            return None
        point = self._input.state.points[answer.point_id]
        sections = [
            *answer.evidence,
            *(claim.location for claim in (point.last_fix.evidence if point.last_fix else ())),
        ]
        with suppress(EditError):
            sections += [
                edit.section for edit in apply_edits(seen, answer.edits, answer.evidence)[1]
            ]
        verdicts = {
            name: check_evidence(seen, self._live, name)
            for name in [*sections, point.raised.location]
        }
        return next(
            (name for name, verdict in verdicts.items() if verdict is EvidenceVerdict.CHANGED), None
        )

    def _objection_to(self, answer: Answer) -> str | None:
        if answer.point_id not in self._input.state.points:
            return f"there is no point {answer.point_id}"
        if self._overtaken(answer.point_id):
            return f"a person changed {answer.point_id} during this turn"
        if section := self._edited_under(answer):
            return f'a person edited "{section}" during this turn, so {answer.point_id} will be asked about again'
        if answer.stance not in STANCES[self._draft.role]:
            allowed = ", ".join(STANCES[self._draft.role])
            if answer.stance is None:
                return f"the answer to {answer.point_id} has no clear verdict; it needs one of {allowed}, alone"
            return f"the {self._draft.role} cannot answer {answer.point_id} with {answer.stance}, only with {allowed}"
        return objection(self._draft.state.points[answer.point_id], self._event_for(answer, None))

    def _event_for(self, answer: Answer, fix: JudgedFix | None) -> ev.PointEvent:
        stance = answer.stance
        point = self._draft.state.points[answer.point_id]
        # With no change to the text, nothing has been decided yet.
        has_changed_text = (
            fix is not None or self._draft.state.kept_fix_of(point.id) or point.last_fix
        )
        fields: dict[str, Any] = {"id": point.id}
        if has_changed_text and stance is not Stance.REJECTED:
            fields["decides"] = answer.decides
        if stance not in _EVENT_OF_STANCE:
            return ev.Confirmation(
                **self._draft.stamp(), verdict=Verdict[str(stance)], reason=answer.body, **fields
            )
        if fix:
            fields |= {"fault": fix.fault, **fix.details}
        if stance is Stance.ESCALATED:
            fields["options"] = answer.options[:_MOST_OPTIONS]
        return _EVENT_OF_STANCE[stance](**self._draft.stamp(), rationale=answer.body, **fields)

    def _answer(self, answer: Answer, fix: JudgedFix | None) -> None:
        problem = self._objection_to(answer)
        if problem is None:
            self._draft.add(self._event_for(answer, fix))
            problem = fix.fault if fix and not fix.held_back else None
        else:
            self.objections[answer.point_id] = problem
            said = f"{answer.stance}: {answer.body}" if answer.stance else answer.body
            again = not self._overtaken(answer.point_id) and self._edited_under(answer) is not None
            self._draft.add(
                ev.SetAside(
                    **self._draft.stamp(),
                    id=answer.point_id,
                    reason=problem,
                    text=said,
                    ask_again=again,
                )
            )
            if answer.point_id not in self._input.turn.owed or self._overtaken(answer.point_id):
                return
        if problem:
            self.objections[answer.point_id] = problem
            self._faults.append(Fault(problem, answer.point_id))

    def _note_unanswered(self, answered: set[str]) -> None:
        for point_id in self._input.turn.owed:
            if point_id not in answered and not self._overtaken(point_id):
                self._faults.append(Fault("it was owed an answer, and got none", point_id))
                self._draft.add(
                    ev.SetAside(
                        **self._draft.stamp(),
                        id=point_id,
                        reason=f"{point_id} got no answer, and keeps waiting",
                    )
                )

    def _raise(self, point: NewPoint, new_ids: dict[str, str], raiser: PointRaiser) -> None:
        if self._draft.role is not Role.REVIEWER:
            self.objections[point.title] = "only a reviewer may raise a point"
            self._draft.add(
                ev.SetAside(
                    **self._draft.stamp(),
                    reason=self.objections[point.title],
                    text=f"{point.title}\n{point.body}",
                )
            )
            return
        if missing := raiser.raise_point(point, new_ids):
            self.objections[point.title] = (
                f'the quote "{one_line(missing[0], 80)}" is not in the spec'
            )
        if point.flaw:
            problem = f'the point "{one_line(point.title, 80)}": {point.flaw}'
            self._faults.append(Fault(problem))
            self._draft.add(
                ev.SetAside(
                    **self._draft.stamp(), reason=f"{problem}, so it counts as {point.priority}"
                )
            )

    def _assume(
        self, text: str, new_ids: dict[str, str], raiser: PointRaiser, fixed_ids: list[str]
    ) -> None:
        numbered = [new_ids.get(number, "") for number in re.findall(r"(?<=for )#\d+(?=\))", text)]
        about = [
            *filter(raiser.can_see, point_ids(text)),
            *filter(self._draft.state.points.__contains__, numbered),
        ]
        if numbered and all(numbered):
            text = re.sub(r"(?<=for )#\d+(?=\))", lambda number: new_ids[number[0]], text)
        if not about and len(fixed_ids) == 1:
            about = fixed_ids
        self._draft.add(
            ev.Assumption(**self._draft.stamp(), text=text, about=tuple(dict.fromkeys(about)))
        )

    def _pass_on_objection(self, answer: Answer, raiser: PointRaiser) -> None:
        """Put to the person an objection that would go unheard, because its point is unknown, closed or minor."""
        point = self._input.state.points.get(answer.point_id)
        if not answer.body or self._overtaken(answer.point_id):
            return
        if point is None or not raiser.can_see(point.id):
            if answer.stance is Stance.ESCALATED:
                raiser.ask_person(
                    answer.body, self._input.state, options=answer.options[:_MOST_OPTIONS]
                )
            return
        # A point that a person has closed stays closed, whatever an agent says.
        asks = answer.stance is Stance.ESCALATED and point.status in (
            Status.RESOLVED,
            Status.ACCEPTED,
        )
        contests = answer.stance is Stance.CONTESTED and point.status is Status.RESOLVED
        is_graver = answer.priority is not None and answer.priority.rank > point.priority.rank
        outgrows = (
            is_graver
            and answer.stance in (Stance.CONTESTED, Stance.ESCALATED)
            and not point.status.finished
        )
        if asks or outgrows or (contests and self._draft.role is Role.REVIEWER):
            priority = answer.priority if is_graver and answer.priority else point.priority
            question = f"About {point.id}: {answer.body}"
            raiser.ask_person(
                question,
                self._input.state,
                priority=priority,
                options=answer.options[:_MOST_OPTIONS],
            )

    def _signal(self, move: SendSignal, answers: Sequence[Answer], raiser: PointRaiser) -> None:
        draft = self._draft
        draft.add(ev.RoundSignal(**draft.stamp(), signal=move.signal, description=move.description))
        if move.signal is not Signal.DECISION_NEEDED:
            return
        escalated = [answer.point_id for answer in answers if answer.stance is Stance.ESCALATED]
        if move.description:
            raiser.ask_person(move.description, self._input.state, beside=escalated)
            return
        # With no words of its own, the signal can only mean a question that this agent has put already.
        waiting = [*draft.state.needing_person, *self._input.state.needing_person]
        if not escalated and not any(draft.seat in (None, point.seat) for point in waiting):
            raiser.ask_without_words()
