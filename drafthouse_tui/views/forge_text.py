"""Turns an agent's text into Markdown that reads naturally on GitHub or GitLab, and does nothing.

The text is parsed, and then written afresh from a few harmless forms: paragraphs, lists, quotes,
emphasis and code. Everything else is shown as it was typed. So it does not matter if a forge would
have parsed the original in another way.

Code is kept as it is, since a forge does not act on it. A search of the raw result can therefore
still find "@name" or "<!--" there.
"""

import re
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from drafthouse_tui.text import fenced, one_line, quoted, unix_newlines, visible

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token
    from markdown_it.tree import SyntaxTreeNode

# It cannot be seen. A backslash would not do, since a forge finds mentions in the rendered text.
_JOINER = "\N{WORD JOINER}"
_HARD_BREAK = "  \n"
# markdown-it drops what is nested 20 deep.
_DEEPEST_NESTING = 16
# Only these are named on a fence. A forge acts on some others, such as suggestion and mermaid.
_LANGUAGE = re.compile(
    "bash|c|console|cpp|csharp|css|diff|go|graphql|html|http|ini|java|javascript|js|json|kotlin"
    "|markdown|md|php|proto|py|python|rst|ruby|rust|sh|shell|sql|swift|text|toml|ts|typescript"
    "|xml|yaml|yml"
)
# These are shown as code. A link to an issue or a commit would leave a note on it.
_ADDRESS_OR_COMMIT = re.compile(
    r"""(
    (?: (?<![a-z])[a-z]*:// | www\. ) (?: [^\s`<>]* [^\s`<>.,;:!?)\]'"] )?
    | \b (?=\d*[a-f]) (?=[a-f]*\d) [\da-f]{7,40} \b
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_START_OF_REFERENCE = re.compile(
    r"""
    @(?=\S)          # a person or a team
    | [#!&](?=\d)    # an issue, or GitLab's merge request or epic
    | GH-(?=\d)      # an issue
    | <!(?=--)       # a comment, for a program that looks for its own in the raw text
    """,
    re.VERBOSE | re.IGNORECASE,
)
_MARKUP = re.compile(
    r"""
    `
    | \\(?![^\W_])                  # A backslash before a letter is only a backslash.
    | (?<!\w\ )\* | \*(?!\ )        # A star between words is no emphasis,
    | (?<![^\W_])_ | _(?![^\W_])    # and nor is an underscore within a word.
    | (?<!\ )~ | ~(?!\d)            # "About ~5" cannot end a stretch that is struck out.
    | <(?![\ \d=])                  # a tag
    | &(?=\#?\w+;)                  # an entity
    | (?<=\])[(:]                   # a link's address
    | \[(?=[\^\[])                  # a footnote, or GitLab's link to a wiki
    """,
    re.VERBOSE,
)
_START_OF_BLOCK = re.compile(r"^(?=[-+=#>|:;/\[])|^\d+(?=[.)](?:\s|$))")
_SLASH_COMMAND = re.compile(r"^\s*/[A-Za-z]", re.MULTILINE)
# GitHub counts a fence's backticks only up to 255, so a run that long would close any fence.
_FENCE_IN_CODE = re.compile(r"`{100}|(?:```|~~~)(?=[ \t]*suggestion)", re.IGNORECASE)


class _Piece(NamedTuple):
    """Holds a stretch of a line: either finished Markdown, or code that has yet to be marked."""

    text: str
    is_code: bool = False


def inert(text: str) -> str:
    """Return text of many lines as whole blocks, to be set between blank lines or in a quote.

    It cannot mention anyone, refer to an issue, hold HTML, make a link, an image, a heading or a
    suggestion, give a slash command, or leave anything open for what follows.
    """
    from markdown_it.tree import SyntaxTreeNode

    shown = visible(unix_newlines(text))
    tokens = _parser().parse(shown)
    depths = [token.level for token in tokens]
    depths += [child.level for token in tokens for child in token.children or ()]
    if max(depths, default=0) > _DEEPEST_NESTING:
        return inert_code(shown)
    return _blocks(SyntaxTreeNode(tokens))


def inert_line(text: str) -> str:
    """Return text as one line that is as harmless, for use in bold, a heading or a list item.

    Its code stays code, and every other mark is shown as typed. It is not for a table's cell.
    """
    line = one_line(text)
    tokens = _line_parser().parseInline(line)[0].children or ()
    return _line(piece for token in tokens for piece in _pieces(token, line))


def inert_code(code: str, language: str = "") -> str:
    """Return code in a fence that it cannot close, and that a forge only shows."""
    shown = _FENCE_IN_CODE.sub(rf"\g<0>{_JOINER}", visible(unix_newlines(code)))
    block = fenced(shown, language if _LANGUAGE.fullmatch(language) else "")
    # Bots read commands from the raw text, and pay no heed to a fence.
    return quoted(block) if _SLASH_COMMAND.search(shown) else block


def stays_fenced(code: str) -> bool:
    """Say whether code can go in a fence just as it is, as a suggestion must."""
    return not _FENCE_IN_CODE.search(code)


@cache
def _parser() -> "MarkdownIt":
    """Return a parser that knows only the forms that are kept."""
    from markdown_it import MarkdownIt

    blocks = ["blockquote", "code", "fence", "hr", "list"]
    return MarkdownIt("zero").enable([*blocks, "backticks", "emphasis", "newline"])


@cache
def _line_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable("backticks")


def _blocks(parent: "SyntaxTreeNode") -> str:
    written = ""
    previous = None
    for node in parent.children:
        if previous is not None:
            # A paragraph is "hidden" in a list that has no blank lines.
            is_tight = previous.hidden and node.type.endswith("_list")
            written += "\n" if is_tight else "\n\n"
        written += _block(node)
        previous = node
    return written


def _block(node: "SyntaxTreeNode") -> str:
    match node.type:
        case "paragraph":
            return _paragraph(node.children[0])
        case "bullet_list" | "ordered_list":
            return "\n".join(map(_list_item, node.children))
        case "blockquote":
            return quoted(_blocks(node))
        case "fence" | "code_block":
            return inert_code(node.content, node.info.strip().lower())
        case _:
            # A rule could pass for the end of the agent's words.
            return inert_line(node.markup[:3])


def _list_item(item: "SyntaxTreeNode") -> str:
    marker = f"{item.info}{item.markup} "
    # Empty items, one within another, would make a rule.
    first, *rest = (_blocks(item) or _JOINER).split("\n")
    indent = " " * len(marker)
    return "\n".join([marker + first, *(indent + line if line else "" for line in rest)])


def _paragraph(inline: "SyntaxTreeNode") -> str:
    lines: list[list[_Piece]] = [[]]
    for token in inline.to_tokens()[0].children or ():
        if token.type in ("softbreak", "hardbreak"):
            lines.append([])
        else:
            lines[-1] += _pieces(token, inline.content)
    return _HARD_BREAK.join(filter(None, map(_line, lines)))


def _pieces(token: "Token", paragraph: str) -> list[_Piece]:
    """Return what is written for a token within a line: code, words or a mark of emphasis."""
    if token.nesting:
        return [_Piece(token.markup)]
    # GitHub does not take very many backticks as the marks of code.
    if token.type == "code_inline" and "```" not in token.content:
        return [_Piece(token.content, is_code=True)]
    typed = token.markup + token.content + token.markup
    pieces = []
    for index, stretch in enumerate(_ADDRESS_OR_COMMIT.split(typed)):
        # The split leaves what it matched at the odd places.
        if index % 2:
            pieces.append(_Piece(stretch, is_code=True))
        elif stretch:
            pieces.append(_Piece(_escaped(stretch, paragraph)))
    return pieces


def _escaped(words: str, paragraph: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", words)
    # It takes two to make a formula.
    if paragraph.count("$") > 1:
        escaped = escaped.replace("$", r"\$")
    return _START_OF_REFERENCE.sub(rf"\g<0>{_JOINER}", escaped)


def _line(pieces: Iterable[_Piece]) -> str:
    """Return pieces as a line that starts no block and gives no command."""
    line = ""
    # Two spans of code that touched would have their backticks read as one run.
    for is_code, run in groupby(pieces, key=lambda piece: piece.is_code):
        text = "".join(piece.text for piece in run)
        line += _code_span(text) if is_code else text
    return _START_OF_BLOCK.sub(r"\g<0>\\", line.strip())


def _code_span(code: str) -> str:
    if "`" not in code:
        return f"`{code}`"
    longest = max(map(len, re.findall("`+", code)))
    marks = "`" * (longest + 1)
    return f"{marks} {code} {marks}"
