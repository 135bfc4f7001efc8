"""Reads plain text, such as an RFC. It has no markup, only lists and hard-wrapped lines."""

import re
from textwrap import dedent

from drafthouse_tui.spec.blocks import Block, BlockKind
from drafthouse_tui.spec.reading.nodes import Kind, Look, Node, Run, paragraph
from drafthouse_tui.spec.reading.reader import Reader
from drafthouse_tui.text import columns_of

# What starts an item of a list, with the spaces around it.
_ITEM_MARK = re.compile(
    r"[ \t]*+(?P<mark>[-*+•・]|o(?=  )|\(?(?:\d{1,2}|[a-z])\)|(?:\d{1,2}|[a-z])\.)[ \t]+(?=\S)"
)
_ADORNMENT = re.compile(r"^[ \t]*([-=~*])\1+[ \t]*$", re.MULTILINE)
_ENDS_MID_WORD = re.compile(r"\w[-/]$")
# A line that had room for the next word within this many columns was broken on purpose.
_NARROWEST_WRAPPING = 58
_COLUMNS_A_LEVEL = 3
_DEEPEST_LEVEL = 3


class PlainReader(Reader):
    """Keeps every character, and joins the lines that were only wrapped."""

    def block(self, text: str, block: Block) -> list[Node]:
        """Read a heading, text that is laid out in columns, or prose."""
        if block.kind is BlockKind.HEADING:
            title = self.placer.prose(_ADORNMENT.sub("", text).strip())
            return [Node(Kind.HEADING, title, level=block.level)]
        if block.kind is BlockKind.CODE:
            return [self.code(dedent(text))]
        return self.blocks(text)

    def blocks(self, text: str) -> list[Node]:
        """Read lines with no empty one between them, as a paragraph or the items of a list."""
        stretches: list[list[str]] = []
        for line in text.split("\n"):
            if not stretches or _starts_item(line, stretches[-1]):
                stretches.append([])
            stretches[-1].append(line)
        return [Node(Kind.GROUP, children=[self._item(lines) for lines in stretches])]

    def words(self, text: str) -> list[Run]:
        """Read some lines, with a break only where the author seems to have meant one."""
        runs: list[Run] = []
        above = ""
        for line in text.split("\n"):
            if above and not _is_wrapped(above, line):
                runs.append(self.placer.added("\n", Look.PLAIN))
            elif above and not _ENDS_MID_WORD.search(above[-2:]):
                runs.append(self.placer.added(" ", Look.WRAP))
            runs += self.placer.text(line.strip())
            above = line.rstrip()
        return runs

    def _item(self, lines: list[str]) -> Node:
        first, *later = lines
        # An RFC indents all of its text by one level. Elsewhere only a first line may be indented.
        indent = min(len(line) - len(line.lstrip()) for line in lines)
        level = max(0, min(indent // _COLUMNS_A_LEVEL - 1, _DEEPEST_LEVEL))
        mark = []
        if item := _ITEM_MARK.match(first):
            mark = self.placer.text(item["mark"], Look.ASIDE)
            first = " " * item.end() + first[item.end() :]
        body = paragraph(self.words("\n".join([first, *later])))
        return Node(Kind.ITEM, mark, [body], level=level)


def _is_wrapped(above: str, line: str) -> bool:
    """Return whether a line seems to go on from the one above, only because that was full."""
    first_word = line.split(maxsplit=1)[:1]
    joined = " ".join([above.rstrip(), *first_word])[: _NARROWEST_WRAPPING + 1]
    return columns_of(joined) > _NARROWEST_WRAPPING


def _starts_item(line: str, above: list[str]) -> bool:
    if not _ITEM_MARK.match(line):
        return False
    follows_item = bool(_ITEM_MARK.match(above[0]))
    return follows_item or above[-1].rstrip().endswith(":") or not _is_wrapped(above[-1], line)
