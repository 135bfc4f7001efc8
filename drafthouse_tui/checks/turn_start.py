"""Describes what a turn began from, and finds what a person has edited under it since."""

from contextlib import suppress
from typing import Protocol

from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.protocol.moves import Answer
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.editing.edits import EditError, apply_edits
from drafthouse_tui.spec.evidence import EvidenceVerdict, check_evidence


class TurnView(Protocol):
    """Gives what the author of some moves had in front of them, as a `TurnInput` does."""

    @property
    def turn(self) -> Turn:
        """Return whose turn it is, and which points it must answer."""

    @property
    def state(self) -> State:
        """Return the state when the turn began."""

    @property
    def document(self) -> Document:
        """Return the spec when the turn began."""


class PersonEdits:
    """Finds what a person edited between the start of a turn and its commit."""

    def __init__(self, start: TurnView, document: Document) -> None:
        """Take the spec as it is now, before any of the turn's own edits."""
        self._start = start
        self._document = document
        self._text_changed = start.document.text != document.text
        self._sections: dict[Answer, str | None] = {}

    def section_under(self, answer: Answer) -> str | None:
        """Return a section that an owed answer rests on, and that a person has since edited."""
        if not self._text_changed or answer.point_id not in self._start.turn.owed:
            return None
        if answer not in self._sections:
            self._sections[answer] = self._first_edited(self._sections_relied_on(answer))
        return self._sections[answer]

    def _sections_relied_on(self, answer: Answer) -> list[str]:
        point = self._start.state.points[answer.point_id]
        sections = list(answer.evidence)
        if point.last_fix:
            sections += [claim.location for claim in point.last_fix.evidence]
        with suppress(EditError):
            _, edits = apply_edits(self._start.document, answer.edits, answer.evidence)
            sections += [edit.section for edit in edits]
        return [*sections, point.raised.location]

    def _first_edited(self, sections: list[str]) -> str | None:
        for section in sections:
            verdict = check_evidence(self._start.document, self._document, section)
            if verdict is EvidenceVerdict.CHANGED:
                return section
        return None
