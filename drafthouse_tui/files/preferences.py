"""Remembers what the person chose on the screen, in a file apart from their config."""

import json
from contextlib import suppress
from pathlib import Path

from drafthouse_tui.errors import InputError
from drafthouse_tui.files.durable import write_private
from drafthouse_tui.files.home import config_path, home
from drafthouse_tui.files.reading import read_toml

_PANES = 3
_OWNER_ONLY_FOLDER = 0o700


class Preferences:
    """Holds the widths and the theme that were last chosen. A faulty file counts as empty."""

    def __init__(self) -> None:
        self._values = _read()

    @property
    def widths(self) -> list[int] | None:
        """Return how wide each pane was when the person last resized one, if they have."""
        widths = self._values.get("widths")
        if not isinstance(widths, list) or len(widths) != _PANES:
            return None
        if not all(isinstance(width, int) and width > 0 for width in widths):
            return None
        return widths

    def keep_widths(self, widths: list[int] | None) -> None:
        """Remember the panes' widths, or forget them. If that fails, they last for this run."""
        with suppress(OSError):
            self._keep(widths=widths)

    def theme(self, configured: object) -> str | None:
        """Return the chosen theme, unless the config's `theme` has changed since that choice."""
        name = self._values.get("theme")
        if isinstance(name, str) and self._values.get("theme_in_config") == configured:
            return name
        return None

    def keep_theme(self, name: str) -> None:
        """Remember a theme in place of the config's present one, or raise `OSError`."""
        configured = unchecked_config().get("theme")
        self._keep(theme=name, theme_in_config=None if configured is None else str(configured))

    def drop_outdated_theme(self, configured: str | None) -> None:
        """Forget a theme that an edit of the config has overruled, so that it never comes back."""
        if self._values.get("theme") and self.theme(configured) is None:
            with suppress(OSError):
                self._keep(theme=None, theme_in_config=None)

    def _keep(self, **changes: object) -> None:
        self._values |= changes
        path = _path()
        path.parent.mkdir(mode=_OWNER_ONLY_FOLDER, parents=True, exist_ok=True)
        # Another DraftHouse may have saved a choice since this one started.
        write_private(path, json.dumps(_read() | changes))


def unchecked_config() -> dict[str, object]:
    """Return the config as it is written. A fault is reported when it is read in full."""
    with suppress(InputError):
        return read_toml(config_path())
    return {}


def _path() -> Path:
    return home() / "screen.json"


def _read() -> dict[str, object]:
    with suppress(InputError, OSError, ValueError, RecursionError):
        values = json.loads(_path().read_bytes())
        if isinstance(values, dict):
            return values
    return {}
