"""Splits a text into its words and the gaps between them, and tells which words an edit keeps."""

import re
from dataclasses import dataclass
from functools import cache

from drafthouse_tui.spec.comparing.pairs import Pair
from drafthouse_tui.spec.matching import GAP, straightened
from drafthouse_tui.spec.splices import shared_words
from drafthouse_tui.spec.word_boundaries import SPACELESS

_GAP_OUTSIDE_QUOTE = r"(?:\\\n|\s)++"
_OPENING_WORDS = 7


@cache
def _gap_or_word(gap: str) -> re.Pattern[str]:
    return re.compile(rf"(?P<gap>{gap})|[^\W{SPACELESS}]+|\S")


@dataclass(frozen=True)
class SplitText:
    """Holds a text as words and gaps. A punctuation mark counts as a word.

    Gap `n` stands before word `n`, and one more gap follows the last word. A gap may be empty.
    """

    words: list[str]
    gaps: list[str]
    offsets: list[int]
    """Where each gap starts in the text."""

    @classmethod
    def of(cls, text: str, *, in_quote: bool, starts_with_margin: bool = False) -> "SplitText":
        """Split a text.

        With `in_quote`, a `>` after a line break is a block quote's marker, and not a word. With
        `starts_with_margin`, so is one at the very start.
        """
        pieces = _gap_or_word(GAP.pattern if in_quote else _GAP_OUTSIDE_QUOTE)
        start = len(text) - len(text.lstrip("> \t\n")) if starts_with_margin else 0
        words = []
        gaps = [text[:start]]
        offsets = [0]
        for piece in pieces.finditer(text, start):
            if piece["gap"]:
                gaps[-1] += piece[0]
            else:
                words.append(piece[0])
                gaps.append("")
                offsets.append(piece.end())
        return cls(words, gaps, offsets)

    def opening(self, index: int) -> str:
        """Return a few words from this one on: enough to tell what kind of line they start."""
        end = index + _OPENING_WORDS
        following = zip(self.words[index:end], self.gaps[index + 1 : end + 1], strict=True)
        return "".join(word + gap for word, gap in following)

    def is_inner_gap(self, index: int) -> bool:
        """Return whether this gap has a word on each side."""
        return 0 < index < len(self.words)

    def breaks_line(self, index: int) -> bool:
        """Return whether this gap has a line break in it."""
        return "\n" in self.gaps[index]


def kept_words(old: SplitText, new: SplitText) -> list[Pair]:
    """Return the index in `old` and the index in `new` of each word that is in both, in order."""
    return shared_words(_comparable(old), _comparable(new))


def _comparable(text: SplitText) -> list[str]:
    """Return the words, with opening quotation marks told from closing ones that look alike."""
    words = []
    is_open = False
    for index, written in enumerate(text.words):
        word = straightened(written)
        if word == '"':
            is_open = not is_open
            word = "“" if is_open else "”"
        elif word == "'" and (index == 0 or text.gaps[index]):
            word = "‘"
        words.append(word)
    return words


def hard_break(gap: str) -> str:
    """Return the backslash or the spaces that make the gap a hard line break, or else ""."""
    line_end = gap.partition("\n")[0]
    if gap.count("\n") == 1 and line_end.endswith(("  ", "\\")):
        return line_end
    return ""


def margin_of(gap: str) -> str:
    """Return what a gap puts at the start of the line that follows it."""
    return gap.rpartition("\n")[2]
