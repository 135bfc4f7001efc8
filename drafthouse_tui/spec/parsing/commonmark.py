"""Reads any Markdown as blocks, with markdown-it. This defines what the blocks of a text are."""

from typing import TYPE_CHECKING, Any

from drafthouse_tui.spec.blocks import Block, BlockKind, Chunk, Syntax
from drafthouse_tui.spec.embedded import without_images
from drafthouse_tui.spec.markers import FENCES
from drafthouse_tui.spec.reading.read import title_as_read

if TYPE_CHECKING:
    from markdown_it.token import Token

# Parsed after a text, to see whether a heading that follows it is really a heading.
_TRIAL_HEADING = "# end\n"
_CODE_TOKENS = ("fence", "code_block", "math_block", "mdx_module")
_COMMENT_TOKENS = ("mdx_comment", "myst_line_comment")
_METADATA_TOKENS = ("myst_target", "definition")
_CODE_TAGS = ("<pre", "<script", "<style", "<textarea")
# The parser does not look inside these.
_OPAQUE_TOKENS = ("colon_fence", "html_block")


def parse_commonmark(text: str, syntax: Syntax = Syntax.MARKDOWN) -> Chunk:
    """Return the blocks and link definitions of a text that ends with a line break."""
    from drafthouse_tui.spec.reading.markdown.parsers import flavour_of, parser_for

    lines = text.count("\n")
    references: dict[str, Any] = {}
    parser = parser_for(flavour_of(syntax))
    tokens = parser.parse(text + _TRIAL_HEADING, {"references": references})
    blocks = _top_level_blocks(tokens, lines, syntax)
    ends_cleanly = bool(blocks) and blocks[-1].start == lines
    if ends_cleanly:
        blocks.pop()
    definitions = [(label, without_images(each["href"])) for label, each in references.items()]
    return Chunk(text, lines, tuple(blocks), frozenset(definitions), ends_cleanly)


def _top_level_blocks(tokens: list["Token"], lines: int, syntax: Syntax) -> list[Block]:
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
            title = title_as_read(tokens[index + 1].content, syntax)
            blocks.append(Block(BlockKind.HEADING, start, end, level, title))
        elif token.level == 0 and _continues_metadata(token, start, blocks):
            blocks[-1] = blocks[-1]._replace(end=end)
        elif token.level == 0:
            blocks.append(Block(_kind_of(token), start, end))
        if code := _code_within(token, start, end):
            outer = blocks[-1]
            nested = [(first - outer.start, last - outer.start) for first, last in code]
            blocks[-1] = outer._replace(nested_code=(*outer.nested_code, *nested))
    return blocks


def _continues_metadata(token: "Token", start: int, above: list[Block]) -> bool:
    if token.type not in _METADATA_TOKENS or not above:
        return False
    return above[-1].kind is BlockKind.METADATA and above[-1].end == start


def _code_within(token: "Token", start: int, end: int) -> list[tuple[int, int]]:
    """Return the lines of code that a token adds to a block which is not itself code."""
    if token.type in _CODE_TOKENS:
        return [(start, end)] if token.level > 0 else []
    if token.type not in _OPAQUE_TOKENS or _kind_of(token) is not BlockKind.PROSE:
        return []
    first_line = start + 1 if token.type == "colon_fence" else start
    lines = enumerate(token.content.split("\n"), first_line)
    fences = [number for number, line in lines if line.lstrip().startswith(FENCES)]
    pairs = zip(fences[::2], fences[1::2], strict=False)
    return [(opening, closing + 1) for opening, closing in pairs]


def _kind_of(token: "Token") -> BlockKind:
    if token.type in _CODE_TOKENS:
        return BlockKind.CODE
    if token.type in _COMMENT_TOKENS:
        return BlockKind.COMMENT
    if token.type in _METADATA_TOKENS:
        return BlockKind.METADATA
    if token.type == "html_block":
        content = token.content.strip().lower()
        # Between two comments there may be text.
        is_comment = content.startswith("<!--") and content.endswith("-->")
        if is_comment and content.count("-->") == 1:
            return BlockKind.COMMENT
        if content.startswith(_CODE_TAGS):
            return BlockKind.CODE
    return BlockKind.PROSE
