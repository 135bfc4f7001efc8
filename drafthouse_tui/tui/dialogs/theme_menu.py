"""Lets the person choose a theme, and reloads one of their own whenever its file is saved."""

from pathlib import Path

from drafthouse_tui.errors import InputError
from drafthouse_tui.files.home import config_path
from drafthouse_tui.files.watching import saves_of
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.dialogs.menu import Item, Menu
from drafthouse_tui.tui.themes import own_themes_folder, theme_files

_WORKER_GROUP = "theme"
_HIGHEST_HOTKEY = 9


def choose_theme(app: BaseApp) -> None:
    """Open the menu of themes. The choice is remembered for later runs."""
    if app.colourless:
        app.toast("NO_COLOR is set, so there is only one theme.")
        return

    def use(name: str | None) -> None:
        if name and _try_theme(app, name):
            _remember(app, name)
            watch_theme(app)

    items = []
    for number, name in enumerate(theme_files(), 1):
        detail = "in use" if name == app.theme_name else ""
        hotkey = str(number) if number <= _HIGHEST_HOTKEY else ""
        items.append(Item(name, name, detail=detail, hotkey=hotkey))
    app.push_screen(Menu("Theme", items, selected=app.theme_name), use)


def watch_theme(app: BaseApp) -> None:
    """Watch the file of the theme in use, if it is the person's own, and no other theme's."""
    app.workers.cancel_group(app, _WORKER_GROUP)
    path = theme_files().get(app.theme_name)
    if path and path.parent == own_themes_folder():
        app.run_worker(_reload_on_save(app, path), group=_WORKER_GROUP)


def _remember(app: BaseApp, name: str) -> None:
    try:
        app.preferences.keep_theme(name)
    except OSError as error:
        app.toast(
            f"This theme could not be remembered: {error.strerror}. "
            f'To keep it, put theme = "{name}" at the top of {config_path()}',
            trouble=True,
        )


async def _reload_on_save(app: BaseApp, path: Path) -> None:
    async for _ in saves_of(path):
        if app.theme_name in theme_files():
            _try_theme(app, app.theme_name)


def _try_theme(app: BaseApp, name: str) -> bool:
    """Switch to a theme and return True, or show what is wrong with its file and return False."""
    try:
        app.use_theme(name)
    except InputError as error:
        app.toast(str(error), trouble=True)
        return False
    app.clear_notifications()
    return True
