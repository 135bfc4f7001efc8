"""Names the texts that a person has typed and not sent.

A name is the key under which `files.unsent` stores a text, and is also shown to the person.
Changing one would lose the texts that are stored under it.
"""

from collections.abc import Iterable
from enum import Enum

from drafthouse_tui.text import one_line

NOTE = "note"
_LONGEST_EXCERPT = 40


class PointText(Enum):
    """Lists the kinds of text that belong to one point."""

    RULING = "ruling on"
    COMMENT = "comment on"
    REASON_TO_REOPEN = "reason to reopen"
    CLAIM = "claim about"
    REASON_TO_DISMISS = "reason to dismiss"
    REASON_TO_DEFER = "reason to defer"
    QUESTION = "question about"

    def name_for(self, point_id: str) -> str:
        """Return the name of this kind of text for a point."""
        return f"{self.value} {point_id}"


RULING_TEXTS = (PointText.RULING, PointText.REASON_TO_DISMISS, PointText.REASON_TO_DEFER)
"""The kinds of text that a ruling on the point makes needless."""


def points_by_name(point_ids: Iterable[str]) -> dict[str, str]:
    """Return every name that a text about one of these points can have, with the point's ID."""
    return {kind.name_for(point_id): point_id for point_id in point_ids for kind in PointText}


def point_from(question_id: str) -> str:
    """Return the name of the title for a point that is made from a question."""
    return f"point from {question_id}"


def ruling_from(question_id: str) -> str:
    """Return the name of a ruling that is made from a question's answer."""
    return f"ruling from {question_id}"


def follow_up(question_id: str) -> str:
    """Return the name of a question that follows on from another."""
    return f"follow-up to {question_id}"


def new_point(passage: str | None) -> str:
    """Return the name of a new point on a passage, or on the whole spec."""
    return _on_passage("point", passage)


def new_question(passage: str | None) -> str:
    """Return the name of a new question on a passage, or on the whole spec."""
    return _on_passage("question", passage)


def _on_passage(kind: str, passage: str | None) -> str:
    if passage is None:
        return kind
    return f"{kind} on “{one_line(passage, _LONGEST_EXCERPT)}”"
