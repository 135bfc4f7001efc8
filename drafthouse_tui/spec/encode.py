"""From new text back to the bytes of a file, saved as that file was."""

import re
from collections import Counter

from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.decode import decode_spec
from drafthouse_tui.spec.splices import changed_lines


def encode_like(data: bytes, text: str, name: str) -> bytes:
    """Lines that are the same stay byte for byte. A new line ends as the one that it replaces, or follows, did."""
    spec = decode_spec(data, name)
    raw = data.decode(spec.encoding)
    parts = re.split(r"(\r\n|\r|\n)", raw[spec.bom :])
    old = parts[::2]
    ends = [*parts[1::2], ""]
    usual = Counter(ends[:-1]).most_common(1)[0][0] if ends[:-1] else "\n"
    new = (text.removesuffix("\n") + "\n" if old[-1] == "" else text.rstrip("\n")).split("\n")
    new_ends: list[str] = []
    at = 0
    for start, stop, first, last in changed_lines(old, new):
        new_ends += ends[at:start] + [
            ends[max(0, min(start + n, stop - 1))] for n in range(last - first)
        ]
        at = stop
    *middle, _ = new_ends + ends[at:]
    result = (
        "".join(line + (end or usual) for line, end in zip(new[:-1], middle, strict=True)) + new[-1]
    )
    try:
        return (raw[: spec.bom] + result).encode(spec.encoding)
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        line = text.count("\n", 0, text.index(character)) + 1
        raise InputError(
            f"{name} is saved as {spec.encoding}, which cannot hold the new character {character} "
            f"(U+{ord(character):04X}, line {line}). Nothing was written. Save it as UTF-8, or leave that fix out."
        ) from None
