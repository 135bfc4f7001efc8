"""The second half of the Markdown reply parser: from lines to moves."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.protocol import words
from drafthouse_tui.protocol.moves import Answer, Assume, Garbled, Move, NewPoint, Remember, Stance
from drafthouse_tui.protocol.scanner import Kind, Line, Scanner
from drafthouse_tui.spec.document import SECTION_NUMBER
from drafthouse_tui.spec.edits import Edit

_NO_HEADING = 7
_POINT_FIELDS = ("location", "priority", "scope", "depends", "quote")
_TITLE_LIKE = re.compile(r"\s*(?:[-*+]\s+)?(?:\d+[.)]\s+\S|\*\*.+\*\*:?\s*$|\**title\**:)", re.IGNORECASE)
_RULE = re.compile(r"\s*([-=*_])(?:\s*\1){2,}\s*$")
_STRAY_TAG = re.compile(r"\s*(?:</?find>|</?replace>)|.*<find>.*</find>\s*<replace>")
_BROKEN_EDIT = "an edit is malformed. Each needs <find>, </find>, <replace> and </replace>, each on a line of its own"


@dataclass
class _Block:
    """A heading and what has been seen under it."""

    heading: str
    depth: int
    headline: words.Headline | None = None
    stance: Stance | None = None
    fields: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    body: list[str] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    flaw: str | None = None
    signed_off: bool = False

    @property
    def is_point(self) -> bool:
        # "R1-02: Fixed, but it adds a race" is a title once it is given a priority.
        if self.stance and self.headline:
            return bool(self.headline.remark and self.fields["priority"])
        return bool(self.fields["location"] or self.fields["priority"])

    @property
    def is_move(self) -> bool:
        return self.is_point or self.headline is not None

    @property
    def takes_edits(self) -> bool:
        return self.stance is not None and self.stance.takes_edits


class MarkdownReplyParser:
    """Feed it a stream, then `finish`. Each call returns the moves that it completed, in reply order."""

    def __init__(self) -> None:
        self._scanner = Scanner()
        self._block = _Block("", _NO_HEADING)
        self._done: list[Move] = []
        self._notes: list[Move] = []
        self._memo: list[str] | None = None
        self._quote: list[str] | None = None
        self._in_fence = False
        # A line of the body, and its depth, that is a new point's title if a LOCATION or PRIORITY follows.
        self._title: tuple[int, int] | None = None

    def feed(self, chunk: str) -> list[Move]:
        for line in self._scanner.feed(chunk):
            self._take(line)
        done, self._done = self._done, []
        return done

    def finish(self) -> list[Move]:
        for line in self._scanner.finish():
            self._take(line)
        self._end_quote()
        self._end_memo()
        if unclosed := self._scanner.unclosed:
            what = "an edit" if unclosed is Kind.FIND else "a code fence"
            problem = f"{what} is never closed, so everything after its start was read as text"
            if self._block.takes_edits:
                self._block.flaw = problem
            else:
                self._notes.append(Garbled(problem))
        self._start(_Block("", _NO_HEADING))
        return self.feed("")

    def _take(self, line: Line) -> None:
        self._in_fence ^= line.kind is Kind.FENCE
        if self._continues_quote(line) or self._continues_memo(line) or line.kind is Kind.THOUGHT:
            return
        if line.kind is Kind.FIELD and self._take_fields(line):
            return
        if line.kind in (Kind.FIND, Kind.REPLACE, Kind.FENCE) and self._block.takes_edits:
            self._take_edit_line(line)
        elif line.depth:
            self._take_heading(line)
        elif line.kind is Kind.TEXT and (headline := _verdict_line(line.text)):
            self._start(_Block(line.text, _NO_HEADING, headline, headline.stance))
        else:
            self._take_text(line)

    def _take_heading(self, line: Line) -> None:
        headline = words.read_headline(line.text)
        if headline or line.depth <= self._block.depth or not self._block.is_move:
            self._start(_Block(line.text, line.depth, headline, headline.stance if headline else None))
        else:
            self._title = len(self._block.body), line.depth
            self._block.body.append(line.text)
            self._block.signed_off = False

    def _take_text(self, line: Line) -> None:
        block = self._block
        if line.kind is Kind.TEXT:
            awaits_verdict = block.headline and block.stance is None and not any(block.body) and not block.is_point
            if awaits_verdict and len(words.bare(line.text).split()) == 1 and self._take_verdict(line.text):
                return
            if block.takes_edits and _STRAY_TAG.match(line.text):
                block.flaw = _BROKEN_EDIT
            self._note_possible_title(line.text)
        if not block.signed_off:
            block.body.append(line.text)

    def _note_possible_title(self, text: str) -> None:
        body = self._block.body
        if _RULE.match(text):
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
            if (signal := words.read_signal(value)) is None:
                return False
            self._notes.append(signal)
            self._block.signed_off = True
        elif value:
            self._notes.append(Assume(value) if key == "assumption" else words.read_settled(value))
        return True

    def _take_field(self, key: str, value: str) -> bool:
        if key == "verdict":
            return self._block.headline is not None and self._take_verdict(value)
        if key == "priority" and words.read_priority(value) is None:
            return False
        if key in ("location", "priority") and not self._block.takes_edits:
            self._split_at_title(key)
        block = self._block
        if key in _POINT_FIELDS:
            plain_answer = block.stance is not None and not (block.headline and block.headline.remark)
            if plain_answer or (block.takes_edits and key == "quote"):
                return False
            if key in ("location", "priority", "scope") and block.fields[key]:
                return False
            if key == "scope" and words.read_scope(value) is None:
                return False
        elif block.headline is None or block.is_point or (key == "evidence" and block.stance and not block.takes_edits):
            return False
        if key == "quote" and (not value or re.fullmatch(r'["“][^"”]*', value)):
            self._quote = [value] if value else []
        else:
            block.fields[key].append(value)
        return True

    def _take_verdict(self, text: str) -> bool:
        block, stance = self._block, words.read_stance(text)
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
        self._start(_Block(heading, min(depth, 6), body=[text for text in body if not _RULE.match(text)]))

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
        if line.kind is Kind.BLANK or own_field or (not in_marks and line.kind not in (Kind.TEXT, Kind.LITERAL)):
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

    def _start(self, block: _Block) -> None:
        self._done += [*_moves_of(self._block), *self._notes]
        self._block, self._notes, self._title = block, [], None


def parse_markdown_reply(text: str) -> list[Move]:
    parser = MarkdownReplyParser()
    return parser.feed(text) + parser.finish()


def _verdict_line(text: str) -> words.Headline | None:
    """Outside a heading, only a clear verdict that is set off from its ID counts; the rest is prose."""
    headline = words.read_headline(text)
    if headline is None or headline.stance is None:
        return None
    set_off = not headline.rest[:1].isalnum() or headline.rest.split()[0].isupper()
    return headline if set_off else None


def _moves_of(block: _Block) -> list[Move]:
    lines = list(block.body)
    while lines and (not lines[-1].strip() or _RULE.match(lines[-1])):
        lines.pop()
    body = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
    if block.is_point:
        return [_point_of(block, body)]
    if block.headline is None:
        return []
    evidence = tuple(location for value in block.fields["evidence"] for location in _locations(value))
    options = tuple(option for option in block.fields["option"] if option)
    lead = block.headline.remark if block.stance else block.headline.rest.lstrip(":–—- ")
    body = f"{lead}\n{body}".strip()
    return [
        Answer(point_id, block.stance, body, evidence, tuple(block.edits) if first else (), options, block.flaw)
        for point_id in block.headline.point_ids
        for first in [point_id == block.headline.point_ids[0]]
    ]


def _point_of(block: _Block, body: str) -> Move:
    title, fields = words.clean_title(block.heading), block.fields
    if not title:
        return Garbled("a LOCATION or PRIORITY line has no '### title' heading above it")
    return NewPoint(
        title,
        body,
        location=_location("".join(fields["location"])),
        priority=words.read_priority("".join(fields["priority"])) or Priority.MEDIUM,
        scope=words.read_scope("".join(fields["scope"])),
        depends=tuple(words.read_depends(" ".join(fields["depends"]))),
        quotes=tuple(quote for quote in fields["quote"] if words.bare(quote).lower() not in ("", "none", "n/a", "-")),
    )


def _location(value: str) -> str:
    return re.sub(r"^(\*\*|[`\"“])([^*`\"“”]+)(?:\*\*|[`\"”])$", r"\2", value.strip())


def _locations(value: str) -> list[str]:
    value = _location(value)
    parts = re.split(r"\s*(?:,|;|&|\band\b)\s*", value)
    if all(re.fullmatch(rf"§?\s*(?:{SECTION_NUMBER})", part) for part in parts):
        return parts
    return [value] if value else []
