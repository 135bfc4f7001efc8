"""Checks that a Markdown spec's table of contents agrees with its headings."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from drafthouse_tui.agents.rules.anchors import LINK_TO_ANCHOR, Anchors, loose
from drafthouse_tui.agents.rules.findings import Change, DocumentCheck, Finding
from drafthouse_tui.agents.rules.prose import Prose
from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.spec.document import Document, Section, Span, split_number
from drafthouse_tui.spec.reading.read import title_as_read

_ENTRY = re.compile(rf"(?P<indent>[ \t]*)(?P<bullet>[-*+]|\d+\.)[ \t]+{LINK_TO_ANCHOR}\s*")
# An entry of any form, such as one with a remark or a page number after it.
_LISTED_LINK = re.compile(r"[ \t]*(?:[-*+]|\d+\.)[ \t].{0,500}\]\(<?#")
_TITLE = re.compile(r"\b(?:contents|toc)\b", re.IGNORECASE)
_SQUARE_BRACKET = re.compile(r"[\[\]]")
_LIST_NUMBER = re.compile(r"^(\s*)\d+\.")
# How many lines above a list its title may stand, and how many below it the list may go on.
_NEARBY_LINES = 3


@dataclass(frozen=True)
class Contents:
    """Holds a table of contents, which has one entry on each line from `start` on."""

    start: int
    entries: list[re.Match[str]]

    @property
    def lines(self) -> range:
        """Return the numbers of the lines that it takes up."""
        return range(self.start, self.start + len(self.entries))


class _Row(NamedTuple):
    """Holds a line of the rebuilt table, and the section that it leads to, if any."""

    section: Section | None
    text: str


def table_of_contents(prose: Prose) -> Contents | None:
    """Return the first list of links to headings that is labelled as the contents.

    One that goes on after a gap cannot be rebuilt safely, and counts as none.
    """
    if not prose.is_markdown or prose.includes_other_text:
        return None
    lines = prose.markup.split("\n")
    entries: list[re.Match[str]] = []
    for number, line in enumerate([*lines, ""]):
        if entry := _ENTRY.fullmatch(line):
            entries.append(entry)
        elif entries:
            start = number - len(entries)
            above = prose.document.source(max(0, start - _NEARBY_LINES), start)
            if len(entries) > 1 and _TITLE.search(above):
                below = lines[number : number + _NEARBY_LINES]
                beside = [*lines[max(0, start - 1) : start], *below]
                goes_on = any(_LISTED_LINK.match(other) for other in beside)
                return None if goes_on else Contents(start, entries)
            entries = []
    return None


def _stale_contents(prose: Prose) -> Iterator[Finding]:
    document = prose.document
    contents = table_of_contents(prose)
    if contents is None:
        return
    anchors = Anchors(document)
    problems = []
    kept_rows = []
    listed: dict[Section, re.Match[str]] = {}
    for line, entry in enumerate(contents.entries, contents.start):
        anchor = entry["anchor"]
        row = document.lines[line].rstrip("\n") + "\n"
        # An anchor that is dead, or that a site has made, says less than its label may.
        named = loose(title_as_read(row[slice(*entry.span("label"))], document.read_as))
        section = anchors.section(anchor) or anchors.section(named)
        if anchors.is_dead(anchor):
            problems.append(f"it links to #{anchor}, which is no heading")
            if section is None:
                continue
            row = row[: entry.start("anchor")] + anchors.slugs[section] + row[entry.end("anchor") :]
        kept_rows.append(_Row(section, row))
        if section:
            listed[section] = entry
    new_rows = _rows_left_out(document, contents, anchors, listed)
    problems += [f'it leaves out "{section.heading}"' for section in new_rows]
    if problems and listed:
        rows = _renumbered(_merged(kept_rows, new_rows))
        rebuilt = Change(document.span(contents.start, contents.lines.stop), "".join(rows))
        first_line = document.span(contents.start, contents.start + 1)
        quote = Span(first_line.start, first_line.end - len("\n"))
        yield Finding(quote, "; ".join(problems), remedies=(rebuilt,))


def _rows_left_out(
    document: Document, contents: Contents, anchors: Anchors, listed: dict[Section, re.Match[str]]
) -> dict[Section, str]:
    """Write a row for each section that is missing, like the first listed one of its level.

    Sections above the table, and levels that it never lists, do not count as missing.
    """
    models: dict[int, Section] = {}
    for section in listed:
        models.setdefault(section.level, section)
    rows = {}
    for section in document.sections[1:]:
        is_expected = section.start >= contents.lines.stop and section.level in models
        if not is_expected or section in listed or _asks_to_be_omitted(document, section):
            continue
        model = models[section.level]
        entry = listed[model]
        number_in_label, _ = split_number(entry["label"])
        drops_numbers = model.number and not number_in_label
        words = section.title if drops_numbers else section.heading
        label = _SQUARE_BRACKET.sub(r"\\\g<0>", words)
        list_mark = entry["indent"] + entry["bullet"]
        rows[section] = f"{list_mark} [{label}](#{anchors.slugs[section]})\n"
    return rows


def _asks_to_be_omitted(document: Document, section: Section) -> bool:
    """Return whether a comment such as `<!-- omit from toc -->` is on or just above the heading."""
    source = document.source(max(0, section.start - 1), section.body_start)
    _, _, comment = source.partition("<!--")
    return "omit" in comment


def _merged(kept_rows: list[_Row], new_rows: dict[Section, str]) -> Iterator[str]:
    """Yield the kept rows, with each new one ahead of the first that leads to a later section."""
    waiting = deque(new_rows)
    for row in kept_rows:
        while waiting and row.section and waiting[0].start < row.section.start:
            yield new_rows[waiting.popleft()]
        yield row.text
    for section in waiting:
        yield new_rows[section]


def _renumbered(rows: Iterator[str]) -> Iterator[str]:
    """Yield the rows with the numbers of an ordered list counted afresh at each depth."""
    counts: dict[int, int] = {}
    for row in rows:
        indent = len(row) - len(row.lstrip())
        number = counts.get(indent, 0) + 1
        counts = {depth: count for depth, count in counts.items() if depth < indent}
        counts[indent] = number
        yield _LIST_NUMBER.sub(rf"\g<1>{number}.", row)


STALE_CONTENTS = DocumentCheck(
    title="Table of contents out of date",
    priority=Priority.MEDIUM,
    harm="A reader who goes by it misses sections, or looks for ones that are gone.",
    find=_stale_contents,
)
