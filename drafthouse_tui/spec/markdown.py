"""Markdown as blocks. Parsed in cached chunks, so that an edit costs only the chunk that it touches."""

import re
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from drafthouse_tui.spec.blocks import Block, BlockKind, Chunk
from drafthouse_tui.spec.limits import DEEPEST_NESTING

# Past its own limit the parser drops text without a word. A list takes two of its levels.
NESTING = {"maxNesting": 2 * DEEPEST_NESTING + 10}
_BLOCK_PARSER = MarkdownIt("commonmark", NESTING).enable("table").disable("inline")
_INLINE_PARSER = MarkdownIt("commonmark").enable("strikethrough")

_FRONT_MATTER = re.compile(
    r"---[ \t]*\n(?=#.*\n|[\w\"'-][^\n]*:)(?:.*\n)*?(?:---|\.\.\.)[ \t]*(?:\n|\Z)"
)
_TOML_FRONT_MATTER = re.compile(r"\+\+\+[ \t]*\n(?:.*\n)*?\+\+\+[ \t]*(?:\n|\Z)")
_POSSIBLE_HEADING = re.compile(r"\n#{1,6}[ \t]")
_LINK_LABEL = re.compile(r"\[([^\[\]]*)\](?:\[[^\[\]]*\])")
_HEADING_ID = re.compile(r"\s*\{#[\w:.-]+\}$")
_SENTINEL = "# end\n"


def parse_markdown(text: str) -> list[Chunk]:
    text = text if text.endswith("\n") else text + "\n"
    start = _front_matter_end(text)
    lines = text.count("\n", 0, start)
    chunks = [Chunk(text[:start], lines, (Block(BlockKind.METADATA, 0, lines),))] if start else []
    cuts = [
        start,
        *(match.start() + 1 for match in _POSSIBLE_HEADING.finditer(text, start)),
        len(text),
    ]
    at = 0
    last = len(cuts) - 1
    while at < last:
        # A cut inside a fence or an HTML block is no cut. Doubling keeps a long one linear.
        reach = 1
        while True:
            end = min(at + reach, last)
            chunk, ends_cleanly = _parse_chunk(text[cuts[at] : cuts[end]])
            if ends_cleanly or end == last:
                break
            reach *= 2
        chunks.append(chunk)
        at = end
    return chunks


def _front_matter_end(text: str) -> int:
    if match := _TOML_FRONT_MATTER.match(text):
        return match.end()
    match = _FRONT_MATTER.match(text)
    # Two rules around a heading and its text are not YAML.
    looks_like_yaml = match and re.search(r"^[\w\"'-][^\n]*:", match[0], re.MULTILINE)
    if not match or not looks_like_yaml or (text.startswith("#", 4) and "\n\n" in match[0]):
        return 0
    return match.end()


@lru_cache(maxsize=16384)
def _parse_chunk(chunk: str) -> tuple[Chunk, bool]:
    """The chunk, and whether a heading that follows it is really a heading."""
    lines = chunk.count("\n")
    environment: dict[str, Any] = {}
    tokens = _BLOCK_PARSER.parse(chunk + _SENTINEL, environment)
    blocks: list[Block] = []
    ordinal: int | None = None
    for index, token in enumerate(tokens):
        if token.map is None:
            continue
        start = token.map[0]
        end = min(token.map[1], lines)
        if token.level == 0 and token.type.endswith("_list_open"):
            ordinal = (
                int(token.attrGet("start") or 1) if token.type == "ordered_list_open" else None
            )
        elif token.level == 1 and token.type == "list_item_open":
            blocks.append(Block(BlockKind.LIST_ITEM, start, end, ordinal=ordinal))
            ordinal = None if ordinal is None else ordinal + 1
        elif token.level == 0 and token.type == "heading_open":
            title = plain_title(tokens[index + 1].content)
            blocks.append(Block(BlockKind.HEADING, start, end, int(token.tag[1]), title))
        elif token.level == 0:
            blocks.append(Block(_kind_of(token), start, end))
        elif token.type in ("fence", "code_block"):
            outer = blocks[-1]
            blocks[-1] = outer._replace(
                nested_code=(*outer.nested_code, (start - outer.start, end - outer.start))
            )
    ends_cleanly = bool(blocks) and blocks[-1].start == lines
    if ends_cleanly:
        blocks.pop()
    return Chunk(
        chunk, lines, tuple(blocks), frozenset(environment.get("references", ()))
    ), ends_cleanly


def _kind_of(token: Token) -> BlockKind:
    if token.type in ("fence", "code_block"):
        return BlockKind.CODE
    if token.type == "html_block":
        content = token.content.strip().lower()
        if content.startswith("<!--") and content.endswith("-->"):
            return BlockKind.COMMENT
        if content.startswith(("<pre", "<script", "<style", "<textarea")):
            return BlockKind.CODE
    return BlockKind.PROSE


def plain_title(source: str) -> str:
    """A heading as it reads: no emphasis, code marks, link targets or anchors."""
    source = _HEADING_ID.sub("", source)
    if re.search(r"[`*_\[<&\\~]", source):
        children = _INLINE_PARSER.parseInline(_LINK_LABEL.sub(r"\1", source))[0].children or []
        source = "".join(_title_words(child) for child in children)
    return " ".join(source.split())


def _title_words(token: Token) -> str:
    if token.type == "html_inline":
        # `Vec<T>` is a title's own text, although it parses as a tag.
        is_markup = re.match(
            r"<(!--|/?(a|b|br|code|em|i|img|span|strong|sub|sup)\b)", token.content
        )
        return "" if is_markup else token.content
    return " " if token.type.endswith("break") else token.content
