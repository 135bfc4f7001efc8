"""Finds the ASK line of an escalation. Anywhere else in a reply, such a line is plain text."""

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


def split_ask(body: str) -> Escalation:
    """Take the ASK lines out of a body. A value may be wrapped, or stand below its key."""
    asks: list[str] = []
    other_lines = []
    runs_on = False
    for line in scan(body).lines:
        if line.kind in (Kind.TEXT, Kind.HEADING) and (match := _ASK.match(line.text)):
            asks.append(field_value(match))
            runs_on = _is_unfinished(asks[-1])
        elif runs_on and line.kind is Kind.TEXT:
            asks[-1] = f"{asks[-1]} {without_bullet(line.text)}".strip()
            runs_on = _is_unfinished(asks[-1])
        else:
            runs_on = runs_on and line.kind is Kind.BLANK and not asks[-1]
            other_lines.append(line.text)
    if not asks:
        return Escalation("", body)
    said = [unwrapped(ask) for ask in asks if values.says_something(ask)]
    return Escalation(" ".join(said), "\n".join(other_lines).strip())


def _is_unfinished(ask: str) -> bool:
    if not ask:
        return True
    return values.says_something(ask) and not ask.rstrip(_CLOSING_MARKS).endswith(_SENTENCE_ENDS)
