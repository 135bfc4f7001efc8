"""Checks that an edit which would damage the spec's structure is refused with a reason."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drafthouse_tui.spec.editing.edits import EditError
from tests.support.documents import TABLE, edited


def test_a_line_is_not_moved_in_a_list_whose_nesting_the_agent_left_out():
    with pytest.raises(EditError, match="other indentation"):
        edited("- a\n  - b\n- c\n", "- a\n- b\n- c", "- a\n- c")


@pytest.mark.parametrize(
    ("text", "find", "replace"),
    [
        (TABLE, "Scan | none", "Scan | 5 s,\nor more"),
        (TABLE, "| Scan | none |", "| Scan | none\nmore |"),
        (TABLE, "| Scan | none |", "| Scan\nall | none |"),
        (TABLE, "Limit", "Time\nlimit"),
        ("a | b\n--|--\n1 | two\n3 | 4\n", "two", "two\nmore"),
    ],
)
def test_a_cell_is_not_split_over_two_lines(text, find, replace):
    with pytest.raises(EditError, match="middle of a cell"):
        edited(text, find, replace)


@pytest.mark.parametrize(
    ("text", "find", "replace"),
    [
        (TABLE, "| Scan | none | | Sort | none |", "| Scan | 5 s | | Sort | 9 s |"),
        (TABLE, "| Scan | none |\n| Sort | none |", "| Scan | 5 s | | Sort | 9 s |"),
        ("a | b\n--|--\nc | d\ne | f\n", "c | d e | f", "c | 1 e | 2"),
        ("a | b\n--|--\n1 | 2\n3 | 4\n", "1 | 2\n3 | 4", "1 | 2 3 | 5"),
        ("> a | b\n> --|--\n> 1 | 2\n> 3 | 4\n", "2\n> 3", "2 3"),
        ("- one\n- two\n", "- one - two", "- 1 - 2"),
        ("- one\n- two\n", "- one\n- two", "- one - 2"),
        ("> 1. one\n> 2. two\n", "one 2. two", "uno 2. dos"),
        ("# Title\nText here.\n", "Title Text", "Title Words"),
        ("Title\n=====\nText\n", "Title ===== Text", "Name ===== Text"),
        ("One.\n\nTwo.\n", "One. Two.", "One. 2."),
        ("> One.\n>\n> Two.\n", "One. Two.", "One. 2."),
        ("One\n> two\n", "One two", "1 2"),
        ("- a\n  ```\n  b\n  c\n  ```\n", "b c", "b d"),
        ("a: one  \nb: two\n", "a: one\nb: two", "a: 1 b: 2"),
        ("a: one  \nb: two\n", "a: one b: two", "a: x y z: two"),
    ],
)
def test_lines_that_must_stay_apart_are_not_joined(text, find, replace):
    with pytest.raises(EditError, match="line breaks"):
        edited(text, find, replace)


@pytest.mark.parametrize(
    "character", "\0\x07\x0c\x1b\r\x7f\x85\x9b\u2028\u202e\u2066\ud800", ids=ascii
)
def test_an_edit_brings_in_no_control_character(character):
    with pytest.raises(EditError, match=f"control character U\\+{ord(character):04X}"):
        edited("Wait a while.\n", "a while", f"30{character} s")


def test_tabs_line_ends_and_control_characters_that_were_there_are_allowed():
    assert edited("a \x1b b\n", "a \x1b b", "a \x1b c\td\r\ne") == "a \x1b c\td\ne\n"
    with pytest.raises(EditError, match="control character"):
        edited("a \x1b b\n", "a \x1b b", "a \x1b \x1b b")


PIECES = st.lists(
    st.sampled_from(
        [
            "a",
            "bc",
            "1",
            " ",
            "  ",
            "\n",
            "\n\n",
            "> ",
            "- ",
            "|",
            "\\",
            '"',
            "“",
            "支",
            "```",
            "# ",
        ]
    ),
    max_size=16,
).map("".join)


@given(PIECES, PIECES, PIECES, PIECES, st.booleans())
def test_any_edit_lands_with_its_own_words_or_is_refused(before, middle, after, replace, flatten):
    find = " ".join(middle.split()) if flatten else middle
    try:
        result = edited(before + middle + after, find, f"{replace} zebra")
    except EditError as error:
        result = str(error)
    assert result.count("zebra") == 1 or result.startswith("edit 1 ")
