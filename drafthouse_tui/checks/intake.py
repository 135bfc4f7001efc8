"""Turns moves into events. This is the one way for them to enter a review, whatever made them.

What differs between sources of moves, such as who chooses IDs and how a fix is proven, is asked of
a `MovePolicy`. `MoveChecker` in `moves.py` is the policy for a review of our own.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol, assert_never

from drafthouse_tui.checks.citations import NO_CODE, CitationChecker
from drafthouse_tui.checks.drafts import JudgedDraft
from drafthouse_tui.checks.fixes import JudgedFix
from drafthouse_tui.checks.new_points import PointRaiser
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.citations import Citation
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.vocabulary import Signal, Verdict
from drafthouse_tui.protocol.moves import (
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
from drafthouse_tui.protocol.parsing.scanner import without_evidence_lines
from drafthouse_tui.spec.evidence import EvidenceVerdict
from drafthouse_tui.text import one_line

MOST_OPTIONS = 9
"""How many of the options that an agent offers the person are kept."""

_LONGEST_EXCERPT = 80


@dataclass(frozen=True)
class Fault:
    """Describes something wrong with a turn's moves that a repair call could mend."""

    problem: str
    point_id: str | None = None

    def __str__(self) -> str:
        return f"{self.point_id}: {self.problem}" if self.point_id else self.problem


@dataclass(frozen=True)
class Refusal:
    """Says why a move is to be set aside."""

    reason: str
    is_fault: bool = False
    """Its author should be asked to mend it."""
    ask_again: bool = False
    """A person changed the text under the move, so its author is owed another go."""
    keeps_words: bool = True
    """What the move said goes into the point's thread, and so into later prompts."""


@dataclass(frozen=True)
class TrustedFix:
    """Describes a fix that cannot be checked, and that counts all the same."""

    claims: tuple[str, ...]
    """The sections that it says it changed."""
    warning: str
    """What to warn of, for this fix."""
    caveat: str
    """What must be said wherever a result that rests on it is shown."""


class NamedPoint(NamedTuple):
    """Holds a new point's ID, and the point with real IDs in its `depends`."""

    id: str
    point: NewPoint


class PlacedAssumption(NamedTuple):
    """Holds the text of an assumption, and the IDs of the points that it is about."""

    text: str
    about: tuple[str, ...] = ()


class MovePolicy(Protocol):
    """Decides what differs between sources of moves. It is asked as each move's turn comes."""

    def name_point(self, point: NewPoint) -> NamedPoint | Refusal:
        """Return the ID that a new point is to have, or why it may not be raised."""

    def refuse_answer(self, answer: Answer) -> Refusal | None:
        """Return why an answer is to be set aside, if it is. The fold still applies its rules."""

    def judge_fix(self, answer: Answer) -> JudgedFix | TrustedFix | JudgedDraft | None:
        """Return what was found about the fix or the draft that an answer rests on, if any."""

    def place_assumption(self, text: str) -> PlacedAssumption:
        """Return an assumption with the points that it is about."""

    def ask_for_decision(self, description: str, raiser: PointRaiser) -> None:
        """Put a DECISION_NEEDED signal before the person, unless they have its question already."""


class MoveIntake:
    """Adds the events for one turn's moves to its draft, and collects what was wrong with them."""

    def __init__(
        self, draft: Draft, raiser: PointRaiser, policy: MovePolicy, code: CitationChecker = NO_CODE
    ) -> None:
        self._draft = draft
        self._raiser = raiser
        self._policy = policy
        self._code = code
        self.faults: list[Fault] = []
        self.objections: dict[str, str] = {}
        """What the author could still mend, by ID for an answer and by title for a new point."""

    def enter(self, moves: Iterable[Move]) -> None:
        """Add the events for these moves, in the order given."""
        for move in moves:
            self._enter(move)

    def warn(self, reason: str, point_id: str | None = None) -> None:
        """Put a warning on record, in the thread of a point if one is named."""
        self._draft.add(ev.SetAside(**self._draft.stamp(), id=point_id, reason=reason))

    def find_fault(self, fault: Fault, warning: str | None = None) -> None:
        """Note a fault for a repair call, and warn of it in case it is never mended."""
        self.faults.append(fault)
        self.warn(warning or fault.problem, fault.point_id)

    def _enter(self, move: Move) -> None:
        draft = self._draft
        stamp = draft.stamp()
        match move:
            case NewPoint():
                self._enter_point(move)
            case Answer():
                self._enter_answer(move)
            case Notes():
                draft.add(ev.Noted(**stamp, text=move.text))
            case Assume():
                text, about = self._policy.place_assumption(move.text)
                draft.add(ev.Assumption(**stamp, text=text, about=about))
            case Settle():
                draft.add(ev.SettledDecision(**stamp, text=move.text, from_issue=move.from_point))
            case Remember():
                draft.add(ev.Memo(**stamp, text=move.text))
            case SendSignal():
                draft.add(ev.RoundSignal(**stamp, signal=move.signal, description=move.description))
                if move.signal is Signal.DECISION_NEEDED:
                    self._policy.ask_for_decision(move.description, self._raiser)
            case Garbled():
                self.find_fault(Fault(move.problem))
            case _:
                assert_never(move)

    def _enter_point(self, point: NewPoint) -> None:
        named = self._policy.name_point(point)
        if isinstance(named, Refusal):
            self.objections[point.title] = named.reason
            self._set_aside(named, point_id=None, text=f"{point.title}\n{point.body}")
            return
        citations = self._check_citations(point.title, [point.title, point.location, point.body])
        if missing := self._raiser.raise_point(named.id, named.point, citations=citations):
            quote = one_line(missing[0], _LONGEST_EXCERPT)
            self._object(point.title, f'the quote "{quote}" is not in the spec')
        elif objection := self._raiser.objection_to_location(named.point):
            self._object(point.title, objection)
        if point.flaw:
            problem = f'the point "{one_line(point.title, _LONGEST_EXCERPT)}": {point.flaw}'
            self.find_fault(Fault(problem), warning=f"{problem}, so it counts as {point.priority}")

    def _enter_answer(self, answer: Answer) -> None:
        point_id = answer.point_id
        refusal = self._policy.refuse_answer(answer)
        if refusal or answer.stance is None:
            refusal = refusal or Refusal(f"the answer to {point_id} has no clear verdict")
            self.objections[point_id] = refusal.reason
            said = f"{answer.stance}: {answer.words}" if answer.stance else answer.words
            self._set_aside(refusal, point_id, text=said if refusal.keeps_words else "")
            return
        fix = self._policy.judge_fix(answer)
        if isinstance(fix, TrustedFix):
            self._enter_trusted_fix(answer, fix)
            return
        citations = self._check_citations(point_id, [answer.body, answer.ask, *answer.options])
        if isinstance(fix, JudgedDraft):
            self._enter_verdict_on_draft(answer, answer.stance, fix, citations)
            return
        self._draft.add(answer_event(self._draft, answer, answer.stance, fix, citations))
        if fix and fix.fault and not fix.held_back:
            self._object(point_id, fix.fault)
            self.faults.append(Fault(fix.fault, point_id))

    def _check_citations(self, title_or_id: str, texts: Iterable[str]) -> tuple[Citation, ...]:
        """Check what a move cites. A failure is no fault, since it is not worth a paid call."""
        citations = self._code.citations_in("\n".join(texts))
        if objection := self._code.objection_to(citations):
            self._object(title_or_id, objection)
        return citations

    def _object(self, title_or_id: str, objection: str) -> None:
        earlier = self.objections.get(title_or_id)
        self.objections[title_or_id] = f"{earlier}; and {objection}" if earlier else objection

    def _enter_verdict_on_draft(
        self, answer: Answer, stance: Stance, found: JudgedDraft, citations: tuple[Citation, ...]
    ) -> None:
        """Add a verdict on an author's draft, after the proof of it. The author decides alone."""
        draft = self._draft
        point_id = answer.point_id
        if found.evidence:
            stamp = draft.engine_stamp()
            draft.add(ev.Revised(**stamp, id=point_id, evidence=found.evidence, diff=found.diff))
        verdict = ev.Confirmation(
            **draft.stamp(),
            id=point_id,
            verdict=Verdict[stance.name],
            reason=without_evidence_lines(answer.body) if found.diff else answer.body,
            headway=found.headway,
            diff=found.diff if found.headway else "",
            citations=citations,
        )
        draft.add(verdict)

    def _enter_trusted_fix(self, answer: Answer, fix: TrustedFix) -> None:
        unchecked = EvidenceVerdict.UNCHECKED
        event = ev.FixedOnTrust(
            **self._draft.stamp(),
            id=answer.point_id,
            rationale=answer.body,
            evidence=tuple(ev.Evidence(location=claim, verdict=unchecked) for claim in fix.claims),
            caveat=fix.caveat,
        )
        self._draft.add(event)
        self.warn(fix.warning)

    def _set_aside(self, refusal: Refusal, point_id: str | None, text: str) -> None:
        event = ev.SetAside(
            **self._draft.stamp(),
            id=point_id,
            reason=refusal.reason,
            text=text,
            ask_again=refusal.ask_again,
        )
        self._draft.add(event)
        if refusal.is_fault:
            self.faults.append(Fault(refusal.reason, point_id))


def answer_event(
    draft: Draft,
    answer: Answer,
    stance: Stance,
    fix: JudgedFix | None = None,
    citations: tuple[Citation, ...] = (),
) -> ev.AgentAnswer:
    """Return the event for an answer with a clear stance, without adding it to the draft."""
    stamp = draft.stamp()
    point_id = answer.point_id
    # With no change to the text, nothing has been decided yet.
    decides = answer.decides if fix or _has_had_a_fix(draft, point_id) else ()
    match stance:
        case Stance.FIXED | Stance.QUALIFIED:
            kind = ev.Fixed if stance is Stance.FIXED else ev.Qualified
            fix = fix or JudgedFix()
            return kind(
                **stamp,
                id=point_id,
                rationale=answer.body,
                decides=decides,
                fault=fix.fault,
                evidence=fix.evidence,
                edits=fix.edits,
                diff=fix.diff,
                relies_on=fix.relies_on,
                undoes=fix.undoes,
                against_ruling=fix.against_ruling,
                citations=citations,
            )
        case Stance.REJECTED:
            return ev.Rejected(**stamp, id=point_id, rationale=answer.body, citations=citations)
        case Stance.ESCALATED:
            options = answer.options[:MOST_OPTIONS]
            return ev.Escalated(
                **stamp,
                id=point_id,
                rationale=answer.body,
                options=options,
                ask=answer.ask,
                decides=decides,
                citations=citations,
            )
        case Stance.RESOLVED | Stance.ACCEPTED | Stance.CONTESTED:
            verdict = Verdict[stance.name]
            return ev.Confirmation(
                **stamp,
                id=point_id,
                verdict=verdict,
                reason=answer.body,
                decides=decides,
                citations=citations,
            )
        case _:
            assert_never(stance)


def _has_had_a_fix(draft: Draft, point_id: str) -> bool:
    point = draft.state.points.get(point_id)
    if point is None:
        return False
    return point.last_fix is not None or draft.state.kept_fix_of(point_id) is not None
