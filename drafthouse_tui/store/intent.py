"""The note that an apply or an undo leaves before it touches the person's file, for whoever comes after a crash."""

import json
from contextlib import suppress
from pathlib import Path

from drafthouse_tui.errors import StorageError
from drafthouse_tui.files.durable import create_file, sync_folder
from drafthouse_tui.files.swap import Swap
from drafthouse_tui.models import Frozen


class Intent(Frozen):
    """All that is needed to find out whether the file was written, and to put that on record."""

    actor: str
    seq: int
    """The review's last event when this began."""
    path: str
    real_path: str
    token: str
    """It names the copies beside the file."""
    old_text: str
    new_text: str
    base: str
    """The text that the next apply merges from."""
    backup: str | None = None
    """None for an undo."""
    points: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()

    @property
    def is_undo(self) -> bool:
        return self.backup is None

    @property
    def swap(self) -> Swap:
        return Swap(Path(self.real_path), self.token)


def save_intent(review_folder: Path, intent: Intent) -> None:
    path = _intent_file(review_folder)
    unfinished = path.with_suffix(".new")
    try:
        unfinished.unlink(missing_ok=True)
        # Through `json`, whose ASCII escapes also carry a path that is not valid UTF-8.
        create_file(unfinished, json.dumps(intent.model_dump()).encode())
        unfinished.replace(path)
    except OSError as error:
        with suppress(OSError):
            unfinished.unlink()
        raise StorageError(
            f"Cannot write to {review_folder}: {error.strerror}. Nothing was written. Mend that, and try again."
        ) from error
    sync_folder(path.parent)


def load_intent(review_folder: Path) -> Intent | None:
    path = _intent_file(review_folder)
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
    """A note that cannot be removed is only looked at again, so that is no error."""
    with suppress(OSError):
        _intent_file(review_folder).unlink()


def _intent_file(review_folder: Path) -> Path:
    return review_folder / ".git" / "drafthouse-apply.json"
