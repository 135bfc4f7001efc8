"""Holds one heading of a Markdown reply with all that stands under it, and makes moves of it."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from drafthouse_tui.protocol.moves import Answer, Garbled, Move, NewPoint, Stance
from drafthouse_tui.protocol.parsing import values
from drafthouse_tui.protocol.parsing.asks import split_ask
from drafthouse_tui.protocol.parsing.decoration import bare, unwrapped
from drafthouse_tui.protocol.parsing.headlines import Headline
from drafthouse_tui.protocol.parsing.scanner import (
    MARKS_OF_A_POINT,
    ONCE_IN_A_POINT,
    POINT_KEYS,
    Key,
    Kind,
    Line,
)
from drafthouse_tui.spec.editing.edits import Edit

_DEEPEST_HEADING = 6
NO_HEADING = _DEEPEST_HEADING + 1
"""The depth of a block that starts without heading marks. Any real heading ends such a block."""

_RULE = re.compile(r"\s*([-=*_])(?:\s*\1){2,}\s*$")
# A numbered line, a line in bold, or "Title:".
_TITLE_LIKE = re.compile(r"\s*\d+[.)]\s+\S|[^\w*]*(?:\* )?\*\*.+\*\*|\W*title\W*:", re.IGNORECASE)
_ONE_WORD = re.compile(r"\w+\.?")
_STRAY_TAG = re.compile(r"\s*(?:</?find[\s>]|</?replace>)|.*</find>\s*<replace>", re.IGNORECASE)
_TAG_AT_LINE_START = re.compile(r"^[ \t]*</?(?:find[\s>]|replace>)", re.IGNORECASE | re.MULTILINE)
_BLANK_LINES = re.compile(r"\n{3,}")
_NO_QUOTE = ("", "none", "n/a", "-")

_NO_TITLE = "a LOCATION or PRIORITY line has no '### title' heading of its own above it"
_ONLY_A_QUOTE = "a heading has a QUOTE, but no LOCATION or PRIORITY line that can be read"
_BROKEN_EDIT = (
    "an edit is malformed. Each needs <find>, </find>, <replace> and </replace>, "
    "each on a line of its own"
)


class _PossibleTitle(NamedTuple):
    """Marks a line of the body that is a new point's title if a LOCATION or PRIORITY follows."""

    line_number: int
    depth: int = NO_HEADING


class HeadingBlock:
    """Gathers the fields, text and edits under a heading: a new point, an answer, or chatter."""

    def __init__(
        self, heading: str = "", depth: int = NO_HEADING, headline: Headline | None = None
    ) -> None:
        self.heading = heading
        self.depth = depth
        self.headline = headline
        """The heading as read, if it names existing points."""
        self.stance = headline.stance if headline else None
        self.fields: dict[Key, list[str]] = defaultdict(list)
        self.body: list[str] = []
        self.flaw: str | None = None
        """Why its edits cannot be used."""
        self.signed_off = False
        """A signal has been given, so the text that follows is chatter."""
        self.other_priorities: list[str] = []
        """The values of PRIORITY lines that were unreadable, or came after the first."""
        self._edits: list[Edit] = []
        self._refused_keys: set[Key] = set()
        """The fields that were not its own, and had no title to start a point with."""
        self._lines_with_text = 0
        self._possible_title: _PossibleTitle | None = None

    @property
    def is_point(self) -> bool:
        """Return whether what has been gathered so far makes a new point."""
        if self.stance:
            return not self._has_firm_verdict and bool(self.fields[Key.PRIORITY])
        return bool(self.fields[Key.LOCATION] or self.fields[Key.PRIORITY])

    @property
    def is_move(self) -> bool:
        """Return whether it is a new point or an answer, and so more than chatter."""
        return self.is_point or self.headline is not None

    @property
    def takes_edits(self) -> bool:
        """Return whether its verdict is one that comes with edits."""
        return self.stance is not None and self.stance.takes_edits

    @property
    def _has_firm_verdict(self) -> bool:
        """Return False for "R1-02: Fixed, but it adds a race", which may yet be a title."""
        if self.stance is None or self.headline is None:
            return False
        return not self.headline.remark or self.stance in self.headline.stances_in_capitals

    def add_subheading(self, line: Line) -> None:
        """Add a deeper heading to the body. It may yet turn out to be a new point's title."""
        self._possible_title = _PossibleTitle(len(self.body), line.depth)
        self._append(line.text)
        self.signed_off = False

    def add_text(self, line: Line) -> None:
        """Add a line to the body, unless it is the verdict that the heading left out."""
        if line.kind is Kind.TEXT:
            if self._may_be_the_verdict(line.text) and self.add_verdict(line.text):
                return
            if self.takes_edits and _STRAY_TAG.match(line.text):
                self.flaw = _BROKEN_EDIT
            self._note_possible_title(line.text)
        if not self.signed_off:
            self._append(line.text)

    def add_edit_line(self, line: Line) -> None:
        """Take a line of an edit, or a fence's line that may be around edits, under a fix."""
        self._edits += line.edits
        if any(_swallowed_later_edits(edit) for edit in line.edits):
            self.flaw = _BROKEN_EDIT
        if line.kind is not Kind.FENCE:
            return
        if line.edits:
            self._drop_fence_opening()
        else:
            self._append(line.text)

    def add_verdict(self, text: str) -> bool:
        """Take a verdict from a line of its own, and return whether it could be read.

        Two verdicts that differ are no verdict.
        """
        stance = values.read_stance(text)
        if self.stance is None and not self.fields[Key.VERDICT]:
            self.stance = stance
        elif stance and stance is not self.stance:
            self.stance = None
        self.fields[Key.VERDICT].append(text)
        return stance is not None

    def admit_field(self, key: Key, value: str) -> bool:
        """Return whether the field can be this block's. A point's that cannot be is remembered."""
        if key not in POINT_KEYS:
            if self.headline is None or self.is_point:
                return False
            if key is Key.EVIDENCE and self.stance and not self.takes_edits:
                # A verdict on a draft cites sections so. Under any other, the line is an argument.
                self.fields[key].append(value)
                return False
            return True
        if self._has_firm_verdict or (key in ONCE_IN_A_POINT and self.fields[key]):
            self._refused_keys.add(key)
            if key is Key.PRIORITY:
                self.other_priorities.append(value)
            return False
        return key is not Key.SCOPE or values.read_scope(value) is not None

    def split_at_title(self, key: Key) -> "HeadingBlock | None":
        """Cut off and return the new point that a LOCATION or PRIORITY shows to have begun."""
        title = self._possible_title
        if title is None or (self.is_point and not self.fields[key]):
            return None
        if title.line_number >= len(self.body):
            # The line has since been dropped, in place of a fence's opening that a memo took.
            return None
        heading, *body = self.body[title.line_number :]
        del self.body[title.line_number :]
        point = HeadingBlock(heading, min(title.depth, _DEEPEST_HEADING))
        for text in body:
            if not _RULE.match(text):
                point._append(text)
        return point

    def moves(self) -> list[Move]:
        """Return what the block amounts to, with a report of any point in it that is unreadable."""
        moves: list[Move] = []
        body = self._tidy_body()
        if self.is_point:
            moves.append(self._new_point(body))
        elif self.headline:
            moves += self._answers(self.headline, body)
        if self._hides_a_point():
            moves.append(self._unread_point(_NO_TITLE))
        elif self.heading and self.fields[Key.QUOTE] and not self.is_move:
            moves.append(self._unread_point(_ONLY_A_QUOTE))
        return moves

    def _append(self, text: str) -> None:
        self.body.append(text)
        if text:
            self._lines_with_text += 1

    def _drop_fence_opening(self) -> None:
        """Take a fence that only wrapped edits out of the body, with the blank lines in it."""
        while self.body:
            text = self.body.pop()
            if text:
                self._lines_with_text -= 1
            if text.strip():
                return

    def _may_be_the_verdict(self, text: str) -> bool:
        if self.headline is None or self.stance or self._lines_with_text or self.is_point:
            return False
        # With a colon it is the label of a list, which "Still open:" may follow.
        return bool(_ONE_WORD.fullmatch(bare(text)))

    def _note_possible_title(self, text: str) -> None:
        body = self.body
        if _RULE.match(text):
            underlines_a_lone_line = body and body[-1].strip() and (len(body) == 1 or not body[-2])
            if underlines_a_lone_line:
                self._possible_title = _PossibleTitle(len(body) - 1)
            return
        if self._possible_title and self._possible_title.depth != NO_HEADING:
            # A real subheading stays the title, whatever text follows it.
            return
        if _TITLE_LIKE.match(text) and not self.signed_off:
            self._possible_title = _PossibleTitle(len(body))
        else:
            self._possible_title = None

    def _hides_a_point(self) -> bool:
        # A verdict that keeps its point open may restate where and how bad it is.
        may_restate = self.stance is not None and not self.stance.closes
        return self._refused_keys >= MARKS_OF_A_POINT and not may_restate

    def _unread_point(self, problem: str) -> Garbled:
        lines = [self.heading]
        for key, given in self.fields.items():
            lines += [f"{key}: {value}" for value in given]
        return Garbled(problem, points=1, text="\n".join(lines + self.body))

    def _tidy_body(self) -> str:
        lines = list(self.body)
        while lines and (not lines[-1].strip() or _RULE.match(lines[-1])):
            lines.pop()
        return _BLANK_LINES.sub("\n\n", "\n".join(lines)).strip()

    def _answers(self, headline: Headline, body: str) -> list[Answer]:
        evidence = []
        for value in self.fields[Key.EVIDENCE]:
            evidence += values.read_locations(value)
        options = [option for option in self.fields[Key.OPTION] if option]
        choices = [choice for choice in self.fields[Key.DECIDES] if values.says_something(choice)]
        priority = None
        if self.other_priorities:
            priority = values.read_priority(self.other_priorities[-1])
        lead = headline.remark if self.stance else headline.message
        body = f"{lead}\n{body}".strip()
        ask = ""
        if self.stance is Stance.ESCALATED:
            ask, body = split_ask(body, has_options=bool(options))
        first_id, *other_ids = headline.point_ids
        first = Answer(
            point_id=first_id,
            stance=self.stance,
            body=body,
            evidence=tuple(evidence),
            edits=tuple(self._edits),
            options=tuple(options),
            flaw=self.flaw,
            decides=tuple(unwrapped(choice) for choice in choices),
            priority=priority,
            ask=ask,
        )
        # Where one heading answers several points, the first has the edits and the others rely on
        # them.
        others = [replace(first, point_id=other, edits=(), decides=()) for other in other_ids]
        return [first, *others]

    def _new_point(self, body: str) -> Move:
        title = values.clean_title(self.heading)
        if not title:
            return self._unread_point(_NO_TITLE)
        priority, flaw = values.settle_priority(self._priorities_given())
        quotes = [quote for quote in self.fields[Key.QUOTE] if bare(quote).lower() not in _NO_QUOTE]
        return NewPoint(
            title=title,
            body=body,
            location=unwrapped("".join(self.fields[Key.LOCATION])),
            priority=priority,
            scope=values.read_scope("".join(self.fields[Key.SCOPE])),
            depends=tuple(values.read_depends(" ".join(self.fields[Key.DEPENDS]))),
            quotes=tuple(quotes),
            flaw=flaw,
        )

    def _priorities_given(self) -> list[str]:
        """Return the values that bear on its priority. Beside a readable one, only plain words."""
        own = self.fields[Key.PRIORITY]
        if not own:
            return self.other_priorities
        plain_others = [
            value
            for value in self.other_priorities
            if len(value.split()) == 1 and values.read_priority(value)
        ]
        return own + plain_others


def _swallowed_later_edits(edit: Edit) -> bool:
    """Return whether a missing closing tag has let the replacement take in the edits after it."""
    tags_found = _TAG_AT_LINE_START.findall(edit.find)
    tags_written = _TAG_AT_LINE_START.findall(edit.replace)
    return len(tags_written) > len(tags_found)
