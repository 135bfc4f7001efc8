"""Cuts lines of AsciiDoc into blocks, for a whole document and for what a block encloses."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

# The marks before a title may be repeated after it.
HEADING = re.compile(
    r"(?P<marks>={1,6}|#{1,6})[ \t]+(?P<title>\S.{0,500}?)(?:[ \t]+(?P=marks))?\s*$"
)
UNDERLINES = "=-~^+"
"""The marks that may stand under a title instead, from the first level down."""
ITEM = re.compile(
    r"""
    [ \t]*+
    (?: (?P<mark> \*{1,5} | - | \.{1,5} | \d{1,9}\. | [a-z]\. | <(?:\d{1,3}|\.)> ) [ \t]+ (?=\S)
      | (?!//) (?P<term> \S.{0,300}? ) (?<![:;]) (?P<colons> :{2,4} | ;; ) (?: [ \t]+ | $ )
    )
    """,
    re.VERBOSE,
)
COMPOUND = re.compile(r"--|=+|\*+|_+")
"""The marks around a block that holds other blocks."""

_DELIMITER = re.compile(
    r"(?P<marks>([-.+/=*_])\2{3,}|--|[|,:!]={3,}|```(?=[\w+-]*\s*$))[\w+-]*\s*$"
)
_ATTRIBUTES = re.compile(r"\[(?![ \[]).*\]\s*$|\[\[[^\[\]]+\]\]\s*$|\[\]\s*$")
_BLOCK_TITLE = re.compile(r"\.[^\s.]")
_SETTING = re.compile(r":[\w!-]+:(?:\s|$)|(?:ifn?def|ifeval|endif|include|toc)::.*\]\s*$")
_START = re.compile(r"\bstart=\"?(\d{1,9})")
_FIGURES = re.compile(r"\d+")


class Form(Enum):
    """Says how a block is written."""

    HEADING = auto()
    DELIMITED = auto()
    ITEM = auto()
    PARAGRAPH = auto()
    COMMENT = auto()
    SETTINGS = auto()


class Extent(NamedTuple):
    """Locates a block. The lines from `start` up to `body` hold its title and attributes."""

    form: Form
    start: int
    body: int
    end: int
    depth: int = 0
    """How many lists an item's own list lies within."""
    number: int = 0
    """An item's place in its list, from 1."""


def extents_of(lines: Sequence[str]) -> Iterator[Extent]:
    """Yield each block. An item is a block of its own, however deep it lies."""
    counts: dict[str, int] = {}
    at = 0
    while at < len(lines):
        if not lines[at].strip():
            at += 1
            continue
        extent = _extent_at(lines, at, in_list=bool(counts))
        item = ITEM.match(lines[extent.body]) if extent.form is Form.ITEM else None
        if item is None or extent.start < extent.body:
            counts.clear()
        if item:
            start = _START.search("".join(lines[extent.start : extent.body]))
            extent = _counted(extent, item, counts, first=int(start[1]) if start else 1)
        yield extent
        at = extent.end


def delimiter_of(line: str) -> str:
    """Return the marks with which this line opens a block, or nothing."""
    delimiter = _DELIMITER.match(line)
    if delimiter is None:
        return ""
    is_alone = line.strip() == delimiter["marks"]
    return delimiter["marks"] if is_alone or line.startswith("```") else ""


def _counted(extent: Extent, item: re.Match[str], counts: dict[str, int], first: int) -> Extent:
    """Give an item its depth and number. A mark that is new to the list opens a list within it."""
    mark = _FIGURES.sub("1", item["mark"] or item["colons"])
    if mark[0].isalpha():
        mark = "a."
    counts[mark] = counts[mark] + 1 if mark in counts else first
    depth = list(counts).index(mark)
    for inner in list(counts)[depth + 1 :]:
        del counts[inner]
    return extent._replace(depth=depth, number=counts[mark])


def _extent_at(lines: Sequence[str], start: int, *, in_list: bool = False) -> Extent:
    body = start
    while body < len(lines) and _describes_next(lines[body]):
        body += 1
    stands_alone = body == len(lines) or not lines[body].strip() or _heading_end(lines, body)
    if body > start and stands_alone:
        has_title = any(_BLOCK_TITLE.match(line) for line in lines[start:body])
        return Extent(Form.PARAGRAPH if has_title else Form.SETTINGS, start, body, body)
    line = lines[body]
    if marks := delimiter_of(line):
        form = Form.COMMENT if marks.startswith("/") else Form.DELIMITED
        return Extent(form, start, body, _delimited_end(lines, body, marks))
    if end := _heading_end(lines, body):
        return Extent(Form.HEADING, start, body, end)
    if line.startswith("//"):
        return Extent(Form.COMMENT, start, body, _end_of_run(lines, body, re.compile("//(?!//)")))
    if _SETTING.match(line):
        return Extent(Form.SETTINGS, start, body, _end_of_run(lines, body, _SETTING))
    item = ITEM.match(line)
    # An indented line is literal text, unless it is clearly an item.
    if item and (item["mark"] or in_list or not line[0].isspace()):
        return Extent(Form.ITEM, start, body, _item_end(lines, body, item))
    return Extent(Form.PARAGRAPH, start, body, text_end(lines, body + 1, in_list=False))


def _describes_next(line: str) -> bool:
    return bool(_ATTRIBUTES.match(line) or _BLOCK_TITLE.match(line))


def _heading_end(lines: Sequence[str], at: int) -> int | None:
    if HEADING.match(lines[at]):
        return at + 1
    title = lines[at].rstrip()
    underline = lines[at + 1].rstrip() if at + 1 < len(lines) else ""
    is_underline = len(underline) > 1 and underline[0] in UNDERLINES and len(set(underline)) == 1
    if not is_underline or abs(len(underline) - len(title)) > 1:
        return None
    may_be_title = any(map(str.isalnum, title)) and not title.startswith(
        (" ", "\t", ".", "[", "//")
    )
    return at + 2 if may_be_title else None


def _end_of_run(lines: Sequence[str], at: int, pattern: re.Pattern[str]) -> int:
    end = at + 1
    while end < len(lines) and pattern.match(lines[end]):
        end += 1
    return end


def _delimited_end(lines: Sequence[str], at: int, marks: str) -> int:
    """Return the end of a block. Prose that is not closed must not swallow the next section."""
    holds_prose = bool(COMPOUND.fullmatch(marks))
    for number in range(at + 1, len(lines)):
        if lines[number].rstrip() == marks:
            return number + 1
        if holds_prose and not lines[number - 1] and HEADING.match(lines[number]):
            break
    return at + 1 if holds_prose else len(lines)


def text_end(lines: Sequence[str], at: int, *, in_list: bool) -> int:
    """Return the first line from `at` on that is no more of the same paragraph."""
    for number in range(at, len(lines)):
        line = lines[number]
        if (
            not line.strip()
            or delimiter_of(line)
            or _ATTRIBUTES.match(line)
            or _SETTING.match(line)
        ):
            return number
        if in_list and (line.strip() == "+" or ITEM.match(line)):
            return number
    return len(lines)


def _item_end(lines: Sequence[str], at: int, item: re.Match[str]) -> int:
    """Return the end of an item's text, and of the blocks that a lone "+" attaches to it."""
    end = at + 1
    is_bare_term = bool(item["term"]) and not lines[at][item.end() :].strip()
    following = lines[end : end + 2]
    # What a term means may follow after an empty line.
    if is_bare_term and len(following) > 1 and not following[0].strip():
        below = following[1]
        if below[:1] in (" ", "\t") and below.strip() and not ITEM.match(below):
            end += 1
    end = text_end(lines, end, in_list=True)
    while end + 1 < len(lines) and lines[end].strip() == "+" and lines[end + 1].strip():
        end = _attached_end(lines, end + 1)
    return end


def _attached_end(lines: Sequence[str], at: int) -> int:
    body = at
    while body + 1 < len(lines) and _describes_next(lines[body]):
        body += 1
    if marks := delimiter_of(lines[body]):
        return _delimited_end(lines, body, marks)
    return text_end(lines, body + 1, in_list=True) if lines[body].strip() else body
