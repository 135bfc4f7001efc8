"""Turns a reply's text into lines that are labelled with what they are.

This is the first half of the Markdown reply parser. It decides on whole lines only, so how the
stream was cut into chunks cannot change the result.
"""

import re
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from drafthouse_tui.protocol.parsing.decoration import LEAD_IN
from drafthouse_tui.spec.editing.edits import Edit

_FENCE = re.compile(r"\s*(?:[-*+]\s+|\d+[.)]\s+)?(`{3,}(?=[^`]*$)|~{3,})")
_KEYS_IN_CAPITALS = "LOCATION|PRIORITY|SCOPE|DEPENDS|QUOTE|EVIDENCE|OPTION|DECIDES|ASK"
# An indented list item or field is not code.
_CODE_INDENT = re.compile(rf"(?: {{4}}|\t)\s*+(?![-*+] |\**(?:{_KEYS_IN_CAPITALS})\b)")
_HEADING = re.compile(r" {0,3}(?:\*\*)?(#{2,6}(?!#)|#(?=\s))")
# What parts two fields on one line, as in "LOCATION: §4 | PRIORITY: HIGH".
_BETWEEN_FIELDS = re.compile(
    r"(?<![\s|·,;/–—-])[\s|·,;/–—-]++(?=[*_]*(?:location|priority|severity|scope|depends)[*_]*:)",
    re.IGNORECASE,
)
_BARE_QUESTION = re.compile(rf"{LEAD_IN}(?=DECISION_NEEDED[*_`]*\s*(?::|$))")

# The attribute may be in any kind of quotation marks, or in none.
OPENING_OF_FIND = r"<find(?:\s+file\s*=\s*[\"'“‘]?(?P<file>[^<>\n]{0,500}?)[\"'”’]?\s?)?>"
"""A pattern for `<find>`, or for `<find file="NAME">`."""

# Prose may begin with the tag ("<find> is never defined"). An edit has no space after it.
_START_OF_EDIT = re.compile(rf"\s*{OPENING_OF_FIND}(?:\S|\s*$|.*</find>)", re.IGNORECASE)
# A closing tag counts only where the next tag or the end of a line follows, so that tags in the
# spec's own text pass.
_EDIT = re.compile(
    rf"""
    \s* {OPENING_OF_FIND}
    (?> (?P<find>.*?) </find> \s* <replace> )
    (?P<replace>.*?) </replace> (?= \s* (?: <find[\s>] | \Z ) )
    """,
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)


def field_pattern(keys: str) -> re.Pattern[str]:
    """Return the pattern of a line that gives one of these keys, however it is decorated."""
    return re.compile(
        rf"""
        {LEAD_IN} [`"“]?
        (?P<key> {keys} )
        (?: \ \#?\d{{1,2}} | \ [A-Z](?=\W) )?            # "Option 2" or "Option B"
        (?: \ \(recommended\) )?
        [*_`"”]* \s* (?: [:：–—] | -(?=\s) )
        (?: [*_`]{{1,2}}(?=\s|$) | \*\*(?=[^*]*$) )?     # the key's emphasis closes after the colon
        \s* (?P<value>.*)
        """,
        re.IGNORECASE | re.DOTALL | re.VERBOSE,
    )


def field_value(match: re.Match[str]) -> str:
    """Return the value of a line that a `field_pattern` has matched."""
    value = match["value"].strip()
    is_all_bold = match.string[: match.start("value")].count("**") == 1
    return value.removesuffix("**").rstrip() if is_all_bold else value


_FIELD = field_pattern(
    r"""
    location | priority | severity | scope | depends(?:\ on)? | quote | evidence | option
    | decides | verdict | status | assumption | settled(?:\ decision)? | memo | signal
    """
)


class Kind(Enum):
    """Says what a line of a reply is."""

    BLANK = auto()
    TEXT = auto()
    HEADING = auto()
    FIELD = auto()
    LITERAL = auto()
    """In a fence, a block quote or indented code: text, whatever it looks like."""
    FENCE = auto()
    FIND = auto()
    REPLACE = auto()


class Key(StrEnum):
    """Names the fields that a line such as "PRIORITY: HIGH" can give."""

    LOCATION = auto()
    PRIORITY = auto()
    SCOPE = auto()
    DEPENDS = auto()
    QUOTE = auto()
    EVIDENCE = auto()
    OPTION = auto()
    DECIDES = auto()
    VERDICT = auto()
    ASSUMPTION = auto()
    SETTLED = auto()
    MEMO = auto()
    SIGNAL = auto()


MARKS_OF_A_POINT = frozenset({Key.LOCATION, Key.PRIORITY})
"""The fields that make a heading the title of a new point."""
ONCE_IN_A_POINT = MARKS_OF_A_POINT | {Key.SCOPE}
POINT_KEYS = ONCE_IN_A_POINT | {Key.DEPENDS, Key.QUOTE}

_KEYS_BY_SPELLING = {key.value: key for key in Key} | {
    "severity": Key.PRIORITY,
    "depends on": Key.DEPENDS,
    "status": Key.VERDICT,
    "settled decision": Key.SETTLED,
}


class Field(NamedTuple):
    """Holds one key and its value."""

    key: Key
    value: str


@dataclass(frozen=True)
class Line:
    """Holds one line of a reply, and what the scanner found in it."""

    kind: Kind
    text: str
    depth: int = 0
    """How many heading marks it starts with."""
    fields: tuple[Field, ...] = ()
    edits: tuple[Edit, ...] = ()
    """Those that this line completes."""

    @property
    def key(self) -> Key | None:
        """Return the key that the line starts with, if it is a field."""
        return self.fields[0].key if self.fields else None


class Scanner:
    """Labels the lines of one reply as its chunks arrive. Call `feed` for each, then `finish`."""

    def __init__(self) -> None:
        self._partial: list[str] = []
        self._fence = ""
        """The marks that opened the fence that is open."""
        self._fence_holds_only_edits = False
        self._fenced_edits: list[Edit] = []
        self._edit: _OpenEdit | None = None
        self._started = False

    @property
    def partial_line(self) -> Line:
        """Return the line that is still arriving, for display."""
        text = "".join(self._partial)
        if self._edit:
            return Line(self._edit.kind, text)
        if self._fence:
            return Line(Kind.LITERAL, text)
        return _plain_line(text)

    @property
    def open_edit(self) -> str:
        """Return all that has arrived of an edit that is not yet whole, for display."""
        if self._edit is None:
            return ""
        return "\n".join([*self._edit.lines, "".join(self._partial)])

    @property
    def unclosed(self) -> Kind | None:
        """Return FIND while an edit is open, and FENCE while a fence is."""
        if self._edit:
            return Kind.FIND
        return Kind.FENCE if self._fence else None

    def feed(self, chunk: str) -> list[Line]:
        """Take the next piece of the reply, and return the lines that it completes."""
        *ends, rest = chunk.split("\n")
        lines = []
        for end in ends:
            text = "".join([*self._partial, end]).removesuffix("\r")
            lines.append(self._read(text))
            self._partial = []
        if rest:
            self._partial.append(rest)
        return lines

    def finish(self) -> list[Line]:
        """Return the last line, if the reply did not end with a newline."""
        return self.feed("\n") if self._partial else []

    def _read(self, text: str) -> Line:
        if not self._started:
            text = text.removeprefix("\ufeff")
            self._started = bool(text.strip())
        may_start_edit = not self._fence or self._fence_holds_only_edits
        if self._edit is None and may_start_edit and _START_OF_EDIT.match(text):
            self._edit = _OpenEdit()
        if self._edit:
            return self._read_edit(self._edit, text)
        if self._fence:
            return self._read_fenced(text)
        if fence := _FENCE.match(text):
            self._fence = fence[1]
            self._fence_holds_only_edits = True
            self._fenced_edits = []
            return Line(Kind.FENCE, text)
        return _plain_line(text)

    def _read_fenced(self, text: str) -> Line:
        stripped = text.strip()
        closes = stripped.startswith(self._fence) and not stripped.strip(self._fence[0])
        if closes:
            self._fence = ""
            edits = self._fenced_edits if self._fence_holds_only_edits else []
            return Line(Kind.FENCE, text, edits=tuple(edits))
        if stripped:
            self._fence_holds_only_edits = False
        return Line(Kind.LITERAL, text)

    def _read_edit(self, edit: "_OpenEdit", text: str) -> Line:
        edits = edit.add(text)
        if edits:
            self._edit = None
        if self._fence:
            # They count only if the fence closes with nothing else in it.
            self._fenced_edits += edits
            return Line(edit.kind, text)
        return Line(edit.kind, text, edits=tuple(edits))


@dataclass(frozen=True)
class ScannedText:
    """Holds a whole text and its labelled lines, so that several readers can share one scan."""

    text: str
    lines: list[Line]
    """One for each part of `text.split("\\n")`, so a final newline gives an empty last line."""
    unclosed: Kind | None
    """FIND if the text ends inside an edit, and FENCE if it ends inside a fence."""

    @property
    def written_lines(self) -> list[Line]:
        """Return the lines as a stream gives them, with no empty one after a final newline."""
        if self.text and not self.text.endswith("\n"):
            return self.lines
        return self.lines[:-1]


def scan(text: str) -> ScannedText:
    """Label every line of a text that has arrived whole."""
    scanner = Scanner()
    lines = scanner.feed(text + "\n")
    return ScannedText(text, lines, scanner.unclosed)


def without_evidence_lines(text: str) -> str:
    """Return the reason for a verdict without the lines that cite its evidence."""
    kept = [line.text for line in scan(text).lines if line.key is not Key.EVIDENCE]
    return "\n".join(kept).strip()


class _OpenEdit:
    """Collects lines from a `<find>` on, until they make one or more whole edits."""

    def __init__(self) -> None:
        self.kind = Kind.FIND
        self.lines: list[str] = []
        self._lines_tried = 0

    def add(self, text: str) -> list[Edit]:
        """Take the next line, and return the edits if it completes them."""
        lowered = text.strip().lower()
        may_close = lowered.endswith("</replace>")
        starts_with_close = self.kind is Kind.REPLACE and lowered.startswith("</replace>")
        if starts_with_close and not may_close and "<find" not in lowered:
            # A remark after a closing tag that starts its line is chatter.
            text = text[: text.index(">") + 1]
            may_close = True
        self.lines.append(text)
        if "<replace>" in lowered:
            self.kind = Kind.REPLACE
        if not may_close:
            return []
        # Lines that failed at a closing tag end inside a <find>, so that tag can stand for them
        # all. Reading them again at every closing tag would be quadratic.
        untried = "\n".join(self.lines[self._lines_tried :])
        self._lines_tried = len(self.lines)
        if not _whole_edits(f"<find>{untried}"):
            return []
        return _whole_edits("\n".join(self.lines))


def _whole_edits(text: str) -> list[Edit]:
    """Return the edits that the text consists of, or none if anything is left over."""
    edits = []
    position = 0
    while match := _EDIT.match(text, position):
        find = match["find"].removeprefix("\n").removesuffix("\n")
        replace = match["replace"].removeprefix("\n").removesuffix("\n")
        edits.append(Edit(find, replace, file=(match["file"] or "").strip()))
        position = match.end()
    return [] if text[position:].strip() else edits


def _plain_line(text: str) -> Line:
    """Label a line that is in no fence or edit."""
    if not text.strip():
        return Line(Kind.BLANK, "")
    if text.lstrip().startswith(">") or _CODE_INDENT.match(text):
        return Line(Kind.LITERAL, text)
    heading = _HEADING.match(text)
    depth = len(heading[1]) if heading else 0
    first = _read_field(text)
    if first is None:
        return Line(Kind.HEADING if heading else Kind.TEXT, text, depth)
    if first.key not in ONCE_IN_A_POINT:
        return Line(Kind.FIELD, text, depth, (first,))
    fields = [_read_field(part) for part in _BETWEEN_FIELDS.split(text)]
    return Line(Kind.FIELD, text, depth, tuple(field for field in fields if field))


def _read_field(text: str) -> Field | None:
    if asked := _BARE_QUESTION.match(text):
        return Field(Key.SIGNAL, text[asked.end() :])
    match = _FIELD.match(text)
    if match is None:
        return None
    # The pattern ignores case more widely than `lower` does: it takes a dotless "ı" for an "i".
    key = _KEYS_BY_SPELLING.get(match["key"].lower())
    if key is None:
        return None
    return Field(key, field_value(match))
