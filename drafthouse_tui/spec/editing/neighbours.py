"""Keeps an edit from joining the lines on either side of it, or leaving a hole between them."""

from drafthouse_tui.spec.editing.layout import MARGIN_CHARACTERS, Layout
from drafthouse_tui.spec.splices import Splice


def with_neighbours_apart(layout: Layout, splice: Splice) -> Splice:
    """Return the splice, with the line breaks at its two ends put right."""
    document = layout.document
    start, end, new = splice
    old = document.text[start:end]
    first = document.line_at(start)
    last = document.line_at(end - 1)
    before = document.line_up_to(start)
    after = document.rest_of_line(end)

    starts_line = not _has_text(before)
    ends_line = not old.endswith("\n") and after.strip() in ("", "\\")
    if not new and starts_line and ends_line and _is_between_text(document.lines, first, last):
        # A blank line would end the table, the list or the paragraph that this one was in.
        return Splice(start - len(before), end + len(after) + 1, "")

    last_new_line = (before + new).rpartition("\n")[2]
    if old.endswith("\n") and _has_text(last_new_line) and end < len(document.text):
        # Deleting the end of a wrapped line may well mean to pull up the next.
        if new.strip() or not layout.is_wrapped(last + 1):
            new += old.removeprefix(old.rstrip())
    elif old.endswith("\n") and not new and after and starts_line:
        # The next line has a margin of its own.
        start -= len(before)

    first_new_line = (new + after).partition("\n")[0]
    runs_on = bool(before.strip()) and bool(first_new_line.strip())
    if old.startswith("\n") and runs_on and not layout.is_wrapped(first + 1):
        new = old.removesuffix(old.lstrip()) + new.lstrip(" ")
    return Splice(start, end, new)


def _is_between_text(lines: list[str], first: int, last: int) -> bool:
    if first == 0 or last + 1 == len(lines):
        return False
    return _has_text(lines[first - 1]) and _has_text(lines[last + 1])


def _has_text(line: str) -> bool:
    return bool(line.strip(MARGIN_CHARACTERS))
