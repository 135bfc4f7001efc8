"""Hands a point to someone else, as a write-up on the clipboard, in a file, or to a command."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import partial
from pathlib import Path

from drafthouse_tui.debate.state import Point
from drafthouse_tui.engine.hooks import run_own_command
from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.dialogs.menu import Item, Menu
from drafthouse_tui.tui.render.rows import Caption
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.views.handoff import handoff_text, handoff_title

_LONGEST_RESPONSE_SHOWN = 200


class _Destination(StrEnum):
    """Names the places that the menu offers to send a write-up to."""

    CLIPBOARD = auto()
    FILE = auto()
    COMMAND = auto()


@dataclass(frozen=True)
class _WriteUp:
    """Holds what is handed off, and the file that it would be written to."""

    point: Point
    text: str
    path: Path


@dataclass
class HandOffs:
    """Asks where a point should go, sends it there, and puts that on record."""

    app: BaseApp
    session: Session
    jobs: Jobs
    command: str | None
    """The config's `handoff` command."""

    async def offer(self, point_id: str, on_sent: Callable[[], None]) -> None:
        """Open the menu of the places that a point can be sent to. `on_sent` follows a choice."""
        reader = self.session.reader
        step = reader.steps[-1]
        point = step.state.points[point_id]
        text = handoff_text(point, step.state, await reader.document_at(step))
        write_up = _WriteUp(point, text, _unused_path(f"{reader.id}-{point_id}"))
        items = [
            Item(_Destination.CLIPBOARD, "The clipboard", hotkey="c"),
            Item(_Destination.FILE, "A file here", str(write_up.path), hotkey="f"),
        ]
        about = "A write-up that stands alone: the question, the passage, and all that was said."
        if self.command:
            items.append(Item(_Destination.COMMAND, "Your command", self.command, hotkey="r"))
        else:
            about += " To send it to a command too, set 'handoff' in the config."
        menu = Menu(f"Hand off {point_id}", items, [Caption(about), Caption("")])
        self.jobs.show_dialog(menu, partial(self._send, write_up, on_sent))
        await self.jobs.wait_for_dialog()

    async def _send(self, write_up: _WriteUp, on_sent: Callable[[], None], chosen: str) -> None:
        if chosen == _Destination.CLIPBOARD:
            await self.app.terminal.copy(write_up.text)
            await self._note_sent(write_up.point, "the clipboard")
        elif chosen == _Destination.FILE:
            _write_new_file(write_up.path, write_up.text)
            await self._note_sent(write_up.point, str(write_up.path))
        elif self.command:
            self.jobs.start(self._run_command(self.command, write_up), "handoff")
        on_sent()

    async def _run_command(self, command_line: str, write_up: _WriteUp) -> None:
        point = write_up.point
        response = await run_own_command(
            command_line,
            stdin=write_up.text,
            placeholders={"{title}": handoff_title(point)},
            variables={"DRAFTHOUSE_REVIEW": self.session.reader.id, "DRAFTHOUSE_POINT": point.id},
            # A command such as gh finds its project from where it runs.
            folder=_nearest_folder(Path(self.session.manifest.original.path)),
        )
        program = Path(shlex.split(command_line)[0]).name
        await self._note_sent(point, program, response)

    async def _note_sent(self, point: Point, destination: str, response: str = "") -> None:
        await self.session.hand_off(point.id, destination, response)
        said = one_line(response, _LONGEST_RESPONSE_SHOWN)
        message = f"{point.id} went to {destination}. {said}".strip()
        if not point.status.finished:
            message += " It still waits for a ruling."
        self.app.toast(message)


def _unused_path(stem: str) -> Path:
    path = Path(f"{stem}.md")
    number = 1
    while path.exists():
        number += 1
        path = Path(f"{stem}-{number}.md")
    return path


def _nearest_folder(file: Path) -> Path:
    """Return the nearest folder above a file that still exists, or else the current one."""
    return next((folder for folder in file.parents if folder.is_dir()), Path())


def _write_new_file(path: Path, text: str) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(
            f"Cannot write {path.absolute()}: {error.strerror}. Use the clipboard instead."
        ) from None
