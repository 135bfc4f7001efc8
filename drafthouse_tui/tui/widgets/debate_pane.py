"""Holds the Debate pane: the settled entries, and below them the replies that are streaming."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from drafthouse_tui.agents.base import Activity, Reset, Text, Thinking
from drafthouse_tui.debate.state import State
from drafthouse_tui.engine.progress import CallStarted
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.tui.folds import NOTES, Folds
from drafthouse_tui.tui.render.entries import EntryPiece, step_pieces
from drafthouse_tui.tui.render.lanes import Lanes
from drafthouse_tui.tui.render.rows import Caption, Piece
from drafthouse_tui.tui.widgets.text_view import TextView

if TYPE_CHECKING:
    from drafthouse_tui.tui.render.stream import LiveReply

FLUSH_SECONDS = 0.05
"""Streamed text is gathered for this long, and then drawn all at once."""


@dataclass(frozen=True)
class _Transcript:
    """Presents the first `settled_count` settled pieces, and then the live ones, with no copying.

    An entry is folded as it is asked for.
    """

    settled: list[Piece]
    settled_count: int
    live: list[Piece]
    folds: Folds
    selected: str | None = None

    def __len__(self) -> int:
        return self.settled_count + len(self.live)

    def __getitem__(self, index: int) -> Piece:
        if index < self.settled_count:
            piece = self.settled[index]
        else:
            piece = self.live[index - self.settled_count]
        if isinstance(piece, EntryPiece) and self._is_folded(piece):
            return replace(piece, folded=True)
        return piece

    def _is_folded(self, piece: EntryPiece) -> bool:
        by_default = piece.is_minor and piece.fold_name != self.selected
        return self.folds.hides(piece.fold_name, by_default=by_default)


class DebatePane(TextView):
    """Shows what everyone has said, up to the step on show.

    Each step is turned into pieces once. Showing an earlier step only shows fewer of them.
    """

    def __init__(self) -> None:
        super().__init__(id="debate", follows=True)
        self.notes: Sequence[str] = ()
        """They are shown once, at the place where this session takes the review up."""
        self._settled: list[Piece] = []
        self._step_spans: list[range] = []
        """For each step, the indexes of its pieces in `_settled`."""
        self._last_commit = ""
        self._scrubbed_to: int | None = None
        self._replies: dict[str, LiveReply] = {}
        """The replies that are streaming or held, by the key of their call."""
        self._folds = Folds()
        self._flush_due = False

    # Settled entries

    def show(self, steps: Sequence[Step], scrubbed_to: int | None) -> None:
        """Show everything up to the step with that index, or for None, all and the live replies."""
        moves_read = self._live_moves_read()
        has_new_steps = self._take_in(steps)
        has_moved = scrubbed_to != self._scrubbed_to
        self._scrubbed_to = scrubbed_to
        reply_has_settled = has_new_steps and steps[-1].kind is not StepKind.ACTION
        top = None
        if has_moved:
            self.following = scrubbed_to is None
            if scrubbed_to is not None:
                top = self._step_spans[scrubbed_to].start
        elif reply_has_settled and moves_read is not None:
            # The person stays on the move that they were reading, which has become an entry.
            top = min(self._step_spans[-1].start + moves_read, self._settled_count - 1)
        self._update(top)

    def prepare_step(self, index: int) -> Iterator[None]:
        """Render what showing this step would need, a piece at each step of the iterator."""
        if index >= len(self._step_spans):
            return
        span = self._step_spans[index]
        yield from self.prepare(_Transcript(self._settled, span.stop, [], self._folds), span.start)
        # A short step leaves room above it, which is filled from the bottom up.
        last_page = self._settled[max(0, span.stop - self.size.height) : span.stop]
        upwards = _Transcript(last_page[::-1], len(last_page), [], self._folds)
        yield from self.prepare(upwards, 0)

    def select(self, subject: str | None) -> None:
        """Mark the entries of a point or a question, and scroll to its latest."""
        self.selected = subject
        self._update()
        if not subject:
            return
        for index in reversed(range(self._settled_count)):
            if self._settled[index].subject == subject:
                self.reveal(index)
                return

    @property
    def _settled_count(self) -> int:
        """Return how many of the settled pieces are on show."""
        if self._scrubbed_to is None:
            return len(self._settled)
        return self._step_spans[self._scrubbed_to].stop

    def _take_in(self, steps: Sequence[Step]) -> bool:
        """Make the pieces of any steps that have none yet, and return whether there were any."""
        known = len(self._step_spans)
        if known and (known > len(steps) or steps[known - 1].commit != self._last_commit):
            # Another tool may rewrite what it has written.
            self._settled = []
            self._step_spans = []
            known = 0
        self._last_commit = steps[-1].commit
        for index in range(known, len(steps)):
            start = len(self._settled)
            self._settled += step_pieces(steps[index])
            if index == len(steps) - 1:
                self._settled += [Caption(note, gap=True) for note in self.notes]
                self.notes = ()
            self._step_spans.append(range(start, len(self._settled)))
        return known < len(steps)

    def _update(self, top: int | None = None) -> None:
        transcript = _Transcript(
            settled=self._settled,
            settled_count=self._settled_count,
            live=self._live_pieces() if self._scrubbed_to is None else [],
            folds=self._folds,
            selected=self.selected,
        )
        self.set_pieces(transcript, top)

    # Folding

    def set_folds(self, folds: Folds) -> None:
        """Fold and unfold the entries to match."""
        self._folds = folds
        self._update()

    def unfold_piece(self, index: int) -> None:
        """Unfold the thread of an entry in which a search has found something."""
        piece = self._pieces[index]
        if isinstance(piece, EntryPiece) and piece.folded and piece.fold_name:
            self.set_folds(self._folds.opened(piece.fold_name))

    def click_piece(self, index: int, *, double: bool) -> None:
        """Fold or unfold the reviewers' notes, or else select the entry's thread."""
        if index < self._settled_count and _is_notes(self._settled[index]):
            self.set_folds(self._folds.toggled(NOTES))
        else:
            super().click_piece(index, double=double)

    def toggle_notes(self) -> bool:
        """Unfold or fold the reviewers' notes, and go to them. Return False if there are none."""
        for index in range(self._settled_count):
            if _is_notes(self._settled[index]):
                self.set_folds(self._folds.toggled(NOTES))
                self.reveal(index, at_top=True)
                return True
        return False

    # Live replies

    @property
    def lanes(self) -> int:
        """Return how many reviewers have a live reply. Two or more are shown side by side."""
        return sum(reply.seat is not None for reply in self._replies.values())

    def start_reply(self, call: CallStarted, state: State) -> None:
        """Make room at the end for the reply to a call, which may answer any of these points."""
        # This loads the readers of replies, which a review that is only opened never needs.
        from drafthouse_tui.tui.render.stream import LiveReply

        self._replies[call.key] = LiveReply(call, state)
        self._flush_soon()

    def add_to_reply(self, key: str, event: Text | Thinking | Activity | Reset) -> None:
        """Add what has just been streamed. An empty `Activity` is a mere sign of life."""
        if key in self._replies and event != Activity():
            self._replies[key].add(event)
            self._flush_soon()

    def end_reply(self, key: str, *, held: bool = False) -> None:
        """Drop a reply. It stays on screen until `show` replaces it with the settled entries.

        A reply that is `held`, to wait for its panel, is kept until `drop_held_replies`.
        """
        if held and key in self._replies and self._replies[key].seat:
            self._replies[key].is_finished = True
        else:
            self._replies.pop(key, None)

    def drop_held_replies(self) -> bool:
        """Drop the held replies, and return whether there were any."""
        held = [key for key, reply in self._replies.items() if reply.is_finished]
        for key in held:
            del self._replies[key]
        return bool(held)

    def on_resize(self) -> None:
        """Make the lanes again, since they are as tall as the pane."""
        self._flush_soon()

    def _live_pieces(self) -> list[Piece]:
        replies = list(self._replies.values())
        pieces: list[Piece] = []
        if self.lanes > 1:
            members = [reply for reply in replies if reply.seat]
            members.sort(key=lambda reply: reply.seat or 0)
            lanes = tuple(tuple(reply.pieces()) for reply in members)
            pieces.append(Lanes(lanes, self.size.height))
            replies = [reply for reply in replies if not reply.seat]
        for reply in replies:
            pieces += reply.pieces()
        return pieces

    def _live_moves_read(self) -> int | None:
        """Return how many moves into the live reply the person has scrolled, if they are in it.

        Its entries will come in the same order as its moves.
        """
        transcript = self._pieces
        if self.following or not isinstance(transcript, _Transcript):
            return None
        top = self._top.piece - transcript.settled_count
        if top < 0:
            return None
        return sum(piece.starts_move for piece in transcript.live[: top + 1])

    def _flush_soon(self) -> None:
        if not self._flush_due and self._scrubbed_to is None:
            self._flush_due = True
            self.set_timer(FLUSH_SECONDS, self._flush)

    def _flush(self) -> None:
        self._flush_due = False
        if self._replies:
            self._update()


def _is_notes(piece: Piece) -> bool:
    return isinstance(piece, EntryPiece) and piece.fold_name == NOTES
