"""Keeping the spec's own quotation marks where an edit keeps them. A mark that the agent adds is written as typed."""

from drafthouse_tui.spec.editing.wording import Wording
from drafthouse_tui.spec.matching import straightened


def restyled_words(
    source: Wording, find: Wording, new: Wording, kept: list[tuple[int, int]]
) -> list[str]:
    """The words of `new`, with the source's marks for those that it has kept from `find`."""
    origins = {
        new_index: index for index, new_index in kept if find.words[index] == new.words[new_index]
    }
    # The start and the end of the text count as kept words.
    origins[-1] = -1
    origins[len(new.words)] = len(find.words)
    words = list(new.words)
    for first, last in _marks(new):
        if first not in origins or last not in origins:
            continue
        # A mark with new words on both sides is only the same character by chance, and may well be in code.
        if (
            origins.get(first - 1) == origins[first] - 1
            or origins.get(last + 1) == origins[last] + 1
        ):
            words[first] = source.words[origins[first]]
            words[last] = source.words[origins[last]]
    return words


def _marks(wording: Wording) -> list[tuple[int, int]]:
    """The index of each opening mark with that of its closing one. A mark that stands alone is paired with itself."""
    pairs = []
    opened: dict[str, int] = {}
    for index, word in enumerate(wording.words):
        mark = straightened(word)
        if mark not in ("'", '"'):
            continue
        follows_word = index > 0 and not wording.gaps[index] and wording.words[index - 1].isalnum()
        is_apostrophe = mark == "'" and follows_word and wording.opening(index)[1:2].isalnum()
        if mark in opened and not is_apostrophe:
            pairs.append((opened.pop(mark), index))
        elif follows_word and mark == "'":
            pairs.append((index, index))
        else:
            opened[mark] = index
    return pairs + [(index, index) for index in opened.values()]
