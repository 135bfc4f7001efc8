"""Tells how far a reply has got while it arrives. This is for display, and nothing is checked."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from drafthouse_tui.protocol.json_form import looks_like_json, preview_json_reply
from drafthouse_tui.protocol.moves import Answer, Move, NewPoint
from drafthouse_tui.protocol.parsing.parser import MarkdownReplyParser
from drafthouse_tui.protocol.parsing.scanner import OPENING_OF_FIND
from drafthouse_tui.protocol.reasoning import without_reasoning
from drafthouse_tui.spec.editing.edits import Edit

_START_OF_FIND = re.compile(OPENING_OF_FIND)
_END_OF_FIND = "</find>"
_START_OF_REPLACEMENT = re.compile(r"\s*(?:<replace>\n?)?")


class MovesSoFar(NamedTuple):
    """Holds the points and answers that a reply has begun, in order. The last may yet grow."""

    moves: tuple[NewPoint | Answer, ...] = ()
    unfinished_edit: Edit | None = None
    """An edit of the last move, with all of its text to find and only some of its replacement."""

    @classmethod
    def of(cls, moves: Iterable[Move], unfinished_edit: Edit | None = None) -> "MovesSoFar":
        """Keep the points and answers among these moves."""
        kept = tuple(move for move in moves if isinstance(move, NewPoint | Answer))
        return cls(kept, unfinished_edit if kept else None)


class ArrivingReply:
    """Collects the text of a reply in Markdown or JSON, and reads it only when asked."""

    def __init__(self) -> None:
        self._chunks: list[str] = []
        self._start_parsing()

    def _start_parsing(self) -> None:
        self._parsed = ""
        self._parser = MarkdownReplyParser()
        self._whole_moves: list[Move] = []

    def add(self, text: str) -> None:
        """Take the next piece of the reply."""
        self._chunks.append(text)

    def so_far(self) -> MovesSoFar:
        """Return the moves that have been begun."""
        text = without_reasoning("".join(self._chunks))
        if looks_like_json(text):
            return _json_so_far(text)
        if not text.startswith(self._parsed):
            # What was taken for the reply has turned out to be reasoning.
            self._start_parsing()
        self._whole_moves += self._parser.feed(text.removeprefix(self._parsed))
        self._parsed = text
        moves = self._whole_moves + self._parser.open_moves
        return MovesSoFar.of(moves, edit_begun_in(self._parser.open_edit))


def edit_begun_in(text: str) -> Edit | None:
    """Return an edit as far as it has been written, once all of its text to find is there."""
    openings = list(_START_OF_FIND.finditer(text))
    if not openings:
        return None
    opening = openings[-1]
    find, closing_tag, rest = text[opening.end() :].partition(_END_OF_FIND)
    if not closing_tag:
        return None
    replacement = _START_OF_REPLACEMENT.sub("", rest, count=1)
    return Edit(find.strip("\n"), _whole_words(replacement), opening["file"] or "")


def _json_so_far(text: str) -> MovesSoFar:
    settled = preview_json_reply(text, whole_strings=True)
    growing = preview_json_reply(text)
    if isinstance(settled, str) or isinstance(growing, str):
        return MovesSoFar()
    settled_edits = _edits_in(settled)
    growing_edits = _edits_in(growing)
    if len(growing_edits) <= len(settled_edits):
        return MovesSoFar.of(settled)
    last = growing_edits[-1]
    return MovesSoFar.of(settled, Edit(last.find, _whole_words(last.replace), last.file))


def _edits_in(moves: Iterable[Move]) -> list[Edit]:
    return [edit for move in moves if isinstance(move, Answer) for edit in move.edits]


def _whole_words(text: str) -> str:
    """Return the text up to its last space, since what follows may be half a word or a tag."""
    last_space = max(text.rfind(" "), text.rfind("\n"), 0)
    return text[:last_space]
