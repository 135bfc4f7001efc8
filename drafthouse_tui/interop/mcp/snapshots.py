"""Reads what the tools report from the stored reviews. Everything that reads one blocks."""

from pathlib import Path
from typing import Any, NamedTuple

from drafthouse_tui.debate.state import State
from drafthouse_tui.interop.report import report
from drafthouse_tui.protocol.prompts import documents_text
from drafthouse_tui.store.catalog import all_reviews
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.listing import ReviewRow, review_row
from drafthouse_tui.store.source import open_source, own_file_path

Json = dict[str, Any]

_MOST_LISTED = 20
_STATUS_FIELDS = ("id", "running", "outcome", "reason", "notice", "round", "warnings", "usage")
_POINT_FIELDS = ("id", "status", "priority", "title")


class Snapshot(NamedTuple):
    """Holds a review as it stood when it was read."""

    step: Step
    report: Json
    has_own_file: bool
    """False for a design that was sent as text, to which nothing can be applied."""

    @property
    def state(self) -> State:
        """Return the state of the debate."""
        return self.step.state


def take_snapshot(folder: Path) -> Snapshot:
    """Read a review's latest step."""
    with open_source(folder) as source:
        step = source.steps[-1]
        return Snapshot(step, report(source, step), own_file_path(source) is not None)


def status_of(snapshot: Snapshot) -> Json:
    """Return how a review stands, with a few words on each point."""
    return {
        **_only(_STATUS_FIELDS, snapshot.report),
        "points": [_only(_POINT_FIELDS, point) for point in snapshot.report["points"]],
        "for_the_person": _commands_for_the_person(snapshot),
    }


def latest_spec(folder: Path) -> str:
    """Return a review's working copy. Several documents are each headed by their name."""
    with open_source(folder) as source:
        document = source.document_at(source.steps[-1])
        if document.is_joined:
            return documents_text(document, source.state.settings.spec_name)
        return document.text


def latest_reviews() -> list[Json]:
    """Return a few words on each of the reviews that were last written to."""
    rows = [review_row(folder) for folder in all_reviews()[:_MOST_LISTED]]
    return [
        {"id": row.folder.name, "spec": row.original, "outcome": row.outcome}
        for row in rows
        if isinstance(row, ReviewRow)
    ]


def _commands_for_the_person(snapshot: Snapshot) -> list[str]:
    review_id = snapshot.report["id"]
    commands = []
    if snapshot.state.needing_person or snapshot.state.to_confirm:
        commands.append(f"drafthouse open {review_id}")
    if snapshot.report["unapplied_changes"] and snapshot.has_own_file:
        commands.append(f"drafthouse apply {review_id}")
    return commands


def _only(names: tuple[str, ...], fields: Json) -> Json:
    return {name: fields[name] for name in names}
