"""Deletes one of the person's reviews, and says what is lost with it and what is kept."""

import shutil
from contextlib import closing
from pathlib import Path

from drafthouse_tui.errors import DraftHouseError, InputError, StorageError
from drafthouse_tui.files.home import home
from drafthouse_tui.files.scratch import Scratch
from drafthouse_tui.files.unsent import UnsentTexts
from drafthouse_tui.git.commands import require_git
from drafthouse_tui.store.catalog import is_own
from drafthouse_tui.store.intent import INTENT_FILE
from drafthouse_tui.store.lock import WriterLock
from drafthouse_tui.store.places import place_of, place_of_origin
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import count, one_line

# The dot hides the folder from every list of reviews.
_BEING_DELETED = ".deleted-"


def prepare_to_delete(folder: Path) -> list[str]:
    """Return sentences on what deleting a review would lose and keep, or raise if it may not go.

    An interrupted apply is recovered first, since only the review knows of it.
    """
    require_git()
    _refuse_unless_own(folder)
    WriterLock(folder).release()
    try:
        Record.open(folder, write=False).close()
    except DraftHouseError as error:
        return [*_words_on_unreadable(folder, error), *_words_on_backups(folder)]
    with closing(Record.open(folder, write=True)) as record:
        return [*_words_on_record(record), *_words_on_backups(folder)]


def delete_review(folder: Path) -> list[str]:
    """Delete a review with its unsent edits, and return sentences on what was lost and kept."""
    words = prepare_to_delete(folder)
    hidden = folder.with_name(_BEING_DELETED + folder.name)
    lock = WriterLock(folder)
    try:
        # Whatever an earlier deletion left when it was killed.
        for leftover in folder.parent.glob(f"{_BEING_DELETED}*"):
            _remove(leftover)
        # After this one step the review is gone, so no kill can leave half of it in a list.
        folder.rename(hidden)
    except OSError as error:
        raise StorageError(
            f"Cannot delete {folder}: {error.strerror}. Check the permissions of its folder."
        ) from error
    finally:
        lock.release()
    if not _remove(hidden):
        words.append(f"Some of its files could not be removed. They are in {hidden}.")
    return words


def _remove(hidden: Path) -> bool:
    """Remove a review that has been hidden, and its edits. Tell whether all of it has gone."""
    folder = hidden.with_name(hidden.name.removeprefix(_BEING_DELETED))
    # A copy of a deleted review may since have been put back, and edited.
    if not folder.exists():
        Scratch(folder, spec_file="").discard()
    shutil.rmtree(hidden, ignore_errors=True)
    return not hidden.exists()


def _refuse_unless_own(folder: Path) -> None:
    if not is_own(folder):
        raise InputError(
            f"{folder} is outside {home()}, and DraftHouse deletes only the reviews that it keeps "
            "there. Remove that folder yourself."
        )
    if folder.is_symlink():
        raise InputError(
            f"{folder} is only a link to {folder.resolve()}, which is not DraftHouse's to delete. "
            "Remove the link yourself."
        )


def _words_on_record(record: Record) -> list[str]:
    state = record.state
    losses = [count(len(state.points), "point")]
    if state.own_rulings:
        losses.append(f"{count(len(state.own_rulings), 'ruling')} of yours")
    if record.spec_at(record.steps[-1]) != record.original_text():
        fixed = ", ".join(point.id for point in state.unapplied_points)
        losses.append(f"the unapplied fixes for {fixed}" if fixed else "unapplied edits")
    has_edits = Scratch(record.folder, record.manifest.spec_file).has_edits
    if has_edits or UnsentTexts(record.folder).texts:
        losses.append("what you wrote and did not send")
    return [
        f"Design: {one_line(place_of_origin(record.manifest.original))}, which is not touched.",
        f"Lost with the review: {'; '.join(losses)}.",
    ]


def _words_on_unreadable(folder: Path, error: DraftHouseError) -> list[str]:
    words = [f"What it holds is unknown, since it cannot be read: {one_line(str(error))}"]
    if (folder / INTENT_FILE).exists():
        words.append("An apply of it was interrupted, so check your files against the backups.")
    return words


def _words_on_backups(folder: Path) -> list[str]:
    backups = home() / "backups" / folder.name
    if not backups.is_dir():
        return []
    return [f"Kept: the backups of its applies, in {place_of(str(backups), is_folder=True)}"]
