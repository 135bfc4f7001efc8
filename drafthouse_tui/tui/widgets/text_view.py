"""A view whose text can be searched, and selected with the mouse."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import NamedTuple

from rich.cells import get_character_cell_size
from textual import events
from textual.message import Message

from drafthouse_tui.tui.render.rows import Row, restyled, text_of
from drafthouse_tui.tui.widgets.virtual_view import Pieces, Position, VirtualView

_MARKUP = str.maketrans("", "", "*`\\[]")
_BARS = "│▎┆"


class Spot(NamedTuple):
    position: Position
    character: int


class TextView(VirtualView):
    class SelectionChanged(Message):
        pass

    def __init__(self, *, id: str | None = None, follows: bool = False) -> None:
        super().__init__(id=id, follows=follows)
        self.dragged: tuple[Spot, Spot] | None = None
        self._pressed: Spot | None = None
        self._on_bar = False
        self._pattern: re.Pattern[str] | None = None
        self._haystack: list[str] | None = None
        self._hit: tuple[int, int] | None = None
        """A piece, and which of its matches."""

    def set_pieces(self, pieces: Pieces, top: int | None = None) -> None:
        if self.dragged and not all(
            self._stays(spot.position.piece, pieces) for spot in self.dragged
        ):
            self.dragged = self._pressed = None
        self._haystack = None
        super().set_pieces(pieces, top)

    def _stays(self, index: int, pieces: Pieces) -> bool:
        return index < min(len(pieces), len(self._pieces)) and pieces[index] == self._pieces[index]

    def painted(self, position: Position, row: Row) -> Row:
        if self._pattern:
            for number, match in enumerate(self._matches(position.piece)):
                style = (
                    self.palette.alert
                    if self._hit == (position.piece, number)
                    else self.palette.passage
                )
                row = restyled(row, *match[position.row], style) if position.row in match else row
        if self.dragged and (characters := self._dragged_within(position)):
            row = restyled(row, *characters, self.palette.reverse)
        return row

    def search(self, query: str, by: int = 0) -> tuple[int, int]:
        """Go to the nearest match, or `by` matches on. Gives its number, from 1, and how many there are."""
        needle = _searchable(query)
        hits = (
            [
                (index, n)
                for index, text in enumerate(self._texts())
                if needle in text
                for n in range(text.count(needle))
            ]
            if needle
            else []
        )
        words = (r"[*`\\\[\]]*".join(map(re.escape, word)) for word in needle.split())
        self._pattern = re.compile(rf"[\s{_BARS}]+".join(words), re.IGNORECASE) if needle else None
        if not hits:
            self._hit = None
            self.repaint()
            return 0, 0
        number = (bisect_left(hits, self._hit or (self._top.piece, 0)) + by) % len(hits)
        index, nth = self._hit = hits[number]
        haystack = self._haystack
        self.unfold_piece(index)
        self._haystack = haystack
        matches = self._matches(index)
        place = Position(index, min(matches[min(nth, len(matches) - 1)]) if matches else 0)
        if place in self._shown[:-1]:
            self.repaint()
        else:
            self._scroll_to_position(self._moved(place, -self.size.height // 3))
        return number + 1, len(hits)

    def unfold_piece(self, index: int) -> None:
        """Show all that a search looked through. Every piece keeps its index."""

    def _texts(self) -> list[str]:
        if self._haystack is None:
            self._haystack = [
                _searchable(self._pieces[index].plain()) for index in range(len(self._pieces))
            ]
        return self._haystack

    def _matches(self, index: int) -> list[dict[int, tuple[int, int]]]:
        """For each match, the characters that it covers in each row."""
        lines = [text_of(row) + "\n" for row in self._rows(index)]
        starts = [0, *accumulate(map(len, lines))]
        return [
            {
                y: (match.start() - starts[y], match.end() - starts[y])
                for y in range(
                    bisect_right(starts, match.start()) - 1, bisect_left(starts, match.end())
                )
            }
            for match in (self._pattern.finditer("".join(lines)) if self._pattern else ())
        ]

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if (
            (offset := event.get_content_offset(self)) is None
            or not self._shown
            or event.button != 1
        ):
            return
        self.clear_drag()
        self._on_bar, self._pressed = offset.x >= self.size.width - 1, self._spot_at(event)
        self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._pressed is None or not self._shown:
            return
        y = event.get_content_offset_capture(self).y
        if self._on_bar:
            self._scroll_to_bar(y)
            return
        if not 0 <= y < self.size.height:
            self.scroll_rows(1 if y > 0 else -1)
        if (spot := self._spot_at(event)) != self._pressed or self.dragged:
            self.dragged = min(self._pressed, spot), max(self._pressed, spot)
            self.repaint()

    def on_mouse_up(self) -> None:
        self._pressed = None
        self.release_mouse()
        if self.dragged:
            self.end_drag()

    def end_drag(self) -> None:
        self.post_message(self.SelectionChanged())

    def on_click(self, event: events.Click) -> None:
        if self.dragged:
            event.prevent_default()

    def on_resize(self) -> None:
        self.dragged = None

    def clear_drag(self) -> None:
        if self.dragged:
            self.dragged = None
            self.repaint()

    def dragged_text(self) -> str:
        lines = []
        for position in self._rows_from(self.dragged[0].position) if self.dragged else ():
            if (characters := self._dragged_within(position)) is None:
                break
            lines.append(
                re.sub(
                    rf"^\s*[{_BARS}] ",
                    "",
                    text_of(self._rows(position.piece)[position.row])[slice(*characters)],
                ).rstrip()
            )
        return "\n".join(lines)

    def _dragged_within(self, position: Position) -> tuple[int, int] | None:
        if (
            self.dragged is None
            or not self.dragged[0].position <= position <= self.dragged[1].position
        ):
            return None
        first, last = self.dragged
        return first.character * (
            position == first.position
        ), last.character + 1 if position == last.position else 1 << 20

    def _spot_at(self, event: events.MouseEvent) -> Spot:
        x, y = event.get_content_offset_capture(self)
        position = self._shown[max(0, min(y, len(self._shown) - 1))]
        cells = accumulate(
            map(get_character_cell_size, text_of(self._rows(position.piece)[position.row]))
        )
        return Spot(position, bisect_right(list(cells), x - self.GUTTER))


def _searchable(text: str) -> str:
    return " ".join(text.translate(_MARKUP).lower().split())
