"""Tells a heading's number from its title."""

import re
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize, numeric

from drafthouse_tui.spec.limits import MOST_HEADINGS

SECTION_NUMBER = r"\d{1,3}(?:\.\d+)+|[A-Z](?:\.\d+)+|\d{1,2}"
"""A pattern for numbers such as 3.1, A.2 and 12. A year is not one."""

_NUMBERED = re.compile(
    rf"""
    (?P<sign> §\s* | (?: [Ss]ection | Chapter | CHAPTER ) \s+ )?
    (?P<number> {SECTION_NUMBER} )
    (?P<stop> [.):]? )
    (?: \s+[-–—:]?\s* | $ )
    """,
    re.VERBOSE,
)
_UNIT = re.compile(r"(m?s|x|seconds?|minutes?|hours?|days?)\b")
_APPENDIX = re.compile(
    r"""
    (?: (?i:appendix|annex) \s+ | (?:附录|附錄|付録) \s* )
    (?P<number> [A-Z](?:\.\d{1,3})* ) (?![A-Za-z\d'’])
    [.:：．、]? \s* [-–—]? \s*
    """,
    re.VERBOSE,
)
_NUMERALS = "[一二三四五六七八九十]{1,3}"
_FIGURES = rf"(?:\d{{1,3}}|{_NUMERALS})"
# These languages put no space after a number, so something else must show that it is one.
_CHINESE_OR_JAPANESE = re.compile(
    rf"""
    (?P<number>
        第 \s? {_FIGURES} \s? (?:部分|[章节節条條篇編部])
      | [(（] {_NUMERALS} [)）] | （\d{{1,2}}）
      | {_NUMERALS} (?=[、．.])
      | \d{{1,2}} (?:[.．]\d{{1,3}})++ (?![秒分倍万億亿个個年月日版%％A-Za-z\-–])
      | \d{{1,2}} (?= [、．](?!\d) | \.[^\x00-\x7f] )
    )
    [、．.:：]? \s*
    """,
    re.VERBOSE,
)
_VALUE = re.compile(rf"\d+(?:\.\d+)*|{_NUMERALS}")
_TEN = "十"
_LEVELS_IMPLIED = 3


@lru_cache(maxsize=MOST_HEADINGS)
def split_number(heading: str) -> tuple[str | None, str]:
    """Return a heading's section number, if it has one, and its title."""
    match = _NUMBERED.match(heading)
    if match is None:
        match = _APPENDIX.match(heading)
        if match is None and not heading.isascii():
            match = _CHINESE_OR_JAPANESE.match(heading)
        return (narrow(match["number"]), heading[match.end() :]) if match else (None, heading)
    number = match["number"]
    title = heading[match.end() :]
    # In "30 second timeout" and "1.5 s budget" the number is part of what the heading says.
    is_marked_as_number = bool(match["sign"] or match["stop"])
    may_be_quantity = "." not in number or bool(_UNIT.match(title))
    if title[:1].islower() and may_be_quantity and not is_marked_as_number:
        return None, heading
    return narrow(number), title


def narrow(number: str) -> str:
    """Return a number without spaces, and with narrow figures and marks for full-width ones."""
    return normalize("NFKC", number).replace(" ", "")


def in_figures(number: str) -> str:
    """Return a section's number as "§" would cite it: "12" for "第十二章" or "12.0"."""
    value = None if number[:1].isascii() and number[:1].isalnum() else _VALUE.search(number)
    if value is None:
        return number.removesuffix(".0")
    if value[0][0].isdecimal():
        return value[0]
    tens, ten, units = value[0].rpartition(_TEN)
    total = sum(map(numeric, units))
    if ten:
        total += 10 * numeric(tens[:1] or "一")
    return str(int(total))


def with_implied(numbers: Iterable[str]) -> set[str]:
    """Return these section numbers and those that they imply: "4" exists if "4.1" does."""
    levels = range(_LEVELS_IMPLIED + 1)
    return {number.rsplit(".", dropped)[0] for number in numbers for dropped in levels}
