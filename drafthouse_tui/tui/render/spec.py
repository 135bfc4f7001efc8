"""The pieces of the Spec pane: one for each block of the document."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from textwrap import dedent

from drafthouse_tui.spec.blocks import Block, BlockKind, Syntax
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.tui.render.code import code_rows
from drafthouse_tui.tui.render.markdown import RULED_LEVELS, MarkdownRenderer
from drafthouse_tui.tui.render.rows import Row, hanging, styled, wrapped
from drafthouse_tui.tui.themes import Palette

_ITEM_START = re.compile(r"\s*(?:[-*+•]+|\d+\.|#\.|\.\.|[\w-]+:|:[\w -]+:)\s")


@dataclass(frozen=True)
class SpecPiece:
    source: str
    block: Block
    """Moved to line 0, so that the same text is the same piece wherever it stands."""
    syntax: Syntax
    link_labels: frozenset[str]
    gap: bool
    highlights: tuple[str, ...] = ()
    point_id: None = None

    @classmethod
    def of(cls, document: Document, index: int, passages: list[Span], *, first: bool = False) -> "SpecPiece":
        block = document.blocks[index]
        start, end = document.span(block.start, block.end)
        inside = (document.text[max(start, span.start) : min(end, span.end)] for span in passages)
        gap = index > 0 and not first and _needs_gap(document, document.blocks[index - 1], block)
        source = document.text[start:end]
        labels = document.link_labels if "[" in source else frozenset()
        return cls(source, block.moved(-block.start), document.syntax, labels, gap, tuple(filter(None, inside)))

    @property
    def key(self) -> Hashable:
        return self.source

    def render(self, width: int, palette: Palette) -> list[Row]:
        return [[]] * self.gap + self._body(MarkdownRenderer(palette, self.link_labels, self.highlights), width)

    def _body(self, renderer: MarkdownRenderer, width: int) -> list[Row]:
        kind, source = self.block.kind, self.source.rstrip("\n")
        if kind in (BlockKind.COMMENT, BlockKind.METADATA):
            return wrapped(renderer.marked(styled((source, renderer.palette.muted))), width)
        if self.syntax is Syntax.MARKDOWN:
            return renderer.render(source, width, self.block.ordinal)
        if kind is BlockKind.HEADING:
            return renderer.heading(styled(self.block.title), self.block.level, width)
        if kind is BlockKind.CODE:
            return code_rows(dedent(source), "", width, renderer.palette)
        return [row for item in _reflowed(source) for row in _item_rows(item, renderer, width)]


def _needs_gap(document: Document, previous: Block, block: Block) -> bool:
    if previous.kind is BlockKind.HEADING:
        return previous.level > RULED_LEVELS
    in_one_list = previous.kind is block.kind is BlockKind.LIST_ITEM
    return not (in_one_list and document.lines[block.start - 1].strip())


def _reflowed(source: str) -> list[str]:
    """Hard-wrapped lines joined again, so that they can wrap to the pane."""
    items: list[str] = []
    for line in source.split("\n"):
        if items and not _ITEM_START.match(line):
            items[-1] += " " + line.strip()
        else:
            items.append(line)
    return items


def _item_rows(item: str, renderer: MarkdownRenderer, width: int) -> list[Row]:
    words = re.sub(r"^\s*(?:[-*+]\s+)?", "", item)
    parts = re.split(r"``(.+?)``", words)
    text = styled(*((part, renderer.palette.code) if index % 2 else part for index, part in enumerate(parts)))
    return hanging(styled(item[: len(item) - len(words)][-width // 2 :]), renderer.marked(text), width)
