"""Holds what the tests of several documents and of an author's drafts share."""

import sys
from contextlib import asynccontextmanager

from tests.support.screen import new_record, on_screen, script


@asynccontextmanager
async def reviewed(design, agent, size=(180, 50), settings=None, **replies):
    """Show a review of a file or a folder that has stopped after these replies."""
    agent.says(**replies)
    async with on_screen(new_record(design, agent.name, **settings or {}), size=size) as driver:
        await driver.stopped()
        yield driver


def title(driver):
    """Return the Spec pane's top border."""
    region = driver.panes.spec.region
    return driver.text().split("\n")[region.y][region.x : region.right]


def selected_text(driver):
    start, end = driver.panes.spec.cursor
    return driver.panes.spec.document.text[start:end]


def shows_a_name_line(driver):
    """Say whether any of the raw line that names a document is on screen."""
    return "␜" in driver.text() or "document:" in driver.text()


def use_editor(tmp_path, monkeypatch, old, new, code=0):
    """Set EDITOR to a program that replaces some words. Return the file that gets its arguments."""
    program = tmp_path / "edit.py"
    arguments = tmp_path / "arguments"
    program.write_text(
        "import pathlib, sys\n"
        f"pathlib.Path({str(arguments)!r}).write_text(' '.join(sys.argv[1:]))\n"
        "path = pathlib.Path(sys.argv[-1])\n"
        f"path.write_text(path.read_text().replace({old!r}, {new!r}))\n"
    )
    editor = script(tmp_path / "editor", f'{sys.executable} -S {program} "$@"\nexit {code}')
    monkeypatch.setenv("EDITOR", str(editor))
    return arguments
