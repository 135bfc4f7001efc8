"""Finding an agent's quote in the spec."""

import re

from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.spec.locations import locate

_WRAPPERS = ('""', "“”", "''", "‘’", "«»", "``", "**", "__")
_ALIKE = {mark: f"[{marks}]" for marks in ("'‘’", '"“”') for mark in marks}
# The two ways must not overlap, or a near miss takes exponential time.
_LINE_WRAP = r"(?:[^\S\n]*+\n\s*+(?:>\s*+)*|[^\S\n]++)"


def find_quote(document: Document, quote: str, location: str = "") -> Span | None:
    """Where the quote stands, preferring `location`. Line wrapping and the style of quotation marks do not matter."""
    places = [document.span(section.start, section.end) for section in locate(document, location)]
    places.append(Span(0, len(document.text)))
    for wording in _unwrapped(quote.strip()):
        for place in places:
            if (start := document.text.find(wording, *place)) >= 0:
                return Span(start, start + len(wording))
            if match := _loose_pattern(wording).search(document.text, *place):
                return Span(*match.span())
    return None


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


def _loose_pattern(quote: str) -> re.Pattern[str]:
    words = ("".join(_ALIKE.get(character) or re.escape(character) for character in word) for word in quote.split())
    return re.compile(_LINE_WRAP.join(words))
