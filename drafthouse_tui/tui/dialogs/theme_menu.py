"""Choosing a theme, and reloading the person's own when its file is saved."""

from pathlib import Path

from drafthouse_tui.errors import InputError
from drafthouse_tui.files.home import config_path
from drafthouse_tui.files.watching import saves_of
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.dialogs.menu import Item, Menu
from drafthouse_tui.tui.themes import own_themes_folder, theme_files


def choose_theme(app: BaseApp) -> None:
    def use(name: str | None) -> None:
        if name and _try(app, name):
            app.toast(f'To keep it, put theme = "{name}" at the top of {config_path()}')
            watch_theme(app)

    if app.colourless:
        app.toast("NO_COLOR is set, so there is only one theme.")
        return
    items = [
        Item(name, name, "in use" * (name == app.theme_name), str(n) * (n < 10))
        for n, name in enumerate(theme_files(), 1)
    ]
    app.push_screen(Menu("Theme", items, selected=app.theme_name), use)


def watch_theme(app: BaseApp) -> None:
    """Only while one of the person's own is in use."""
    app.workers.cancel_group(app, "theme")
    if (path := theme_files().get(app.theme_name)) and path.parent == own_themes_folder():
        app.run_worker(_reload_on_save(app, path), group="theme")


async def _reload_on_save(app: BaseApp, path: Path) -> None:
    async for _ in saves_of(path):
        if app.theme_name in theme_files():
            _try(app, app.theme_name)


def _try(app: BaseApp, name: str) -> bool:
    try:
        app.use_theme(name)
    except InputError as error:
        app.toast(str(error), trouble=True)
        return False
    app.clear_notifications()
    return True
