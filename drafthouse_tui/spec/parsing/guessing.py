"""Tells which markup a file is in when its name does not say, as with `design.txt`."""

import re
from functools import lru_cache

from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.parsing.numbers import split_number
from drafthouse_tui.spec.parsing.plain_headings import Heading, headings_in

_SIGNS = {
    Syntax.MARKDOWN: re.compile(
        r"""
          \n (?: \#{2,6}[ ]\S | \#[ ][^\sa-z] | ``` | \|[ :]*--- )
        | \]\(\S | \*\*\w[^*\n]{1,80}\*\* | [ ]`\w[^`'\n]{0,80}`(?![`_])
        """,
        re.VERBOSE,
    ),
    Syntax.RST: re.compile(
        r"\n (?: \.\.[ ](?:[\w-]+::|_\w|\[) | PEP:[ ] ) | [ ]``\w[^`\n]{0,80}`` | ::\n\n[ ]",
        re.VERBOSE,
    ),
    Syntax.ASCIIDOC: re.compile(
        r"\n (?: \n={1,4}[ ]\w | \[(?:source|verse|NOTE) | \|=== | \+\n ) | ::\n\t", re.VERBOSE
    ),
}
_MARKED_HEADINGS = {
    # One mark with text directly under it may be a comment in a file of settings.
    Syntax.MARKDOWN: re.compile(r"\n\n(?=\#{2,6}[ ]\S|\#[ ]\S.*+\n\n)"),
    Syntax.ASCIIDOC: re.compile(r"\n\n={1,4}[ ]\w[^=\n]*+\n"),
}
_UNDERLINED_WITH_TILDES = re.compile(r"\n\n\w.*+\n~{4,}\n\n")
_MARKDOWN_TITLE = re.compile(r"\s*\#{1,6}[ ][^\sa-z]")
# The top of a long text tells enough.
_CHARACTERS_READ = 50_000


def guessed_syntax(text: str) -> Syntax:
    """Return the markup that a text seems to be in. With no sign of any, it is plain text."""
    return _guess_from_top(text[:_CHARACTERS_READ])


@lru_cache(maxsize=4)
def _guess_from_top(top: str) -> Syntax:
    """Go by headings first, so that a fix which brings in some backticks changes nothing."""
    if _MARKDOWN_TITLE.match(top):
        return Syntax.MARKDOWN
    lines = f"\n\n{top}\n"
    headings = {syntax: len(pattern.findall(lines)) for syntax, pattern in _MARKED_HEADINGS.items()}
    unmarked = headings_in(lines)
    headings[Syntax.PLAIN] = sum(1 for each in unmarked if _is_plain(lines, each))
    signs = {syntax: len(pattern.findall(lines)) for syntax, pattern in _SIGNS.items()}
    if _UNDERLINED_WITH_TILDES.search(lines):
        # Markdown would take that line for a fence.
        signs[Syntax.MARKDOWN] = 0
    by_signs = max(signs, key=signs.__getitem__) if any(signs.values()) else Syntax.PLAIN
    underlined = sum(1 for each in unmarked if each.height > 1)
    headings[by_signs] = headings.get(by_signs, 0) + underlined
    return max(headings, key=headings.__getitem__) if any(headings.values()) else by_signs


def _is_plain(text: str, heading: Heading) -> bool:
    """Say whether a heading is one that no markup has: numbered, and not underlined."""
    line = text[heading.offset : text.find("\n", heading.offset)]
    return heading.height == 1 and split_number(line.strip())[0] is not None
