"""The theme files, and the palette that rendering takes from the theme in use."""

import tomllib
from functools import cache
from pathlib import Path

from rich.style import Style
from textual.theme import Theme

from drafthouse_tui.debate.vocabulary import Outcome, Priority, Role, Status

DARK, LIGHT = "drafthouse-dark", "drafthouse-light"


@cache
def bundled_themes() -> dict[str, Theme]:
    here = Path(__file__).parent
    # A wheel carries them inside the package; a checkout keeps them at the top.
    folder = here / "bundled_themes" if (here / "bundled_themes").is_dir() else here.parents[1] / "themes"
    themes = (_theme(path) for path in sorted(folder.glob("*.toml")))
    return {theme.name: theme for theme in themes}


def _theme(path: Path) -> Theme:
    data = tomllib.loads(path.read_text(encoding="utf-8"))
    base, roles = data["base"], data["roles"]
    footer = {
        "footer-background": base["background"],
        "footer-key-foreground": base["primary"],
        "footer-description-foreground": roles["muted"],
    }
    return Theme(name=data["name"], dark=data["dark"], variables=footer | roles, **base)


class Palette:
    def __init__(self, theme: Theme) -> None:
        roles = bundled_themes()[DARK if theme.dark else LIGHT].variables | theme.variables
        self.plain = Style()
        self.bold = Style(bold=True)
        self.muted = Style(color=roles["muted"])
        self.faint = Style(color=roles["faint"])
        self.primary = Style(color=theme.primary)
        self.good = Style(color=theme.success)
        self.warning = Style(color=theme.warning)
        self.bad = Style(color=theme.error)
        self.code = Style(color=roles["code"])
        self.passage = Style(bgcolor=roles["passage"])
        self.reverse = Style(color=theme.background, bgcolor=theme.primary, bold=True)
        self.alert = Style(color=theme.background, bgcolor=theme.warning, bold=True)
        self._roles = {role: Style(color=roles.get(role, roles["muted"])) for role in Role}

    def role(self, role: Role) -> Style:
        return self._roles[role]

    def status(self, status: Status) -> Style:
        if status.finished:
            return self.good if status in (Status.RESOLVED, Status.ACCEPTED) else self.muted
        return {Status.FLAGGED: self.warning, Status.CONTESTED: self.bad}.get(status, self.primary)

    def priority(self, priority: Priority) -> Style:
        return {Priority.HIGH: self.bad, Priority.MEDIUM: self.plain, Priority.LOW: self.muted}[priority]

    def outcome(self, outcome: Outcome) -> Style:
        return {Outcome.CLEAN: self.good, Outcome.UNRESOLVED: self.bad}.get(outcome, self.warning)


@cache
def palette_named(name: str) -> Palette:
    themes = bundled_themes()
    return Palette(themes.get(name) or themes[DARK])
