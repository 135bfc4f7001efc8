"""Turns a text into the bytes that different editors and systems would save."""

from itertools import cycle


def with_mixed_line_ends(text):
    """Encode a text with CRLF after two lines in three, and LF after the other."""
    ends = cycle(["\r\n", "\n", "\r\n"])
    return "".join(line + next(ends) for line in text.splitlines()).encode()


SAVED_AS = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "cp1252": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed": with_mixed_line_ends,
    "no final newline": lambda text: text.rstrip("\n").encode(),
}
