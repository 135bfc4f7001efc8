"""Holds the piece that the Spec pane is made of: one block of the document, in any syntax."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from textwrap import dedent

from rich.text import Text

from drafthouse_tui.spec.blocks import Block, BlockKind, Syntax
from drafthouse_tui.text import one_line, visible
from drafthouse_tui.tui.render.code import code_rows
from drafthouse_tui.tui.render.markdown import MarkdownRenderer
from drafthouse_tui.tui.render.rows import (
    Piece,
    Row,
    hanging,
    one_row,
    path_cut_to,
    prefixed,
    styled,
    wrapped,
)
from drafthouse_tui.tui.themes import Palette

_FRONT_MATTER_OPENINGS = ("---", "+++")
# The first line, and a last one that closes YAML or TOML.
_FRONT_MATTER_FENCES = re.compile(r"\A.*\n|\n(?:---|\.\.\.|\+\+\+)\s*\Z")
_FRONT_MATTER_KEY = re.compile(r"^[\w \"'.-]+[:=]", re.MULTILINE)

# The rest are for reStructuredText and AsciiDoc, which are shown almost as they are written.
_ITEM_START = re.compile(
    r"""
    \s*
    (?: [-*+•]+          # a bullet
      | \d+\. | \#\.     # a number
      | \.\.             # a directive
      | [\w-]+:          # a label
      | :[\w -]+:        # a field
    )\s
    """,
    re.VERBOSE,
)
_INDENT_AND_BULLET = re.compile(r"^\s*(?:[-*+]\s+)?")
_INLINE_CODE = re.compile(r"``(.+?)``")


@dataclass(frozen=True)
class SpecPiece(Piece):
    """Shows one block of the spec, or one slice of a very long block."""

    source: str
    block: Block
    """It has no line numbers, so that the same text is the same piece wherever it stands."""
    syntax: Syntax
    link_labels: frozenset[str]
    gap: bool
    """Whether an empty row comes first."""
    highlights: tuple[str, ...] = ()
    """Passages to highlight, as they stand in the source."""
    colours_code: bool = True
    language: str = ""
    """What to colour it as, if its whole document is code."""

    @property
    def key(self) -> Hashable:
        """Return the source, so that a view stays on the same words in another version."""
        return self.source

    def plain(self) -> str:
        """Return the source, markup included, for a search."""
        return self.source

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return the block as rows, with its passages highlighted."""
        return self.render_with(None, width, palette)

    def render_with(
        self, substitute: Callable[[Text], Text] | None, width: int, palette: Palette
    ) -> list[Row]:
        """Return the block as rows, with a substitute for each of its paragraphs or cells."""
        renderer = MarkdownRenderer(
            palette,
            self.link_labels,
            self.highlights,
            colours_code=self.colours_code,
            substitute=substitute,
        )
        rows = self._body(renderer, width)
        return [[], *rows] if self.gap else rows

    def _body(self, renderer: MarkdownRenderer, width: int) -> list[Row]:
        kind = self.block.kind
        source = self.source.rstrip("\n")
        if self.block.names_a_file:
            return [_banner_row(self.block.title, renderer, width)]
        if self.syntax is Syntax.VERBATIM:
            language = self.language if self.colours_code else ""
            return code_rows(source, language, width, renderer.palette, renderer.marked)
        if kind is BlockKind.METADATA and source.startswith(_FRONT_MATTER_OPENINGS):
            return _front_matter_rows(source, renderer, width)
        if kind in (BlockKind.COMMENT, BlockKind.METADATA):
            as_written = styled((source, renderer.palette.muted))
            return wrapped(renderer.marked(as_written), width)
        if self.syntax is Syntax.MARKDOWN:
            # Indentation may be what makes a block code, so code keeps it.
            markdown = source if kind is BlockKind.CODE else dedent(source)
            return renderer.render(markdown, width, self.block.ordinal)
        if kind is BlockKind.HEADING:
            title = renderer.marked(styled(self.block.title))
            return renderer.heading(title, self.block.level, width)
        if kind is BlockKind.CODE:
            return code_rows(dedent(source), "", width, renderer.palette, renderer.marked)
        return [row for item in _reflowed(source) for row in _item_rows(item, renderer, width)]


def _banner_row(name: str, renderer: MarkdownRenderer, width: int) -> Row:
    """Return the row that starts one of several documents: its name, set into a double rule."""
    palette = renderer.palette
    label = f" {path_cut_to(one_line(name), width - len('══  ══'))} "
    banner = styled(("══", palette.primary))
    # The colours of a changed name could not be read on a solid block.
    style = palette.bold if renderer.substitute else palette.reverse
    banner.append_text(renderer.marked(styled((label, style))))
    banner.append("═" * (width - banner.cell_len), palette.primary)
    return one_row(banner, width)


def _front_matter_rows(source: str, renderer: MarkdownRenderer, width: int) -> list[Row]:
    bar = styled(("┆ ", renderer.palette.faint))
    text = styled(_FRONT_MATTER_FENCES.sub("", source))
    text.highlight_regex(_FRONT_MATTER_KEY, renderer.palette.muted)
    return prefixed(wrapped(renderer.marked(text), width - bar.cell_len), bar, bar)


def _reflowed(source: str) -> list[str]:
    """Join hard-wrapped lines again, one string to an item, so that they can wrap to the pane."""
    items: list[str] = []
    for line in source.split("\n"):
        if items and not _ITEM_START.match(line):
            items[-1] += " " + line.strip()
        else:
            items.append(line)
    return items


def _item_rows(item: str, renderer: MarkdownRenderer, width: int) -> list[Row]:
    """Return a paragraph or a list item, wrapped to the right of its indentation and bullet."""
    words = _INDENT_AND_BULLET.sub("", item)
    lead = item.removesuffix(words)
    # A deep indentation must leave half of the width for the words.
    lead = lead[-width // 2 :]
    text = styled()
    for index, part in enumerate(_INLINE_CODE.split(words)):
        is_code = index % 2 == 1
        text.append(visible(part), renderer.palette.code if is_code else None)
    return hanging(styled(lead), renderer.marked(text), width)
