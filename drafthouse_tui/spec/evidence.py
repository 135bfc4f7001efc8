"""Did the section that a fix cites really change?"""

import re
from enum import StrEnum
from functools import lru_cache

from drafthouse_tui.spec.blocks import BlockKind
from drafthouse_tui.spec.document import Document, Section, split_number
from drafthouse_tui.spec.locations import locate, name_of

_LIST_NUMBER = re.compile(r"^([ \t]*)\d{1,9}[.)](?=\s)", re.MULTILINE)


class EvidenceVerdict(StrEnum):
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    NOT_FOUND = "not_found"
    AMBIGUOUS = "ambiguous"
    UNCHECKED = "unchecked"
    """Only in another tool's review."""


def check_evidence(before: Document, after: Document, location: str) -> EvidenceVerdict:
    old = locate(before, location)
    new = locate(after, location)
    if not old and not new:
        return EvidenceVerdict.NOT_FOUND
    if len(old) > 1 or len(new) > 1:
        return EvidenceVerdict.AMBIGUOUS
    # A number may mean another section once an edit has moved it, so each is compared with its own counterpart.
    changed = any(_differs(before, section, after) for section in old) or any(
        _differs(after, section, before) for section in new
    )
    return EvidenceVerdict.CHANGED if changed else EvidenceVerdict.UNCHANGED


def sections_changed(before: Document, after: Document) -> list[str]:
    """Locations of the sections whose own text differs, leaving out those that changed only in a subsection."""
    names: list[str] = []
    for document, other in ((after, before), (before, after)):
        untouched = {other.source(section.start, section.own_end) for section in other.sections}
        names.extend(
            name_of(document, section)
            for section in document.sections
            if document.source(section.start, section.own_end) not in untouched
            and _differs(document, section, other, own_text=True)
        )
    return [
        name
        for name in dict.fromkeys(names)
        if check_evidence(before, after, name) is EvidenceVerdict.CHANGED
    ]


def _differs(
    document: Document, section: Section, other: Document, *, own_text: bool = False
) -> bool:
    text = _substance(document, section, own_text)
    return all(
        _substance(other, twin, own_text) != text
        for twin in _counterparts(document, section, other)
    )


def _counterparts(document: Document, section: Section, other: Document) -> list[Section]:
    """What this section may be in the other version."""
    if section.level == 0:
        return [other.sections[0]]
    here, there = (
        [s for s in version.sections[1:] if s.title == section.title]
        for version in (document, other)
    )
    path = _path(document, section)
    same_path = [twin for twin in there if _path(other, twin) == path]
    if not same_path:
        # Its namesakes count only if they are not already accounted for under their own parents.
        paths_here = {tuple(_path(document, namesake)) for namesake in here}
        return [twin for twin in there if tuple(_path(other, twin)) not in paths_here]
    return same_path


def _path(document: Document, section: Section) -> list[str]:
    return [ancestor.title for ancestor in document.lineage(section)]


@lru_cache(maxsize=1024)
def _substance(document: Document, section: Section, own_text: bool) -> str:
    """The section's text without whitespace, heading depths, or the numbers of headings and lists."""
    end = section.own_end if own_text else section.end
    parts = []
    at = section.start
    for block in document.blocks_in(section.start, end):
        source = document.source(block.start, block.end)
        if block.kind is BlockKind.HEADING:
            source = "#" + split_number(block.title)[1]
        elif block.kind is BlockKind.LIST_ITEM or (
            block.kind is BlockKind.PROSE and _LIST_NUMBER.match(source)
        ):
            source = _LIST_NUMBER.sub(r"\g<1>1.", source)
        parts += [document.source(at, block.start), source]
        at = block.end
    parts.append(document.source(at, end))
    return "".join("".join(parts).split())
