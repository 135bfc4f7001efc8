"""Tells which markup a file is in when its name does not say, as with `design.txt`."""

import re
from functools import lru_cache

from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.parsing.plain_headings import NUMBERED_LINE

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
    Syntax.PLAIN: re.compile(rf"\n\n(?={NUMBERED_LINE}.{{1,70}}\n(?![ \t]*\d))|\[Page \d+\]\n"),
}
# A heading with its marks says much more than a line that starts with a number, as items do too.
# One mark with text directly under it may be a comment in a file of settings.
_MARKDOWN_HEADING = re.compile(r"\n\n(?=\#{2,6}[ ]\S|\#[ ]\S.*+\n\n)")
_SIGNS_A_HEADING = 4
# The top of a long text tells enough.
_CHARACTERS_READ = 50_000


def dialect_of(text: str) -> Syntax:
    """Return the markup of which the text has the most signs. With none, it is plain text."""
    return _dialect_of_top("\n\n" + text[:_CHARACTERS_READ])


@lru_cache(maxsize=4)
def _dialect_of_top(top: str) -> Syntax:
    signs = {syntax: len(pattern.findall(top)) for syntax, pattern in _SIGNS.items()}
    signs[Syntax.MARKDOWN] += _SIGNS_A_HEADING * len(_MARKDOWN_HEADING.findall(top))
    likeliest = max(signs, key=signs.__getitem__)
    return likeliest if signs[likeliest] else Syntax.PLAIN
