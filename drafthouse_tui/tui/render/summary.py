"""The pieces of the Summary pane: how the review stands, and each point with its thread."""

from collections.abc import Callable, Hashable
from enum import Enum, auto

from drafthouse_tui.debate.events import Qualified
from drafthouse_tui.debate.outcome import model_notice, standing
from drafthouse_tui.debate.state import Entry, Point, Question, State
from drafthouse_tui.debate.turn_order import budget_stop, next_turn
from drafthouse_tui.debate.vocabulary import Outcome, Role, Status
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui.point_filter import PointFilter
from drafthouse_tui.tui.render.entries import SHORT_PRIORITY, entry_details, entry_words, speaker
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
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.views.wording import (
    FLAG_REASONS,
    GIVEN_UP,
    GLYPHS,
    RECEPTIONS,
    choice_words,
    describe,
    earlier_ruling_words,
    finders_words,
    outdated_words,
)

OUTCOME_NAMES = {
    Outcome.INCOMPLETE: "incomplete",
    Outcome.NEEDS_HUMAN: "needs your decision",
    Outcome.UNRESOLVED: "unresolved",
    Outcome.CLEAN: "clean",
}
_OUTCOME_TONES = {Outcome.CLEAN: "good", Outcome.UNRESOLVED: "bad"}


class Detail(Enum):
    FOLDED = auto()
    BRIEF = auto()
    """A line for each entry."""
    WHOLE = auto()


class ThreadPiece(Piece):
    __slots__ = ("detail", "owner", "state")

    def __init__(self, owner: Point | Question, detail: Detail, state: State) -> None:
        self.owner = owner
        self.detail = detail
        self.state = state

    # The fold keeps an unchanged point as the same object, which spares comparing whole threads.
    def __hash__(self) -> int:
        return id(self.owner)

    def __eq__(self, other: object) -> bool:
        same = (
            isinstance(other, ThreadPiece)
            and other.owner is self.owner
            and other.detail is self.detail
        )
        return (
            same and isinstance(other, ThreadPiece) and other.state.settings is self.state.settings
        )

    @property
    def key(self) -> Hashable:
        return self.owner.id

    @property
    def subject(self) -> str:
        return self.owner.id

    def plain(self) -> str:
        owner = self.owner
        about = (
            [owner.title, *(note.text for note in owner.assumptions)]
            if isinstance(owner, Point)
            else []
        )
        return " ".join([owner.id, *about, *map(entry_words, owner.thread)])

    def render(self, width: int, palette: Palette) -> list[Row]:
        owner = self.owner
        inner = width - 2
        headline = (
            point_headline(owner, width, palette)
            if isinstance(owner, Point)
            else _question_headline(owner, width, palette)
        )
        if self.detail is Detail.FOLDED:
            return headline
        rows = (
            note_rows(
                owner, self.state, inner, palette, most=2 if self.detail is Detail.BRIEF else None
            )
            if isinstance(owner, Point)
            else []
        )
        rows += [row for entry in owner.thread for row in self._entry_rows(entry, inner, palette)]
        return [[], *headline, *indented(rows)]

    def _entry_rows(self, entry: Entry, width: int, palette: Palette) -> list[Row]:
        role = entry.event.role
        wording = describe(entry)
        lead = styled((f"{speaker(role):12}", palette.role(role)), wording.verb)
        if self.detail is Detail.WHOLE:
            lead.append_text(styled((f"  round {entry.event.round}", palette.muted)))
            return wrapped(lead, width) + indented(
                entry_details(entry, width - 2, palette, with_edits=False)
            )
        lead.append_text(
            styled((f"  {one_line((entry.warning or wording.body)[: width * 3])}", palette.muted))
        )
        return [one_row(lead, width)]


def note_rows(
    point: Point, state: State, width: int, palette: Palette, *, most: int | None = None
) -> list[Row]:
    """What someone who reads only the headline would miss."""
    notes = (
        [(f"Flagged: {FLAG_REASONS[point.flag_cause]}.", palette.warning)]
        if point.flag_cause
        else []
    )
    notes += [(GIVEN_UP, palette.warning)] * state.was_given_up(point)
    if finders := finders_words(point, state):
        notes.append((finders, palette.role(Role.REVIEWER) if point.duplicates else palette.muted))
    if not point.raised.grounded:
        notes.append(("Its quote was not in the spec.", palette.warning))
    # That a point's own fix changed its quote is no news.
    if point.outdated and point.outdated.by != point.id:
        notes.append((f"Outdated. {outdated_words(point)}", palette.muted))
    if isinstance(point.last_fix, Qualified):
        notes.append((f"Qualified: {one_line(point.last_fix.rationale)}", palette.code))
    if earlier := earlier_ruling_words(point):
        notes.append((one_line(earlier), palette.warning))
    for choice in point.choices:
        notes.append(
            (one_line(choice_words(choice)), palette.muted if choice.confirmed else palette.code)
        )
    notes += [(f"Assumes: {one_line(text)}", palette.code) for text in point.other_assumptions]
    return [row for note in notes for row in wrapped(styled(note), width, most=most)]


def _question_headline(question: Question, width: int, palette: Palette) -> list[Row]:
    style = palette.role(Role.PERSON) + palette.bold
    standing = RECEPTIONS[question.answer.outcome] if question.answer else "no answer yet"
    note = f" · {standing}" + (f", now {question.became}" if question.became else "")
    text = styled(
        (f"{question.id} ", style),
        one_line(question.asked.text, 120),
        (note, palette.role(Role.REVIEWER)),
    )
    return hanging(styled(("? ", style)), text, width)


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
        return [
            Caption("No result yet", bold=True),
            Caption(f"Round {turn.round}: {state.settings.name_of(turn.role, turn.seat)} is due."),
        ]
    result = standing(state)
    tone = _OUTCOME_TONES.get(result.outcome, "warning")
    return [
        Caption(OUTCOME_NAMES[result.outcome].capitalize(), tone, bold=True),
        Caption(result.reason),
    ]


def summary_pieces(
    state: State, wanted: PointFilter, detail_of: Callable[[str, bool], Detail]
) -> list[Piece]:
    """`detail_of` is given a thread's ID, and whether it is too minor to need reading."""
    pieces = _standing_pieces(state)
    groups = wanted.groups(state)
    if notice := model_notice(state):
        pieces.append(Caption(notice, "warning"))
    if state.converged:
        pieces.append(Caption(f"The judge ended the debate as converged: {state.converged.reason}"))
    if str(wanted):
        shown = sum(len(points) for _, points in groups)
        pieces.append(
            Caption(
                f"Filter: {wanted}. It shows {shown} of {count(len(state.points), 'point')}.",
                "primary",
            )
        )
    pieces += [Caption(f"For the next turn: {note.text}", "warning") for note in state.notes]
    for heading, points in groups:
        tone = (
            "warning"
            if points[0].status is Status.FLAGGED and not state.is_minor(points[0])
            else "muted"
        )
        pieces.append(Caption(f"{heading.upper()} · {len(points)}", tone, bold=True, gap=True))
        for point in points:
            is_minor = state.is_minor(point) and not point.unconfirmed_choices
            pieces.append(ThreadPiece(point, detail_of(point.id, is_minor), state))
    if state.questions:
        pieces.append(Caption(f"YOUR QUESTIONS · {len(state.questions)}", bold=True, gap=True))
        pieces += [
            ThreadPiece(question, detail_of(name, False), state)
            for name, question in state.questions.items()
        ]
    notes = {
        "SETTLED": [decision.text for decision in state.settled],
        "ASSUMPTIONS": [
            assumption.text for assumption in state.assumptions if not assumption.about
        ],
        "WARNINGS": list(state.warnings),
    }
    for heading, texts in notes.items():
        if texts:
            pieces.append(
                Caption(
                    heading, "warning" if heading == "WARNINGS" else "muted", bold=True, gap=True
                )
            )
            pieces += [Caption(f"• {text}", "plain") for text in texts]
    return pieces
