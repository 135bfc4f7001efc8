"""Turns the block nodes of docutils into our own."""

import re
from collections.abc import Iterable
from textwrap import dedent

from docutils import nodes

from drafthouse_tui.spec.blocks import Block, BlockKind
from drafthouse_tui.spec.reading.directives import Directive, read_directive
from drafthouse_tui.spec.reading.nodes import MARK, Kind, Look, Node, Run, paragraph
from drafthouse_tui.spec.reading.reader import Reader
from drafthouse_tui.spec.reading.rst import parser
from drafthouse_tui.spec.reading.rst.inline import runs_of
from drafthouse_tui.spec.reading.rst.table_lines import QUOTES_A_LITERAL, table_end
from drafthouse_tui.spec.reading.rst.tables import read_table

# Lines that docutils could only take for a paragraph. They go straight to its inline parser.
_PARAGRAPH = re.compile(r"(?!\w+[.)]\s)(?:(?:[^\W_]|``\w|\*+\w).*+(?:\n|\Z))++(?<!::)")
# As at the top of a PEP.
_HEADER_FIELD = re.compile(r"^(?P<name>[A-Z][\w-]*:)(?P<value>.*(?:\n[ \t].*)*)$", re.MULTILINE)
_FEWEST_HEADER_FIELDS = 3
_DIRECTIVE = re.compile(r"\.\. +(?P<name>\S+?) ?::(?=\s|$)(?P<argument>.*)")
_BULLET = re.compile(r"[-*+] ")
_LATER_LINE_AT_MARGIN = re.compile(r"\n\S")
_ENUMERATOR = re.compile(r"\(?(?:\w+|#)[.)]")
_FOOTNOTE_LABEL = re.compile(r"\[[^\]]*\]")


class RstReader(Reader):
    """Reads a block of reStructuredText."""

    def block(self, text: str, block: Block) -> list[Node]:
        """Read a whole block. Only its document knows a heading's level, or that it is literal."""
        if block.kind is BlockKind.HEADING:
            title = text.split("\n")[-2].strip()
            return [Node(Kind.HEADING, self.title(title), level=block.level)]
        if block.kind is BlockKind.CODE and (
            text[:1].isspace() or text.startswith(QUOTES_A_LITERAL)
        ):
            return [self.code(dedent(text))]
        fields = list(_HEADER_FIELD.finditer(text))
        if len(fields) >= _FEWEST_HEADER_FIELDS and not _HEADER_FIELD.sub("", text).strip():
            return [Node(Kind.GROUP, children=[self._header_field(field) for field in fields])]
        return super().block(text, block)

    def blocks(self, text: str) -> list[Node]:
        """Read text that may hold paragraphs, lists and so on."""
        text = text.strip("\n").rstrip()
        if not text:
            return []
        if _PARAGRAPH.fullmatch(text):
            return [paragraph(self.words(text))]
        # docutils builds its state machine anew for each parse, which the commonest blocks skip.
        is_one_block = not _LATER_LINE_AT_MARGIN.search(text)
        if is_one_block and _DIRECTIVE.match(text):
            return [self._directive(text)]
        body = dedent(f" {text[1:]}") if is_one_block and _BULLET.match(text) else ""
        if _PARAGRAPH.fullmatch(body):
            return [Node(Kind.ITEM, [self.bullet()], [paragraph(self.words(body))])]
        lines = text.split("\n")
        if table_end(lines, 0) == len(lines):
            return [read_table(self.placer, RstReader)]
        return self._nodes(parser.parse_blocks(text).children)

    def words(self, text: str) -> list[Run]:
        """Read the text of one paragraph."""
        return runs_of(self.placer, parser.parse_words(text), Look.PLAIN)

    def _header_field(self, field: re.Match[str]) -> Node:
        name = self.placer.text(field["name"], Look.STRONG)
        return Node(Kind.ITEM, name, [paragraph(self.words(field["value"].strip()))])

    def _nodes(self, elements: Iterable[nodes.Node]) -> list[Node]:
        return [node for element in elements for node in self._nodes_of(element)]

    def _runs(self, element: nodes.Node, look: Look = Look.PLAIN) -> list[Run]:
        return runs_of(self.placer, element.children, look)

    def _nodes_of(self, element: nodes.Node) -> list[Node]:
        match element:
            case nodes.paragraph() | nodes.attribution() | nodes.line():
                return [paragraph(self._runs(element))]
            case nodes.title():
                return [Node(Kind.TERM, self._runs(element))]
            case nodes.literal_block():
                return [self.code(element.astext())]
            case nodes.doctest_block():
                return [self.code(element.astext(), "pycon")]
            case nodes.block_quote():
                return [Node(Kind.QUOTE, children=self._nodes(element.children))]
            case nodes.table():
                return [read_table(self.placer, RstReader)]
            case nodes.transition():
                return [Node(Kind.RULE)]
            case nodes.bullet_list() | nodes.enumerated_list():
                return [self._list(element)]
            case nodes.Element():
                return self._explicit_markup(element) or self._named_parts(element)
        return []

    def _explicit_markup(self, element: nodes.Element) -> list[Node]:
        """Read what starts with two dots, if the element is that."""
        match element:
            case parser.DirectiveNode():
                return [self._directive(element.rawsource)]
            case nodes.footnote() | nodes.citation():
                label = self.placer.text(self.placer.upcoming(_FOOTNOTE_LABEL)[0], MARK)
                body = [child for child in element.children if not isinstance(child, nodes.label)]
                return [Node(Kind.ITEM, label, self._nodes(body))]
            case nodes.comment():
                return [self.comment(f".. {element.astext()}")]
            case nodes.target() | nodes.substitution_definition():
                return [self.as_typed(element.rawsource)]
        return []

    def _directive(self, text: str) -> Node:
        first_line, _, content = text.partition("\n")
        opening = _DIRECTIVE.search(first_line)
        if opening is None:
            return self.as_typed(text)
        directive = Directive.of(opening["name"], opening["argument"], dedent(content))
        return read_directive(self, directive)

    def _named_parts(self, element: nodes.Element) -> list[Node]:
        """Read a term, a field or an option with what is said of it, or a list of those."""
        match element:
            case nodes.system_message():
                return []
            case nodes.definition_list_item():
                term, *classifiers, definition = element.children
                runs = self._runs(term)
                for classifier in classifiers:
                    runs += self.placer.text(" : ") + self._runs(classifier)
                return [Node(Kind.TERM, runs, self._nodes(definition.children))]
            case nodes.field():
                name, body = element.children
                runs = self._runs(name, Look.STRONG) + self.placer.text(":", Look.STRONG)
                return [Node(Kind.ITEM, runs, self._nodes(body.children))]
            case nodes.option_list_item():
                options, description = element.children
                runs = self.placer.text(options.astext(), Look.CODE)
                return [Node(Kind.TERM, runs, self._nodes(description.children))]
            case nodes.section():
                return self._nodes(element.children)
        return [Node(Kind.GROUP, children=self._nodes(element.children))]

    def _list(self, element: nodes.Element) -> Node:
        number = self.first_number(element.get("start", 1))
        items = []
        for item in element.children:
            mark = self.bullet()
            if isinstance(element, nodes.enumerated_list):
                typed = self.placer.upcoming(_ENUMERATOR)[0]
                mark = self.placer.standing_for(typed, typed.replace("#", str(number)), MARK)
            self.list_depth += 1
            items.append(Node(Kind.ITEM, [mark], self._nodes(item.children)))
            self.list_depth -= 1
            number += 1
        is_loose = any(len(item.children) > 1 for item in items)
        return Node(Kind.SPACED_GROUP if is_loose else Kind.GROUP, children=items)
