"""Turns the labelled lines of a Markdown reply into moves. It is the second half of the parser."""

import re
from collections.abc import Iterable
from dataclasses import replace

from drafthouse_tui.debate.vocabulary import Signal
from drafthouse_tui.protocol.moves import Answer, Assume, Garbled, Move, Remember, SendSignal
from drafthouse_tui.protocol.parsing import values
from drafthouse_tui.protocol.parsing.decoration import without_bullet
from drafthouse_tui.protocol.parsing.heading_block import NO_HEADING, HeadingBlock
from drafthouse_tui.protocol.parsing.headlines import read_headline, read_verdict_line
from drafthouse_tui.protocol.parsing.multiline_fields import Choices, Question, Quote
from drafthouse_tui.protocol.parsing.point_ids import point_ids
from drafthouse_tui.protocol.parsing.scanner import (
    MARKS_OF_A_POINT,
    Key,
    Kind,
    Line,
    ScannedText,
    Scanner,
)
from drafthouse_tui.protocol.parsing.unread_points import is_markdown_example, points_in

_OPENS_A_MOVE = re.compile(
    r"\W*(?:(?:location|priority)\W*:|R\d+-\d+|(?:signal\W*)?decision_needed)", re.IGNORECASE
)
_FOR_POINTS = re.compile(r"\(for [^)]*\)")
_LINES_FROM_QUESTION_TO_SIGNAL = 6

_STRAYED_EDIT = "an edit stands under another heading. Keep all of an answer's edits under its own"
_FENCED_POINT = (
    "a code fence holds a point, which was read as text. "
    "Close each fence, and keep points outside them"
)


class MarkdownReplyParser:
    """Reads a reply as it streams in. Call `feed` for each chunk, and then `finish`."""

    def __init__(self) -> None:
        self._scanner = Scanner()
        self._reader = _LineReader()

    def feed(self, chunk: str) -> list[Move]:
        """Take the next piece of the reply, and return the moves that it completes, in order."""
        return self._reader.read(self._scanner.feed(chunk))

    @property
    def open_moves(self) -> list[Move]:
        """Return what the heading that is being written amounts to so far, for display."""
        return self._reader.open_moves

    @property
    def open_edit(self) -> str:
        """Return the text of the edit that is being written, from its first tag, if any."""
        return self._scanner.open_edit

    def finish(self) -> list[Move]:
        """Return the moves that were still open when the reply ended."""
        moves = self._reader.read(self._scanner.finish())
        return moves + self._reader.finish(self._scanner.unclosed)


def parse_scanned_reply(reply: ScannedText) -> list[Move]:
    """Return the moves of a whole reply, in order, with its repeats still in them."""
    reader = _LineReader()
    return reader.read(reply.written_lines) + reader.finish(reply.unclosed)


class _LineReader:
    """Gives each line to the value or heading that it belongs to, and collects the moves.

    Each `_take...` or `_continues...` method that returns a bool says whether it used the line.
    """

    def __init__(self) -> None:
        self._block = HeadingBlock()
        self._finished_moves: list[Move] = []
        self._loose_moves: list[Move] = []
        """Those that need no heading. They follow the moves of the block that they stand in."""
        self._last_fix: Answer | None = None

        self._key_awaiting_value: Key | None = None
        self._prose_value: Question | Choices | None = None
        self._quote: Quote | None = None
        self._memo: list[str] | None = None

        self._in_fence = False
        self._fence_opening = ""
        self._enclosed_lines: list[str] = []
        """The lines of the fence or edit that is open."""

    @property
    def open_moves(self) -> list[Move]:
        """Return the moves that the current heading would make if it ended here."""
        return self._block.moves()

    def read(self, lines: Iterable[Line]) -> list[Move]:
        """Take more lines, and return the moves that they complete."""
        for line in lines:
            self._take(line)
        return self._hand_over()

    def finish(self, unclosed: Kind | None) -> list[Move]:
        """End whatever is open, and return the last moves."""
        self._end_quote()
        self._end_memo()
        self._end_prose_value()
        if unclosed:
            self._report_unclosed(unclosed)
        self._start(HeadingBlock())
        return self._hand_over()

    def _hand_over(self) -> list[Move]:
        moves = self._finished_moves
        self._finished_moves = []
        return moves

    def _start(self, block: HeadingBlock) -> None:
        """Finish the current block, and make `block` the current one."""
        moves = self._block.moves()
        if moves:
            self._last_fix = None
            if self._block.takes_edits and isinstance(moves[0], Answer):
                self._last_fix = moves[0]
        self._finished_moves += moves + self._loose_moves
        self._loose_moves = []
        self._block = block

    def _take(self, line: Line) -> None:
        self._follow_fences_and_edits(line)
        if self._continues_prose_value(line) or self._take_awaited_value(line):
            return
        if line.edits and self._last_fix and not self._block.is_move:
            self._loose_moves.append(replace(self._last_fix, flaw=_STRAYED_EDIT))
        if self._continues_quote(line) or self._continues_memo(line):
            return
        if line.kind is Kind.FIELD and self._take_fields(line):
            return
        if line.kind in (Kind.FIND, Kind.REPLACE, Kind.FENCE) and self._block.takes_edits:
            self._block.add_edit_line(line)
        elif line.depth:
            self._take_heading(line)
        elif line.kind is Kind.TEXT and (headline := read_verdict_line(line.text)):
            self._start(HeadingBlock(line.text, NO_HEADING, headline))
        else:
            self._block.add_text(line)

    def _take_heading(self, line: Line) -> None:
        headline = read_headline(line.text)
        if headline or line.depth <= self._block.depth or not self._block.is_move:
            self._start(HeadingBlock(line.text, line.depth, headline))
        else:
            self._block.add_subheading(line)

    # Fences and edits

    def _follow_fences_and_edits(self, line: Line) -> None:
        """Keep the lines of an open fence or edit, so that a point which it swallows is seen."""
        if line.kind is Kind.FENCE:
            self._in_fence = not self._in_fence
            if self._in_fence:
                self._fence_opening = line.text
            elif not line.edits:
                self._report_fenced_points()
        is_fenced = self._in_fence and line.kind is Kind.LITERAL
        if is_fenced or line.kind in (Kind.FIND, Kind.REPLACE):
            self._enclosed_lines.append(line.text)
        else:
            self._enclosed_lines = []

    def _report_fenced_points(self) -> None:
        lines = self._enclosed_lines
        is_example = self._block.is_move and is_markdown_example(self._fence_opening, lines)
        if is_example or self._quote is not None:
            return
        if points := points_in(lines):
            self._loose_moves.append(Garbled(_FENCED_POINT, points, "\n".join(lines)))

    def _report_unclosed(self, unclosed: Kind) -> None:
        what = "an edit" if unclosed is Kind.FIND else "a code fence"
        problem = f"{what} is never closed, so everything after its start was read as text"
        lines = self._enclosed_lines
        if self._block.takes_edits:
            self._block.flaw = problem
        elif any(_OPENS_A_MOVE.match(text) for text in lines):
            self._loose_moves.append(Garbled(problem, points_in(lines), "\n".join(lines)))

    # Fields

    def _take_fields(self, line: Line) -> bool:
        """Take a line's fields. Return False where it only looks like a field, and is text."""
        key, value = line.fields[0]
        if line.depth and key is not Key.SIGNAL:
            # "### Scope: too wide" is a title, and "### SCOPE: LOCAL" is a field.
            written_key = line.text.lstrip("#* ")[: len(key)]
            if not written_key.isupper():
                return False
        match key:
            case Key.SIGNAL:
                return self._take_signal(value)
            case Key.MEMO:
                self._memo = [value]
            case Key.ASSUMPTION:
                if value:
                    self._loose_moves.append(Assume(value))
            case Key.SETTLED:
                if value:
                    self._loose_moves.append(values.read_settled(value))
            case _:
                taken = [self._take_field(field.key, field.value) for field in line.fields]
                return any(taken)
        return True

    def _take_signal(self, value: str) -> bool:
        move = values.read_signal(value)
        if move is None:
            return False
        if move.signal is Signal.DECISION_NEEDED:
            self._prose_value = Question(move.description)
        else:
            self._loose_moves.append(move)
        self._block.signed_off = True
        return True

    def _take_field(self, key: Key, value: str) -> bool:
        """Take a field of a point or of an answer."""
        if key is Key.VERDICT:
            return self._block.headline is not None and self._block.add_verdict(value)
        if key is Key.DECIDES:
            self._take_choice(value)
            return True
        if key in MARKS_OF_A_POINT:
            if not value:
                self._key_awaiting_value = key
                return True
            if key is Key.PRIORITY and values.read_priority(value) is None:
                self._block.other_priorities.append(value)
                return False
            if not self._block.takes_edits and (point := self._block.split_at_title(key)):
                self._start(point)
        if not self._block.admit_field(key, value):
            return False
        if key is Key.QUOTE and Quote.runs_on(value):
            self._quote = Quote(value)
        else:
            self._block.fields[key].append(value)
        return True

    def _take_choice(self, value: str) -> None:
        """Take a DECIDES. Under no answer, or another point's, it is kept as an assumption."""
        headline = self._block.headline
        # Past the last bracket nothing can match, and each try would read to the end.
        remarks = _FOR_POINTS.findall(value, 0, value.rfind(")") + 1)
        named = point_ids("".join(remarks))
        if headline and not self._block.is_point and headline.named_points.issuperset(named):
            self._prose_value = Choices(value)
        elif values.says_something(value):
            self._loose_moves.append(Assume(value))

    # Values that go on below their key

    def _take_awaited_value(self, line: Line) -> bool:
        """Take the line as the value of a bare LOCATION or PRIORITY just above it."""
        key = self._key_awaiting_value
        self._key_awaiting_value = None
        if key is None or line.kind is not Kind.TEXT:
            return False
        return self._take_field(key, without_bullet(line.text))

    def _continues_prose_value(self, line: Line) -> bool:
        if self._prose_value is None:
            return False
        is_prose = line.kind is Kind.TEXT and not read_verdict_line(line.text)
        if (is_prose or line.kind is Kind.BLANK) and self._prose_value.take(line.text):
            return True
        self._end_prose_value()
        return False

    def _end_prose_value(self) -> None:
        value = self._prose_value
        self._prose_value = None
        if isinstance(value, Choices):
            self._block.fields[Key.DECIDES] += value.choices
        elif isinstance(value, Question):
            # A bare signal may follow its question.
            lines = value.lines or self._questions_just_above()
            self._loose_moves.append(SendSignal(Signal.DECISION_NEEDED, "\n".join(lines)))

    def _questions_just_above(self) -> list[str]:
        above = self._block.body[-_LINES_FROM_QUESTION_TO_SIGNAL:]
        return [text for text in above if text.rstrip().endswith("?")]

    def _continues_quote(self, line: Line) -> bool:
        if self._quote is None:
            return False
        taken = self._quote.take(line, in_fence=self._in_fence)
        if self._quote.has_ended:
            self._end_quote()
        return taken

    def _end_quote(self) -> None:
        if self._quote and self._quote.lines:
            self._block.fields[Key.QUOTE].append("\n".join(self._quote.lines).strip())
        self._quote = None

    def _continues_memo(self, line: Line) -> bool:
        if self._memo is None:
            return False
        if line.kind in (Kind.TEXT, Kind.LITERAL, Kind.FENCE):
            self._memo.append(line.text)
            return True
        self._end_memo()
        return False

    def _end_memo(self) -> None:
        text = "\n".join(self._memo or []).strip()
        if text:
            self._loose_moves.append(Remember(text))
        self._memo = None
