"""Works the terminal beyond the screen: its title, bell, notifications and clipboard.

It also lends the terminal to another program, such as the person's editor.
"""

import asyncio
import base64
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

from textual.app import App

from drafthouse_tui.text import one_line, visible

_ESCAPE = "\x1b"
_BELL = "\a"
_END_OF_COMMAND = "\x1b\\"
_SAVE_TITLE = "\x1b[22;0t"
_RESTORE_TITLE = "\x1b[23;0t"
_LONGEST_NOTIFICATION = 200
_CLIPBOARD_SECONDS = 2
# Each program is tried only if its variable is set. macOS has no variable of its own.
_LOCAL_CLIPBOARDS = (
    ("WAYLAND_DISPLAY", ("wl-copy",)),
    ("DISPLAY", ("xclip", "-selection", "clipboard")),
    ("DISPLAY", ("xsel", "--clipboard", "--input")),
    ("HOME", ("pbcopy",)),
)


class Terminal:
    """Sends the escape sequences that Textual has no call for."""

    def __init__(self, app: App[Any]) -> None:
        self.title: str | None = None
        self._app = app
        self._focused = False
        """It is False too in a terminal that never says whether it has the focus."""
        self._has_called = False
        """Whether the person has been called since they were last seen."""
        self._unsent: list[str] | None = None
        """While the terminal is lent, the sequences that wait for its return."""

    def note_focus(self, *, focused: bool) -> None:
        """Remember whether the window has the focus. The person is called only if it has not."""
        self._focused = focused
        self._has_called = False

    def note_presence(self) -> None:
        """Remember that the person has pressed something, and so may be called again."""
        self._has_called = False

    def set_title(self, title: str) -> None:
        """Set the window's title. The first time, the terminal is asked to save its own."""
        if title == self.title:
            return
        sequence = _title_sequence(one_line(title))
        if self.title is None:
            sequence = _SAVE_TITLE + sequence
        self._send(sequence)
        self.title = title

    def restore_title(self) -> None:
        """Give the window back the title that it had before `set_title`."""
        if self.title is not None:
            # Emptied first, for a terminal that keeps no earlier titles.
            self._send(_title_sequence("") + _RESTORE_TITLE)
            self.title = None

    def call_person(self, message: str) -> None:
        """Ring the bell and send a notification, once for each time that the person is away."""
        if self._focused or self._has_called:
            return
        self._has_called = True
        notification = _notification(one_line(message, _LONGEST_NOTIFICATION))
        self._send(_BELL + _through_tmux(notification))

    async def copy(self, text: str) -> None:
        """Put text on the clipboard in every way there may be, since none says if it worked."""
        content = visible(text).encode()
        encoded = base64.b64encode(content).decode()
        self._send(f"{_ESCAPE}]52;c;{encoded}{_BELL}")
        # By default tmux drops that sequence from a program, but will send its own.
        if os.environ.get("TMUX"):
            passed_on = await _pipe(("tmux", "load-buffer", "-w", "-"), content)
            if not passed_on:
                await _pipe(("tmux", "load-buffer", "-"), content)
        if not os.environ.get("SSH_CONNECTION"):
            for variable, command in _LOCAL_CLIPBOARDS:
                if os.environ.get(variable) and await _pipe(command, content):
                    break

    @property
    def is_lent(self) -> bool:
        """Return whether another program has the terminal."""
        return self._unsent is not None

    @contextmanager
    def lent(self) -> Iterator[None]:
        """Leave the terminal to another program for the length of a `with` block.

        The review runs on meanwhile, and nothing of it is drawn. The block must not raise.
        """
        self._unsent = []
        suspension = nullcontext() if self._app.is_headless else self._app.suspend()
        with self._app.batch_update(), suspension:
            yield
        unsent = self._unsent
        self._unsent = None
        self._send("".join(unsent))
        self._app.screen.refresh(layout=True)

    def _send(self, sequence: str) -> None:
        if self._unsent is not None:
            self._unsent.append(sequence)
        elif driver := self._app._driver:  # Textual has no public way to send a sequence.
            driver.write(sequence)


def _command(body: str) -> str:
    """Return an operating system command (OSC), which is a request to the terminal itself."""
    return f"{_ESCAPE}]{body}{_END_OF_COMMAND}"


def _title_sequence(title: str) -> str:
    return _command(f"2;{title}")


def _notification(message: str) -> str:
    """Return a notification in one of three dialects. A terminal that knows two would show both."""
    term = os.environ.get("TERM", "")
    if "KITTY_WINDOW_ID" in os.environ or "kitty" in term:
        return _command(f"99;;DraftHouse: {message}")
    if "VTE_VERSION" in os.environ or term.startswith(("foot", "rxvt")):
        one_field = message.replace(";", ",")
        return _command(f"777;notify;DraftHouse;{one_field}")
    return _command(f"9;DraftHouse: {message}")


def _through_tmux(sequence: str) -> str:
    """Wrap a sequence so that tmux, if it is in between, hands it on to the terminal."""
    if not os.environ.get("TMUX"):
        return sequence
    escaped = sequence.replace(_ESCAPE, _ESCAPE + _ESCAPE)
    return f"{_ESCAPE}Ptmux;{escaped}{_END_OF_COMMAND}"


async def _pipe(command: Sequence[str], content: bytes) -> bool:
    """Run a program with this as its input, and return whether it succeeded."""
    if shutil.which(command[0]) is None:
        return False
    with suppress(OSError):
        process = await asyncio.create_subprocess_exec(
            *command,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.DEVNULL,
        )
        try:
            await asyncio.wait_for(process.communicate(content), _CLIPBOARD_SECONDS)
        except TimeoutError:
            process.kill()
        return process.returncode == 0
    return False
