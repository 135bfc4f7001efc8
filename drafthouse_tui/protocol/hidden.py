"""Finding the points and questions in text that cannot be read as moves, so that none of them goes missing unseen."""

import re
from collections.abc import Sequence

_LOCATION_LINE = re.compile(r"\W*location\W*:", re.IGNORECASE)
_PRIORITY_LINE = re.compile(r"(?:^|\W)(?:priority|severity)[*_`]*:\W*\w", re.IGNORECASE)
_SHOUTED_PRIORITY = re.compile(r"\W*PRIORITY\W*:\W*(?:HIGH|MEDIUM|LOW)\b")
_JSON_POINTS = re.compile(r'"points"\s*:\s*\[\s*\{')
_QUESTION = re.compile(r'^\W*SIGNAL\W*DECISION.NEEDED\W*(.*)|"question"\s*:\s*"([^"]*[?？][^"]*)', re.MULTILINE)
_JSON_TITLE = re.compile(r'"title"\s*:\s*"')


def points_in(lines: Sequence[str]) -> int:
    """How many points these lines would be, in the Markdown form or the JSON one.

    Code has locations and priorities too, so a point needs a heading above both, or its priority exactly as asked for.
    """
    points = 0
    missing: set[re.Pattern[str]] = set()
    for line in lines:
        if line.lstrip().startswith(("#", "**")) and not _LOCATION_LINE.match(line) and not _PRIORITY_LINE.search(line):
            missing = {_LOCATION_LINE, _PRIORITY_LINE}
        found = {pattern for pattern in missing if pattern.search(line)}
        missing -= found
        if (found and not missing) or _SHOUTED_PRIORITY.match(line):
            points += 1
            missing = set()
    return points + json_points_in("\n".join(lines))


def json_points_in(text: str) -> int:
    """How many points a piece of JSON has, even if it is broken or cut short."""
    start = _JSON_POINTS.search(text)
    if start is None:
        return 0
    return max(1, len(_JSON_TITLE.findall(text, start.end())))


def questions_in(text: str) -> list[str]:
    """The questions for the person in text of either form."""
    return [(signalled or keyed).strip() for signalled, keyed in _QUESTION.findall(text)]


def is_markdown_example(opening: str, lines: Sequence[str]) -> bool:
    """Whether a fence is there to show Markdown: it says so, and starts with the heading that it shows."""
    language = opening.strip().strip("`~").strip().lower()
    return language in ("md", "markdown") and "".join(lines).lstrip().startswith("#")
