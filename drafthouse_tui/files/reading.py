"""Reads the person's files, with errors that say what to do.

It imports nothing heavy, because it runs before the first frame.
"""

import re
import stat
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.decode import MAX_SPEC_BYTES, decode_spec

# White space, and the bytes of the byte order marks and of UTF-16's padding.
_BLANK_BYTES = b" \t\r\n\0\xef\xbb\xbf\xff\xfe"
_TOML_ERROR_PLACE = re.compile(r"line (?P<line>\d+), column (?P<column>\d+)")


def read_bytes(path: Path, most: int = MAX_SPEC_BYTES + 1) -> bytes:
    """Return a regular file's bytes, by default up to one more than the largest spec may have."""
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise InputError(f"{path} is a folder. Name a file in it.")
        if not stat.S_ISREG(mode):
            raise InputError(
                f"{path} is a pipe or a device. "
                "Name a file, or pipe the spec to: drafthouse review -"
            )
        with path.open("rb") as file:
            return file.read(most)
    except FileNotFoundError:
        raise no_such_file(path) from None
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Check the path and its permissions."
        ) from None


def no_such_file(path: Path) -> InputError:
    """Return the error for a path that leads nowhere."""
    return InputError(f"There is no file called {path}. Check the path.")


def is_blank(data: bytes) -> bool:
    """Return whether a file has nothing but white space, in whichever encoding."""
    return not data.strip(_BLANK_BYTES)


def read_text(path: Path, encoding: str | None = None) -> str:
    """Return a file's text, decoded as a spec is. A file that is missing or blank is empty."""
    if not path.exists():
        return ""
    data = read_bytes(path)
    if is_blank(data):
        return ""
    return decode_spec(data, str(path), encoding).text


def read_toml(path: Path, encoding: str | None = None) -> dict[str, Any]:
    """Return the table in a TOML file. A file that is missing or blank has an empty one."""
    return parse_toml(read_text(path, encoding), str(path))


def parse_toml(text: str, name: str) -> dict[str, Any]:
    """Return the table in the text of the TOML file that has this name."""
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        advice = _toml_advice(text, str(error))
        raise InputError(f"{name} is not valid TOML: {error}. {advice}") from None


def _toml_advice(text: str, error: str) -> str:
    """Return the likely way out. Text pasted from a page or a chat has faults that hide well."""
    if place := _TOML_ERROR_PLACE.search(error):
        line = text.split("\n")[int(place["line"]) - 1]
        if line.startswith("```"):
            return "Remove the ``` lines."
        column = int(place["column"])
        character = line[column - 1 : column]
        if not character.isascii():
            name = unicodedata.name(character, "character").lower()
            return f"Retype the {name} there as plain ASCII."
    return "Text values need straight double quotes."
