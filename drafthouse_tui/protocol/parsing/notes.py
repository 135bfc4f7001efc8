"""Parting a reviewer's free notes from the moves that follow them, so that nothing in a note is read as a move."""

import re
from collections.abc import Sequence

from drafthouse_tui.protocol.moves import Notes
from drafthouse_tui.protocol.parsing import values
from drafthouse_tui.protocol.parsing.hidden import points_in, priorities_in
from drafthouse_tui.protocol.parsing.scanner import Kind, Line, Scanner

_NOTES_TITLE = re.compile(
    r"(?:(?:step|part) \w+\W+)?(?:free |my |review )?notes(?: \(.*\)| on .*)?\W*"
)
_POINTS_TITLE = re.compile(r"(?:(?:step|part) \w+\W+)?(?:points|findings)(?: \(.*\))?\W*")


def split_notes(reply: str) -> tuple[Notes | None, str]:
    """The notes at the start of a Markdown reply, if it has any, and the text that is left to read as moves."""
    lines = Scanner().feed(reply + "\n")
    start = _start_of_notes(lines)
    if start is None:
        return None, reply
    end = _end_of_notes(lines, start)
    written = reply.split("\n")
    if end is None:
        # With no sure end, any line might belong to a move, so all of them are still read.
        fields = (number for number in range(start, len(lines)) if lines[number].kind is Kind.FIELD)
        return _notes_of(written[start + 1 : next(fields, None)]), reply
    questions = [line.text for line in lines[start:end] if _asks_the_person(line)]
    first_move = end + 1 if opens_points(lines[end]) else end
    rest = [*written[:start], *written[first_move:], "", *questions]
    return _notes_of(written[start + 1 : end]), "\n".join(rest)


def opens_notes(line: Line) -> bool:
    return _has_title(line, _NOTES_TITLE)


def opens_points(line: Line) -> bool:
    return _has_title(line, _POINTS_TITLE)


def _notes_of(lines: Sequence[str]) -> Notes | None:
    text = "\n".join(lines).strip()
    return Notes(text, tuple(priorities_in(text)[: points_in(lines)])) if text else None


def _has_title(line: Line, title: re.Pattern[str]) -> bool:
    is_set_off = line.kind is Kind.TEXT and (line.text.startswith("**") or line.text.isupper())
    if not (line.kind is Kind.HEADING or is_set_off) or len(line.text) > 80:
        return False
    return bool(title.fullmatch(values.bare(values.without_lead_in(line.text)).lower()))


def _start_of_notes(lines: Sequence[Line]) -> int | None:
    """Notes come before every move. A later heading of that name belongs to the point above it."""
    for number, line in enumerate(lines):
        if opens_notes(line) and not _heads_a_point(lines, number):
            return number
        if _is_point_field(line) or (
            line.kind is not Kind.THOUGHT and values.read_headline(line.text)
        ):
            break
    return None


def _end_of_notes(lines: Sequence[Line], start: int) -> int | None:
    """At the heading of the points or, where an agent left that out, at the first point."""
    later = range(start + 1, len(lines))
    headed = next((number for number in later if opens_points(lines[number])), None)
    if headed is not None:
        return headed
    for number in later:
        line = lines[number]
        if line.kind is Kind.HEADING and _heads_a_point(lines, number):
            return number
        if line.kind is Kind.FENCE or _is_point_field(line) or values.read_headline(line.text):
            break
    return None


def _heads_a_point(lines: Sequence[Line], number: int) -> bool:
    following = [line for line in lines[number + 1 : number + 4] if line.kind is not Kind.BLANK]
    return bool(following) and _is_point_field(following[0])


def _is_point_field(line: Line) -> bool:
    """A note may well begin "- Priority: ...", and a point's field is seldom in a list of lower-case lines."""
    if line.kind is not Kind.FIELD or line.fields[0][0] not in ("location", "priority"):
        return False
    return (
        values.without_bullet(line.text) == line.text.strip()
        or values.without_lead_in(line.text)[:8].isupper()
    )


def _asks_the_person(line: Line) -> bool:
    return (
        line.kind is Kind.FIELD
        and line.fields[0][0] == "signal"
        and "DECISION" in line.text.upper()
    )
