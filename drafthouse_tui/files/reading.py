"""Reading and writing the person's files. It imports nothing heavy, because it runs before the first frame."""

import re
import stat
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.decode import MAX_SPEC_BYTES, decode_spec


def read_bytes(path: Path) -> bytes:
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise InputError(f"{path} is a folder. Name the one file in it that you want reviewed.")
        if not stat.S_ISREG(mode):
            raise InputError(
                f"{path} is a pipe or a device. Name a file, or pipe the spec to: drafthouse review -"
            )
        with path.open("rb") as file:
            return file.read(MAX_SPEC_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"There is no file called {path}. Check the path.") from None
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Check the path and its permissions."
        ) from None


def read_text(path: Path) -> str:
    """A file that is missing or blank is empty."""
    data = read_bytes(path) if path.exists() else b""
    return decode_spec(data, str(path)).text if data.strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe") else ""


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. {_toml_advice(text, str(error))}"
        ) from None


def _toml_advice(text: str, error: str) -> str:
    """Text that was pasted from a page or a chat brings characters that are hard to see."""
    if place := re.search(r"line (\d+), column (\d+)", error):
        line = text.split("\n")[int(place[1]) - 1]
        column = int(place[2])
        if line.startswith("```"):
            return "Remove the ``` lines."
        if not (character := line[column - 1 : column]).isascii():
            name = unicodedata.name(character, "character").lower()
            return f"Retype the {name} there as plain ASCII."
    return "Text values need straight double quotes."


def write_private(path: Path, text: str) -> None:
    """Whole or not at all, and readable only by its owner."""
    temporary = path.with_name(f".{path.name}.new")
    temporary.touch(mode=0o600)
    temporary.write_text(text, encoding="utf-8", errors="replace")
    temporary.replace(path)
