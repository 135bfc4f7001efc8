"""Holds what every screen and widget asks of the app: its palette, its keys and its terminal."""

import asyncio
import os
from collections.abc import Mapping
from contextlib import suppress
from typing import ClassVar, cast

from textual import events
from textual.app import App
from textual.binding import BindingType
from textual.errors import NoWidget
from textual.message_pump import MessagePump
from textual.widget import Widget

from drafthouse_tui.errors import InputError
from drafthouse_tui.files.preferences import Preferences
from drafthouse_tui.text import visible
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.terminal import Terminal
from drafthouse_tui.tui.themes import DARK, TERMINAL, Palette, load_theme, theme_files
from drafthouse_tui.tui.type_ahead import TypeAhead

_MOST_HOPS = 12
"""How many turns of the event loop a key is given to reach whatever handles it."""
_LEAST_TOAST_SECONDS = 3
_CHARACTERS_READ_A_SECOND = 20


class BaseApp(App[Exception], inherit_bindings=False):
    """Provides the theme, the keymap, toasts and the terminal. It knows nothing of reviews."""

    TITLE = "DraftHouse"
    # Textual's palette reads markup in what it lists, and knows nothing of `keys`.
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    Toast {
        width: 60; max-width: 90%; padding: 0 1; border: round $primary;
        &.-warning { border: round $warning; }
    }
    ToastRack { margin-bottom: 4; }
    """
    BINDINGS: ClassVar[list[BindingType]] = keys.fixed_bindings(keys.FIXED_ANYWHERE, at_once=True)

    def __init__(self, configured_theme: object = None) -> None:
        self.colourless = bool(os.environ.get("NO_COLOR"))
        if not self.colourless:
            # By convention an empty value asks for nothing, but Textual looks only at the name.
            os.environ.pop("NO_COLOR", None)
        # Otherwise Textual would turn colours into greys, which are still colours.
        super().__init__(ansi_color=self.colourless or None)
        self.animation_level = "none"
        self.terminal = Terminal(self)
        self.remapped: Mapping[str, str] = {}
        self.type_ahead: TypeAhead | None = None
        """While this is set, it decides which keys must wait for `release_keys`."""
        self.preferences = Preferences()
        self.theme_problem: str | None = None
        theme = self._first_theme(configured_theme)
        try:
            self.use_theme(theme)
        except InputError as error:
            self.theme_problem = str(error)
            self.use_theme(DARK if theme != DARK else TERMINAL)

    def _first_theme(self, configured: object) -> str:
        """Return the theme that was chosen last, if it is still there, or else the config's."""
        chosen = self.preferences.theme(configured)
        if chosen and chosen in theme_files():
            return chosen
        return DARK if configured is None else str(configured)

    def use_theme(self, name: str) -> None:
        """Read a theme's file afresh and switch to it. A faulty one raises `InputError`."""
        theme = load_theme(TERMINAL if self.colourless else name)
        self.theme_name = name
        self.palette = Palette(theme, colourless=self.colourless)
        self.register_theme(theme)
        if self.theme == theme.name:
            # The name is the same, so Textual would not see that the colours have changed.
            self.mutate_reactive(App.theme)
        self.theme = theme.name

    def remap(self, keymap: Mapping[str, str]) -> None:
        """Check the config's `[keys]` table, and bind its keys in place of the defaults."""
        keys.check_keymap(keymap)
        self.remapped = keys.with_room_made(keymap)
        self.set_keymap(self.remapped)

    def keys_for(self, action: keys.Action) -> str:
        """Return all the keys of an action, with commas between, after any remapping."""
        return self.remapped.get(action) or action.keys

    def key(self, action: keys.Action) -> str:
        """Return the key to tell the person to press for an action."""
        return keys.shown(self.keys_for(action))[0]

    def toast(self, message: str, *, trouble: bool = False) -> None:
        """Show a message in place of any earlier one, for long enough to read it."""
        self.clear_notifications()
        seconds = _LEAST_TOAST_SECONDS + len(message) / _CHARACTERS_READ_A_SECOND
        self.notify(
            visible(message),
            markup=False,
            severity="warning" if trouble else "information",
            timeout=seconds,
        )

    def release_keys(self) -> None:
        """Hand the keys that were typed ahead to the screen on show, before any later ones."""
        self.call_later(self._replay_held_keys)

    def drop_held_keys(self) -> None:
        """Forget the keys that were typed ahead, and hold back no more."""
        self.type_ahead = None

    def _holds_back(self, event: events.Event) -> bool:
        if self.type_ahead is None or not isinstance(event, events.Key | events.Paste):
            return False
        return self.type_ahead.hold(event)

    async def _replay_held_keys(self) -> None:
        held = self.type_ahead.held if self.type_ahead else []
        self.type_ahead = None
        for event in held:
            await self.on_event(event)

    async def on_event(self, event: events.Event) -> None:
        """Note whether the person is there, and let each key or press take effect in its turn."""
        if isinstance(event, events.AppFocus | events.AppBlur):
            self.terminal.note_focus(focused=isinstance(event, events.AppFocus))
        elif isinstance(event, events.Key | events.MouseDown):
            self.terminal.note_presence()
        if self._holds_back(event):
            return
        is_new_press = isinstance(event, events.MouseDown) and not event.is_forwarded
        await super().on_event(event)
        if isinstance(event, events.Key) and self.screen_stack:
            # Keys arrive in bursts over a slow link, and this one may yet open the box that the
            # next is meant for.
            await _let_catch_up(self.focused or self.screen)
        elif is_new_press:
            # Likewise, this press may yet capture the moves that follow it.
            with suppress(NoWidget):
                pressed, _ = self.get_widget_at(*self.mouse_position)
                await _let_catch_up(pressed)


async def _let_catch_up(widget: Widget) -> None:
    """Give a widget, and those that hold it, the time to handle what was just sent to it."""
    nodes = widget.ancestors_with_self[:-1]
    for _ in range(_MOST_HOPS):
        if any(node.message_queue_size for node in nodes):
            await asyncio.sleep(0)


def app_of(node: MessagePump) -> BaseApp:
    """Return the app of a screen or a widget, with the type that Textual does not know."""
    return cast(BaseApp, node.app)
