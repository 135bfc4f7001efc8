"""Reads the values of flags, and words the error for one that is not valid."""

import re
from argparse import ArgumentTypeError
from typing import Literal

# Such as 2, 2.50, $2.50 or .5
_DOLLARS = re.compile(r"\$?(\d{1,9}\.?\d*|\.\d+)")
_WHOLE_NUMBER = re.compile(r"[0-9]{1,6}")


def budget(text: str) -> float | Literal[False]:
    """Return an amount of dollars, or False for "none"."""
    if text.lower() == "none":
        return False
    match = _DOLLARS.fullmatch(text)
    if match is None or float(match[1]) == 0:
        raise ArgumentTypeError(
            f"'{text}' is not an amount of dollars above 0, such as 2.50, or 'none'"
        )
    return float(match[1])


def encoding(name: str) -> str:
    """Return the name of a text encoding that Python knows."""
    try:
        # This also refuses a codec that is not for text, such as base64 or idna.
        "a".encode(name, errors="replace")
    except (LookupError, ValueError):
        raise ArgumentTypeError(
            f"'{name}' is not an encoding. Give a name such as utf-8, cp1252, gbk or shift_jis"
        ) from None
    return name


def text_or_none(text: str) -> str | Literal[False]:
    """Return False for "none", because None stands for a flag that was not given."""
    return False if text == "none" else text


def whole_number(text: str) -> int:
    """Return a count, such as that of rounds."""
    if not _WHOLE_NUMBER.fullmatch(text):
        raise ArgumentTypeError(f"'{text}' is not a whole number from 0 to 999999")
    return int(text)
