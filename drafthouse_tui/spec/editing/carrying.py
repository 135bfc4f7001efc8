"""Carries the difference between an edit's find and replacement onto text that matched loosely.

An agent's copy of the spec may be wrapped, indented or quoted in another way. So the replacement
is not pasted in: whatever it has in common with the text to find is taken from the spec.
"""

from collections import defaultdict
from itertools import accumulate, pairwise

from drafthouse_tui.spec.document import Span
from drafthouse_tui.spec.editing.layout import Layout, LayoutError, opens_block, opens_item
from drafthouse_tui.spec.editing.margins import NewLines
from drafthouse_tui.spec.editing.quote_marks import restyled_words
from drafthouse_tui.spec.editing.split_text import SplitText, hard_break, kept_words, margin_of
from drafthouse_tui.spec.matching import GAP
from drafthouse_tui.spec.word_boundaries import is_spaceless

_OTHER_BREAKS = (
    "the text to find is in the spec only with other line breaks, and they matter. Copy it exactly"
)
_OTHER_MARGINS = (
    "the text to find is in the spec only with other indentation, and it matters. Copy it exactly"
)


def carried(layout: Layout, span: Span, find: str, replacement: str) -> str:
    """Return what the text at `span` becomes, if it is changed as the replacement changes `find`.

    Raise `LayoutError` if the find is laid out so differently that the result would be a guess.
    """
    return _Carrier(layout, span, find, replacement).text()


class _Carrier:
    """Works on three texts: the source in the spec, the agent's find, and its new text.

    The source and the find have the same words, so one index serves for both.
    """

    def __init__(self, layout: Layout, span: Span, find: str, replacement: str) -> None:
        self._layout = layout
        self._span = span
        text = layout.document.text
        matched = text[span.start : span.end]
        in_quote = layout.touches_quote(span)
        has_margin = in_quote and not matched.startswith(">") and find.lstrip().startswith(">")
        self._source = SplitText.of(matched, in_quote=in_quote)
        self._find = SplitText.of(find, in_quote=in_quote, starts_with_margin=has_margin)
        self._new = SplitText.of(replacement, in_quote=in_quote, starts_with_margin=has_margin)
        if len(self._source.words) != len(self._find.words):
            raise LayoutError(_OTHER_BREAKS)
        self._kept = kept_words(self._find, self._new)
        self._changes_words = self._find.words != self._new.words
        self._new_lines = NewLines(layout)
        following = GAP.match(text, span.end)
        self._closing_break = hard_break(following[0]) if following else ""

    def text(self) -> str:
        """Return the new words, with the spec's gaps between them wherever there is one."""
        self._check_line_breaks()
        self._check_nesting()
        self._learn_margins()
        words = restyled_words(self._source, self._find, self._new, self._kept)
        gaps = []
        fixed_points = [(-1, -1), *self._kept, (len(self._find.words), len(words))]
        for (old_start, new_start), (old_end, new_end) in pairwise(fixed_points):
            old = range(old_start + 1, old_end + 1)
            new = range(new_start + 1, new_end + 1)
            gaps += self._gaps_between(old, new)
        return "".join(gap + word for gap, word in zip(gaps, [*words, ""], strict=True))

    def _check_line_breaks(self) -> None:
        """Raise unless the find differs from the source only in line breaks that mean nothing."""
        for index in range(1, len(self._find.words)):
            source_breaks = self._source.gaps[index].count("\n")
            find_breaks = self._find.gaps[index].count("\n")
            if source_breaks == find_breaks:
                continue
            line = self._line_of(index)
            differs_by_blank_line = (source_breaks > 1) != (find_breaks > 1)
            if self._layout.is_code(line) or differs_by_blank_line:
                raise LayoutError(_OTHER_BREAKS)
            if source_breaks == 1 and not self._layout.is_wrapped(line + 1):
                raise LayoutError(_OTHER_BREAKS)

    def _check_nesting(self) -> None:
        """Raise if the agent flattened nested items or code, and adds or moves a line.

        Such a line could belong at any depth.
        """
        source_margins: dict[str, set[str]] = defaultdict(set)
        for index in self._copied_breaks():
            line = self._line_after(index)
            if self._layout.is_item(line) or self._layout.is_code(line):
                written = margin_of(self._find.gaps[index])
                source_margins[written].add(margin_of(self._source.gaps[index]))
        if all(len(margins) == 1 for margins in source_margins.values()):
            return
        old_lines = list(accumulate(gap.count("\n") for gap in self._find.gaps))
        new_lines = list(accumulate(gap.count("\n") for gap in self._new.gaps))
        moves_words = any(old_lines[old] != new_lines[new] for old, new in self._kept)
        if moves_words or old_lines[-1] != new_lines[-1]:
            raise LayoutError(_OTHER_MARGINS)

    def _learn_margins(self) -> None:
        """Note how the agent writes the source's margins, at its copy's start and line breaks."""
        if margin_of(self._find.gaps[0]) not in ("", " "):
            margin = self._layout.margin(self._line_of(0))
            opening = self._find.opening(0)
            indentation = margin.item if opens_item(opening) else margin.hang
            self._new_lines.learn(self._find.gaps[0], margin.quote + indentation, opening)
        # Backwards, so that a line added before the first break takes after that one.
        for index in reversed(self._copied_breaks()):
            self._learn_margin_at(index)

    def _learn_margin_at(self, index: int) -> None:
        opening = self._find.opening(index)
        self._new_lines.learn(self._find.gaps[index], self._source.gaps[index], opening)

    def _copied_breaks(self) -> list[int]:
        """Return the gaps between words where both the source and the find break the line."""
        return [
            index
            for index in range(1, len(self._find.words))
            if self._source.breaks_line(index) and self._find.breaks_line(index)
        ]

    def _gaps_between(self, old: range, new: range) -> list[str]:
        """Return the result's gaps between two kept words.

        `old` and `new` are the gaps between those words in the find and in the new text.
        """
        origins = self._origins(old, new)
        self._check_hard_breaks(old, new, origins)
        gaps = []
        line = self._line_of(old[0])
        for index in new:
            if not self._new.is_inner_gap(index):
                gaps.append(self._outer_gap(index))
            elif index in origins:
                gaps.append(self._carried_gap(origins[index], index))
                line = self._line_after(origins[index])
            else:
                # A hard break stays with the word before it. The agent's other breaks get none.
                line_end = self._hard_break_at(old[0]) if index == new[0] else ""
                gaps.append(self._added_gap(index, line, line_end))
        return gaps

    def _origins(self, old: range, new: range) -> dict[int, int]:
        """Return, for gaps of the new text, the gap of the find that each stands for.

        Line breaks are paired first, and then the gaps beside the kept words.
        """
        inner_old = [index for index in old if self._find.is_inner_gap(index)]
        inner_new = [index for index in new if self._new.is_inner_gap(index)]
        old_breaks = [index for index in inner_old if self._find.breaks_line(index)]
        new_breaks = [index for index in inner_new if self._new.breaks_line(index)]
        origins = {}
        if old[-1] in old_breaks and new[-1] in new_breaks:
            # The break before a kept word stays with that word, and so with its margin.
            origins[new_breaks.pop()] = old_breaks.pop()
        origins.update(zip(new_breaks, old_breaks, strict=False))
        is_only_gap = len(old) == 1 and len(new) == 1
        for old_index, new_index in ((old[-1], new[-1]), (old[0], new[0])):
            is_free = new_index not in origins and old_index not in origins.values()
            is_alike = is_only_gap or self._find.gaps[old_index] == self._new.gaps[new_index]
            if is_free and is_alike and old_index in inner_old and new_index in inner_new:
                origins[new_index] = old_index
        return origins

    def _check_hard_breaks(self, old: range, new: range, origins: dict[int, int]) -> None:
        """Raise if a hard break that the agent did not copy would go, but not with a whole line."""
        inner_new = [index for index in new if self._new.is_inner_gap(index)]
        if not inner_new or any(self._new.breaks_line(index) for index in inner_new):
            return
        carried_gaps = set(origins.values())
        # Words put in just at the break could belong on either line.
        is_insertion = len(old) == 1 and len(new) > 1
        for index in old:
            if not hard_break(self._source.gaps[index]) or hard_break(self._find.gaps[index]):
                continue
            if is_insertion or index not in carried_gaps:
                raise LayoutError(_OTHER_BREAKS)

    def _carried_gap(self, origin: int, index: int) -> str:
        """Return the result's gap for one of the new text that stands for the find's `origin`."""
        source_gap = self._source.gaps[origin]
        find_gap = self._find.gaps[origin]
        new_gap = self._new.gaps[index]
        opening = self._new.opening(index)
        if "\n" in source_gap and "\n" in find_gap:
            self._learn_margin_at(origin)
        if "\n" in source_gap and "\n" not in new_gap:
            if opens_block(opening):
                # After the source's wrap, a "+" or a "1." of the sentence would start a list.
                return new_gap
            if hard_break(source_gap) and not hard_break(find_gap):
                return source_gap
        starts_other_kind = opens_item(opening) != opens_item(self._find.opening(origin))
        if new_gap != find_gap or ("\n" in new_gap and starts_other_kind):
            return self._added_gap(index, self._line_of(origin), self._hard_break_at(origin))
        if bool(new_gap) == bool(source_gap):
            return source_gap
        # Only beside Chinese or Japanese is a gap the same as none.
        if is_spaceless(self._new.words[index - 1]) or is_spaceless(self._new.words[index]):
            return source_gap
        return new_gap

    def _added_gap(self, index: int, line: int, line_end: str) -> str:
        """Return a gap of the agent's own, fitted to this line of the document.

        If it is a plain wrap, `line_end` goes before it.
        """
        gap = self._new.gaps[index]
        if "\n" not in gap:
            return gap
        opening = self._new.opening(index)
        is_wrap = gap.count("\n") == 1 and not hard_break(gap) and not opens_item(opening)
        if is_wrap and line_end:
            gap = line_end + gap.lstrip(" ")
        return self._new_lines.fitted(gap, opening, line)

    def _hard_break_at(self, index: int) -> str:
        """Return the hard break that a line must have if it ends at this gap of the source.

        There is none if the agent took it out.
        """
        if self._layout.is_code(self._line_of(index)):
            return ""
        copied = hard_break(self._find.gaps[index])
        if copied.endswith("\\") or (copied and not self._changes_words):
            return ""
        if index == len(self._find.words):
            return self._closing_break
        return hard_break(self._source.gaps[index])

    def _outer_gap(self, index: int) -> str:
        """Return the gap before the first word or after the last, less what the find has there."""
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
        """Return the line of the document on which this gap of the source starts."""
        offset = min(self._span.start + self._source.offsets[index], self._span.end - 1)
        return self._layout.document.line_at(offset)

    def _line_after(self, index: int) -> int:
        """Return the line of the document on which this gap of the source ends."""
        return self._line_of(index) + self._source.gaps[index].count("\n")
