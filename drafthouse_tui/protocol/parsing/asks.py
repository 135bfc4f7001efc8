"""Finds the ASK line of an escalation. Anywhere else in a reply, such a line is plain text."""

import re
from typing import NamedTuple

from drafthouse_tui.protocol.parsing import values
from drafthouse_tui.protocol.parsing.decoration import unwrapped, without_bullet
from drafthouse_tui.protocol.parsing.scanner import Kind, field_pattern, field_value, scan

_ASK = field_pattern("ask")
_SENTENCE_ENDS = tuple("?.!？。")
_CLOSING_MARKS = '*_`"”) '


class Escalation(NamedTuple):
    """Holds what an escalation asks the author for, if anything, and the rest of its text."""

    ask: str
    body: str


def split_ask(body: str, *, has_options: bool) -> Escalation:
    """Take the ASK lines out of a body. A value may be wrapped, or stand below its key."""
    asks: list[str] = []
    other_lines = []
    runs_on = False
    for line in scan(body).lines:
        match = _ASK.match(line.text) if line.kind in (Kind.TEXT, Kind.HEADING) else None
        words = without_bullet(line.text).strip()
        if match and _is_meant_as_a_key(match, has_options=has_options):
            asks.append(field_value(match))
            runs_on = _is_unfinished(asks[-1])
        elif runs_on and line.kind is Kind.TEXT and _goes_on_from(asks[-1], words):
            asks[-1] = f"{asks[-1]} {words}".strip()
            runs_on = _is_unfinished(asks[-1])
        else:
            runs_on = runs_on and line.kind is Kind.BLANK and not asks[-1]
            other_lines.append(line.text)
    if not asks:
        return Escalation("", body)
    said = [unwrapped(ask) for ask in asks if values.says_something(ask)]
    return Escalation(" ".join(said), "\n".join(other_lines).strip())


def _is_meant_as_a_key(match: re.Match[str], *, has_options: bool) -> bool:
    """Tell the key from prose that begins with the word, such as "Ask: the finance team"."""
    if match["key"].isupper():
        return True
    return not has_options and _is_a_question(field_value(match))


def _goes_on_from(ask: str, words: str) -> bool:
    """Tell the rest of a wrapped question from the reason that follows one with no last mark."""
    return not ask or words[:1].islower() or _is_a_question(words)


def _is_a_question(words: str) -> bool:
    return words.rstrip(_CLOSING_MARKS).endswith(("?", "？"))


def _is_unfinished(ask: str) -> bool:
    if not ask:
        return True
    return values.says_something(ask) and not ask.rstrip(_CLOSING_MARKS).endswith(_SENTENCE_ENDS)
