"""A text as its words and the gaps between them, and which words an edit keeps."""

import re
from dataclasses import dataclass

from drafthouse_tui.spec.matching import GAP, straightened
from drafthouse_tui.spec.splices import shared_words
from drafthouse_tui.spec.words import SPACELESS

_WORD = rf"[^\W{SPACELESS}]+|\S"
_PIECE_IN_QUOTE = re.compile(rf"(?P<gap>{GAP.pattern})|{_WORD}")
_PIECE = re.compile(rf"(?P<gap>(?:\\\n|\s)++)|{_WORD}")


@dataclass(frozen=True)
class Wording:
    """Gap `n` stands before word `n`, and one more follows the last word. A punctuation mark counts as a word."""

    words: list[str]
    gaps: list[str]
    offsets: list[int]
    """Of each gap in the text."""

    @classmethod
    def of(cls, text: str, *, in_quote: bool, starts_with_margin: bool = False) -> "Wording":
        """Split a text. With `in_quote`, a `>` after a line break is a block quote's marker, and not a word.

        With `starts_with_margin`, so is one at the very start.
        """
        pieces = _PIECE_IN_QUOTE if in_quote else _PIECE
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
        """The first few words from this one on: enough to tell what kind of line they would start."""
        following = zip(
            self.words[index : index + 7], self.gaps[index + 1 : index + 8], strict=True
        )
        return "".join(word + gap for word, gap in following)


def kept_words(old: Wording, new: Wording) -> list[tuple[int, int]]:
    """The index in `old` and the index in `new` of each word that is in both, in order."""
    return shared_words(_comparable(old), _comparable(new))


def _comparable(wording: Wording) -> list[str]:
    """An opening quotation mark must not be taken for a closing one, although both may be typed alike."""
    words = []
    is_open = False
    for index, written in enumerate(wording.words):
        word = straightened(written)
        if word == '"':
            is_open = not is_open
            word = "“" if is_open else "”"
        elif word == "'" and (index == 0 or wording.gaps[index]):
            word = "‘"
        words.append(word)
    return words


def hard_break(gap: str) -> str:
    """The backslash or the spaces that make the gap a hard line break. Empty if it is not one."""
    line_end = gap.partition("\n")[0]
    if gap.count("\n") == 1 and line_end.endswith(("  ", "\\")):
        return line_end
    return ""


def margin_of(gap: str) -> str:
    """What a gap puts at the start of the line that follows it."""
    return gap.rpartition("\n")[2]
