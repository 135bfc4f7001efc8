"""Gives the lines that a loosely matched edit adds the `>` and the indentation of their place."""

from typing import NamedTuple

from drafthouse_tui.spec.editing.layout import HEADING, Layout, Margin, opens_item, split_quote
from drafthouse_tui.spec.editing.split_text import margin_of
from drafthouse_tui.spec.markers import FENCES


class _Example(NamedTuple):
    """Holds one margin as the agent wrote it, and as the spec has it."""

    written: str
    source: str


class NewLines:
    """Lays out the line breaks of one replacement.

    They must be given in order, since each depends on the last.
    """

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._has_left_block = False
        self._in_new_fence = False
        self._shift = ""
        self._examples: dict[bool, _Example] = {}
        """The latest for a line that starts an item (True), and for any other line (False)."""

    def learn(self, written: str, source: str, opening: str) -> None:
        """Note how the agent wrote a line break that the spec has before the words `opening`."""
        self._examples[opens_item(opening)] = _Example(margin_of(written), margin_of(source))

    def fitted(self, gap: str, opening: str, line: int) -> str:
        """Return the gap as it must be between this line of the document and `opening`."""
        line_end, *blank_lines, written = gap.split("\n")
        if self._leaves_block(written, opening, line):
            self._has_left_block = True
        if self._has_left_block:
            return gap
        margin = self._layout.margin(line)
        fitted = self._margin_for(written, opening, line, margin)
        if opening.startswith(FENCES):
            self._in_new_fence = not self._in_new_fence
        if fitted.count(">") > written.count(">"):
            blank_lines = [margin.quote.rstrip() for _ in blank_lines]
        return "\n".join([line_end, *blank_lines, fitted])

    def _leaves_block(self, written: str, opening: str, line: int) -> bool:
        """Return whether this is a heading with no margin, after which nothing needs fitting."""
        if written or self._in_new_fence or self._layout.is_code(line):
            return False
        return bool(HEADING.match(opening))

    def _margin_for(self, written: str, opening: str, line: int, margin: Margin) -> str:
        """Return the margin for a new line that the agent started with `written`."""
        is_item = opens_item(opening) and not self._in_new_fence
        example = self._examples.get(is_item)
        if example is not None and written.startswith(example.written):
            adds_quote = ">" in written and ">" not in example.written
            if not adds_quote:
                return example.source + written.removeprefix(example.written)
        quote, indentation = split_quote(written)
        if quote and quote.count(">") != margin.quote.count(">"):
            return written
        if not indentation and not self._in_new_fence:
            # The agent counts from the edge of the block, so its deeper lines must move as much.
            starts_item = is_item and not self._layout.is_code(line)
            self._shift = margin.item if starts_item else margin.hang
        return margin.quote + self._shift + indentation
