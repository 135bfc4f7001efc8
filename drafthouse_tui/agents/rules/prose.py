"""Gives the checks a spec's prose alone, so that none fires on code, comments or addresses."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from drafthouse_tui.agents.rules.masks import masked, one_after_another
from drafthouse_tui.spec.blocks import Block, BlockKind, Syntax
from drafthouse_tui.spec.document import Document, Section, Span
from drafthouse_tui.text import one_line

DOCUMENT_PATH = re.compile(r"(?<![\w./-])[\w./-]{1,200}\.(?:md|markdown|mdx|rst|adoc|txt|pdf)\b")
"""The name of a file of prose, with any folders before it."""

_BEFORE_A_SENTENCE = re.compile(
    r"""
    [.!?]["”')*_]*\s+ | [。！？]
    | <t[dh]> | <(?:li|p|br)>
    | \n[ \t]*\n\s*                          # a blank line
    | ^[ \t>]*(?:[-*+]|\d+[.)])[ \t]+        # a list item's mark
    | \|[ \t]*                               # a table's cell
    """,
    re.MULTILINE | re.VERBOSE,
)
_END_OF_SENTENCE = re.compile(
    r"""
    [.!?]["”')*_]*(?=\s|$) | [。！？]
    | (?=</?[a-z]+>)
    | (?<![ \t])(?=[ \t]*\|)                         # before a table's next cell
    | (?=\n[ \t]*(?:\n|[-*+][ ]|\d+[.)][ ]))         # before a blank line or a list item
    | (?<!\s)(?=\s*\Z)
    """,
    re.VERBOSE,
)
_ABBREVIATION = re.compile(r"\b(?:e\.g|i\.e|vs|etc|cf|approx)$")
_LONGEST_ABBREVIATION = 8
_BRACKET = re.compile(r"[()\[\]]")
_OPENER_OF = {")": "(", "]": "["}
_ONLY_A_LIST_MARK = re.compile(r"[\s>]*+(?:[-*+]|\d+[.)])?\s*")
_NUMBER_FIRST = re.compile(r"^[ \t\f]*+([\dA-Z]\d?(?:\.\d+)*+)[.\s]", re.MULTILINE)
_VISIBLE = re.compile(r"\S")
# What brings in text from elsewhere, in which any anchor or label may be defined.
_INCLUDE = re.compile(
    r"\.\. include::|\{include\}|--8<--|\{[%!]-? ?include|from ['\"].*\.mdx?['\"]"
)

# How far a sentence is taken to reach on either side of a word. The checks read the whole sentence
# for each finding, which would be quadratic in a text with no full stops.
_SENTENCE_REACH = 2000
_LONGEST_EXCERPT = 100


class _SentenceBreaks(NamedTuple):
    """Holds where a block's sentences start, and the spans of the marks that end them, in order."""

    starts: list[int]
    end_marks: list[Span]


class Prose:
    """Holds one version of a document with its prose picked out, and finds the sentences in it.

    `text` and `markup` have the same length as the spec, so an offset means the same in all three.
    """

    def __init__(self, document: Document, whole: Document | None = None) -> None:
        self.document = document
        self.whole = whole or document
        """The design that the document is a part of, which may be the document alone."""
        chunks = [masked(each, document.read_as, document.definitions) for each in document.chunks]
        markup, text, links = one_after_another(chunks)
        # The last chunk may have been given a line break that the text lacks.
        self.markup = markup[: len(document.text)]
        """The spec without code and comments. Links still have their addresses here."""
        self.text = text[: len(document.text)]
        """The prose alone."""
        self.links = links
        self._breaks_by_block: dict[Span, _SentenceBreaks] = {}
        self._brackets_by_block: dict[Span, dict[int, int]] = {}

    @property
    def is_markdown(self) -> bool:
        """Return whether Markdown's rules for links apply to the spec."""
        return self.document.read_as.is_markdown

    @cached_property
    def includes_other_text(self) -> bool:
        """Return whether a site would put text into it that the checks cannot see."""
        return bool(_INCLUDE.search(self.document.text))

    @cached_property
    def numbers_that_start_lines(self) -> set[str]:
        """Return, for plain text, every number that may be that of a heading which was missed."""
        is_plain = self.document.read_as is Syntax.PLAIN
        return set(_NUMBER_FIRST.findall(self.document.text)) if is_plain else set()

    def source(self, span: Span) -> str:
        """Return this stretch as the author wrote it, with nothing blanked out."""
        return self.document.text[span.start : span.end]

    def excerpt(self, span: Span) -> str:
        """Return the start of this stretch on one line, in quotation marks, for a finding."""
        opening = Span(span.start, min(span.end, span.start + _SENTENCE_REACH))
        return f'"{one_line(self.source(opening), _LONGEST_EXCERPT)}"'

    def matches(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Yield the matches that are in the author's own voice.

        Within quotation marks a phrase is mentioned and not used.
        """
        marks: Counter[str] = Counter()
        counted_to = 0
        for match in pattern.finditer(self.text):
            start = max(counted_to, self.block_at(match.start()).start)
            _, blank_line, uncounted = self.text[start : match.start()].rpartition("\n\n")
            is_in_a_new_paragraph = start > counted_to or blank_line
            if is_in_a_new_paragraph:
                marks.clear()
            marks.update(quotation_marks_in(uncounted))
            counted_to = match.start()
            if not leave_a_quotation_open(marks):
                yield match

    def block_at(self, offset: int) -> Span:
        """Return the paragraph or other block at this offset, stretched if need be to reach it."""
        block = self.document.blocks[self.document.block_index_of(offset)]
        start, end = self.document.span(block.start, block.end)
        return Span(min(start, offset), max(end, offset))

    def introduction_at(self, offset: int) -> Span:
        """Return the block that the list at this offset follows. Any other block is its own."""
        block = self._introductions[self.document.block_index_of(offset)]
        return self.document.span(block.start, block.end)

    @cached_property
    def _introductions(self) -> list[Block]:
        introductions: list[Block] = []
        for block in self.document.blocks:
            continues = introductions and block.kind is BlockKind.LIST_ITEM
            introductions.append(introductions[-1] if continues else block)
        return introductions

    def section_at(self, offset: int) -> Section:
        """Return the innermost section that holds this offset."""
        return self.document.section_at(self.document.line_at(offset))

    def in_heading(self, offset: int) -> bool:
        """Return whether this offset is in a section's heading, and not in its body."""
        line = self.document.line_at(offset)
        return line < self.document.section_at(line).body_start

    def sentence_at(self, words: Span) -> Span:
        """Return the sentence, list item or table cell that holds these words."""
        block = self.block_at(words.start)
        starts, end_marks = self._sentence_breaks(block)
        start = starts[bisect_right(starts, words.start) - 1]
        next_mark = bisect_left(end_marks, words.end, key=lambda mark: mark.start)
        end = max(block.end, words.end)
        if next_mark < len(end_marks):
            end = end_marks[next_mark].end
        return Span(
            max(start, words.start - _SENTENCE_REACH), min(end, words.end + _SENTENCE_REACH)
        )

    def closing_bracket(self, opener: int) -> int | None:
        """Return the offset of the bracket that closes one at this offset, within its block."""
        block = self.block_at(opener)
        if block not in self._brackets_by_block:
            self._brackets_by_block[block] = _paired_brackets(self.text, block)
        return self._brackets_by_block[block].get(opener)

    def ends_its_block(self, span: Span) -> bool:
        """Return whether nothing follows in its block. What does might depend on it."""
        return not _VISIBLE.search(self.document.text, span.end, self.block_at(span.start).end)

    def removal(self, span: Span) -> Span:
        """Return `span` with the space, bullet or blank line that deleting it would leave over."""
        document = self.document
        text = document.text
        first = document.line_at(span.start)
        last = document.line_at(max(span.start, span.end - 1))
        lines = document.span(first, last + 1)
        ends_its_line = not _VISIBLE.search(text, span.end, lines.end)
        if ends_its_line and _ONLY_A_LIST_MARK.fullmatch(text, lines.start, span.start):
            blank_precedes = first == 0 or not document.lines[first - 1].strip()
            blank_follows = last + 1 < len(document.lines) and not document.lines[last + 1].strip()
            return document.span(first, last + 2) if blank_precedes and blank_follows else lines
        if text.startswith(" ", span.end, lines.end):
            return Span(span.start, span.end + 1)
        if text.endswith(" ", lines.start, span.start):
            return Span(span.start - 1, span.end)
        return span

    def _sentence_breaks(self, block: Span) -> _SentenceBreaks:
        if block not in self._breaks_by_block:
            starts = [mark.end for mark in self._breaks(_BEFORE_A_SENTENCE, block)]
            end_marks = self._breaks(_END_OF_SENTENCE, block)
            self._breaks_by_block[block] = _SentenceBreaks([block.start, *starts], end_marks)
        return self._breaks_by_block[block]

    def _breaks(self, pattern: re.Pattern[str], block: Span) -> list[Span]:
        matches = pattern.finditer(self.text, block.start, block.end)
        return [span_of(match) for match in matches if not self._ends_an_abbreviation(match)]

    def _ends_an_abbreviation(self, match: re.Match[str]) -> bool:
        if not match[0].startswith("."):
            return False
        stop = match.start()
        return bool(_ABBREVIATION.search(self.text, stop - _LONGEST_ABBREVIATION, stop))


def span_of(match: re.Match[str], group: int | str = 0) -> Span:
    """Return where a match, or one of its groups, stands in the spec."""
    return Span(match.start(group), match.end(group))


def quotation_marks_in(text: str) -> Counter[str]:
    """Count each kind of double quotation mark in the text."""
    return Counter({mark: text.count(mark) for mark in '"“”'})


def leave_a_quotation_open(marks: Counter[str]) -> bool:
    """Return whether the text after these marks is inside a quotation."""
    return marks['"'] % 2 == 1 or marks["“"] > marks["”"]


def _paired_brackets(text: str, block: Span) -> dict[int, int]:
    """Map each opening bracket's offset to its closer's. Round and square ones pair separately."""
    unclosed: dict[str, list[int]] = {"(": [], "[": []}
    closers = {}
    for bracket in _BRACKET.finditer(text, block.start, block.end):
        if bracket[0] in unclosed:
            unclosed[bracket[0]].append(bracket.start())
        elif openers := unclosed[_OPENER_OF[bracket[0]]]:
            closers[openers.pop()] = bracket.start()
    return closers
