"""The pieces of the Spec pane: one for each block of the document."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from textwrap import dedent

from drafthouse_tui.spec.blocks import Block, BlockKind, Syntax
from drafthouse_tui.tui.render.code import code_rows
from drafthouse_tui.tui.render.markdown import MarkdownRenderer
from drafthouse_tui.tui.render.rows import Piece, Row, hanging, prefixed, styled, wrapped
from drafthouse_tui.tui.themes import Palette

_ITEM_START = re.compile(r"\s*(?:[-*+•]+|\d+\.|#\.|\.\.|[\w-]+:|:[\w -]+:)\s")


@dataclass(frozen=True)
class SpecPiece(Piece):
    source: str
    block: Block
    """With no lines, so that the same text is the same piece wherever it stands."""
    syntax: Syntax
    link_labels: frozenset[str]
    gap: bool
    highlights: tuple[str, ...] = ()
    colours_code: bool = True

    @property
    def key(self) -> Hashable:
        return self.source

    def plain(self) -> str:
        return self.source

    def render(self, width: int, palette: Palette) -> list[Row]:
        renderer = MarkdownRenderer(
            palette, self.link_labels, self.highlights, colours_code=self.colours_code
        )
        return [[]] * self.gap + self._body(renderer, width)

    def _body(self, renderer: MarkdownRenderer, width: int) -> list[Row]:
        kind = self.block.kind
        source = self.source.rstrip("\n")
        if kind is BlockKind.METADATA and source.startswith(("---", "+++")):
            return _front_matter_rows(source, renderer, width)
        if kind in (BlockKind.COMMENT, BlockKind.METADATA):
            return wrapped(renderer.marked(styled((source, renderer.palette.muted))), width)
        if self.syntax is Syntax.MARKDOWN:
            return renderer.render(
                source if kind is BlockKind.CODE else dedent(source), width, self.block.ordinal
            )
        if kind is BlockKind.HEADING:
            return renderer.heading(styled(self.block.title), self.block.level, width)
        if kind is BlockKind.CODE:
            return code_rows(dedent(source), "", width, renderer.palette, self.highlights)
        return [row for item in _reflowed(source) for row in _item_rows(item, renderer, width)]


def _front_matter_rows(source: str, renderer: MarkdownRenderer, width: int) -> list[Row]:
    palette = renderer.palette
    bar = styled(("┆ ", renderer.palette.faint))
    text = styled(re.sub(r"\A.*\n|\n(?:---|\.\.\.|\+\+\+)\s*\Z", "", source))
    text.highlight_regex(r"(?m)^[\w \"'.-]+[:=]", palette.muted)
    return prefixed(wrapped(renderer.marked(text), width - 2), bar, bar)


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
    text = styled(
        *((part, renderer.palette.code) if index % 2 else part for index, part in enumerate(parts))
    )
    return hanging(
        styled(item[: len(item) - len(words)][-width // 2 :]), renderer.marked(text), width
    )
