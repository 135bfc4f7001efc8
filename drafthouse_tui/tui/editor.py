"""Finds the person's editor, and opens a file in it at a given line."""

import asyncio
import os
import shlex
import shutil
from pathlib import Path

from drafthouse_tui.errors import InputError
from drafthouse_tui.tui.terminal import Terminal

_FALLBACKS = ("editor", "nano", "vi")
_VS_CODE = ("code", "code-insiders", "codium", "cursor", "windsurf")
_JETBRAINS = ("idea", "pycharm", "webstorm", "goland", "clion")
_TAKES_COLON = ("subl", "zed", "zeditor", "hx", "helix")
_TAKES_LINE_FLAG = (*_JETBRAINS, "kate", "mate")
# These return at once unless they are told to wait.
_NEEDS_WAIT = (*_VS_CODE, *_JETBRAINS, "subl", "zed", "zeditor", "mate")


def editor_command(path: Path, line: int) -> list[str]:
    """Return the command that opens a file at a line, and ends when the person closes it."""
    words = _configured_editor() or _fallback_editor()
    # `Path.expanduser` would raise for an unknown user.
    program = os.path.expanduser(words[0])  # noqa: PTH111
    if not shutil.which(program):
        raise InputError(f"The editor '{program}' was not found. Set $EDITOR.")
    name = Path(program).name.removesuffix(".sh")
    options = words[1:]
    if name in _NEEDS_WAIT and "-w" not in options and "--wait" not in options:
        options.append("--wait")
    return [program, *options, *_place_arguments(name, path, line)]


async def run_editor(command: list[str], terminal: Terminal) -> str | None:
    """Lend the terminal to the editor until it ends, and return what went wrong, if anything."""
    with terminal.lent():
        return await _run(command)


async def _run(command: list[str]) -> str | None:
    try:
        process = await asyncio.create_subprocess_exec(*command)
        code = await process.wait()
    except OSError as error:
        return f"{command[0]} could not start: {error.strerror}."
    return f"{command[0]} exited with code {code}." if code else None


def _configured_editor() -> list[str]:
    """Return the words of $VISUAL or else $EDITOR, which may both be empty."""
    setting = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    try:
        # A path with spaces in it is often set without quotes.
        if setting and Path(setting).is_file():
            return [setting]
        return shlex.split(setting)
    except (ValueError, OSError):
        raise InputError("$EDITOR cannot be read. Check its quotes.") from None


def _fallback_editor() -> list[str]:
    for name in _FALLBACKS:
        if shutil.which(name):
            return [name]
    raise InputError("No editor was found. Set $EDITOR.")


def _place_arguments(editor: str, path: Path, line: int) -> list[str]:
    """Return the file and the line, in the form that this editor takes them."""
    if editor in _VS_CODE:
        return ["--goto", f"{path}:{line}"]
    if editor in _TAKES_COLON:
        return [f"{path}:{line}"]
    if editor in _TAKES_LINE_FLAG:
        return ["--line", str(line), str(path)]
    return [f"+{line}", str(path)]
