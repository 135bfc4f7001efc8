"""Turns the blocks of AsciiDoc into nodes."""

import re
from collections.abc import Sequence
from textwrap import dedent

from drafthouse_tui.spec.blocks import Block, BlockKind
from drafthouse_tui.spec.reading.asciidoc.inline import runs_of
from drafthouse_tui.spec.reading.asciidoc.lines import (
    HEADING,
    ITEM,
    Extent,
    Form,
    delimiter_of,
    extents_of,
    text_end,
)
from drafthouse_tui.spec.reading.asciidoc.tables import read_table
from drafthouse_tui.spec.reading.nodes import MARK, Kind, Look, Node, Run, bullet_at, paragraph
from drafthouse_tui.spec.reading.reader import Reader

_ADMONITIONS = "NOTE|TIP|IMPORTANT|WARNING|CAUTION"
_ADMONITION_LABEL = re.compile(rf"(?P<name>{_ADMONITIONS}):\s+")
_ADMONITION_STYLE = re.compile(rf"\[(?P<name>{_ADMONITIONS})\b")
_CODE_STYLE = re.compile(
    r"\[(?:source|listing|literal|stem|latexmath|(?P<diagram>mermaid|plantuml|ditaa)|(?=,))"
    r"[^,\]]*(?:,\s*(?P<language>[\w+-]+))?"
)
# What follows the style names who is quoted, which a reader sees.
_QUOTE_STYLE = re.compile(r"\[(?:quote|verse)\b(?:,\s*(?P<credit>.*))?\]")
# Styles are in small letters, so "[Draft]" was meant to be read.
_ONLY_WORDS = re.compile(r"\[[A-Z][^=\]]*\]")
_CODE_DELIMITERS = ("----", "....", "++++", "```", ",", ":", "!")
_RULES = ("'''", "---", "***", "<<<")


class AsciiDocReader(Reader):
    """Reads a block of AsciiDoc."""

    def block(self, text: str, block: Block) -> list[Node]:
        """Read a whole block. Only its document knows how deep an item lies, and its number."""
        lines = text.split("\n")
        if block.kind is BlockKind.HEADING:
            return [self._heading(lines, block.level)]
        extents = list(extents_of(lines))
        if block.kind is BlockKind.LIST_ITEM and extents and ITEM.match(lines[extents[0].body]):
            number = block.ordinal or 1
            item = Extent(Form.ITEM, 0, extents[0].body, len(lines), block.level, number)
            return [self._node(lines, item)]
        return self.blocks(text)

    def blocks(self, text: str) -> list[Node]:
        """Read text that may hold paragraphs, lists and so on."""
        lines = text.split("\n")
        groups: list[list[Node]] = []
        previous_end = None
        for extent in extents_of(lines):
            if extent.form is not Form.ITEM or extent.start != previous_end:
                groups.append([])
            groups[-1].append(self._node(lines, extent))
            previous_end = extent.end
        return [Node(Kind.GROUP, children=group) for group in groups]

    def words(self, text: str) -> list[Run]:
        """Read the text of one paragraph."""
        return runs_of(self.placer, text, Look.PLAIN)

    def _heading(self, lines: Sequence[str], level: int) -> Node:
        marked = HEADING.match(lines[0])
        title = marked["title"] if marked else lines[0].strip()
        return Node(Kind.HEADING, self.title(title), level=level)

    def _node(self, lines: Sequence[str], extent: Extent) -> Node:
        if extent.form is Form.SETTINGS:
            return self.as_typed("\n".join(lines[extent.start : extent.end]))
        above = lines[extent.start : extent.body]
        attributes = "".join(line for line in above if line.startswith("["))
        label: list[Run] = []
        for line in above:
            shown = self._line_above(line.rstrip())
            if shown and label:
                label.append(self.placer.added(": ", Look.ASIDE))
            label += shown
        body = self._body(lines[extent.body : extent.end], extent, attributes)
        if admonition := _ADMONITION_STYLE.search(attributes):
            return Node(Kind.CALLOUT, label, body, info=admonition["name"].lower())
        delimiter = delimiter_of(lines[extent.body]) if body else ""
        if delimiter.startswith(("=", "*", "_")) or _QUOTE_STYLE.search(attributes):
            return Node(Kind.CALLOUT, label, body)
        title = [Node(Kind.TERM, label)] if label else []
        return Node(Kind.GROUP, children=[*title, Node(Kind.SPACED_GROUP, children=body)])

    def _line_above(self, line: str) -> list[Run]:
        """Return what is seen of a block's title, or of a line of its attributes."""
        if line.startswith("."):
            return self.words(line[1:])
        if admonition := _ADMONITION_STYLE.match(line):
            runs = self.label(admonition["name"])
            self.placer.skip(line[admonition.end() :])
            return runs
        quote = _QUOTE_STYLE.match(line)
        if quote and quote["credit"]:
            self.placer.skip(line[: quote.start("credit")])
            return self.words(quote["credit"])
        if _ONLY_WORDS.fullmatch(line):
            return self.placer.text(line)
        self.placer.skip(line)
        return []

    def _body(self, lines: Sequence[str], extent: Extent, attributes: str) -> list[Node]:
        text = "\n".join(lines)
        match extent.form:
            case Form.HEADING:
                return [self._heading(lines, level=len("####"))]
            case Form.COMMENT:
                return [self.comment(text)]
            case Form.ITEM:
                return [self._item(lines, extent)]
            case Form.DELIMITED:
                return self._delimited(lines, attributes)
        if not text:
            return []
        if text.strip() in _RULES:
            return [Node(Kind.RULE)]
        if text[0].isspace() or _CODE_STYLE.search(attributes):
            return [self.code(dedent(text), _language_in(attributes))]
        if admonition := _ADMONITION_LABEL.match(text):
            label = self.label(admonition["name"])
            body = paragraph(self.words(text[admonition.end() :]))
            return [Node(Kind.CALLOUT, label, [body], info=admonition["name"].lower())]
        return [paragraph(self.words(text))]

    def _delimited(self, lines: Sequence[str], attributes: str) -> list[Node]:
        opening, *inner = lines
        marks = delimiter_of(opening)
        if inner and inner[-1].rstrip() == marks:
            inner.pop()
        text = "\n".join(inner)
        if marks.startswith("|") and "format=" not in attributes:
            return [read_table(self, text, attributes)]
        if marks.startswith((*_CODE_DELIMITERS, "|")) or _CODE_STYLE.search(attributes):
            language = opening.strip().removeprefix(marks)
            self.placer.skip(opening)
            return [self.code(text, language or _language_in(attributes))]
        return self.blocks(text)

    def _item(self, lines: Sequence[str], extent: Extent) -> Node:
        item = ITEM.match(lines[0])
        assert item, "only such a line starts an item"
        words = self.words(item["term"]) if item["term"] else [self._mark(item["mark"], extent)]
        first_line = lines[0][item.end() :]
        # What a term means may follow after an empty line.
        text_start = 2 if len(lines) > 1 and not lines[1].strip() else 1
        end = text_end(lines, text_start, in_list=True)
        text = "\n".join([first_line, *lines[1:end]]).strip()
        children = [paragraph(self.words(text))] if text else []
        children += self.blocks(_without_continuations(lines[end:]))
        return Node(Kind.TERM if item["term"] else Kind.ITEM, words, children, level=extent.depth)

    def _mark(self, typed: str, extent: Extent) -> Run:
        seen = typed
        if typed.startswith(("*", "-")):
            seen = bullet_at(extent.depth)
        elif typed.startswith("."):
            seen = f"{extent.number}."
        return self.placer.standing_for(typed, seen, MARK)


def _language_in(attributes: str) -> str:
    style = _CODE_STYLE.search(attributes)
    return (style["diagram"] or style["language"] or "") if style else ""


def _without_continuations(lines: Sequence[str]) -> str:
    """Return the blocks that are attached to an item, with an empty line for each lone "+"."""
    kept = []
    open_marks = ""
    for line in lines:
        marks = delimiter_of(line)
        if marks and open_marks in ("", marks):
            open_marks = "" if open_marks else marks
        kept.append("" if line.strip() == "+" and not open_marks else line)
    return "\n".join(kept)
