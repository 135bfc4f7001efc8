"""Holds what a reader makes of a block: a tree of nodes, whatever the markup was."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, IntFlag, auto
from typing import NamedTuple

from drafthouse_tui.spec.spans import Span
from drafthouse_tui.spec.word_boundaries import is_spaceless

_BULLETS = "•◦▪"


class Look(IntFlag):
    """Says how some words are set, and whether they are part of the sentence around them."""

    PLAIN = 0
    STRONG = auto()
    EMPHASIS = auto()
    STRUCK = auto()
    LINK = auto()
    CODE = auto()
    """Code and maths."""
    QUIET = auto()
    """What is shown without being prose, such as a comment or a tag that is not understood."""
    ASIDE = auto()
    """What a person may leave out when quoting, such as a bullet or a footnote's mark."""
    WRAP = auto()
    """The space that stands for a line break which only wraps the source."""


NOT_PROSE = Look.CODE | Look.QUIET
MARK = Look.QUIET | Look.ASIDE


class Run(NamedTuple):
    """Holds some text as it is seen, and where it stands in the source of its block.

    If the two are equally long, each character has its own place. Text that the source lacks, such
    as a bullet, has an empty span.
    """

    text: str
    look: Look
    start: int
    end: int

    def moved(self, characters: int) -> "Run":
        """Return the same run, this much further into the source."""
        return Run(self.text, self.look, self.start + characters, self.end + characters)

    def place_of(self, first: int, last: int) -> Span:
        """Return where the characters from `first` up to `last` stand in the source."""
        if self.end - self.start == len(self.text):
            return Span(self.start + first, self.start + last)
        return Span(self.start, self.end)


class Kind(Enum):
    """Says what a node is, and so what its `words`, `children` and `info` mean."""

    PARAGRAPH = auto()
    HEADING = auto()
    CODE = auto()
    """Text in which columns matter. `info` is its language, if it names one."""
    COMMENT = auto()
    FRONT_MATTER = auto()
    RULE = auto()
    END = auto()
    """Markup that only closes or wraps other blocks, such as `</details>`."""
    GROUP = auto()
    """Its children, with no empty row between them."""
    SPACED_GROUP = auto()
    """Its children, with an empty row between them."""
    ITEM = auto()
    """Its children, beside the bullet, number or name in `words`. `level` indents it."""
    TERM = auto()
    """Its children, which define `words`."""
    QUOTE = auto()
    CALLOUT = auto()
    """Its children, under the label in `words`. `info` is its kind, such as "warning"."""
    TABLE = auto()
    HEADER_ROW = auto()
    ROW = auto()
    CELL = auto()
    """`info` is "right" if it is aligned so."""


class Node(NamedTuple):
    """Holds a paragraph, a list, a table or the like. Its words are read before its children."""

    kind: Kind
    words: Sequence[Run] = ()
    children: Sequence["Node"] = ()
    info: str = ""
    level: int = 0

    @property
    def text(self) -> str:
        """Return its own words, as they are seen."""
        return text_of(self.words)


class Link(NamedTuple):
    """Describes a link or an image."""

    span: Span
    label: Span
    address: str
    """Where it leads, without escapes. In reStructuredText it may be the name of a target."""
    address_span: Span | None = None
    """Where the address is typed, if that is within the link itself."""
    is_image: bool = False
    description: str = ""
    """What an image says that it shows."""

    def moved(self, characters: int) -> "Link":
        """Return the same link, this much further into the text."""
        return self._replace(
            span=self.span.moved(characters),
            label=self.label.moved(characters),
            address_span=self.address_span and self.address_span.moved(characters),
        )


class Reading(NamedTuple):
    """Holds all that is known of one block. Its offsets are counted from the block's start."""

    nodes: Sequence[Node]
    links: Sequence[Link] = ()
    unseen: Sequence[Span] = ()
    """Markup that has words of its own, such as an address or the name of a directive."""
    is_understood: bool = True
    """False if its reader lost track of a word, so that the block is shown as typed."""


def every_node(nodes: Iterable[Node]) -> Iterator[Node]:
    """Yield these nodes and all that they hold, in the order of reading."""
    for node in nodes:
        yield node
        yield from every_node(node.children)


def text_of(runs: Iterable[Run]) -> str:
    """Return what is seen of some runs, as one string."""
    return "".join(run.text for run in runs)


def bullet_at(depth: int) -> str:
    """Return the bullet for a list that lies within this many others."""
    return _BULLETS[depth % len(_BULLETS)]


def paragraph(runs: Sequence[Run]) -> Node:
    """Return a paragraph. Between two Chinese or Japanese characters, a wrap is no space."""
    kept = [run for index, run in enumerate(runs) if not _is_spaceless_wrap(runs, index)]
    return Node(Kind.PARAGRAPH, kept)


def _is_spaceless_wrap(runs: Sequence[Run], index: int) -> bool:
    if Look.WRAP not in runs[index].look or not 0 < index < len(runs) - 1:
        return False
    return is_spaceless(runs[index - 1].text[-1:]) and is_spaceless(runs[index + 1].text[:1])
