"""Words that a person has typed and not yet sent. They are saved at each key, beside the record and not in it."""

import json
from contextlib import suppress
from pathlib import Path

from drafthouse_tui.files.reading import write_private


class UnsentTexts:
    def __init__(self, review_folder: Path) -> None:
        self._path = review_folder / ".git" / "drafthouse-drafts.json"
        self.texts: dict[str, str] = {}
        """By what each is for. A name of two lines is a detail of the draft that its first line names."""
        with suppress(OSError, ValueError, AttributeError):
            self.texts = {
                name: str(text) for name, text in json.loads(self._path.read_bytes()).items()
            }

    def keep(self, name: str, text: str) -> None:
        """Empty text drops the draft. One that cannot be saved is still on screen, so that is no error."""
        before = self.texts
        others = {
            key: value for key, value in before.items() if name not in (key, key.partition("\n")[0])
        }
        self.texts = before | {name: text} if text.strip() else others
        if self.texts != before:
            with suppress(OSError):
                write_private(self._path, json.dumps(self.texts))
