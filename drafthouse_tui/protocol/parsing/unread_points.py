"""Finds the points and questions in text that cannot be read as moves.

They are counted and reported, so that none of them goes missing unseen.
"""

import re
from collections.abc import Sequence

from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.protocol.parsing.values import settle_priority

_LOCATION_LINE = re.compile(r"^\W*+(?:Location|LOCATION)\W*:")
_PRIORITY_LINE = re.compile(r"\b(?:Priority|PRIORITY|Severity|SEVERITY)[*_`]*:")
_EXACT_PRIORITY_LINE = re.compile(r"\W*+PRIORITY[^\w:]*+:\W*+(?:HIGH|MEDIUM|LOW)\b")
_PRIORITY_VALUE = re.compile(
    r'\b(?:priority|severity)[*_`"]*:[ *_"]*+(\w[^"\n]{0,80})', re.IGNORECASE
)
_JSON_POINTS = re.compile(
    r'"points"\s*:\s*\[\s*\{(?=\s*"(?:title|location|quotes?|body|priority)")'
)
_JSON_TITLE = re.compile(r'"title"\s*:\s*"')
_SIGNALLED_QUESTION = re.compile(
    r"^[^\w\n\"]*+(?:SIGNAL[^\w\n]*+)?DECISION_NEEDED[^\w\n]*+(.*)", re.MULTILINE
)
_JSON_QUESTION = re.compile(r'"question"\s*:\s*"([^"]+)')


def points_in(lines: Sequence[str]) -> int:
    """Count the points that these lines would be, in the Markdown form or the JSON one.

    Code has locations and priorities too, so a point needs a heading above both, or its priority
    exactly as the prompt asks for it.
    """
    points = 0
    awaited: set[re.Pattern[str]] = set()
    for line in lines:
        found = {pattern for pattern in (_LOCATION_LINE, _PRIORITY_LINE) if pattern.search(line)}
        if not found and line.lstrip().startswith(("#", "**")):
            awaited = {_LOCATION_LINE, _PRIORITY_LINE}
        completes_a_point = bool(awaited) and awaited <= found
        if completes_a_point or _EXACT_PRIORITY_LINE.match(line):
            points += 1
            awaited = set()
        awaited -= found
    return points + json_points_in("\n".join(lines))


def json_points_in(text: str) -> int:
    """Count the points in a piece of JSON, even if it is broken or cut short."""
    start = _JSON_POINTS.search(text)
    if start is None:
        return 0
    return max(1, len(_JSON_TITLE.findall(text, start.end())))


def priorities_in(text: str) -> list[Priority]:
    """Return the priorities that text of either form gives its points, the gravest first."""
    priorities = [settle_priority([value]).priority for value in _PRIORITY_VALUE.findall(text)]
    return sorted(priorities, key=lambda priority: -priority.rank)


def questions_in(text: str) -> list[str]:
    """Return the questions for the person in text of either form."""
    in_json = _JSON_QUESTION.findall(text)
    if "DECISION_NEEDED" not in text:
        in_json = [question for question in in_json if has_question_mark(question)]
    return [question.strip() for question in [*_SIGNALLED_QUESTION.findall(text), *in_json]]


def has_question_mark(text: str) -> bool:
    """Return whether the text has a question mark, of ordinary or full width."""
    return "?" in text or "？" in text


def is_markdown_example(opening: str, lines: Sequence[str]) -> bool:
    """Return whether a fence is there to show Markdown: it says so, and starts with a heading."""
    language = opening.strip().strip("`~").strip().lower()
    return language in ("md", "markdown") and "".join(lines).lstrip().startswith("#")
