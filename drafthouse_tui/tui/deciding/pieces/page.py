"""Lays out a point for deciding: the question, the answers on offer, the passage and both sides."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.marks import passages
from drafthouse_tui.debate.state import Entry, Point, State
from drafthouse_tui.debate.vocabulary import Status
from drafthouse_tui.spec.diff import hunks_of
from drafthouse_tui.spec.document import Document
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.deciding.offers import Offer, offers_on, question_on, why_asked
from drafthouse_tui.tui.deciding.pieces.passage import passage_pieces
from drafthouse_tui.tui.deciding.pieces.sentence import Sentence
from drafthouse_tui.tui.deciding.queue import asks_to_confirm
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.render.details import entry_details, speech_rows
from drafthouse_tui.tui.render.diffs import HunkPiece
from drafthouse_tui.tui.render.entries import SHORT_PRIORITY
from drafthouse_tui.tui.render.rows import (
    Caption,
    Piece,
    Row,
    hanging,
    styled,
    with_code,
    wrapped,
)
from drafthouse_tui.tui.themes import Palette, Tone
from drafthouse_tui.views.entries import describe, last_words
from drafthouse_tui.views.remarks import (
    Remark,
    RemarkKind,
    assumption_remarks,
    choice_remarks,
    citation_remarks,
    passage_remarks,
)
from drafthouse_tui.views.terms import speaker, status_word

_FEWEST_QUESTION_ROWS = 2
_REMARK_TONES = {
    RemarkKind.NOT_GROUNDED: Tone.WARNING,
    RemarkKind.CITATION_NOT_FOUND: Tone.WARNING,
    RemarkKind.CHOICE: Tone.CODE,
    RemarkKind.CONFIRMED_CHOICE: Tone.CODE,
    RemarkKind.ASSUMPTION: Tone.CODE,
}


class Room(NamedTuple):
    """Holds what the question and its answers have to fit into, and what it takes to draw them."""

    rows: int
    rows_of: Callable[[Piece], int]
    key: Callable[[Action], str]


class Page(NamedTuple):
    """Holds a point's pieces in two parts, between which its conversation goes."""

    question: list[Piece]
    background: list[Piece]


@dataclass(frozen=True, eq=False)
class _Title(Piece):
    """Names the point, quietly, above its question."""

    point: Point

    def render(self, width: int, palette: Palette) -> list[Row]:
        point = self.point
        status_style = palette.status(point.status)
        name = styled(
            (f"{point.id} ", status_style + palette.bold),
            (f"{SHORT_PRIORITY[point.priority]} ", palette.priority(point.priority)),
        )
        title = with_code(one_line(point.title), palette, palette.muted)
        if point.status is not Status.FLAGGED:
            title.append(f" · {status_word(point.status)}", status_style)
        return hanging(name, title, width)


@dataclass(frozen=True)
class _OfferLine(Piece):
    """Shows one answer to the question, beside its key."""

    offer: Offer
    shown_key: str
    gap: bool

    @property
    def subject(self) -> str:
        """Return the name of the action that chooses it."""
        return self.offer.action

    def render(self, width: int, palette: Palette) -> list[Row]:
        key = styled((f" {self.shown_key} ", palette.alert), " ")
        text = with_code(self.offer.text, palette)
        if self.offer.aside:
            text.append_text(with_code(f" ({self.offer.aside})", palette, palette.muted))
        rows = hanging(key, text, width)
        return [[], *rows] if self.gap else rows


@dataclass(frozen=True, eq=False)
class _Statement(Piece):
    """Shows one entry of the point's thread, under the name of whoever made it."""

    entry: Entry
    words: str = ""
    """What to show of it, if the rest is on show already."""
    names_documents: bool = False

    def render(self, width: int, palette: Palette) -> list[Row]:
        event = self.entry.event
        heading = styled(
            (speaker(event.role).title(), palette.role(event.role) + palette.bold),
            (f"  {describe(self.entry).verb}, round {event.round}", palette.muted),
        )
        if self.words:
            body = speech_rows(self.words, width, palette)
        else:
            body = entry_details(self.entry, width, palette, names_documents=self.names_documents)
        return [[], *wrapped(heading, width), *body]


def page_for(point: Point, state: State, document: Document, room: Room) -> Page:
    """Return what a person reads in order to decide a point, or to confirm its choices.

    A question is cut short if it would push its answers out of sight, and is then whole below.
    """
    title = _Title(point)
    whole = Sentence(question_on(point, state), Tone.PLAIN, bold=True)
    answers = _answer_pieces(point, state, room)
    gap_rows = 1
    spare_rows = room.rows - gap_rows - sum(map(room.rows_of, [title, *answers]))
    question = replace(whole, most_rows=max(_FEWEST_QUESTION_ROWS, spare_rows))
    not_found = _remark_pieces(citation_remarks(point))
    if asks_to_confirm(point):
        return Page([title, question, *answers], [*not_found, *_change_pieces(point, state)])

    is_whole = room.rows_of(question) == room.rows_of(whole)
    statements = _statements(last_words(point), point.question if is_whole else "", state)
    also_asked = [each for each in statements if isinstance(each.entry.event, ev.QuestionAdded)]
    advice = [_Statement(entry) for entry in point.thread if entry.event is point.advice]
    # The rest of its assumptions are shown as choices.
    assumptions = [each for each in point.assumptions if each.text in point.other_assumptions]
    background = [
        *not_found,
        *passage_pieces(document, passages(state.marks, point.id)),
        *_remark_pieces(passage_remarks(point, state)),
        *[each for each in statements if each not in also_asked],
        *_remark_pieces(choice_remarks(point.choices)),
        *_remark_pieces(assumption_remarks(assumptions)),
    ]
    if not is_whole and point.asks_for:
        background.insert(0, whole)
    return Page([title, question, *answers, *also_asked, *advice], background)


def _answer_pieces(point: Point, state: State, room: Room) -> list[Piece]:
    """Return what stands directly under the question: why it is asked, and the offers."""
    pieces: list[Piece] = []
    if why := why_asked(point, state):
        pieces.append(Caption(why))
    if asks_to_confirm(point):
        for remark in choice_remarks(point.unconfirmed_choices):
            pieces.append(Sentence(str(remark), Tone.PLAIN, gap=False))
    for index, offer in enumerate(offers_on(point, state)):
        pieces.append(_OfferLine(offer, room.key(offer.action), gap=index == 0))
    return pieces


def _statements(entries: Iterable[Entry], question: str, state: State) -> list[_Statement]:
    """Return the entries without what is on show already: the question, quotes and options."""
    statements = []
    for entry in entries:
        body = describe(entry).body
        if isinstance(entry.event, ev.Escalated | ev.QuestionAdded):
            if rest := _without(question, body):
                statements.append(_Statement(entry, rest))
        elif isinstance(entry.event, ev.Raised):
            statements.append(_Statement(entry, body))
        else:
            statements.append(_Statement(entry, names_documents=state.settings.has_documents))
    return statements


def _without(question: str, text: str) -> str:
    """Take the question off either end of a text. From the middle it would leave a hole."""
    words = r"\s+".join(re.escape(word) for word in question.split())
    return re.sub(rf"\A{words}|{words}\Z", "", text.strip(), count=1).strip()


def _change_pieces(point: Point, state: State) -> list[Piece]:
    """Return the change that made the point's choices, what became of it, and its cause."""
    fixes = [fix for fix in state.kept_fixes if fix.id == point.id]
    last_fix = point.last_fix
    if last_fix and last_fix.proven and not last_fix.edits:
        # It rests on another point's edits, so it is not among the kept fixes.
        fixes.append(last_fix)
    pieces: list[Piece] = []
    for fix in fixes:
        pieces += [HunkPiece(hunk) for hunk in hunks_of(fix.diff)]
    for entry in point.thread:
        if isinstance(entry.event, ev.FixDisturbed):
            pieces += _later_change_pieces(entry.event)
    return [*pieces, _Statement(point.thread[0], point.raised.body)]


def _later_change_pieces(change: ev.FixDisturbed) -> list[Piece]:
    cause = f"The fix for {change.by}" if change.by else "Your edit"
    hunks = [HunkPiece(hunk) for hunk in hunks_of(change.diff)]
    return [Caption(f"{cause} has changed that since:", Tone.WARNING, gap=True), *hunks]


def _remark_pieces(remarks: Iterable[Remark]) -> list[Piece]:
    return [Sentence(str(each), _REMARK_TONES.get(each.kind, Tone.MUTED)) for each in remarks]
