"""Says how much is too much.

Each limit is far above real use, and is checked before the work that it bounds.
"""

import re
from collections.abc import Collection

from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.joined import NAME_LINE_START
from drafthouse_tui.spec.markers import BULLET, FENCES, ITEM_NUMBER

MOST_DOCUMENTS = 500
MOST_LINES = 200_000
MOST_HEADINGS = 10_000
DEEPEST_NESTING = 40
MOST_MOVES = 1000
"""Points, answers and notes in one reply."""
MOST_NEW_POINTS = 200
MOST_EDITS = 1000

# In any of the syntaxes: a line that starts with heading marks, or an underline below text.
_HEADING = re.compile(r"\n(?:[#=]{1,6}[ \t]|(?<=[^\n]\n)(?:=+|-+|~+|\^+)[ \t]*(?=\n))")
# The quote and list markers that open a line. With no word after them, "- - -" is a rule.
_MARKERS = re.compile(rf"(?:[ \t]*+(?:>|(?:{BULLET}|{ITEM_NUMBER})[ \t](?=[^\n]*\w)))++")
_ONE_MARKER = re.compile(r">|\S+")
_MARKERS_REACH = 2000
# Every level of nesting takes at least one character at the start of its line.
_LONG_LEAD = re.compile(rf"\n(?!--)[-*+>\d.) \t]{{{DEEPEST_NESTING}}}")


def check_limits(text: str, name: str) -> None:
    """Raise `InputError` if the spec called `name` is too long or nests too deeply to review."""
    _check_count(name, "lines", text.count("\n"), MOST_LINES)
    _check_count(name, "headings", len(_HEADING.findall(text)), MOST_HEADINGS)
    if _LONG_LEAD.search("\n" + text):
        _check_nesting(text, name)
    if f"\n{NAME_LINE_START}" in f"\n{text}":
        raise InputError(
            f"{name} has a line of the kind with which DraftHouse parts the documents of a "
            "review. Name the documents themselves, or delete that line."
        )


def check_total(texts: Collection[str], name: str) -> None:
    """Raise `InputError` if the documents of the design called `name` are too much together."""
    _check_count(name, "documents", len(texts), MOST_DOCUMENTS)
    _check_count(name, "lines", sum(text.count("\n") for text in texts), MOST_LINES)
    headings = sum(len(_HEADING.findall(text)) for text in texts)
    _check_count(name, "headings", headings, MOST_HEADINGS)


def _check_count(name: str, what: str, count: int, most: int) -> None:
    if count > most:
        raise InputError(
            f"{name} has {count:,} {what}, and the limit is {most:,}. Split it into several specs."
        )


def _check_nesting(text: str, name: str) -> None:
    open_indents: list[int] = []
    in_fence = False
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip(" \t").startswith(FENCES):
            in_fence = not in_fence
        markers = _MARKERS.match(line[:_MARKERS_REACH])
        if in_fence or markers is None:
            continue
        indent = len(line) - len(line.lstrip())
        enclosing = [outer for outer in open_indents if outer < indent - 1]
        open_indents = [*enclosing, indent]
        if len(enclosing) + len(_ONE_MARKER.findall(markers[0])) > DEEPEST_NESTING:
            raise InputError(
                f"{name}, line {number}: lists or quotes nest more than {DEEPEST_NESTING} deep. "
                "Flatten them."
            )
