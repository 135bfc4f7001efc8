"""Finds the place in the spec of each move that a streaming reply has begun."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from drafthouse_tui.checks.own_name import without_own_name
from drafthouse_tui.debate.marks import passages
from drafthouse_tui.debate.state import State
from drafthouse_tui.protocol.arriving import MovesSoFar
from drafthouse_tui.protocol.moves import Answer, Move, NewPoint
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.spec.editing.edits import Edit, EditError, splice_for
from drafthouse_tui.spec.locations import heading_offset
from drafthouse_tui.spec.quotes import find_quote
from drafthouse_tui.spec.redline import narrowed, partly_replaced
from drafthouse_tui.spec.splices import Splice


class PlacedMove(NamedTuple):
    """Holds where one move of a reply falls in the spec."""

    point_id: str | None
    """None for a new point."""
    passages: tuple[Span, ...]
    changes: tuple[Splice, ...] = ()

    @property
    def offset(self) -> int | None:
        """Return the place to look at: its latest change, or else its first passage."""
        if self.changes:
            return self.changes[-1].start
        return self.passages[0].start if self.passages else None


class MovePlacer:
    """Places moves in one version of the spec. It searches only once for any words.

    Each edit is looked for in that version alone, so one that builds on an earlier edit of the same
    reply has no place until the reply is recorded.
    """

    def __init__(self, document: Document, spec_name: str) -> None:
        self.document = document
        self._spec_name = spec_name
        self._moves: dict[Move, Move] = {}
        self._quotes: dict[tuple[str, str], Span | None] = {}
        self._edits: dict[tuple[Edit, tuple[str, ...]], Splice | None] = {}

    def place(self, reply: MovesSoFar, state: State) -> list[PlacedMove]:
        """Return the place of each move in a reply, in order."""
        placed = []
        for written in reply.moves:
            is_last = written is reply.moves[-1]
            unfinished = reply.unfinished_edit if is_last else None
            if unfinished and isinstance(written, Answer):
                written = replace(written, edits=(*written.edits, unfinished))
            move = self._as_checked(written)
            if isinstance(move, NewPoint):
                placed.append(self._place_point(move, may_grow=is_last))
            elif isinstance(move, Answer):
                placed.append(self._place_answer(move, state, is_mid_edit=bool(unfinished)))
        return placed

    def _as_checked(self, move: Move) -> Move:
        """Return a move as the checks will read it, without a lone file's own name."""
        if move not in self._moves:
            self._moves[move] = without_own_name(move, self.document, self._spec_name)
        return self._moves[move]

    def _place_point(self, point: NewPoint, *, may_grow: bool) -> PlacedMove:
        found = [self._find_quote(quote, point.location) for quote in point.quotes]
        spans = tuple(span for span in found if span)
        # Its quotes come before its body. Going to the heading first would be two jumps.
        awaits_quotes = may_grow and not point.body
        if spans or awaits_quotes:
            return PlacedMove(None, spans)
        heading = heading_offset(self.document, point.location)
        return PlacedMove(None, () if heading is None else (Span(heading, heading),))

    def _place_answer(self, answer: Answer, state: State, *, is_mid_edit: bool) -> PlacedMove:
        spans = tuple(passages(state.marks, answer.point_id))
        if not (answer.stance and answer.stance.takes_edits):
            return PlacedMove(answer.point_id, spans)
        finished = answer.edits[:-1] if is_mid_edit else answer.edits
        splices = [self._find_edit(edit, answer.evidence) for edit in finished]
        if is_mid_edit:
            splices.append(self._partly_made(answer.edits[-1], answer.evidence))
        text = self.document.text
        changes = tuple(narrowed(splice, text) for splice in splices if splice)
        return PlacedMove(answer.point_id, spans, changes)

    def _partly_made(self, edit: Edit, evidence: tuple[str, ...]) -> Splice | None:
        found = self._find_edit(replace(edit, replace=edit.find), evidence)
        if found is None:
            return None
        old = self.document.text[found.start : found.end]
        splice = found._replace(text=partly_replaced(old, edit.replace))
        return None if splice.text.split() == old.split() else splice

    def _find_quote(self, quote: str, location: str) -> Span | None:
        if (quote, location) not in self._quotes:
            self._quotes[quote, location] = find_quote(self.document, quote, location)
        return self._quotes[quote, location]

    def _find_edit(self, edit: Edit, evidence: tuple[str, ...]) -> Splice | None:
        if (edit, evidence) not in self._edits:
            self._edits[edit, evidence] = None
            with suppress(EditError):
                self._edits[edit, evidence] = splice_for(self.document, edit, evidence)
        return self._edits[edit, evidence]


def changes_of(moves: list[PlacedMove]) -> tuple[Splice, ...]:
    """Return the moves' changes in the order of the text, without any that overlaps another."""
    kept: list[Splice] = []
    for change in sorted(change for move in moves for change in move.changes):
        if not kept or change.start >= kept[-1].end:
            kept.append(change)
    return tuple(kept)
