"""Giving the lines that a loosely matched edit adds the `>` markers and the indentation of their place."""

from drafthouse_tui.spec.editing.layout import (
    FENCES,
    HEADING,
    LIST_MARKER,
    Layout,
    Margin,
    split_quote,
)
from drafthouse_tui.spec.editing.wording import margin_of


class NewLines:
    """Lays out the line breaks of one replacement. They must be given in order, since each depends on the last."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._has_left = False
        self._in_new_fence = False
        self._shift = ""
        self._learned: dict[bool, tuple[str, str]] = {}

    def learn(self, written: str, source: str, opening: str) -> None:
        """Note how the agent wrote a line break that the spec has, and which comes before the words `opening`."""
        self._learned[bool(LIST_MARKER.match(opening))] = (margin_of(written), margin_of(source))

    def fitted(self, gap: str, opening: str, line: int) -> str:
        """The gap as it must be before the words `opening`, where it follows this line of the document."""
        line_end, *blank_lines, written = gap.split("\n")
        margin = self._layout.margin(line)
        if self._leaves_block(written, opening, line):
            self._has_left = True
        if self._has_left:
            return gap
        fitted = self._margin_for(written, opening, line, margin)
        if opening.startswith(FENCES):
            self._in_new_fence = not self._in_new_fence
        if fitted.count(">") > written.count(">"):
            blank_lines = [margin.quote.rstrip() for _ in blank_lines]
        return "\n".join([line_end, *blank_lines, fitted])

    def _leaves_block(self, written: str, opening: str, line: int) -> bool:
        if written or self._in_new_fence or self._layout.is_code(line):
            return False
        return bool(HEADING.match(opening))

    def _margin_for(self, written: str, opening: str, line: int, margin: Margin) -> str:
        is_code = self._layout.is_code(line)
        is_item = bool(LIST_MARKER.match(opening)) and not self._in_new_fence
        if is_item in self._learned:
            theirs, ours = self._learned[is_item]
            if written.startswith(theirs) and (">" in theirs or ">" not in written):
                return ours + written.removeprefix(theirs)
        quote, indentation = split_quote(written)
        if quote and quote.count(">") != margin.quote.count(">"):
            return written
        if not indentation and not self._in_new_fence:
            # The agent counts from the edge of the block, so its deeper lines must move by as much.
            self._shift = margin.item if is_item and not is_code else margin.hang
        return margin.quote + self._shift + indentation
