"""Finding an agent's words in the spec, exactly or loosely, in time proportional to the length of the text.

A loose match ignores how lines are wrapped, the `>` that starts a quoted line, and the style of quotation marks.
"""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache

from drafthouse_tui.spec.document import Span
from drafthouse_tui.spec.words import is_spaceless, splits_word

GAP = re.compile(r"(?:\\?\n[\s>]*+|[^\S\n])++")
"""What stands between two words: spaces, line breaks (hard ones too) and the margins of the lines that follow."""

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


def straightened(text: str) -> str:
    """The text with straight quotation marks in place of curly ones."""
    return text.translate(_STRAIGHT)


def exact_matches(text: str, wanted: str, place: Span) -> Iterator[Span]:
    """Where `wanted` stands within `place`, character for character."""
    for start in _occurrences(text, wanted, place):
        yield Span(start, start + len(wanted))


def loose_matches(text: str, wanted: str, place: Span) -> Iterator[Span]:
    """Where the words of `wanted` stand within `place`. A match runs from the first word to the last."""
    folded = _folded_document(text)
    folded_place = Span(folded.offset_of(place.start), folded.offset_of(place.end))
    for start, end in exact_matches(folded.text, _Folded(wanted).text.strip(), folded_place):
        yield Span(folded.origins[start], folded.origins[end - 1] + 1)


def is_whole_words(text: str, span: Span) -> bool:
    """Whether a match neither starts nor ends inside a longer word or number."""
    return not (splits_word(text, span.start) or splits_word(text, span.end))


def _occurrences(text: str, wanted: str, place: Span) -> Iterator[int]:
    """Overlapping ones too: "a a" stands twice in "a a a"."""
    start = text.find(wanted, *place) if wanted else -1
    step = len(wanted)
    while start >= 0:
        yield start
        # In text that repeats itself, comparing all of `wanted` again at every step would take quadratic time.
        if 2 * step <= len(wanted) and text.startswith(
            wanted[-step:], start + len(wanted), place.end
        ):
            start += step
        else:
            following = text.find(wanted, start + 1, place.end)
            step = following - start
            start = following


class _Folded:
    """A text without the differences that a loose match ignores, and the way back to the original."""

    def __init__(self, original: str) -> None:
        parts = []
        self.origins = array("q")
        """For each character of `text`, its offset in the original."""
        at = 0
        for gap in GAP.finditer(original):
            start, end = gap.span()
            parts.append(original[at:start])
            self.origins.extend(range(at, start))
            # Beside Chinese or Japanese, a wrap stands for no space, and a space is a matter of taste.
            if not (
                is_spaceless(original[start - 1 : start]) or is_spaceless(original[end : end + 1])
            ):
                parts.append(" ")
                self.origins.append(start)
            at = end
        parts.append(original[at:])
        self.origins.extend(range(at, len(original)))
        self.text = straightened("".join(parts))

    def offset_of(self, original_offset: int) -> int:
        return bisect_left(self.origins, original_offset)


@lru_cache(maxsize=2)
def _folded_document(text: str) -> _Folded:
    return _Folded(text)
