"""Reads any Markdown as blocks, with markdown-it. This defines what the blocks of a text are."""

import re
from functools import cache
from typing import TYPE_CHECKING

from drafthouse_tui.spec.blocks import Block, BlockKind, Chunk
from drafthouse_tui.spec.limits import DEEPEST_NESTING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

# Past its own limit the parser drops text without a word. A list takes two of its levels.
NESTING = {"maxNesting": 2 * DEEPEST_NESTING + 10}

# Parsed after a text, to see whether a heading that follows it is really a heading.
_TRIAL_HEADING = "# end\n"
_CODE_TOKENS = ("fence", "code_block")
_CODE_TAGS = ("<pre", "<script", "<style", "<textarea")
_REFERENCE_LINK = re.compile(r"\[([^\[\]]*)\](?:\[[^\[\]]*\])")
_HEADING_ID = re.compile(r"\s*\{#[\w:.-]+\}$")
_INLINE_MARKUP = re.compile(r"[`*_\[<&\\~]")
_FORMATTING_TAG = re.compile(r"<(!--|/?(a|b|br|code|em|i|img|span|strong|sub|sup)\b)")


# Each parser is used once before it is shared. markdown-it lists its rules on first use, and a
# second thread could see that half done.
@cache
def _block_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", NESTING).enable("table").disable("inline")
    parser.parse(_TRIAL_HEADING)
    return parser


@cache
def _inline_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable("strikethrough")
    parser.parseInline(_TRIAL_HEADING)
    return parser


def parse_commonmark(text: str) -> Chunk:
    """Return the blocks and link labels of a text that ends with a line break."""
    lines = text.count("\n")
    references: dict[str, object] = {}
    tokens = _block_parser().parse(text + _TRIAL_HEADING, {"references": references})
    blocks = _top_level_blocks(tokens, lines)
    ends_cleanly = bool(blocks) and blocks[-1].start == lines
    if ends_cleanly:
        blocks.pop()
    return Chunk(text, lines, tuple(blocks), frozenset(references), ends_cleanly)


def _top_level_blocks(tokens: list["Token"], lines: int) -> list[Block]:
    """Return a block for each top-level token, except that a list gives one for each item."""
    blocks: list[Block] = []
    ordinal: int | None = None
    for index, token in enumerate(tokens):
        if token.map is None:
            continue
        start = token.map[0]
        end = min(token.map[1], lines)
        if token.level == 0 and token.type == "ordered_list_open":
            ordinal = int(token.attrGet("start") or 1)
        elif token.level == 0 and token.type == "bullet_list_open":
            ordinal = None
        elif token.level == 1 and token.type == "list_item_open":
            blocks.append(Block(BlockKind.LIST_ITEM, start, end, ordinal=ordinal))
            if ordinal is not None:
                ordinal += 1
        elif token.level == 0 and token.type == "heading_open":
            level = int(token.tag.removeprefix("h"))
            title = plain_title(tokens[index + 1].content)
            blocks.append(Block(BlockKind.HEADING, start, end, level, title))
        elif token.level == 0:
            blocks.append(Block(_kind_of(token), start, end))
        elif token.type in _CODE_TOKENS:
            outer = blocks[-1]
            code = (start - outer.start, end - outer.start)
            blocks[-1] = outer._replace(nested_code=(*outer.nested_code, code))
    return blocks


def _kind_of(token: "Token") -> BlockKind:
    if token.type in _CODE_TOKENS:
        return BlockKind.CODE
    if token.type == "html_block":
        content = token.content.strip().lower()
        if content.startswith("<!--") and content.endswith("-->"):
            return BlockKind.COMMENT
        if content.startswith(_CODE_TAGS):
            return BlockKind.CODE
    return BlockKind.PROSE


def plain_title(source: str) -> str:
    """Return a heading as it reads: with no emphasis, code marks, link targets or anchors."""
    title = _HEADING_ID.sub("", source) if source.endswith(("}", "}\n")) else source
    if _INLINE_MARKUP.search(title):
        [inline] = _inline_parser().parseInline(_REFERENCE_LINK.sub(r"\1", title))
        title = "".join(_visible_text(token) for token in inline.children or [])
    return " ".join(title.split())


def _visible_text(token: "Token") -> str:
    if token.type == "html_inline":
        # `Vec<T>` is a title's own text, although it parses as a tag.
        return "" if _FORMATTING_TAG.match(token.content) else token.content
    return " " if token.type.endswith("break") else token.content
