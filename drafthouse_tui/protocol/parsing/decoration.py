"""Strips the emphasis, bullets, numbering and emoji that agents put around what they mean."""

import re

EMOJI = "\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\ufe0f\u200d\U0001f000-\U0001faff"
"""The ranges of emoji and pictographs, for use inside a character class."""
LEAD_IN = rf"(?:[\s#*_+•–—{EMOJI}-]|\(?\d{{1,3}}[.)](?!\d))*+"
"""Heading marks, bullets, numbering, emphasis and emoji at the start of a line."""

_LEAD_IN = re.compile(LEAD_IN)
_BULLET = re.compile(r"^\s*[-*+•]\s+")
_WRAPPED = re.compile(r"^(?:\*\*|[`\"“])([^*`\"“”]+)(?:\*\*|[`\"”])$")
_ORNAMENT = re.compile(
    rf"""
    [*`"“”‘\[\]{EMOJI}]
    | (?<!\w) ['’_]+              # before a word
    | (?!(?<=_)_) ['’_]+ (?!\w)   # after a word; a run of underscores is tried only once
    """,
    re.VERBOSE,
)


def without_lead_in(line: str) -> str:
    """Return the line from its first word on, without the marks that `LEAD_IN` describes."""
    return _LEAD_IN.sub("", line, count=1).strip()


def without_bullet(line: str) -> str:
    """Return the text of a list item, or the whole line if it is not one."""
    return _BULLET.sub("", line).strip()


def unwrapped(value: str) -> str:
    """Return the value without emphasis or quotation marks around the whole of it."""
    return _WRAPPED.sub(r"\1", value.strip())


def bare(text: str) -> str:
    """Return the words, singly spaced, without emphasis, quotation marks, brackets or emoji."""
    return " ".join(_ORNAMENT.sub("", text).split())
