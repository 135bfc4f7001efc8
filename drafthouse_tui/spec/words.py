"""Where one word or number ends and the next begins."""

import re
import unicodedata

# For a character class: Thai, Lao, Tibetan, Myanmar, Khmer, Chinese and Japanese, with their punctuation.
# Full-width digits and Latin letters are left out, since they make up words as the narrow ones do.
SPACELESS = (
    "\u0e00-\u0e4f\u0e5a-\u0fff\u1000-\u109f\u1780-\u17ff\u2e80-\u2fff\u3001-\u312f\u3190-\ua4cf\uf900-\ufaff"
    "\ufe30-\ufe4f\uff01-\uff0f\uff1a-\uff20\uff5b-\uff9f\U00020000-\U0003ffff"
)
_SPACELESS_CHARACTER = re.compile(f"[{SPACELESS}]")
_LETTER = rf"[^\W_{SPACELESS}]"
_JOINERS = "\u200c\u200d\u00ad"

# Each pattern matches the stretch inside which no word ends. A lookahead finds those that overlap, as in "1.2.3".
_HELD_TOGETHER = [
    re.compile(f"(?=({pattern}))")
    for pattern in (
        rf"{_LETTER}_+{_LETTER}",  # max_wait, but not _emphasis_
        rf"{_LETTER}['’]{_LETTER}",  # can't
        rf"{_LETTER}[-\u2010\u2011]{_LETTER}",  # non-blocking, 30-second, 2030-01-31
        r"\d[.,:/．\u00a0\u2009\u202f]\d",  # 0.5, 1,300, 12:30
        r"(?<![^\s(=])[-−.]\d",  # -5, .5
    )
]
_REACH = 8


def is_spaceless(character: str) -> bool:
    """Whether the character is of a script that puts no spaces between its words."""
    return bool(_SPACELESS_CHARACTER.match(character))


def splits_word(text: str, offset: int) -> bool:
    """Whether a cut before this character would fall inside a word, an identifier or a number."""
    if not 0 < offset < len(text):
        return False
    before = text[offset - 1]
    after = text[offset]
    if _is_mark(after) and not before.isspace():
        return True
    if _is_part_of_word(before) and _is_part_of_word(after):
        return True
    for pattern in _HELD_TOGETHER:
        for match in pattern.finditer(text, max(0, offset - _REACH), offset + _REACH):
            if match.start(1) < offset < match.end(1):
                return True
    return False


def _is_mark(character: str) -> bool:
    """An accent, a vowel sign or a joiner, which belongs to the character before it."""
    return unicodedata.category(character).startswith("M") or character in _JOINERS


def _is_part_of_word(character: str) -> bool:
    # A variation selector is a mark too, but it ends an emoji.
    if is_spaceless(character) or character == "\ufe0f":
        return False
    return character.isalnum() or _is_mark(character)
