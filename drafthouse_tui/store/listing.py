"""Describes each stored review in one row, for `list` and the home screen.

A row that is cached costs no git process, and no import of the code that loads a review.
"""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.git.commands import require_git
from drafthouse_tui.store.lock import has_writer
from drafthouse_tui.store.overview import Overview, cache_overview, cached_overview
from drafthouse_tui.store.places import place_of
from drafthouse_tui.views.terms import spec_label

WAITS_FOR_CLIENT = "waits for coding agent"


@dataclass(frozen=True)
class ReviewRow(Overview):
    """Describes a review as it is at this moment, with `started` in local time."""

    folder: Path
    in_use: bool
    """Whether some process has it open for writing."""

    @property
    def spec_label(self) -> str:
        """Return the spec's name as people see it, which may include its folder."""
        return spec_label(self.spec_name, self.original, self.reference)

    @property
    def place(self) -> str:
        """Return where the design lives, such as "~/shop/specs/send/"."""
        return place_of(self.original, self.reference, is_folder=self.spec_name.endswith("/"))


@dataclass(frozen=True)
class Unreadable:
    """Stands in for the row of a review that cannot be opened."""

    folder: Path
    problem: str


def review_row(folder: Path) -> ReviewRow | Unreadable:
    """Return the row of the review in `folder`, or else why it cannot be read."""
    try:
        require_git()
        overview = cached_overview(folder) or _read_and_cache(folder)
    except DraftHouseError as error:
        return Unreadable(folder, str(error))
    return ReviewRow(
        folder=folder,
        in_use=has_writer(folder),
        spec_name=overview.spec_name,
        original=overview.original,
        reference=overview.reference,
        documents=overview.documents,
        started=overview.started.astimezone(),
        outcome=overview.outcome,
        round=overview.round,
        points=overview.points,
        for_you=overview.for_you,
        for_author=overview.for_author,
        unapplied=overview.unapplied,
        turn_due=overview.turn_due,
        waits_for_client=overview.waits_for_client,
        cost=overview.cost,
        notice=overview.notice,
        is_fork=overview.is_fork,
        is_demo=overview.is_demo,
    )


def _read_and_cache(folder: Path) -> Overview:
    from drafthouse_tui.store.record import Record

    with closing(Record.open(folder, write=False)) as record:
        overview = record.overview()
        cache_overview(folder, record.steps[-1].commit, overview)
    return overview
