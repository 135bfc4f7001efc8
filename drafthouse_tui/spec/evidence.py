"""Checks whether the section that a fix cites has really changed."""

import re
from enum import StrEnum
from weakref import WeakKeyDictionary

from drafthouse_tui.spec.blocks import Block, BlockKind, Chunk, Syntax
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.file_names import changed_files, file_versions, places_to_look
from drafthouse_tui.spec.locations import locate, name_of
from drafthouse_tui.spec.markers import ITEM_NUMBER
from drafthouse_tui.spec.parsing.numbers import split_number
from drafthouse_tui.spec.parsing.outline import TitlePath

_LIST_NUMBER = re.compile(rf"^([ \t]*){ITEM_NUMBER}(?=\s)", re.MULTILINE)

# An entry goes when its chunk does, so no old version is kept alive.
_chunk_contents: WeakKeyDictionary[Chunk, str] = WeakKeyDictionary()


class EvidenceVerdict(StrEnum):
    """Says what became of the section that a fix cites."""

    CHANGED = "changed"
    UNCHANGED = "unchanged"
    NOT_FOUND = "not_found"
    AMBIGUOUS = "ambiguous"
    UNCHECKED = "unchecked"
    """Only in another tool's review."""


def check_evidence(before: Document, after: Document, location: str) -> EvidenceVerdict:
    """Return whether the section at `location` differs in more than spacing and numbering."""
    if not (before.is_joined or after.is_joined):
        return _verdict_in_file(before, after, location)
    versions_by_name = {}
    for versions in file_versions(before, after):
        versions_by_name[versions.before.name] = versions
        versions_by_name[versions.after.name] = versions
    # A renamed document goes by two names, and counts once.
    places = {
        versions_by_name[name]: within
        for name, within in places_to_look(versions_by_name, location)
    }
    verdicts = []
    for (old, new), within in places.items():
        if within:
            verdicts.append(_verdict_in_file(old.document, new.document, within))
        else:
            verdicts.append(_verdict_on_whole(old.document, new.document))
    found = [verdict for verdict in verdicts if verdict is not EvidenceVerdict.NOT_FOUND]
    if len(found) > 1:
        return EvidenceVerdict.AMBIGUOUS
    return found[0] if found else EvidenceVerdict.NOT_FOUND


def sections_changed(before: Document, after: Document) -> list[str]:
    """Return the location of each section whose own text differs.

    A section that changed only in one of its subsections is left out.
    """
    locations: list[str] = []
    for old, new in changed_files(before, after):
        locations += map(new.qualified, _sections_changed_in_file(old.document, new.document))
    return locations


def _read_alike(before: Document, after: Document) -> tuple[Document, Document]:
    """Return two versions in one markup. Another guess at it must not pass for a change."""
    if before.read_as is after.read_as or Syntax.TEXT not in (before.syntax, after.syntax):
        return before, after
    syntax = max(before, after, key=lambda version: len(version.outline.headings)).read_as
    return Document(before.text, syntax), Document(after.text, syntax)


def _verdict_in_file(before: Document, after: Document, location: str) -> EvidenceVerdict:
    before, after = _read_alike(before, after)
    return _verdict(_Comparison(before, after), _Comparison(after, before), location)


def _verdict_on_whole(before: Document, after: Document) -> EvidenceVerdict:
    before, after = _read_alike(before, after)
    old = _content_of(before, 0, before.line_count)
    new = _content_of(after, 0, after.line_count)
    return EvidenceVerdict.UNCHANGED if old == new else EvidenceVerdict.CHANGED


def _sections_changed_in_file(before: Document, after: Document) -> list[str]:
    before, after = _read_alike(before, after)
    names = [*_names_of_changed(after, before), *_names_of_changed(before, after)]
    old = _Comparison(before, after)
    new = _Comparison(after, before)
    return [
        name for name in dict.fromkeys(names) if _verdict(old, new, name) is EvidenceVerdict.CHANGED
    ]


class _Comparison:
    """Compares sections of one version with their counterparts in another."""

    def __init__(self, document: Document, other: Document, *, own_text: bool = False) -> None:
        """Get ready to compare two versions. With `own_text`, subsections are left out."""
        self.document = document
        self._other = other
        self._own_text = own_text
        self._twins_by_path: dict[TitlePath, set[str]] = {}
        self._twins_by_title: dict[str, set[str]] = {}

    def differs(self, index: int) -> bool:
        """Return whether this section reads like none that it may be in the other version."""
        return self._content(self.document, index) not in self._counterpart_contents(index)

    def _counterpart_contents(self, index: int) -> set[str]:
        if index == 0:
            return self._contents_in_other([0])
        here = self.document.outline
        there = self._other.outline
        path = here.paths[index]
        if path in there.by_path:
            if path not in self._twins_by_path:
                self._twins_by_path[path] = self._contents_in_other(there.by_path[path])
            return self._twins_by_path[path]
        title = here.titles[index]
        if title not in self._twins_by_title:
            # Namesakes count only if they are not already accounted for under their own parents.
            namesakes = there.by_title.get(title, [])
            unclaimed = [twin for twin in namesakes if there.paths[twin] not in here.by_path]
            self._twins_by_title[title] = self._contents_in_other(unclaimed)
        return self._twins_by_title[title]

    def _contents_in_other(self, indexes: list[int]) -> set[str]:
        return {self._content(self._other, index) for index in indexes}

    def _content(self, document: Document, index: int) -> str:
        section = document.section(index)
        end = section.own_end if self._own_text else section.end
        return _content_of(document, section.start, end)


def _verdict(old: _Comparison, new: _Comparison, location: str) -> EvidenceVerdict:
    found = [(side, locate(side.document, location)) for side in (old, new)]
    most_found = max(len(sections) for _, sections in found)
    if most_found == 0:
        return EvidenceVerdict.NOT_FOUND
    if most_found > 1:
        return EvidenceVerdict.AMBIGUOUS
    # A number may mean another section once an edit has moved it, so each is compared with its
    # own counterpart.
    for side, sections in found:
        if sections and side.differs(side.document.index_of(sections[0])):
            return EvidenceVerdict.CHANGED
    return EvidenceVerdict.UNCHANGED


def _names_of_changed(document: Document, other: Document) -> list[str]:
    comparison = _Comparison(document, other, own_text=True)
    untouched = set(other.own_texts)
    return [
        name_of(document, document.section(index))
        for index, text in enumerate(document.own_texts)
        if text not in untouched and comparison.differs(index)
    ]


def _content_of(document: Document, start: int, end: int) -> str:
    """Return these lines without whitespace, heading depths, or heading and list numbers."""
    parts = []
    for top, chunk in document.chunks_in(start, end):
        bottom = top + chunk.lines
        is_whole = start <= top and bottom <= end
        # The last chunk may have been given a line break that the text lacks.
        if is_whole and chunk is not document.chunks[-1]:
            if chunk not in _chunk_contents:
                _chunk_contents[chunk] = _read_content(document, top, bottom)
            parts.append(_chunk_contents[chunk])
        else:
            parts.append(_read_content(document, max(start, top), min(end, bottom)))
    return "".join(parts)


def _read_content(document: Document, start: int, end: int) -> str:
    if document.syntax is Syntax.VERBATIM:
        # In code and data, indentation has a meaning.
        return "".join(f"{line.rstrip()}\n" for line in document.lines[start:end] if line.strip())
    parts = []
    at = start
    for block in document.blocks_in(start, end):
        parts.append(document.source(at, block.start))
        parts.append(_without_numbering(block, document.source(block.start, block.end)))
        at = block.end
    parts.append(document.source(at, end))
    return "".join("".join(parts).split())


def _without_numbering(block: Block, source: str) -> str:
    if block.kind is BlockKind.HEADING:
        _, title = split_number(block.title)
        return "#" + title
    # In plain text, a list is read as prose.
    is_numbered_prose = block.kind is BlockKind.PROSE and bool(_LIST_NUMBER.match(source))
    if block.kind is BlockKind.LIST_ITEM or is_numbered_prose:
        return _LIST_NUMBER.sub(r"\g<1>1.", source)
    return source
