"""What a person needs in order to decide a point: the options, the passage, and both sides' last words."""

from dataclasses import dataclass, replace

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.marks import passages
from drafthouse_tui.debate.state import Entry, Point, State
from drafthouse_tui.debate.vocabulary import FlagCause
from drafthouse_tui.spec.blocks import BlockKind
from drafthouse_tui.spec.diff import hunks_of
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.render.diffs import HunkPiece
from drafthouse_tui.tui.render.entries import entry_details, speaker, speech_rows
from drafthouse_tui.tui.render.pages import Pages
from drafthouse_tui.tui.render.rows import (
    Caption,
    Piece,
    Row,
    hanging,
    highlighted_row,
    styled,
    wrapped,
)
from drafthouse_tui.tui.render.spec import SpecPiece
from drafthouse_tui.tui.render.summary import point_headline
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.views.wording import (
    FLAG_REASONS,
    choice_words,
    describe,
    earlier_ruling_words,
    finders_words,
    outdated_words,
)

_PASSAGES_SHOWN = 4
_EXCERPT_ROWS = 8


@dataclass(frozen=True, eq=False)
class _Question(Piece):
    """It and the options come first, so that a small screen needs no scrolling to rule."""

    point: Point

    def render(self, width: int, palette: Palette) -> list[Row]:
        point = self.point
        rows = point_headline(point, width, palette)
        if point.flag_cause and point.flag_cause is not FlagCause.ESCALATED:
            rows += wrapped(
                styled((f"  Flagged: {FLAG_REASONS[point.flag_cause]}.", palette.muted)), width
            )
        return rows


@dataclass(frozen=True)
class _Option(Piece):
    number: int
    text: str
    is_recommended: bool

    @property
    def subject(self) -> str:
        return f"option_{self.number}"

    def render(self, width: int, palette: Palette) -> list[Row]:
        text = styled(one_line(self.text), (" (recommended)" * self.is_recommended, palette.muted))
        return [[]] * (self.number == 1) + hanging(
            styled((f" {self.number} ", palette.alert), " "), text, width
        )


@dataclass(frozen=True)
class _Excerpt(Piece):
    """Of a long block, only the rows around the passage, so that the agents' words stay in sight."""

    block: SpecPiece

    def render(self, width: int, palette: Palette) -> list[Row]:
        rows = self.block.render(width, palette)
        start = max(0, min(highlighted_row(rows, palette) - 2, len(rows) - _EXCERPT_ROWS))
        cut = wrapped(styled(("⋮", palette.muted)), width)
        return (
            cut * (start > 0)
            + rows[start : start + _EXCERPT_ROWS]
            + cut * (start + _EXCERPT_ROWS < len(rows))
        )


@dataclass(frozen=True, eq=False)
class _LastWords(Piece):
    entry: Entry

    def render(self, width: int, palette: Palette) -> list[Row]:
        event = self.entry.event
        wording = describe(self.entry)
        name = (speaker(event.role).title(), palette.role(event.role) + palette.bold)
        heading = styled(name, (f"  {wording.verb}, round {event.round}", palette.muted))
        # The options and the quoted passage are on show already.
        brief = isinstance(event, ev.Raised | ev.Escalated) and wording.body
        body = (
            speech_rows(wording.body, width, palette)
            if brief
            else entry_details(self.entry, width, palette)
        )
        return [[], *wrapped(heading, width), *body]


def decision_pieces(point: Point, state: State, document: Document) -> list[Piece]:
    advice = [_LastWords(entry) for entry in point.thread if entry.event is point.advice]
    options = [
        _Option(n, text, n == 1 < len(point.options)) for n, text in enumerate(point.options, 1)
    ]
    pieces: list[Piece] = [_Question(point), *options, *advice]
    if earlier := earlier_ruling_words(point):
        pieces.append(Caption(earlier, "warning", gap=True))
    pieces += [Caption(choice_words(choice), "code", gap=True) for choice in point.choices]
    pieces += passage_pieces(document, passages(state.marks, point.id))
    if point.duplicates:
        pieces.append(
            Caption(f"{finders_words(point, state)} Each is ruled on separately.", gap=True)
        )
    if outdated := outdated_words(point):
        pieces.append(Caption(outdated, gap=True))
    if not point.raised.grounded:
        pieces.append(Caption("Its quote was not in the spec.", "warning", gap=True))
    added = [entry for entry in point.thread if isinstance(entry.event, ev.QuestionAdded)]
    spoken = {
        entry.event.role: entry
        for entry in point.thread
        if not entry.warning
        and describe(entry).body
        and entry.event is not point.advice
        and entry not in added
    }
    pieces += [
        _LastWords(entry)
        for entry in sorted([*spoken.values(), *added], key=lambda entry: entry.event.seq)
    ]
    assumed = [note for note in point.assumptions if note.text in point.other_assumptions]
    return pieces + [
        Caption(f"The {note.role} assumes: {note.text}", "code", gap=True) for note in assumed
    ]


def choice_pieces(point: Point, state: State) -> list[Piece]:
    """What a person needs in order to confirm a fix's choices: the choices, the change, and the fault behind it."""
    pieces: list[Piece] = [_Question(point)]
    pieces += [
        Caption(choice_words(choice), "code", bold=True, gap=True)
        for choice in point.unconfirmed_choices
    ]
    if earlier := earlier_ruling_words(point):
        pieces.append(Caption(earlier, "warning", gap=True))
    fixes = [fix for fix in state.kept_fixes if fix.id == point.id]
    if point.last_fix and not point.last_fix.edits and point.last_fix.proven:
        fixes.append(point.last_fix)
    pieces += [HunkPiece(hunk) for fix in fixes for hunk in hunks_of(fix.diff)]
    for later in (
        entry.event for entry in point.thread if isinstance(entry.event, ev.FixDisturbed)
    ):
        changer = f"The fix for {later.by}" if later.by else "Your edit"
        pieces.append(Caption(f"{changer} has changed that since:", "warning", gap=True))
        pieces += [HunkPiece(hunk) for hunk in hunks_of(later.diff)]
    return [*pieces, _LastWords(point.thread[0])]


def passage_pieces(document: Document, spans: list[Span]) -> list[Piece]:
    pages = Pages(document, spans)
    pieces = list[Piece]()
    for index in list(dict.fromkeys(pages.index_of(span.start) for span in spans if pages))[
        :_PASSAGES_SHOWN
    ]:
        line = document.line_at(pages.span(index).start)
        pieces.append(
            Caption(
                f"Spec  {document.section_at(line).heading}, line {line + 1}",
                "primary",
                bold=True,
                gap=True,
            )
        )
        # For an omission the mark is on the heading, and what is worth reading is the text under it.
        index += pages[index].block.kind is BlockKind.HEADING
        if index < len(pages) and pages[index].block.kind is not BlockKind.HEADING:
            pieces.append(_Excerpt(replace(pages[index], gap=False)))
    return pieces
