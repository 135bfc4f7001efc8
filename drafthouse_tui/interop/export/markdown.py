"""Exports a review as a decision record in Markdown, fit for a pull request."""

import re

from drafthouse_tui.debate.outcome import standing
from drafthouse_tui.debate.state import Entry, Point, State
from drafthouse_tui.interop.export.outline import byline, closing_lists, groups, preface, remarks
from drafthouse_tui.store.labels import spec_label_of
from drafthouse_tui.store.source import ReviewSource
from drafthouse_tui.text import fenced, one_line, visible
from drafthouse_tui.views.entries import describe
from drafthouse_tui.views.terms import status_word

_MARKUP = re.compile(
    r"""
    [\\`*_\[\]<>|~&$\#]     # Marks that have a meaning anywhere in a line.
    | ^[-+=]                # The start of a list, or the underline of a heading.
    | (?<=\d)[.)](?=\s|$)   # The end of a list item's number.
    """,
    re.VERBOSE,
)
_MENTION_OR_TICKET = re.compile(r"@(?=\w)|#(?=\d)")
_WORD_JOINER = "&#8288;"
_TABLE_HEAD = ("| Point | Priority | Status | |", "|---|---|---|---|")


def to_markdown(source: ReviewSource) -> str:
    """Return the record: the outcome, a table of points, and then each point's thread."""
    state = source.state
    result = standing(state)
    parts = [
        f"# Review of {_text(spec_label_of(source))}",
        f"**{_text(result.outcome)}**. {_text(result.reason)}",
        *map(_text, preface(source)),
    ]
    rows: list[str] = []
    for _, points in groups(state):
        rows += map(_table_row, points)
    if rows:
        parts.append("\n".join([*_TABLE_HEAD, *rows]))
    for heading, points in groups(state):
        parts.append(f"## {heading}")
        for point in points:
            parts += _point(point, state)
    for heading, items in closing_lists(state):
        parts.append(f"## {heading}")
        parts.append("\n".join(f"- {_text(item)}" for item in items))
    return "\n\n".join(parts) + "\n"


def _table_row(point: Point) -> str:
    return f"| {point.id} | {point.priority} | {status_word(point.status)} | {_text(point.title)} |"


def _point(point: Point, state: State) -> list[str]:
    parts = [f"### {point.id}: {_text(point.title)}", *map(_text, remarks(point, state))]
    for entry in point.standing_thread:
        parts += _entry(entry)
    return parts


def _entry(entry: Entry) -> list[str]:
    wording = describe(entry)
    parts = [f"**{_text(byline(entry))}**"]
    if wording.body:
        parts.append("\n".join(map(_quoted_line, wording.body.split("\n"))))
    if wording.facts:
        parts.append("\n".join(f"- {fact.label}: {_text(fact.text)}" for fact in wording.facts))
    if wording.diff:
        parts.append(fenced(visible(wording.diff), "diff"))
    return parts


def _quoted_line(line: str) -> str:
    # The two spaces keep the line break.
    return f"> {_text(line)}  " if line.strip() else ">"


def _text(words: str) -> str:
    """Return outside text on one line, in a form in which none of it is markup.

    A joiner after @ and # keeps a code host from notifying a person or linking a ticket.
    """
    escaped = _MARKUP.sub(r"\\\g<0>", one_line(words))
    return _MENTION_OR_TICKET.sub(rf"\g<0>{_WORD_JOINER}", escaped)
