"""The difference between two texts, word by word."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from drafthouse_tui.text import split_lines

# Scripts with no spaces between their words go a character at a time.
_WORD = re.compile(r"\d+(?:[.,:]\d+)+|[^\W\u2e80-\ua4cf]+|\S")
_SAME_PARAGRAPH_GAP = re.compile(r"(?!.*\n\s*\n)\W*(?:[^\W\u2e80-\ua4cf]{1,4}|\w)?\W*", re.DOTALL)
_LONGEST_GAP_JOINED = 8
# The matcher is quadratic in repeated words. Past this it ignores the commonest, and past ten times it gives up.
_MOST_WORDS_EXACT = 1500


class Splice(NamedTuple):
    """`text` in place of the old text's characters from `start` up to `end`."""

    start: int
    end: int
    text: str

    def moved(self, by: int) -> "Splice":
        return Splice(self.start + by, self.end + by, self.text)

    def only_spaces(self, old: str) -> bool:
        return not (self.text.strip() or old[self.start : self.end].strip())


def words_in(text: str) -> list[str]:
    return _WORD.findall(text)


def spliced(old: str, splices: Sequence[Splice]) -> str:
    parts = []
    at = 0
    for start, end, text in splices:
        parts += [old[at:start], text]
        at = end
    return "".join([*parts, old[at:]])


def splices_between(
    old: str, new: str, within_lines: Callable[[str, str], list[Splice]] | None = None
) -> list[Splice]:
    """In order, and such that `spliced(old, splices) == new`. By default, lines that differ are compared by words."""
    old_lines = split_lines(old)
    new_lines = split_lines(new)
    return splices_in(
        old_lines, new_lines, changed_lines(old_lines, new_lines), within_lines or word_splices
    )


def splices_in(
    old: Sequence[str],
    new: Sequence[str],
    runs: Sequence[tuple[int, int, int, int]],
    within_lines: Callable[[str, str], list[Splice]],
) -> list[Splice]:
    """The splices for runs of lines that are known to differ, given as `changed_lines` gives them."""
    offsets = [0, *accumulate(map(len, old))]
    splices = []
    for old_start, old_end, new_start, new_end in runs:
        for splice in within_lines(
            "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        ):
            splices.append(splice.moved(offsets[old_start]))
    return splices


def changed_lines(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int, int, int]]:
    """The start and end in `old`, and then in `new`, of each run of lines that differs."""
    head = shared_prefix(old, new)
    tail = shared_prefix(old[head:][::-1], new[head:][::-1])
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
    return [
        (head + a, head + b, head + c, head + d)
        for tag, a, b, c, d in matcher.get_opcodes()
        if tag != "equal"
    ]


def shared_prefix(old: Sequence[str], new: Sequence[str]) -> int:
    return next(
        (n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b),
        min(len(old), len(new)),
    )


def word_splices(old: str, new: str) -> list[Splice]:
    """Changes with only a small word between them are one: that word is more likely chance than something kept."""
    splices: list[Splice] = []
    for splice in _between_shared_words(old, new):
        at = len(splices) - 1
        while (
            at >= 0
            and splices[at].only_spaces(old)
            and splice.start - splices[at].end <= _LONGEST_GAP_JOINED
        ):
            at -= 1
        if at >= 0 and _belong_together(splices[at], splice, old):
            first = splices[at].start
            joined = [*splices[at:], splice]
            text = spliced(old[first : splice.end], [part.moved(-first) for part in joined])
            splices[at:] = [Splice(first, splice.end, text)]
        else:
            splices.append(splice)
    return splices


def _belong_together(first: Splice, second: Splice, old: str) -> bool:
    near = second.start - first.end <= _LONGEST_GAP_JOINED
    in_words = not (first.only_spaces(old) or second.only_spaces(old))
    return near and in_words and bool(_SAME_PARAGRAPH_GAP.fullmatch(old[first.end : second.start]))


def shared_words(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The index in `old` and the index in `new` of each word that was kept, in order."""
    head = shared_prefix(old, new)
    tail = shared_prefix(old[head:][::-1], new[head:][::-1])
    old_middle = old[head : len(old) - tail]
    new_middle = new[head : len(new) - tail]
    most = max(len(old_middle), len(new_middle))
    runs = [(0, 0, head)]
    if most <= 10 * _MOST_WORDS_EXACT:
        matcher = SequenceMatcher(None, old_middle, new_middle, autojunk=most > _MOST_WORDS_EXACT)
        runs += [(head + a, head + b, size) for a, b, size in matcher.get_matching_blocks()]
    runs.append((len(old) - tail, len(new) - tail, tail))
    return [(a + n, b + n) for a, b, size in runs for n in range(size)]


def _between_shared_words(old: str, new: str) -> Iterator[Splice]:
    old_words = list(_WORD.finditer(old))
    new_words = list(_WORD.finditer(new))
    kept = shared_words([word[0] for word in old_words], [word[0] for word in new_words])
    shared = [(old_words[a].span(), new_words[b].span()) for a, b in kept]
    shared.append(((len(old), len(old)), (len(new), len(new))))
    old_at = 0
    new_at = 0
    for (old_start, old_end), (new_start, new_end) in shared:
        if (was := old[old_at:old_start]) != (now := new[new_at:new_start]):
            yield _without_shared_spaces(was, now).moved(old_at)
        old_at = old_end
        new_at = new_end


def _without_shared_spaces(old: str, new: str) -> Splice:
    head = shared_prefix(old[: len(old) - len(old.lstrip())], new)
    rest = old[head:]
    tail = shared_prefix(rest[len(rest.rstrip()) :][::-1], new[head:][::-1])
    return Splice(head, len(old) - tail, new[head : len(new) - tail])
