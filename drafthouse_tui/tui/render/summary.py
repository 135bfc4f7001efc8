"""The pieces of the Summary pane: how the review stands, and each point with its thread."""

from collections.abc import Hashable
from dataclasses import dataclass

from drafthouse_tui.debate.routing import budget_stop, model_notice, next_turn, standing
from drafthouse_tui.debate.state import Entry, Point, State
from drafthouse_tui.debate.vocabulary import Outcome, Status
from drafthouse_tui.debate.wording import FLAG_REASONS, GLYPHS, describe, grouped_points
from drafthouse_tui.spec.text import one_line
from drafthouse_tui.tui.render.entries import SHORT_PRIORITY, entry_details, speaker
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, hanging, indented, styled, wrapped
from drafthouse_tui.tui.themes import Palette

OUTCOME_NAMES = {
    Outcome.INCOMPLETE: "incomplete",
    Outcome.NEEDS_HUMAN: "needs your decision",
    Outcome.UNRESOLVED: "unresolved",
    Outcome.CLEAN: "clean",
}
_OUTCOME_TONES = {Outcome.CLEAN: "good", Outcome.UNRESOLVED: "bad"}


@dataclass(frozen=True, eq=False)
class PointPiece:
    """A line for each entry of the thread, or, when it is the selected point, the entries whole."""

    point: Point
    expanded: bool

    # The fold keeps an unchanged point as the same object, which spares comparing whole threads.
    def __hash__(self) -> int:
        return hash((id(self.point), self.expanded))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PointPiece) and other.point is self.point and other.expanded == self.expanded

    @property
    def key(self) -> Hashable:
        return self.point.id

    @property
    def point_id(self) -> str:
        return self.point.id

    def render(self, width: int, palette: Palette) -> list[Row]:
        point, inner = self.point, width - 2
        notes = [(f"Flagged: {FLAG_REASONS[point.flag_cause]}.", palette.warning)] if point.flag_cause else []
        if not point.raised.grounded:
            notes.append(("Its quote was not in the spec.", palette.warning))
        if point.quote_edited_by and self.expanded:
            notes.append((f"Quoted text since edited by {point.quote_edited_by}.", palette.muted))
        rows = [row for note in notes for row in wrapped(styled(note), inner)]
        rows += [row for entry in point.thread for row in self._entry_rows(entry, inner, palette)]
        return [[], *point_headline(point, width, palette), *indented(rows)]

    def _entry_rows(self, entry: Entry, width: int, palette: Palette) -> list[Row]:
        role, wording = entry.event.role, describe(entry)
        lead = styled((f"{speaker(role):12}", palette.role(role)), wording.verb)
        if self.expanded:
            lead.append_text(styled((f"  round {entry.event.round}", palette.muted)))
            return wrapped(lead, width) + indented(entry_details(entry, width - 2, palette, with_edits=False))
        lead.append_text(styled((f"  {one_line(entry.warning or wording.body, width * 2)}", palette.muted)))
        lead.truncate(width, overflow="ellipsis")
        return wrapped(lead, width, most=1)


def point_headline(point: Point, width: int, palette: Palette) -> list[Row]:
    style = palette.status(point.status)
    text = styled(
        (f"{point.id} ", style + palette.bold),
        (SHORT_PRIORITY[point.priority], palette.priority(point.priority)),
        (f" {one_line(point.title)}", palette.plain if point.status.finished else palette.bold),
        ("" if point.status is Status.FLAGGED else f" · {point.status}", style),
    )
    return hanging(styled((f"{GLYPHS[point.status]} ", style + palette.bold)), text, width)


def _standing_pieces(state: State) -> list[Piece]:
    if (turn := next_turn(state)) and state.breakdown is None and not budget_stop(state):
        return [Caption("No result yet", bold=True), Caption(f"It is the {turn.role}'s turn in round {turn.round}.")]
    result = standing(state)
    tone = _OUTCOME_TONES.get(result.outcome, "warning")
    return [Caption(OUTCOME_NAMES[result.outcome].capitalize(), tone, bold=True), Caption(result.reason)]


def summary_pieces(state: State, selected: str | None) -> list[Piece]:
    pieces = _standing_pieces(state)
    if notice := model_notice(state):
        pieces.append(Caption(notice, "warning"))
    for heading, points in grouped_points(state):
        tone = "warning" if points[0].status is Status.FLAGGED else "muted"
        pieces.append(Caption(f"{heading.upper()} · {len(points)}", tone, bold=True, gap=True))
        pieces += [PointPiece(point, point.id == selected) for point in points]
    notes = {
        "SETTLED": [decision.text for decision in state.settled],
        "ASSUMPTIONS": [assumption.text for assumption in state.assumptions],
        "WARNINGS": list(state.warnings),
    }
    for heading, texts in notes.items():
        if texts:
            pieces.append(Caption(heading, "warning" if heading == "WARNINGS" else "muted", bold=True, gap=True))
            pieces += [Caption(f"• {text}", "plain") for text in texts]
    return pieces
