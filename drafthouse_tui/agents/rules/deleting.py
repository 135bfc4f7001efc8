"""Offers to delete some words only if all that is left around them still reads as it did."""

import re

from drafthouse_tui.agents.rules.findings import Change
from drafthouse_tui.agents.rules.prose import Prose
from drafthouse_tui.spec.blocks import BlockKind
from drafthouse_tui.spec.reading.nodes import Kind, Look, Reading, every_node
from drafthouse_tui.spec.reading.read import read_block
from drafthouse_tui.spec.spans import Span

# The block is read again for each deletion.
_LONGEST_BLOCK = 5000
_HOLDERS = (Kind.CALLOUT, Kind.TERM)
_WORD = re.compile(r"\w")


def deletion_of(prose: Prose, words: Span) -> Change | None:
    """Return their deletion, unless it would take half of a link or of some other markup."""
    document = prose.document
    removal = prose.removal(words)
    block = document.block_at(document.line_at(words.start))
    if block is None:
        return None
    start, end = document.span(block.start, block.end)
    if end - start > _LONGEST_BLOCK or _cuts_a_pair(prose.source(words)):
        return None
    before = document.reading_of(block)
    rest = prose.source(Span(start, max(start, removal.start))) + prose.source(
        Span(removal.end, end)
    )
    if not _WORD.search(rest) and block.kind is not BlockKind.CODE:
        return Change(removal, "")
    after = read_block(rest, block, document.read_as, document.definitions)
    expected = _characters_of(before, without=removal.moved(-start))
    if _characters_of(after, without=Span(0, 0)) != expected or _empties(after) > _empties(before):
        return None
    return Change(removal, "")


def _cuts_a_pair(text: str) -> bool:
    return text.count("[") != text.count("]") or text.count("(") != text.count(")")


def _characters_of(reading: Reading, without: Span) -> list[tuple[str, Look]]:
    """Return each character that is seen, with its look. The marks of items are left out."""
    return [
        (character, run.look)
        for node in every_node(reading.nodes)
        for run in node.words
        if node.kind is not Kind.ITEM
        for index, character in enumerate(run.text)
        if not character.isspace()
        and not without.start <= run.place_of(index, index + 1).start < without.end
    ]


def _empties(reading: Reading) -> int:
    """Count the admonitions and terms that have nothing in them."""
    holders = [node for node in every_node(reading.nodes) if node.kind in _HOLDERS]
    return sum(1 for node in holders if not any(each.words for each in every_node(node.children)))
