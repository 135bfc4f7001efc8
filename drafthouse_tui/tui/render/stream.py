"""Turns a reply that is still arriving into pieces for the Debate pane."""

from collections.abc import Iterable
from dataclasses import replace

from drafthouse_tui.agents.base import Activity, Reset, Text, Thinking
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.vocabulary import CallPurpose, Signal, Status
from drafthouse_tui.engine.progress import CallStarted
from drafthouse_tui.protocol.arriving import edit_begun_in
from drafthouse_tui.protocol.json_form import looks_like_json, preview_json_reply
from drafthouse_tui.protocol.moves import Answer, Move, NewPoint, Notes, Stance
from drafthouse_tui.protocol.parsing import values
from drafthouse_tui.protocol.parsing.headlines import read_headline
from drafthouse_tui.protocol.parsing.notes import opens_points
from drafthouse_tui.protocol.parsing.scanner import Field, Key, Kind, Line, Scanner
from drafthouse_tui.protocol.reasoning import part_reasoning
from drafthouse_tui.spec.editing.edits import Edit
from drafthouse_tui.spec.redline import partly_replaced
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.documents import short_location
from drafthouse_tui.tui.render.entries import TurnHeading
from drafthouse_tui.tui.render.rows import Piece
from drafthouse_tui.tui.render.stream_pieces import (
    StreamEdit,
    StreamHeading,
    StreamLine,
    StreamPiece,
)
from drafthouse_tui.tui.render.thoughts import thought_pieces
from drafthouse_tui.tui.themes import Tone
from drafthouse_tui.views.terms import status_word

# Only the end of a line this long is shown while it grows, so that it cannot slow every repaint.
_LONGEST_GROWING_LINE = 4000
_LONGEST_ACTIVITY = 300
_QUOTATION_MARKS = '"“”'
# The spec shows where a fix lands, and the rest is bookkeeping.
_UNSHOWN_FIELDS = (Key.EVIDENCE, Key.SCOPE, Key.DEPENDS)


class LiveReply:
    """Collects what one call streams, and gives it to the Debate pane as pieces."""

    def __init__(self, call: CallStarted, state: State) -> None:
        turn = call.turn
        self.seat = turn.seat
        self.is_finished = False
        self._points = state.points
        self._names_documents = state.settings.has_documents
        self._heading = TurnHeading(
            turn.round, turn.role, call.actor, note=_purpose_words(call), name=call.name
        )
        self._start_over()

    def _start_over(self) -> None:
        self._chunks: list[str] = []
        self._reasoning = ""
        """What the model has thought within its text, between tags."""
        self._thought = ""
        """What it has thought apart from its text, since it last did anything else."""
        self._lead_up: list[StreamPiece] = []
        """What it thought and did before its text began."""
        self._asides: list[StreamPiece] = []
        """What it has thought and done since. These stand among the pieces of the text too."""
        self._forget_text()

    def _forget_text(self) -> None:
        """Drop the pieces of the text, and keep what the model thought and did among them."""
        self._lead_up += self._asides
        self._asides = []
        self._text = ""
        self._scanner = Scanner()
        self._earlier: list[StreamPiece] = []
        self._latest: list[StreamPiece] = []
        """The pieces from the last heading on. A later line can still change them."""

    def add(self, event: Text | Thinking | Activity | Reset) -> None:
        """Take in the next thing that the agent has streamed."""
        match event:
            case Text(text):
                if text.strip():
                    self._end_thought()
                self._chunks.append(text)
            case Thinking(text):
                self._thought += text
            case Activity(text):
                self._end_thought()
                activity = one_line(text, _LONGEST_ACTIVITY)
                self._add_asides([StreamLine(f"› {activity}", Tone.MUTED)])
            case Reset(""):
                # The call goes on, and only what it has written so far is void.
                self._read_new_text()
                self._lead_up += thought_pieces(self._reasoning)
                self._chunks = []
                self._forget_text()
            case Reset(reason):
                self._start_over()
                self._lead_up = [StreamLine(f"↻ {reason}", Tone.MUTED)]

    def pieces(self) -> list[Piece]:
        """Return the heading and the reply so far, with a cursor at its end until it finishes."""
        self._read_new_text()
        lines = self._lead_up + thought_pieces(self._reasoning)
        if looks_like_json(self._text):
            lines += self._asides + self._json_pieces()
        else:
            lines += self._markdown_pieces()
        lines += thought_pieces(self._thought)
        lines = lines or [StreamLine("")]
        lines[-1] = replace(lines[-1], cursor=not self.is_finished)
        return [self._heading, *lines]

    def _read_new_text(self) -> None:
        self._reasoning, text = part_reasoning("".join(self._chunks))
        if not text.startswith(self._text):
            # What was taken for the reply has turned out to be reasoning.
            self._forget_text()
        for line in self._scanner.feed(text.removeprefix(self._text)):
            if line.kind is Kind.HEADING:
                self._earlier += self._latest
                self._latest = []
            self._add_line(line, self._latest)
        self._text = text

    def _end_thought(self) -> None:
        if self._thought:
            self._add_asides(thought_pieces(self._thought))
            self._thought = ""

    def _add_asides(self, pieces: list[StreamPiece]) -> None:
        self._read_new_text()
        if self._text.strip() or self._reasoning:
            self._asides += pieces
            self._latest += pieces
        else:
            self._lead_up += pieces

    def _markdown_pieces(self) -> list[StreamPiece]:
        latest = list(self._latest)
        if open_edit := self._scanner.open_edit:
            self._add_edits([_growing_edit(open_edit)], latest)
        else:
            growing = self._scanner.partial_line
            self._add_line(replace(growing, text=growing.text[-_LONGEST_GROWING_LINE:]), latest)
        return self._earlier + latest

    def _add_line(self, line: Line, move: list[StreamPiece]) -> None:
        """Add a line of a Markdown reply to the pieces of the move that it is in."""
        self._add_edits(line.edits, move)
        match line.kind:
            # The points that follow have their own headings, and no entry stands for this one.
            case Kind.HEADING if not opens_points(line):
                move.append(self._heading_of(line.text))
            case Kind.FIELD:
                for field in line.fields:
                    self._add_field(field, move)
            case Kind.TEXT:
                move.append(StreamLine(line.text))
            case Kind.LITERAL if line.text.strip():
                move.append(StreamLine(line.text, Tone.CODE))

    def _heading_of(self, line: str) -> StreamHeading:
        headline = read_headline(line)
        if headline is None or headline.stance is None or headline.remark:
            return StreamHeading(line.lstrip("# "))
        return self._verdict_heading(headline.point_ids, headline.stance)

    def _verdict_heading(self, point_ids: Iterable[str], stance: Stance | None) -> StreamHeading:
        names = ", ".join(point_ids)
        verb = status_word(Status.ACCEPTED) if stance is Stance.ACCEPTED else (stance or "").lower()
        point = self._points.get(names)
        return StreamHeading(f"{names} {verb}", about=one_line(point.title) if point else "")

    def _json_pieces(self) -> list[StreamPiece]:
        """Show unfinished JSON as the moves that it holds so far, or as its one answer."""
        preview = preview_json_reply(self._text)
        if isinstance(preview, str):
            return [StreamLine(preview)]
        pieces = []
        for move in preview:
            pieces += self._pieces_of(move)
        return pieces

    def _pieces_of(self, move: Move) -> list[StreamPiece]:
        pieces: list[StreamPiece] = []
        if isinstance(move, Notes):
            pieces += [StreamHeading("Notes"), *_body(move.text)]
        elif isinstance(move, NewPoint):
            pieces.append(StreamHeading(move.title))
            self._add_field(Field(Key.LOCATION, move.location), pieces)
            for quote in move.quotes:
                self._add_field(Field(Key.QUOTE, quote), pieces)
            pieces += _body(move.body)
        elif isinstance(move, Answer):
            pieces += [self._verdict_heading([move.point_id], move.stance), *_body(move.body)]
            self._add_edits(move.edits, pieces)
            for choice in move.decides:
                self._add_field(Field(Key.DECIDES, choice), pieces)
            pieces += _body(move.ask)
            for option in move.options:
                self._add_field(Field(Key.OPTION, option), pieces)
        return pieces

    def _add_edits(self, edits: Iterable[Edit], move: list[StreamPiece]) -> None:
        """Add edits to the pieces of their move, each under the document that it names."""
        for edit in edits:
            if edit.file and self._names_documents:
                move.append(StreamLine(f"In {one_line(edit.file)}:", Tone.MUTED))
            move.append(StreamEdit(edit.replace, edit.find))

    def _add_field(self, field: Field, move: list[StreamPiece]) -> None:
        """Add a field, such as "PRIORITY: HIGH", to its move, as an entry shows it."""
        key, value = field
        if key in _UNSHOWN_FIELDS or not value:
            return
        heading = move[0] if move else None
        priority = values.read_priority(value) if key is Key.PRIORITY else None
        if priority and isinstance(heading, StreamHeading):
            move[0] = replace(heading, priority=priority)
        elif key is Key.LOCATION:
            place = short_location(value, names_document=self._names_documents)
            move.append(StreamLine(f"in {place}", Tone.MUTED))
        elif key is Key.QUOTE:
            move.append(StreamLine(f"“{value.strip(_QUOTATION_MARKS)}”", Tone.MUTED, italic=True))
        elif key is Key.OPTION:
            earlier = sum(isinstance(piece, StreamLine) and bool(piece.lead) for piece in move)
            move.append(StreamLine(value, lead=f"{earlier + 1} "))
        elif value != Signal.CONTINUE:
            move.append(StreamLine(f"{key.capitalize()}: {value}", Tone.MUTED))


def _body(text: str) -> list[StreamLine]:
    return [StreamLine(line) for line in text.split("\n") if line.strip()]


def _growing_edit(written: str) -> Edit:
    edit = edit_begun_in(written[-_LONGEST_GROWING_LINE:])
    if edit is None:
        return Edit("", "")
    return replace(edit, replace=partly_replaced(edit.find, edit.replace))


def _purpose_words(call: CallStarted) -> str:
    """Return what the heading says about a call that is not an ordinary turn."""
    if call.purpose is CallPurpose.REPAIR:
        return "repairing"
    if call.purpose is CallPurpose.READING:
        return "reading freely"
    if call.purpose is CallPurpose.QUESTION:
        return f"answering {call.key}"
    if call.turn.checks_draft:
        return "checking the draft"
    return "final check" if call.turn.final_check else ""
