"""Holds the view whose text can be searched, and selected with the mouse."""

import re
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from rich.cells import get_character_cell_size
from textual import events
from textual.message import Message

from drafthouse_tui.tui.render.rows import Row, restyled, text_of
from drafthouse_tui.tui.widgets.models.scrolling import Pieces, Position
from drafthouse_tui.tui.widgets.models.search import (
    BARS,
    Hit,
    find_hits,
    matches_in,
    pattern_for,
    searchable,
)
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

_LEFT_BUTTON = 1
_LEADING_BAR = re.compile(rf"^\s*[{BARS}] ")


class Spot(NamedTuple):
    """Names one character of the content. Spots compare in the order of reading."""

    position: Position
    character: int


class Drag(NamedTuple):
    """Holds the two ends of what the mouse has selected, in order. Both are included."""

    first: Spot
    last: Spot

    def characters_at(self, position: Position) -> tuple[int, int] | None:
        """Return where the selection starts and ends in a row, if it covers any of that row."""
        if not self.first.position <= position <= self.last.position:
            return None
        start = self.first.character if position == self.first.position else 0
        end = self.last.character + 1 if position == self.last.position else sys.maxsize
        return start, end


class TextView(VirtualView):
    """Adds searching and selecting to a view. Both are painted over the cached rows."""

    class SelectionChanged(Message):
        """Says that the person has selected other text, or none."""

    def __init__(self, *, id: str | None = None, follows: bool = False) -> None:
        super().__init__(id=id, follows=follows)
        self.dragged: Drag | None = None
        self._pressed: Spot | None = None
        """Where the button went down, for as long as it is held."""
        self._pressed_on_bar = False
        self._pattern: re.Pattern[str] | None = None
        self._hit: Hit | None = None
        """The match that the search is at."""
        self._search_texts: list[str] | None = None

    def set_pieces(self, pieces: Pieces, top: int | None = None) -> None:
        """Replace the content. A selection is dropped unless the pieces at both its ends stay."""
        if self.dragged and not all(self._stays(spot, pieces) for spot in self.dragged):
            self.dragged = None
            self._pressed = None
        self._search_texts = None
        super().set_pieces(pieces, top)

    def _stays(self, spot: Spot, pieces: Pieces) -> bool:
        index = spot.position.piece
        return index < min(len(pieces), len(self._pieces)) and pieces[index] == self._pieces[index]

    def painted(self, position: Position, row: Row) -> Row:
        """Return the row with the search's matches and the selection laid over it."""
        if self._pattern:
            matches = matches_in(self._rows.of(position.piece), self._pattern)
            for number, match in enumerate(matches):
                if position.row in match:
                    is_current = self._hit == Hit(position.piece, number)
                    style = self.palette.alert if is_current else self.palette.passage
                    row = restyled(row, *match[position.row], style)
        characters = self.dragged.characters_at(position) if self.dragged else None
        if characters:
            row = restyled(row, *characters, self.palette.reverse)
        return row

    # Searching

    def search(self, query: str, by: int = 0) -> tuple[int, int]:
        """Go to the nearest match, or `by` matches on from it. An empty query ends the search.

        Return that match's number, counted from 1, and how many there are.
        """
        needle = searchable(query)
        self._pattern = pattern_for(needle) if needle else None
        hits = find_hits(needle, self._texts_to_search()) if needle else []
        if self._pattern is None or not hits:
            self._hit = None
            self.repaint()
            return 0, 0
        nearest = bisect_left(hits, self._hit or Hit(self._top.piece, 0))
        index = (nearest + by) % len(hits)
        self._go_to_hit(hits[index], self._pattern)
        return index + 1, len(hits)

    def place_of_match(self) -> str:
        """Return the name of the part of the content that the search is at, if parts have names."""
        return ""

    def unfold_piece(self, index: int) -> None:
        """Show all of a piece that a search has looked through. Every piece keeps its index."""

    def _texts_to_search(self) -> list[str]:
        if self._search_texts is None:
            indexes = range(len(self._pieces))
            self._search_texts = [searchable(self._pieces[index].plain()) for index in indexes]
        return self._search_texts

    def _keeping_search_texts(self, fold_or_unfold: Callable[[], None]) -> None:
        """Replace the pieces with others that have the same words, whose texts are still good."""
        texts = self._search_texts
        fold_or_unfold()
        self._search_texts = texts

    def _has_unseen_match(self, index: int) -> bool:
        """Return whether a piece's text has more matches than its rows show."""
        if self._pattern is None:
            return False
        in_text = self._pattern.findall(self._texts_to_search()[index])
        return len(in_text) > len(matches_in(self._rows.of(index), self._pattern))

    def _go_to_hit(self, hit: Hit, pattern: re.Pattern[str]) -> None:
        self._hit = hit
        self._keeping_search_texts(lambda: self.unfold_piece(hit.piece))
        row = 0
        # The rows may have fewer matches than the source, which also holds the links' addresses.
        if matches := matches_in(self._rows.of(hit.piece), pattern):
            match = matches[min(hit.number, len(matches) - 1)]
            row = min(match)
        place = Position(hit.piece, row)
        if place in self._shown[:-1]:
            self.repaint()
        else:
            self.scroll_to_position(self._rows.moved(place, -self.size.height // 3))

    # Selecting

    def on_mouse_down(self, event: events.MouseDown) -> None:
        """Begin to drag, either over the text or along the scrollbar."""
        offset = event.get_content_offset(self)
        if offset is None or not self._shown or event.button != _LEFT_BUTTON:
            return
        self.clear_drag()
        self._pressed_on_bar = offset.x >= self.size.width - 1
        self._pressed = self._spot_at(event)
        self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        """Follow a drag, and scroll if it goes above or below the view."""
        if self._pressed is None or not self._shown:
            return
        y = event.get_content_offset_capture(self).y
        if self._pressed_on_bar:
            self._scroll_to_bar(y)
            return
        if y < 0:
            self.scroll_rows(-1)
        elif y >= self.size.height:
            self.scroll_rows(1)
        spot = self._spot_at(event)
        if spot != self._pressed or self.dragged:
            self.dragged = Drag(min(self._pressed, spot), max(self._pressed, spot))
            self.repaint()

    def on_mouse_up(self) -> None:
        """End the drag, and keep what it has selected."""
        self._pressed = None
        self.release_mouse()
        if self.dragged:
            self.end_drag()

    def on_click(self, event: events.Click) -> None:
        """Keep the end of a drag from also counting as a click on a piece."""
        if self.dragged:
            event.prevent_default()

    def on_resize(self) -> None:
        """Drop the selection, since its rows no longer hold the same words."""
        self.dragged = None

    def end_drag(self) -> None:
        """Announce what the person has just selected."""
        self.post_message(self.SelectionChanged())

    def clear_drag(self) -> None:
        """Drop the selection, without announcing it."""
        if self.dragged:
            self.dragged = None
            self.repaint()

    def dragged_text(self) -> str:
        """Return the selected text as it is drawn, without the bars beside code and quotations."""
        if self.dragged is None:
            return ""
        lines = []
        for position in self._rows.positions_from(self.dragged.first.position):
            characters = self.dragged.characters_at(position)
            if characters is None:
                break
            start, end = characters
            line = text_of(self._rows.at(position))[start:end]
            lines.append(_LEADING_BAR.sub("", line).rstrip())
        return "\n".join(lines)

    def _spot_at(self, event: events.MouseEvent) -> Spot:
        """Return the character under the pointer, or the nearest to it that is in view."""
        x, y = event.get_content_offset_capture(self)
        position = self._shown[max(0, min(y, len(self._shown) - 1))]
        cell_sizes = map(get_character_cell_size, text_of(self._rows.at(position)))
        character_ends = list(accumulate(cell_sizes))
        return Spot(position, bisect_right(character_ends, x - self.GUTTER))
