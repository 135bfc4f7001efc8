"""A decision record, fit for a pull request."""

import re

from drafthouse_tui.debate.outcome import standing
from drafthouse_tui.debate.state import Entry
from drafthouse_tui.interop.export.outline import byline, closing_lists, groups, preface, remarks
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import fenced, one_line, visible
from drafthouse_tui.views.wording import describe


def to_markdown(record: Record) -> str:
    state = record.state
    result = standing(record.state)
    parts = [
        f"# Review of {_text(state.settings.spec_name)}",
        f"**{_text(result.outcome)}**. {_text(result.reason)}",
    ]
    parts += map(_text, preface(state))
    if rows := [
        f"| {p.id} | {p.priority} | {p.status} | {_text(p.title)} |"
        for _, points in groups(state)
        for p in points
    ]:
        parts.append("\n".join(["| Point | Priority | Status | |", "|---|---|---|---|", *rows]))
    for heading, points in groups(state):
        parts.append(f"## {heading}")
        for point in points:
            parts += [f"### {point.id}: {_text(point.title)}", *map(_text, remarks(point, state))]
            parts += [part for entry in point.thread for part in _entry(entry)]
    for heading, items in closing_lists(state):
        parts += [f"## {heading}", "\n".join(f"- {_text(item)}" for item in items)]
    return "\n\n".join(parts) + "\n"


def _entry(entry: Entry) -> list[str]:
    wording = describe(entry)
    parts = [
        f"**{_text(byline(entry))}**",
        "\n".join(
            f"> {_text(line)}  " if line.strip() else ">" for line in wording.body.split("\n")
        )
        * bool(wording.body),
        "\n".join(f"- {label}: {_text(value)}" for label, value in wording.facts),
        fenced(visible(wording.diff), "diff") * bool(wording.diff),
    ]
    return list(filter(None, parts))


def _text(words: str) -> str:
    """Nothing in it is markup. A joiner after @ and # keeps a code host from notifying a person or linking a ticket."""
    escaped = re.sub(r"[\\`*_\[\]<>|~&$#]|^[-+=]|(?<=\d)[.)](?=\s|$)", r"\\\g<0>", one_line(words))
    return re.sub(r"@(?=\w)|#(?=\d)", r"\g<0>&#8288;", escaped)
