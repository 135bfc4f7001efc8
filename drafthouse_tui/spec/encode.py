"""Turns new text back into the bytes of a file, saved as that file was."""

import re
from collections import Counter

from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.decode import BYTE_ORDER_MARK, decode_spec
from drafthouse_tui.spec.splices import changed_lines

_LINE_END = re.compile(r"(\r\n|\r|\n)")


def encode_like(data: bytes, text: str, name: str, encoding: str | None = None) -> bytes:
    """Return `text` with the encoding, byte order mark and line ends of the file that held `data`.

    Lines that are the same stay byte for byte. `encoding` is that of `data`, if it is known.
    """
    spec = decode_spec(data, name, encoding)
    raw = data.decode(spec.encoding)
    # Some East Asian encodings have two ways to write one character, and Python writes only one.
    if raw.encode(spec.encoding, errors="replace") != data:
        raise InputError(
            f"{name} has characters that cannot be saved again as {spec.encoding} with the same "
            "bytes. Nothing was written. Save it as UTF-8, and try again."
        )
    mark = BYTE_ORDER_MARK if spec.bom else ""
    result = mark + _with_line_ends_of(raw.removeprefix(mark), text)
    try:
        return result.encode(spec.encoding)
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        line = text.count("\n", 0, text.index(character)) + 1
        raise InputError(
            f"{name} is saved as {spec.encoding}, which cannot hold the new character {character} "
            f"(U+{ord(character):04X}, line {line}). Nothing was written. "
            "Save it as UTF-8, or leave that fix out."
        ) from None


def _with_line_ends_of(old_text: str, new_text: str) -> str:
    """Return the new text, with a final line end only if the old one had one."""
    parts = _LINE_END.split(old_text)
    old_lines = parts[::2]
    old_ends = parts[1::2]
    has_final_end = old_lines[-1] == ""
    new_text = new_text.removesuffix("\n") + "\n" if has_final_end else new_text.rstrip("\n")
    new_lines = new_text.split("\n")
    usual_end = Counter(old_ends).most_common(1)[0][0] if old_ends else "\n"
    # The last line has no end of its own, and needs one if it is the last no longer.
    ends = _ends_for(new_lines, old_lines, [*old_ends, usual_end])
    ends[-1] = ""
    return "".join(line + end for line, end in zip(new_lines, ends, strict=True))


def _ends_for(new_lines: list[str], old_lines: list[str], old_ends: list[str]) -> list[str]:
    """Return an end for each new line: its own, or that of the line that it replaces or follows."""
    ends: list[str] = []
    position = 0
    for old_start, old_stop, new_start, new_stop in changed_lines(old_lines, new_lines):
        ends += old_ends[position:old_start]
        for offset in range(new_stop - new_start):
            model = min(old_start + offset, old_stop - 1)
            ends.append(old_ends[max(0, model)])
        position = old_stop
    return ends + old_ends[position:]
