"""Tells where one word or number ends and the next begins."""

import re
import unicodedata
from functools import cache

SPACELESS = (
    "\u0e00-\u0e4f\u0e5a-\u0fff\u1000-\u109f\u1780-\u17ff\u2e80-\u2fff\u3001-\u312f\u3190-\ua4cf"
    "\uf900-\ufaff\ufe30-\ufe4f\uff01-\uff0f\uff1a-\uff20\uff5b-\uff9f\U00020000-\U0003ffff"
)
"""For a character class: the scripts that put no spaces between words, with their punctuation.

Those are Thai, Lao, Tibetan, Myanmar, Khmer, Chinese and Japanese. Full-width digits and Latin
letters are left out, since they make up words as the narrow ones do. A pattern with this class
takes milliseconds to compile, so it is compiled on first use.
"""

_LETTER = rf"[^\W_{SPACELESS}]"
_JOINERS = "\u200c\u200d\u00ad"
_VARIATION_SELECTOR = "\ufe0f"
# Each pattern matches a stretch inside which no word ends.
_HELD_TOGETHER = (
    rf"{_LETTER}_+{_LETTER}",  # max_wait, but not _emphasis_
    rf"{_LETTER}['’\-\u2010\u2011]{_LETTER}",  # can't, non-blocking, 30-second, 2030-01-31
    r"\d[.,:/．\u00a0\u2009\u202f]\d",  # 0.5, 1,300, 12:30
    r"(?<![^\s(=])[-−.]\d",  # -5, .5
)
# How many characters to each side of a cut are searched for such a stretch.
_REACH = 8


@cache
def _spaceless_character() -> re.Pattern[str]:
    return re.compile(f"[{SPACELESS}]")


@cache
def _held_together() -> list[re.Pattern[str]]:
    # The lookahead finds stretches that overlap, as in "1.2.3".
    return [re.compile(f"(?=({pattern}))") for pattern in _HELD_TOGETHER]


def is_spaceless(character: str) -> bool:
    """Return whether the character is of a script that puts no spaces between its words."""
    return not character.isascii() and bool(_spaceless_character().match(character))


def splits_word(text: str, offset: int) -> bool:
    """Return whether a cut at this offset would fall inside a word, an identifier or a number."""
    if not 0 < offset < len(text):
        return False
    before = text[offset - 1]
    after = text[offset]
    if _is_mark(after) and not before.isspace():
        return True
    if _is_part_of_word(before) and _is_part_of_word(after):
        return True
    for pattern in _held_together():
        for match in pattern.finditer(text, max(0, offset - _REACH), offset + _REACH):
            if match.start(1) < offset < match.end(1):
                return True
    return False


def _is_mark(character: str) -> bool:
    """Return whether this is an accent, vowel sign or joiner, and so part of what it follows."""
    return unicodedata.category(character).startswith("M") or character in _JOINERS


def _is_part_of_word(character: str) -> bool:
    # A variation selector is a mark too, but it ends an emoji.
    if is_spaceless(character) or character == _VARIATION_SELECTOR:
        return False
    return character.isalnum() or _is_mark(character)
