"""From an agent's moves to events: each is checked against the state and the text as they are at commit."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.duplicates import precedent_for
from drafthouse_tui.debate.places import change_text
from drafthouse_tui.debate.points import objection
from drafthouse_tui.debate.vocabulary import ENGINE_ACTOR, Priority, Role, Signal, Status, Verdict
from drafthouse_tui.engine.fixes import JudgedFix, judge_claims, judge_edits
from drafthouse_tui.protocol.moves import (
    STANCES,
    Answer,
    Assume,
    Garbled,
    Move,
    NewPoint,
    Remember,
    SendSignal,
    Settle,
    Stance,
)
from drafthouse_tui.protocol.prompts import Brief
from drafthouse_tui.protocol.replies import garbled
from drafthouse_tui.protocol.words import point_ids
from drafthouse_tui.spec.document import Document, read_document
from drafthouse_tui.spec.edits import EditError, apply_edits
from drafthouse_tui.spec.evidence import EvidenceVerdict, check_evidence
from drafthouse_tui.spec.limits import MOST_EDITS, MOST_MOVES, MOST_NEW_POINTS
from drafthouse_tui.spec.locations import heading_offset
from drafthouse_tui.spec.quotes import find_quote
from drafthouse_tui.spec.text import one_line

_EVENT_OF_STANCE: dict[Stance, type[ev.PointEvent]] = {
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
        f"The reply has {number:,} {what}, and the limit is {most:,}." for what, number, most in counts if number > most
    )
    return next((f"{words} It is kept in turns/. Try again, or use another agent." for words in over), None)


def why_unreadable(moves: Sequence[Move], brief: Brief) -> list[Fault]:
    """Empty if the reply can count as a turn."""
    problems = [Fault(problem) for problem in garbled(moves)]
    signals = [move.signal for move in moves if isinstance(move, SendSignal)]
    if brief.turn.is_first_review:
        raises = any(isinstance(move, NewPoint) for move in moves) or Signal.DECISION_NEEDED in signals
        # Approval beside a part that could not be read may hide a point.
        if raises or (Signal.APPROVED in signals and not problems):
            return []
        return problems or [Fault("it raises no point with a location and a priority, and does not signal APPROVED")]
    # CONTINUE is only a sign-off, which an agent also puts under "I could not read the file".
    approves = Signal.APPROVED in signals and brief.turn.role is Role.REVIEWER
    if approves or Signal.DECISION_NEEDED in signals or any(isinstance(move, NewPoint | Answer) for move in moves):
        return []
    return problems or [Fault(f"it answers none of {', '.join(brief.turn.owed)}")]


class MoveChecker:
    """Adds a reply's events to a draft, and collects its faults."""

    def __init__(self, draft: Draft, brief: Brief, document_at_seq: Callable[[int], Document]) -> None:
        self._draft = draft
        self._brief = brief
        self._document_at_seq = document_at_seq
        self._document = read_document(draft.spec, brief.document.syntax)
        self._live = self._document
        """Before this reply's edits."""
        self._faults: list[Fault] = []
        self.objections: dict[str, str] = {}
        """What the agent could still mend, by point ID for an answer and by title for a new point."""

    def check(self, moves: Sequence[Move]) -> list[Fault]:
        draft = self._draft
        judged = self._judge_fixes([move for move in moves if isinstance(move, Answer)])
        draft.spec = self._document.text
        raised = sum(isinstance(move, NewPoint) for move in moves)
        new_ids = {f"#{n + 1}": draft.state.next_point_id(draft.round, skip=n) for n in range(raised)}
        for move in moves:
            match move:
                case NewPoint():
                    self._raise(move, new_ids)
                case Answer():
                    self._answer(move, judged.get(move.point_id))
                case Assume():
                    self._assume(move.text, new_ids)
                case Settle():
                    draft.add(ev.SettledDecision, text=move.text, from_issue=move.from_point)
                case Remember():
                    draft.add(ev.Memo, text=move.text)
                case Garbled():
                    self._faults.append(Fault(move.problem))
                    draft.add(ev.SetAside, reason=move.problem)
        self._note_unanswered({move.point_id for move in moves if isinstance(move, Answer)})
        for move in moves:
            if isinstance(move, SendSignal):
                self._signal(move, moves)
        return self._faults

    def _judge_fixes(self, answers: list[Answer]) -> dict[str, JudgedFix]:
        """Edits first, in reply order, so that a fix with none can rest on an edit that comes after it."""
        state, seqs = self._draft.state, count(self._draft.state.seq + 1)
        fixes = [a for a in answers if a.stance and a.stance.takes_edits and not self._objection_to(a)]
        judged = {}
        for answer in fixes:
            if answer.edits or answer.flaw:
                fix = judged[answer.point_id] = judge_edits(answer, self._document, state)
                self._document = fix.document
                if fix.fault is None:
                    state = change_text(
                        state, self._draft.stamp(ev.Fixed, id=answer.point_id, seq=next(seqs), **fix.details)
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
        return point is not None and point.person_seq > self._brief.state.seq

    def _edited_under(self, answer: Answer) -> str | None:
        """A section that the answer rests on, and that a person changed while the agent was writing."""
        seen = self._brief.document
        if seen.text == self._live.text or answer.point_id not in self._brief.turn.owed:
            return None
        point = self._brief.state.points[answer.point_id]
        sections = [
            *answer.evidence,
            *(claim.location for claim in (point.last_fix.evidence if point.last_fix else ())),
        ]
        with suppress(EditError):
            sections += [edit.section for edit in apply_edits(seen, answer.edits, answer.evidence)[1]]
        verdicts = {name: check_evidence(seen, self._live, name) for name in [*sections, point.raised.location]}
        return next((name for name, verdict in verdicts.items() if verdict is EvidenceVerdict.CHANGED), None)

    def _objection_to(self, answer: Answer) -> str | None:
        if answer.point_id not in self._brief.state.points:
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
        draft, stance = self._draft, answer.stance
        if stance not in _EVENT_OF_STANCE:
            return draft.stamp(ev.Confirmation, id=answer.point_id, verdict=Verdict[str(stance)], reason=answer.body)
        details = {"fault": fix.fault, **fix.details} if fix else {}
        options = {"options": answer.options[:9]} if stance is Stance.ESCALATED else {}
        return draft.stamp(_EVENT_OF_STANCE[stance], id=answer.point_id, rationale=answer.body, **details, **options)

    def _answer(self, answer: Answer, fix: JudgedFix | None) -> None:
        problem = self._objection_to(answer)
        if problem is None:
            self._draft.append(self._event_for(answer, fix))
            problem = fix.fault if fix and not fix.held_back else None
        else:
            self.objections[answer.point_id] = problem
            said = f"{answer.stance}: {answer.body}" if answer.stance else answer.body
            again = not self._overtaken(answer.point_id) and self._edited_under(answer) is not None
            self._draft.add(ev.SetAside, id=answer.point_id, reason=problem, text=said, ask_again=again)
            if answer.point_id not in self._brief.turn.owed or self._overtaken(answer.point_id):
                return
        if problem:
            self.objections[answer.point_id] = problem
            self._faults.append(Fault(problem, answer.point_id))

    def _note_unanswered(self, answered: set[str]) -> None:
        for point_id in self._brief.turn.owed:
            if point_id not in answered and not self._overtaken(point_id):
                self._faults.append(Fault("it was owed an answer, and got none", point_id))
                self._draft.add(ev.SetAside, id=point_id, reason=f"{point_id} got no answer, and keeps waiting")

    def _raise(self, point: NewPoint, new_ids: dict[str, str]) -> None:
        draft, document = self._draft, self._document
        if draft.role is not Role.REVIEWER:
            self.objections[point.title] = "only a reviewer may raise a point"
            draft.add(ev.SetAside, reason=self.objections[point.title], text=f"{point.title}\n{point.body}")
            return
        point_id = draft.state.next_point_id(draft.round)
        spans = [find_quote(document, quote, point.location) for quote in point.quotes]
        if missing := [quote for span, quote in zip(spans, point.quotes, strict=True) if span is None]:
            self.objections[point.title] = f'the quote "{one_line(missing[0], 80)}" is not in the spec'
        quotes = {
            document.text[slice(*span)] if span else said: span and span.start
            for span, said in zip(spans, point.quotes, strict=True)
        }
        depends = (new_ids.get(known) or (known if self._can_see(known) else None) for known in point.depends)
        draft.add(
            ev.Raised,
            id=point_id,
            title=point.title,
            body=point.body,
            location=point.location,
            priority=point.priority,
            scope=point.scope,
            depends=tuple(known for known in depends if known and known != point_id),
            quotes=tuple(quotes),
            grounded=all(spans),
            offsets=tuple(quotes.values()),
            heading_offset=heading_offset(document, point.location),
        )
        if old := precedent_for(draft.state.points[point_id].raised, draft.state):
            ruling = old.model_dump(include={"review", "point", "decision", "text"})
            draft.add(ev.Repeated, id=point_id, role=Role.ENGINE, actor=ENGINE_ACTOR, seat=None, **ruling)

    def _can_see(self, point_id: str) -> bool:
        """An ID that a member of a panel guessed may be another's."""
        state = self._draft.state
        return point_id in state.points and not state.is_hidden_from(self._draft.seat, state.points[point_id].raised)

    def _assume(self, text: str, new_ids: dict[str, str]) -> None:
        numbered = [new_ids.get(number, "") for number in re.findall(r"(?<=for )#\d+(?=\))", text)]
        about = [*filter(self._can_see, point_ids(text)), *filter(self._draft.state.points.__contains__, numbered)]
        if numbered and all(numbered):
            text = re.sub(r"(?<=for )#\d+(?=\))", lambda number: new_ids[number[0]], text)
        self._draft.add(ev.Assumption, text=text, about=tuple(dict.fromkeys(about)))

    def _signal(self, move: SendSignal, moves: Sequence[Move]) -> None:
        draft = self._draft
        draft.add(ev.RoundSignal, signal=move.signal, description=move.description)
        # If the question was already before the person when the turn began, they may have answered it since.
        seen = [*draft.state.points.values(), *self._brief.state.points.values()]
        seen = [point for point in seen if draft.seat in (None, point.seat)]
        asked = any(point.status is Status.FLAGGED for point in seen) or any(
            isinstance(other, Answer) and other.stance is Stance.ESCALATED and self._overtaken(other.point_id)
            for other in moves
        )
        if move.signal is Signal.DECISION_NEEDED and not asked:
            point_id = draft.state.next_point_id(draft.round)
            question = move.description or f"The {draft.role} asks for a decision, and does not say which"
            draft.add(ev.Raised, id=point_id, title=one_line(question, 120), priority=Priority.HIGH)
            draft.add(ev.Escalated, id=point_id, rationale=question)
