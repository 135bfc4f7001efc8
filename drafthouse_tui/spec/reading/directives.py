"""Reads the directives that reStructuredText and MyST share. None of them is ever carried out."""

import csv
import re
from textwrap import dedent
from typing import NamedTuple

from drafthouse_tui.spec.reading.nodes import MARK, Kind, Node, paragraph
from drafthouse_tui.spec.reading.placer import MisreadError
from drafthouse_tui.spec.reading.reader import Reader
from drafthouse_tui.spec.reading.tables import TableBuilder

_CODE = re.compile(r"code|code-block|code-cell|sourcecode")
# The name is all that need be said of these.
_CODE_BY_NAME = re.compile(r"math|mermaid|doctest|parsed-literal|productionlist|testcode")
# What follows the name on the first line is the start of the text, and no title.
_ADMONITION = re.compile(
    r"attention|caution|danger|error|hint|important|note|tip|warning|seealso|todo"
)
_PROSE = re.compile(
    r"""
      admonition | topic | sidebar | rubric | epigraph | highlights | pull-quote | compound
    | container | only | margin | glossary | table | centered | hlist | deprecated | version\S+
    | dropdown | toggle | card | grid\S* | tabs? | tab-\S+ | group-tab
    | (?:\w+:)? (?: function | method | class | exception | attribute | data | module | option )
    """,
    re.VERBOSE,
)
# Either fields with their wrapped values, or MyST's YAML between two rules.
_OPTIONS = re.compile(r"(?::[\w -]+:(?:[ \t].*)?\n(?:[ \t]+\S.*\n)*)+|---\n(?:.*\n)*?---\n")
_OPTION = re.compile(r"^:?(?P<name>[\w -]+):[ \t]*(?P<value>.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)
_BULLET = re.compile(r"^[-*+](?:[ \t]+|$)", re.MULTILINE)


class Directive(NamedTuple):
    """Holds the parts of a directive as they were typed, in the order of the source."""

    name: str
    argument: str
    options: str
    body: str

    @classmethod
    def of(cls, name: str, argument: str, content: str) -> "Directive":
        """Return a directive, given the lines under its first with their margin taken off."""
        options = _OPTIONS.match(content.rstrip("\n") + "\n")
        end = options.end() if options else 0
        return cls(name, argument.strip(), content[:end], content[end:])

    @property
    def kind(self) -> str:
        """Return its name as it is compared."""
        return self.name.strip("{}").lower()

    def option(self, name: str) -> str:
        """Return the value of one of its options, or nothing."""
        values = {option["name"]: option["value"] for option in _OPTION.finditer(self.options)}
        return values.get(name, "")


def read_directive(reader: Reader, directive: Directive, *, holds_prose: bool = False) -> Node:
    """Return a directive as what it stands for. The body of an unknown one is kept as typed.

    With `holds_prose`, the markup itself says that such a body is prose.
    """
    kind = directive.kind
    if _CODE.fullmatch(kind) or _CODE_BY_NAME.fullmatch(kind):
        return _code(reader, directive)
    if kind in ("image", "figure"):
        return _figure(reader, directive)
    if kind in ("list-table", "csv-table"):
        return _table(reader, directive)
    if _ADMONITION.fullmatch(kind) and not (holds_prose or directive.options):
        body = f"{directive.argument}\n{directive.body}"
        directive = directive._replace(argument="", body=body)
    if holds_prose or _ADMONITION.fullmatch(kind) or _PROSE.fullmatch(kind):
        return _callout(reader, directive)
    label = reader.placer.text(f"{directive.name} {directive.argument}".strip(), MARK)
    content = (directive.options + directive.body).strip("\n")
    children = [reader.as_typed(content)] if content else []
    return Node(Kind.CALLOUT, label, children)


def _options_of(reader: Reader, directive: Directive) -> list[Node]:
    return [reader.as_typed(directive.options)] if directive.options else []


def _callout(reader: Reader, directive: Directive) -> Node:
    name = directive.name
    if directive.kind in ("admonition", "topic", "rubric", "table") and directive.argument:
        reader.placer.skip(name)
        name = ""
    label = reader.label(name, directive.argument)
    children = _options_of(reader, directive) + reader.blocks(directive.body)
    return Node(Kind.CALLOUT, label, children, info=directive.kind)


def _code(reader: Reader, directive: Directive) -> Node:
    reader.placer.skip(directive.name)
    language = directive.kind
    nodes = []
    if _CODE.fullmatch(directive.kind):
        language = directive.argument
        reader.placer.skip(language)
    elif directive.argument:
        nodes.append(reader.code(directive.argument))
    nodes += _options_of(reader, directive)
    if directive.body.strip():
        nodes.append(reader.code(dedent(directive.body).strip("\n"), language))
    return Node(Kind.GROUP, children=nodes)


def _figure(reader: Reader, directive: Directive) -> Node:
    typed = f"{directive.name} {directive.argument}\n{directive.options}"
    image = reader.placer.image(typed, directive.option("alt"), directive.argument)
    return Node(Kind.GROUP, children=[paragraph([image]), *reader.blocks(directive.body)])


def _table(reader: Reader, directive: Directive) -> Node:
    placer = reader.placer
    placer.skip(directive.name)
    nodes = [paragraph(reader.words(directive.argument))] if directive.argument else []
    builder = TableBuilder()
    for option in _OPTION.finditer(directive.options):
        if option["name"] == "header":
            placer.skip("header")
            _add_rows(reader, builder, _csv_rows(option["value"].replace("\n", "")), header_rows=1)
        elif option["name"] in ("file", "url"):
            nodes.append(reader.as_typed(option[0]))
        else:
            placer.skip(option[0])
    body = dedent(directive.body)
    if directive.kind == "csv-table":
        rows = _csv_rows(body)
    else:
        rows = [_items_in(row) for row in _items_in(body)]
    header_rows = directive.option("header-rows")[:1]
    _add_rows(reader, builder, rows, int(header_rows) if header_rows.isdecimal() else 0)
    return Node(Kind.GROUP, children=[*nodes, builder.table()])


def _add_rows(
    reader: Reader, builder: TableBuilder, rows: list[list[str]], header_rows: int
) -> None:
    for number, row in enumerate(rows):
        for cell in row:
            builder.add_cell(reader.blocks(cell))
        builder.end_row(is_header=number < header_rows)


def _csv_rows(text: str) -> list[list[str]]:
    try:
        return list(csv.reader(text.splitlines(keepends=True), skipinitialspace=True))
    except csv.Error as error:
        raise MisreadError(text) from error


def _items_in(text: str) -> list[str]:
    """Return the text of each item of a list with bullets, without its margin."""
    items = []
    for item in _BULLET.split(text)[1:]:
        first_line, _, rest = item.partition("\n")
        is_nested_list = _BULLET.match(first_line) and not _BULLET.search(dedent(rest))
        # The lines of a row's only cell are indented under that cell, and must stay so.
        items.append(item if is_nested_list else f"{first_line}\n{dedent(rest)}")
    return items
