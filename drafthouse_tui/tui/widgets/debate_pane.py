"""The Debate pane: settled entries, and below them the replies that are streaming."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from drafthouse_tui.agents.base import Activity, Reset, Text, Thinking
from drafthouse_tui.engine.progress import CallStarted
from drafthouse_tui.protocol.parsing.scanner import Kind
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.tui.folds import NOTES, Folds
from drafthouse_tui.tui.render.entries import EntryPiece, step_pieces
from drafthouse_tui.tui.render.lanes import Lanes
from drafthouse_tui.tui.render.rows import Caption, Piece
from drafthouse_tui.tui.render.stream import LinePiece, LiveReply
from drafthouse_tui.tui.widgets.text_view import TextView

FLUSH_SECONDS = 0.05


@dataclass(frozen=True)
class _Transcript:
    """The start of one list and then another, with no copying."""

    settled: list[Piece]
    count: int
    live: list[Piece]
    folds: Folds
    selected: str | None = None

    def __len__(self) -> int:
        return self.count + len(self.live)

    def __getitem__(self, index: int) -> Piece:
        piece = self.settled[index] if index < self.count else self.live[index - self.count]
        if not isinstance(piece, EntryPiece):
            return piece
        by_default = piece.is_minor and piece.fold_name != self.selected
        return (
            replace(piece, folded=True)
            if self.folds.hides(piece.fold_name, by_default=by_default)
            else piece
        )


class DebatePane(TextView):
    def __init__(self) -> None:
        super().__init__(id="debate", follows=True)
        self.notes: Sequence[str] = ()
        """Shown once, where this session takes the review up."""
        self._settled: list[Piece] = []
        self._step_ends = [0]
        self._last_commit = ""
        self._scrubbed_to: int | None = None
        self._replies: dict[str, LiveReply] = {}
        self._folds = Folds()
        self._flush_due = False

    def show(self, steps: Sequence[Step], scrubbed_to: int | None) -> None:
        """Everything up to that step, or, for None, all of it and the live reply."""
        if self._last_commit not in [step.commit for step in steps[len(self._step_ends) - 2 :][:1]]:
            # Another tool may rewrite what it has written.
            self._settled = []
            self._step_ends = [0]
        reading = self._move_being_read()
        self._last_commit = steps[-1].commit
        settles = len(steps) >= len(self._step_ends) and steps[-1].kind is not StepKind.ACTION
        for step in steps[len(self._step_ends) - 1 :]:
            self._settled += step_pieces(step)
            if step is steps[-1]:
                self._settled += [Caption(note, gap=True) for note in self.notes]
                self.notes = ()
            self._step_ends.append(len(self._settled))
        moved = scrubbed_to != self._scrubbed_to
        self._scrubbed_to = scrubbed_to
        if moved:
            self.following = scrubbed_to is None
        if moved and scrubbed_to is not None:
            self._update(self._step_ends[scrubbed_to])
        elif reading is not None and not moved and settles:
            self._update(min(self._step_ends[-2] + reading, self._count - 1))
        else:
            self._update()

    def prepare_step(self, index: int) -> Iterator[None]:
        if index + 1 < len(self._step_ends):
            start, end = self._step_ends[index : index + 2]
            yield from self.prepare(_Transcript(self._settled, end, [], self._folds), start)
            # A short step leaves room above it.
            earlier = self._settled[max(0, end - self.size.height) : end][::-1]
            yield from self.prepare(_Transcript(earlier, len(earlier), [], self._folds), 0)

    def _move_being_read(self) -> int | None:
        """How many moves into the live reply the person has scrolled. Its entries will come in the same order."""
        if (
            self.following
            or not isinstance(self._pieces, _Transcript)
            or self._top.piece < self._pieces.count
        ):
            return None
        above = self._pieces.live[: self._top.piece - self._pieces.count + 1]
        return sum(isinstance(piece, LinePiece) and piece.kind is Kind.HEADING for piece in above)

    def select(self, subject: str | None) -> None:
        self.selected = subject
        self._update()
        latest_first = reversed(range(self._count)) if subject else ()
        index = next(
            (index for index in latest_first if self._settled[index].subject == subject), None
        )
        if index is None:
            self.repaint()
        else:
            self.reveal(index)

    def set_folds(self, folds: Folds) -> None:
        self._folds = folds
        self._update()

    def unfold_piece(self, index: int) -> None:
        piece = self._pieces[index]
        if isinstance(piece, EntryPiece) and piece.folded and piece.fold_name:
            self.set_folds(self._folds.opened(piece.fold_name))

    def click_piece(self, index: int, *, double: bool) -> None:
        if index in self._places_of_notes():
            self.set_folds(self._folds.toggled(NOTES))
        else:
            super().click_piece(index, double=double)

    def toggle_notes(self) -> bool:
        """Unfold the reviewers' notes and go to them, or fold them again. False if there are none."""
        places = self._places_of_notes()
        if places:
            self.set_folds(self._folds.toggled(NOTES))
            self.reveal(places[0], at_top=True)
        return bool(places)

    def _places_of_notes(self) -> list[int]:
        shown = enumerate(self._settled[: self._count])
        return [
            index
            for index, piece in shown
            if isinstance(piece, EntryPiece) and piece.fold_name == NOTES
        ]

    def on_resize(self) -> None:
        self._flush_soon()

    def start_reply(self, call: CallStarted) -> None:
        self._replies[call.key] = LiveReply(call)
        self._flush_soon()

    def add_to_reply(self, key: str, event: Text | Thinking | Activity | Reset) -> None:
        if key in self._replies and event != Activity():
            self._replies[key].add(event)
            self._flush_soon()

    def end_reply(self, key: str, *, held: bool = False) -> None:
        """Its text stays on screen until `show` replaces it with the settled entries."""
        if held and key in self._replies and self._replies[key].seat:
            self._replies[key].is_finished = True
        else:
            self._replies.pop(key, None)

    def end_turns(self) -> bool:
        """Whether any held reply was still on show."""
        was = self._replies
        self._replies = {
            key: reply for key, reply in self._replies.items() if not reply.is_finished
        }
        return len(was) != len(self._replies)

    @property
    def lanes(self) -> int:
        return sum(reply.seat is not None for reply in self._replies.values())

    @property
    def _count(self) -> int:
        return self._step_ends[-1 if self._scrubbed_to is None else self._scrubbed_to + 1]

    def _flush_soon(self) -> None:
        if not self._flush_due and self._scrubbed_to is None:
            self._flush_due = True
            self.set_timer(FLUSH_SECONDS, self._flush)

    def _flush(self) -> None:
        self._flush_due = False
        if self._replies:
            self._update()

    def _update(self, top: int | None = None) -> None:
        replies = self._replies.values() if self._scrubbed_to is None else ()
        members = sorted(
            (reply for reply in replies if reply.seat and self.lanes > 1),
            key=lambda reply: reply.seat or 0,
        )
        live: list[Piece] = (
            [Lanes(tuple(tuple(reply.pieces()) for reply in members), self.size.height)]
            if members
            else []
        )
        live += [piece for reply in replies if reply not in members for piece in reply.pieces()]
        self.set_pieces(
            _Transcript(self._settled, self._count, live, self._folds, self.selected), top
        )
