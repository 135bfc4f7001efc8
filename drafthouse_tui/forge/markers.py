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
_MARKER = re.compile(r"<!-- drafthouse (?P<key>[0-9a-f]+)(?: (?P<news>[0-9a-f]+))? -->")


class Marker(NamedTuple):
    """Says which point a comment is about, and how much of that point's story it tells."""

    key: str
    """It is the same for the same finding in a fork, or in another review."""
    news: str = ""
    """It names the latest thing that had become of the point, if anything had."""

    def __str__(self) -> str:
        return f"<!-- drafthouse {self.key} {self.news}".rstrip() + " -->"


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
    """Return a text under these markers. They go first, where nothing that is written can be."""
    return "\n".join([*map(str, markers), "", text])


def markers_in(body: str) -> list[Marker]:
    """Return the markers with which a body begins."""
    markers = []
    for line in _hidden_lines(body):
        if found := _MARKER.fullmatch(line):
            markers.append(Marker(found["key"], found["news"] or ""))
    return markers


def unmarked(body: str) -> str:
    """Return a body as a reader sees it, without its markers."""
    lines = body.split("\n")
    return "\n".join(lines[len(_hidden_lines(body)) :]).strip("\r\n")


def _hidden_lines(body: str) -> list[str]:
    hidden = []
    # A body that was edited in a browser comes back with CRLF.
    for line in map(str.strip, body.split("\n")):
        if line != OUR_REVIEW and not _MARKER.fullmatch(line):
            break
        hidden.append(line)
    return hidden
