"""Finds the headings of plain text, which only their numbers and their layout give away."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from drafthouse_tui.spec.parsing.numbers import in_figures, split_number

# How a line with a section number may start.
_NUMBERED_LINE = (
    r"(?:\d{1,2}[.．、\s]|[A-Z]\.\d|(?i:appendix|annex|section|chapter)\s"
    r"|[第（(一二三四五六七八九十附付§])"
)

_LONGEST_TITLE = 80
_NARROWEST_PAGE = 65
# A line with a number like these may be a heading without an empty line above it.
_TELLING_NUMBER = (
    r"\d{1,2}(?:\.\d{1,2})++\.?[ ]++[^\W\da-z]|[第（]?[一二三四五六七八九十\d]{1,3}[、章节節）]"
)
_CANDIDATE = re.compile(
    rf"""
    (?: \n [ \t\f]*+ \n \f? | \n (?= {_TELLING_NUMBER} ) (?<= (?P<end_above> . ) \n ) )
    (?= (?P<overline> [ \t]*+ (?: ={{3,}} | -{{3,}} | \*{{3,}} ) [ \t]*+ \n )?
        (?P<indent> [ \t\u3000]*+ )
        (?= (?<![ \t]) | {_NUMBERED_LINE} | .*+\n[ \t]*+[-=~*]{{3}} )
        (?P<title> \S.{{0,{_LONGEST_TITLE}}}+ ) \n
        (?P<second> .*+ ) \n (?P<third> .*+ )
    )
    """,
    re.VERBOSE,
)
_UNDERLINE = re.compile(r"[ \t]*+([-=~*])\1{2,}+[ \t]*$")
_LEVEL_BY_UNDERLINE = {"=": 1, "*": 1, "-": 2, "~": 3}
_TOP_LEVEL = 2
_DEEPEST_LEVEL = 6
# The end of a sentence, of an entry in the contents or of a page's footer, or a gap as in a table.
_NOT_IN_A_TITLE = re.compile(r"[,;，；、]$|\.[ ]?\.[ ]?\.[ .]*\d+$|\S[ ]{4}|\[Page \w+\]|[|。{]")
_ENDS_A_SENTENCE = (".", ":", "!", "：")
_FIGURES = re.compile(r"\d+")
_NUMERALS = re.compile("[一二三四五六七八九十]+")
_ROMAN_NUMBER = re.compile(r"[IVX]{1,4}\.[ ]+[A-Z]")
_CAPITALS = re.compile(r"[A-Z][A-Z][A-Z\d /&'’,()-]{2,58}")
_MOST_WORDS_UNNUMBERED = 7
_MOST_WORDS_WITH_A_STOP = 4
_MOST_NUMBERS_SKIPPED = 3


class Heading(NamedTuple):
    """Locates a heading."""

    offset: int
    height: int
    level: int


class _Candidate(NamedTuple):
    """Holds a line that is set apart from what is above it, and the two lines below."""

    position: int
    """Its place among the candidates."""
    end_above: str
    """The last character of the line above, which is empty for most."""
    overlines: int
    indent: int
    line: str
    second: str
    third: str

    @property
    def number(self) -> str:
        return split_number(self.line)[0] or ""

    @property
    def underline(self) -> str:
        match = _UNDERLINE.match(self.second)
        return match[1] if match else ""

    @property
    def following(self) -> str:
        """Return the next line with any text, if it is near."""
        return self.second if self.second.strip() else self.third


def headings_in(text: str) -> list[Heading]:
    """Return the headings of a text that ends with a line break, in order."""
    above = "\n\n"
    matches = list(_CANDIDATE.finditer(f"{above}{text}\n\n"))
    shapes = _shapes_of(tuple([match.groups("") for match in matches]))
    return [
        Heading(text.rfind("\n", 0, matches[position].end() - len(above)) + 1, height, level)
        for position, height, level in shapes
    ]


# Most fixes change none of the candidates.
@lru_cache(maxsize=8)
def _shapes_of(found: tuple[tuple[str, ...], ...]) -> list[tuple[int, int, int]]:
    """Return the position, the height and the level of each candidate that is a heading."""
    candidates = [
        _Candidate(position, above, len(overline[:1]), len(indent), line.rstrip(), second, third)
        for position, (above, overline, indent, line, second, third) in enumerate(found)
        if any(map(str.isalnum, line))
    ]
    levels = _numbered(_without_contents(_numbered_titles(candidates)))
    # Among numbered sections, a short line that stands out is likelier a term than a heading.
    numbered_part = range(min(levels, default=0), max(levels, default=0))
    underlined = {each.position: level for each in candidates if (level := _underlined_level(each))}
    shapes = []
    for candidate in candidates:
        level = levels.get(candidate.position) or underlined.get(candidate.position)
        if not (level or underlined or candidate.position in numbered_part):
            level = _TOP_LEVEL if _stands_out(candidate) else None
        if level:
            height = candidate.overlines + (2 if candidate.underline or _wraps(candidate) else 1)
            shapes.append((candidate.position, height, level))
    return shapes


def _numbered_titles(candidates: list[_Candidate]) -> list[_Candidate]:
    """Return the numbered lines that could be headings, by their words and their neighbours."""
    titles: list[_Candidate] = []
    under_previous = ""
    for candidate in candidates:
        follows_candidate = candidate.line == under_previous
        follows_title = bool(titles) and titles[-1].position == candidate.position - 1
        if follows_candidate:
            is_set_apart = follows_title
        else:
            is_set_apart = candidate.end_above in ".!?" or not candidate.line.isascii()
        if is_set_apart and _reads_as_title(candidate):
            titles.append(candidate)
        under_previous = candidate.second.rstrip()
    return titles


def _without_contents(candidates: list[_Candidate]) -> list[_Candidate]:
    """Return only the last of each number and title. Any before it is in a table of contents."""
    by_words = {split_number(" ".join(each.line.split())): each for each in candidates}
    return sorted(by_words.values())


def _wraps(candidate: _Candidate) -> bool:
    """Say whether a title goes on in a second line that is aligned with it, as in an RFC."""
    title = split_number(candidate.line)[1]
    words = candidate.second.strip()
    column = candidate.indent + len(candidate.line) - len(title)
    # A bare number, as in "4 lines of it", may as well start a sentence.
    is_bare = candidate.line.split()[0].isdecimal()
    if not (title and words and candidate.number) or is_bare or candidate.third.strip():
        return False
    was_full = len(candidate.line) + len(words.split()[0]) > _NARROWEST_PAGE
    return was_full and candidate.second.find(words) == column and words[-1] not in ".:"


def _reads_as_title(candidate: _Candidate) -> bool:
    """Say whether a line has a number, and then words that could be a title."""
    number, title = split_number(candidate.line)
    if number is None or candidate.underline:
        return number is not None
    if _NOT_IN_A_TITLE.search(title) or not any(map(str.isalpha, candidate.line)):
        return False
    stands_alone = not candidate.second.strip() or _wraps(candidate)
    if title.endswith(_ENDS_A_SENTENCE):
        return stands_alone and len(title.split()) <= _MOST_WORDS_WITH_A_STOP
    if stands_alone:
        return True
    # With text directly below, it must not be the first line of a paragraph or of a list.
    below = candidate.second.strip()
    is_short = len(title.split()) <= _MOST_WORDS_UNNUMBERED
    next_number = split_number(below)[0]
    is_list = next_number is not None and _form_of(next_number) == _form_of(number)
    return is_short and not (below[0].islower() or is_list)


def _numbered(candidates: list[_Candidate]) -> dict[int, int]:
    """Return the level of each numbered line that is a heading and no item, by its position."""
    whole = [each for each in candidates if each.number.isdecimal()]
    margin = min((each.indent for each in whole), default=0)
    kept = _without_lists(
        [each for each in whole if each.indent == margin or _is_surely_a_title(each)]
    )
    section = 0
    whole_positions = {each.position for each in kept}
    for candidate in candidates:
        first, dot, _ = candidate.number.partition(".")
        if candidate.position in whole_positions:
            section = int(first)
        # Within section 9, "1.2" is a version.
        elif not first.isdecimal() or (dot and int(first) >= section):
            kept.append(candidate)
    # Chinese and Japanese show depth by the form of a number, in the order of first use.
    forms: dict[str, int] = {}
    levels = {}
    for candidate in sorted(kept):
        number = candidate.number
        depth = number.count(".")
        if not number.isascii() or number.startswith("(") or (forms and number.isdecimal()):
            depth = forms.setdefault(_form_of(number), len(forms))
        levels[candidate.position] = min(_TOP_LEVEL + depth, _DEEPEST_LEVEL)
    return levels


def _form_of(number: str) -> str:
    """Return what the numbers of one depth have in common, such as "1.1" or "(一)"."""
    return _NUMERALS.sub("一", _FIGURES.sub("1", number))


def _is_surely_a_title(candidate: _Candidate) -> bool:
    """Say whether a line counts although it is indented, as a centred title is."""
    return candidate.line.isupper() or candidate.line[0].isalpha()


def _without_lists(candidates: list[_Candidate]) -> list[_Candidate]:
    """Return the lines whose whole numbers run through the text, and not through one list."""
    still_to_come = Counter(int(each.number) for each in candidates)
    kept: list[_Candidate] = []
    section = 0
    next_item = None
    for candidate in candidates:
        number = int(candidate.number)
        still_to_come[number] -= 1
        has_no_text = _number_of(candidate.following) == str(number + 1)
        if candidate.underline or candidate.line[0].isalpha():
            is_item = False
        elif candidate.line.endswith(_ENDS_A_SENTENCE):
            # It reads like an item, and so counts only where it fills a gap between sections.
            is_item = not kept or number != section + 1 or still_to_come[number] > 0
            is_item = is_item or number == next_item
        elif number == next_item:
            is_item = number != section + 1 or still_to_come[number] > 0 or not kept
        else:
            is_item = number == 1 and (section > 0 or has_no_text) and candidate.line[1] != "、"
        next_item = number + 1 if is_item else None
        if not is_item and (candidate.underline or number <= section + _MOST_NUMBERS_SKIPPED):
            kept.append(candidate)
            section = number
    return kept


def _number_of(line: str) -> str:
    return in_figures(split_number(line.strip())[0] or "")


def _underlined_level(candidate: _Candidate) -> int | None:
    if _NOT_IN_A_TITLE.search(candidate.line):
        return None
    return _LEVEL_BY_UNDERLINE.get(candidate.underline)


def _stands_out(candidate: _Candidate) -> bool:
    """Say whether a line with no number is a heading, by its capitals or its indented text."""
    line = candidate.line
    if candidate.number or candidate.indent or candidate.overlines or not line[0].isupper():
        return False
    if _NOT_IN_A_TITLE.search(line) or line.endswith(_ENDS_A_SENTENCE) or ":" in line:
        return False
    if _ROMAN_NUMBER.match(line):
        return len(line.split()) <= _MOST_WORDS_UNNUMBERED and not _ROMAN_NUMBER.match(
            candidate.following
        )
    if _CAPITALS.fullmatch(line):
        return not (candidate.second.isupper() or candidate.second[:1].islower())
    # As with an RFC's "Abstract", the text under it is indented.
    has_text_under = not candidate.second.strip() and candidate.third.startswith(("  ", "\t"))
    return has_text_under and len(line.split()) <= _MOST_WORDS_UNNUMBERED
