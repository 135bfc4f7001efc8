"""What every screen and widget asks of the app: its palette, its keys, and its terminal."""

import asyncio
import os
from collections.abc import Mapping
from typing import ClassVar, cast

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.message_pump import MessagePump

from drafthouse_tui.errors import InputError
from drafthouse_tui.text import visible
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.terminal import Terminal
from drafthouse_tui.tui.themes import DARK, TERMINAL, Palette, load_theme

_MOST_HOPS = 12
SIDE_BY_SIDE_FROM = 120
"""In fewer columns, the panes fold into tabs."""


class BaseApp(App[Exception], inherit_bindings=False):
    TITLE = "DraftHouse"
    # Textual's palette reads markup in what it lists, and knows nothing of `keys`.
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    Toast { width: 60; max-width: 90%; padding: 0 1; border: round $primary; &.-warning { border: round $warning; } }
    ToastRack { margin-bottom: 4; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False, priority=True)]

    def __init__(self, theme: str = DARK) -> None:
        self.colourless = bool(os.environ.get("NO_COLOR"))
        if not self.colourless:
            # By the convention an empty value asks for nothing, but Textual looks only at the name.
            os.environ.pop("NO_COLOR", None)
        # Otherwise Textual would turn colours into greys, which are still colours.
        super().__init__(ansi_color=self.colourless or None)
        self.animation_level = "none"
        self.terminal = Terminal(self)
        self.remapped: Mapping[str, str] = {}
        self.theme_problem: str | None = None
        try:
            self.use_theme(theme)
        except InputError as error:
            self.theme_problem = str(error)
            self.use_theme(DARK if theme != DARK else TERMINAL)

    def use_theme(self, name: str) -> None:
        """It reads the file afresh."""
        theme = load_theme(TERMINAL if self.colourless else name)
        self.theme_name, self.palette = name, Palette(theme, colourless=self.colourless)
        self.register_theme(theme)
        if self.theme == theme.name:
            self.mutate_reactive(App.theme)
        self.theme = theme.name

    def remap(self, keymap: Mapping[str, str]) -> None:
        keys.check_keymap(keymap)
        self.remapped = keys.with_room_made(keymap)
        self.set_keymap(self.remapped)

    def keys_for(self, action: str) -> str:
        return self.remapped.get(action) or keys.BY_ID[action].keys

    def key(self, action: str) -> str:
        """What to tell the person to press."""
        return keys.shown(self.keys_for(action))[0]

    def toast(self, message: str, *, trouble: bool = False) -> None:
        self.clear_notifications()
        seconds = 3 + len(message) / 20
        self.notify(
            visible(message),
            markup=False,
            severity="warning" if trouble else "information",
            timeout=seconds,
        )

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.AppFocus | events.AppBlur):
            self.terminal.note_focus(focused=isinstance(event, events.AppFocus))
        elif isinstance(event, events.Key | events.MouseDown):
            self.terminal.note_presence()
        await super().on_event(event)
        if isinstance(event, events.Key) and self.screen_stack:
            # Keys arrive in bursts over a slow link, and this one may yet open the box that the next is meant for.
            nodes = (self.focused or self.screen).ancestors_with_self[:-1]
            for _ in range(_MOST_HOPS):
                if any(node.message_queue_size for node in nodes):
                    await asyncio.sleep(0)


def app_of(node: MessagePump) -> BaseApp:
    return cast(BaseApp, node.app)
