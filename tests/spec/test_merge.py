"""Checks that the three-way merge keeps both sides' changes, or reports a conflict."""

import pytest
from hypothesis import given

from drafthouse_tui.spec.merging.merge import merge
from tests.support.documents import TEXTS

BASE = (
    "The timeout is 5 s for each call, and a failed call is tried again twice.\n\n"
    "Refunds are manual.\n"
)


@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_changes_far_apart_always_merge(top, bottom, new_top, new_bottom):
    middle = "\n\n" + "".join(f"Unique line {n} stays.\n" for n in range(50)) + "\n"
    merged = merge(top + middle + bottom, new_top + middle + bottom, top + middle + new_bottom)
    assert merged.favouring_ours == new_top + middle + new_bottom
    assert merged.conflicts == ()


@pytest.mark.parametrize(
    ("ours", "theirs", "result"),
    [
        (("5 s", "30 s"), ("twice", "once"), BASE.replace("5 s", "30 s").replace("twice", "once")),
        (("5 s", "30 s"), ("5 s", "30 s"), BASE.replace("5 s", "30 s")),
        (("5 s", "30 s"), ("is 5", "is\n5"), BASE.replace("is 5", "is\n30")),
        (("5 s", "30 s"), ("5 s", "60 s"), None),
        (("5 s", "30 s"), ("5 s", "5 ms"), None),
        (("manual.\n", "manual.\nOne.\n"), ("manual.\n", "manual.\nTwo.\n"), None),
        (("manual", "automatic"), ("\nRefunds are manual.\n", ""), None),
    ],
)
def test_a_merge_keeps_both_changes_or_says_that_it_cannot(ours, theirs, result):
    merged = merge(BASE, BASE.replace(*ours), BASE.replace(*theirs))
    if result:
        assert merged.favouring_ours == result
        assert merged.favouring_theirs == result
        assert merged.conflicts == ()
    else:
        assert len(merged.conflicts) == 1
        assert merged.favouring_ours == BASE.replace(*ours)
        assert merged.favouring_theirs == BASE.replace(*theirs)


ROWS = "| op | limit |\n|---|---|\n| read | 5 s |\n| write | 5 s |\n| list | 5 s |\n"


@pytest.mark.parametrize(
    ("base", "ours", "theirs"),
    [
        (
            "Log it.\nstore the card.\nCharge it.\n",
            "Log it.\nNever store the card.\nCharge it.\n",
            "Log it.\nCharge it.\n",
        ),
        ("- a\n- b\n- c\n", "- a\n- b\n  - under b\n- c\n", "- a\n- c\n"),
        ("It is 1.5 here.\n", "It is 2.5 here.\n", "It is 1.0 here.\n"),
        ("It is 10,000 here.\n", "It is 20,000 here.\n", "It is 10,500 here.\n"),
        ("Wait 5\nseconds here.\n", "Wait 30\nseconds here.\n", "Wait 5\nminutes here.\n"),
        (
            ROWS,
            ROWS.replace("read | 5", "read | 30"),
            "| op | new | limit |\n|---|---|---|\n"
            "| write | y | 5 s |\n| read | n | 5 s |\n| list | n | 5 s |\n",
        ),
        (
            "def f():\n    a()\n    b()\n",
            "def f():\n    a()\n    c()\n    b()\n",
            "def f():\n    if x:\n        a()\n        b()\n",
        ),
        (
            "One thing. Another thing\nhere.\n",
            "One thing.\n\nAnother thing\nhere.\n",
            "One thing.\nAnother thing here.\n",
        ),
        (
            "# Charges\n\nWait 5 s.\n\n# Refunds\n\nWait 5 s.\n",
            "# Refunds\n\nWait 5 s.\n\n# Charges\n\nWait 5 s.\n",
            "# Charges\n\nWait 9 s.\n\n# Refunds\n\nWait 5 s.\n",
        ),
    ],
)
def test_what_would_merge_into_something_neither_side_meant_is_a_conflict(base, ours, theirs):
    assert merge(base, ours, theirs).conflicts
    assert merge(base, theirs, ours).conflicts


@pytest.mark.parametrize(
    ("base", "one", "other"),
    [
        (ROWS, ("read | 5", "read | 9"), ("write | 5", "write | 7")),
        ("- a b\n- c d\n", ("b", "x"), ("c", "y")),
    ],
)
def test_changes_to_neighbouring_rows_merge(base, one, other):
    merged = merge(base, base.replace(*one), base.replace(*other))
    assert merged.favouring_ours == base.replace(*one).replace(*other)
    assert merged.conflicts == ()
