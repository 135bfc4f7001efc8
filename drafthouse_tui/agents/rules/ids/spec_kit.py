"""Finds the IDs of spec-kit's families that a design cites and never defines."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from drafthouse_tui.agents.rules.design import DesignProse
from drafthouse_tui.agents.rules.findings import Finding
from drafthouse_tui.agents.rules.ids.elsewhere import Hints
from drafthouse_tui.agents.rules.ids.families import FAMILIES, STORIES, Family, defining_files
from drafthouse_tui.agents.rules.prose import span_of
from drafthouse_tui.spec.document import File

_PREFIX = "|".join(family.prefix for family in FAMILIES)
_ID = re.compile(rf"(?<![^\W_])(?P<prefix>{_PREFIX}|User Story )(?P<digits>\d{{1,4}})(?!\d)")
# One ID, or several that are run together, as in FR-001/002, FR-001–004 and T001..T004.
_CITATION = re.compile(
    rf"""
    (?<![^\W_]) (?<![/#.:-])
    (?:{_PREFIX}) \d{{1,4}}[a-z]?
    (?: (?:[/–-]|\.\.\.?) (?:{_PREFIX})? \d{{1,4}}[a-z]? ){{0,50}}+
    (?![^\W_]|[-./]\w|%)
    """,
    re.VERBOSE,
)
_STEP = re.compile(rf"(?P<prefix>{_PREFIX})?(?P<digits>\d+)")
# In the document that defines a family, an ID that stands like this may be defined in another form.
_MAYBE_DEFINED = re.compile(
    rf"""
    (?: ^ (?: \[[^\]\n\d]{{1,8}}\] | \d{{1,3}}[.)] | [^\w\n] | _ ){{0,40}}+    # after marks alone
      | \*\* | <(?:b|strong|td)> )
    (?P<prefix>{_PREFIX}|User[ ]Story[ ]) (?P<digits>\d{{1,4}}) (?!\d)
    (?: (?: [ ]?[/,+&–-][ ]? (?:{_PREFIX}) | [/–-] ) (?P<last>\d{{1,4}}) ){{0,50}}    # or several
    """,
    re.MULTILINE | re.VERBOSE,
)
_MOST_ON_ONE_LINE = 50


class _Id(NamedTuple):
    """Holds an ID without any letter after its number, since FR-008a is a part of FR-008."""

    prefix: str
    digits: str

    @property
    def key(self) -> tuple[str, int]:
        """Return what FR-4 and FR-004 have in common."""
        return self.prefix, int(self.digits)

    def __str__(self) -> str:
        return self.prefix + self.digits


def _id_of(match: re.Match[str]) -> _Id:
    return _Id(match["prefix"].replace("User Story ", STORIES.prefix), match["digits"])


class _Definitions:
    """Knows which IDs a design defines, and which of the others it ought to."""

    def __init__(self, design: DesignProse) -> None:
        self._design = design
        self._families: dict[str, Family] = {}
        self._lowest: dict[str, int] = {}
        self._widths: set[tuple[str, int]] = set()
        self._known: set[tuple[str, int]] = set()
        for family in FAMILIES:
            for file, definitions in defining_files(design, family).items():
                self._add_definitions(family, definitions)
                self._add_other_forms(family, file)

    @property
    def is_empty(self) -> bool:
        """Return whether the design defines no family at all."""
        return not self._families

    def lacks(self, cited: _Id) -> bool:
        """Return whether an ID belongs to a series that the design defines, and is not in it."""
        family = self._families.get(cited.prefix)
        if family is None or cited.key in self._known:
            return False
        if family.has_look_alikes and (cited.prefix, len(cited.digits)) not in self._widths:
            return False
        # A series that starts late carries on from an earlier feature's.
        return int(cited.digits) > self._lowest[cited.prefix] and cited.key not in self._elsewhere

    def _add_definitions(self, family: Family, definitions: list[re.Match[str]]) -> None:
        for definition in definitions:
            for prefix, digits in map(_id_of, _ID.finditer(definition["id"])):
                self._families[prefix] = family
                self._lowest[prefix] = min(int(digits), self._lowest.get(prefix, int(digits)))
                self._widths.add((prefix, len(digits)))
                self._known.add((prefix, int(digits)))

    def _add_other_forms(self, family: Family, file: File) -> None:
        for match in _MAYBE_DEFINED.finditer(file.document.text):
            prefix, first = _id_of(match).key
            last = max(first, int(match["last"] or first))
            if self._families.get(prefix) is family:
                numbers = range(first, last + 1)[:_MOST_ON_ONE_LINE]
                self._known.update((prefix, number) for number in numbers)

    @cached_property
    def _elsewhere(self) -> set[tuple[str, int]]:
        """Return the IDs that another document may add, and all that a context file has."""
        texts = list(self._design.context)
        for prose in self._design.prose.values():
            for family in FAMILIES:
                texts += [match["id"] for match in family.definition.finditer(prose.text)]
        return {_id_of(match).key for text in texts for match in _ID.finditer(text)}


def undefined_ids(design: DesignProse) -> Iterator[Finding]:
    """Yield each citation of an ID that the design should define, and does not."""
    definitions = _Definitions(design)
    if definitions.is_empty:
        return
    suspects = []
    in_doubt: set[tuple[str, int]] = set()
    for file, prose in design.prose.items():
        hints = Hints(design, file)
        for citation in prose.matches(_CITATION):
            missing = list(filter(definitions.lacks, _ids_in(citation)))
            if missing and hints.put_in_doubt(span_of(citation)):
                # Once it is known as another design's, it may be cited by itself.
                in_doubt.update(cited.key for cited in missing)
            elif missing:
                suspects.append((file, span_of(citation), missing))
    for file, span, missing in suspects:
        if certain := [str(cited) for cited in missing if cited.key not in in_doubt]:
            problem = f"nothing defines {' or '.join(certain)}"
            yield Finding(span, problem, slot=span).moved(file.offset)


def _ids_in(citation: re.Match[str]) -> list[_Id]:
    """Return the IDs that are written out. A range may well have gaps, so only its ends count."""
    is_a_tag = citation.string.endswith("[", 0, citation.start())
    if citation[0].startswith(STORIES.prefix) and not is_a_tag:
        # Outside a task's tag, US1 may be a region.
        return []
    ids: list[_Id] = []
    for prefix, digits in _STEP.findall(citation[0]):
        if prefix:
            ids.append(_Id(prefix, digits))
        elif len(digits) == len(ids[-1].digits) and digits > ids[-1].digits:
            ids.append(_Id(ids[-1].prefix, digits))
        elif len(digits) >= len(ids[-1].digits):
            # FR-021-003 is no range, but the third requirement of feature 21.
            return []
    return ids
