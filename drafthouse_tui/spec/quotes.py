"""Finding an agent's quote in the spec."""

import re

from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.spec.locations import locate
from drafthouse_tui.spec.matching import exact_matches, is_whole_words, loose_matches

_WRAPPERS = ('""', "“”", "''", "‘’", "«»", "``", "**", "__")


def find_quote(document: Document, quote: str, location: str = "") -> Span | None:
    """Where the quote stands, preferring `location`. Line wrapping and the style of quotation marks do not matter."""
    places = [document.span(section.start, section.end) for section in locate(document, location)]
    places.append(Span(0, len(document.text)))
    for wording in _unwrapped(quote.strip()):
        for place in places:
            if span := _best_match(document.text, wording, place):
                return span
    return None


def _best_match(text: str, wording: str, place: Span) -> Span | None:
    """Whole words are preferred. A quote changes nothing, so one that is cut off inside a word still counts."""
    cut_off = None
    for matches in (exact_matches, loose_matches):
        for span in matches(text, wording, place):
            if is_whole_words(text, span):
                return span
            cut_off = cut_off or span
    return cut_off


def _unwrapped(quote: str) -> list[str]:
    """The quote, and then the quote without each layer of marks that an agent put around it."""
    wordings = []
    while quote:
        wordings.append(quote)
        if quote[0] + quote[-1] in _WRAPPERS:
            quote = quote[1:-1].strip()
        elif (trimmed := re.sub(r"^(?:\.\.\.|…|>)\s*|(?:\.\.\.|…)$", "", quote).strip()) != quote:
            quote = trimmed
        else:
            break
    return [wording for wording in wordings[:6] if re.search(r"[^\s\"'“”‘’.…*_`]", wording)]
