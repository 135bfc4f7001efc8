"""Writing an edit's quotation marks in the style of the text that it matched."""

from drafthouse_tui.spec.matching import straightened
from drafthouse_tui.spec.wording import Wording


def restyled_words(source: Wording, find: Wording, new: Wording, kept: list[tuple[int, int]]) -> list[str]:
    """The words of `new`. A mark that it keeps is the source's own, and one that it adds is in the source's style."""
    # Only where the agent's copy differs from the source does it show that the agent cannot type the source's marks.
    miscopied = {theirs for ours, theirs in zip(source.words, find.words, strict=True) if ours != theirs}
    straightens = any(mark != straightened(mark) for mark in miscopied)
    origins = {new_index: index for index, new_index in kept}
    words: list[str] = []
    is_open = False
    in_code = False
    for index, word in enumerate(new.words):
        if index in origins and find.words[origins[index]] == word:
            word = source.words[origins[index]]
        elif in_code:
            pass
        elif word == '"' and word in miscopied:
            word = "”" if is_open or _ends_word(new, index) else "“"
        elif word == "'" and word in miscopied:
            follows_word = index > 0 and not new.gaps[index] and words[-1] not in "([“"
            word = "’" if follows_word else "‘"
        elif straightens:
            word = straightened(word)
        if word in ("“", "”"):
            is_open = word == "“"
        elif word == "`":
            in_code = not in_code
        words.append(word)
    return words


def _ends_word(wording: Wording, index: int) -> bool:
    return index > 0 and not wording.gaps[index] and bool(wording.gaps[index + 1])
