"""Shortens the unchanged text around a change to the sentences nearest to it."""

import re

from drafthouse_tui.spec.word_boundaries import splits_word

ELLIPSIS = "⋯"
_LEAST_KEPT = 30
"""A change near the edge of its sentence gets the next sentence too."""
_MOST_KEPT = 400
"""A sentence that runs on for longer than this is cut between two words."""
_LEAST_LEFT_OUT = 40
_SENTENCE_BREAK = re.compile(
    r"""
      (?<=[^\d\s][.?!]) (?<!e\.g\.) (?<!i\.e\.) \s++ (?![a-z])   # after a stop
    | (?<=[。？！])
    | \n (?![^\W\d])    # before a line that does not go on with a word, such as a list's item
    """,
    re.VERBOSE,
)
_PARAGRAPH_BREAK = re.compile(r"\n[ \t]*\n")


def before_change(context: str) -> str:
    """Return the end of the text that leads up to the first change."""
    start = _start_of_end(context)
    if start < _LEAST_LEFT_OUT:
        return context
    kept = _from(context, start)
    # Where whole lines are left out, an ellipsis would take a row and say nothing.
    return kept if kept.startswith("\n") else ELLIPSIS + kept


def after_change(context: str, changed: str) -> str:
    """Return the start of the text that follows the last change, whose words were `changed`.

    It stops with the paragraph, since what comes next may be the heading of another section.
    """
    last_spaces = changed[len(changed.rstrip()) :]
    if gap := _PARAGRAPH_BREAK.search(last_spaces + context):
        context = context[: max(0, gap.start() - len(last_spaces))]
    end = _end_of_start(context)
    if len(context) - end < _LEAST_LEFT_OUT:
        return context
    return f"{context[:end]} {ELLIPSIS}"


def between_changes(context: str) -> str:
    """Return both ends of the text between two changes."""
    end = _end_of_start(context)
    start = _start_of_end(context)
    if start - end < _LEAST_LEFT_OUT:
        return context
    return f"{context[:end]} {ELLIPSIS}{_from(context, start)}"


def _from(context: str, start: int) -> str:
    """Return the text to put after an ellipsis. What began a line still does, with its indent."""
    line_start = context.rfind("\n", 0, start) + 1
    if context[line_start:start].strip():
        return f" {context[start:]}"
    return f"\n{context[line_start:]}"


def _end_of_start(context: str) -> int:
    """Return where the sentences end that are kept of the text after a change."""
    found = _SENTENCE_BREAK.search(context, _LEAST_KEPT)
    end = found.start() if found else len(context)
    if end > _MOST_KEPT:
        end = _MOST_KEPT
        while splits_word(context, end):
            end += 1
    return end


def _start_of_end(context: str) -> int:
    """Return where the sentences start that are kept of the text before a change."""
    earliest = max(0, len(context) - _MOST_KEPT)
    latest = len(context) - _LEAST_KEPT
    starts = [found.end() for found in _SENTENCE_BREAK.finditer(context, earliest)]
    start = max((start for start in starts if start <= latest), default=earliest)
    while splits_word(context, start):
        start -= 1
    return start
