"""The first half of the Markdown reply parser: from stream chunks to lines that know what they are.

It decides on whole lines only, so how the stream was cut cannot change the result.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto

from drafthouse_tui.protocol.parsing.values import LEAD_IN
from drafthouse_tui.spec.editing.edits import Edit

_FENCE = re.compile(r"\s*(?:[-*+]\s+|\d+[.)]\s+)?(`{3,}(?=[^`]*$)|~{3,})")
_SHOUTED_KEYS = "LOCATION|PRIORITY|SCOPE|DEPENDS|QUOTE|EVIDENCE|OPTION|DECIDES"
_CODE_INDENT = re.compile(rf"(?: {{4}}|\t)\s*+(?![-*+] |\**(?:{_SHOUTED_KEYS})\b)")
_HEADING = re.compile(r" {0,3}(?:\*\*)?(#{2,6}(?!#)|#(?=\s))")
_KEYS = (
    "location|priority|severity|scope|depends(?: on)?|quote|evidence|option|decides|verdict|status"
)
_FIELD = re.compile(
    rf"{LEAD_IN}[`\"“]?(?P<key>{_KEYS}|assumption|settled(?: decision)?|memo|signal)(?: #?\d{{1,2}}| [A-Z](?=\W))?"
    r"(?: \(recommended\))?[*_`\"”]*\s*(?:[:：]|[–—]|-(?=\s))(?:[*_`]{1,2}(?=\s|$)|\*\*(?=[^*]*$))?\s*(?P<value>.*)",
    re.IGNORECASE | re.DOTALL,
)
_NEXT_FIELD = re.compile(
    r"(?<![\s|·,;/–—-])[\s|·,;/–—-]++(?=[*_]*(?:location|priority|severity|scope|depends)[*_]*:)",
    re.I,
)
_BARE_QUESTION = re.compile(rf"{LEAD_IN}(?=DECISION_NEEDED[*_`]*\s*(?::|$))")
_ALIASES = {
    "severity": "priority",
    "depends on": "depends",
    "status": "verdict",
    "settled decision": "settled",
}

# A closing tag counts only where the next tag or the end of a line follows, so tags in the spec's own text pass.
_EDIT = re.compile(
    r"\s*<find>(.*?)</find>\s*<replace>(.*?)</replace>(?=\s*(?:<find>|\Z))",
    re.DOTALL | re.IGNORECASE,
)


class Kind(Enum):
    BLANK = auto()
    TEXT = auto()
    HEADING = auto()
    FIELD = auto()
    LITERAL = auto()
    """In a fence, a block quote or indented code: text, whatever it looks like."""
    FENCE = auto()
    FIND = auto()
    REPLACE = auto()
    THOUGHT = auto()


@dataclass(frozen=True)
class Line:
    kind: Kind
    text: str
    depth: int = 0
    fields: tuple[tuple[str, str], ...] = ()
    """Lower-case keys, and values."""
    edits: tuple[Edit, ...] = ()
    """Those that this line completes."""


class Scanner:
    def __init__(self) -> None:
        self._partial: list[str] = []
        self._fence = ""
        self._fence_holds_only_edits = False
        self._fenced_edits: list[Edit] = []
        self._edit: list[str] = []
        self._replacing = False
        self._thinking = False
        self._started = False

    @property
    def partial_line(self) -> Line:
        """The line that is still arriving, for display."""
        text = "".join(self._partial)
        if self._edit:
            return Line(Kind.REPLACE if self._replacing else Kind.FIND, text)
        if self._thinking or self._fence:
            return Line(Kind.THOUGHT if self._thinking else Kind.LITERAL, text)
        return _plain_line(text)

    @property
    def unclosed(self) -> Kind | None:
        """FIND inside an edit, FENCE inside a fence."""
        return Kind.FIND if self._edit else Kind.FENCE if self._fence else None

    def feed(self, chunk: str) -> list[Line]:
        *ends, rest = chunk.split("\n")
        lines = []
        for end in ends:
            lines.append(self._read("".join([*self._partial, end]).removesuffix("\r")))
            self._partial = []
        if rest:
            self._partial.append(rest)
        return lines

    def finish(self) -> list[Line]:
        return self.feed("\n") if self._partial else []

    def _read(self, text: str) -> Line:
        if not self._started:
            text = text.removeprefix("\ufeff")
            # Some local models write their reasoning into the reply, ahead of the answer.
            self._thinking = self._thinking or text.lstrip().startswith("<think>")
            if self._thinking:
                self._thinking = "</think>" not in text
                if self._thinking or not (text := text.partition("</think>")[2].strip()):
                    return Line(Kind.THOUGHT, text)
            self._started = bool(text.strip())
        may_start_edit = not self._fence or self._fence_holds_only_edits
        if self._edit or (may_start_edit and _starts_edit(text)):
            return self._read_edit(text)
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
        if stripped.startswith(self._fence) and not stripped.strip(self._fence[0]):
            self._fence = ""
            return Line(
                Kind.FENCE,
                text,
                edits=tuple(self._fenced_edits) if self._fence_holds_only_edits else (),
            )
        self._fence_holds_only_edits = self._fence_holds_only_edits and not stripped
        return Line(Kind.LITERAL, text)

    def _read_edit(self, text: str) -> Line:
        lowered = text.strip().lower()
        # A remark after a closing tag that starts its line is chatter.
        closes = (
            self._replacing
            and lowered.startswith("</replace>")
            and not lowered.endswith("</replace>")
        )
        self._edit.append(
            text[: text.index(">") + 1] if closes and "<find>" not in lowered else text
        )
        self._replacing = self._replacing or "<replace>" in lowered
        kind = Kind.REPLACE if self._replacing else Kind.FIND
        edits = (
            _whole_edits("\n".join(self._edit)) if closes or lowered.endswith("</replace>") else []
        )
        if edits:
            self._edit = []
            self._replacing = False
        if self._fence:
            self._fenced_edits += edits
            return Line(kind, text)
        return Line(kind, text, edits=tuple(edits))


def _starts_edit(text: str) -> bool:
    """Prose may begin with the tag ("<find> is never defined"); an edit has no space after it."""
    return bool(re.match(r"\s*<find>(?:\S|\s*$|.*</find>)", text, re.IGNORECASE))


def _whole_edits(text: str) -> list[Edit]:
    edits = []
    at = 0
    while match := _EDIT.match(text, at):
        edits.append(Edit(*(part.removeprefix("\n").removesuffix("\n") for part in match.groups())))
        at = match.end()
    return [] if text[at:].strip() else edits


def _plain_line(text: str) -> Line:
    if not text.strip():
        return Line(Kind.BLANK, "")
    if text.lstrip().startswith(">") or _CODE_INDENT.match(text):
        return Line(Kind.LITERAL, text)
    heading = _HEADING.match(text)
    depth = len(heading[1]) if heading else 0
    if first := _field(text):
        parts = _NEXT_FIELD.split(text) if first[0] in ("location", "priority", "scope") else [text]
        return Line(
            Kind.FIELD, text, depth, tuple(field for part in parts if (field := _field(part)))
        )
    return Line(Kind.HEADING if heading else Kind.TEXT, text, depth)


def _field(text: str) -> tuple[str, str] | None:
    if asked := _BARE_QUESTION.match(text):
        return "signal", text[asked.end() :]
    match = _FIELD.match(text)
    if match is None:
        return None
    key = match["key"].lower()
    value = match["value"].strip()
    if text[: match.start("value")].count("**") == 1:
        value = value.removesuffix("**").rstrip()
    return _ALIASES.get(key, key), value
