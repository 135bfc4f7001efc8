"""Finds an agent's quote in the spec."""

import re

from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.spec.embedded import with_images
from drafthouse_tui.spec.locations import file_named_in, locate
from drafthouse_tui.spec.matching import exact_matches, is_whole_words, loose_matches
from drafthouse_tui.spec.reading.read import title_as_read
from drafthouse_tui.spec.seen import find_as_seen
from drafthouse_tui.spec.word_boundaries import splits_word

_WRAPPERS = ('""', "“”", "''", "‘’", "«»", "``", "**", "__")
_ELLIPSIS_OR_MARGIN = re.compile(r"^(?:\.\.\.|…|>)\s*|(?:\.\.\.|…)$")
_MORE_THAN_MARKS = re.compile(r"[^\s\"'“”‘’.…*_`]")
_MOST_LAYERS = 6
_SHORTEST_CUT_SHORT = 60
_EMPHASIS_OR_CODE = "*_`~"


def find_quote(document: Document, quote: str, location: str = "") -> Span | None:
    """Return where the quote stands, preferring the sections that `location` means.

    Line wrapping and the style of quotation marks do not matter. It may be quoted as it was typed,
    or as it is seen on the page.
    """
    places = [document.span(section.start, section.end) for section in locate(document, location)]
    if document.is_joined and (file := file_named_in(document, location)):
        places.append(file.span)
    places.append(Span(0, len(document.text)))
    layers = _unwrapped(with_images(quote, document.text).strip())
    for place in places if layers else ():
        for wanted in layers:
            if span := _best_match(document, wanted, place):
                return span
        if span := find_as_seen(document, _spellings(document, layers), place):
            return _with_its_marks(document.text, span)
    return None


def _spellings(document: Document, layers: list[str]) -> list[str]:
    """Return the layers, and then the innermost as it reads, since it may have some markup too."""
    syntaxes = dict.fromkeys(file.document.read_as for file in document.files)
    as_read = [title_as_read(layers[-1], syntax) for syntax in syntaxes]
    return list(dict.fromkeys([*layers, *as_read]))


def _with_its_marks(text: str, span: Span) -> Span:
    """Widen a span to take in the emphasis or code marks whose partners lie within it."""
    start, end = span
    marks = set(_EMPHASIS_OR_CODE) & set(text[start:end])
    while start > 0 and text[start - 1] in marks:
        start -= 1
    while end < len(text) and text[end] in marks:
        end += 1
    return Span(start, end)


def _best_match(document: Document, wanted: str, place: Span) -> Span | None:
    """Return the first match of whole words, or else the first that is only cut short."""
    text = document.text
    cut_short = None
    for matches in (exact_matches, loose_matches):
        for span in matches(text, wanted, place):
            if not document.file_holding(span.start).holds(span):
                continue
            if is_whole_words(text, span):
                return span
            if cut_short is None and _is_only_cut_short(text, span):
                cut_short = span
    return cut_short


def _is_only_cut_short(text: str, span: Span) -> bool:
    """Say whether a long quote ends among the letters of a word, as at a limit on its length.

    "safe" for "unsafe", "100" for "1000" and "can" for "can't" are changed words.
    """
    is_long = span.end - span.start >= _SHORTEST_CUT_SHORT
    ends_among_letters = text[span.end - 1 : span.end + 1].isalpha()
    return is_long and ends_among_letters and not splits_word(text, span.start)


def _unwrapped(quote: str) -> list[str]:
    """Return the quote, and then the quote without each layer of marks put around it."""
    layers: list[str] = []
    while quote and quote not in layers and len(layers) < _MOST_LAYERS:
        layers.append(quote)
        if quote[0] + quote[-1] in _WRAPPERS:
            quote = quote[1:-1].strip()
        else:
            quote = _ELLIPSIS_OR_MARGIN.sub("", quote).strip()
    return [layer for layer in layers if _MORE_THAN_MARKS.search(layer)]
