"""A point does not stay resolved once its fix is taken back, by a revert, an edit or a commit."""

from contextlib import closing

import pytest

from drafthouse_tui.engine.actions import revisions
from drafthouse_tui.errors import InputError
from drafthouse_tui.store.record import Record
from tests.support.debates import QUOTE
from tests.support.records import edit_as_person, marked_words, statuses, working_text
from tests.support.reviews import SPEC, answer, commit_all, escalate, fix, git, point
from tests.support.screen import TIMEOUT

BOTH_RESOLVED = answer("R1-01", "RESOLVED") + answer("R1-02", "RESOLVED")


def test_a_revert_takes_out_one_fix_and_flags_its_point(reviewed, cli):
    record = reviewed(r1=point() + TIMEOUT, i1=fix() + fix("R1-02", "5 s", "9 s"), r2=BOTH_RESOLVED)
    revisions.revert(record, "R1-01")
    assert working_text(record) == SPEC.replace("5 s", "9 s")
    assert statuses(record) == ["flagged", "resolved"]
    assert marked_words(record) == [QUOTE]
    assert record.state.points["R1-01"].outdated is None
    shown = cli("show", "last", "--json")
    assert shown.outcome == "needs_human"
    assert shown.json["points"][0]["evidence"] == []
    with pytest.raises(InputError, match="nothing to revert"):
        revisions.revert(record, "R1-01")


def test_a_revert_is_refused_while_a_later_fix_overlaps_it(reviewed):
    record = reviewed(
        r1=point() + TIMEOUT, i1=fix() + fix("R1-02", "most 30 s", "most 45 s"), r2=BOTH_RESOLVED
    )
    steps = record.steps
    with pytest.raises(InputError, match=r"overlaps it \(R1-02\)"):
        revisions.revert(record, "R1-01")
    assert record.steps is steps
    revisions.revert(record, "R1-02")
    revisions.revert(record, "R1-01")
    assert working_text(record) == SPEC


def test_a_revert_also_flags_a_point_that_relied_on_the_fix(reviewed):
    record = reviewed(r1=point() + TIMEOUT, i1=fix() + fix("R1-02", find=None), r2=BOTH_RESOLVED)
    revisions.revert(record, "R1-01")
    assert statuses(record) == ["flagged", "flagged"]


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("at most 30 s", "until the gateway answers", "flagged"),
        ("The service waits at most 30 s. ", "", "flagged"),
        ("30 s", "40 s", "resolved"),
        ("Support can", "Anyone can", "resolved"),
    ],
)
def test_a_point_does_not_stay_resolved_once_an_edit_has_removed_its_fix(
    reviewed, old, new, status
):
    record = reviewed(r1=point(), i1=fix(), r2=answer("R1-01", "RESOLVED"))
    edit_as_person(record, old, new)
    assert statuses(record) == [status]


NOTES = SPEC[SPEC.index("## Notes") :]


@pytest.mark.parametrize(
    ("find", "replace", "evidence"),
    [
        ("gateway answers.", "gateway answers. Each retry waits 2 s.", "§1"),
        ("Support can see", "Support can not see", "§2"),
        ("see them.", "see them.\n\nA new paragraph.", "§2"),
        (" Support can see them.", "", "§2"),
        ("is 5 s", "is -5 s", "§1"),
        (NOTES, "", "Notes"),
    ],
)
@pytest.mark.parametrize("how", ["editor", "git commit", "git revert"])
def test_however_a_fix_is_taken_back_its_point_is_flagged(
    reviewed, cli, find, replace, evidence, how
):
    record = reviewed(
        r1=point(),
        i1=fix(find=find, replace=replace, evidence=evidence),
        r2=answer("R1-01", "RESOLVED"),
    )
    assert statuses(record) == ["resolved"]
    if how == "editor":
        revisions.edit(record, working_text(record), SPEC)
    else:
        (record.folder / "spec.md").write_text(SPEC)
        if how == "git revert":
            git(record.folder, "checkout", "HEAD~2", "--", ".")
        commit_all(record.folder, "Back")
    record.close()
    assert cli("show", "last", "--json").outcome == "needs_human"
    cli("decide", "last", "R1-01", "--dismiss")
    shown = cli("show", "last", "--json")
    assert shown.outcome == "clean"
    assert shown.json["warnings"] == []
    assert [event["seq"] for event in shown.events()] == list(range(1, len(shown.events()) + 1))


def test_undoing_an_edit_of_your_own_flags_the_fix_that_relied_on_it(reviewed, cli, agent):
    record = reviewed("--rounds", 0, r1=point())
    edit_as_person(record, "until the gateway answers", "a minute at most")
    record.close()
    agent.says(i1=fix(find=None), r2=answer("R1-01", "RESOLVED"))
    assert cli("resume", "last", "--rounds", 1, "--json").outcome == "clean"
    with closing(Record.open(record.folder, write=True)) as record:
        revisions.edit(record, working_text(record), SPEC)
        assert statuses(record) == ["flagged"]


def test_moving_a_paragraph_takes_no_fix_away(reviewed):
    record = reviewed(r1=point(), i1=fix(find="5 s", replace="9 s"), r2=answer("R1-01", "RESOLVED"))
    paragraph = working_text(record).split("\n")[4] + "\n"
    revisions.edit(
        record, working_text(record), working_text(record).replace(paragraph, "") + "\n" + paragraph
    )
    assert statuses(record) == ["resolved"]


def test_a_fix_that_deletes_what_an_earlier_one_added_is_held_back_until_the_person_has_seen_it(
    review, cli, agent
):
    added = " Retries stop after three tries."
    undo = fix("R1-02", " Retries stop after three tries.", "")
    first = review(
        r1=point() + TIMEOUT,
        i1=fix(find="each call.", replace=f"each call.{added}") + escalate("R1-02"),
        r2=answer("R1-01", "RESOLVED"),
    )
    agent.says(i2=undo, i3=undo, r4=answer("R1-02", "RESOLVED"))
    for status in ("flagged", "resolved"):
        cli("decide", "last", "R1-02", "--fix", "Go on.")
        result = cli("resume", "last", "--json")
        assert result.statuses["R1-02"] == status
        assert (added in first.file("spec.md")) == (status == "flagged")
