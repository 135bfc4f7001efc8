"""Says how the design-review tool's moves differ from ours when they enter a review."""

from collections.abc import Callable
from dataclasses import replace

from drafthouse_tui.checks.fixes import JudgedFix, judge_claims
from drafthouse_tui.checks.intake import NamedPoint, PlacedAssumption, TrustedFix
from drafthouse_tui.checks.new_points import PointRaiser
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.interop.workspace.turns import ForeignTurn, location_of
from drafthouse_tui.protocol.moves import Answer, Move, NewPoint, Stance
from drafthouse_tui.protocol.parsing.point_ids import point_ids
from drafthouse_tui.spec.document import Document

_NOT_CHECKED = (
    "Evidence not checked: the spec's git history is not here, "
    "so each fix rests on the other tool's word."
)


def moves_of(turn: ForeignTurn) -> list[Move]:
    """Return a turn's moves, its points first, without the parts that the tool does not have.

    Our parser reads its Markdown, and may find in it a field that means nothing to that tool.
    """
    moves: list[Move] = []
    for point in turn.points.values():
        moves.append(replace(point, scope=None, quotes=(), flaw=None))
    for move in turn.moves:
        if isinstance(move, Answer):
            stance = Stance.FIXED if move.stance is Stance.QUALIFIED else move.stance
            claims = tuple(location_of(claim) for claim in move.evidence)
            moves.append(Answer(move.point_id, stance, body=move.body, evidence=claims))
        else:
            moves.append(move)
    return moves


class WorkspacePolicy:
    """Serves as the `MovePolicy` for the moves that `moves_of` gives for one turn.

    The turn is over and cannot be repaired. Its IDs are given, and its edits are in git, if at all.
    """

    def __init__(
        self,
        draft: Draft,
        turn: ForeignTurn,
        after: Document | None,
        document_at_seq: Callable[[int], Document],
    ) -> None:
        """`after` is the spec after the turn, or None if its history is not at hand."""
        self._draft = draft
        self._ids = iter(turn.points)
        self._after = after
        self._document_at_seq = document_at_seq

    def name_point(self, point: NewPoint) -> NamedPoint:
        """Give the next point the ID that the tool gave it."""
        return NamedPoint(next(self._ids), point)

    def refuse_answer(self, answer: Answer) -> None:
        """Refuse nothing. An illegal answer is shown as it was given, with the fold's warning."""

    def judge_fix(self, answer: Answer) -> JudgedFix | TrustedFix | None:
        """Check the sections that a fix cites, or without their history take the tool's word."""
        if answer.stance is not Stance.FIXED:
            return None
        point = self._draft.state.points.get(answer.point_id)
        if self._after and point:
            baseline = self._document_at_seq(point.baseline_seq)
            return judge_claims(answer.evidence, baseline, self._after, fixes_since=())
        warning = (
            f"the fix for {answer.point_id} was not checked, "
            "since the spec's git history is not here"
        )
        claims = answer.evidence or ("none given",)
        return TrustedFix(claims=claims, warning=warning, caveat=_NOT_CHECKED)

    def place_assumption(self, text: str) -> PlacedAssumption:
        """Leave an assumption general, since the tool ties none to a point."""
        return PlacedAssumption(text)

    def ask_for_decision(self, description: str, raiser: PointRaiser) -> None:
        """Flag the question as number 00 of its round, an ID that the tool never gives."""
        draft = self._draft
        already_flagged = {point.id for point in draft.state.waiting_for(Role.PERSON)}
        if description:
            already_flagged.intersection_update(point_ids(description))
        if already_flagged:
            return
        point_id = f"R{draft.round}-00"
        question = description or "A decision is needed"
        if point_id in draft.state.points:
            draft.add(ev.QuestionAdded(**draft.stamp(), id=point_id, text=question))
        else:
            raiser.flag_question(point_id, question)
