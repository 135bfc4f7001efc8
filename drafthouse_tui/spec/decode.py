"""From the bytes of a file to the text of a spec, or to the reason why it is not one."""

import codecs
import re
import shlex
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

from drafthouse_tui.errors import InputError
from drafthouse_tui.text import unix_newlines

MAX_SPEC_BYTES = 5 * 1024 * 1024

LineEnds = Literal["lf", "crlf", "cr", "mixed"]

# UTF-32 first: its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f]")


@dataclass(frozen=True)
class DecodedSpec:
    text: str
    """With LF line ends, whatever the file had."""
    encoding: str
    bom: bool
    line_ends: LineEnds


def decode_spec(data: bytes, name: str) -> DecodedSpec:
    """`data` needs to hold no more than the first `MAX_SPEC_BYTES + 1` bytes of the file called `name`."""
    _refuse_documents(data, name)
    if len(data) > MAX_SPEC_BYTES:
        raise InputError(
            f"{name} is over the 5 MB limit. A spec is never cut short: split it, or remove embedded images."
        )
    mark, marked = next((pair for pair in _MARKS if data.startswith(pair[0])), (b"", None))
    for encoding in [marked] if marked else _likely_encodings(data):
        try:
            text = data[len(mark) :].decode(encoding)
        except UnicodeDecodeError:
            continue
        if _is_text(text):
            if not text.strip():
                raise InputError(f"{name} is empty. Write the spec first, or name another file.")
            return DecodedSpec(unix_newlines(text), encoding, bool(mark), _line_ends(text))
    raise InputError(
        f"{name} is binary, or text in an encoding that cannot be recognised. Save it as UTF-8 text."
    )


def _refuse_documents(data: bytes, name: str) -> None:
    suffix = PurePath(name).suffix.lower()
    source = shlex.quote(name)
    stem = shlex.quote(PurePath(name).stem)
    if data.startswith(b"%PDF-") or suffix == ".pdf":
        raise InputError(
            f"{name} is a PDF. Convert it to text first: pdftotext -layout {source} {stem}.txt"
        )
    if suffix == ".doc":
        raise InputError(
            f"{name} is an old Word file. Save it as .docx, then: pandoc {stem}.docx -t gfm -o {stem}.md"
        )
    if (
        suffix in (".docx", ".odt", ".rtf")
        or data.startswith(b"{\\rtf")
        or _is_zipped_word_file(data)
    ):
        raise InputError(
            f"{name} is a word-processor file. Convert it to Markdown first: pandoc {source} -t gfm -o {stem}.md"
        )


def _is_zipped_word_file(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04") and b"word/document.xml" in data


def _likely_encodings(data: bytes) -> list[str]:
    # Mostly-Latin UTF-16 with no mark has a NUL in every other byte.
    head = data[:2000]
    for nuls, others, encoding in (
        (head[1::2], head[::2], "utf-16-le"),
        (head[::2], head[1::2], "utf-16-be"),
    ):
        if nuls.count(0) > len(nuls) * 0.7 and 0 not in others:
            return [encoding]
    # Windows-1252 decodes nearly anything, so it is believed only of text that is mostly ASCII.
    mostly_ascii = len(data.decode("ascii", "ignore")) >= len(data) * 0.7
    return ["utf-8", "cp1252"] if mostly_ascii else ["utf-8"]


def _is_text(text: str) -> bool:
    controls = len(_CONTROL.findall(text))
    return "\0" not in text and (controls <= len(text) / 20 or controls <= min(8, len(text) / 4))


def _line_ends(text: str) -> LineEnds:
    crlf = text.count("\r\n")
    counts: dict[LineEnds, int] = {
        "lf": text.count("\n") - crlf,
        "crlf": crlf,
        "cr": text.count("\r") - crlf,
    }
    used = [kind for kind, number in counts.items() if number]
    return "mixed" if len(used) > 1 else used[0] if used else "lf"
