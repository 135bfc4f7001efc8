"""Carrying the difference between an edit's find and its replacement onto the text that it matched loosely.

An agent's copy of the spec may be wrapped, indented or quoted in another way. So the replacement is not pasted in:
whatever it has in common with the text to find is taken from the spec.
"""

from itertools import accumulate, pairwise

from drafthouse_tui.spec.document import Span
from drafthouse_tui.spec.editing.layout import LIST_MARKER, Layout, LayoutError, opens_block
from drafthouse_tui.spec.editing.margins import NewLines
from drafthouse_tui.spec.editing.quote_marks import restyled_words
from drafthouse_tui.spec.editing.wording import Wording, hard_break, kept_words, margin_of
from drafthouse_tui.spec.matching import GAP
from drafthouse_tui.spec.words import is_spaceless

_OTHER_BREAKS = (
    "the text to find is in the spec only with other line breaks, and they matter. Copy it exactly"
)
_OTHER_MARGINS = (
    "the text to find is in the spec only with other indentation, and it matters. Copy it exactly"
)


def carried(layout: Layout, span: Span, find: str, replacement: str) -> str:
    """What the text at `span` becomes, if it is changed as the replacement changes `find`."""
    return _Carrier(layout, span, find, replacement).text()


class _Carrier:
    """The source and the text to find have the same words, so one index serves for both."""

    def __init__(self, layout: Layout, span: Span, find: str, replacement: str) -> None:
        self._layout = layout
        self._span = span
        text = layout.document.text
        matched = text[span.start : span.end]
        in_quote = layout.touches_quote(span)
        starts_with_margin = (
            in_quote and not matched.startswith(">") and find.lstrip().startswith(">")
        )
        self._source = Wording.of(matched, in_quote=in_quote)
        self._find = Wording.of(find, in_quote=in_quote, starts_with_margin=starts_with_margin)
        self._new = Wording.of(
            replacement, in_quote=in_quote, starts_with_margin=starts_with_margin
        )
        if len(self._source.words) != len(self._find.words):
            raise LayoutError(_OTHER_BREAKS)
        self._kept = kept_words(self._find, self._new)
        self._changes_words = self._find.words != self._new.words
        self._new_lines = NewLines(layout)
        following = GAP.match(text, span.end)
        self._closing_break = hard_break(following[0]) if following else ""

    def text(self) -> str:
        self._check_line_breaks()
        self._check_nesting()
        self._learn_margins()
        words = restyled_words(self._source, self._find, self._new, self._kept)
        gaps = []
        ends = [(-1, -1), *self._kept, (len(self._find.words), len(words))]
        for (old_start, new_start), (old_end, new_end) in pairwise(ends):
            gaps += self._gaps_between(
                range(old_start + 1, old_end + 1), range(new_start + 1, new_end + 1)
            )
        return "".join(gap + word for gap, word in zip(gaps, [*words, ""], strict=True))

    def _check_line_breaks(self) -> None:
        """A match may differ from the source only in line breaks that mean nothing."""
        for index in range(1, len(self._find.words)):
            ours = self._source.gaps[index].count("\n")
            theirs = self._find.gaps[index].count("\n")
            if ours == theirs:
                continue
            line = self._line_of(index)
            if self._layout.is_code(line) or (ours > 1) != (theirs > 1):
                raise LayoutError(_OTHER_BREAKS)
            if ours == 1 and not self._layout.is_wrapped(line + 1):
                raise LayoutError(_OTHER_BREAKS)

    def _check_nesting(self) -> None:
        """Where the agent flattened nested items or code, a line that it adds or moves could belong at any depth."""
        depths: dict[str, set[str]] = {}
        for index in range(1, len(self._find.words)):
            if "\n" in self._source.gaps[index] and "\n" in self._find.gaps[index]:
                line = self._line_of(index) + self._source.gaps[index].count("\n")
                if self._layout.is_item(line) or self._layout.is_code(line):
                    depths.setdefault(margin_of(self._find.gaps[index]), set()).add(
                        margin_of(self._source.gaps[index])
                    )
        if all(len(margins) == 1 for margins in depths.values()):
            return
        old_lines = list(accumulate(gap.count("\n") for gap in self._find.gaps))
        new_lines = list(accumulate(gap.count("\n") for gap in self._new.gaps))
        if old_lines[-1] != new_lines[-1] or any(
            old_lines[old] != new_lines[new] for old, new in self._kept
        ):
            raise LayoutError(_OTHER_MARGINS)

    def _learn_margins(self) -> None:
        """How the agent writes the source's margins, from the start of its copy and from the line breaks in it."""
        if margin_of(self._find.gaps[0]) not in ("", " "):
            margin = self._layout.margin(self._line_of(0))
            opening = self._find.opening(0)
            indentation = margin.item if LIST_MARKER.match(opening) else margin.hang
            self._new_lines.learn(self._find.gaps[0], margin.quote + indentation, opening)
        # Backwards, so that a line added before the first break takes after that one.
        for index in reversed(range(1, len(self._find.words))):
            if "\n" in self._source.gaps[index] and "\n" in self._find.gaps[index]:
                self._new_lines.learn(
                    self._find.gaps[index], self._source.gaps[index], self._find.opening(index)
                )

    def _gaps_between(self, old: range, new: range) -> list[str]:
        """The gaps of the result between two kept words, given the gaps there in the find and in the replacement."""
        origins = self._origins(old, new)
        self._check_hard_breaks(old, new, origins)
        gaps = []
        line = self._line_of(old[0])
        for index in new:
            if index in (0, len(self._new.words)):
                gaps.append(self._edge(index))
            elif index in origins:
                origin = origins[index]
                gaps.append(self._carried(origin, index))
                line = self._line_of(origin) + self._source.gaps[origin].count("\n")
            else:
                # A hard break stays with the word before it. The agent's other line breaks get none.
                line_end = self._hard_break_at(old[0]) if index == new[0] else ""
                gaps.append(self._added(index, line, line_end))
        return gaps

    def _origins(self, old: range, new: range) -> dict[int, int]:
        """For gaps of the replacement, the gap of the find that each stands for. Line breaks are paired first."""
        inner_old = [index for index in old if 0 < index < len(self._find.words)]
        inner_new = [index for index in new if 0 < index < len(self._new.words)]
        old_breaks = [index for index in inner_old if "\n" in self._find.gaps[index]]
        new_breaks = [index for index in inner_new if "\n" in self._new.gaps[index]]
        origins = dict(zip(new_breaks, old_breaks, strict=False))
        if old_breaks and new_breaks and (old_breaks[-1], new_breaks[-1]) == (old[-1], new[-1]):
            # The break before a kept word stays with that word, and so with its margin.
            origins = dict(zip(new_breaks[:-1], old_breaks[:-1], strict=False))
            origins[new[-1]] = old[-1]
        for old_index, new_index in ((old[-1], new[-1]), (old[0], new[0])):
            is_free = new_index not in origins and old_index not in origins.values()
            is_alike = (
                self._find.gaps[old_index] == self._new.gaps[new_index] or len(old) == len(new) == 1
            )
            if is_free and is_alike and old_index in inner_old and new_index in inner_new:
                origins[new_index] = old_index
        return origins

    def _check_hard_breaks(self, old: range, new: range, origins: dict[int, int]) -> None:
        """A hard break that the agent did not copy may go only with a whole line that it deletes."""
        carried = set(origins.values())
        inner_gaps = [self._new.gaps[index] for index in new if 0 < index < len(self._new.words)]
        runs_on = bool(inner_gaps) and "\n" not in "".join(inner_gaps)
        # Words put in just at the break could belong on either line.
        is_insertion = len(old) == 1 < len(new)
        for index in old:
            is_unseen = hard_break(self._source.gaps[index]) and not hard_break(
                self._find.gaps[index]
            )
            if is_unseen and runs_on and (index not in carried or is_insertion):
                raise LayoutError(_OTHER_BREAKS)

    def _carried(self, origin: int, index: int) -> str:
        ours = self._source.gaps[origin]
        theirs = self._find.gaps[origin]
        gap = self._new.gaps[index]
        opening = self._new.opening(index)
        if "\n" in ours and "\n" in theirs:
            self._new_lines.learn(theirs, ours, self._find.opening(origin))
        is_same_kind = bool(LIST_MARKER.match(opening)) == bool(
            LIST_MARKER.match(self._find.opening(origin))
        )
        if "\n" in ours and "\n" not in gap:
            if opens_block(opening):
                # After the source's wrap, a "+" or a "1." of the sentence would start a list.
                return gap
            if hard_break(ours) and not hard_break(theirs):
                return ours
        if gap != theirs or ("\n" in gap and not is_same_kind):
            return self._added(index, self._line_of(origin), self._hard_break_at(origin))
        if bool(gap) == bool(ours):
            return ours
        # Only beside Chinese or Japanese is a gap the same as none.
        is_the_same = is_spaceless(self._new.words[index - 1]) or is_spaceless(
            self._new.words[index]
        )
        return ours if is_the_same else gap

    def _added(self, index: int, line: int, line_end: str) -> str:
        """A gap of the agent's own, on this line of the document. If it is a plain wrap, `line_end` goes before it."""
        gap = self._new.gaps[index]
        if "\n" not in gap:
            return gap
        opening = self._new.opening(index)
        is_wrap = gap.count("\n") == 1 and not hard_break(gap) and not LIST_MARKER.match(opening)
        if is_wrap and line_end:
            gap = line_end + gap.lstrip(" ")
        return self._new_lines.fitted(gap, opening, line)

    def _hard_break_at(self, index: int) -> str:
        """The hard break that a line ending at this gap of the source must have, unless the agent took it out."""
        if self._layout.is_code(self._line_of(index)):
            return ""
        copied = hard_break(self._find.gaps[index])
        if copied.endswith("\\") or (copied and not self._changes_words):
            return ""
        if index == len(self._find.words):
            return self._closing_break
        return hard_break(self._source.gaps[index])

    def _edge(self, index: int) -> str:
        """The gap before the first word or after the last."""
        gap = self._new.gaps[index]
        if not self._new.words:
            return ""
        if index > 0:
            return gap.removesuffix(self._find.gaps[-1])
        gap = gap.removeprefix(self._find.gaps[0])
        if "\n" in gap:
            return self._new_lines.fitted(gap, self._new.opening(0), self._line_of(0))
        return gap

    def _line_of(self, index: int) -> int:
        """The line of the document on which this gap of the source starts."""
        offset = min(self._span.start + self._source.offsets[index], self._span.end - 1)
        return self._layout.document.line_at(offset)
