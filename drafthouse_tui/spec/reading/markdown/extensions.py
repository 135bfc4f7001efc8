"""Adds to markdown-it the marks of GitHub, MkDocs, MyST, Docusaurus and MDX.

Most come from mdit-py-plugins. Some of those are held back here, so that a stray mark in plain
Markdown cannot swallow the sections after it.
"""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from markdown_it import MarkdownIt
from markdown_it.ruler import Ruler
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_blocks.index import line_comment, target
from mdit_py_plugins.myst_role import myst_role_plugin

from drafthouse_tui.spec.markers import FENCES

if TYPE_CHECKING:
    from markdown_it.ruler import RuleFuncTv, RuleOptionsType

_BlockRule = Callable[[StateBlock, int, int, bool], bool]
_InlineRule = Callable[[StateInline, bool], bool]

_ENDS_A_PARAGRAPH: "RuleOptionsType" = {"alt": ["paragraph", "reference", "blockquote", "list"]}
_HEADING = re.compile(r"#{1,6}[ \t]")
_COLONS = re.compile(r":{3,}")
_COLONS_AT_END = re.compile(r":::[ \t]*+$", re.MULTILINE)
_END_OF_MATHS = re.compile(r"\$\$[ \t]*+$", re.MULTILINE)
_END_OF_TABLE = re.compile(r"</(?i:table)")
_TAB = re.compile(r'===[!+]{0,2} +"(?P<title>.*)"\s*$')
_TAB_INDENT = 4
_TABLE_TAG = re.compile(r"<(?P<slash>/?)table\b", re.IGNORECASE)
_MODULE_LINE = re.compile(
    r"""
      import \s+ (?: ['"] | \{ | \*\s+as\s | \w+(?:,.*)?\s+from\s+['"] )
    | export \s+ (?: (?:const|let|var)\s+\w+\s*= | default\s | function\s+\w+\s*\( | \{ )
    """,
    re.VERBOSE,
)
_MDX_COMMENT = re.compile(r"\{/\*.{0,2000}?\*/\}", re.DOTALL)
# An opening mark that is not closed within this many lines is taken for a stray one.
_MOST_LINES_ENCLOSED = 1000


def add_block_rules(parser: MarkdownIt) -> None:
    """Teach a parser the dialects' blocks. Maths and footnotes bring their inline marks too."""
    parser.use(admon_plugin)
    parser.use(colon_fence_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        allow_blank_lines=False,
        double_inline=True,
    )
    ruler = parser.block.ruler
    ruler.at("colon_fence", _only_if_closed(_rule_named(ruler, "colon_fence")), _ENDS_A_PARAGRAPH)
    ruler.at("math_block", _able_to_look_ahead(_rule_named(ruler, "math_block")), _ENDS_A_PARAGRAPH)
    # These do not end a paragraph, where a wrapped line may start with "%" or "import" by chance.
    ruler.before("hr", "myst_target", target)
    ruler.before("hr", "myst_line_comment", line_comment)
    ruler.before("hr", "mdx_module", _mdx_module)
    ruler.before("hr", "mdx_comment", _mdx_comment)
    ruler.before("hr", "content_tab", _content_tab)
    ruler.before("html_block", "html_table", _html_table)


def add_inline_rules(parser: MarkdownIt) -> None:
    """Teach a parser the dialects' inline marks, and to tell how each link was typed."""
    parser.use(myst_role_plugin)
    ruler = parser.inline.ruler
    for name, first_character in (("link", "["), ("image", "!"), ("myst_role", "{")):
        ruler.at(name, _noting_source(_rule_named(ruler, name), first_character))
    ruler.before("myst_role", "mdx_comment", _inline_mdx_comment)


def _rule_named(ruler: "Ruler[RuleFuncTv]", name: str) -> "RuleFuncTv":
    return ruler.getRules("")[ruler.get_active_rules().index(name)]


def _line(state: StateBlock, line: int) -> str:
    """Return a line without its margin and indentation."""
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _starts_with(state: StateBlock, line: int, marks: str | tuple[str, ...]) -> bool:
    start = state.bMarks[line] + state.tShift[line]
    return state.src.startswith(marks, start) and not state.is_code_block(line)


def _has_near(state: StateBlock, start: int, end: int, mark: re.Pattern[str]) -> bool:
    last = min(end, start + _MOST_LINES_ENCLOSED) - 1
    return start <= last and bool(mark.search(state.src, state.bMarks[start], state.eMarks[last]))


def _closing_line(
    state: StateBlock, start: int, end: int, mark: re.Pattern[str], closes: Callable[[str], object]
) -> int | None:
    """Return the line that closes what opens at `start`, if that is within the same section.

    That line has `mark`, so that text with none is passed over quickly.
    """
    if not _has_near(state, start, end, mark):
        return None
    in_fence = False
    for number in range(start, min(end, start + _MOST_LINES_ENCLOSED)):
        line = _line(state, number)
        if line.startswith(FENCES):
            in_fence = not in_fence
        elif not in_fence and closes(line):
            return number
        elif not in_fence and state.sCount[number] == 0 and _HEADING.match(line):
            return None
        if line and state.sCount[number] < state.blkIndent:
            return None
    return None


def _push_lines(state: StateBlock, kind: str, start: int, end: int) -> bool:
    token = state.push(kind, "", 0)
    token.content = state.getLines(start, end, state.blkIndent, True)
    token.map = [start, end]
    state.line = end
    return True


def _only_if_closed(colon_fence: _BlockRule) -> _BlockRule:
    """Make a line of colons that nothing closes a block by itself."""

    def rule(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        if not _starts_with(state, start, ":::"):
            return False
        if silent:
            return True
        opening = _line(state, start)
        name = opening.lstrip(":")
        colons = opening.removesuffix(name)

        def closes(line: str) -> bool:
            return line.startswith(colons) and bool(_COLONS.fullmatch(line.rstrip()))

        if name.strip() and _closing_line(state, start + 1, end, _COLONS_AT_END, closes):
            return colon_fence(state, start, end, silent)
        return _push_lines(state, "lone_colons", start, start + 1)

    return rule


def _able_to_look_ahead(math_block: _BlockRule) -> _BlockRule:
    """Let maths follow a line of text directly. The plugin's rule cannot be asked in advance."""

    def rule(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        if not _starts_with(state, start, "$$") or not _has_near(state, start, end, _END_OF_MATHS):
            return False
        if not silent:
            return math_block(state, start, end, silent)
        line = state.line
        is_maths = math_block(state, start, end, silent)
        if is_maths:
            state.tokens.pop()
        state.line = line
        return is_maths

    return rule


def _mdx_module(state: StateBlock, start: int, end: int, _silent: bool) -> bool:
    if state.level > 0 or not _starts_with(state, start, ("import", "export")):
        return False
    if not _MODULE_LINE.match(_line(state, start)):
        return False
    depth = 0
    for number in range(start, end):
        line = _line(state, number)
        is_over = not line and depth <= 0
        if is_over or (state.sCount[number] == 0 and _HEADING.match(line)):
            return _push_lines(state, "mdx_module", start, number)
        depth += line.count("{") + line.count("(") - line.count("}") - line.count(")")
    return _push_lines(state, "mdx_module", start, end)


def _mdx_comment(state: StateBlock, start: int, end: int, _silent: bool) -> bool:
    if not _starts_with(state, start, "{/*"):
        return False
    # As with `<!--`, a whole section may be commented out. One that is left open runs to the end.
    lines = range(start, end)
    last = next((number for number in lines if "*/}" in _line(state, number)), end - 1)
    _, _, text_after = _line(state, last).partition("*/}")
    return not text_after.strip() and _push_lines(state, "mdx_comment", start, last + 1)


def _content_tab(state: StateBlock, start: int, end: int, _silent: bool) -> bool:
    tab = _TAB.match(_line(state, start)) if _starts_with(state, start, "===") else None
    if tab is None:
        return False
    opening = state.push("tab_open", "", 1)
    opening.content = tab["title"]
    outer_indent = state.blkIndent
    state.blkIndent = state.sCount[start] + _TAB_INDENT
    state.line = start + 1
    state.md.block.tokenize(state, start + 1, end)
    state.blkIndent = outer_indent
    opening.map = [start, state.line]
    state.push("tab_close", "", -1)
    return True


def _html_table(state: StateBlock, start: int, end: int, _silent: bool) -> bool:
    """Keep a table in one block, although CommonMark would cut it at each empty line."""
    if not _starts_with(state, start, ("<table", "<TABLE")):
        return False
    depth = 0

    def closes(line: str) -> bool:
        nonlocal depth
        for tag in _TABLE_TAG.finditer(line):
            depth += -1 if tag["slash"] else 1
        return depth <= 0

    last = _closing_line(state, start, end, _END_OF_TABLE, closes)
    return last is not None and _push_lines(state, "html_block", start, last + 1)


def _noting_source(inner: _InlineRule, first_character: str) -> _InlineRule:
    """Have a rule's last token hold the text that it took, or for a link what follows the label."""

    def rule(state: StateInline, silent: bool) -> bool:
        start = state.pos
        if state.src[start] != first_character or not inner(state, silent):
            return False
        if not silent:
            token = state.tokens[-1]
            token.meta["typed"] = state.src[start : state.pos]
            if token.type == "link_close":
                label_end = state.md.helpers.parseLinkLabel(state, start, True)
                token.meta["typed"] = state.src[label_end : state.pos]
        return True

    return rule


def _inline_mdx_comment(state: StateInline, silent: bool) -> bool:
    comment = _MDX_COMMENT.match(state.src, state.pos, state.posMax)
    if comment is None:
        return False
    if not silent:
        state.push("html_inline", "", 0).content = comment[0]
    state.pos = comment.end()
    return True
