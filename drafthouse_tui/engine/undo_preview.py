"""Tells a client which files an undo would write, so that it can ask the person first."""

from pathlib import Path

from drafthouse_tui.engine.actions.undo_plan import plan_undo
from drafthouse_tui.store.record import Record
from drafthouse_tui.store.source import ReviewSource


def files_to_undo(source: ReviewSource, moved_to: Path | None) -> list[Path]:
    """Return the files that an undo would write in a stored review that is open for writing."""
    assert isinstance(source, Record)
    return [change.old.path for change in plan_undo(source, moved_to).writes]
