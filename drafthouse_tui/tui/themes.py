"""The theme files, and the palette that rendering takes from the theme in use."""

import re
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
_BUNDLED = (DARK, "light", "high-contrast", TERMINAL)


def own_themes_folder() -> Path:
    return home() / "themes"


def theme_files() -> dict[str, Path]:
    """One of the person's own takes the place of a bundled one with its name."""
    own = sorted(own_themes_folder().glob("[!.]*.toml"))
    return {name: bundled("themes") / f"{name}.toml" for name in _BUNDLED} | {
        path.stem: path for path in own
    }


@cache
def _defaults(*, dark: bool) -> dict[str, Any]:
    return read_toml(bundled("themes") / f"{DARK if dark else 'light'}.toml")


def load_theme(name: str) -> Theme:
    """What a file leaves out comes from the bundled dark or light theme."""
    if (path := theme_files().get(name)) is None:
        raise InputError(
            f"There is no theme called '{name}'. These are: {', '.join(theme_files())}."
        )
    data = read_toml(path)
    dark = data.pop("dark", True)
    if not isinstance(dark, bool) or data.keys() - {"base", "roles"}:
        raise InputError(f"{path} can have only 'dark' (true or false), [base] and [roles].")
    base, roles = (
        _colours(path, table, data.get(table, {}), _defaults(dark=dark)[table])
        for table in ("base", "roles")
    )
    ansi = base["background"] == "ansi_default"
    variables = (BUILTIN_THEMES["ansi-dark"].variables if ansi else {}) | roles
    return Theme(
        name=re.sub(r"[^a-zA-Z0-9-]", "-", f"drafthouse-{name}"),
        dark=dark,
        ansi=ansi,
        variables=variables,
        **base,
    )


def _colours(path: Path, table: str, given: object, defaults: dict[str, str]) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise InputError(f"{path}: '{table}' must be a table, [{table}].")
    colours = dict(defaults)
    for key, value in given.items():
        if key not in defaults:
            raise InputError(f"{path}: [{table}] has no '{key}'. It has: {', '.join(defaults)}.")
        try:
            colour = Color.parse(str(value))
        except (ColorParseError, ValueError):
            raise InputError(
                f'{path}: {table}.{key} is no colour. Write one as "#7fb4f5" or "ansi_blue".'
            ) from None
        colours[key] = colour.hex6 if colour.ansi is None else value
    return colours


class Palette:
    """With the terminal's colours, or none, no background is safe, so it marks text by reversing it."""

    def __init__(self, theme: Theme, *, colourless: bool = False) -> None:
        roles = theme.variables
        ansi = theme.ansi
        self.colourless = colourless
        self.plain = Style()
        self.bold = Style(bold=True)
        self.muted = _ink(roles["muted"]) + Style(dim=ansi or None)
        self.faint = _ink(roles["faint"])
        self.primary = _ink(theme.primary)
        self.good = _ink(theme.success)
        self.warning = _ink(theme.warning)
        self.bad = _ink(theme.error)
        self.code = _ink(roles["code"])
        self.passage = Style(reverse=True) if ansi else _paper(roles["passage"])
        self.added = self.good + _paper(roles["added"]) + Style(underline=True)
        self.removed = self.bad + _paper(roles["removed"]) + Style(strike=True)
        self.reverse, self.alert = (
            _ink(colour) + Style(reverse=True, bold=True, dim=False)
            if ansi
            else _ink(theme.background) + _paper(colour) + self.bold
            for colour in (theme.primary, theme.warning)
        )
        self._roles = {role: _ink(roles[role]) if role in roles else self.muted for role in Role}

    def role(self, role: Role) -> Style:
        return self._roles[role]

    def status(self, status: Status) -> Style:
        if status.finished:
            return self.good if status in (Status.RESOLVED, Status.ACCEPTED) else self.muted
        return {Status.FLAGGED: self.warning, Status.CONTESTED: self.bad}.get(status, self.primary)

    def priority(self, priority: Priority) -> Style:
        return {Priority.HIGH: self.bad, Priority.MEDIUM: self.plain, Priority.LOW: self.muted}[
            priority
        ]

    def outcome(self, outcome: Outcome) -> Style:
        return {Outcome.CLEAN: self.good, Outcome.UNRESOLVED: self.bad}.get(outcome, self.warning)


def _ink(colour: str | None) -> Style:
    return Style(color=Color.parse(colour or "ansi_default").rich_color)


def _paper(colour: str | None) -> Style:
    return Style(bgcolor=_ink(colour).color)
