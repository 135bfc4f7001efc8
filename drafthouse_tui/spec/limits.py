"""How much is too much. Each limit is far above real use, and is checked before the work that it bounds."""

import re

from drafthouse_tui.errors import InputError

MOST_LINES = 200_000
MOST_HEADINGS = 10_000
DEEPEST_NESTING = 40
MOST_MOVES = 1000
"""Points, answers and notes in one reply."""
MOST_NEW_POINTS = 200
MOST_EDITS = 1000

_HEADING = re.compile(r"\n(?:[#=]{1,6}[ \t]|(?<=[^\n]\n)(?:=+|-+|~+|\^+)[ \t]*(?=\n))")
_MARKERS = re.compile(r"(?:[ \t]*+(?:>|(?:[-*+]|\d{1,9}[.)])[ \t](?=[^\n]*\w)))++")
_FENCE = re.compile(r"[ \t]*(?:```|~~~)")


def check_limits(text: str, name: str) -> None:
    for what, number, most in (
        ("lines", text.count("\n"), MOST_LINES),
        ("headings", len(_HEADING.findall(text)), MOST_HEADINGS),
    ):
        if number > most:
            raise InputError(
                f"{name} has {number:,} {what}, and the limit is {most:,}. Split it into several specs."
            )
    indents = list[int]()
    in_fence = False
    for number, line in enumerate(text.split("\n"), 1):
        in_fence ^= bool(_FENCE.match(line))
        if not in_fence and (markers := _MARKERS.match(line[:2000])):
            indent = len(line) - len(line.lstrip())
            indents = [*(outer for outer in indents if outer < indent - 1), indent]
            if len(indents) - 1 + len(re.findall(r">|\S+", markers[0])) > DEEPEST_NESTING:
                raise InputError(
                    f"{name}, line {number}: lists or quotes nest more than {DEEPEST_NESTING} deep. Flatten them."
                )
