"""Finds an agent's quote in the spec."""

import re

from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.spec.locations import file_named_in, locate
from drafthouse_tui.spec.matching import exact_matches, is_whole_words, loose_matches

_WRAPPERS = ('""', "“”", "''", "‘’", "«»", "``", "**", "__")
_ELLIPSIS_OR_MARGIN = re.compile(r"^(?:\.\.\.|…|>)\s*|(?:\.\.\.|…)$")
_MORE_THAN_MARKS = re.compile(r"[^\s\"'“”‘’.…*_`]")
_MOST_LAYERS = 6


def find_quote(document: Document, quote: str, location: str = "") -> Span | None:
    """Return where the quote stands, preferring the sections that `location` means.

    Line wrapping and the style of quotation marks do not matter.
    """
    places = [document.span(section.start, section.end) for section in locate(document, location)]
    if document.is_joined and (file := file_named_in(document, location)):
        places.append(file.span)
    places.append(Span(0, len(document.text)))
    for wanted in _unwrapped(quote.strip()):
        for place in places:
            if span := _best_match(document, wanted, place):
                return span
    return None


def _best_match(document: Document, wanted: str, place: Span) -> Span | None:
    """Return the first match of whole words, or else the first match.

    A quote changes nothing, so one that is cut off inside a word still counts.
    """
    text = document.text
    cut_off = None
    for matches in (exact_matches, loose_matches):
        for span in matches(text, wanted, place):
            if not document.file_holding(span.start).holds(span):
                continue
            if is_whole_words(text, span):
                return span
            if cut_off is None:
                cut_off = span
    return cut_off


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
