"""Loads theme files, and holds the palette that rendering takes from the theme in use."""

import re
from enum import StrEnum, auto
from functools import cache
from pathlib import Path
from typing import Any

from rich.style import Style
from textual.color import Color, ColorParseError
from textual.theme import BUILTIN_THEMES, Theme

from drafthouse_tui.debate.vocabulary import Outcome, Priority, Role, Status
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.bundled import bundled
from drafthouse_tui.files.home import home
from drafthouse_tui.files.reading import read_toml

DARK = "dark"
TERMINAL = "terminal"
_LIGHT = "light"
_BUNDLED = (DARK, _LIGHT, "high-contrast", TERMINAL)
_TERMINAL_DEFAULT = "ansi_default"
_NOT_IN_A_THEME_NAME = re.compile(r"[^a-zA-Z0-9-]")


def own_themes_folder() -> Path:
    """Return the folder in which the person keeps themes of their own. It may not exist."""
    return home() / "themes"


def theme_files() -> dict[str, Path]:
    """Return the file of each theme, by name. The person's own can replace a bundled one."""
    files = {name: _bundled_file(name) for name in _BUNDLED}
    for path in sorted(own_themes_folder().glob("[!.]*.toml")):
        files[path.stem] = path
    return files


def load_theme(name: str) -> Theme:
    """Read a theme's file, or raise `InputError` to say what is wrong with it.

    What the file leaves out comes from the bundled dark or light theme.
    """
    files = theme_files()
    if name not in files:
        names = ", ".join(files)
        raise InputError(f"There is no theme called '{name}'. These are: {names}.")
    path = files[name]
    # Detecting an encoding takes a moment, which the first frame can save for our own files.
    encoding = "utf-8" if path == _bundled_file(name) else None
    tables = read_toml(path, encoding)
    dark = tables.pop("dark", True)
    if not isinstance(dark, bool) or tables.keys() - {"base", "roles"}:
        raise InputError(f"{path} can have only 'dark' (true or false), [base] and [roles].")
    defaults = _default_tables(dark=dark)
    base = _colours(path, "base", tables.get("base", {}), defaults["base"])
    roles = _colours(path, "roles", tables.get("roles", {}), defaults["roles"])
    ansi = base["background"] == _TERMINAL_DEFAULT
    inherited = BUILTIN_THEMES["ansi-dark"].variables if ansi else {}
    return Theme(
        name=_NOT_IN_A_THEME_NAME.sub("-", f"drafthouse-{name}"),
        dark=dark,
        ansi=ansi,
        variables=inherited | roles,
        primary=base["primary"],
        success=base["success"],
        warning=base["warning"],
        error=base["error"],
        foreground=base["foreground"],
        background=base["background"],
        surface=base["surface"],
        panel=base["panel"],
    )


def _bundled_file(name: str) -> Path:
    return bundled("themes") / f"{name}.toml"


@cache
def _default_tables(*, dark: bool) -> dict[str, Any]:
    return read_toml(_bundled_file(DARK if dark else _LIGHT), "utf-8")


def _colours(path: Path, table: str, given: object, defaults: dict[str, str]) -> dict[str, str]:
    """Check one table of a theme's file, and return its colours laid over the defaults."""
    if not isinstance(given, dict):
        raise InputError(f"{path}: '{table}' must be a table, [{table}].")
    colours = dict(defaults)
    for key, value in given.items():
        if key not in defaults:
            known = ", ".join(defaults)
            raise InputError(f"{path}: [{table}] has no '{key}'. It has: {known}.")
        try:
            colour = Color.parse(str(value))
        except (ColorParseError, ValueError):
            raise InputError(
                f'{path}: {table}.{key} is no colour. Write one as "#7fb4f5" or "ansi_blue".'
            ) from None
        colours[key] = colour.hex6 if colour.ansi is None else value
    return colours


class Tone(StrEnum):
    """Names a text colour, for a piece that is made before the theme is known."""

    PLAIN = auto()
    MUTED = auto()
    FAINT = auto()
    PRIMARY = auto()
    GOOD = auto()
    WARNING = auto()
    BAD = auto()
    CODE = auto()


class Palette:
    """Holds the styles that everything is drawn in, worked out from one theme.

    With the terminal's own colours, or with none, no background is sure to be readable. Text is
    then made to stand out by reversing it.
    """

    def __init__(self, theme: Theme, *, colourless: bool = False) -> None:
        colours = theme.variables
        self.colourless = colourless
        self.has_backgrounds = not (colourless or theme.ansi)
        """Whether text is sure to be readable on a background other than the pane's."""
        self.plain = Style()
        self.bold = Style(bold=True)
        self.muted = _foreground(colours["muted"]) + Style(dim=theme.ansi or None)
        self.faint = _foreground(colours["faint"])
        self.primary = _foreground(theme.primary)
        self.good = _foreground(theme.success)
        self.warning = _foreground(theme.warning)
        self.bad = _foreground(theme.error)
        self.code = _foreground(colours["code"])
        self.passage = Style(reverse=True) if theme.ansi else _background(colours["passage"])
        self.added = self.good + _background(colours["added"]) + Style(underline=True)
        self.removed = self.bad + _background(colours["removed"]) + Style(strike=True)
        self.track = _background(theme.panel)
        self.thumb = _background(colours["faint"])
        self.reverse = _reversed(theme.primary, theme)
        self.alert = _reversed(theme.warning, theme)
        self._roles = {
            role: _foreground(colours[role]) if role in colours else self.muted for role in Role
        }
        self._tones = {
            Tone.PLAIN: self.plain,
            Tone.MUTED: self.muted,
            Tone.FAINT: self.faint,
            Tone.PRIMARY: self.primary,
            Tone.GOOD: self.good,
            Tone.WARNING: self.warning,
            Tone.BAD: self.bad,
            Tone.CODE: self.code,
        }

    def tone(self, tone: Tone) -> Style:
        """Return the colour that this theme gives to a tone."""
        return self._tones[tone]

    def role(self, role: Role) -> Style:
        """Return the colour of a speaker. One that the theme gives no colour is muted."""
        return self._roles[role]

    def status(self, status: Status) -> Style:
        """Return the colour of a point that has this status."""
        if status in (Status.RESOLVED, Status.ACCEPTED):
            return self.good
        if status.finished:
            return self.muted
        if status is Status.FLAGGED:
            return self.warning
        if status is Status.CONTESTED:
            return self.bad
        return self.primary

    def priority(self, priority: Priority) -> Style:
        """Return the colour in which a point's priority is written."""
        styles = {Priority.HIGH: self.bad, Priority.MEDIUM: self.plain, Priority.LOW: self.muted}
        return styles[priority]

    def outcome(self, outcome: Outcome) -> Style:
        """Return the colour in which a review's outcome is written."""
        styles = {Outcome.CLEAN: self.good, Outcome.UNRESOLVED: self.bad}
        return styles.get(outcome, self.warning)


def _foreground(colour: str | None) -> Style:
    return Style(color=Color.parse(colour or _TERMINAL_DEFAULT).rich_color)


def _background(colour: str | None) -> Style:
    return Style(bgcolor=_foreground(colour).color)


def _reversed(colour: str | None, theme: Theme) -> Style:
    """Return the style of bold text on a block of this colour."""
    if theme.ansi:
        return _foreground(colour) + Style(reverse=True, bold=True, dim=False)
    return _foreground(theme.background) + _background(colour) + Style(bold=True)
