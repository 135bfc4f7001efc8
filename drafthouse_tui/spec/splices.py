"""Finds the difference between two texts, word by word."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from drafthouse_tui.spec.comparing.pairs import Pair
from drafthouse_tui.spec.comparing.runs import (
    Run,
    differing_runs,
    shared_ends,
    shared_prefix,
    shared_runs,
)
from drafthouse_tui.text import split_lines

__all__ = [
    "Splice",
    "changed_lines",
    "shared_prefix",
    "shared_words",
    "spliced",
    "splices_between",
    "splices_in",
    "word_splices",
    "words_in",
]

# Chinese and Japanese have no spaces between their words, so they go a character at a time.
_LETTER = r"[^\W\u2e80-\ua4cf]"
_WORD = re.compile(rf"\d+(?:[.,:]\d+)+|{_LETTER}+|\S")
# Punctuation and at most one short word, with no blank line.
_SMALL_GAP = re.compile(rf"(?!.*\n\s*\n)\W*(?:{_LETTER}{{1,4}}|\w)?\W*", re.DOTALL)
_LONGEST_GAP_JOINED = 8
# Comparing is quadratic in repeated words. Past the first of these sizes the commonest words are
# skipped, and past the second the changed stretch is taken as replaced whole.
_MOST_WORDS_EXACT = 1500
_MOST_WORDS_COMPARED = 15_000


class Splice(NamedTuple):
    """Puts `text` in place of the old text's characters from `start` up to `end`."""

    start: int
    end: int
    text: str

    def moved(self, by: int) -> "Splice":
        """Return the same splice, this many characters further on."""
        return Splice(self.start + by, self.end + by, self.text)

    def only_spaces(self, old: str) -> bool:
        """Return whether it changes nothing but whitespace in the text `old`."""
        return not (self.text.strip() or old[self.start : self.end].strip())


Splicer = Callable[[str, str], list[Splice]]
"""Gives the splices that turn one stretch of lines into another."""


def words_in(text: str) -> list[str]:
    """Return the units that texts are compared by: words, whole numbers and punctuation marks."""
    return _WORD.findall(text)


def spliced(old: str, splices: Sequence[Splice]) -> str:
    """Return the text with the splices made. They must be in order, and must not overlap."""
    parts = []
    at = 0
    for start, end, text in splices:
        parts += [old[at:start], text]
        at = end
    parts.append(old[at:])
    return "".join(parts)


def splices_between(old: str, new: str, within_lines: Splicer | None = None) -> list[Splice]:
    """Return splices, in order, such that `spliced(old, splices) == new`.

    Lines that differ are compared by `within_lines`, which by default goes by words.
    """
    old_lines = split_lines(old)
    new_lines = split_lines(new)
    runs = changed_lines(old_lines, new_lines)
    return splices_in(old_lines, new_lines, runs, within_lines or word_splices)


def splices_in(
    old: Sequence[str], new: Sequence[str], runs: Sequence[Run], within_lines: Splicer
) -> list[Splice]:
    """Return the splices for runs of lines that are already known to differ."""
    offsets = [0, *accumulate(map(len, old))]
    splices = []
    for old_start, old_end, new_start, new_end in runs:
        old_text = "".join(old[old_start:old_end])
        new_text = "".join(new[new_start:new_end])
        splices += [splice.moved(offsets[old_start]) for splice in within_lines(old_text, new_text)]
    return splices


def changed_lines(old: Sequence[str], new: Sequence[str]) -> list[Run]:
    """Return each run of lines that differs, in order."""
    head, tail = shared_ends(old, new)
    runs = differing_runs(old[head : len(old) - tail], new[head : len(new) - tail])
    return [run.moved(head, head) for run in runs]


def word_splices(old: str, new: str) -> list[Splice]:
    """Return the splices that turn `old` into `new`, found by comparing their words.

    Changes with only a small word between them are one: that word is more likely chance than
    something kept.
    """
    splices: list[Splice] = []
    for splice in _between_shared_words(old, new):
        at = _earlier_change_to_join(splices, splice, old)
        if at is None:
            splices.append(splice)
            continue
        start = splices[at].start
        parts = [part.moved(-start) for part in [*splices[at:], splice]]
        splices[at:] = [Splice(start, splice.end, spliced(old[start : splice.end], parts))]
    return splices


def _earlier_change_to_join(splices: list[Splice], splice: Splice, old: str) -> int | None:
    """Return the index of the last change of words, if `splice` is one too and is close to it."""
    if splice.only_spaces(old):
        return None
    for index in reversed(range(len(splices))):
        earlier = splices[index]
        if splice.start - earlier.end > _LONGEST_GAP_JOINED:
            return None
        if not earlier.only_spaces(old):
            return index if _SMALL_GAP.fullmatch(old[earlier.end : splice.start]) else None
    return None


def shared_words(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """Return the index in `old` and the index in `new` of each word that was kept, in order."""
    head, tail = shared_ends(old, new)
    old_middle = old[head : len(old) - tail]
    new_middle = new[head : len(new) - tail]
    size = max(len(old_middle), len(new_middle))
    runs = [Run(0, head, 0, head)]
    if size <= _MOST_WORDS_COMPARED:
        middle_runs = shared_runs(old_middle, new_middle, skip_common=size > _MOST_WORDS_EXACT)
        runs += [run.moved(head, head) for run in middle_runs]
    runs.append(Run(len(old) - tail, len(old), len(new) - tail, len(new)))
    pairs: list[Pair] = []
    for old_start, old_end, new_start, new_end in runs:
        pairs += zip(range(old_start, old_end), range(new_start, new_end), strict=True)
    return pairs


def _between_shared_words(old: str, new: str) -> Iterator[Splice]:
    """Yield a splice wherever the texts differ between one kept word and the next."""
    old_words = list(_WORD.finditer(old))
    new_words = list(_WORD.finditer(new))
    kept = shared_words([word[0] for word in old_words], [word[0] for word in new_words])
    spans = [(old_words[was].span(), new_words[now].span()) for was, now in kept]
    spans.append(((len(old), len(old)), (len(new), len(new))))
    old_at = 0
    new_at = 0
    for (old_start, old_end), (new_start, new_end) in spans:
        old_text = old[old_at:old_start]
        new_text = new[new_at:new_start]
        if old_text != new_text:
            yield _without_shared_spaces(old_text, new_text).moved(old_at)
        old_at = old_end
        new_at = new_end


def _without_shared_spaces(old: str, new: str) -> Splice:
    """Return a splice from `old` to `new` that leaves the whitespace that both have at an end."""
    leading_spaces = old[: len(old) - len(old.lstrip())]
    head = shared_prefix(leading_spaces, new)
    rest = old[head:]
    trailing_spaces = rest[len(rest.rstrip()) :]
    tail = shared_prefix(trailing_spaces[::-1], new[head:][::-1])
    return Splice(head, len(old) - tail, new[head : len(new) - tail])
