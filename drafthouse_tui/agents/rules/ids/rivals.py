"""Finds the IDs to which two documents of one folder give different demands.

A plan or a status report often restates an ID in the very form of its definition. So only two
lines that each demand something, in words that have almost nothing in common, count.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from drafthouse_tui.agents.rules.design import DesignProse, base_name
from drafthouse_tui.agents.rules.findings import Finding
from drafthouse_tui.agents.rules.ids.families import FAMILIES, Family
from drafthouse_tui.agents.rules.prose import Prose, span_of
from drafthouse_tui.debate.duplicates import word_likeness
from drafthouse_tui.spec.document import File, Span

_DEMAND = re.compile(r"\b(?:MUST|SHALL)\b(?P<what>.+)")
_MOST_WORDS_SHARED = 0.2


class _Demand(NamedTuple):
    """Holds a line that defines an ID by what must be done."""

    file: File
    id: str
    what: str
    line: Span
    slot: Span


def rival_definitions(design: DesignProse) -> Iterator[Finding]:
    """Yield each demand whose ID a document beside it has already given to another."""
    for family in FAMILIES:
        firsts: dict[tuple[str, str], _Demand] = {}
        files = sorted(design.prose, key=lambda file: base_name(file.name) != family.usual_file)
        for file in files:
            folder = posixpath.dirname(file.name)
            demands = list(_demands_in(file, design.prose[file], family))
            rivals = []
            for demand in demands:
                first = firsts.setdefault((folder, demand.id), demand)
                is_other = word_likeness(first.what, demand.what) <= _MOST_WORDS_SHARED
                if first.file != file and is_other:
                    rivals.append((demand, first))
            # A document that is mostly such IDs has a numbering of its own, as another feature has.
            if len(rivals) > 1 and 2 * len(rivals) > len(demands):
                continue
            for demand, first in rivals:
                earlier = design.prose[first.file].excerpt(first.line)
                problem = f"{demand.id} is already defined in {first.file.name}, by {earlier}"
                yield Finding(demand.line, problem, slot=demand.slot).moved(file.offset)


def _demands_in(file: File, prose: Prose, family: Family) -> Iterator[_Demand]:
    for definition in family.definition.finditer(prose.text):
        rest = file.document.rest_of_line(definition.end())
        if demand := _DEMAND.search(rest):
            line = Span(definition.start(), definition.end() + len(rest.rstrip()))
            yield _Demand(file, definition["id"], demand["what"], line, span_of(definition, "id"))
