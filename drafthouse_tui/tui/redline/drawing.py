"""Draws a block of the spec with its changes marked, in the block's own shape.

Both versions are rendered, and what a reader would see of them is compared. So a changed list is
still drawn as a list, and a changed table as a table.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from drafthouse_tui.spec.redline import Counterparts, counterparts
from drafthouse_tui.spec.splices import splices_between
from drafthouse_tui.tui.render.rows import Piece, Row, styled, wrapped
from drafthouse_tui.tui.render.spec import SpecPiece
from drafthouse_tui.tui.themes import Palette


class BlockChange(NamedTuple):
    """Holds a block before and after a change. One that was added or removed has one side."""

    old: SpecPiece | None
    new: SpecPiece | None
    gap: bool
    """Whether an empty row comes first."""


@dataclass(frozen=True)
class RedlinePiece(Piece):
    """Stands in for a changed piece of the spec, and for any blocks that came or went beside it."""

    stands_for: SpecPiece
    changes: tuple[BlockChange, ...]

    @property
    def key(self) -> Hashable:
        """Return the key of the piece that it stands for, so that a view keeps its place."""
        return self.stands_for.key

    def plain(self) -> str:
        """Return the source of the piece that it stands for, for a search."""
        return self.stands_for.plain()

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return the blocks, with removed words struck out and added ones underlined."""
        rows: list[Row] = []
        for change in self.changes:
            if change.gap:
                rows.append([])
            rows += _block_rows(change, width, palette)
        return rows


def shows_change(row: Row, palette: Palette) -> bool:
    """Return whether any of a row's words are drawn as added or as removed."""
    styles = {segment.style for segment in row if segment.style}
    return any(style in (style + palette.added, style + palette.removed) for style in styles)


def _block_rows(change: BlockChange, width: int, palette: Palette) -> list[Row]:
    old = change.old and replace(change.old, gap=False)
    new = change.new and replace(change.new, gap=False)
    if old and new:
        return _compared_rows(old, new, width, palette)
    if old:
        return old.render_with(lambda text: _removed(text, palette), width, palette)
    assert new
    return new.render_with(lambda text: _added(text, palette), width, palette)


def _compared_rows(old: SpecPiece, new: SpecPiece, width: int, palette: Palette) -> list[Row]:
    if old.source.split() == new.source.split():
        return new.render(width, palette)
    old_texts = _texts_of(replace(old, highlights=()), width, palette)
    new_texts = _texts_of(replace(new, highlights=()), width, palette)
    old_words = [text.plain for text in old_texts]
    new_words = [text.plain for text in new_texts]
    are_read_alike = old.reading.is_understood == new.reading.is_understood
    if old_words == new_words or not new_words or not are_read_alike:
        # Markup has changed, such as the address of a link. That shows only in the source.
        sources = _compared(styled(old.plain().rstrip()), styled(new.plain().rstrip()), palette)
        return wrapped(sources, width)

    lined_up = counterparts(old_words, new_words)
    # Only the version that is on show has highlights.
    highlighted = new_texts
    if old.highlights or new.highlights:
        highlighted = _texts_of(old if old.highlights else new, width, palette)
    texts = []
    for old_index, new_index in lined_up:
        if old_index is None:
            assert new_index is not None
            texts.append(_added(new_texts[new_index], palette))
        elif new_index is None:
            texts.append(_removed(old_texts[old_index], palette))
        elif old_words[old_index] == new_words[new_index]:
            texts.append(highlighted[old_index if old.highlights else new_index])
        else:
            texts.append(_compared(old_texts[old_index], new_texts[new_index], palette))
    # A removed row or item has a place of its own only in the old block.
    only_removes = len(new_texts) < len(old_texts) == len(texts)
    shape = old if only_removes else new
    remaining = iter(texts if only_removes else _in_new_places(texts, lined_up))
    return shape.render_with(lambda _: next(remaining), width, palette)


def _texts_of(piece: SpecPiece, width: int, palette: Palette) -> list[Text]:
    """Return each paragraph, cell or block of code in a piece, as it would be drawn."""
    texts: list[Text] = []

    def collect(text: Text) -> Text:
        texts.append(text)
        return styled()

    piece.render_with(collect, width, palette)
    return texts


def _in_new_places(texts: list[Text], lined_up: list[Counterparts]) -> list[Text]:
    """Return one text for each place in the new block. A removed one shares its neighbour's."""
    places: list[list[Text]] = []
    waiting: list[Text] = []
    for text, pair in zip(texts, lined_up, strict=True):
        waiting.append(text)
        if pair.new is not None:
            places.append(waiting)
            waiting = []
    places[-1] += waiting
    return [styled("\n").join(place) for place in places]


def _compared(old: Text, new: Text, palette: Palette) -> Text:
    """Return the new text in its own styles, with what was taken out struck through."""
    result = styled()
    growth = 0
    done = 0
    for splice in splices_between(old.plain, new.plain):
        start = splice.start + growth
        growth += len(splice.text) - (splice.end - splice.start)
        if splice.only_spaces(old.plain):
            continue
        was = old.plain[splice.start : splice.end]
        result.append_text(new[done:start])
        result.append_text(_removed(styled(was), palette))
        if was[-1:].strip() and splice.text[:1].strip():
            result.append(" ")
        result.append_text(_added(styled(splice.text), palette))
        done = start + len(splice.text)
    return result.append_text(new[done:])


def _removed(text: Text, palette: Palette) -> Text:
    return _lines_marked(text.plain, "[-{}-]", palette.removed, palette)


def _added(text: Text, palette: Palette) -> Text:
    return _lines_marked(text.plain, "{{+{}+}}", palette.added, palette)


def _lines_marked(words: str, brackets: str, style: Style, palette: Palette) -> Text:
    """Style each line without the spaces around it, and bracket it too if there is no colour."""
    template = brackets if palette.colourless else "{}"
    parts: list[str | tuple[str, Style]] = []
    for line in words.splitlines(keepends=True):
        if line.strip():
            before, middle, after = line.partition(line.strip())
            parts += [before, (template.format(middle), style), after]
        else:
            parts.append(line)
    return styled(*parts)
