"""Holds the piece that the Spec pane is made of: one block of the document, in any syntax."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from rich.text import Text

from drafthouse_tui.spec.blocks import Block, Definitions, Syntax
from drafthouse_tui.spec.embedded import without_images
from drafthouse_tui.spec.reading.nodes import Link, Reading
from drafthouse_tui.spec.reading.read import read_as_typed, read_block
from drafthouse_tui.spec.spans import Span
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.render.blocks.layout import BlockLayout
from drafthouse_tui.tui.render.blocks.parts import Styler
from drafthouse_tui.tui.render.rows import Piece, Row, one_row, path_cut_to, styled
from drafthouse_tui.tui.themes import Palette


class BlockRows(list[Row]):
    """Holds the rows of a block, and knows what more there is to see of it."""

    def __init__(self, rows: Iterable[Row], layout: BlockLayout, reading: Reading) -> None:
        super().__init__(rows)
        self.cells_out_of_sight = layout.cells_out_of_sight
        self.hides_source = layout.hides_source
        self.images: list[Link] = [link for link in reading.links if link.is_image]


@dataclass(frozen=True)
class SpecPiece(Piece):
    """Shows one block of the spec, or one slice of a very long block."""

    source: str
    block: Block
    """It has no line numbers, so that the same text is the same piece wherever it stands."""
    syntax: Syntax
    definitions: Definitions
    gap: bool
    """Whether an empty row comes first."""
    highlights: tuple[Span, ...] = ()
    """Where in `source` the passages to highlight are."""
    colours_code: bool = True
    """Whether to colour code and draw diagrams, both of which need a library that loads slowly."""
    language: str = ""
    """What to colour it as, if its whole document is code."""
    shift: int | None = None
    """How far it is scrolled sideways. With None, all of it is shown and wrapped."""
    as_typed: bool = False

    @property
    def key(self) -> Hashable:
        """Return the source, so that a view stays on the same words in another version."""
        return self.source

    @property
    def reading(self) -> Reading:
        """Return what is to be drawn."""
        if self.as_typed and self.syntax is not Syntax.VERBATIM:
            return read_as_typed(self.source)
        reading = read_block(self.source, self.block, self.syntax, self.definitions)
        if self.language:
            return reading._replace(nodes=[reading.nodes[0]._replace(info=self.language)])
        return reading

    def plain(self) -> str:
        """Return the source, markup included, for a search."""
        return without_images(self.source)

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return the block as rows, with its passages highlighted."""
        return self.render_with(None, width, palette)

    def render_with(
        self, substitute: Callable[[Text], Text] | None, width: int, palette: Palette
    ) -> list[Row]:
        """Return the block as rows, with a substitute for each of its paragraphs or cells."""
        gap: list[Row] = [[]] if self.gap else []
        if self.block.names_a_file:
            return [*gap, self._banner_row(substitute, width, palette)]
        reading = self.reading
        parts = Styler(palette, self.highlights, self.colours_code, substitute).parts(reading.nodes)
        layout = BlockLayout(palette)
        # A change must be seen without scrolling or unfolding anything.
        if substitute is None and self.syntax is not Syntax.VERBATIM:
            layout = BlockLayout(palette, self.shift, draws_diagrams=self.colours_code)
        return BlockRows(gap + layout.rows(parts, width), layout, reading)

    def _banner_row(
        self, substitute: Callable[[Text], Text] | None, width: int, palette: Palette
    ) -> Row:
        """Return the row that starts one of several documents: its name, in a double rule."""
        name = f" {path_cut_to(one_line(self.block.title), width - len('══  ══'))} "
        banner = styled(("══", palette.primary))
        if substitute:
            # The colours of a changed name could not be read on a solid block.
            banner.append_text(substitute(styled((name, palette.bold))))
        else:
            banner.append_text(styled((name, palette.reverse)))
        banner.append("═" * (width - banner.cell_len), palette.primary)
        return one_row(banner, width)
