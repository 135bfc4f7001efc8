"""Naming a section, and finding the sections that a name means."""

import re
from collections import defaultdict
from functools import lru_cache

from drafthouse_tui.spec.document import PREAMBLE, SECTION_NUMBER, Document, Section
from drafthouse_tui.spec.markdown import plain_title

_NUMBER_FIRST = re.compile(
    rf"(?:§+\s*|(?i:section|sec\.)\s+)?({SECTION_NUMBER})[.):,]?(?:\s+[-–—:]?\s*(.*))?$"
)
_NTH = re.compile(r"(.+) \[([1-9]\d{0,5})\]$")
_DECORATION = str.maketrans("–—", "--", "[]`*\"'“”‘’")


class _Index:
    def __init__(self, document: Document) -> None:
        self.by_heading: dict[str, list[Section]] = defaultdict(list)
        self.by_words: dict[str, list[Section]] = defaultdict(list)
        self.by_number: dict[str, list[Section]] = defaultdict(list)
        for section in document.sections[1:]:
            self.by_heading[section.heading].append(section)
            for words in {_words(section.heading), _words(section.title)} - {""}:
                self.by_words[words].append(section)
            if section.number:
                self.by_number[section.number].append(section)


_index_of = lru_cache(maxsize=8)(_Index)


def locate(document: Document, location: str) -> list[Section]:
    """Every section that `location` can mean: a number, a whole title, or a " > " path.

    Where even the path is repeated, "Notes [2]" means the second.
    """
    location = " ".join(location.split())
    if found := _by_name(document, location) or _by_path(document, location):
        return found
    if nth := _NTH.match(location):
        return (_by_name(document, nth[1]) or _by_path(document, nth[1]))[int(nth[2]) - 1 :][:1]
    return []


def heading_offset(document: Document, location: str) -> int | None:
    """Where the one section that `location` means begins."""
    sections = locate(document, location)
    return document.span(sections[0].start, sections[0].end).start if len(sections) == 1 else None


def name_of(document: Document, section: Section) -> str:
    """The shortest location that means this section alone."""
    headings = [ancestor.heading for ancestor in document.lineage(section)]
    for depth in range(1, len(headings) + 1):
        name = " > ".join(headings[-depth:])
        if locate(document, name) == [section]:
            return name
    namesakes = locate(document, section.heading)
    return (
        f"{section.heading} [{namesakes.index(section) + 1}]"
        if section in namesakes
        else section.heading
    )


def _words(name: str) -> str:
    return " ".join(name.translate(_DECORATION).casefold().split()).strip(" .:")


def _by_name(document: Document, name: str) -> list[Section]:
    index = _index_of(document)
    if name and (exact := index.by_heading.get(name)):
        # "Notes" is no less ambiguous because its twin is called "2. Notes".
        return [
            twin
            for twin in index.by_words.get(_words(name), exact)
            if name in (twin.heading, twin.title)
        ]
    bare = re.sub(r"^#+\s+", "", name).strip("`*\"'“”‘’ ")
    for words in (_words(name), _words(bare), _words(bare.lstrip("§")), _words(plain_title(name))):
        if found := index.by_words.get(words):
            return found
    if _words(bare) == _words(PREAMBLE):
        return [document.sections[0]]
    numbered = _NUMBER_FIRST.match(bare)
    if numbered is None or " > " in name:
        return []
    number, title = numbered.groups()
    by_number = index.by_number.get(number, [])
    if not title:
        return by_number
    # The title outranks the number, which an edit elsewhere may have moved.
    by_title = index.by_words.get(_words(title.strip("()")), [])
    both = [section for section in by_title if section.number == number]
    return both or by_title or [section for section in by_number if _only_narrows(title, section)]


def _only_narrows(rest: str, section: Section) -> bool:
    """Whether what follows a number is its title cut short, or a remark in brackets, and so names nothing else."""
    named = _words(re.sub(r"\([^§]*\)$", "", rest))
    return _words(section.title).startswith(named)


def _by_path(document: Document, path: str) -> list[Section]:
    *outer, innermost = re.split(r" [>›→] ", path)
    if not outer:
        return []
    wanted = [set(_by_name(document, part)) for part in outer]
    direct: list[Section] = []
    distant: list[Section] = []
    for section in _by_name(document, innermost):
        ancestors = document.lineage(section)[:-1]
        remaining = iter(ancestors)
        if all(any(ancestor in choices for ancestor in remaining) for choices in wanted):
            (direct if ancestors[-1] in wanted[-1] else distant).append(section)
    return direct or distant
