"""An excerpt has whole paragraphs of one section, and is abridged only between sentences."""

import pytest
from hypothesis import given

from drafthouse_tui.spec.abridging import ELLIPSIS, after_change, before_change, between_changes
from drafthouse_tui.spec.diff import hunks_of, unified_diff
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.spec.excerpts import excerpts_between
from tests.support.documents import TEXTS

SPEC = """\
## One

It is wrapped
over four
narrow lines
by hand.

TODO: finish.

## Two
Last words.

```
# no heading
run
```
"""
SENTENCES = " ".join(f"Sentence {number} is just about long enough." for number in range(9))


def excerpts(old, new):
    found = excerpts_between(read_document(SPEC), read_document(SPEC.replace(old, new)))
    return [(hunk.section, hunk.old.strip(), hunk.new.strip()) for hunk in found]


def test_a_paragraph_is_whole_and_on_one_line():
    was = "It is wrapped over four narrow lines by hand."
    assert excerpts("by hand", "at will") == [("One", was, was.replace("by hand", "at will"))]


def test_code_keeps_its_lines_and_has_no_headings():
    assert excerpts("run", "go") == [
        ("Two", "```\n# no heading\nrun\n```", "```\n# no heading\ngo\n```")
    ]


def test_a_deletion_at_the_end_of_a_section_belongs_to_that_section():
    after = read_document(SPEC.replace("TODO: finish.\n\n", ""))
    (hunk,) = hunks_of(unified_diff(read_document(SPEC), after))
    (excerpt,) = excerpts_between(read_document(SPEC), after)
    assert (hunk.section, excerpt.section) == ("One", "One")
    assert "Two" not in excerpt.old


def test_changes_on_both_sides_of_a_heading_are_kept_apart():
    found = excerpts("finish.\n\n## Two\nLast", "end.\n\n## Two\nFinal")
    assert [section for section, _, _ in found] == ["One", "Two"]
    assert found[1][1:] == ("Last words.", "Final words.")


def test_a_new_section_stands_under_its_own_heading():
    assert excerpts("## Two", "## New\n\nText.\n\n## Two") == [("New", "", "## New\n\nText.")]


def test_a_renamed_section_is_one_change():
    assert excerpts("## Two", "## 2") == [("2", "## Two\nLast words.", "## 2\nLast words.")]


@given(TEXTS, TEXTS)
def test_no_word_that_came_or_went_is_left_out(old, new):
    found = excerpts_between(read_document(old), read_document(new))
    assert bool(found) == (old != new)
    assert set(new.split()) - set(old.split()) <= {w for hunk in found for w in hunk.new.split()}
    assert set(old.split()) - set(new.split()) <= {w for hunk in found for w in hunk.old.split()}


def test_context_is_abridged_to_whole_sentences():
    first = "Sentence 0 is just about long enough."
    last = "Sentence 8 is just about long enough."
    assert before_change(f"{SENTENCES} So ") == f"{ELLIPSIS} {last} So "
    assert after_change(f" then. {SENTENCES}", "new") == f" then. {first} {ELLIPSIS}"
    assert between_changes(SENTENCES) == f"{first} {ELLIPSIS} {last}"


@pytest.mark.parametrize("word", ["unbroken", "1,300.5", "max_wait"])
def test_an_endless_sentence_is_cut_between_words(word):
    assert set(between_changes(f"{word} " * 500).split()) == {word, ELLIPSIS}


def test_the_next_section_s_heading_is_no_context():
    assert after_change("## Two\n", "TODO: finish.\n\n") == ""
