"""Checks the moves of one turn against the state and the text as they are at its commit."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from drafthouse_tui.checks.citations import NO_CODE, CitationChecker
from drafthouse_tui.checks.disturbances import report_disturbances
from drafthouse_tui.checks.drafts import JudgedDraft, judge_verdict
from drafthouse_tui.checks.fixes import EditJudge, JudgedFix, judge_claims
from drafthouse_tui.checks.intake import (
    MOST_OPTIONS,
    Fault,
    MoveIntake,
    NamedPoint,
    PlacedAssumption,
    Refusal,
    answer_event,
)
from drafthouse_tui.checks.new_points import PointRaiser, can_see, carried_twin
from drafthouse_tui.checks.own_name import without_own_name
from drafthouse_tui.checks.replies import points_left_in_notes
from drafthouse_tui.checks.turn_start import PersonEdits, TurnView
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.points import objection
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Priority, Role, Status
from drafthouse_tui.protocol.moves import (
    STANCES,
    Answer,
    Assume,
    Move,
    NewPoint,
    Notes,
    Remember,
    SendSignal,
    Settle,
    Stance,
)
from drafthouse_tui.protocol.parsing.point_ids import point_ids
from drafthouse_tui.spec.document import Document, read_document

# The "#2" of "(for #2)", by which an assumption names the second new point of its own reply.
_NEW_POINT_NUMBER = re.compile(r"(?<=for )#\d+(?=\))")


class MoveChecker:
    """Adds one turn's moves to a draft under all our rules, and collects their faults.

    It is the `MovePolicy` of our own reviews: it chooses the IDs, makes the edits, proves the
    fixes, and holds the author to the points that were owed. Each checker serves one `check`.
    """

    def __init__(
        self,
        draft: Draft,
        start: TurnView,
        document_at_seq: Callable[[int], Document],
        code: CitationChecker = NO_CODE,
    ) -> None:
        self._draft = draft
        self._start = start
        self._code = code
        self._document_at_seq = document_at_seq
        self._document = read_document(draft.spec, start.document.syntax)
        self._person_edits = PersonEdits(start, self._document)
        self._owed = frozenset(start.turn.owed)
        self._taken_back = _taken_back_since(start.state, draft.state)
        """The points whose rulings were in the turn's prompt, and have been taken back."""
        self._answers: list[Answer] = []
        self._fixes: dict[str, JudgedFix] = {}
        self._drafts_judged: dict[Answer, JudgedDraft | None] = {}
        self._new_ids: dict[str, str] = {}
        """The ID that each new point will have, by its number in the reply, such as `#2`."""
        self.objections: dict[str, str] = {}
        """What the author could still mend, by ID for an answer and by title for a new point."""

    def check(self, moves: Sequence[Move]) -> list[Fault]:
        """Add the events for these moves and make their edits. Return what a repair could mend."""
        draft = self._draft
        name = draft.state.settings.spec_name
        moves = [without_own_name(move, self._document, name) for move in moves]
        self._answers = [move for move in moves if isinstance(move, Answer)]
        moves = [move for move in moves if not self._may_repeat_what_was_taken_back(move)]
        carried = self._number_new_points([move for move in moves if isinstance(move, NewPoint)])
        self._judge_fixes()
        raiser = PointRaiser(draft, self._document, self._document_at_seq)
        intake = MoveIntake(draft, raiser, policy=self, code=self._code)

        # Notes come before the points that were made of them, and assumptions after the fixes
        # that rest on them.
        intake.enter(move for move in moves if isinstance(move, Notes))
        others = [move for move in moves if not isinstance(move, Notes | Assume | SendSignal)]
        intake.enter(move for move in others if move not in carried)
        intake.enter(move for move in moves if isinstance(move, Assume))
        self._report_disturbances()
        for fault in points_left_in_notes(moves):
            intake.find_fault(fault)
        self._note_unanswered(intake)
        for answer in self._answers:
            self._pass_on_objection(answer, raiser)
        # A signal comes last, so that it asks nothing that the other moves have asked.
        intake.enter(move for move in moves if isinstance(move, SendSignal))
        self.objections = intake.objections
        return intake.faults

    def name_point(self, point: NewPoint) -> NamedPoint | Refusal:
        """Give a reviewer's point the round's next ID, and keep the dependencies that exist."""
        draft = self._draft
        if draft.role is not Role.REVIEWER:
            return Refusal("only a reviewer may raise a point")
        point_id = draft.state.next_point_id(draft.round)
        depends = []
        for name in point.depends:
            other_id = self._new_ids.get(name, name)
            exists = name in self._new_ids or can_see(draft, name)
            if exists and other_id != point_id:
                depends.append(other_id)
        return NamedPoint(point_id, replace(point, depends=tuple(depends)))

    def refuse_answer(self, answer: Answer) -> Refusal | None:
        """Refuse an answer that is illegal, or that a person's action has left out of date."""
        point_id = answer.point_id
        if point_id not in self._start.state.points:
            return Refusal(f"there is no point {point_id}")
        if point_id in self._taken_back:
            status = self._draft.state.points[point_id].status
            return Refusal(
                f"a person took back their decision on {point_id} during this turn",
                ask_again=status.waits_for is self._draft.role,
                keeps_words=False,
            )
        if self._is_overtaken(point_id):
            return Refusal(f"a person changed {point_id} during this turn")
        if section := self._person_edits.section_under(answer):
            reason = (
                f'a person edited "{section}" during this turn, '
                f"so {point_id} will be asked about again"
            )
            return Refusal(reason, ask_again=True)
        if problem := self._why_illegal(answer):
            return Refusal(problem, is_fault=point_id in self._owed)
        if (found := self._judged_draft(answer)) and found.fault:
            return Refusal(found.fault, is_fault=True)
        return None

    def judge_fix(self, answer: Answer) -> JudgedFix | JudgedDraft | None:
        """Return what was found when the turn's fixes were judged together, or about its draft."""
        return self._fixes.get(answer.point_id) or self._judged_draft(answer)

    def place_assumption(self, text: str) -> PlacedAssumption:
        """Attach an assumption to the points that it names, or else to the turn's only fix."""
        about = [point_id for point_id in point_ids(text) if can_see(self._draft, point_id)]
        numbers = _NEW_POINT_NUMBER.findall(text)
        new_ids = [self._new_ids[number] for number in numbers if number in self._new_ids]
        about += [point_id for point_id in new_ids if point_id in self._draft.state.points]
        if len(new_ids) == len(numbers):
            text = _NEW_POINT_NUMBER.sub(lambda number: self._new_ids[number[0]], text)
        if not about and len(self._fixes) == 1:
            about = list(self._fixes)
        return PlacedAssumption(text, tuple(dict.fromkeys(about)))

    def ask_for_decision(self, description: str, raiser: PointRaiser) -> None:
        """Put a signal's question to the person, or with none say that the agent gave none."""
        draft = self._draft
        escalated = [each.point_id for each in self._answers if each.stance is Stance.ESCALATED]
        if description:
            raiser.ask_person(description, self._start.state, beside=escalated)
            return
        # With no words of its own, the signal can only mean a question that has been put already.
        waiting = [*draft.state.needing_person, *self._start.state.needing_person]
        if escalated or any(draft.seat in (None, point.seat) for point in waiting):
            return
        # No ruling may close this one, since two such signals need not mean the same.
        question = f"The {draft.role} asks for a decision, and does not say which"
        raiser.flag_question(draft.state.next_point_id(draft.round), question)

    def _number_new_points(self, points: Sequence[NewPoint]) -> list[NewPoint]:
        """Work out the ID of each, and return those that only restate a point carried over."""
        state = self._draft.state
        restated: list[NewPoint] = []
        for index, point in enumerate(points):
            point_id = carried_twin(point, state)
            if point_id:
                restated.append(point)
            else:
                point_id = state.next_point_id(self._draft.round, skip=index - len(restated))
            self._new_ids[f"#{index + 1}"] = point_id
        return restated

    def _judge_fixes(self) -> None:
        """Judge every fix, and make the edits that are kept.

        Those with edits go first, so that a fix with none can rest on an edit that comes after it.
        """
        claimed = [each for each in self._answers if each.stance and each.stance.takes_edits]
        allowed = [answer for answer in claimed if self.refuse_answer(answer) is None]
        judge = EditJudge(self._draft, self._document)
        for answer in allowed:
            if answer.edits or answer.flaw:
                self._fixes[answer.point_id] = judge.judge(answer)
        self._document = judge.document
        self._draft.spec = judge.document.text
        for answer in allowed:
            point = judge.state.points[answer.point_id]
            needs_proof = bool(answer.evidence) or answer.stance is Stance.FIXED or point.ruled_fix
            if needs_proof and point.id not in self._fixes:
                since = [fix for fix in judge.state.kept_fixes if fix.seq > point.baseline_seq]
                baseline = self._document_at_seq(point.baseline_seq)
                self._fixes[point.id] = judge_claims(
                    answer.evidence, baseline, self._document, since
                )

    def _judged_draft(self, answer: Answer) -> JudgedDraft | None:
        """Judge a verdict against the draft that its author was shown, if the turn is a recheck."""
        start = self._start
        if start.turn.checks_draft and answer not in self._drafts_judged:
            found = judge_verdict(answer, start.state, start.document, self._document_at_seq)
            self._drafts_judged[answer] = found
        return self._drafts_judged.get(answer)

    def _is_overtaken(self, point_id: str) -> bool:
        """Say whether a person changed a point while the turn ran.

        A point also counts once its answer has been set aside because they edited its text.
        """
        if point_id in self._taken_back:
            return True
        point = self._draft.state.points.get(point_id)
        return point is not None and point.person_seq > self._start.state.seq

    def _may_repeat_what_was_taken_back(self, move: Move) -> bool:
        """Say whether a remark could carry a ruling that no longer stands into later prompts."""
        if not self._taken_back:
            return False
        match move:
            case Remember():
                return True
            case Settle():
                return move.from_point is None or move.from_point in self._taken_back
            case Assume():
                # One that names no point is about what the turn answered.
                about = point_ids(move.text) or [answer.point_id for answer in self._answers]
                return bool(about) and self._taken_back.issuperset(about)
            case _:
                return False

    def _why_illegal(self, answer: Answer) -> str | None:
        """Return why the rules do not let this author give this answer, or None if they do."""
        role = self._draft.role
        point_id = answer.point_id
        stance = answer.stance
        allowed = ", ".join(STANCES[role])
        if stance is None:
            return (
                f"the answer to {point_id} has no clear verdict; it needs one of {allowed}, alone"
            )
        if stance not in STANCES[role]:
            return f"the {role} cannot answer {point_id} with {stance}, only with {allowed}"
        event = answer_event(self._draft, answer, stance)
        point = self._draft.state.points[point_id]
        return objection(point, event, in_recheck=self._start.turn.checks_draft)

    def _report_disturbances(self) -> None:
        for point_id, fix in self._fixes.items():
            kept = self._draft.state.kept_fix_of(point_id)
            if kept and fix.disturbances:
                report_disturbances(self._draft, kept, fix.disturbances)

    def _note_unanswered(self, intake: MoveIntake) -> None:
        answered = {answer.point_id for answer in self._answers}
        for point_id in self._start.turn.owed:
            if point_id not in answered and not self._is_overtaken(point_id):
                fault = Fault("it was owed an answer, and got none", point_id)
                intake.find_fault(fault, warning=f"{point_id} got no answer, and keeps waiting")

    def _pass_on_objection(self, answer: Answer, raiser: PointRaiser) -> None:
        """Put to the person an objection that would otherwise go unheard.

        That is one whose point is unknown, is closed, or is less urgent than the objection.
        """
        if not answer.words or self._is_overtaken(answer.point_id):
            return
        seen = self._start.state
        options = answer.options[:MOST_OPTIONS]
        point = seen.points.get(answer.point_id)
        if point is None or not can_see(self._draft, point.id):
            if answer.stance is Stance.ESCALATED:
                raiser.ask_person(answer.words, seen, options=options, ask=answer.ask)
        elif _goes_unheard(answer, point, self._draft.role):
            question = f"About {point.id}: {answer.words}"
            priority = _gravest(answer, point)
            raiser.ask_person(question, seen, priority=priority, options=options, ask=answer.ask)


def _taken_back_since(seen: State, now: State) -> frozenset[str]:
    """Return the points with a ruling that stood in one state, and is taken back in a later one."""
    standing = {given.event.seq for given in now.revocable}
    rulings = [given.event for given in seen.revocable if isinstance(given.event, ev.Ruling)]
    return frozenset(ruling.id for ruling in rulings if ruling.seq not in standing)


def _goes_unheard(answer: Answer, point: Point, role: Role) -> bool:
    """Say whether an answer objects to something that its point can no longer carry."""
    escalates = answer.stance is Stance.ESCALATED
    contests = answer.stance is Stance.CONTESTED
    if point.status is Status.RESOLVED:
        return escalates or (contests and role is Role.REVIEWER)
    if point.status is Status.ACCEPTED:
        return escalates
    # A point that a person has closed stays closed, whatever an agent says.
    if point.status.finished:
        return False
    return (escalates or contests) and _gravest(answer, point) is not point.priority


def _gravest(answer: Answer, point: Point) -> Priority:
    """Return the point's priority, or the one in the answer's text if that is higher."""
    if answer.priority and answer.priority.rank > point.priority.rank:
        return answer.priority
    return point.priority
