"""Draws a document without a screen, and checks what is drawn against its source."""

import re
from collections import Counter

from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.locations import name_of
from drafthouse_tui.spec.quotes import find_quote
from drafthouse_tui.spec.reading.nodes import Kind, every_node
from drafthouse_tui.tui.render.rows import text_of
from drafthouse_tui.tui.render.spec_pieces import SpecPieces
from drafthouse_tui.tui.themes import Palette, load_theme

PALETTE = Palette(load_theme("dark"))
_WORD = re.compile(r"[^\W_]+")
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s)|[。！？]|$)")
_FEWEST_LETTERS = 12


def drawn(text, syntax=Syntax.MARKDOWN, *, width=60, **options):
    """Return the lines that the Spec pane would draw. `options` are those of `SpecPieces`."""
    pages = SpecPieces(Document(text, syntax), **options)
    rows = [row for index in range(len(pages)) for row in pages[index].render(width, PALETTE)]
    return [text_of(row).rstrip() for row in rows]


def words_missing(prose, lines):
    """Return the words that `prose` has more often than the drawn lines do."""
    return Counter(_WORD.findall(prose)) - Counter(_WORD.findall("\n".join(lines)))


def sentences_as_seen(document):
    """Yield each sentence of a paragraph or cell as it is seen, and where in the source it is."""
    for block in document.blocks:
        offset = document.span(block.start, block.end).start
        for node in every_node(document.reading_of(block).nodes):
            if node.kind is Kind.PARAGRAPH:
                ends = [run.place_of(at, at + 1).end for run in node.words for at in _indexes(run)]
                for sentence in _SENTENCE.finditer(node.text):
                    letters = list(re.finditer(r"[^\W_]", sentence[0]))
                    if len(letters) >= _FEWEST_LETTERS:
                        middle = sentence.start() + letters[len(letters) // 2].start()
                        yield sentence[0], offset + ends[middle]


def _indexes(run):
    return range(len(run.text))


def ungrounded_sentences(document):
    """Return how many sentences were tried as quotes, and those not found at their own place.

    One that its section has twice may be found at either place.
    """
    tried = 0
    failed = []
    for sentence, place in sentences_as_seen(document):
        tried += 1
        section = document.section_at(document.line_at(place - 1))
        span = find_quote(document, sentence, name_of(document, section))
        if span is None or not (
            span.start <= place <= span.end or _is_twin(document, span, sentence)
        ):
            failed.append(sentence)
    return tried, failed


def _is_twin(document, span, sentence):
    first = document.line_at(span.start)
    blocks = [
        document.block_at(first),
        *document.blocks_in(first + 1, document.line_at(span.end) + 1),
    ]
    nodes = [
        node for block in blocks if block for node in every_node(document.reading_of(block).nodes)
    ]
    there = (" ".join(node.text for node in nodes), document.text[span.start : span.end])
    return any(_letters(sentence) in _letters(text) for text in there)


def _letters(text):
    return "".join(_WORD.findall(text)).lower()
