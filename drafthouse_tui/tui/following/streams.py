"""Keeps track of how far each streaming reply has got, and of where its moves fall in the spec."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from drafthouse_tui.debate.state import State
from drafthouse_tui.engine.progress import CallStarted
from drafthouse_tui.protocol.arriving import ArrivingReply, MovesSoFar
from drafthouse_tui.protocol.moves import Answer, Move, NewPoint
from drafthouse_tui.spec.document import Document
from drafthouse_tui.tui.following.places import MovePlacer, PlacedMove
from drafthouse_tui.tui.widgets.models.meter import Headway


@dataclass
class Stream:
    """Holds one reply that is arriving as text, or as calls of tools."""

    call: CallStarted
    _text: ArrivingReply = field(default_factory=ArrivingReply)
    _tool_moves: MovesSoFar | None = None
    _so_far: MovesSoFar | None = None
    _placer: MovePlacer | None = None

    def add_text(self, text: str) -> None:
        """Take the next piece of the reply."""
        self._text.add(text)
        self._so_far = None

    def set_tool_moves(self, moves: Sequence[Move]) -> None:
        """Take all the moves that have been made through tools. The text is then only remarks."""
        self._tool_moves = MovesSoFar.of(moves)

    def headway(self) -> Headway:
        """Return how many points the reply has begun to answer, and to raise."""
        moves = self._moves().moves
        owed = self.call.turn.owed
        answered = {move.point_id for move in moves if isinstance(move, Answer)}
        return Headway(
            answered=len(answered.intersection(owed)),
            owed=len(owed),
            raised=len(self.new_titles()),
        )

    def new_titles(self) -> list[str]:
        """Return the titles of the points that it is raising."""
        return [move.title for move in self._moves().moves if isinstance(move, NewPoint)]

    def places(self, document: Document, state: State) -> list[PlacedMove]:
        """Return where each of its moves falls in this version of the spec."""
        if self._placer is None or self._placer.document is not document:
            self._placer = MovePlacer(document, state.settings.spec_name)
        return self._placer.place(self._moves(), state)

    def _moves(self) -> MovesSoFar:
        if self._tool_moves:
            return self._tool_moves
        if self._so_far is None:
            self._so_far = self._text.so_far()
        return self._so_far
