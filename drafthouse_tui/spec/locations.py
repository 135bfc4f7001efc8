"""Names a section, and finds the sections that a name means."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from weakref import WeakKeyDictionary, proxy

from drafthouse_tui.spec.document import Document, File, Section
from drafthouse_tui.spec.file_names import PATH_SEPARATOR, named_in, places_to_look
from drafthouse_tui.spec.limits import MOST_HEADINGS
from drafthouse_tui.spec.parsing.numbers import SECTION_NUMBER, in_figures, narrow, split_number
from drafthouse_tui.spec.parsing.outline import PREAMBLE, Outline
from drafthouse_tui.spec.reading.read import title_as_read
from drafthouse_tui.text import one_line

_Indexes = Sequence[int]
"""Sections by their index in the outline, in ascending order."""

_NUMBER_FIRST = re.compile(
    rf"""
    (?: §+\s* | (?i:section|sec\.)\s+ )?
    (?P<number> {SECTION_NUMBER} ) [.):,]?
    (?: \s+[-–—:]?\s* (?P<title>.*) )?
    $
    """,
    re.VERBOSE,
)
_MOST_SECTIONS_OFFERED = 30
_LONGEST_NAME = 200
_EMOJI_FIRST = re.compile(r"[^\w\x00-\x7f]+\s*(?=\w)")
_NTH = re.compile(r"(?P<name>.+) \[(?P<nth>[1-9]\d{0,5})\]$")
_STARTS_WITH_A_PATH = re.compile(r"\S+\.[a-z]+(?: >|$)")
_HEADING_MARKS = re.compile(r"^#+\s+")
_CLOSING_REMARK = re.compile(r"\([^§]*\)$")
_WRAPPERS = "`*\"'“”‘’ "
_DECORATION = str.maketrans("–—", "--", "[]`*\"'“”‘’")


def locate(document: Document, location: str) -> list[Section]:
    """Return every section that `location` can mean: a number, a whole title, or a " > " path.

    Where even the path is repeated, "Notes [2]" means the second. Among several documents, a
    path may start with a document's name, and that name alone means all of the document.
    """
    if not document.is_joined:
        indexes = _finder_for(document.outline).find(location)
        return [document.section(index) for index in indexes]
    files = {file.name: file for file in document.files}
    sections = []
    for name, within in places_to_look(files, location):
        sections += _locate_in_file(document, files[name], within)
    return sections


def _locate_in_file(document: Document, file: File, location: str) -> list[Section]:
    first = document.first_section_of(file)
    if not location:
        return [replace(document.section(first), end=file.line + file.document.line_count)]
    indexes = _finder_for(file.document.outline).find(location)
    return [document.section(first + index) for index in indexes]


def file_named_in(document: Document, location: str) -> File | None:
    """Return the document that a location begins by naming, if it names exactly one."""
    if not document.is_joined:
        return document.files[0]
    files = {file.name: file for file in document.files}
    named = named_in(files, location)
    return files[named[0].name] if len(named) == 1 else None


def with_file_name(document: Document, location: str, quoted_at: int | None) -> str:
    """Return a point's location with the full name of its document in front, if that is known.

    Where the location could be in several, the place of the point's quote decides.
    """
    if not document.is_joined:
        return location
    files = {file.name: file for file in document.files}
    named = named_in(files, location)
    places = places_to_look(files, location)
    found = [each for each in places if _locate_in_file(document, files[each.name], each.location)]
    candidates = found or named
    if quoted_at is not None and len(candidates) != 1:
        quoted = document.file_holding(quoted_at)
        if not candidates:
            # A file that is no document, such as a standing rule, keeps its own name.
            return location if _STARTS_WITH_A_PATH.match(location) else quoted.qualified(location)
        candidates = [place for place in candidates if place.name == quoted.name]
    if len(candidates) != 1:
        return location
    return files[candidates[0].name].qualified(candidates[0].location)


def heading_offset(document: Document, location: str) -> int | None:
    """Return where the section that `location` means begins, if it means exactly one."""
    sections = locate(document, location)
    if len(sections) != 1:
        return None
    return document.span(sections[0].start, sections[0].end).start


def name_of(document: Document, section: Section) -> str:
    """Return the shortest location that means this section alone, with its document's name."""
    file = document.file_at(section.start)
    index = document.index_of(section) - document.first_section_of(file)
    return file.qualified(_name_in(file.document.outline, max(0, index)))


def sections_on_offer(document: Document, location: str) -> str:
    """Return a sentence that names the sections, for someone whose `location` means none.

    Of very many it names those that are most like the location.
    """
    file = file_named_in(document, location)
    sections = [
        section
        for section in document.sections
        if (section.level or section.own_end > section.body_start)
        and (file is None or document.file_at(section.start).name == file.name)
    ]
    nearest = sections
    if len(sections) > _MOST_SECTIONS_OFFERED:
        wanted = _pairs_of_letters(location)
        by_likeness = sorted(sections, key=lambda each: -_likeness(wanted, each.heading))
        nearest = sorted(by_likeness[:_MOST_SECTIONS_OFFERED], key=lambda each: each.start)
    names = ", ".join(f'"{one_line(name_of(document, each), _LONGEST_NAME)}"' for each in nearest)
    if len(nearest) < len(sections):
        return f"Of its {len(sections):,} sections, the nearest are {names}"
    return f"Its sections are {names}" if len(sections) > 1 else f"Its only section is {names}"


def _pairs_of_letters(name: str) -> set[tuple[str, str]]:
    return set(pairwise(f" {_words(name)} "))


def _likeness(wanted: set[tuple[str, str]], heading: str) -> float:
    pairs = _pairs_of_letters(heading)
    return len(wanted & pairs) / len(wanted | pairs)


def _name_in(outline: Outline, index: int) -> str:
    finder = _finder_for(outline)
    headings = [outline.headings[ancestor] for ancestor in outline.lineage(index)]
    for depth in range(1, len(headings) + 1):
        name = " > ".join(headings[-depth:])
        if finder.find(name) == [index]:
            return name
    heading = outline.headings[index]
    namesakes = finder.find(heading)
    if not _includes(namesakes, index):
        return heading
    nth = bisect_left(namesakes, index) + 1
    return f"{heading} [{nth}]"


class _Finder:
    """Looks up locations in one outline, and remembers the answers."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._by_heading: dict[str, list[int]] = defaultdict(list)
        self._by_words: dict[str, list[int]] = defaultdict(list)
        self._by_number: dict[str, list[int]] = defaultdict(list)
        self._by_figures: dict[str, list[int]] = defaultdict(list)
        self._after_an_emoji: dict[str, list[int]] = defaultdict(list)
        self._found_by_name: dict[str, _Indexes] = {}
        self._found_by_path: dict[str, _Indexes] = {}
        for index in range(1, len(outline.headings)):
            heading = outline.headings[index]
            self._by_heading[heading].append(index)
            for words in {_words(heading), _words(outline.titles[index])}:
                if words:
                    self._by_words[words].append(index)
            if emoji := _EMOJI_FIRST.match(heading):
                self._after_an_emoji[_words(heading[emoji.end() :])].append(index)
            if number := outline.numbers[index]:
                self._by_number[number].append(index)
                self._by_figures[in_figures(number)].append(index)

    def find(self, location: str) -> _Indexes:
        """Return the sections that `location` can mean, as `locate` describes."""
        location = " ".join(location.split())
        if found := self._named(location) or self._at_path(location):
            return found
        if match := _NTH.match(location):
            namesakes = self._named(match["name"]) or self._at_path(match["name"])
            nth = int(match["nth"])
            return namesakes[nth - 1 : nth]
        return []

    def _named(self, name: str) -> _Indexes:
        if name not in self._found_by_name:
            self._found_by_name[name] = self._search_name(name)
        return self._found_by_name[name]

    def _at_path(self, path: str) -> _Indexes:
        if path not in self._found_by_path:
            self._found_by_path[path] = self._search_path(path)
        return self._found_by_path[path]

    def _search_name(self, name: str) -> _Indexes:
        """Try the name as an exact heading, then by its words, then as a section number."""
        outline = self._outline
        if name and name in self._by_heading:
            # "Notes" is no less ambiguous because its twin is called "2. Notes".
            twins = self._by_words.get(_words(name), self._by_heading[name])
            return [i for i in twins if name in (outline.headings[i], outline.titles[i])]
        bare = _HEADING_MARKS.sub("", name).strip(_WRAPPERS)
        for spelling in (name, bare, bare.lstrip("§")):
            if found := self._by_words.get(_words(spelling)):
                return found
        as_read = title_as_read(_HEADING_MARKS.sub("", name), outline.syntax)
        if found := self._by_words.get(_words(as_read)):
            return found
        if _words(bare) == _words(PREAMBLE):
            return [0]
        if " > " in name:
            return []
        if numbered := _NUMBER_FIRST.match(bare):
            return self._search_number(narrow(numbered["number"]), numbered["title"])
        bare = bare.lstrip("§ ")
        number, title = split_number(bare)
        if number:
            return self._search_number(number, title)
        return self._by_number.get(bare) or self._after_an_emoji.get(_words(bare), [])

    def _numbered(self, number: str) -> _Indexes:
        """Return the sections with a number, or else the outermost that write it another way."""
        if number in self._by_number:
            return self._by_number[number]
        levels = self._outline.levels
        alike = self._by_figures.get(in_figures(number), [])
        outermost = min((levels[index] for index in alike), default=0)
        return [index for index in alike if levels[index] == outermost]

    def _search_number(self, number: str, title: str | None) -> _Indexes:
        outline = self._outline
        by_number = self._numbered(number)
        if not title:
            return by_number
        # The title outranks the number, which an edit elsewhere may have moved.
        if by_title := self._by_words.get(_words(title.strip("()"))):
            by_both = [index for index in by_title if outline.numbers[index] == number]
            return by_both or by_title
        # A title that is cut short, or a remark in brackets, names no other section.
        opening = _words(_CLOSING_REMARK.sub("", title))
        return [index for index in by_number if _words(outline.titles[index]).startswith(opening)]

    def _search_path(self, path: str) -> _Indexes:
        """Find the sections at the end of a path. One that skips a level is second best."""
        *outer_names, innermost = PATH_SEPARATOR.split(path)
        if not outer_names:
            return []
        steps = [self._named(name) for name in outer_names]
        direct = []
        distant = []
        for index in self._inside(min(steps, key=len), self._named(innermost)):
            ancestors = self._outline.lineage(index)[:-1]
            if not _passes_through(ancestors, steps):
                continue
            if _includes(steps[-1], ancestors[-1]):
                direct.append(index)
            else:
                distant.append(index)
        return direct or distant

    def _inside(self, outer_sections: _Indexes, candidates: _Indexes) -> _Indexes:
        """Return the candidates that lie anywhere under one of the outer sections."""
        inside: set[int] = set()
        for outer in outer_sections:
            first = bisect_right(candidates, outer)
            end = bisect_left(candidates, self._outline.ends[outer])
            inside.update(candidates[first:end])
        return sorted(inside)


# A finder goes when its outline does, so it must not keep that outline alive itself.
_finders: WeakKeyDictionary[Outline, _Finder] = WeakKeyDictionary()


def _finder_for(outline: Outline) -> _Finder:
    if outline not in _finders:
        _finders[outline] = _Finder(proxy(outline))
    return _finders[outline]


def _passes_through(ancestors: list[int], steps: list[_Indexes]) -> bool:
    """Return whether the ancestors include a section from each of the steps, in order."""
    passed = 0
    for ancestor in ancestors:
        if passed < len(steps) and _includes(steps[passed], ancestor):
            passed += 1
    return passed == len(steps)


def _includes(indexes: _Indexes, index: int) -> bool:
    position = bisect_left(indexes, index)
    return position < len(indexes) and indexes[position] == index


@lru_cache(maxsize=2 * MOST_HEADINGS)
def _words(name: str) -> str:
    """Return a name without the case, marks and spacing that an agent may copy differently."""
    return " ".join(name.translate(_DECORATION).casefold().split()).strip(" .:")
