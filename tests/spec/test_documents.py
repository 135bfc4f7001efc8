"""Checks decoding, sections, locations, quotes and evidence on small documents."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.decode import decode_spec
from drafthouse_tui.spec.diff import unified_diff
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.spec.editing.edits import Edit, EditError, apply_edits
from drafthouse_tui.spec.evidence import check_evidence, sections_changed
from drafthouse_tui.spec.locations import locate, name_of
from drafthouse_tui.spec.quotes import find_quote

NESTED = """\
Before any heading.

# Title

## 1 Client

### 1.1 Errors

Retry once.

### Notes

Client notes.

## 2. Server

### Notes

Server notes.

## The `Vec<T>` type, a > b

Text.
"""


def headings(text, syntax=Syntax.MARKDOWN):
    return [
        (section.level, section.heading) for section in read_document(text, syntax).sections[1:]
    ]


def verdict(before, after, location):
    return check_evidence(read_document(before), read_document(after), location)


@pytest.mark.parametrize(
    ("data", "encoding", "bom", "line_ends"),
    [
        ("# Café\nx\n".encode(), "utf-8", False, "lf"),
        ("# Café\r\nx\r\n".encode("utf-8-sig"), "utf-8", True, "crlf"),
        ("\ufeff# Café\r\nx\n".encode("utf-16-le"), "utf-16-le", True, "mixed"),
        ("# Café\nx\n".encode("utf-16-be"), "utf-16-be", False, "lf"),
        ("# Café\rx\r".encode("cp1252"), "cp1252", False, "cr"),
    ],
)
def test_every_way_of_saving_gives_the_same_text(data, encoding, bom, line_ends):
    spec = decode_spec(data, "a.md")
    assert (spec.text, spec.encoding, spec.bom, spec.line_ends) == (
        "# Café\nx\n",
        encoding,
        bom,
        line_ends,
    )


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(range(1, 256)) * 4, b"\0" * 64, b"\x01\x02"]
)
def test_binary_is_refused(data):
    with pytest.raises(InputError, match="binary"):
        decode_spec(data, "a.md")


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
    whole = [
        t.map[0] for t in MarkdownIt().parse(text) if t.type == "heading_open" and t.level == 0
    ]
    assert [section.start for section in read_document(text).sections[1:]] == whole


def test_rst_and_asciidoc_headings():
    rst = "=====\nTitle\n=====\n\nOne\n===\n\n::\n\n  No\n  --\n\nSub\n---\n\n# no\n\nTwo\n===\n"
    assert headings(rst, Syntax.RST) == [(1, "Title"), (2, "One"), (3, "Sub"), (2, "Two")]
    assert headings("= Title\n\n== One\n----\n== no\n----\n=== Sub\n", Syntax.ASCIIDOC) == [
        (1, "Title"),
        (2, "One"),
        (3, "Sub"),
    ]


@pytest.mark.parametrize(
    ("location", "lines"),
    [
        *(
            (name, [6])
            for name in (
                "§1.1",
                "1.1",
                "Section 1.1",
                "§1.1 Errors",
                "errors",
                '"Errors"',
                "### 1.1 Errors",
            )
        ),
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
        *(
            (name, [])
            for name in ("Err", "§3", "", "Server > Errors", "Notes [3]", "2 of the things")
        ),
    ],
)
def test_locations(location, lines):
    assert [section.start for section in locate(read_document(NESTED), location)] == lines


def test_every_section_has_a_name_of_its_own():
    document = read_document(NESTED + "\n# Title\n\n## 2. Server\n\n### Notes\n\n## Server\n")
    for section in document.sections:
        assert locate(document, name_of(document, section)) == [section]


@pytest.mark.parametrize(
    ("old", "new", "location", "expected"),
    [
        ("Retry once.", "Retry twice.", "§1.1", "changed"),
        ("Retry once.", "Retry twice.", "§1", "changed"),
        ("Retry once.", "Retry twice.", "§2", "unchanged"),
        ("Retry once.", "Retry\n   once.\n", "§1.1", "unchanged"),
        ("Retry once.\n", "", "Errors", "changed"),
        ("### 1.1 Errors\n\nRetry once.\n", "", "Errors", "changed"),
        ("### 1.1 Errors", "### 1.1 Limits\n\nTen.\n\n### 1.2 Errors", "Limits", "changed"),
        ("### 1.1 Errors", "### 1.1 Limits\n\nTen.\n\n### 1.2 Errors", "§1.2", "unchanged"),
        ("1.1 Errors", "1.7 Errors", "§1", "unchanged"),
        ("1.1 Errors", "1.7 Errors", "§1.1", "unchanged"),
        ("Server notes.", "Client notes.", "Server > Notes", "changed"),
        ("Server notes.", "More.", "Notes", "ambiguous"),
        ("## 2. Server", "## 2. Backend", "Notes [2]", "unchanged"),
        ("Before any", "After no", "Preamble", "changed"),
        ("Retry once.", "Retry twice.", "Elsewhere", "not_found"),
    ],
)
def test_evidence(old, new, location, expected):
    assert verdict(NESTED, NESTED.replace(old, new), location) == expected


def test_list_numbers_are_numbering_but_quantities_are_text():
    assert verdict("# A\n1. x\n1. y\n", "# A\n1. x\n2. y\n", "A") == "unchanged"
    assert verdict("# A\n## 30 second limit\n", "# A\n## 60 second limit\n", "A") == "changed"
    assert (
        verdict("# A\nWait for\n30. Then stop.\n", "# A\nWait for\n60. Then stop.\n", "A")
        == "changed"
    )


def test_twin_sections_are_compared_in_order():
    before = "# N\na\n# N\nb\n"
    after = "# N\na\n# N\na\n"
    assert [verdict(before, after, f"N [{n}]") for n in (1, 2)] == ["unchanged", "changed"]


def test_sections_changed_names_the_innermost():
    after = NESTED.replace("Server notes.", "More.").replace(
        "### 1.1 Errors\n\nRetry once.\n\n", ""
    )
    assert sections_changed(read_document(NESTED), read_document(after)) == [
        "2. Server > Notes",
        "1.1 Errors",
    ]


def applied(text, *edits, within=()):
    return apply_edits(read_document(text), [Edit(*pair) for pair in edits], within)


def test_an_edit_is_looked_for_in_its_evidence_first():
    document, (edit,) = applied(NESTED, ("notes.", "remarks."), within=["§2"])
    assert document.text == NESTED.replace("Server notes.", "Server remarks.")
    assert (edit.section, edit.line) == ("2. Server > Notes", 19)


def test_edits_ignore_wrapping_and_apply_in_order():
    assert (
        applied("one two\n  three\n", ("two three", "2 3"), ("one 2", "1 2"))[0].text == "1 2 3\n"
    )


@pytest.mark.parametrize(
    ("find", "problem"),
    [
        ("notes.", "more than once"),
        ("absent", "not in the spec"),
        (" \n", "empty"),
        ("a a", "more than"),
    ],
)
def test_an_edit_must_match_once(find, problem):
    with pytest.raises(EditError, match=f"edit 2 .*{problem}"):
        applied(NESTED + "a a a", ("Retry once.", "x"), (find, "y"))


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
    assert (span and document.text[slice(*span)]) == found


def test_a_long_quote_that_just_misses_is_refused_without_a_search_of_every_wrapping():
    lines = "".join(f"- field_{n}: string\n" for n in range(60))
    assert find_quote(read_document(lines + "end"), lines + "other") is None


def test_a_loose_match_keeps_the_indentation_of_the_spec():
    text = "```\nretry:\n  max: 1\n  wait: 2\n```\n"
    assert applied(text, ("max: 1\nwait: 2", "max: 1\nwait: 3"))[0].text == text.replace("2", "3")
    assert (
        applied("One\ntwo.\n", ("    One two.", "    One.\n\n    Two."))[0].text == "One.\n\nTwo.\n"
    )
    for flattened in (text, "max: 1\n\nwait: 2\n"):
        with pytest.raises(EditError, match="line breaks"):
            applied(flattened, ("max: 1 wait: 2", "max: 1 wait: 3"))


def test_diffs_name_their_section():
    before = read_document(NESTED)
    after = read_document(NESTED.replace("once", "twice"))
    assert (
        unified_diff(before, after)
        == "@@ -8,3 +8,3 @@ 1.1 Errors\n \n-Retry once.\n+Retry twice.\n "
    )
    assert unified_diff(before, before) == ""
