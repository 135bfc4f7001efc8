"""Handing a point to someone else."""

import shlex
from functools import partial
from itertools import count
from pathlib import Path

from drafthouse_tui.engine.actions import person
from drafthouse_tui.engine.hooks import run_own_command
from drafthouse_tui.errors import InputError
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.desk import Desk
from drafthouse_tui.tui.dialogs.menu import Item, Menu
from drafthouse_tui.tui.render.rows import Caption
from drafthouse_tui.views.handoff import handoff_text, handoff_title


async def offer_handoff(desk: Desk, point_id: str) -> None:
    step = desk.review.steps[-1]
    command = desk.config.handoff
    point = step.state.points[point_id]
    text = handoff_text(point, step.state, await desk.review.document_at(step))
    names = (Path(f"{desk.review.id}-{point_id}{f'-{n}' * (n > 1)}.md") for n in count(1))
    path = next(name for name in names if not name.exists())

    async def note(destination: str, response: str = "") -> None:
        await desk.act(
            partial(person.hand_off, point_id=point_id, destination=destination, response=response)
        )
        waits = " It still waits for a ruling." * (not point.status.finished)
        desk.app.toast(
            f"{point_id} went to {destination}. {one_line(response, 200)}".strip() + waits
        )

    async def run(command_line: str) -> None:
        # A command such as gh finds its project from where it runs.
        folder = next(
            folder
            for folder in (*Path(desk.review.manifest.original.path).parents, Path())
            if folder.is_dir()
        )
        variables = {"DRAFTHOUSE_REVIEW": desk.review.id, "DRAFTHOUSE_POINT": point_id}
        response = await run_own_command(
            command_line, text, {"{title}": handoff_title(point)}, variables, folder
        )
        await note(Path(shlex.split(command_line)[0]).name, response)

    async def send(way: str) -> None:
        if way == "clipboard":
            await desk.app.terminal.copy(text)
            await note("the clipboard")
        elif way == "file":
            _write(path, text)
            await note(str(path))
        elif command:
            desk.start(run(command), "handoff")

    items = [
        Item("clipboard", "The clipboard", hotkey="c"),
        Item("file", "A file here", str(path), "f"),
    ]
    items += [Item("command", "Your command", command, "r")] if command else []
    about = "A brief that stands alone: the question, the passage, and all that was said."
    about += "" if command else " To send it to a command too, set 'handoff' in the config."
    desk.show(Menu(f"Hand off {point_id}", items, [Caption(about), Caption("")]), send)


def _write(path: Path, text: str) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(
            f"Cannot write {path.absolute()}: {error.strerror}. Use the clipboard instead."
        ) from None
