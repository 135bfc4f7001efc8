"""Makes pieces of a reply that is still arriving.

They are only for looking at: nothing in them has been checked or recorded.
"""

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

_EDIT_TAG = re.compile(r"</?(?:find|replace)>")
# This much of the start of a reply is enough to tell JSON from Markdown.
_OPENING_LENGTH = 4000
# Only the end of a line this long is shown while it grows, so that it cannot slow every repaint.
_LONGEST_GROWING_LINE = 4000
_LONGEST_ACTIVITY = 300


@dataclass(frozen=True)
class LinePiece(Piece):
    """Shows one line of a streaming reply, styled by the part that it plays there."""

    kind: Kind
    text: str
    cursor: bool = False
    """It is the line that is being written."""

    @property
    def key(self) -> Hashable:
        """Return the text, so that a view keeps its place when the cursor moves on."""
        return self.text

    @property
    def starts_move(self) -> bool:
        """Tell whether the line is a heading."""
        return self.kind is Kind.HEADING

    def plain(self) -> str:
        """Return the line, for a search."""
        return self.text

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return the line as a heading, as one side of an edit, or as indented text."""
        cursor = ("▍" if self.cursor else "", palette.primary)
        if self.kind is Kind.HEADING:
            heading = styled((self.text.lstrip("# "), palette.bold), cursor)
            return [[], *wrapped(heading, width)]
        style = self._style(palette)
        if self.kind is Kind.FIND:
            margin = styled(("  − ", style))
        elif self.kind is Kind.REPLACE:
            margin = styled(("  + ", style))
        else:
            margin = styled("  ")
        return hanging(margin, styled((self.text, style), cursor), width)

    def _style(self, palette: Palette) -> Style:
        styles = {
            Kind.FIND: palette.bad,
            Kind.REPLACE: palette.good,
            Kind.TEXT: palette.plain,
            Kind.LITERAL: palette.code,
            Kind.THOUGHT: palette.muted + Style(italic=True),
        }
        return styles.get(self.kind, palette.muted)


class LiveReply:
    """Collects what one call streams, and gives it to the Debate pane as pieces."""

    def __init__(self, call: CallStarted) -> None:
        turn = call.turn
        self.seat = turn.seat
        self.is_finished = False
        self._heading = TurnHeading(
            turn.round, turn.role, call.actor, note=_purpose_words(call), name=call.name
        )
        self._restart_notice: LinePiece | None = None
        self._start_over()

    def _start_over(self) -> None:
        self._scanner = Scanner()
        self._chunks: list[str] = []
        self._opening = ""
        self._thought = ""
        self._whole_lines: list[LinePiece] = []

    def add(self, event: Text | Thinking | Activity | Reset) -> None:
        """Take in the next thing that the agent has streamed."""
        match event:
            case Text(text):
                self._add_text(text)
            case Thinking(text):
                self._thought = (self._thought + text)[-_LONGEST_GROWING_LINE:]
            case Activity(text):
                self._end_thought()
                activity = one_line(text, _LONGEST_ACTIVITY)
                self._whole_lines.append(LinePiece(Kind.FIELD, f"› {activity}"))
            case Reset(reason):
                self._start_over()
                self._restart_notice = LinePiece(Kind.FIELD, f"↻ {reason}")

    def pieces(self) -> list[Piece]:
        """Return the heading and the reply so far, with a cursor at its end until it finishes."""
        lines = [self._restart_notice] if self._restart_notice else []
        if looks_like_json(self._opening):
            lines += self._json_lines()
        else:
            lines += self._markdown_lines()
        lines += self._thought_lines()
        if not lines:
            lines.append(LinePiece(Kind.TEXT, ""))
        lines[-1] = replace(lines[-1], cursor=not self.is_finished)
        return [self._heading, *lines]

    def _add_text(self, text: str) -> None:
        if text.strip():
            self._end_thought()
        self._chunks.append(text)
        if len(self._opening) < _OPENING_LENGTH:
            self._opening = (self._opening + text)[:_OPENING_LENGTH]
        for line in self._scanner.feed(text):
            self._whole_lines += _scanned_line_pieces(line)

    def _end_thought(self) -> None:
        self._whole_lines += self._thought_lines()
        self._thought = ""

    def _thought_lines(self) -> list[LinePiece]:
        thought = self._thought.strip()
        return [LinePiece(Kind.THOUGHT, thought)] if thought else []

    def _markdown_lines(self) -> list[LinePiece]:
        growing = self._scanner.partial_line
        growing = replace(growing, text=growing.text[-_LONGEST_GROWING_LINE:])
        return self._whole_lines + _scanned_line_pieces(growing)

    def _json_lines(self) -> list[LinePiece]:
        """Show unfinished JSON as the moves that it holds so far, or as its one answer."""
        preview = preview_json_reply("".join(self._chunks))
        if isinstance(preview, str):
            return [LinePiece(Kind.TEXT, preview)]
        lines = []
        for move in preview:
            lines += [line for line in _move_lines(move) if line.text]
        return lines


def _purpose_words(call: CallStarted) -> str:
    """Return what the heading says about a call that is not an ordinary turn."""
    if call.purpose is CallPurpose.REPAIR:
        return "repairing"
    if call.purpose is CallPurpose.READING:
        return "reading freely"
    if call.purpose is CallPurpose.QUESTION:
        return f"answering {call.key}"
    return "final check" if call.turn.final_check else ""


def _scanned_line_pieces(line: Line) -> list[LinePiece]:
    """Return the piece for a line of a Markdown reply, or nothing if the line is not shown."""
    if opens_points(line):
        # The points that follow have their own headings, and no recorded entry stands for this one.
        return []
    text = line.text
    if line.kind in (Kind.FIND, Kind.REPLACE):
        text = _EDIT_TAG.sub("", text)
    return [LinePiece(line.kind, text)] if text.strip() else []


def _move_lines(move: Move) -> list[LinePiece]:
    """Return a move of a JSON reply as the lines that it would have in Markdown."""
    lines = []
    if isinstance(move, Notes):
        lines.append(LinePiece(Kind.HEADING, "Notes"))
        lines += [LinePiece(Kind.TEXT, note) for note in move.text.split("\n")]
    elif isinstance(move, NewPoint):
        lines.append(LinePiece(Kind.HEADING, move.title))
        lines.append(LinePiece(Kind.FIELD, move.location))
        lines += [LinePiece(Kind.FIELD, f"“{quote}”") for quote in move.quotes]
        lines.append(LinePiece(Kind.TEXT, move.body))
    elif isinstance(move, Answer):
        stance = move.stance or ""
        lines.append(LinePiece(Kind.HEADING, f"{move.point_id}: {stance}"))
        lines.append(LinePiece(Kind.TEXT, move.body))
        for edit in move.edits:
            lines.append(LinePiece(Kind.FIND, edit.find))
            lines.append(LinePiece(Kind.REPLACE, edit.replace))
        lines += [LinePiece(Kind.FIELD, f"DECIDES: {choice}") for choice in move.decides]
        lines += [LinePiece(Kind.FIELD, f"OPTION: {option}") for option in move.options]
    return lines
