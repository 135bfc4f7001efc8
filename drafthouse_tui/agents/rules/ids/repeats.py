"""Finds the IDs that one document defines twice. `rivals` compares two documents."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from drafthouse_tui.agents.rules.design import DesignProse, base_name
from drafthouse_tui.agents.rules.findings import Finding
from drafthouse_tui.agents.rules.ids.families import FAMILIES, defining_files
from drafthouse_tui.agents.rules.ids.kiro import (
    BUGFIX_CLAUSE,
    BUGFIX_FILE,
    REQUIREMENT_HEADING,
)
from drafthouse_tui.agents.rules.prose import Prose, span_of
from drafthouse_tui.spec.blocks import BlockKind
from drafthouse_tui.spec.document import Span
from drafthouse_tui.text import one_line

_LEADING_ZEROS = re.compile(r"(?<!\d)0+(?=\d)")
# In OpenSpec, a requirement's ID is its heading.
_NAMED_REQUIREMENT = re.compile(r"Requirement:\s*(?P<id>.+)", re.IGNORECASE)
_LIST_OF_REQUIREMENTS = re.compile(r"(?:ADDED |MODIFIED )?Requirements", re.IGNORECASE)
_SAYS_IT_IS_THE_SAME = re.compile(
    r"\((?:cont\b|continued|revised|updated|amended)|~~", re.IGNORECASE
)


class _Definition(NamedTuple):
    """Holds a line that defines an ID, unless it only restates it."""

    name: str
    slot: Span
    """Where the ID stands."""
    group: int | None
    """The same for all the definitions of one list, or of one run of headings."""


def repeated_ids(design: DesignProse) -> Iterator[Finding]:
    """Yield each definition of an ID that its document has defined before."""
    for family in FAMILIES:
        for file, matches in defining_files(design, family).items():
            prose = design.prose[file]
            for finding in _repeats(prose, _on_lines(prose, matches)):
                yield finding.moved(file.offset)
    for file, prose in design.prose.items():
        series = list(_in_headings(prose))
        if base_name(file.name) == BUGFIX_FILE:
            series.append(_on_lines(prose, BUGFIX_CLAUSE.finditer(prose.text)))
        for definitions in series:
            for finding in _repeats(prose, definitions):
                yield finding.moved(file.offset)


def _on_lines(prose: Prose, matches: Iterable[re.Match[str]]) -> list[_Definition]:
    """Return the definitions that a pattern found, each with the list that it is a part of."""
    document = prose.document
    definitions = []
    for match in matches:
        section = prose.section_at(match.start())
        block = document.blocks[document.block_index_of(match.start())]
        if block.kind is BlockKind.LIST_ITEM:
            group = prose.introduction_at(match.start()).start
        else:
            is_heading = block.kind is BlockKind.HEADING
            holder = document.sections[section.parent or 0] if is_heading else section
            group = document.span(holder.start, holder.end).start
        definitions.append(_Definition(match["id"], span_of(match, "id"), group))
    return definitions


def _in_headings(prose: Prose) -> Iterable[list[_Definition]]:
    """Return the requirements of Kiro and OpenSpec, in the series within which each is unique."""
    document = prose.document
    series = defaultdict(list)
    for section in document.sections[1:]:
        parent = document.sections[section.parent or 0]
        heading = section.heading
        match = REQUIREMENT_HEADING.match(heading) or _NAMED_REQUIREMENT.match(heading)
        is_listed = _LIST_OF_REQUIREMENTS.fullmatch(parent.title)
        if not match or not (is_listed or parent.level <= 1):
            continue
        start = document.text.find(match["id"], *document.span(section.start, section.body_start))
        if start >= 0:
            slot = Span(start, start + len(match["id"]))
            series[parent.parent if is_listed else section.parent].append(
                _Definition(match["id"], slot, None)
            )
    return series.values()


def _repeats(prose: Prose, definitions: list[_Definition]) -> Iterator[Finding]:
    """Yield the second definitions, except in a list that mostly restates, as a checklist does."""
    firsts: dict[str, _Definition] = {}
    new_in_group = defaultdict(set)
    repeated_in_group = defaultdict(set)
    repeats = []
    for definition in definitions:
        if _SAYS_IT_IS_THE_SAME.search(prose.source(_line_of(prose, definition))):
            continue
        key = _LEADING_ZEROS.sub("", definition.name)
        if key in firsts:
            repeated_in_group[definition.group].add(key)
            repeats.append((definition, firsts[key]))
        else:
            new_in_group[definition.group].add(key)
            firsts[key] = definition
    for definition, first in repeats:
        if len(repeated_in_group[definition.group]) <= len(new_in_group[definition.group]):
            earlier = prose.excerpt(_line_of(prose, first))
            problem = f"{one_line(definition.name)} is already defined, by {earlier}"
            yield Finding(_line_of(prose, definition), problem, slot=definition.slot)


def _line_of(prose: Prose, definition: _Definition) -> Span:
    line = prose.document.line_at(definition.slot.start)
    start, _ = prose.document.span(line, line + 1)
    return Span(start, start + len(prose.document.lines[line].rstrip()))
