"""Writes the replacement of an edit whose find matched exactly.

The agent has shown that it can copy the spec, so the replacement is written as typed. The
exceptions are a hard break, which is easily overlooked, and the margin of a quote or of code where
that lies outside the match.
"""

from itertools import takewhile

from drafthouse_tui.spec.document import Span
from drafthouse_tui.spec.editing.layout import HEADING, Layout, opens_item


def pasted(layout: Layout, span: Span, replacement: str) -> str:
    """Return what the text at `span` becomes."""
    document = layout.document
    old = document.text[span.start : span.end].split("\n")
    new = replacement.split("\n")
    rest_of_line = document.rest_of_line(span.end)
    touches_code = any(layout.is_code(line) for line in layout.lines_of(span))
    if document.read_as.is_markdown and not touches_code:
        new = _with_dropped_spaces(old, new, rest_of_line)
        new = _with_following_hard_break(old, new, rest_of_line)
    if len(old) == 1 and len(new) > 1:
        new = _with_margin(layout, span, new, rest_of_line)
    return "\n".join(new)


def _with_dropped_spaces(old: list[str], new: list[str], rest_of_line: str) -> list[str]:
    """Return the new lines, with the hard breaks that the agent copied and then dropped."""
    changes_words = " ".join(old).split() != " ".join(new).split()
    if not changes_words or any(line.endswith("  ") for line in new):
        return new
    if len(new) == len(old):
        endings = [_closing_spaces(line) for line in old]
    else:
        by_words = {line.rstrip(" "): _closing_spaces(line) for line in old}
        endings = [by_words.get(line, "") for line in new]
    endings[-1] = "" if rest_of_line else _closing_spaces(old[-1])
    lines = []
    for line, ending in zip(new, endings, strict=True):
        lines.append(line + ending if line.strip() else line)
    return lines


def _with_following_hard_break(old: list[str], new: list[str], rest_of_line: str) -> list[str]:
    """Return the new lines, with a hard break after the match kept on the last old line.

    That applies only where the new lines add to the old, and carry on the same paragraph.
    """
    ends_in_spaces = rest_of_line.startswith("  ") and rest_of_line.isspace()
    if not ends_in_spaces and rest_of_line != "\\":
        return new
    added = new[len(old) :]
    if not added or new[len(old) - 1] != old[-1]:
        return new
    if not added[0].strip() or opens_item(added[0].lstrip()):
        return new
    return [*new[: len(old) - 1], old[-1] + rest_of_line, *added]


def _closing_spaces(line: str) -> str:
    """Return the spaces that end the line, if they are enough for a hard break."""
    words = line.rstrip(" ")
    return line[len(words) :] if words and line.endswith("  ") else ""


def _with_margin(layout: Layout, span: Span, new: list[str], rest_of_line: str) -> list[str]:
    """Return the new lines for a match within one line, kept inside its quote or code.

    They need that only if the find did not show the margin, and the agent did not write it.
    """
    line = layout.document.line_at(span.start)
    before = layout.document.line_up_to(span.start)
    quote, hang, _ = layout.margin(line)
    first, *added = new
    if not before or (quote and ">" not in before):
        return new
    inside = _lines_inside_block(layout, span, added)
    written = [text for text in inside if text.strip()]
    if quote and written and written[0].lstrip().startswith(">"):
        return new
    margin = quote
    if layout.is_held_by_indentation(line) and not all(text.startswith(hang) for text in written):
        margin += hang
    fitted = [margin + text if text else quote.rstrip() for text in inside]
    if inside == added and added[-1:] == [""] and rest_of_line:
        # The rest of the old line moves down onto this one.
        fitted[-1] = margin
    return [first, *fitted, *added[len(inside) :]]


def _lines_inside_block(layout: Layout, span: Span, added: list[str]) -> list[str]:
    """Return the added lines up to where they leave the match's block.

    They leave it at a heading, or at a blank line if the match is at the block's end.
    """
    if not (layout.block_goes_on(span.end - 1) and layout.block_goes_on(span.end)):
        added = list(takewhile(str.strip, added))
    if layout.is_code(layout.document.line_at(span.start)):
        return added
    return list(takewhile(lambda text: not HEADING.match(text), added))
