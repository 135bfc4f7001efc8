"""Parts a reviewer's free notes from the moves after them, so that no note is read as a move."""

import re
from collections.abc import Sequence

from drafthouse_tui.protocol.moves import Notes
from drafthouse_tui.protocol.parsing.decoration import bare, without_bullet, without_lead_in
from drafthouse_tui.protocol.parsing.headlines import read_headline
from drafthouse_tui.protocol.parsing.scanner import (
    MARKS_OF_A_POINT,
    Key,
    Kind,
    Line,
    ScannedText,
    scan,
)
from drafthouse_tui.protocol.parsing.unread_points import points_in, priorities_in

_NOTES_TITLE = re.compile(
    r"(?:(?:step|part) \w+\W+)?(?:free |my |review )?notes(?: \(.*\)| on .*)?\W*"
)
_POINTS_TITLE = re.compile(r"(?:(?:step|part) \w+\W+)?(?:points|findings)(?: \(.*\))?\W*")
_LONGEST_TITLE = 80
_LINES_FROM_TITLE_TO_FIELD = 3


def split_notes(reply: ScannedText) -> tuple[Notes | None, ScannedText]:
    """Return the notes at the start of a Markdown reply, if any, and what is left to read."""
    lines = reply.lines
    start = _start_of_notes(lines)
    if start is None:
        return None, reply
    written = reply.text.split("\n")
    end = _end_of_notes(lines, start)
    if end is None:
        # With no sure end, any line might belong to a move, so all of them are still read.
        return _notes_of(written[start + 1 : _first_field(lines, start)]), reply
    questions = [line.text for line in lines[start:end] if _asks_the_person(line)]
    first_move = end + 1 if opens_points(lines[end]) else end
    rest = "\n".join([*written[:start], *written[first_move:], "", *questions])
    # A line's label depends on the lines above it, so the rearranged text needs its own scan.
    return _notes_of(written[start + 1 : end]), scan(rest)


def opens_points(line: Line) -> bool:
    """Return whether the line is a heading such as "## Points", which ends the notes."""
    return _has_title(line, _POINTS_TITLE)


def _notes_of(lines: Sequence[str]) -> Notes | None:
    text = "\n".join(lines).strip()
    if not text:
        return None
    point_shapes = priorities_in(text)[: points_in(lines)]
    return Notes(text, tuple(point_shapes))


def _has_title(line: Line, title: re.Pattern[str]) -> bool:
    is_set_off = line.kind is Kind.TEXT and (line.text.startswith("**") or line.text.isupper())
    if not (line.kind is Kind.HEADING or is_set_off) or len(line.text) > _LONGEST_TITLE:
        return False
    words = bare(without_lead_in(line.text)).lower()
    return bool(title.fullmatch(words))


def _start_of_notes(lines: Sequence[Line]) -> int | None:
    """Find the notes' heading. One that comes after a move belongs to the point above it."""
    for number, line in enumerate(lines):
        if _has_title(line, _NOTES_TITLE) and not _heads_a_point(lines, number):
            return number
        if _belongs_to_a_move(line):
            break
    return None


def _end_of_notes(lines: Sequence[Line], start: int) -> int | None:
    """Find the heading of the points or, where an agent left that out, the first point."""
    later = range(start + 1, len(lines))
    for number in later:
        if opens_points(lines[number]):
            return number
    for number in later:
        line = lines[number]
        if line.kind is Kind.HEADING and _heads_a_point(lines, number):
            return number
        if line.kind is Kind.FENCE or _belongs_to_a_move(line):
            break
    return None


def _first_field(lines: Sequence[Line], start: int) -> int:
    """Find the first field from `start` on, or else the end of the lines."""
    for number in range(start, len(lines)):
        if lines[number].kind is Kind.FIELD:
            return number
    return len(lines)


def _belongs_to_a_move(line: Line) -> bool:
    return _is_point_field(line) or read_headline(line.text) is not None


def _heads_a_point(lines: Sequence[Line], number: int) -> bool:
    for line in lines[number + 1 : number + 1 + _LINES_FROM_TITLE_TO_FIELD]:
        if line.kind is not Kind.BLANK:
            return _is_point_field(line)
    return False


def _is_point_field(line: Line) -> bool:
    """Return whether the line is a point's LOCATION or PRIORITY.

    A note may well begin "- Priority: ...", and a point's field is seldom a lower-case list item.
    """
    if line.key not in MARKS_OF_A_POINT:
        return False
    is_list_item = without_bullet(line.text) != line.text.strip()
    written_key = without_lead_in(line.text)[: len(line.fields[0].key)]
    return not is_list_item or written_key.isupper()


def _asks_the_person(line: Line) -> bool:
    return line.key is Key.SIGNAL and "DECISION" in line.text.upper()
