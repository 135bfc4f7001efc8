"""Reads Markdown as chunks of blocks, so that an edit costs only the chunk that it touches."""

import re

from drafthouse_tui.spec.blocks import Block, BlockKind, Chunk, Syntax
from drafthouse_tui.spec.parsing.chunks import (
    CachingParser,
    ChunkParser,
    HeadingStyles,
    parse_in_chunks,
)
from drafthouse_tui.spec.parsing.commonmark import parse_commonmark
from drafthouse_tui.spec.parsing.simple_markdown import parse_blocks

_YAML_FRONT_MATTER = re.compile(
    r"""
    ---[ \t]*\n
    (?= \#.*\n | [\w"'-][^\n]*: )    # it opens with a comment or a key
    (?:.*\n)*?
    (?:---|\.\.\.)[ \t]*(?:\n|\Z)
    """,
    re.VERBOSE,
)
_YAML_KEY = re.compile(r"^[\w\"'-][^\n]*:", re.MULTILINE)
_TOML_FRONT_MATTER = re.compile(r"\+\+\+[ \t]*\n(?:.*\n)*?\+\+\+[ \t]*(?:\n|\Z)")
_BEFORE_HEADING = re.compile(r"\n(?=#{1,6}[ \t])")

_parse_chunk = CachingParser[HeadingStyles](lambda text, _styles: parse_blocks(text))
_parse_mdx_chunk = CachingParser[HeadingStyles](
    lambda text, _styles: parse_commonmark(text, Syntax.MDX)
)


def parse_markdown(text: str) -> list[Chunk]:
    """Return the chunks of a text. The last ends with a line break even if the text does not."""
    return _chunks_of(text, _parse_chunk)


def parse_mdx(text: str) -> list[Chunk]:
    """Return the chunks of a text in which indentation does not make code."""
    return _chunks_of(text, _parse_mdx_chunk)


def _chunks_of(text: str, parse: ChunkParser) -> list[Chunk]:
    if not text.endswith("\n"):
        text += "\n"
    front_matter = _front_matter_of(text)
    chunks = parse_in_chunks(text, _BEFORE_HEADING, parse, start=len(front_matter))
    if front_matter:
        lines = front_matter.count("\n")
        chunks.insert(0, Chunk(front_matter, lines, (Block(BlockKind.METADATA, 0, lines),)))
    return chunks


def _front_matter_of(text: str) -> str:
    if toml := _TOML_FRONT_MATTER.match(text):
        return toml[0]
    yaml = _YAML_FRONT_MATTER.match(text)
    if yaml is None or not _YAML_KEY.search(yaml[0]):
        return ""
    # Two rules around a heading and its text are not YAML.
    is_heading_between_rules = text.startswith("---\n#") and "\n\n" in yaml[0]
    return "" if is_heading_between_rules else yaml[0]
