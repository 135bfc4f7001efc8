"""Reads what stands between the `|===` lines of an AsciiDoc table."""

import re

from drafthouse_tui.spec.reading.nodes import Node, paragraph
from drafthouse_tui.spec.reading.reader import Reader
from drafthouse_tui.spec.reading.tables import TableBuilder

# A bar, with what may stand before it: a span or a repeat, an alignment and a style.
_CELL_START = re.compile(
    r"""
    (?: (?<![^\s])
        (?: (?P<columns>\d{1,2})? (?:\.(?P<rows>\d{1,2}))? \+ | (?P<copies>\d{1,2}) \* )?
        [<^>]? (?:\.[<^>])? (?P<style>[adehlms])?
    )?
    (?<!\\) \|
    """,
    re.VERBOSE,
)
_COLUMNS = re.compile(r"""\bcols=(?:"(?P<double>[^"]*)"|'(?P<single>[^']*)'|(?P<bare>[^,\]]*))""")
_REPEATED_COLUMN = re.compile(r"\s*(?P<times>\d{1,2})\*")
_HEADER = re.compile(r"(?<!no)header")
_LINE_THEN_EMPTY_ONE = re.compile(r".+\n[ \t]*\n")


def read_table(reader: Reader, text: str, attributes: str) -> Node:
    """Return a table. Its cells may stand on any lines, so rows are told by counting them."""
    starts = list(_CELL_START.finditer(text))
    ends = [*(start.start() for start in starts[1:]), len(text)]
    styles = _column_styles(attributes) or _styles_of_first_line(text, starts)
    is_header = bool(_HEADER.search(attributes))
    if "noheader" not in attributes and _LINE_THEN_EMPTY_ONE.match(text):
        is_header = True
    builder = TableBuilder()
    for start, end in zip(starts, ends, strict=False):
        reader.placer.skip(start[0])
        content = text[start.end() : end].strip()
        style = start["style"] or styles[builder.skip_to_free_column() % len(styles)]
        nodes = reader.blocks(content) if "a" in style else _paragraphs(reader, content)
        for _ in range(int(start["copies"] or 1)):
            builder.add_cell(nodes, int(start["columns"] or 1), int(start["rows"] or 1))
        if builder.skip_to_free_column() >= len(styles):
            builder.end_row(is_header=is_header)
            is_header = False
    return builder.table()


def _paragraphs(reader: Reader, text: str) -> list[Node]:
    return [paragraph(reader.words(part.strip())) for part in text.split("\n\n")]


def _column_styles(attributes: str) -> list[str]:
    """Return what the `cols` attribute says of each column."""
    named = _COLUMNS.search(attributes)
    value = (named["double"] or named["single"] or named["bare"] or "") if named else ""
    if value.isdecimal() and len(value) <= len("99"):
        return [""] * int(value)
    styles = []
    for column in re.split("[,;]", value) if value else ():
        repeated = _REPEATED_COLUMN.match(column)
        styles += [column] * (int(repeated["times"]) if repeated else 1)
    return styles


def _styles_of_first_line(text: str, starts: list[re.Match[str]]) -> list[str]:
    line_end = (text + "\n").find("\n", starts[0].end()) if starts else 0
    first_row = [start for start in starts if start.start() <= line_end]
    columns = sum(int(start["columns"] or start["copies"] or 1) for start in first_row)
    return [""] * max(1, columns)
