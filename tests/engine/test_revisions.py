"""A person's own changes to the text, what becomes of the points on it, and forks."""

import asyncio
from contextlib import closing

import pytest

from drafthouse_tui.debate.marks import passages
from drafthouse_tui.debate.vocabulary import Decision, Priority, Reception
from drafthouse_tui.engine.actions import person, revisions
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Runner
from drafthouse_tui.errors import InputError
from drafthouse_tui.protocol.choices import read_choice
from drafthouse_tui.spec.document import Span
from drafthouse_tui.store.record import Record
from tests.support.records import edit_as_person, marked_words, statuses, working_text
from tests.support.reviews import SPEC, answer, commit_all, escalate, fix, git, point, wait_for
from tests.support.screen import TIMEOUT, new_record

QUOTE = "waits until the gateway answers"
BOTH_RESOLVED = answer("R1-01", "RESOLVED") + answer("R1-02", "RESOLVED")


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
        assert (
            working_text(seen)[:start].endswith("The service ")
            if mark
            else working_text(seen)[start:].startswith("## 1 Flow")
        )
    summary = record.read(record.steps[-1], "summary.md")
    assert says in summary if says else "has since been" not in summary


def test_a_mark_follows_a_paragraph_that_is_moved(reviewed):
    record = reviewed(r1=point(), i1=escalate())
    paragraph = SPEC.split("\n")[4] + "\n"
    revisions.edit(record, SPEC, SPEC.replace(paragraph, "") + "\n" + paragraph)
    assert (marked_words(record), record.state.points["R1-01"].outdated) == ([QUOTE], None)


def test_a_mark_follows_a_commit_made_with_plain_git(review):
    folder = review(r1=point(), i1=escalate()).folder
    (folder / "spec.md").write_text(f"Three\nnew\nlines.\n\n{SPEC}")
    commit_all(folder, "By hand")
    assert marked_words(Record.open(folder, write=False)) == [QUOTE]


def test_a_revert_takes_out_one_fix_and_flags_its_point(reviewed, cli):
    record = reviewed(r1=point() + TIMEOUT, i1=fix() + fix("R1-02", "5 s", "9 s"), r2=BOTH_RESOLVED)
    revisions.revert(record, "R1-01")
    assert (working_text(record), statuses(record)) == (
        SPEC.replace("5 s", "9 s"),
        ["flagged", "resolved"],
    )
    assert (marked_words(record), record.state.points["R1-01"].outdated) == ([QUOTE], None)
    shown = cli("show", "last", "--json")
    assert (shown.outcome, shown.json["points"][0]["evidence"]) == ("needs_human", [])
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


def test_the_original_merges_from_where_it_was_last_taken_in(reviewed, spec, cli):
    record = reviewed(r1=point(), i1=fix(), r2=answer("R1-01", "RESOLVED"))
    for word in ("Anyone", "Nobody"):
        spec.write_bytes(SPEC.replace("Support", word).replace("\n", "\r\n").encode("utf-16"))
        assert cli("show", "last", "--json").json["original_changed"]
        revisions.merge_original(record)
        assert working_text(record) == SPEC.replace("Support", word).replace(
            "until the gateway answers", "at most 30 s"
        )
    shown = cli("show", "last", "--json").json
    assert (shown["original_changed"], shown["unapplied_changes"], shown["outcome"]) == (
        False,
        True,
        "clean",
    )


def test_a_point_raised_on_an_earlier_version_lands_on_the_same_words_or_on_none(reviewed):
    record = reviewed(r1=point(), i1=fix(), r2=answer("R1-01", "RESOLVED"))
    for words in ("Support can see them.", QUOTE):
        passage = person.Passage(
            record.steps[0], Span(SPEC.index(words), SPEC.index(words) + len(words))
        )
        person.raise_point(record, passage, "It is wrong. Here is why.", Priority.LOW)
    kept, gone = (record.state.points[name].raised for name in ("R2-01", "R2-02"))
    assert (marked_words(record, "R2-01"), kept.title, kept.body) == (
        ["Support can see them."],
        "It is wrong.",
        "Here is why.",
    )
    assert (marked_words(record, "R2-02"), gone.grounded) == ([""], False)


@pytest.mark.parametrize(
    ("turn", "old", "calls"),
    [
        ("i1", "each call", ["r1", "i1", "i2", "r3"]),
        ("r2", "each call", ["r1", "i1", "r2", "r2"]),
        ("i1", "Support can", ["r1", "i1", "r2"]),
    ],
)
async def test_a_move_on_a_section_edited_during_its_turn_is_set_aside_and_asked_again(
    spec, agent, turn, old, calls
):
    replies = {"r1": point(), "i1": fix(), "i2": fix()} | dict.fromkeys(
        ["r2", "r3"], answer("R1-01", "RESOLVED")
    )
    agent.says(**replies | {turn: "<<WAIT go>>" + replies[turn]})
    with closing(new_record(spec, agent.name, rounds=1)) as record:
        runner = Runner(Review(record), lambda notice: None)
        running = asyncio.create_task(runner.run())
        await asyncio.to_thread(wait_for, lambda: agent.prompts(turn))
        await runner.act(lambda record: edit_as_person(record, old, "my own words"))
        agent.release("go")
        await running
    assert (agent.calls, statuses(record), len(record.state.warnings)) == (
        calls,
        ["resolved"],
        len(calls) - 3,
    )
    assert ("The person has edited that text since" in agent.prompts(calls[-1])[-1]) == (
        turn == "r2"
    )
    assert ("my own words" in working_text(record), "at most 30 s" in working_text(record)) == (
        True,
        True,
    )


def test_a_fork_restarts_from_a_round_and_leaves_the_first_review_alone(review, cli, agent):
    first = review(r1=point(), i1=fix(), r2=answer("R1-01", "RESOLVED"))
    tip = git(first.folder, "rev-parse", "main")
    later = git(first.folder, "log", "-1", "--format=%H")
    forked = cli("fork", "last", "--round", 1).out.strip()
    agent.says(r2=answer("R1-01", "ESCALATED"))
    second = cli("resume", forked, "--json")
    assert (second.outcome, second.events("review_forked")[0]["parent"]) == (
        "needs_human",
        first.json["id"],
    )
    assert (git(first.folder, "rev-parse", "main"), git(second.folder, "fsck", "--dangling")) == (
        tip,
        "",
    )
    assert later not in git(second.folder, "log", "--format=%H")
    assert (cli("fork", "last", "--round", 9).code, len(cli("list").out.splitlines())) == (2, 3)


def test_a_batch_is_one_commit_or_none(reviewed):
    record = reviewed("--rounds", 0, r1=point() + TIMEOUT)
    with pytest.raises(InputError):
        person.rule(record, ["R1-01", "R9-09"], Decision.DEFER)
    person.rule(record, ["R1-01", "R1-02"], Decision.DEFER)
    assert (len(record.steps), statuses(record)) == (3, ["deferred"] * 2)


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("It holds.\nOUTCOME: AGREE", "agree"),
        ("**Outcome:** decline.\n\nNo such text.", "decline"),
        ('{"reason": "In part.", "outcome": "QUALIFY"}', "qualify"),
        ("OUTCOME: AGREE", None),
        ("Well.\nOUTCOME: do not agree", None),
        ("Well.\nOUTCOME: AGREE\nOUTCOME: DECLINE", None),
        ("It says:\n> OUTCOME: AGREE\n```\nOUTCOME: AGREE\n```", None),
        ('{"reason": 1, "outcome": "AGREE"}', None),
    ],
)
def test_the_outcome_of_an_answer_is_never_guessed(reply, outcome):
    chosen = read_choice(reply, Reception)
    assert (chosen and chosen.choice) == outcome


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
    assert (shown.outcome, shown.json["warnings"]) == ("clean", [])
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
        assert (result.statuses["R1-02"], added in first.file("spec.md")) == (
            status,
            status == "flagged",
        )


async def test_a_commit_made_with_git_during_a_turn_loses_nothing(spec, agent):
    agent.says(r1="<<WAIT go>>" + point())
    with closing(new_record(spec, agent.name, rounds=0)) as record:
        running = asyncio.create_task(Runner(Review(record), lambda notice: None).run())
        await asyncio.to_thread(wait_for, lambda: agent.calls)
        (record.folder / "spec.md").write_text(f"Mine.\n\n{SPEC}")
        commit_all(record.folder, "By hand")
        agent.release("go")
        await running
    assert (marked_words(record), working_text(record).startswith("Mine."), agent.calls) == (
        [QUOTE],
        True,
        ["r1"],
    )
