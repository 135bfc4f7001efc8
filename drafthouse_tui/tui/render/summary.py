"""Makes the pieces of the Summary pane: how the review stands, and each point with its thread."""

from collections.abc import Callable, Hashable, Sequence
from enum import Enum, auto

from rich.style import Style

from drafthouse_tui.debate.outcome import model_notice, standing
from drafthouse_tui.debate.state import Entry, Point, Question, State
from drafthouse_tui.debate.turn_order import budget_stop, next_turn
from drafthouse_tui.debate.vocabulary import Outcome, Role, Status
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui.point_filter import PointFilter
from drafthouse_tui.tui.render.details import entry_details
from drafthouse_tui.tui.render.entries import INDENT, SHORT_PRIORITY
from drafthouse_tui.tui.render.rows import (
    Caption,
    Piece,
    Row,
    hanging,
    indented,
    one_row,
    styled,
    wrapped,
)
from drafthouse_tui.tui.themes import Palette, Tone
from drafthouse_tui.views.entries import describe, searchable_text
from drafthouse_tui.views.groups import PointGroup
from drafthouse_tui.views.remarks import RemarkKind, pane_remarks
from drafthouse_tui.views.terms import GLYPHS, RECEPTIONS, speaker

OUTCOME_NAMES = {
    Outcome.INCOMPLETE: "incomplete",
    Outcome.NEEDS_HUMAN: "needs your decision",
    Outcome.UNRESOLVED: "unresolved",
    Outcome.CLEAN: "clean",
}
_OUTCOME_TONES = {Outcome.CLEAN: Tone.GOOD, Outcome.UNRESOLVED: Tone.BAD}
_SPEAKER_WIDTH = 12
_ROWS_OF_A_BRIEF_REMARK = 2
_LONGEST_QUESTION = 120
# A long text is cut to this many rows' worth before it is tidied to fit in one row.
_ROWS_OF_TEXT_TIDIED = 3


class Detail(Enum):
    """Says how much of a thread is shown."""

    FOLDED = auto()
    """Only the headline."""
    BRIEF = auto()
    """A line for each entry."""
    WHOLE = auto()


class ThreadPiece(Piece):
    """Shows a point or a question with its thread.

    One is made for every point at every step, so it does no work until it is drawn. The fold keeps
    an unchanged point as the same object, which spares comparing whole threads.
    """

    __slots__ = ("detail", "owner", "state")

    def __init__(self, owner: Point | Question, detail: Detail, state: State) -> None:
        self.owner = owner
        self.detail = detail
        self.state = state

    def __hash__(self) -> int:
        return id(self.owner)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, ThreadPiece)
            and other.owner is self.owner
            and other.detail is self.detail
            and other.state.settings is self.state.settings
        )

    @property
    def key(self) -> Hashable:
        """Return the thread's ID, so that a view keeps its place as the thread grows."""
        return self.owner.id

    @property
    def subject(self) -> str:
        """Return the ID of the point or question that a click selects."""
        return self.owner.id

    def plain(self) -> str:
        """Return the words of the whole thread, however little of it is shown, for a search."""
        owner = self.owner
        words = [owner.id]
        if isinstance(owner, Point):
            words.append(owner.title)
            words += [assumption.text for assumption in owner.assumptions]
        words += [searchable_text(entry) for entry in owner.thread]
        return " ".join(words)

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return the headline and, unless it is folded, the remarks and entries under it."""
        owner = self.owner
        if isinstance(owner, Point):
            headline = point_headline(owner, width, palette)
        else:
            headline = _question_headline(owner, width, palette)
        if self.detail is Detail.FOLDED:
            return headline
        rows = []
        if isinstance(owner, Point):
            rows += self._remark_rows(owner, width - INDENT, palette)
        for entry in owner.thread:
            rows += self._entry_rows(entry, width - INDENT, palette)
        return [[], *headline, *indented(rows, INDENT)]

    def _remark_rows(self, point: Point, width: int, palette: Palette) -> list[Row]:
        most = _ROWS_OF_A_BRIEF_REMARK if self.detail is Detail.BRIEF else None
        rows = []
        for remark in pane_remarks(point, self.state):
            words = remark.prefix + one_line(remark.text)
            rows += wrapped(styled((words, _remark_style(remark.kind, palette))), width, most=most)
        return rows

    def _entry_rows(self, entry: Entry, width: int, palette: Palette) -> list[Row]:
        role = entry.event.role
        wording = describe(entry)
        line = styled((speaker(role).ljust(_SPEAKER_WIDTH), palette.role(role)), wording.verb)
        if self.detail is Detail.WHOLE:
            line.append_text(styled((f"  round {entry.event.round}", palette.muted)))
            details = entry_details(entry, width - INDENT, palette, with_edits=False)
            return wrapped(line, width) + indented(details, INDENT)
        said = entry.warning or wording.body
        opening = one_line(said[: width * _ROWS_OF_TEXT_TIDIED])
        line.append_text(styled((f"  {opening}", palette.muted)))
        return [one_row(line, width)]


def _remark_style(kind: RemarkKind, palette: Palette) -> Style:
    match kind:
        case RemarkKind.FLAGGED | RemarkKind.GIVEN_UP:
            return palette.warning
        case RemarkKind.NOT_GROUNDED | RemarkKind.EARLIER_RULING:
            return palette.warning
        case RemarkKind.QUALIFIED | RemarkKind.CHOICE | RemarkKind.ASSUMPTION:
            return palette.code
        case RemarkKind.FOUND_BY_SEVERAL:
            return palette.role(Role.REVIEWER)
        case RemarkKind.FOUND_ALONE | RemarkKind.OUTDATED | RemarkKind.CONFIRMED_CHOICE:
            return palette.muted


def point_headline(point: Point, width: int, palette: Palette) -> list[Row]:
    """Return a point's glyph, ID, priority, title and status, wrapped to the width."""
    style = palette.status(point.status)
    title_style = palette.plain if point.status.finished else palette.bold
    status = "" if point.status is Status.FLAGGED else f" · {point.status}"
    text = styled(
        (f"{point.id} ", style + palette.bold),
        (SHORT_PRIORITY[point.priority], palette.priority(point.priority)),
        (f" {one_line(point.title)}", title_style),
        (status, style),
    )
    return hanging(styled((f"{GLYPHS[point.status]} ", style + palette.bold)), text, width)


def _question_headline(question: Question, width: int, palette: Palette) -> list[Row]:
    style = palette.role(Role.PERSON) + palette.bold
    outcome = RECEPTIONS[question.answer.outcome] if question.answer else "no answer yet"
    if question.became:
        outcome += f", now {question.became}"
    text = styled(
        (f"{question.id} ", style),
        one_line(question.asked.text, _LONGEST_QUESTION),
        (f" · {outcome}", palette.role(Role.REVIEWER)),
    )
    return hanging(styled(("? ", style)), text, width)


def summary_pieces(
    state: State, wanted: PointFilter, detail_of: Callable[[str, bool], Detail]
) -> list[Piece]:
    """Return everything that the Summary pane shows of a state, from top to bottom.

    `detail_of` is given a thread's ID, and whether the thread is too minor to need reading.
    """
    pieces = _standing_pieces(state)
    groups = wanted.groups(state)
    if notice := model_notice(state):
        pieces.append(Caption(notice, Tone.WARNING))
    if state.converged:
        pieces.append(Caption(f"The judge ended the debate as converged: {state.converged.reason}"))
    if wanted.is_active:
        shown = sum(len(points) for _, points in groups)
        total = count(len(state.points), "point")
        pieces.append(Caption(f"Filter: {wanted}. It shows {shown} of {total}.", Tone.PRIMARY))
    pieces += [Caption(f"For the next turn: {note.text}", Tone.WARNING) for note in state.notes]

    for group, points in groups:
        tone = Tone.WARNING if group is PointGroup.NEEDS_YOU else Tone.MUTED
        pieces.append(Caption(f"{group.upper()} · {len(points)}", tone, bold=True, gap=True))
        for point in points:
            is_minor = state.is_minor(point) and not point.unconfirmed_choices
            pieces.append(ThreadPiece(point, detail_of(point.id, is_minor), state))
    if state.questions:
        pieces.append(Caption(f"YOUR QUESTIONS · {len(state.questions)}", bold=True, gap=True))
        for question in state.questions.values():
            pieces.append(ThreadPiece(question, detail_of(question.id, False), state))

    pieces += _list_pieces("SETTLED", [decision.text for decision in state.settled])
    # An assumption about a point is shown with that point.
    general = [assumption.text for assumption in state.assumptions if not assumption.about]
    pieces += _list_pieces("ASSUMPTIONS", general)
    pieces += _list_pieces("WARNINGS", state.warnings, is_warning=True)
    return pieces


def _standing_pieces(state: State) -> list[Piece]:
    """Return the outcome and its reason or, while the review can go on, whose turn is due."""
    turn = next_turn(state)
    if turn and state.breakdown is None and not budget_stop(state):
        name = state.settings.name_of(turn.role, turn.seat)
        return [Caption("No result yet", bold=True), Caption(f"Round {turn.round}: {name} is due.")]
    result = standing(state)
    tone = _OUTCOME_TONES.get(result.outcome, Tone.WARNING)
    outcome = OUTCOME_NAMES[result.outcome].capitalize()
    return [Caption(outcome, tone, bold=True), Caption(result.reason)]


def _list_pieces(heading: str, texts: Sequence[str], *, is_warning: bool = False) -> list[Piece]:
    """Return a heading and a bullet for each text, or nothing if there are no texts."""
    if not texts:
        return []
    bullets = [Caption(f"• {text}", Tone.PLAIN) for text in texts]
    tone = Tone.WARNING if is_warning else Tone.MUTED
    return [Caption(heading, tone, bold=True, gap=True), *bullets]
