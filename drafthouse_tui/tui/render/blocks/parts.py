"""Gives the words of each node their styles, before anything is known of the width."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from drafthouse_tui.spec.reading.nodes import Kind, Look, Node, Run
from drafthouse_tui.spec.spans import Span
from drafthouse_tui.tui.render.code import coloured
from drafthouse_tui.tui.render.rows import styled
from drafthouse_tui.tui.themes import Palette

_FRONT_MATTER_KEY = re.compile(r"^[\w \"'.-]+[:=]", re.MULTILINE)


class Part(NamedTuple):
    """Holds a node with its words as they are to be drawn."""

    node: Node
    text: Text
    children: Sequence["Part"]
    is_highlighted: bool

    def with_all_inside(self) -> Iterator["Part"]:
        """Yield this part and all that it holds."""
        yield self
        for child in self.children:
            yield from child.with_all_inside()


@dataclass(frozen=True)
class Styler:
    """Turns nodes into parts."""

    palette: Palette
    highlights: Sequence[Span] = ()
    """Where in the block's source the highlighted passages are."""
    colours_code: bool = True
    substitute: Callable[[Text], Text] | None = None
    """It is given each paragraph, cell or block of code once, and returns what to draw there."""

    def parts(self, nodes: Sequence[Node]) -> list[Part]:
        """Return a part for each node."""
        return [self._part(node) for node in nodes]

    def _part(self, node: Node) -> Part:
        text = self._text_of(node)
        is_only_a_mark = node.kind is Kind.ITEM and all(
            Look.ASIDE in run.look for run in node.words
        )
        ranges = [] if is_only_a_mark else self._highlighted_ranges(node.words)
        for start, end in ranges:
            text.stylize(self.palette.passage, start, end)
        has_words = node.words or node.kind is Kind.PARAGRAPH
        if self.substitute and has_words and not is_only_a_mark:
            text = self.substitute(text)
        return Part(node, text, self.parts(node.children), bool(ranges))

    def _text_of(self, node: Node) -> Text:
        if node.kind is Kind.CODE:
            return coloured(node.text, node.info if self.colours_code else "", self.palette)
        if node.kind is Kind.FRONT_MATTER:
            text = styled(node.text)
            text.highlight_regex(_FRONT_MATTER_KEY, self.palette.muted)
            return text
        return styled(*[(run.text, _style_of(run.look, self.palette)) for run in node.words])

    def _highlighted_ranges(self, runs: Sequence[Run]) -> list[Span]:
        """Return which characters of the runs' text each passage covers, from word to word."""
        ranges = []
        for passage in self.highlights:
            covered = list(_covered(runs, passage))
            if covered:
                ranges.append(Span(covered[0].start, covered[-1].end))
        return ranges


def _covered(runs: Sequence[Run], passage: Span) -> Iterator[Span]:
    offset = 0
    for run in runs:
        start = max(run.start, passage.start) - run.start
        end = min(run.end, passage.end) - run.start
        if start < end and run.end - run.start != len(run.text):
            yield Span(offset, offset + len(run.text))
        elif start < end and run.text[start:end].strip():
            yield Span(offset + start, offset + end)
        offset += len(run.text)


@lru_cache(maxsize=256)
def _style_of(look: Look, palette: Palette) -> Style:
    styles = {
        Look.STRONG: palette.bold,
        Look.EMPHASIS: Style(italic=True),
        Look.STRUCK: Style(strike=True),
        Look.LINK: palette.primary + Style(underline=True),
        Look.CODE: palette.code,
        Look.QUIET: palette.muted,
    }
    return sum((style for each, style in styles.items() if each in look), palette.plain)
