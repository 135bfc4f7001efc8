"""Sets up markdown-it, once for cutting a document into blocks and for reading each block.

A file does not say which dialect it is in, so one parser knows the marks of them all. Each parser
is used once before it is shared: markdown-it lists its rules on first use, and a second thread
could see that half done.
"""

from enum import Enum, auto
from functools import cache

from markdown_it import MarkdownIt

from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.limits import DEEPEST_NESTING
from drafthouse_tui.spec.reading.markdown.extensions import add_block_rules, add_inline_rules

# Past its own limit the parser drops text without a word. A list takes two of its levels.
_OPTIONS = {"maxNesting": 2 * DEEPEST_NESTING + 10, "alerts": True, "inline_definitions": True}
# A heading could pass for an entry of ours, and a link's address or a tag would vanish.
_NOT_IN_SPEECH = ["heading", "lheading", "hr", "reference", "link", "image", "entity"]
_TRIAL = "*a*\n"


class Flavour(Enum):
    """Names a set of rules by which Markdown is read."""

    DOCUMENT = auto()
    MDX = auto()
    """Indentation does not make code."""
    HTML = auto()
    """Text between tags, where only tags and entities are markup."""
    SPEECH = auto()
    """What an agent says."""


def flavour_of(syntax: Syntax) -> Flavour:
    """Return the rules for a document in one of the Markdown syntaxes."""
    return Flavour.MDX if syntax is Syntax.MDX else Flavour.DOCUMENT


@cache
def parser_for(flavour: Flavour) -> MarkdownIt:
    """Return a parser whose `parse` finds only blocks. Its `inline` reads what is in them."""
    if flavour is Flavour.SPEECH:
        parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable(_NOT_IN_SPEECH)
    elif flavour is Flavour.HTML:
        parser = MarkdownIt("zero", {"html": True}).enable(["newline", "html_inline", "entity"])
    else:
        parser = MarkdownIt("commonmark", _OPTIONS).enable(["table", "strikethrough"])
        add_block_rules(parser)
        add_inline_rules(parser)
    if flavour is Flavour.MDX:
        parser.disable("code")
    parser.disable(["inline", "text_join"])
    # An address is only ever shown, so it stays as it was typed, whatever its scheme.
    parser.normalizeLink = str  # type: ignore[assignment, method-assign]
    parser.normalizeLinkText = str  # type: ignore[assignment, method-assign]
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    parser.parse(_TRIAL)
    parser.inline.parse(_TRIAL, parser, {}, [])
    return parser
