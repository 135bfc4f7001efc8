"""The terminal beyond the screen: its title, bell, notifications and clipboard, and lending it to an editor."""

import asyncio
import base64
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

from textual.app import App

from drafthouse_tui.text import one_line, visible

_SAVE_TITLE = "\x1b[22;0t"
_RESTORE_TITLE = "\x1b[23;0t"
_LOCAL_CLIPBOARDS = (
    ("WAYLAND_DISPLAY", ("wl-copy",)),
    ("DISPLAY", ("xclip", "-selection", "clipboard")),
    ("DISPLAY", ("xsel", "--clipboard", "--input")),
    ("HOME", ("pbcopy",)),
)


class Terminal:
    def __init__(self, app: App[Any]) -> None:
        self.title: str | None = None
        self._app = app
        self._focused = False
        """False too in a terminal that never says."""
        self._called = False
        self._held: list[str] | None = None

    def note_focus(self, *, focused: bool) -> None:
        self._focused = focused
        self._called = False

    def note_presence(self) -> None:
        self._called = False

    def set_title(self, title: str) -> None:
        if title != self.title:
            self._send(_SAVE_TITLE * (self.title is None) + f"\x1b]2;{one_line(title)}\x1b\\")
            self.title = title

    def restore_title(self) -> None:
        if self.title is not None:
            # Emptied first, for a terminal that keeps no earlier titles.
            self._send(f"\x1b]2;\x1b\\{_RESTORE_TITLE}")
            self.title = None

    def call_person(self, message: str) -> None:
        """Once for each time that they are away."""
        if self._focused or self._called:
            return
        self._called = True
        self._send("\a" + _past_tmux(_notification(one_line(message, 200))))

    async def copy(self, text: str) -> None:
        """By every way there may be, since none can say whether it worked."""
        data = visible(text).encode()
        self._send(f"\x1b]52;c;{base64.b64encode(data).decode()}\a")
        # By default tmux drops that sequence from a program, but will send its own.
        if os.environ.get("TMUX") and not await _pipe(("tmux", "load-buffer", "-w", "-"), data):
            await _pipe(("tmux", "load-buffer", "-"), data)
        if not os.environ.get("SSH_CONNECTION"):
            for variable, command in _LOCAL_CLIPBOARDS:
                if os.environ.get(variable) and await _pipe(command, data):
                    break

    @property
    def is_lent(self) -> bool:
        return self._held is not None

    @contextmanager
    def lent(self) -> Iterator[None]:
        """The review runs on meanwhile, and nothing of it is drawn. The body must not raise."""
        self._held = []
        with (
            self._app.batch_update(),
            nullcontext() if self._app.is_headless else self._app.suspend(),
        ):
            yield
        held = self._held
        self._held = None
        self._send("".join(held))
        self._app.screen.refresh(layout=True)

    def _send(self, sequence: str) -> None:
        if self._held is not None:
            self._held.append(sequence)
        elif driver := self._app._driver:  # Textual has no public way to send a sequence.
            driver.write(sequence)


def _notification(message: str) -> str:
    """There are three dialects, and a terminal that knows two would show it twice."""
    if "KITTY_WINDOW_ID" in os.environ or "kitty" in os.environ.get("TERM", ""):
        return f"\x1b]99;;DraftHouse: {message}\x1b\\"
    if "VTE_VERSION" in os.environ or os.environ.get("TERM", "").startswith(("foot", "rxvt")):
        return f"\x1b]777;notify;DraftHouse;{message.replace(';', ',')}\x1b\\"
    return f"\x1b]9;DraftHouse: {message}\x1b\\"


def _past_tmux(sequence: str) -> str:
    doubled = sequence.replace("\x1b", "\x1b\x1b")
    return f"\x1bPtmux;{doubled}\x1b\\" if os.environ.get("TMUX") else sequence


async def _pipe(command: Sequence[str], data: bytes) -> bool:
    if shutil.which(command[0]) is None:
        return False
    with suppress(OSError):
        nowhere = asyncio.subprocess.DEVNULL
        process = await asyncio.create_subprocess_exec(
            *command, stdin=asyncio.subprocess.PIPE, stdout=nowhere, stderr=nowhere
        )
        try:
            await asyncio.wait_for(process.communicate(data), 2)
        except TimeoutError:
            process.kill()
        return process.returncode == 0
    return False
