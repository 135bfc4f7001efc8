"""Keeps the note that an apply or an undo leaves before it touches the person's file.

Whoever opens the review after a crash finds it, and finishes the job: see `file_writes`.
"""

import json
from contextlib import suppress
from pathlib import Path

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.errors import StorageError
from drafthouse_tui.files.durable import replace_file
from drafthouse_tui.files.swap import Swap
from drafthouse_tui.models import Frozen

INTENT_FILE = ".git/drafthouse-apply.json"


class Intent(Frozen):
    """Holds all that is needed to find out whether the file was written, and to record that."""

    actor: str
    seq: int
    """The review's last event when this began."""
    path: str
    real_path: str
    """The same file, with symlinks resolved."""
    token: str
    """It names the copies beside the file."""
    old_text: str
    new_text: str
    base: str
    """The text that the next apply merges from."""
    backup: str | None = None
    """The name of the apply's backup, or None for an undo."""
    points: tuple[str, ...] = ()
    """The points whose fixes are applied."""
    left_out: tuple[str, ...] = ()

    @property
    def is_undo(self) -> bool:
        """Tell whether this takes the last apply back, rather than making one."""
        return self.backup is None

    @property
    def swap(self) -> Swap:
        """Return the replacement of the file that this announces."""
        return Swap(Path(self.real_path), self.token)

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


def drop_intent(review_folder: Path) -> None:
    """Delete the note. One that cannot be deleted is only looked at again, so that is no error."""
    with suppress(OSError):
        (review_folder / INTENT_FILE).unlink()
