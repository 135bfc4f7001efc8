"""Keeping outside text inert, and small wording helpers."""

import hashlib
import re

_SURROGATE = re.compile("[\ud800-\udfff]")
_PICTURES = {code: chr(0x2400 + code) for code in range(0x20) if chr(code) not in "\n\t"} | {
    0x7F: "\u2421"
}
# C1 controls, the Unicode line breaks, and the overrides that reorder text on screen.
_NAMED = (*range(0x80, 0xA0), 0x2028, 0x2029, *range(0x202A, 0x202F), *range(0x2066, 0x206A))
_VISIBLE = _PICTURES | {code: f"⟨U+{code:04X}⟩" for code in _NAMED}


def well_formed(text: str) -> str:
    """Replace lone surrogates, which JSON and argv can carry but UTF-8 cannot."""
    return _SURROGATE.sub("\ufffd", text)


def visible(text: str) -> str:
    """Show every control character but newline and tab as a symbol.

    It works per character, so it also covers an escape sequence that is split over stream chunks.
    """
    return well_formed(text).translate(_VISIBLE)


def one_line(text: str, limit: int | None = None) -> str:
    """Visible text on a single line, ending in an ellipsis where it was longer than `limit`."""
    line = " ".join(visible(text).split())
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"


def unix_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, a form feed or U+2028 ends no line."""
    *whole, rest = text.split("\n")
    return [line + "\n" for line in whole] + ([rest] if rest else [])


def fenced(text: str, language: str = "") -> str:
    """A code fence that nothing in `text` can close."""
    longest = max((len(run) for run in re.findall("`{3,}", text)), default=2)
    fence = "`" * (longest + 1)
    body = text.removesuffix("\n")
    return f"{fence}{language}\n{body}\n{fence}"


def quoted(text: str) -> str:
    """A block quote, so that no line of `text` can pass for a marker or a header."""
    return "\n".join(f"> {line}".rstrip() for line in visible(text).split("\n"))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def dollars(amount: float) -> str:
    """A cost too small for cents is not shown as nothing."""
    return f"${amount:,.2f}" if amount == 0 or amount >= 0.01 else f"${max(amount, 0.0001):.4f}"


def short_count(number: int) -> str:
    return f"{number / 1000:.1f}k" if number >= 1000 else str(number)


def sha256(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()
