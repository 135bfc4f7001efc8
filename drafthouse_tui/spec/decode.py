"""Turns the bytes of a file into the text of a spec, or says why they are not one."""

import codecs
import re
import shlex
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

from drafthouse_tui.errors import InputError
from drafthouse_tui.text import unix_newlines

MAX_SPEC_BYTES = 5 * 1024 * 1024
BYTE_ORDER_MARK = "\ufeff"

LineEnds = Literal["lf", "crlf", "cr", "mixed"]

_UNICODE = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
)
_WAY_OUT = "Save it as UTF-8 text, or start its review with --encoding NAME."
# chardet takes a title that starts with "BM" for a bitmap, and pasted terminal output for binary.
_MISLEADING_BYTES = re.compile(rb"\A[0-9A-Za-z]|[\x01-\x08\x0e-\x1f]")
# The first two turn up by chance in ASCII, and one "½" is enough for chardet to prefer the third to
# Windows-1252. All can still be named with --encoding.
_NEVER_GUESSED = ("utf-7", "hz", "iso8859-15")
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f]")


@dataclass(frozen=True)
class DecodedSpec:
    """Holds the text of a file, and what is needed to save it again in the same way."""

    text: str
    """The text, with LF line ends whatever the file had."""
    encoding: str
    """The name of a Python codec that neither drops nor adds a byte order mark."""
    bom: bool
    line_ends: LineEnds


def decode_spec(
    data: bytes, name: str, encoding: str | None = None, *, earlier_encoding: str | None = None
) -> DecodedSpec:
    """Return the text of the file called `name`, or raise `InputError` if it cannot be a spec.

    The encoding is detected unless it is given. A file that was once read in `earlier_encoding` is
    taken to be in that still, or in Unicode, so that an edit cannot change how the rest is read.
    `data` needs to hold no more than the first `MAX_SPEC_BYTES + 1` bytes.
    """
    _refuse_documents(data, name)
    if len(data) > MAX_SPEC_BYTES:
        raise InputError(
            f"{name} is over the 5 MB limit. A spec is never cut short: "
            "split it, or remove embedded images."
        )
    codec = _exact_codec(encoding or _detect_encoding(data, name, earlier_encoding), data)
    try:
        raw = data.decode(codec)
    except UnicodeError:
        raise InputError(f"{name} is not valid {codec} text. {_WAY_OUT}") from None
    if not _is_prose(raw):
        raise _not_text(name)
    text = raw.removeprefix(BYTE_ORDER_MARK)
    if not text.strip():
        raise InputError(f"{name} is empty. Write the spec first, or name another file.")
    # Plain ASCII counts as UTF-8, so that a fix may bring in any character.
    if encoding is None and data.isascii() and not is_unicode(codec):
        codec = "utf-8"
    return DecodedSpec(unix_newlines(text), codec, bom=text != raw, line_ends=_line_ends(text))


def is_unicode(encoding: str) -> bool:
    """Tell whether an encoding can hold every character. Only the others are ever a guess."""
    return encoding in _UNICODE


def _detect_encoding(data: bytes, name: str, earlier_encoding: str | None) -> str:
    # Imported here, because commands that read no file of the person's should not pay for it.
    import chardet

    result = chardet.detect(
        _MISLEADING_BYTES.sub(b" ", data),
        max_bytes=MAX_SPEC_BYTES,
        # With so little to go on as one "§" or "…", it would also suggest DOS code pages.
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO,
        exclude_encodings=_NEVER_GUESSED,
        prefer_superset=True,
        compat_names=False,
    )
    detected = result["encoding"]
    if detected is None:
        raise _not_text(name)
    if earlier_encoding and not is_unicode(earlier_encoding) and not is_unicode(detected):
        return earlier_encoding
    return detected


def _exact_codec(encoding: str, data: bytes) -> str:
    """Return the codec that keeps a byte order mark as a character, so that it is saved again."""
    codec = codecs.lookup(encoding).name
    if codec == "utf-8-sig":
        return "utf-8"
    if codec in ("utf-16", "utf-32"):
        is_big_endian = data.startswith(BYTE_ORDER_MARK.encode(f"{codec}-be"))
        return f"{codec}-be" if is_big_endian else f"{codec}-le"
    return codec


def _is_prose(text: str) -> bool:
    """Tell whether a text has few enough control characters to be a document."""
    most_controls = max(len(text) / 20, min(8, len(text) / 4))
    return "\0" not in text and len(_CONTROL.findall(text)) <= most_controls


def _not_text(name: str) -> InputError:
    return InputError(
        f"{name} is binary, or text in an encoding that cannot be recognised. {_WAY_OUT}"
    )


def _refuse_documents(data: bytes, name: str) -> None:
    """Raise `InputError` for a PDF or a word-processor file, with the command that converts it."""
    suffix = PurePath(name).suffix.lower()
    source = shlex.quote(name)
    stem = shlex.quote(PurePath(name).stem)
    if data.startswith(b"%PDF-") or suffix == ".pdf":
        raise InputError(
            f"{name} is a PDF. Convert it to text first: pdftotext -layout {source} {stem}.txt"
        )
    if suffix == ".doc":
        raise InputError(
            f"{name} is an old Word file. Save it as .docx, then: "
            f"pandoc {stem}.docx -t gfm -o {stem}.md"
        )
    is_zipped_word_file = data.startswith(b"PK\x03\x04") and b"word/document.xml" in data
    if suffix in (".docx", ".odt", ".rtf") or data.startswith(b"{\\rtf") or is_zipped_word_file:
        raise InputError(
            f"{name} is a word-processor file. Convert it to Markdown first: "
            f"pandoc {source} -t gfm -o {stem}.md"
        )


def _line_ends(text: str) -> LineEnds:
    crlf = text.count("\r\n")
    counts: dict[LineEnds, int] = {
        "lf": text.count("\n") - crlf,
        "crlf": crlf,
        "cr": text.count("\r") - crlf,
    }
    used = [kind for kind, number in counts.items() if number]
    if len(used) > 1:
        return "mixed"
    return used[0] if used else "lf"
