"""Checks what happens when a later edit touches a fix.

An edit that removes the fix is held back, one that may have removed it is checked again, and
any other is left alone.
"""

from contextlib import closing

import pytest

from drafthouse_tui.engine.actions import revisions
from drafthouse_tui.store.record import Record
from tests.support.reviews import SPEC, answer, fix, point

TEXT = (
    "# Files\n\n## 1 Sweep\n\nA sweep waits until the disk answers. The limit is 5 s. "
    "Retry while n < 3 holds.\n"
    "The sweeper deletes each file that has not been read in the last ninety days.\n"
    "Deleted files are gone.\n\n"
    "Every call is logged. That is all.\n"
)
BOUNDED = ("waits until the disk answers", "waits at most 30 seconds for the disk")
OWNER_ONLY = (
    "The sweeper deletes each file that has not been read in the last ninety days.",
    "Only its owner deletes a file.",
)
UNLOGGED = ("Every call is logged. ", "")
TWO_POINTS = point(quote="A sweep") + point("Jargon", "MEDIUM", quote="That is all")


@pytest.fixture
def second_fix(review, spec):
    """Return a function that runs a review with two edits.

    The first resolves R1-01, and the second fixes R1-02 a round later.
    """

    def run(first, second, verdicts=""):
        spec.write_text(TEXT)
        return review(
            "--rounds",
            2,
            r1=TWO_POINTS,
            i1=fix("R1-01", *first) + answer("R1-02", "REJECTED"),
            r2=answer("R1-01", "RESOLVED") + answer("R1-02", "CONTESTED"),
            i2=fix("R1-02", *second),
            r3=answer("R1-02", "RESOLVED") + verdicts,
        )

    return run


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (BOUNDED, ("A sweep waits at most 30 seconds for the disk.", "A pass waits for the disk.")),
        (BOUNDED, ("A sweep waits at most 30 seconds for the disk. ", "")),
        (BOUNDED, BOUNDED[::-1]),
        (("5 s", "30 s"), ("The limit is 30 s.", "The limit is 5 s, at most.")),
        (("n < 3", "n <= 3"), ("n <= 3", "n < 3")),
        (UNLOGGED, ("That is all", "Every call is logged. That is all")),
    ],
)
def test_an_edit_that_removes_a_fix_is_held_back(second_fix, first, second):
    result = second_fix(first, second)
    assert result.statuses == {"R1-01": "resolved", "R1-02": "flagged"}
    assert result.file("spec.md") == TEXT.replace(*first)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (BOUNDED, ("at most 30 seconds for the disk", "for as long as the disk needs")),
        (BOUNDED, ("at most", "at least")),
        (BOUNDED, ("waits at most", "waits not at most")),
        (("5 s", "30 s"), ("is 30 s", "is 10 s")),
        (BOUNDED, ("A sweep waits", "No sweep ever waits")),
        (("5 s", "30 s"), ("disk answers.", "disk answers.\n\n### Rejected\n\nNot this.")),
        (UNLOGGED, ("Deleted files are gone.", "Every call is logged. Deleted files are gone.")),
    ],
)
@pytest.mark.parametrize(
    ("verdict", "status"), [("", "addressed"), ("CONTESTED", "contested"), ("RESOLVED", "resolved")]
)
def test_where_it_is_unsure_the_reviewer_is_asked(
    second_fix, agent, first, second, verdict, status
):
    result = second_fix(first, second, answer("R1-01", verdict) if verdict else "")
    assert result.statuses == {"R1-01": status, "R1-02": "resolved"}
    from_thread_on = agent.prompts("r3")[0].partition("## Thread of R1-01")[2]
    thread = from_thread_on.partition("## Thread of R1-02")[0]
    assert second[1].split("\n")[-1] in thread.partition("That later change:")[2]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (
            OWNER_ONLY,
            (
                "Deleted",
                "A report lists each file that has not been read in the last ninety days.\nDeleted",
            ),
        ),
        (("5 s", "30 s"), ("That is all.", "That is all. The poll limit is 5 s.")),
        (BOUNDED, ("The limit is 5 s.", "The limit is 9 s.")),
    ],
)
def test_an_edit_that_only_reuses_words_or_stands_nearby_asks_nobody(second_fix, first, second):
    result = second_fix(first, second)
    assert result.outcome == "clean"
    assert result.events("fix_disturbed") == []
    assert result.json["warnings"] == []


def test_a_member_of_a_panel_is_shown_the_edit_that_changed_its_fix(cli, spec, new_agent):
    edits = fix() + fix("R1-02", "at most 30 s", "at least 30 s")
    one = new_agent("one", r1=point(), i1=edits, r2=answer("R1-01", "CONTESTED"))
    two = new_agent("two", r1=point("Jargon", quote="The service"), r2=answer("R1-02", "RESOLVED"))
    cli(spec, "--reviewer", one.name, "--reviewer", two.name, "--rounds", 1)
    assert "\n+The service waits at least 30 s." in one.prompts("r2")[0]


@pytest.mark.parametrize(
    ("replacement", "status"),
    [
        ("waits until the gateway answers", "flagged"),
        ("gives up when the queue's deadline passes", "resolved"),
    ],
)
def test_a_contested_fix_may_be_replaced_but_not_just_taken_back(review, replacement, status):
    again = fix(find="waits at most 30 s", replace=replacement)
    replies = {"r2": answer("R1-01", "CONTESTED"), "i2": again, "r3": answer("R1-01", "RESOLVED")}
    assert review(r1=point(), i1=fix(), **replies).statuses == {"R1-01": status}


def test_a_fix_that_the_person_rewrites_goes_back_to_its_reviewer(review, cli, agent):
    first = review(r1=point(), i1=fix(), r2=answer("R1-01", "RESOLVED"))
    with closing(Record.open(first.folder, write=True)) as record:
        revisions.edit(
            record,
            first.file("spec.md"),
            SPEC.replace("until the gateway answers", "as long as it likes"),
        )
    assert cli("show", "last", "--json").statuses == {"R1-01": "addressed"}
    agent.says(r2=answer("R1-01", "ESCALATED"))
    assert cli("resume", "last", "--json").statuses == {"R1-01": "flagged"}
    assert agent.prompts("r2")[1].count("\n+The service waits as long as it likes.") == 1
