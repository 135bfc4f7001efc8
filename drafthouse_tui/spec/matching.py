"""Finds an agent's words in the spec, exactly or loosely, in time proportional to the text.

A loose match ignores how lines are wrapped, the `>` that starts a quoted line, and the style of
quotation marks.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from drafthouse_tui.spec.document import Span
from drafthouse_tui.spec.rewritten import Rewritten
from drafthouse_tui.spec.word_boundaries import SPACELESS, is_spaceless, splits_word

GAP = re.compile(r"(?:\\?\n[\s>]*+|[^\S\n])++")
"""What stands between two words: spaces, line breaks (hard ones too) and the margins after them."""


def straightened(text: str) -> str:
    """Return the text with straight quotation marks in place of curly ones."""
    # On a long text this is many times faster than `str.translate`.
    return text.replace("‘", "'").replace("’", "'").replace("“", '"').replace("”", '"')


def exact_matches(text: str, wanted: str, place: Span) -> Iterator[Span]:
    """Yield where `wanted` stands within `place`, character for character.

    Matches may overlap: "a a" stands twice in "a a a".
    """
    start = text.find(wanted, place.start, place.end) if wanted else -1
    step = len(wanted)
    while start >= 0:
        end = start + len(wanted)
        yield Span(start, end)
        # In text that repeats itself, comparing all of `wanted` at every step would be quadratic.
        is_repeating = 2 * step <= len(wanted)
        if is_repeating and text.startswith(wanted[-step:], end, place.end):
            start += step
        else:
            following = text.find(wanted, start + 1, place.end)
            step = following - start
            start = following


def loose_matches(text: str, wanted: str, place: Span) -> Iterator[Span]:
    """Yield where the words of `wanted` stand within `place`, from the first word to the last."""
    # Only the lines of the place are folded. The line breaks around them make a `>` a margin.
    window_start = max(0, text.rfind("\n", 0, place.start))
    last_break = text.find("\n", place.end)
    window_end = len(text) if last_break < 0 else last_break + 1
    folded = _folded(text[window_start:window_end])
    words = _without_wrapping(wanted).text.strip()
    for match in exact_matches(folded.text, words, Span(0, len(folded.text))):
        start = window_start + folded.origin_of(match.start)
        end = window_start + folded.origin_of(match.end - 1) + 1
        if place.start <= start and end <= place.end:
            yield Span(start, end)


def is_whole_words(text: str, span: Span) -> bool:
    """Return whether a match neither starts nor ends inside a longer word or number."""
    return not (splits_word(text, span.start) or splits_word(text, span.end))


@cache
def _gap_to_fold() -> re.Pattern[str]:
    """Return a pattern for every gap but the single space that folding would leave as it is."""
    plain_space = rf"(?<![{SPACELESS}]) [^\s\\{SPACELESS}]"
    return re.compile(rf"(?=[\s\\])(?!{plain_space}){GAP.pattern}")


def in_place_of_gap(gap: re.Match[str]) -> str:
    """Return the one space, or none, that a gap between words is compared as."""
    start, end = gap.span()
    # Beside Chinese or Japanese, a wrap stands for no space, and a space is optional.
    if is_spaceless(gap.string[start - 1 : start]) or is_spaceless(gap.string[end : end + 1]):
        return ""
    return " "


class Folded(Rewritten):
    """Holds a text without the differences that a match ignores, and the way back."""

    def __init__(
        self,
        original: str,
        differences: re.Pattern[str],
        in_place_of: Callable[[re.Match[str]], str],
    ) -> None:
        found = differences.finditer(original)
        super().__init__(original, ((*each.span(), in_place_of(each)) for each in found))
        self.text = straightened(self.text)


def _without_wrapping(text: str) -> Folded:
    return Folded(text, _gap_to_fold(), in_place_of_gap)


_folded = lru_cache(maxsize=4)(_without_wrapping)
