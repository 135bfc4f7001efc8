"""A reply that is still arriving, as pieces. It is only for looking at: nothing here has been checked."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, replace

from rich.style import Style

from drafthouse_tui.agents.base import Activity, Reset, Text, Thinking
from drafthouse_tui.debate.vocabulary import CallPurpose
from drafthouse_tui.engine.progress import CallStarted
from drafthouse_tui.protocol.json_form import looks_like_json, preview_json_reply
from drafthouse_tui.protocol.moves import Answer, Move, NewPoint, Notes
from drafthouse_tui.protocol.parsing.notes import opens_points
from drafthouse_tui.protocol.parsing.scanner import Kind, Line, Scanner
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.render.entries import TurnHeading
from drafthouse_tui.tui.render.rows import Piece, Row, hanging, styled, wrapped
from drafthouse_tui.tui.themes import Palette

_TAG = re.compile(r"</?(?:find|replace)>")
_SNIFFED = 4000
# Only the end of a line this long is shown while it grows, so that it cannot slow every repaint.
_LONGEST_GROWING_LINE = 4000


@dataclass(frozen=True)
class LinePiece(Piece):
    kind: Kind
    text: str
    cursor: bool = False

    @property
    def key(self) -> Hashable:
        return self.text

    def plain(self) -> str:
        return self.text

    def render(self, width: int, palette: Palette) -> list[Row]:
        cursor = ("▍" * self.cursor, palette.primary)
        if self.kind is Kind.HEADING:
            return [[], *wrapped(styled((self.text.lstrip("# "), palette.bold), cursor), width)]
        if self.kind in (Kind.FIND, Kind.REPLACE):
            sign, style = (
                ("  − ", palette.bad) if self.kind is Kind.FIND else ("  + ", palette.good)
            )
            return hanging(styled((sign, style)), styled((self.text, style), cursor), width)
        tones = {
            Kind.TEXT: palette.plain,
            Kind.LITERAL: palette.code,
            Kind.THOUGHT: palette.muted + Style(italic=True),
        }
        return hanging(
            styled("  "), styled((self.text, tones.get(self.kind, palette.muted)), cursor), width
        )


class LiveReply:
    def __init__(self, call: CallStarted) -> None:
        notes = {
            CallPurpose.REPAIR: "repairing",
            CallPurpose.READING: "reading freely",
            CallPurpose.QUESTION: f"answering {call.key}",
        }
        note = notes.get(call.purpose, "final check" * call.turn.final_check)
        self._heading = TurnHeading(call.turn.round, call.turn.role, call.actor, note, call.name)
        self.seat = call.turn.seat
        self.is_finished = False
        self._before_text: list[LinePiece] = []
        self._start_over()

    def _start_over(self) -> None:
        self._scanner = Scanner()
        self._chunks: list[str] = []
        self._opening = ""
        self._thought = ""
        self._lines: list[LinePiece] = []

    def add(self, event: Text | Thinking | Activity | Reset) -> None:
        match event:
            case Text(text):
                if text.strip():
                    self._end_thought()
                self._chunks.append(text)
                self._opening += text[: max(0, _SNIFFED - len(self._opening))]
                self._lines += [
                    piece for line in self._scanner.feed(text) if (piece := _piece(line))
                ]
            case Thinking(text):
                self._thought = (self._thought + text)[-_LONGEST_GROWING_LINE:]
            case Activity(text):
                self._end_thought()
                self._lines.append(LinePiece(Kind.FIELD, f"› {one_line(text, 300)}"))
            case Reset(reason):
                self._start_over()
                self._before_text = [LinePiece(Kind.FIELD, f"↻ {reason}")]

    def _end_thought(self) -> None:
        if self._thought.strip():
            self._lines.append(LinePiece(Kind.THOUGHT, self._thought.strip()))
        self._thought = ""

    def pieces(self) -> list[Piece]:
        lines = list(self._before_text)
        if looks_like_json(self._opening):
            said = preview_json_reply("".join(self._chunks))
            lines += (
                [LinePiece(Kind.TEXT, said)]
                if isinstance(said, str)
                else [p for move in said for p in _pieces_of(move)]
            )
        else:
            partial = self._scanner.partial_line
            lines += [
                *self._lines,
                *filter(
                    None, [_piece(replace(partial, text=partial.text[-_LONGEST_GROWING_LINE:]))]
                ),
            ]
        if self._thought.strip():
            lines.append(LinePiece(Kind.THOUGHT, self._thought.strip()))
        *written, last = lines or [LinePiece(Kind.TEXT, "")]
        return [self._heading, *written, replace(last, cursor=not self.is_finished)]


def _piece(line: Line) -> LinePiece | None:
    if opens_points(line):
        # The points that follow have headings of their own, and the settled entries have none for this line.
        return None
    text = _TAG.sub("", line.text) if line.kind in (Kind.FIND, Kind.REPLACE) else line.text
    return LinePiece(line.kind, text) if text.strip() else None


def _pieces_of(move: Move) -> list[LinePiece]:
    lines: list[tuple[Kind, str]] = []
    if isinstance(move, Notes):
        lines = [(Kind.HEADING, "Notes"), *((Kind.TEXT, note) for note in move.text.split("\n"))]
    elif isinstance(move, NewPoint):
        lines = [(Kind.HEADING, move.title), (Kind.FIELD, move.location)]
        lines += [*((Kind.FIELD, f"“{quote}”") for quote in move.quotes), (Kind.TEXT, move.body)]
    elif isinstance(move, Answer):
        lines = [(Kind.HEADING, f"{move.point_id}: {move.stance or ''}"), (Kind.TEXT, move.body)]
        lines += [
            pair
            for edit in move.edits
            for pair in ((Kind.FIND, edit.find), (Kind.REPLACE, edit.replace))
        ]
        lines += [(Kind.FIELD, f"DECIDES: {choice}") for choice in move.decides]
        lines += [(Kind.FIELD, f"OPTION: {option}") for option in move.options]
    return [LinePiece(kind, text) for kind, text in lines if text]
