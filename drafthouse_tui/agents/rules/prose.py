"""The spec with everything but its prose blanked out, so that no check fires on code, comments or addresses."""

import re
from collections.abc import Iterator

from drafthouse_tui.spec.blocks import BlockKind, Syntax
from drafthouse_tui.spec.document import Document, Span

HIDDEN = "\0"

_WITHIN_A_PARAGRAPH = r"(?:[^\n]|\n(?![ \t]*\n))"
_CODE_OR_COMMENT = re.compile(
    rf"(?<![`\\])(`+)(?!`){_WITHIN_A_PARAGRAPH}{{1,2000}}?(?<!`)\1(?!`)|<!--.*?(?:-->|\Z)"
    r"|<(code|pre|kbd|tt)\b.{0,5000}?</\2>|\$\$.{1,5000}?\$\$",
    re.DOTALL,
)
_ADDRESS = re.compile(
    r"(?<=\]\()[^)\n]*|\b[a-z]{2,12}://[^\s>)]+|^ {0,3}\[[^\]\n^]+\]:.*", re.MULTILINE
)
_SENTENCE_START = re.compile(
    r"[.!?][\"”')*_]*\s+|[。！？]|<t[dh]>|<(?:li|p|br)>|\n[ \t]*\n\s*|^[ \t>]*(?:[-*+]|\d+[.)])[ \t]+|\|[ \t]*",
    re.M,
)
_SENTENCE_END = re.compile(
    r"[.!?][\"”')*_]*(?=\s|$)|[。！？]|(?=</?[a-z]+>|[ \t]*\||\n[ \t]*(?:\n|[-*+] |\d+[.)] )|\s*\Z)"
)
_ABBREVIATION = re.compile(r"\b(?:e\.g|i\.e|vs|etc|cf|approx)$")


class Prose:
    """`text` and `markup` have the same length as the spec, so an offset means the same in all three."""

    def __init__(self, document: Document) -> None:
        self.document = document
        lines = list(document.lines)
        for block in document.blocks:
            hidden = block.kind in (BlockKind.CODE, BlockKind.COMMENT, BlockKind.METADATA)
            for start, end in [(0, block.end - block.start)] if hidden else block.nested_code:
                for line in range(block.start + start, block.start + end):
                    lines[line] = _hide(lines[line])
        self.markup = _CODE_OR_COMMENT.sub(lambda match: _hide(match[0]), "".join(lines))
        """Links still have their addresses here."""
        self.text = _ADDRESS.sub(lambda match: _hide(match[0]), self.markup)

    @property
    def is_markdown(self) -> bool:
        return self.document.syntax is Syntax.MARKDOWN

    def source(self, span: Span) -> str:
        return self.document.text[span.start : span.end]

    def matches(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """In the author's own voice: not in quotation marks, where a phrase is mentioned and not used."""
        for match in pattern.finditer(self.text):
            before = self.text[self.block_at(match.start()).start : match.start()].rpartition(
                "\n\n"
            )[2]
            if before.count('"') % 2 == 0 and before.count("“") <= before.count("”"):
                yield match

    def block_at(self, offset: int) -> Span:
        block = self.document.blocks[self.document.block_index_of(offset)]
        start, end = self.document.span(block.start, block.end)
        return Span(min(start, offset), max(end, offset))

    def in_heading(self, offset: int) -> bool:
        line = self.document.line_at(offset)
        return line < self.document.section_at(line).body_start

    def sentence_at(self, span: Span) -> Span:
        block = self.block_at(span.start)
        starts = [
            m.end()
            for m in _SENTENCE_START.finditer(self.text, block.start, span.start)
            if self._stops(m)
        ]
        ends = (
            m.end()
            for m in _SENTENCE_END.finditer(self.text, span.end, block.end)
            if self._stops(m)
        )
        return Span(starts[-1] if starts else block.start, next(ends, max(block.end, span.end)))

    def _stops(self, match: re.Match[str]) -> bool:
        return not (
            match[0].startswith(".")
            and _ABBREVIATION.search(self.text, match.start() - 8, match.start())
        )

    def ends_its_block(self, span: Span) -> bool:
        """If not, what follows may depend on it, and it cannot safely be deleted."""
        return not self.document.text[span.end : self.block_at(span.start).end].strip()

    def removal(self, span: Span) -> Span:
        """`span`, with the space, the bullet or the blank line that would be left over without it."""
        document = self.document
        first = document.line_at(span.start)
        last = document.line_at(max(span.start, span.end - 1))
        lines = document.span(first, last + 1)
        before = document.text[lines.start : span.start]
        after = document.text[span.end : lines.end]
        if not after.strip() and re.fullmatch(r"[\s>]*(?:[-*+]|\d+[.)])?\s*", before):
            stands_alone = first == 0 or not document.lines[first - 1].strip()
            blank_follows = last + 1 < len(document.lines) and not document.lines[last + 1].strip()
            return document.span(first, last + 2) if stands_alone and blank_follows else lines
        if after.startswith(" "):
            return Span(span.start, span.end + 1)
        return Span(span.start - 1, span.end) if before.endswith(" ") else span


def _hide(text: str) -> str:
    return re.sub(r"[^\n]", HIDDEN, text)
