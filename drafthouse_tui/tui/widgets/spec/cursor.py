"""Moves the person's selection through the spec, by blocks, by sentences and with the mouse.

The selection, or cursor, is a span of the source. Each function returns where it goes next. It
always lies within one document, and never on a banner.
"""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.tui.render.spec_pieces import SpecPieces

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[^\W_\u2e80-\ua4cf]+|[\u2e80-\ua4cf]")


class DrawnWord(NamedTuple):
    """Ties a word on screen to the same word in the source."""

    drawn: Span
    source: Span


def whole_block(pages: SpecPieces, index: int) -> Span:
    """Return all of a piece but the space after it. An index out of range gives the nearest."""
    sentences = pages.sentences(max(0, min(index, len(pages) - 1)))
    return Span(sentences[0].start, sentences[-1].end)


def block_from(pages: SpecPieces, index: int, direction: int) -> Span | None:
    """Return this block, or if it is a banner the next that is not, up (-1) or down (1)."""
    index = max(0, min(index, len(pages) - 1))
    while 0 <= index < len(pages):
        if not pages.is_banner(index):
            return whole_block(pages, index)
        index += direction
    return None


def next_sentence(pages: SpecPieces, cursor: Span) -> Span:
    """Return the next sentence. From a whole block, that is the block's own first."""
    for sentence in _sentences_near(pages, cursor.start):
        is_first_part = sentence.start == cursor.start and cursor.start < sentence.end < cursor.end
        if is_first_part or sentence.start > cursor.start:
            return sentence
    return cursor


def previous_sentence(pages: SpecPieces, cursor: Span) -> Span:
    """Return the last sentence that starts before the cursor does."""
    for sentence in reversed(_sentences_near(pages, cursor.start)):
        if sentence.start < cursor.start:
            return sentence
    return cursor


def extended_by_sentence(pages: SpecPieces, cursor: Span) -> Span:
    """Return the cursor with its end moved on to the next end of a sentence."""
    for sentence in _sentences_near(pages, cursor.end - 1):
        if sentence.end > cursor.end:
            return _widened(pages, cursor, Span(cursor.start, sentence.end))
    return cursor


def extended_down(pages: SpecPieces, cursor: Span) -> Span:
    """Return the cursor with its end moved on to the next end of a block."""
    index = pages.index_of(cursor.end - 1)
    if whole_block(pages, index).end <= cursor.end:
        index += 1
    return _widened(pages, cursor, Span(cursor.start, whole_block(pages, index).end))


def extended_up(pages: SpecPieces, cursor: Span) -> Span:
    """Return the cursor with its start moved back to the previous start of a block."""
    index = pages.index_of(cursor.start)
    if whole_block(pages, index).start >= cursor.start:
        index -= 1
    return _widened(pages, cursor, Span(whole_block(pages, index).start, cursor.end))


def _widened(pages: SpecPieces, cursor: Span, wider: Span) -> Span:
    """Return the wider span, unless it would leave the cursor's document."""
    return wider if pages.document.file_holding(cursor.start).holds(wider) else cursor


def within_first_document(document: Document, span: Span) -> Span:
    """Return as much of a span as lies in the document in which it starts."""
    file = document.file_holding(span.start)
    return Span(max(span.start, file.offset), min(span.end, file.span.end))


def carried_over(cursor: Span, old: Document, new: Document) -> Span | None:
    """Return the same words in another version of their document, if they are in it just once."""
    words = old.text[cursor.start : cursor.end]
    file = new.file_named(old.file_holding(cursor.start).name)
    if file is None or file.document.text.count(words) != 1:
        return None
    start = file.offset + file.document.text.index(words)
    return Span(start, start + len(words))


def drag_start(pages: SpecPieces, index: int, drawn: str, offset: int) -> int:
    """Return where a drag starts in the source: at the first word that it touches.

    `drawn` is the piece as it is on screen, and `offset` is where in that the drag starts.
    """
    for word in _drawn_words(pages, index, drawn):
        if word.drawn.end > offset:
            return word.source.start
    return pages.span(index).end


def drag_end(pages: SpecPieces, index: int, drawn: str, offset: int) -> int:
    """Return where a drag ends in the source: after the last word that it touches."""
    for word in reversed(_drawn_words(pages, index, drawn)):
        if word.drawn.start <= offset:
            return word.source.end
    return pages.span(index).start


def _drawn_words(pages: SpecPieces, index: int, drawn: str) -> list[DrawnWord]:
    """Line up the words on screen with those of the source, which also has markup and addresses."""
    on_screen = list(_WORD.finditer(drawn))
    in_source = list(_WORD.finditer(pages.document.text, *pages.span(index)))
    matcher = SequenceMatcher(
        a=[word.group() for word in on_screen],
        b=[word.group() for word in in_source],
        autojunk=False,
    )
    words = []
    for first_drawn, first_source, length in matcher.get_matching_blocks():
        for step in range(length):
            drawn_span = Span(*on_screen[first_drawn + step].span())
            source_span = Span(*in_source[first_source + step].span())
            words.append(DrawnWord(drawn_span, source_span))
    return words


def _sentences_near(pages: SpecPieces, offset: int) -> list[Span]:
    """Return the sentences of the piece at this offset, and of those on each side of it."""
    index = pages.index_of(offset)
    sentences = []
    # The piece next to it may be a banner.
    for near in range(max(0, index - 2), min(len(pages), index + 3)):
        if not pages.is_banner(near):
            sentences += pages.sentences(near)
    return sentences
