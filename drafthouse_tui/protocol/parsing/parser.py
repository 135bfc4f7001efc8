"""The second half of the Markdown reply parser: from lines to moves."""

import re
from dataclasses import replace

from drafthouse_tui.debate.vocabulary import Signal
from drafthouse_tui.protocol.moves import Answer, Assume, Garbled, Move, Remember, SendSignal
from drafthouse_tui.protocol.parsing import values
from drafthouse_tui.protocol.parsing.block import RULE, Block, moves_of
from drafthouse_tui.protocol.parsing.hidden import is_markdown_example, points_in
from drafthouse_tui.protocol.parsing.run_ons import Choices, Question, RunOn
from drafthouse_tui.protocol.parsing.scanner import Kind, Line, Scanner
from drafthouse_tui.spec.editing.edits import Edit

_NO_HEADING = 7
_POINT_FIELDS = ("location", "priority", "scope", "depends", "quote")
_TITLE_LIKE = re.compile(r"\s*\d+[.)]\s+\S|[^\w*]*(?:\* )?\*\*.+\*\*|\W*title\W*:", re.IGNORECASE)
_OPENS_A_MOVE = re.compile(
    r"\W*(?:(?:location|priority)\W*:|R\d+-\d+|(?:signal\W*)?decision_needed)", re.IGNORECASE
)
_STRAY_TAG = re.compile(r"\s*(?:</?find>|</?replace>)|.*</find>\s*<replace>", re.IGNORECASE)
_TAG_FIRST = re.compile(r"^[ \t]*</?(?:find|replace)>", re.IGNORECASE | re.MULTILINE)
_STRAYED_EDIT = "an edit stands under another heading. Keep all of an answer's edits under its own"
_FENCED_POINT = "a code fence holds a point, which was read as text. Close each fence, and keep points outside them"
_BROKEN_EDIT = "an edit is malformed. Each needs <find>, </find>, <replace> and </replace>, each on a line of its own"


class MarkdownReplyParser:
    """Feed it a stream, then `finish`. Each call returns the moves that it completed, in reply order."""

    def __init__(self) -> None:
        self._scanner = Scanner()
        self._block = Block("", _NO_HEADING)
        self._done: list[Move] = []
        self._notes: list[Move] = []
        self._memo: list[str] | None = None
        self._quote: list[str] | None = None
        self._in_fence = False
        self._key_awaiting_value: str | None = None
        self._last_fix: Answer | None = None
        self._hidden: list[str] = []
        """The lines of the fence or edit that is open."""
        self._fence_opening = ""
        self._run_on: RunOn | None = None
        # A line of the body, and its depth, that is a new point's title if a LOCATION or PRIORITY follows.
        self._title: tuple[int, int] | None = None

    def feed(self, chunk: str) -> list[Move]:
        for line in self._scanner.feed(chunk):
            self._take(line)
        done = self._done
        self._done = []
        return done

    def finish(self) -> list[Move]:
        for line in self._scanner.finish():
            self._take(line)
        self._end_quote()
        self._end_memo()
        self._end_run_on()
        if unclosed := self._scanner.unclosed:
            what = "an edit" if unclosed is Kind.FIND else "a code fence"
            problem = f"{what} is never closed, so everything after its start was read as text"
            if self._block.takes_edits:
                self._block.flaw = problem
            elif any(map(_OPENS_A_MOVE.match, self._hidden)):
                self._notes.append(
                    Garbled(problem, points_in(self._hidden), "\n".join(self._hidden))
                )
        self._start(Block("", _NO_HEADING))
        return self.feed("")

    def _take(self, line: Line) -> None:
        self._watch_hidden(line)
        if self._runs_on(line):
            return
        key = self._key_awaiting_value
        self._key_awaiting_value = None
        if (
            key
            and line.kind is Kind.TEXT
            and self._take_field(key, values.without_bullet(line.text))
        ):
            return
        if line.edits and self._last_fix and not self._block.is_move:
            self._notes.append(replace(self._last_fix, flaw=_STRAYED_EDIT))
        if self._continues_quote(line) or self._continues_memo(line) or line.kind is Kind.THOUGHT:
            return
        if line.kind is Kind.FIELD and self._take_fields(line):
            return
        if line.kind in (Kind.FIND, Kind.REPLACE, Kind.FENCE) and self._block.takes_edits:
            self._take_edit_line(line)
        elif line.depth:
            self._take_heading(line)
        elif line.kind is Kind.TEXT and (headline := _verdict_line(line.text)):
            self._start(Block(line.text, _NO_HEADING, headline, headline.stance))
        else:
            self._take_text(line)

    def _watch_hidden(self, line: Line) -> None:
        """Follow the fences and edits, so that a point which one of them swallows is reported."""
        if line.kind is Kind.FENCE:
            self._in_fence = not self._in_fence
            if self._in_fence:
                self._fence_opening = line.text
            elif not line.edits:
                self._report_fenced_points()
        if line.kind in (Kind.FIND, Kind.REPLACE) or (self._in_fence and line.kind is Kind.LITERAL):
            self._hidden.append(line.text)
        else:
            self._hidden = []

    def _report_fenced_points(self) -> None:
        is_example = self._block.is_move and is_markdown_example(self._fence_opening, self._hidden)
        if is_example or self._quote is not None:
            return
        if points := points_in(self._hidden):
            self._notes.append(Garbled(_FENCED_POINT, points, "\n".join(self._hidden)))

    def _take_heading(self, line: Line) -> None:
        headline = values.read_headline(line.text)
        if headline or line.depth <= self._block.depth or not self._block.is_move:
            self._start(
                Block(line.text, line.depth, headline, headline.stance if headline else None)
            )
        else:
            self._title = len(self._block.body), line.depth
            self._block.body.append(line.text)
            self._block.signed_off = False

    def _take_text(self, line: Line) -> None:
        block = self._block
        if line.kind is Kind.TEXT:
            awaits_verdict = (
                block.headline
                and block.stance is None
                and not any(block.body)
                and not block.is_point
            )
            # With a colon it is the label of a list, which "Still open:" may follow.
            if (
                awaits_verdict
                and re.fullmatch(r"\w+\.?", values.bare(line.text))
                and self._take_verdict(line.text)
            ):
                return
            if block.takes_edits and _STRAY_TAG.match(line.text):
                block.flaw = _BROKEN_EDIT
            self._note_possible_title(line.text)
        if not block.signed_off:
            block.body.append(line.text)

    def _note_possible_title(self, text: str) -> None:
        body = self._block.body
        if RULE.match(text):
            if body and body[-1].strip() and (len(body) == 1 or not body[-2]):
                self._title = len(body) - 1, _NO_HEADING
        elif _TITLE_LIKE.match(text) and not self._block.signed_off:
            if self._title is None or self._title[1] == _NO_HEADING:
                self._title = len(body), _NO_HEADING
        elif self._title and self._title[1] == _NO_HEADING:
            self._title = None

    def _take_edit_line(self, line: Line) -> None:
        block = self._block
        block.edits += line.edits
        if any(map(_ran_on, line.edits)):
            block.flaw = _BROKEN_EDIT
        if line.kind is Kind.FENCE and line.edits:
            # The fence only wrapped the edits: drop its opening line too.
            while block.body and not block.body.pop().strip():
                pass
        elif line.kind is Kind.FENCE:
            block.body.append(line.text)

    def _take_fields(self, line: Line) -> bool:
        """False where the line only looks like a field, and is text."""
        key, value = line.fields[0]
        if line.depth and key != "signal" and not line.text.lstrip("#* ")[: len(key)].isupper():
            return False
        if key in ("assumption", "settled", "memo", "signal"):
            return self._take_note(key, value)
        taken = [self._take_field(key, value) for key, value in line.fields]
        return any(taken)

    def _take_note(self, key: str, value: str) -> bool:
        if key == "memo":
            self._memo = [value]
        elif key == "signal":
            if (signal := values.read_signal(value)) is None:
                return False
            if signal.signal is Signal.DECISION_NEEDED:
                self._run_on = Question(signal.description)
            else:
                self._notes.append(signal)
            self._block.signed_off = True
        elif value:
            self._notes.append(Assume(value) if key == "assumption" else values.read_settled(value))
        return True

    def _take_field(self, key: str, value: str) -> bool:
        if key == "verdict":
            return self._block.headline is not None and self._take_verdict(value)
        if key == "decides":
            self._take_choice(value)
            return True
        if key in ("location", "priority") and not value:
            self._key_awaiting_value = key
            return True
        if key == "priority" and values.read_priority(value) is None:
            self._block.other_priorities.append(value)
            return False
        if key in ("location", "priority") and not self._block.takes_edits:
            self._split_at_title(key)
        block = self._block
        if key in _POINT_FIELDS:
            if block.has_firm_verdict or (
                key in ("location", "priority", "scope") and block.fields[key]
            ):
                block.untaken |= {key} & {"location", "priority"}
                if key == "priority":
                    block.other_priorities.append(value)
                return False
            if key == "scope" and values.read_scope(value) is None:
                return False
        elif (
            block.headline is None
            or block.is_point
            or (key == "evidence" and block.stance and not block.takes_edits)
        ):
            return False
        if key == "quote" and (not value or re.fullmatch(r'["“][^"”]*', value)):
            self._quote = [value] if value else []
        else:
            block.fields[key].append(value)
        return True

    def _take_choice(self, value: str) -> None:
        """A choice that stands under no answer, or under another point's, is kept as an assumption about its point."""
        headline = self._block.headline
        named = values.point_ids("".join(re.findall(r"\(for [^)]*\)", value)))
        if headline and not self._block.is_point and set(named) <= set(headline.point_ids):
            self._run_on = Choices(value)
        elif values.says_something(value):
            self._notes.append(Assume(value))

    def _runs_on(self, line: Line) -> bool:
        """Whether the line belongs to the question or the choices above it."""
        if self._run_on is None:
            return False
        is_plain = line.kind is Kind.BLANK or (
            line.kind is Kind.TEXT and not _verdict_line(line.text)
        )
        if is_plain and self._run_on.take(line.text):
            return True
        self._end_run_on()
        return False

    def _end_run_on(self) -> None:
        if isinstance(self._run_on, Choices):
            self._block.fields["decides"] += self._run_on.parts
        elif self._run_on is not None:
            # A bare signal may follow its question.
            above = [text for text in self._block.body[-6:] if text.rstrip().endswith("?")]
            self._notes.append(
                SendSignal(Signal.DECISION_NEEDED, "\n".join(self._run_on.parts or above))
            )
        self._run_on = None

    def _take_verdict(self, text: str) -> bool:
        block = self._block
        stance = values.read_stance(text)
        if block.stance is None and not block.fields["verdict"]:
            block.stance = stance
        elif stance and stance is not block.stance:
            block.stance = None
        block.fields["verdict"].append(text)
        return stance is not None

    def _split_at_title(self, key: str) -> None:
        block = self._block
        if self._title is None or (block.is_point and not block.fields[key]):
            return
        index, depth = self._title
        heading, *body = block.body[index:]
        del block.body[index:]
        self._start(
            Block(heading, min(depth, 6), body=[text for text in body if not RULE.match(text)])
        )

    def _continues_quote(self, line: Line) -> bool:
        """A quote may stand under its key, in a block quote or a fence, or run on to its closing mark."""
        quote = self._quote
        if quote is None:
            return False
        if line.kind is Kind.FENCE:
            if not self._in_fence:
                self._end_quote()
            return True
        if self._in_fence or (line.kind is Kind.BLANK and not quote):
            quote.extend([line.text] if self._in_fence else [])
            return True
        in_marks = bool(quote) and quote[0].startswith(('"', "“"))
        own_field = line.kind is Kind.FIELD and line.fields[0][0] in _POINT_FIELDS
        if (
            line.kind is Kind.BLANK
            or own_field
            or (not in_marks and line.kind not in (Kind.TEXT, Kind.LITERAL))
        ):
            self._end_quote()
            return False
        quote.append(re.sub(r"^\s*> ?", "", line.text))
        if in_marks and line.text.rstrip().endswith(('"', "”")):
            self._end_quote()
        return True

    def _end_quote(self) -> None:
        if self._quote:
            self._block.fields["quote"].append("\n".join(self._quote).strip())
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
        if text := "\n".join(self._memo or []).strip():
            self._notes.append(Remember(text))
        self._memo = None

    def _start(self, block: Block) -> None:
        moves = moves_of(self._block)
        if moves:
            self._last_fix = (
                moves[0] if self._block.takes_edits and isinstance(moves[0], Answer) else None
            )
        self._done += [*moves, *self._notes]
        self._block = block
        self._notes = []
        self._title = None


def parse_markdown_reply(text: str) -> list[Move]:
    parser = MarkdownReplyParser()
    return parser.feed(text) + parser.finish()


def _ran_on(edit: Edit) -> bool:
    """Whether a missing closing tag has let the replacement swallow the edits after it."""
    found, written = (len(_TAG_FIRST.findall(text)) for text in (edit.find, edit.replace))
    return written > found


def _verdict_line(text: str) -> values.Headline | None:
    """Outside a heading, only a clear verdict that is set off from its ID counts; the rest is prose."""
    headline = values.read_headline(text)
    if headline is None or headline.stance is None or re.match(r"\W*\[ \]", text):
        return None
    set_off = not headline.rest[:1].isalnum() or headline.rest.split()[0].isupper()
    return headline if set_off else None
