"""Checks how an agent's quote is found in the spec, even if it was loosely copied."""

import pytest

from drafthouse_tui.spec.document import Span, read_document
from drafthouse_tui.spec.quotes import find_quote


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("it's wrapped here", "it’s wrapped\n> here"),
        ('"it’s wrapped"', "it’s wrapped"),
        ("...wrapped…", "wrapped"),
        ("it is wrapped", None),
        ('""', None),
    ],
)
def test_quotes(quote, found):
    document = read_document("> So it’s wrapped\n> here.\n")
    span = find_quote(document, quote)
    matched = document.text[span.start : span.end] if span else None
    assert matched == found


def test_a_long_quote_that_just_misses_is_refused_without_a_search_of_every_wrapping():
    lines = "".join(f"- field_{n}: string\n" for n in range(60))
    assert find_quote(read_document(lines + "end"), lines + "other") is None


def test_a_quote_prefers_whole_words_and_crosses_a_wrap_in_chinese():
    document = read_document("Wait 15 s or 5 s.\n\n会一直\n重试。\n")
    assert find_quote(document, "5 s") == Span(13, 16)
    assert document.text[slice(*find_quote(document, "一直重试"))] == "一直\n重试"
