"""The Spec pane: the document, a mark where each point sits, a bar by what has changed, and the person's selection."""

import re
from difflib import SequenceMatcher
from typing import ClassVar

from rich.segment import Segment
from textual.binding import BindingType

from drafthouse_tui.debate.marks import Mark, MarkKind, changes_within, passages
from drafthouse_tui.debate.state import Point, Question, State
from drafthouse_tui.debate.vocabulary import Role, Status
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.point_filter import PointFilter
from drafthouse_tui.tui.render.entries import speaker
from drafthouse_tui.tui.render.pages import Pages
from drafthouse_tui.tui.render.rows import Row, styled, text_of
from drafthouse_tui.tui.widgets.text_view import Spot, TextView
from drafthouse_tui.tui.widgets.virtual_view import Position
from drafthouse_tui.views.wording import GLYPHS

_WORD = re.compile(r"[^\W_\u2e80-\ua4cf]+|[\u2e80-\ua4cf]")
_PAGE_CHARACTERS = 4000


class SpecPane(TextView):
    GUTTER = 3
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(keys.PASSAGE)

    def __init__(self) -> None:
        super().__init__(id="spec")
        self.pages: Pages | None = None
        self.cursor: Span | None = None
        """The passage that the person has selected."""
        self._state = State()
        self._filter = PointFilter()
        self._around: tuple[int, int, list[Mark]] | None = None
        self._gutters: dict[int, tuple[list[Point | Question], bool]] = {}

    @property
    def document(self) -> Document | None:
        return self.pages.document if self.pages else None

    def show(self, document: Document, state: State, wanted: PointFilter) -> None:
        if self.pages is None or self.pages.document.text != document.text:
            self._keep_cursor(document)
            self.pages = Pages(document)
        self._state = state
        self._filter = wanted
        self._gutters = {}
        self._around = None
        self._update()

    def _keep_cursor(self, document: Document) -> None:
        """It stays on its words if they are still there, just once."""
        if self.pages and self.cursor:
            words = self.pages.document.text[slice(*self.cursor)]
            start = document.text.find(words)
            self.cursor = (
                Span(start, start + len(words)) if document.text.count(words) == 1 else None
            )
            self.post_message(self.SelectionChanged())

    def select(self, subject: str | None) -> None:
        self.selected = subject
        self.cursor = None
        self.dragged = None
        self._update()
        if spans := passages(self._state.marks, subject):
            self.reveal_offset(spans[0].start)

    def reveal_offset(self, offset: int, *, at_top: bool = False) -> None:
        if self.pages:
            self.reveal(self.pages.index_of(offset), at_top=at_top)

    @property
    def passage(self) -> Span | None:
        """The selected one, or else that of the selected point."""
        return self.cursor or next(iter(passages(self._state.marks, self.selected)), None)

    @property
    def offset_in_view(self) -> int:
        """Of the passage, or else of the top of the pane."""
        return (
            self.passage.start
            if self.passage
            else self.pages.span(self._top.piece).start
            if self.pages
            else 0
        )

    def subject_at(self, index: int) -> str | None:
        """Clicking again goes on to the block's next point."""
        ids = [owner.id for owner in self._gutter(index)[0]]
        return (
            ids[(ids.index(self.selected) + 1) % len(ids)]
            if self.selected in ids
            else next(iter(ids), None)
        )

    def click_piece(self, index: int, *, double: bool) -> None:
        if self.subject_at(index) and not (double or self.cursor):
            super().click_piece(index, double=False)
        else:
            self._select_block(index)

    def gutter_for(self, position: Position, first_row: bool) -> Row:
        owners, changed = self._gutter(position.piece)
        palette = self.palette
        cursor = self.cursor
        chosen = next((owner for owner in owners if owner.id == self.selected), None)
        if cursor and self.pages:
            start, end = self.pages.span(position.piece)
            is_selected = cursor.start < end and start < cursor.end
        else:
            is_selected = chosen is not None
        bar = (
            Segment("▌", palette.primary)
            if is_selected
            else Segment("│", palette.good)
            if changed
            else Segment(" ")
        )
        if not (owners and first_row):
            return [bar, Segment("  ")]
        if isinstance(owner := chosen or owners[0], Question):
            return [bar, Segment("? ", palette.role(Role.PERSON) + palette.bold)]
        return [
            bar,
            Segment(f"{GLYPHS[owner.status]} ", palette.status(owner.status) + palette.bold),
        ]

    def _gutter(self, index: int) -> tuple[list[Point | Question], bool]:
        """What sits on this piece, with what matters most first, and whether its text has changed."""
        if index not in self._gutters and self.pages:
            state = self._state
            start = self.pages.span(index).start if index else 0
            end = (
                self.pages.span(index + 1).start
                if index + 1 < len(self.pages)
                else len(self.pages.document.text) + 1
            )
            here = [
                mark
                for mark in self._marks_around(start, end)
                if mark.start < end and start <= mark.end
            ]
            quoted = {
                m.owner for m in here if m.kind is MarkKind.QUOTE and m.end > m.start >= start
            }
            names = [
                name
                for name in dict.fromkeys(mark.owner for mark in here if mark.owner)
                if name in quoted
                or any(start <= span.start < end for span in passages(state.marks, name))
            ]
            points = [
                state.points[name]
                for name in names
                if name in state.points and self._filter.admits(state.points[name])
            ]
            points.sort(
                key=lambda point: (
                    point.status is not Status.FLAGGED,
                    point.status.finished,
                    -point.priority.rank,
                )
            )
            questions = [state.questions[name] for name in names if name in state.questions]
            self._gutters[index] = (
                [*points, *questions],
                bool(changes_within(here, Span(start, end - 1))),
            )
        return self._gutters.get(index, ([], False))

    def _marks_around(self, start: int, end: int) -> list[Mark]:
        """One pass over all the marks serves a whole page."""
        if not (self._around and self._around[0] <= start and end <= self._around[1]):
            low = start - _PAGE_CHARACTERS
            high = end + _PAGE_CHARACTERS
            self._around = (
                low,
                high,
                [mark for mark in self._state.marks if mark.start < high and low <= mark.end],
            )
        return self._around[2]

    def start_selecting(self) -> None:
        if self.pages:
            index = self.pages.index_of(self.offset_in_view)
            self._select_block(index + 1 if not self.passage and self._top.row else index)

    def action_row_up(self) -> None:
        if self.cursor and self.pages:
            self._select_block(self.pages.index_of(self.cursor.start) - 1)
        else:
            super().action_row_up()

    def action_row_down(self) -> None:
        if self.cursor and self.pages:
            self._select_block(self.pages.index_of(self.cursor.end - 1) + 1)
        else:
            super().action_row_down()

    def action_next_sentence(self) -> None:
        if self.cursor and (near := self._sentences_near(self.cursor.start)):
            # From a whole block, the first step is into it.
            later = (
                s
                for s in near
                if s.start > self.cursor.start
                or self.cursor.start == s.start < s.end < self.cursor.end
            )
            self._set_cursor(next(later, self.cursor))

    def action_previous_sentence(self) -> None:
        if self.cursor and (near := self._sentences_near(self.cursor.start)):
            self._set_cursor(
                next((s for s in reversed(near) if s.start < self.cursor.start), self.cursor)
            )

    def action_extend_sentence(self) -> None:
        if cursor := self.cursor:
            end = next(
                (s.end for s in self._sentences_near(cursor.end - 1) if s.end > cursor.end),
                cursor.end,
            )
            self._set_cursor(Span(cursor.start, end), end - 1)

    def action_extend_down(self) -> None:
        if self.cursor and self.pages:
            index = self.pages.index_of(self.cursor.end - 1)
            end = self._block_span(index + (self._block_span(index).end <= self.cursor.end)).end
            self._set_cursor(Span(self.cursor.start, end), end - 1)

    def action_extend_up(self) -> None:
        if self.cursor and self.pages:
            index = self.pages.index_of(self.cursor.start)
            start = self._block_span(
                index - (self._block_span(index).start >= self.cursor.start)
            ).start
            self._set_cursor(Span(start, self.cursor.end))

    def end_drag(self) -> None:
        if self.dragged:
            start = self._word_at(self.dragged[0], last=False).start
            end = self._word_at(self.dragged[1], last=True).end
            self.cursor = Span(start, end) if start < end else None
            self._show_selection()

    def _word_at(self, spot: Spot, *, last: bool) -> Span:
        """The word of the source that is drawn at a spot, or the nearest towards the middle of the selection."""
        assert self.pages
        lines = [text_of(row) for row in self._rows(spot.position.piece)]
        block = self.pages.span(spot.position.piece)
        at = sum(len(line) + 1 for line in lines[: spot.position.row]) + min(
            spot.character, len(lines[spot.position.row])
        )
        drawn = list(_WORD.finditer("\n".join(lines)))
        source = list(_WORD.finditer(self.pages.document.text, *block))
        runs = SequenceMatcher(
            None, [w[0] for w in drawn], [w[0] for w in source], autojunk=False
        ).get_matching_blocks()
        pairs = [(drawn[a + n], source[b + n]) for a, b, size in runs for n in range(size)]
        if last:
            return next(
                (Span(*word.span()) for seen, word in reversed(pairs) if seen.start() <= at),
                Span(block.start, block.start),
            )
        return next(
            (Span(*word.span()) for seen, word in pairs if seen.end() > at),
            Span(block.end, block.end),
        )

    def _sentences_near(self, offset: int) -> list[Span]:
        if not self.pages:
            return []
        index = self.pages.index_of(offset)
        return [
            span
            for near in range(max(0, index - 1), min(len(self.pages), index + 2))
            for span in self.pages.sentences(near)
        ]

    def _block_span(self, index: int) -> Span:
        assert self.pages
        sentences = self.pages.sentences(max(0, min(index, len(self.pages) - 1)))
        return Span(sentences[0].start, sentences[-1].end)

    def _select_block(self, index: int) -> None:
        self._set_cursor(self._block_span(index))

    def _set_cursor(self, span: Span, look_at: int | None = None) -> None:
        self.cursor = span
        self.dragged = None
        self._show_selection()
        self.reveal_offset(span.start if look_at is None else look_at)

    def _show_selection(self) -> None:
        self._update()
        self.post_message(self.SelectionChanged())

    def _update(self) -> None:
        if self.pages is None:
            return
        if not self.dragged:
            self.pages.highlighted = (
                [self.cursor] if self.cursor else passages(self._state.marks, self.selected)
            )
        self.set_pieces(self.pages)
        if self.cursor or self.border_subtitle:
            self.border_subtitle = styled(self._provenance(self.cursor)) if self.cursor else None

    def _provenance(self, span: Span) -> str:
        assert self.pages
        line = self.pages.document.text.count("\n", 0, span.start) + 1
        authors = dict.fromkeys(
            getattr(change := self._state.changes[seq], "id", speaker(change.role))
            for seq in changes_within(self._state.marks, span)
        )
        return f"line {line} · " + (f"changed by {', '.join(authors)}" if authors else "unchanged")
