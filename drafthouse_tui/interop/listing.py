"""Builds the list that `list --json` prints. It is made from cached rows, and so stays light.

Programs depend on every field: add to it, and never change it. `make schemas` publishes it.
"""

from dataclasses import dataclass

from drafthouse_tui.debate.vocabulary import Outcome
from drafthouse_tui.store.listing import ReviewRow, Unreadable


@dataclass(frozen=True)
class ListedReview:
    """Describes a review. A field that `show --json` also has means the same there."""

    id: str
    path: str
    problem: None
    design: str | None
    ref: str | None
    document_count: int
    outcome: Outcome
    round: int
    point_count: int
    waiting_for_you: int
    waiting_for_author: int
    started: str
    running: bool


@dataclass(frozen=True)
class UnreadableReview:
    """Stands in for a review that cannot be opened."""

    id: str
    path: str
    problem: str


def listed(row: ReviewRow | Unreadable) -> ListedReview | UnreadableReview:
    """Return the item of the list that stands for one review."""
    if isinstance(row, Unreadable):
        return UnreadableReview(id=row.folder.name, path=str(row.folder), problem=row.problem)
    return ListedReview(
        id=row.folder.name,
        path=str(row.folder),
        problem=None,
        design=row.original or None,
        ref=row.reference or None,
        document_count=len(row.documents),
        outcome=row.outcome,
        round=row.round,
        point_count=row.points,
        waiting_for_you=row.for_you,
        waiting_for_author=row.for_author,
        started=row.started.isoformat(),
        running=row.in_use,
    )
