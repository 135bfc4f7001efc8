"""Checks which headings make sections, and which sections a location names."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.spec.locations import locate, name_of
from tests.support.documents import NESTED


def headings(text, syntax=Syntax.MARKDOWN):
    return [
        (section.level, section.heading) for section in read_document(text, syntax).sections[1:]
    ]


def test_headings_in_code_comments_quotes_and_front_matter_are_not_sections():
    text = (
        "---\ntitle: x\n# yaml comment\n---\n"
        "# A\n```\n# no\n```\n<!--\n\n# no\n-->\n\n> # no\n\nB\n---\n"
    )
    assert headings(text) == [(1, "A"), (2, "B")]


@given(
    st.lists(
        st.sampled_from(
            ["# A", "## B", "```", "~~~", "<!--", "-->", "", "text", "- x", "  ```", "===", "<div>"]
        )
    )
)
def test_parsing_in_chunks_finds_the_headings_that_a_whole_parse_does(lines):
    text = "\n".join(lines) + "\n"
    openings = [token for token in MarkdownIt().parse(text) if token.type == "heading_open"]
    whole = [token.map[0] for token in openings if token.level == 0]
    assert [section.start for section in read_document(text).sections[1:]] == whole


def test_rst_and_asciidoc_headings():
    rst = "=====\nTitle\n=====\n\nOne\n===\n\n::\n\n  No\n  --\n\nSub\n---\n\n# no\n\nTwo\n===\n"
    assert headings(rst, Syntax.RST) == [(1, "Title"), (2, "One"), (3, "Sub"), (2, "Two")]
    asciidoc = "= Title\n\n== One\n----\n== no\n----\n=== Sub\n"
    assert headings(asciidoc, Syntax.ASCIIDOC) == [(1, "Title"), (2, "One"), (3, "Sub")]


@pytest.mark.parametrize(
    ("location", "lines"),
    [
        ("§1.1", [6]),
        ("1.1", [6]),
        ("Section 1.1", [6]),
        ("§1.1 Errors", [6]),
        ("errors", [6]),
        ('"Errors"', [6]),
        ("### 1.1 Errors", [6]),
        ("§9.9 Errors", [6]),
        ("§2", [14]),
        ("§2 Serv (first paragraph)", [14]),
        ("§2 Server and Client", []),
        ("Notes", [10, 16]),
        ("Server > Notes", [16]),
        ("Title > §1 > Notes", [10]),
        ("Notes [2]", [16]),
        ("The Vec<T> type, a > b", [20]),
        ("Preamble", [0]),
        ("Err", []),
        ("§3", []),
        ("", []),
        ("Server > Errors", []),
        ("Notes [3]", []),
        ("2 of the things", []),
    ],
)
def test_locations(location, lines):
    assert [section.start for section in locate(read_document(NESTED), location)] == lines


def test_every_section_has_a_name_of_its_own():
    document = read_document(NESTED + "\n# Title\n\n## 2. Server\n\n### Notes\n\n## Server\n")
    for section in document.sections:
        assert locate(document, name_of(document, section)) == [section]
