"""Writes and reads the hidden lines by which DraftHouse knows its own comments on a pull request.

The pull request is the one record of what has been posted. So a request whose answer was lost, a
pending review that the person discarded, and a second machine all need no special care.
"""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from drafthouse_tui.debate.state import State
from drafthouse_tui.text import sha256

OUR_REVIEW = "<!-- drafthouse -->"
"""The first line of the body of each review that DraftHouse makes."""

_DIGITS = 12
_MARKER = re.compile(
    r"<!-- drafthouse (?P<key>\w+)(?: news (?P<news>\w+))?(?: fix (?P<fix>\w+))?"
    r"(?: part (?P<part>\w+))?(?P<closes> closed)? -->"
)
# A body that was edited in a browser comes back with CRLF, and perhaps with words before these.
_HIDDEN_LINES = re.compile(r"(?:<!-- drafthouse [0-9a-z ]*-->\s*)+")


class Marker(NamedTuple):
    """Says which point a comment is about, and how much of that point's story it tells."""

    key: str
    """It is the same for the same finding in a fork, or in another review."""
    news: str = ""
    """It names the latest thing that had become of the point, if anything had."""
    fix: str = ""
    """It names the fix that was suggested, if one was."""
    part: str = ""
    """It names a further place of that fix, if the comment is only about that."""
    closes: bool = False
    """The news was the end of the point: it was resolved or withdrawn."""

    def __str__(self) -> str:
        names = {"news": self.news, "fix": self.fix, "part": self.part}
        fields = "".join(f" {field} {name}" for field, name in names.items() if name)
        return f"<!-- drafthouse {self.key}{fields}{' closed' if self.closes else ''} -->"


def digest(*parts: object) -> str:
    """Return a short name for these values."""
    return sha256(repr(parts))[:_DIGITS]


def keys_of(state: State) -> dict[str, str]:
    """Map the ID of each point to the key in its markers."""
    keys = {}
    times_seen: Counter[str] = Counter()
    for point in state.points.values():
        raised = point.raised
        finding = digest(raised.title, raised.location, raised.quotes)
        times_seen[finding] += 1
        keys[point.id] = digest(finding, times_seen[finding])
    return keys


def marked(markers: Iterable[Marker | str], text: str) -> str:
    """Return a text under these markers. They go first, where no agent's words can be."""
    return "\n".join([*map(str, markers), "", text])


def is_marked(body: str) -> bool:
    """Say whether a body has DraftHouse's hidden lines."""
    return _HIDDEN_LINES.search(body) is not None


def markers_in(body: str) -> list[Marker]:
    """Return a body's markers. Only the first run counts, since an agent's code may hold more."""
    hidden = _HIDDEN_LINES.search(body)
    found = _MARKER.findall(hidden[0]) if hidden else ()
    return [Marker(key, news, fix, part, bool(closes)) for key, news, fix, part, closes in found]


def unmarked(body: str) -> str:
    """Return a body as a reader sees it, without its markers."""
    return _HIDDEN_LINES.sub("", body, count=1).strip("\r\n")
