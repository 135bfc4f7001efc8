"""Marks and points follow their words through a person's edits and merges."""

import pytest

from drafthouse_tui.debate.marks import passages
from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.engine.actions import person, revisions
from drafthouse_tui.spec.document import Span
from drafthouse_tui.store.record import Record
from tests.support.debates import FIXED_SPEC, QUOTE
from tests.support.records import edit_as_person, marked_words, working_text
from tests.support.reviews import SPEC, answer, commit_all, escalate, fix, point


@pytest.mark.parametrize(
    ("changes", "mark", "says"),
    [
        ([("# Payments\n", f"# Payments\n\nA decoy {QUOTE}.\n\nMore.\n")], QUOTE, None),
        ([("The service waits", f"A decoy {QUOTE}.\n\nThe service waits")], QUOTE, None),
        ([("until the", "until\nthe")], "waits until\nthe gateway answers", None),
        ([("the gateway", "the bank")], "waits until the bank answers", "edited by a person"),
        (
            [("planned.", f"planned. It {QUOTE}."), (f"The service {QUOTE}. ", "")],
            "",
            "deleted by a person",
        ),
    ],
)
def test_a_mark_follows_its_quote_or_says_outdated_and_never_guesses(reviewed, changes, mark, says):
    record = reviewed(r1=point(), i1=escalate())
    for change in changes:
        edit_as_person(record, *change)
    for seen in (record, Record.open(record.folder, write=False)):
        start = passages(seen.state.marks, "R1-01")[0].start
        assert marked_words(seen) == [mark]
        if mark:
            assert working_text(seen)[:start].endswith("The service ")
        else:
            assert working_text(seen)[start:].startswith("## 1 Flow")
    summary = record.read(record.steps[-1], "summary.md")
    if says:
        assert says in summary
    else:
        assert "has since been" not in summary


def test_a_mark_follows_a_paragraph_that_is_moved(reviewed):
    record = reviewed(r1=point(), i1=escalate())
    paragraph = SPEC.split("\n")[4] + "\n"
    revisions.edit(record, SPEC, SPEC.replace(paragraph, "") + "\n" + paragraph)
    assert marked_words(record) == [QUOTE]
    assert record.state.points["R1-01"].outdated is None


def test_a_mark_follows_a_commit_made_with_plain_git(review):
    folder = review(r1=point(), i1=escalate()).folder
    (folder / "spec.md").write_text(f"Three\nnew\nlines.\n\n{SPEC}")
    commit_all(folder, "By hand")
    assert marked_words(Record.open(folder, write=False)) == [QUOTE]


def test_the_original_merges_from_where_it_was_last_taken_in(reviewed, spec, cli):
    record = reviewed(r1=point(), i1=fix(), r2=answer("R1-01", "RESOLVED"))
    for word in ("Anyone", "Nobody"):
        spec.write_bytes(SPEC.replace("Support", word).replace("\n", "\r\n").encode("utf-16"))
        assert cli("show", "last", "--json").json["original_changed"]
        revisions.merge_original(record)
        assert working_text(record) == FIXED_SPEC.replace("Support", word)
    shown = cli("show", "last", "--json").json
    assert shown["original_changed"] is False
    assert shown["unapplied_changes"] is True
    assert shown["outcome"] == "clean"


def test_a_point_raised_on_an_earlier_version_lands_on_the_same_words_or_on_none(reviewed):
    record = reviewed(r1=point(), i1=fix(), r2=answer("R1-01", "RESOLVED"))
    for words in ("Support can see them.", QUOTE):
        start = SPEC.index(words)
        passage = person.Passage(record.steps[0], Span(start, start + len(words)))
        person.raise_point(record, passage, "It is wrong. Here is why.", Priority.LOW)
    kept, gone = (record.state.points[name].raised for name in ("R2-01", "R2-02"))
    assert marked_words(record, "R2-01") == ["Support can see them."]
    assert kept.title == "It is wrong."
    assert kept.body == "Here is why."
    assert marked_words(record, "R2-02") == [""]
    assert gone.grounded is False
