"""Checks the differences between two texts, word by word and as a unified diff."""

import pytest
from hypothesis import given

from drafthouse_tui.spec.diff import hunks_of, unified_diff
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.spec.editing.edits import edits_between, replayed
from drafthouse_tui.spec.splices import spliced, splices_between
from tests.support.documents import NESTED, TEXTS


def test_diffs_name_their_section():
    before = read_document(NESTED)
    after = read_document(NESTED.replace("once", "twice"))
    expected = "@@ -8,3 +8,3 @@ 1.1 Errors\n \n-Retry once.\n+Retry twice.\n "
    assert unified_diff(before, after) == expected
    assert unified_diff(before, before) == ""


@given(TEXTS, TEXTS)
def test_splices_and_edits_turn_one_text_into_the_other(old, new):
    assert spliced(old, splices_between(old, new)) == new
    assert replayed(old, edits_between(read_document(old), new)) == new


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("waits 5 s now", "waits 30 s now", [("5", "30")]),
        (
            "until the gateway answers",
            "at the most 30 seconds",
            [("until the gateway answers", "at the most 30 seconds")],
        ),
        ("one two\nthree", "one\ntwo three", [(" ", "\n"), ("\n", " ")]),
        ("超时为五秒。", "超时为十秒。", [("五", "十")]),
    ],
)
def test_only_the_words_that_differ_are_a_change(old, new, changes):
    assert [(old[start:end], text) for start, end, text in splices_between(old, new)] == changes


def test_a_diff_reads_back_even_where_the_text_looks_like_one():
    old = "# T\n\n@@ -1,1 +1,1 @@ x\n- a\n"
    new = "# T\n\n@@ -1,1 +1,1 @@ x\n+ b\n"
    (hunk,) = hunks_of(unified_diff(read_document(old), read_document(new)))
    assert hunk.section == "T"
    assert hunk.old == "@@ -1,1 +1,1 @@ x\n- a\n"
    assert hunk.new == "@@ -1,1 +1,1 @@ x\n+ b\n"
