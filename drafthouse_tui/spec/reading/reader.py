"""Holds what the readers of all markups have in common."""

from abc import ABC, abstractmethod

from drafthouse_tui.spec.blocks import Block
from drafthouse_tui.spec.reading.nodes import MARK, Kind, Look, Node, Run, bullet_at
from drafthouse_tui.spec.reading.placer import Placer


class Reader(ABC):
    """Turns the text of one block into nodes. It gives the placer every word, in order."""

    def __init__(self, placer: Placer) -> None:
        self.placer = placer
        self.list_depth = 0
        self._ordinal: int | None = None

    def block(self, text: str, block: Block) -> list[Node]:
        """Read a whole block, given what its document says of it."""
        self._ordinal = block.ordinal
        return self.blocks(text)

    def title(self, text: str) -> list[Run]:
        """Read the text of a heading."""
        return self.words(text)

    @abstractmethod
    def blocks(self, text: str) -> list[Node]:
        """Read text that may hold paragraphs, lists and so on. It has no margin."""

    @abstractmethod
    def words(self, text: str) -> list[Run]:
        """Read the text of one paragraph."""

    def first_number(self, typed: int) -> int:
        """Return the number at which a list starts. Only the block's own list has an ordinal."""
        ordinal = self._ordinal
        self._ordinal = None
        return typed if ordinal is None else ordinal

    def bullet(self) -> Run:
        """Return the bullet for an item of the list that is being read."""
        return self.placer.added(bullet_at(self.list_depth))

    def code(self, text: str, language: str = "") -> Node:
        """Return text that is shown line for line, in the colours of its language."""
        return Node(Kind.CODE, self.placer.text(text.rstrip("\n"), Look.CODE), info=language)

    def comment(self, text: str) -> Node:
        """Return a comment, which is shown as typed."""
        return Node(Kind.COMMENT, self.placer.text(text.strip(), MARK))

    def as_typed(self, text: str) -> Node:
        """Return markup that has no prose, or is not understood, as it was typed."""
        return Node(Kind.PARAGRAPH, self.placer.text(text.strip("\n"), MARK))

    def label(self, name: str, title: str = "") -> list[Run]:
        """Return the label of a callout, such as "Warning: Limits"."""
        shown = name.strip("{}").capitalize()
        runs = [self.placer.standing_for(name, shown, Look.ASIDE)] if name else []
        if name and title:
            runs.append(self.placer.added(": ", Look.ASIDE))
        return runs + self.words(title)
