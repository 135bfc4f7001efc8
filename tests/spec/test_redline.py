"""What is struck out and underlined adds up to the two versions of the text."""

import random

import pytest

from drafthouse_tui.spec.editing.edits import AppliedEdit
from drafthouse_tui.spec.redline import counterparts, narrowed, partly_replaced, reversal_of
from drafthouse_tui.spec.splices import spliced


def test_the_reversal_of_any_edits_gives_back_the_text_before_them():
    chance = random.Random(1)
    for _ in range(3000):
        before = "".join(chance.choices("abc \n", k=chance.randrange(40)))
        text = before
        edits = []
        for _ in range(chance.randrange(6)):
            start = chance.randrange(len(text) + 1)
            old = text[start : start + chance.randrange(8)]
            new = "".join(chance.choices("abXY", k=chance.randrange(8)))
            edits.append(AppliedEdit(old, new, "", 1, start, "", ""))
            text = text[:start] + new + text[start + len(old) :]
        reversal = reversal_of(edits)
        assert spliced(text, reversal) == before
        assert spliced(text, [narrowed(splice, text) for splice in reversal]) == before


@pytest.mark.parametrize(
    ("begun", "reads"),
    [
        ("", "It waits until the gateway answers."),
        ("It waits", "It waits until the gateway answers."),
        ("It waits at most", "It waits at most until the gateway answers."),
        ("It never waits until", "It never waits until the gateway answers."),
        ("It waits until the gateway answers. Then", "It waits until the gateway answers. Then"),
    ],
)
def test_words_that_a_replacement_has_not_reached_are_kept(begun, reads):
    assert partly_replaced("It waits until the gateway answers.", begun) == reads


def test_a_reworded_text_is_paired_with_what_it_was_and_not_with_its_new_neighbour():
    old = ["Same.", "Refunds are handled later by support.", "Gone for good."]
    new = ["Same.", "A new paragraph.", "Refunds are handled at once by support."]
    assert counterparts(old, new) == [(0, 0), (None, 1), (1, 2), (2, None)]
