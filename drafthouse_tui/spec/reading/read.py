"""Reads a block or a title in any markup, and remembers the latest readings."""

import re
from functools import lru_cache
from textwrap import dedent

from drafthouse_tui.spec.blocks import NO_DEFINITIONS, Block, BlockKind, Definitions, Syntax
from drafthouse_tui.spec.embedded import shortened
from drafthouse_tui.spec.reading.nodes import MARK, Kind, Look, Node, Reading, every_node, text_of
from drafthouse_tui.spec.reading.placer import MisreadError, Placer
from drafthouse_tui.spec.reading.plain import PlainReader
from drafthouse_tui.spec.reading.reader import Reader

_MOST_KEPT = 2048
# A longer block is read again each time, or else every fix to it would leave a copy behind.
_LONGEST_KEPT = 8192
# A title with none of these reads the same in every markup, and so needs no parser.
_MARKUP = re.compile(r"[`*_\[<&\\~{$|#+]")
# The parsers take quadratic time over marks that nothing closes. No sentence has so many.
_TOO_MANY_MARKS = re.compile(
    r"^(?: (?: [^\n*_`\[|]++ | \[[^\n*`\[\]]{0,200}+\] )*+ [*_`\[|] ){600}",
    re.MULTILINE | re.VERBOSE,
)
_WIDE_GAP = re.compile(" {3,}")
# The first line, and a last one that closes YAML or TOML.
_FRONT_MATTER_FENCES = re.compile(r"\A.*\n|\n(?:---|\.\.\.|\+\+\+)\s*\Z")


def read_block(
    source: str, block: Block, syntax: Syntax, definitions: Definitions = NO_DEFINITIONS
) -> Reading:
    """Return how a block reads. `definitions` are those of its whole document."""
    if "[" not in source:
        definitions = NO_DEFINITIONS
    read = _read_short if len(source) <= _LONGEST_KEPT else _read
    return read(source, block._replace(start=0, end=0), syntax, definitions)


def read_as_typed(source: str) -> Reading:
    """Return a reading in which nothing is markup. Only the data of images is left out."""
    placer = _placer_for(source)
    return Reading([Node(Kind.PARAGRAPH, placer.text(placer.source.rstrip("\n")))])


def read_speech(text: str) -> Reading:
    """Return how an agent's words read. Their line breaks are kept, and less of them is markup."""
    from drafthouse_tui.spec.reading.markdown.blocks import MarkdownReader
    from drafthouse_tui.spec.reading.markdown.parsers import Flavour

    if _TOO_MANY_MARKS.search(text):
        return read_as_typed(text)
    placer = _placer_for(text)
    try:
        nodes = MarkdownReader(placer, Flavour.SPEECH).blocks(placer.source)
        placer.finish()
    except (MisreadError, RecursionError):
        return read_as_typed(text)
    return Reading(nodes)


def title_as_read(typed: str, syntax: Syntax) -> str:
    """Return a heading as it reads: with no emphasis, code marks, link targets or anchors."""
    if _MARKUP.search(typed) and not _TOO_MANY_MARKS.search(typed):
        return _title_without_markup(typed, syntax)
    return " ".join(typed.split())


@lru_cache(maxsize=_MOST_KEPT)
def _title_without_markup(typed: str, syntax: Syntax) -> str:
    placer = _placer_for(typed)
    placer.is_in_title = True
    try:
        title = text_of(_reader_for(syntax, placer).title(placer.source))
        placer.finish()
    except (MisreadError, RecursionError):
        title = placer.source
    return " ".join(title.split())


def _read(source: str, block: Block, syntax: Syntax, definitions: Definitions) -> Reading:
    placer = _placer_for(source)
    try:
        nodes = _nodes_of(placer, block, syntax, definitions)
        placer.finish()
    except (MisreadError, RecursionError):
        return _not_understood(source, block)
    if not any(node.words or node.kind in (Kind.RULE, Kind.END) for node in every_node(nodes)):
        return _not_understood(source, block)
    return Reading(nodes, placer.links, placer.unseen)


_read_short = lru_cache(maxsize=_MOST_KEPT)(_read)


def _not_understood(source: str, block: Block) -> Reading:
    placer = _placer_for(source)
    text = dedent(placer.source).rstrip()
    if block.kind is BlockKind.CODE:
        node = Node(Kind.CODE, placer.text(text, Look.CODE))
    else:
        node = Node(Kind.PARAGRAPH, placer.text(text))
    return Reading([node], is_understood=False)


def _nodes_of(placer: Placer, block: Block, syntax: Syntax, definitions: Definitions) -> list[Node]:
    text = placer.source.rstrip("\n")
    if block.kind is BlockKind.METADATA and text.startswith(("---", "+++")):
        fields = placer.text(_FRONT_MATTER_FENCES.sub("", text), Look.QUIET)
        return [Node(Kind.FRONT_MATTER, fields)]
    if block.kind is BlockKind.METADATA and syntax is Syntax.PLAIN:
        # The head or foot of a page is spread out to that page's width.
        return [Node(Kind.PARAGRAPH, placer.text(_WIDE_GAP.sub("   ", text.strip()), MARK))]
    if block.kind is BlockKind.METADATA:
        return [Node(Kind.PARAGRAPH, placer.text(dedent(text), MARK))]
    if block.kind is BlockKind.COMMENT:
        return [Node(Kind.COMMENT, placer.text(text.strip(), MARK))]
    if syntax is Syntax.VERBATIM:
        return [Node(Kind.CODE, placer.text(text, Look.CODE))]
    if _TOO_MANY_MARKS.search(text):
        raise MisreadError(text)
    return _reader_for(syntax, placer, definitions).block(text, block)


def _reader_for(
    syntax: Syntax, placer: Placer, definitions: Definitions = NO_DEFINITIONS
) -> Reader:
    if syntax.is_markdown:
        from drafthouse_tui.spec.reading.markdown.blocks import MarkdownReader
        from drafthouse_tui.spec.reading.markdown.parsers import flavour_of

        return MarkdownReader(placer, flavour_of(syntax), definitions)
    if syntax is Syntax.RST:
        from drafthouse_tui.spec.reading.rst.blocks import RstReader

        return RstReader(placer)
    if syntax is Syntax.ASCIIDOC:
        from drafthouse_tui.spec.reading.asciidoc.blocks import AsciiDocReader

        return AsciiDocReader(placer)
    return PlainReader(placer)


def _placer_for(source: str) -> Placer:
    rewritten = shortened(source)
    return Placer(rewritten.text, rewritten.origin_of)
