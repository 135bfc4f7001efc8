"""Reads the CLIs' own settings files, as people save them. One that is absent is empty."""

import json
import os
import re
from itertools import takewhile
from pathlib import Path
from string import Template

from drafthouse_tui.agents.clis.routes.route import Json
from drafthouse_tui.errors import InputError

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_ASSIGNMENT = re.compile(
    r"""^[ \t]* (?:export[ \t]+)? (?P<name>\w+) [ \t]* (?:=|:[ \t]) [ \t]*
        (?: "(?P<double>[^"]*)" | '(?P<single>[^']*)' | `(?P<back>[^`]*)` | (?P<bare>[^\#\n]*) )""",
    re.MULTILINE | re.VERBOSE,
)


def shown(path: Path) -> str:
    """Return a path as a person would type it, with ~ for their home."""
    if path.is_relative_to(Path.home()):
        return str("~" / path.relative_to(Path.home()))
    return str(path)


def unreadable(path: Path, cause: object) -> InputError:
    """Return the error for settings that may hold a route, but cannot be understood."""
    return InputError(
        f"The settings in {shown(path)} cannot be read ({cause}), so it is not known where the "
        "spec would go. Mend that file."
    )


def _read_text(path: Path) -> str:
    try:
        # A link to a device, such as /dev/zero, may have no end.
        text = "" if path.is_char_device() else path.read_text(encoding="utf-8-sig")
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return ""
    except OSError as error:
        raise unreadable(path, error.strerror) from None
    except UnicodeDecodeError:
        raise unreadable(path, "it is not saved as UTF-8") from None
    if "\0" in text:
        raise unreadable(path, "it is not saved as UTF-8")
    return text


def read_json(path: Path) -> Json:
    """Return the object in a JSON file, which may have comments."""
    text = _STRING_OR_COMMENT.sub(_without_comment, _read_text(path))
    try:
        settings = json.loads(text) if text.strip() else {}
    except json.JSONDecodeError as error:
        raise unreadable(path, f"line {error.lineno}: {error.msg}") from None
    if not isinstance(settings, dict):
        raise unreadable(path, "it holds no JSON object")
    return settings


def _without_comment(found: re.Match[str]) -> str:
    """Keep a string, but of a comment only the line ends, so that an error names the right line."""
    return found[1] or "\n" * found[0].count("\n")


def read_toml(path: Path) -> Json:
    """Return the table in a TOML file, which may be in TOML 1.1 as Codex's can."""
    import tomli

    try:
        return tomli.loads(_read_text(path))
    except tomli.TOMLDecodeError as error:
        raise unreadable(path, error) from None


def read_dotenv(path: Path, *, expands: bool = False) -> dict[str, str]:
    """Return the variables in a `.env` file. Where it `expands`, a value may name others."""
    variables: dict[str, str] = {}
    for found in _ASSIGNMENT.finditer(_read_text(path)):
        value = found["double"] or found["single"] or found["back"] or _bare_value(found)
        if expands and not found["single"]:
            value = Template(value).safe_substitute({**variables, **os.environ})
        variables[found["name"]] = value
    return variables


def _bare_value(assignment: re.Match[str]) -> str:
    return (assignment["bare"] or "").strip()


def table_in(settings: Json, path: Path, *keys: str) -> Json:
    """Return the table under these keys in a file's settings. One that is absent is empty."""
    for key in keys:
        if settings.get(key) is None:
            return {}
        settings = settings[key]
        if not isinstance(settings, dict):
            raise unreadable(path, f"{key} must hold names and their values")
    return settings


def project_folders() -> list[Path]:
    """Return the folders that a CLI started here would call its project, the nearest first.

    They go up to the top of the git repository, if there is one. The home folder has the person's
    own settings, and is never one of them.
    """
    here = Path.cwd()
    home = Path.home().resolve()
    folders = list(takewhile(lambda folder: folder != home, (here, *here.parents)))
    for depth, folder in enumerate(folders):
        if (folder / ".git").exists():
            return folders[: depth + 1]
    return folders[:1]
