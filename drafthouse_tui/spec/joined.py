"""Joins the documents of a design into one text, and parts them again.

A review has one working text however many documents it has, so that an offset, a mark or a commit
means the same in both cases. Each document follows a line that names it. That line starts with a
control character, which no edit may bring in, so nothing that an agent writes can pass for one.
"""

import re
from collections.abc import Mapping

NAME_LINE_START = "\x1cdocument: "
ONLY_DOCUMENT = ""
"""The name of the one document in a text that is not joined."""

_LEAST_SHARE_KEPT = 0.5
_NAME_LINE = re.compile(rf"^{NAME_LINE_START}(.*)\n", re.MULTILINE)


def is_joined(text: str) -> bool:
    """Say whether a text holds named documents. A folder's does, even if it has only one."""
    return text.startswith(NAME_LINE_START) and "\n" in text


def name_line(name: str) -> str:
    """Return the line that goes before a document."""
    return f"{NAME_LINE_START}{name}\n"


def joined(texts_by_name: Mapping[str, str]) -> str:
    """Return the one text that holds these documents, in order. It undoes `parted`."""
    if ONLY_DOCUMENT in texts_by_name:
        return texts_by_name[ONLY_DOCUMENT]
    return "".join(name_line(name) + _ended(text) for name, text in texts_by_name.items())


def parted(text: str) -> dict[str, str]:
    """Return the text of each document by its name, in order."""
    if not is_joined(text):
        return {ONLY_DOCUMENT: text}
    return dict(named_texts(text))


def named_texts(text: str) -> list[tuple[str, str]]:
    """Return each name in a joined text, with the text that follows it."""
    name_lines = []
    # A search for one character is many times faster than one for a pattern.
    start = text.find(NAME_LINE_START[0])
    while start >= 0:
        if match := _NAME_LINE.match(text, start):
            name_lines.append(match)
        start = text.find(NAME_LINE_START[0], start + 1)
    ends = [*(following.start() for following in name_lines[1:]), len(text)]
    return [(line[1], text[line.end() : end]) for line, end in zip(name_lines, ends, strict=True)]


def renames(before: Mapping[str, str], after: Mapping[str, str]) -> dict[str, str]:
    """Return the new name of each document that has gone, and most of whose lines a new one has."""
    gone = {name: _lines_in(text) for name, text in before.items() if name not in after}
    added = {name: _lines_in(text) for name, text in after.items() if name not in before}
    pairs = []
    for old_name, old_lines in gone.items():
        for new_name, new_lines in added.items():
            share = len(old_lines & new_lines) / max(1, len(old_lines), len(new_lines))
            if share > _LEAST_SHARE_KEPT:
                pairs.append((share, old_name, new_name))
    new_names: dict[str, str] = {}
    for _, old_name, new_name in sorted(pairs, reverse=True):
        if old_name not in new_names and new_name not in new_names.values():
            new_names[old_name] = new_name
    return new_names


def _lines_in(text: str) -> set[str]:
    return {line for line in text.split("\n") if line.strip()}


def _ended(text: str) -> str:
    return text if text.endswith("\n") else f"{text}\n"
