"""The person's editor."""

import asyncio
import os
import shlex
import shutil
from pathlib import Path

from drafthouse_tui.errors import InputError
from drafthouse_tui.tui.terminal import Terminal

_GOTO = ("code", "code-insiders", "codium", "cursor", "windsurf")
_COLON = ("subl", "zed", "zeditor", "hx", "helix")
_LINE_FLAG = ("idea", "pycharm", "webstorm", "goland", "clion", "kate", "mate")
# These return at once unless they are told to wait.
_NEEDS_WAIT = (
    *_GOTO,
    "subl",
    "zed",
    "zeditor",
    "mate",
    "idea",
    "pycharm",
    "webstorm",
    "goland",
    "clion",
)


def editor_command(path: Path, line: int) -> list[str]:
    setting = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    try:
        words = [setting] if setting and Path(setting).is_file() else shlex.split(setting)
    except (ValueError, OSError):
        raise InputError("$EDITOR cannot be read. Check its quotes.") from None
    words = words or [name for name in ("editor", "nano", "vi") if shutil.which(name)][:1]
    program = os.path.expanduser(words[0]) if words else ""  # noqa: PTH111  (Path raises for an unknown user)
    if not shutil.which(program):
        raise InputError(
            (f"The editor '{program}' was not found." if words else "No editor was found.")
            + " Set $EDITOR."
        )
    name = Path(program).name.removesuffix(".sh")
    command = [program, *words[1:]]
    command += ["--wait"] * (name in _NEEDS_WAIT and not {"-w", "--wait"} & set(words))
    if name in (*_GOTO, *_COLON):
        return [*command, *["--goto"] * (name in _GOTO), f"{path}:{line}"]
    return [*command, *(["--line", str(line)] if name in _LINE_FLAG else [f"+{line}"]), str(path)]


async def run_editor(command: list[str], terminal: Terminal) -> str | None:
    """What went wrong, if anything."""
    with terminal.lent():
        try:
            code = await (await asyncio.create_subprocess_exec(*command)).wait()
        except OSError as error:
            problem: str | None = f"{command[0]} could not start: {error.strerror}."
        else:
            problem = f"{command[0]} exited with code {code}." if code else None
    return problem
