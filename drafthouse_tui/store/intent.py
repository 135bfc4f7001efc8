"""Keeps the note that an apply or an undo leaves before it touches the person's files.

Whoever opens the review after a crash finds it, and finishes the job: see `file_writes`.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import model_validator

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.errors import StorageError
from drafthouse_tui.files.durable import replace_file
from drafthouse_tui.files.original import Original
from drafthouse_tui.files.swap import Swap, SwapGroup
from drafthouse_tui.models import Frozen
from drafthouse_tui.spec.joined import ONLY_DOCUMENT

INTENT_FILE = ".git/drafthouse-apply.json"


class FileIntent(Frozen):
    """Holds all that is needed to find out whether one file was written, and to put it right."""

    name: str = ONLY_DOCUMENT
    """The document's name within the design."""
    real_path: str
    """The file, with symlinks resolved."""
    token: str
    """It names the copies beside the file."""
    old_text: str
    new_text: str
    new_sha256: str = ""
    original: Original | None = None
    """How the file is read. Without it, the review's manifest says."""

    def swap_at(self, file: Path) -> Swap:
        """Return the replacement that this announces, of the file at this place."""
        return Swap(file, self.token, self.new_sha256)


class Intent(Frozen):
    """Holds all that is needed to record an apply or an undo, once its files are written."""

    actor: str
    seq: int
    """The review's last event when this began."""
    path: str
    """The person's file, or the folder that the documents' names start from."""
    files: tuple[FileIntent, ...] = ()
    """The files whose bytes change, in the order in which they are replaced."""
    base: str
    """The text that the next apply merges from."""
    backup: str | None = None
    """The name of the apply's backup, or None for an undo."""
    points: tuple[str, ...] = ()
    """The points whose fixes are applied."""
    left_out: tuple[str, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _from_one_file(cls, fields: Any) -> Any:
        """Read the earlier form of the note, which has its one file's fields among its own."""
        if isinstance(fields, dict) and "real_path" in fields:
            return {**fields, "files": [fields]}
        return fields

    @property
    def is_undo(self) -> bool:
        """Tell whether this takes the last apply back, rather than making one."""
        return self.backup is None

    @property
    def act(self) -> str:
        """Return the word for what this does."""
        return "undo" if self.is_undo else "apply"

    @property
    def swap(self) -> SwapGroup:
        """Return the replacement of the files that this announces."""
        return SwapGroup([file.swap_at(Path(file.real_path)) for file in self.files])

    def event(self, draft: Draft) -> ev.Applied | ev.ApplyUndone:
        """Return the event that records this, to be added to `draft`."""
        if self.backup is None:
            return ev.ApplyUndone(**draft.stamp())
        # The review may have gone on since the note was written, while the file was out of reach.
        later_fixes = [fix.id for fix in draft.state.kept_fixes if fix.seq > self.seq]
        left_out = tuple(dict.fromkeys([*self.left_out, *later_fixes]))
        return ev.Applied(
            **draft.stamp(), points=self.points, left_out=left_out, backup=self.backup
        )


def save_intent(review_folder: Path, intent: Intent) -> None:
    """Write the note, in place of any earlier one, and wait until it is on the disk."""
    # Through `json`, whose ASCII escapes also carry a path that is not valid UTF-8.
    data = json.dumps(intent.model_dump()).encode()
    try:
        replace_file(review_folder / INTENT_FILE, data)
    except OSError as error:
        raise StorageError(
            f"Cannot write to {review_folder}: {error.strerror}. "
            "Nothing was written. Mend that, and try again."
        ) from error


def load_intent(review_folder: Path) -> Intent | None:
    """Return the review's note, or None if no apply or undo was interrupted."""
    path = review_folder / INTENT_FILE
    try:
        return Intent.model_validate(json.loads(path.read_bytes()))
    except FileNotFoundError:
        return None
    except OSError as error:
        raise StorageError(
            f"Cannot read {path}: {error.strerror}. Check its permissions."
        ) from error
    except ValueError as error:
        raise StorageError(
            f"{path}, the note of an interrupted apply, is damaged. Delete it."
        ) from error


def unfinished_write_warning(review_folder: Path) -> str | None:
    """Return what a command that only reads should say while an apply or an undo is unfinished."""
    intent = None
    with suppress(StorageError):
        intent = load_intent(review_folder)
    if intent is None or not intent.swap.has_copies:
        return None
    option = " --undo" if intent.is_undo else ""
    return (
        f"An {intent.act} has not finished, so {intent.path} may have all, some or none of it. "
        f"To finish it: drafthouse apply {review_folder.name}{option}"
    )


def drop_intent(review_folder: Path) -> None:
    """Delete the note. One that cannot be deleted is only looked at again, so that is no error."""
    with suppress(OSError):
        (review_folder / INTENT_FILE).unlink()
