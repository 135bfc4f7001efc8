"""Keeps the words that a person has typed and not yet sent."""

import json
from contextlib import suppress
from pathlib import Path

from drafthouse_tui.files.durable import write_private


class UnsentTexts:
    """Holds a review's unsent texts, and saves them at each key: beside the record, not in it."""

    def __init__(self, review_folder: Path) -> None:
        self._path = review_folder / ".git" / "drafthouse-drafts.json"
        self.texts: dict[str, str] = {}
        """Each text, under a name that says what it is for.

        A name of two lines is a detail, such as a priority, of the text that its first line names.
        """
        with suppress(OSError, ValueError, AttributeError):
            saved = json.loads(self._path.read_bytes())
            self.texts = {name: str(text) for name, text in saved.items()}

    def keep(self, name: str, text: str) -> None:
        """Save a text under `name`. A blank one drops that name and its details.

        A text that cannot be saved is still on screen, so that is no error.
        """
        before = self.texts
        if text.strip():
            self.texts = before | {name: text}
        else:
            self.texts = {key: kept for key, kept in before.items() if not _belongs_to(key, name)}
        if self.texts != before:
            with suppress(OSError):
                write_private(self._path, json.dumps(self.texts))


def _belongs_to(key: str, name: str) -> bool:
    first_line = key.partition("\n")[0]
    return name in (key, first_line)
