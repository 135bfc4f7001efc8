"""Refuses an edit that would join rows or items, or split a row."""

from drafthouse_tui.spec.document import Span, read_document
from drafthouse_tui.spec.editing.layout import (
    HEADING,
    MARGIN_CHARACTERS,
    Layout,
    LayoutError,
    count_cells,
    opens_item,
)
from drafthouse_tui.spec.editing.split_text import SplitText, kept_words
from drafthouse_tui.spec.splices import Splice, spliced

_SPLIT_ROW = (
    "the replacement breaks a table's row in the middle of a cell. Keep each row on one line"
)
_JOINED = (
    "the replacement joins lines that must stay apart, such as rows or items. "
    "Keep their line breaks"
)


def check_rows_and_items(layout: Layout, splice: Splice) -> None:
    """Raise `LayoutError` if the splice leaves two rows or items on one line, or one row on two."""
    if _strands_marker(layout, splice):
        raise LayoutError(_JOINED)
    document = layout.document
    old_lines = layout.lines_of(Span(splice.start, splice.end))
    if not any(layout.columns_at(line) for line in old_lines):
        return
    result = Layout(read_document(spliced(document.text, [splice]), document.syntax))
    # The character after the new text is included, since a line break at the end of that text
    # moves the rest of the row down.
    new_lines = result.lines_of(Span(splice.start, splice.start + len(splice.text) + 1))
    added_breaks = splice.text.count("\n") - document.text.count("\n", splice.start, splice.end)
    if added_breaks < 0 and _overfull_rows(result, new_lines) > _overfull_rows(layout, old_lines):
        raise LayoutError(_JOINED)
    if added_breaks > 0 and _partial_rows(result, new_lines) > _partial_rows(layout, old_lines):
        raise LayoutError(_SPLIT_ROW)


def _overfull_rows(layout: Layout, lines: range) -> int:
    """Count those of the lines that have more cells than their table has columns."""
    count = 0
    for line in lines:
        if 0 < layout.columns_at(line) < count_cells(layout.document.lines[line]):
            count += 1
    return count


def _partial_rows(layout: Layout, lines: range) -> int:
    """Count those of the lines that have too few cells, and lack a bar at one end or both."""
    count = 0
    for line in lines:
        row = layout.document.lines[line].strip(MARGIN_CHARACTERS)
        is_closed = row.startswith("|") and row.endswith("|")
        if not is_closed and count_cells(row) < layout.columns_at(line):
            count += 1
    return count


def _strands_marker(layout: Layout, splice: Splice) -> bool:
    """Return whether a marker that started a line ends up in the middle of one.

    Two items may be rewritten as one, though, since the second marker is then gone.
    """
    document = layout.document
    matched = document.text[splice.start : splice.end]
    if "\n" not in matched:
        return False
    in_quote = layout.touches_quote(Span(splice.start, splice.end))
    old = SplitText.of(matched, in_quote=in_quote)
    new = SplitText.of(splice.text, in_quote=in_quote)
    for old_index, new_index in kept_words(old, new):
        is_pulled_up = old.breaks_line(old_index) and not new.breaks_line(new_index)
        if not is_pulled_up or old_index == 0 or new_index == 0:
            continue
        if layout.is_code(document.line_at(splice.start + old.offsets[old_index])):
            continue
        opening = new.opening(new_index)
        if opens_item(opening) or HEADING.match(opening):
            return True
        is_second_bar = opening.startswith("|") and new.words[new_index - 1] == "|"
        if is_second_bar and not new.breaks_line(new_index + 1):
            return True
    return False
