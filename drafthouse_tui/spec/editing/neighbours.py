"""Keeping an edit from joining the lines on either side of it, or from leaving a hole between them."""

from drafthouse_tui.spec.editing.layout import Layout
from drafthouse_tui.spec.splices import Splice

_MARGIN = "> \t\n"


def with_neighbours_apart(layout: Layout, splice: Splice) -> Splice:
    """The splice, with the line breaks at its two ends put right."""
    document = layout.document
    start, end, new = splice
    old = document.text[start:end]
    first = document.line_at(start)
    last = document.line_at(end - 1)
    before = document.text[document.span(first, first).start : start]
    after = document.text[end:].partition("\n")[0]

    empties_line = (
        not new
        and not old.endswith("\n")
        and not before.strip(_MARGIN)
        and after.strip() in ("", "\\")
    )
    if empties_line and _is_between_text(document.lines, first, last):
        # A blank line would end the table, the list or the paragraph that this one was in.
        return Splice(start - len(before), end + len(after) + 1, "")

    line_is_left_open = bool((before + new).rpartition("\n")[2].strip(_MARGIN))
    if old.endswith("\n") and line_is_left_open and end < len(document.text):
        # Deleting the end of a wrapped line may well mean to pull up the next.
        if new.strip() or not layout.is_wrapped(last + 1):
            new += old[len(old.rstrip()) :]
    elif old.endswith("\n") and not new and after and not before.strip(_MARGIN):
        # The next line has a margin of its own.
        start -= len(before)

    runs_on = bool(before.strip()) and bool((new + after).partition("\n")[0].strip())
    if old.startswith("\n") and runs_on and not layout.is_wrapped(first + 1):
        new = old[: len(old) - len(old.lstrip())] + new.lstrip(" ")
    return Splice(start, end, new)


def _is_between_text(lines: list[str], first: int, last: int) -> bool:
    if first == 0 or last + 1 == len(lines):
        return False
    return bool(lines[first - 1].strip(_MARGIN) and lines[last + 1].strip(_MARGIN))
