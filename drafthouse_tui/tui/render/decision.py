"""Makes the pieces that a person reads in order to decide a point or to confirm its choices."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.marks import passages
from drafthouse_tui.debate.state import Entry, Point, State
from drafthouse_tui.debate.vocabulary import FlagCause
from drafthouse_tui.spec.blocks import BlockKind
from drafthouse_tui.spec.diff import hunks_of
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.render.details import entry_details, speech_rows
from drafthouse_tui.tui.render.diffs import HunkPiece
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
from drafthouse_tui.tui.render.spec_pieces import SpecPieces
from drafthouse_tui.tui.render.summary import point_headline
from drafthouse_tui.tui.themes import Palette, Tone
from drafthouse_tui.views.entries import describe, last_words
from drafthouse_tui.views.remarks import (
    Remark,
    RemarkKind,
    assumption_remarks,
    choice_remarks,
    earlier_ruling_remarks,
    flag_remarks,
    passage_remarks,
)
from drafthouse_tui.views.terms import speaker

_PASSAGES_SHOWN = 4
_EXCERPT_ROWS = 8
_ROWS_ABOVE_PASSAGE = 2
_REMARK_TONES = {
    RemarkKind.EARLIER_RULING: Tone.WARNING,
    RemarkKind.NOT_GROUNDED: Tone.WARNING,
    RemarkKind.CHOICE: Tone.CODE,
    RemarkKind.CONFIRMED_CHOICE: Tone.CODE,
    RemarkKind.ASSUMPTION: Tone.CODE,
}


@dataclass(frozen=True, eq=False)
class _Headline(Piece):
    """Shows which point is to be decided, and why it is flagged unless an agent asked for that."""

    point: Point

    def render(self, width: int, palette: Palette) -> list[Row]:
        rows = point_headline(self.point, width, palette)
        if self.point.flag_cause is not FlagCause.ESCALATED:
            for remark in flag_remarks(self.point):
                rows += wrapped(styled((f"  {remark}", palette.muted)), width)
        return rows


@dataclass(frozen=True)
class _Option(Piece):
    """Shows one of the ways to settle the point that an agent offered, with its key."""

    number: int
    text: str
    is_recommended: bool

    @property
    def subject(self) -> str:
        """Return the name of the action that chooses it."""
        return f"option_{self.number}"

    def render(self, width: int, palette: Palette) -> list[Row]:
        key = styled((f" {self.number} ", palette.alert), " ")
        text = styled(one_line(self.text))
        if self.is_recommended:
            text.append(" (recommended)", palette.muted)
        rows = hanging(key, text, width)
        return [[], *rows] if self.number == 1 else rows


@dataclass(frozen=True)
class _Excerpt(Piece):
    """Shows only the rows of a block around its passage, so the agents' words stay in sight."""

    block: SpecPiece

    def render(self, width: int, palette: Palette) -> list[Row]:
        rows = self.block.render(width, palette)
        wanted_start = highlighted_row(rows, palette) - _ROWS_ABOVE_PASSAGE
        start = max(0, min(wanted_start, len(rows) - _EXCERPT_ROWS))
        end = start + _EXCERPT_ROWS
        ellipsis = wrapped(styled(("⋮", palette.muted)), width)
        excerpt = rows[start:end]
        if start > 0:
            excerpt = ellipsis + excerpt
        if end < len(rows):
            excerpt += ellipsis
        return excerpt


@dataclass(frozen=True, eq=False)
class _Statement(Piece):
    """Shows one entry of the point's thread, under the name of whoever made it."""

    entry: Entry

    def render(self, width: int, palette: Palette) -> list[Row]:
        event = self.entry.event
        wording = describe(self.entry)
        heading = styled(
            (speaker(event.role).title(), palette.role(event.role) + palette.bold),
            (f"  {wording.verb}, round {event.round}", palette.muted),
        )
        if isinstance(event, ev.Raised | ev.Escalated) and wording.body:
            # Its facts are the quoted passage or the options, which are on show already.
            body = speech_rows(wording.body, width, palette)
        else:
            body = entry_details(self.entry, width, palette)
        return [[], *wrapped(heading, width), *body]


def decision_pieces(point: Point, state: State, document: Document) -> list[Piece]:
    """Return what a person needs to decide a point: options, passages and both sides' last words.

    The headline and the options come first, so that a small screen needs no scrolling to rule.
    """
    pieces: list[Piece] = [_Headline(point)]
    for number, text in enumerate(point.options, 1):
        pieces.append(_Option(number, text, is_recommended=number == 1 and len(point.options) > 1))
    pieces += [_Statement(entry) for entry in point.thread if entry.event is point.advice]
    pieces += _captions(earlier_ruling_remarks(point))
    pieces += _captions(choice_remarks(point.choices))
    pieces += passage_pieces(document, passages(state.marks, point.id))
    pieces += _captions(passage_remarks(point, state))
    pieces += [_Statement(entry) for entry in last_words(point)]
    # The rest of its assumptions were shown above, as choices.
    assumptions = [each for each in point.assumptions if each.text in point.other_assumptions]
    return pieces + _captions(assumption_remarks(assumptions))


def choice_pieces(point: Point, state: State) -> list[Piece]:
    """Return what a person needs to confirm a fix's choices: them, the change and its cause."""
    pieces: list[Piece] = [_Headline(point)]
    pieces += _captions(choice_remarks(point.unconfirmed_choices), bold=True)
    pieces += _captions(earlier_ruling_remarks(point))
    fixes = [fix for fix in state.kept_fixes if fix.id == point.id]
    last_fix = point.last_fix
    if last_fix and last_fix.proven and not last_fix.edits:
        # It rests on another point's edits, so it is not among the kept fixes.
        fixes.append(last_fix)
    for fix in fixes:
        pieces += [HunkPiece(hunk) for hunk in hunks_of(fix.diff)]
    for entry in point.thread:
        if isinstance(entry.event, ev.FixDisturbed):
            pieces += _later_change_pieces(entry.event)
    return [*pieces, _Statement(point.thread[0])]


def passage_pieces(document: Document, spans: list[Span]) -> list[Piece]:
    """Return an excerpt of the spec for each of the first few passages, under its place."""
    pages = SpecPieces(document, spans)
    if not pages:
        return []
    indexes = list(dict.fromkeys(pages.index_of(span.start) for span in spans))
    pieces: list[Piece] = []
    for index in indexes[:_PASSAGES_SHOWN]:
        line = document.line_at(pages.span(index).start)
        place = f"Spec  {document.section_at(line).heading}, line {line + 1}"
        pieces.append(Caption(place, Tone.PRIMARY, bold=True, gap=True))
        # An omission is marked on a heading, and what is worth reading is the text under that.
        if pages[index].block.kind is BlockKind.HEADING:
            index += 1
        if index < len(pages) and pages[index].block.kind is not BlockKind.HEADING:
            pieces.append(_Excerpt(replace(pages[index], gap=False)))
    return pieces


def _later_change_pieces(change: ev.FixDisturbed) -> list[Piece]:
    cause = f"The fix for {change.by}" if change.by else "Your edit"
    hunks = [HunkPiece(hunk) for hunk in hunks_of(change.diff)]
    return [Caption(f"{cause} has changed that since:", Tone.WARNING, gap=True), *hunks]


def _captions(remarks: Iterable[Remark], *, bold: bool = False) -> list[Piece]:
    return [
        Caption(str(remark), _REMARK_TONES.get(remark.kind, Tone.MUTED), bold=bold, gap=True)
        for remark in remarks
    ]
