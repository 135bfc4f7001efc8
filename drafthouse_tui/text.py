"""Makes text from outside safe to show and to store, and words counts and amounts."""

import hashlib
import re
from unicodedata import east_asian_width

_ABBREVIATIONS = ("e.g", "i.e", "vs", "cf", "approx", "incl", "fig", "sec", "u.s")
_NOT_AFTER_AN_ABBREVIATION = "".join(rf"(?<!\b(?i:{re.escape(word)})\.)" for word in _ABBREVIATIONS)
AFTER_A_SENTENCE = rf"(?<=[.?!]){_NOT_AFTER_AN_ABBREVIATION}"
"""The part of a pattern that matches just after a mark that may end a sentence."""

_SURROGATE = re.compile("[\ud800-\udfff]")
_BACKTICK_RUN = re.compile("`{3,}")
_SHORTEST_FENCE = 3
_ONE_CENT = 0.01
_SMALLEST_COST_SHOWN = 0.0001
_THOUSAND = 1000

# Unicode has a picture for each C0 control, in the same order from this code point on.
_FIRST_PICTURE = 0x2400
_C0_CONTROLS = [code for code in range(0x20) if chr(code) not in "\n\t"]
_DELETE = 0x7F
# These have no picture, so they are shown by number.
_C1_CONTROLS = range(0x80, 0xA0)
_LINE_BREAKS = (0x2028, 0x2029)
_DIRECTION_OVERRIDES = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_SYMBOLS = {
    **{code: chr(_FIRST_PICTURE + code) for code in _C0_CONTROLS},
    _DELETE: "\N{SYMBOL FOR DELETE}",
    **{code: f"⟨U+{code:04X}⟩" for code in (*_C1_CONTROLS, *_LINE_BREAKS, *_DIRECTION_OVERRIDES)},
}


def well_formed(text: str) -> str:
    """Replace lone surrogates, which JSON and argv can carry but UTF-8 cannot."""
    return _SURROGATE.sub("\ufffd", text)


def visible(text: str) -> str:
    """Show every control character but newline and tab as a symbol.

    It works per character, so it also covers an escape sequence that is split over stream chunks.
    """
    return well_formed(text).translate(_SYMBOLS)


def one_line(text: str, limit: int | None = None) -> str:
    """Return visible text on a single line, ending in an ellipsis if it is longer than `limit`."""
    line = " ".join(visible(text).split())
    if limit is None or len(line) <= limit:
        return line
    return line[: limit - 1].rstrip() + "…"


def columns_of(text: str) -> int:
    """Return how many columns a line takes in an editor, where a Chinese character takes two."""
    return len(text) + sum(1 for character in text if east_asian_width(character) in "WF")


def unix_newlines(text: str) -> str:
    """Turn Windows and old Mac line ends into plain newlines."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def split_lines(text: str) -> list[str]:
    """Return the lines with their ends. Unlike `str.splitlines`, only a newline ends a line."""
    *ended, rest = text.split("\n")
    lines = [line + "\n" for line in ended]
    if rest:
        lines.append(rest)
    return lines


def filled_lines(text: str) -> list[str]:
    """Return the lines that are not blank, each without the spaces that end it."""
    return [line.rstrip() for line in text.split("\n") if line.strip()]


def fenced(text: str, language: str = "") -> str:
    """Wrap `text` in a code fence that nothing in it can close."""
    lengths = [len(run) + 1 for run in _BACKTICK_RUN.findall(text)]
    fence = "`" * max(lengths, default=_SHORTEST_FENCE)
    body = text.removesuffix("\n")
    return f"{fence}{language}\n{body}\n{fence}"


def quoted(text: str) -> str:
    """Return `text` as a block quote, so that no line of it can pass for a marker or a header."""
    lines = visible(text).split("\n")
    return "\n".join(f"> {line}".rstrip() for line in lines)


def count(number: int, noun: str) -> str:
    """Return a number with its noun, as in "1 point" and "1,200 points"."""
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"


def dollars(amount: float) -> str:
    """Return a cost in dollars and cents. One below a cent gets more digits, so it is never $0."""
    if amount == 0 or amount >= _ONE_CENT:
        return f"${amount:,.2f}"
    shown = max(amount, _SMALLEST_COST_SHOWN)
    return f"${shown:.4f}"


def short_count(number: int) -> str:
    """Return a number in few characters, as in "950" and "12.3k"."""
    if number < _THOUSAND:
        return str(number)
    thousands = number / _THOUSAND
    return f"{thousands:.1f}k"


def sha256(content: str | bytes) -> str:
    """Return the SHA-256 of the content in hex. Text is hashed as UTF-8."""
    data = content.encode() if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()
