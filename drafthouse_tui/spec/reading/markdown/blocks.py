"""Turns the block tokens of markdown-it into nodes."""

import re
from collections import ChainMap
from collections.abc import Iterator
from functools import lru_cache
from textwrap import dedent
from typing import Any

from markdown_it.token import Token

from drafthouse_tui.spec.blocks import NO_DEFINITIONS, Block, BlockKind, Definitions
from drafthouse_tui.spec.reading.directives import Directive, read_directive
from drafthouse_tui.spec.reading.markdown.inline import InlineReader
from drafthouse_tui.spec.reading.markdown.parsers import Flavour, parser_for
from drafthouse_tui.spec.reading.nodes import MARK, Kind, Look, Node, Run, paragraph
from drafthouse_tui.spec.reading.placer import Placer
from drafthouse_tui.spec.reading.reader import Reader

# As in {#intro}, {: #intro .wide}, Google Docs' {#goals-&-scope}, and MDX's {/* #intro */}
# or [#intro].
_HEADING_ID = re.compile(r"\\?\{(?::?[ ]?[#.][^{}]*|/\*[ ]?#[^{}]*)\}$| \[#[a-z][\w-]*\]$")
# In a title, two bracketed texts are a link even if the definition is yet to come.
_REFERENCE_IN_TITLE = re.compile(r"\]\[([^\[\]]+)\]")
_DIRECTIVE = re.compile(r"\s*(?P<name>\{[\w:.+-]+\})(?P<argument>.*)")
# As in ":::tip Title", ":::tip[Title]" and Pandoc's "::: {.tip}".
_CONTAINER = re.compile(r"\s*(?P<name>[^\s\[]*)(?:\[(?P<enclosed>.*)\]\s*$|(?P<title>.*))")
_ADMONITION_INFO = re.compile(r'\s*(?P<name>\S*)\s*(?:"(?P<quoted>.*)"\s*$|(?P<title>.*))')
# Anything else after a fence, such as title="a b", is shown above the code.
_LANGUAGE = re.compile(r"[\w+#.,-]+(?!\S)")
_ALERT_MARK = re.compile(r"(?<=\[!)\w+")
_RAW_TAGS = ("<script", "<style", "<textarea", "<?", "<![")
_EMPTY_LINE = re.compile(r"\n[ \t]*\n")


class MarkdownReader(Reader):
    """Reads a block of Markdown, in any of its dialects."""

    def __init__(
        self, placer: Placer, flavour: Flavour, definitions: Definitions = NO_DEFINITIONS
    ) -> None:
        super().__init__(placer)
        self._flavour = flavour
        self._references: ChainMap[str, Any] = ChainMap({}, _references_of(definitions))

    def block(self, text: str, block: Block) -> list[Node]:
        """Read a whole block. Indentation may be what makes it code, so only code keeps that."""
        return super().block(text if block.kind is BlockKind.CODE else dedent(text), block)

    def blocks(self, text: str) -> list[Node]:
        """Read text that may hold paragraphs, lists and so on."""
        tokens = parser_for(self._flavour).parse(text, {"references": self._references})
        lines = text.split("\n")
        for token in tokens:
            if token.map and token.type == "definition":
                typed = "\n".join(lines[token.map[0] : token.map[1]])
                token.content = typed[typed.index("[") :]
        return self._children(iter(tokens))

    def title(self, text: str) -> list[Run]:
        """Read the text of a heading, without the ID that may follow it."""
        for label in _REFERENCE_IN_TITLE.findall(text):
            self._references.setdefault(" ".join(label.upper().split()), {"href": "", "title": ""})
        heading_id = _HEADING_ID.search(text)
        if heading_id is None:
            return self.words(text)
        runs = self.words(text[: heading_id.start()].rstrip())
        self.placer.skip(heading_id[0])
        return runs

    def words(self, text: str) -> list[Run]:
        """Read the text of one paragraph."""
        return self._words_in(self._flavour, text)

    def _words_in(self, flavour: Flavour, text: str, look: Look = Look.PLAIN) -> list[Run]:
        parser = parser_for(flavour)
        tokens = parser.inline.parse(text, parser, {"references": self._references}, [])
        return InlineReader(self.placer, tokens, is_speech=flavour is Flavour.SPEECH).runs(look)

    def _children(self, tokens: Iterator[Token]) -> list[Node]:
        """Read up to and including the token that closes the present one."""
        nodes = []
        for token in tokens:
            if token.nesting < 0:
                break
            nodes += [self._container(token, tokens)] if token.nesting else self._leaf(token)
        return nodes

    def _container(self, token: Token, tokens: Iterator[Token]) -> Node:
        match token.type.removesuffix("_open"):
            case "paragraph":
                return paragraph(self.words(_content_of(tokens)))
            case "heading":
                title = paragraph(self.title(_content_of(tokens)))
                return Node(Kind.HEADING, title.words, level=int(token.tag.removeprefix("h")))
            case "bullet_list" | "ordered_list":
                return self._list(token, tokens)
            case "table":
                return self._table(tokens)
            case "footnote_reference":
                label = token.meta["label"]
                mark = self.placer.standing_for(f"[^{label}]:", f"[{label}]", MARK)
                return Node(Kind.ITEM, [mark], self._children(tokens))
            case "alert" | "admonition" | "tab":
                return self._callout(token, tokens)
            case _:
                return Node(Kind.QUOTE, children=self._children(tokens))

    def _callout(self, token: Token, tokens: Iterator[Token]) -> Node:
        name = ""
        title = token.content
        if token.type == "alert_open":
            name = self.placer.upcoming(_ALERT_MARK)[0]
        elif info := _ADMONITION_INFO.match(token.info) if token.info else None:
            name = info["name"]
            title = info["quoted"] or info["title"] or ""
        label = self.label(name, title)
        # The parser follows the opening with a title of its own making, if there is any.
        if token.type == "alert_open" or (token.type == "admonition_open" and token.content):
            next(tokens)
            _content_of(tokens)
        return Node(Kind.CALLOUT, label, self._children(tokens), info=name.lower())

    def _list(self, token: Token, tokens: Iterator[Token]) -> Node:
        number = self.first_number(int(token.attrs.get("start", 1)))
        items = []
        for opening in tokens:
            if opening.nesting < 0:
                break
            mark = self.bullet()
            if opening.info:
                mark = self.placer.standing_for(opening.info + opening.markup, f"{number}.", MARK)
            inner = list(_up_to_closer(opening, tokens))
            self.list_depth += 1
            children = self._children(iter(inner))
            self.list_depth -= 1
            # The parser hides the paragraphs of a list that has no empty lines between its items.
            own = [each for each in inner if each.level == opening.level + 1]
            if all(each.hidden for each in own if each.type == "paragraph_open"):
                children = [Node(Kind.GROUP, children=children)]
            items.append(Node(Kind.ITEM, [mark], children))
            number += 1
        return Node(Kind.GROUP, children=items)

    def _table(self, tokens: Iterator[Token]) -> Node:
        rows: list[Node] = []
        cells: list[Node] = []
        for token in tokens:
            if token.type in ("th_open", "td_open"):
                alignment = "right" if "right" in str(token.attrs.get("style")) else ""
                content = paragraph(self.words(_content_of(tokens)))
                cells.append(Node(Kind.CELL, children=[content], info=alignment))
            elif token.type == "tr_close":
                rows.append(Node(Kind.ROW if rows else Kind.HEADER_ROW, children=cells))
                cells = []
            elif token.type == "table_close":
                break
        return Node(Kind.TABLE, children=rows)

    def _leaf(self, token: Token) -> list[Node]:
        match token.type:
            case "fence" | "colon_fence":
                return [self._fenced(token)]
            case "code_block":
                return [self.code(token.content)]
            case "math_block":
                return [self.code(f"$${token.content}$$")]
            case "mdx_module":
                return [self.code(token.content, "javascript")]
            case "mdx_comment":
                return [self.comment(token.content)]
            case "myst_line_comment":
                return [self.comment("%" + token.content.replace("\n", "\n%"))]
            case "myst_target":
                return [self.as_typed(f"({token.content})=")]
            case "html_block":
                return self._html(token.content)
            case "hr":
                return [Node(Kind.RULE)]
            case _:
                return [self.as_typed(token.content)]

    def _fenced(self, token: Token) -> Node:
        has_colons = token.type == "colon_fence"
        named = _DIRECTIVE.match(token.info)
        if named and not named["name"].startswith("{.") and self._flavour is not Flavour.SPEECH:
            directive = Directive.of(named["name"], named["argument"], token.content)
            return read_directive(self, directive)
        if has_colons and (container := _CONTAINER.match(token.info)):
            title = container["enclosed"] or container["title"] or ""
            directive = Directive(container["name"], title.strip(), "", token.content)
            return read_directive(self, directive, holds_prose=True)
        remarks = token.info.strip()
        named = _LANGUAGE.match(remarks)
        language = named[0] if named else ""
        remarks = remarks.removeprefix(language)
        self.placer.skip(language)
        caption = [self.as_typed(remarks.strip())] if remarks else []
        return Node(Kind.GROUP, children=[*caption, self.code(token.content, language)])

    def _html(self, html: str) -> list[Node]:
        from drafthouse_tui.spec.reading.markdown.html import HtmlReader

        if html.lstrip().lower().startswith(_RAW_TAGS):
            return [self.code(html, "html")]
        return HtmlReader(self.placer, self._between_tags).read(html)

    def _between_tags(self, text: str, is_preformatted: bool) -> list[Node]:
        """Read text in HTML. As on GitHub, it is Markdown again only after an empty line."""
        if is_preformatted:
            lines = [
                [*self._words_in(Flavour.HTML, line, Look.CODE), self.placer.added("\n", Look.CODE)]
                for line in text.strip("\n").split("\n")
            ]
            return [Node(Kind.CODE, [run for line in lines for run in line][:-1])]
        first, *rest = _EMPTY_LINE.split(text, maxsplit=1)
        flavour = Flavour.MDX if self._flavour is Flavour.MDX else Flavour.HTML
        runs = self._words_in(flavour, first.strip())
        nodes = [paragraph(runs)] if runs else []
        return nodes + [node for markdown in rest for node in self.blocks(dedent(markdown))]


def _content_of(tokens: Iterator[Token]) -> str:
    """Take the inline token of a paragraph, heading or cell, and the token that closes it."""
    content = next(tokens).content
    next(tokens)
    return content


def _up_to_closer(opening: Token, tokens: Iterator[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.nesting < 0 and token.level == opening.level:
            return
        yield token


@lru_cache(maxsize=8)
def _references_of(definitions: Definitions) -> dict[str, dict[str, str]]:
    return {label: {"href": address, "title": ""} for label, address in definitions}
