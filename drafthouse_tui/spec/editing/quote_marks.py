"""Keeps the spec's own quotation marks where an edit keeps them.

A mark that the agent adds is written as typed.
"""

from drafthouse_tui.spec.comparing.pairs import Pair
from drafthouse_tui.spec.editing.split_text import SplitText
from drafthouse_tui.spec.matching import straightened


def restyled_words(
    source: SplitText, find: SplitText, new: SplitText, kept: list[Pair]
) -> list[str]:
    """Return the words of `new`, with the source's marks for those that it has kept from `find`."""
    origins = {now: was for was, now in kept if find.words[was] == new.words[now]}
    # The start and the end of the text count as kept words.
    origins[-1] = -1
    origins[len(new.words)] = len(find.words)
    words = list(new.words)
    for first, last in _paired_marks(new):
        if first not in origins or last not in origins:
            continue
        # A mark with new words on both sides is the same character only by chance, and may well
        # be in code.
        follows_kept_word = origins.get(first - 1) == origins[first] - 1
        precedes_kept_word = origins.get(last + 1) == origins[last] + 1
        if follows_kept_word or precedes_kept_word:
            words[first] = source.words[origins[first]]
            words[last] = source.words[origins[last]]
    return words


def _paired_marks(text: SplitText) -> list[tuple[int, int]]:
    """Return the index of each opening mark with that of its closing one, or with its own."""
    pairs = []
    opened: dict[str, int] = {}
    for index, word in enumerate(text.words):
        mark = straightened(word)
        if mark not in ("'", '"'):
            continue
        follows_word = index > 0 and not text.gaps[index] and text.words[index - 1].isalnum()
        is_apostrophe = mark == "'" and follows_word and text.opening(index)[1:2].isalnum()
        if mark in opened and not is_apostrophe:
            pairs.append((opened.pop(mark), index))
        elif follows_word and mark == "'":
            pairs.append((index, index))
        else:
            opened[mark] = index
    return pairs + [(index, index) for index in opened.values()]
