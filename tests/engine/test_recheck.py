"""With no implementer, points wait for the author, and `recheck` judges each new draft."""

import asyncio
import json
from contextlib import closing

import pytest

from drafthouse_tui.audit.verify import verify
from drafthouse_tui.engine.session import Mode, Session
from tests.support.designs import DOCUMENTS, POINT, REPLIES, write_files
from tests.support.reviews import APPROVE, SPEC, answer, escalate, fix, git, point, wait_for
from tests.support.screen import new_record

REFUNDS = point("Refunds never happen", "HIGH", "§2", "handled later")
BOUNDED = SPEC.replace("waits until the gateway answers", "waits at most 30 s")
RESOLVE = answer("R1-01", "RESOLVED")
CONTEST = answer("R1-01", "CONTESTED")


def verdict(id, word, evidence):
    return f"### {id}: {word}\nEVIDENCE: {evidence}\nFor a stated reason.\n\n"


@pytest.fixture
def comments(review):
    """Return a function that starts a review of `spec` with no implementer."""
    return lambda first_reading=None: review("--implementer", "none", r1=first_reading or point())


@pytest.fixture
def recheck(cli, spec, agent):
    """Return a function that saves a new draft of `spec`, and has the latest review check it."""

    def run(text, *flags, **replies):
        spec.write_text(text)
        agent.says(**replies)
        return cli("recheck", "last", "--json", *flags)

    return run


def test_with_no_implementer_open_points_wait_for_the_author(comments, cli, agent):
    result = comments()
    assert result.code == 1
    assert result.json["reason"] == "Waiting for the author to answer R1-01."
    assert json.loads(result.file("review.json"))["format_version"] == 2
    assert "No implementer takes part" in agent.prompts("r1")[0]
    ruled = cli("decide", "last", "R1-01", "--fix", "Bound it.")
    assert "Next: drafthouse recheck" in ruled.out
    assert cli("resume", "last", "--rounds", "9").code == 1
    assert agent.calls == ["r1"]


def test_the_config_can_leave_the_changes_to_the_author(review, home, agent, cli):
    home.mkdir()
    (home / "config.toml").write_text('implementer = "none"\n')
    assert review(r1=point()).code == 1
    assert agent.calls == ["r1"]
    assert "none" not in cli("doctor").err


def test_an_implementer_can_be_named_later(comments, cli, agent):
    comments()
    agent.says(i1=fix(), r2=RESOLVE)
    assert cli("resume", "last", "--implementer", agent.name).code == 0


def test_a_draft_resolves_what_it_changed_and_ids_last(comments, recheck, agent, cli):
    comments(point() + REFUNDS)
    reply = RESOLVE + answer("R1-02", "CONTESTED") + point("30 s is long", quote="at most 30 s")
    result = recheck(BOUNDED, r2=reply)
    assert result.statuses == {"R1-01": "resolved", "R1-02": "contested", "R2-01": "open"}
    assert result.json["points"][0]["evidence"] == [{"location": "§1", "verdict": "changed"}]
    assert not result.json["unapplied_changes"]
    prompt = agent.prompts("r2")[0]
    assert "-The service waits until the gateway answers." in prompt
    assert "+The service waits at most 30 s." in prompt
    assert prompt.endswith("exactly once: R1-01, R1-02.\n")
    assert agent.calls == ["r1", "r2"]
    assert cli("verify", "last").code == 0


@pytest.mark.parametrize(
    "reply",
    [
        RESOLVE,
        verdict("R1-01", "RESOLVED", "§1"),
        verdict("R1-01", "RESOLVED", "Nowhere"),
        answer("R1-01", "ACCEPTED"),
        APPROVE,
    ],
)
def test_untouched_text_resolves_nothing(comments, recheck, agent, reply):
    comments()
    rewrapped = SPEC.replace("later", "by hand").replace("answers. The", "answers.\nThe")
    result = recheck(rewrapped, r2=reply)
    assert result.code == 1
    assert result.statuses == {"R1-01": "open"}
    assert agent.calls == ["r1", "r2", "r2"]


def test_an_answer_in_another_section_counts_once_it_is_cited(comments, recheck):
    comments()
    draft = SPEC.replace("Nothing else is planned.", "Every wait ends after 30 s.")
    result = recheck(draft, r2=RESOLVE, r2_repair=verdict("R1-01", "RESOLVED", "Notes"))
    assert result.outcome == "clean"


@pytest.mark.parametrize(
    ("draft", "reply", "headway", "words"),
    [
        (BOUNDED, verdict("R1-01", "CONTESTED", "§1"), "partly_answered", "Partly answered"),
        (BOUNDED, CONTEST, "changed", "Changed, not answered"),
        (SPEC + "More.\n", CONTEST + "EVIDENCE: §1\n", "untouched", "Not touched"),
    ],
)
def test_a_contest_says_how_far_the_draft_got(comments, recheck, cli, draft, reply, headway, words):
    comments()
    result = recheck(draft, r2=reply)
    assert result.events("confirmation")[0]["headway"] == headway
    assert f"{words}: For a stated reason." in cli("resume", "last").out


def test_a_change_that_was_contested_does_not_resolve_the_point_later(comments, recheck):
    comments()
    recheck(BOUNDED, r2=CONTEST)
    assert recheck(BOUNDED + "More.\n", r3=RESOLVE).statuses == {"R1-01": "contested"}
    # Nor is an author who needs many drafts a deadlock.
    assert recheck(BOUNDED + "Yet more.\n", r4=CONTEST).outcome == "unresolved"


@pytest.mark.parametrize(
    "draft", [SPEC, SPEC.replace("\n", "\r\n"), SPEC + "\n\n", "\ufeff" + SPEC]
)
def test_an_unchanged_draft_costs_no_call(comments, recheck, agent, draft):
    before = comments().file("debate.jsonl")
    result = recheck(draft)
    assert result.code == 1
    assert "nothing new" in result.err
    assert result.file("debate.jsonl") == before
    assert agent.calls == ["r1"]


def test_a_failed_recheck_is_still_due_with_all_that_has_changed(comments, recheck, agent):
    comments()
    assert recheck(BOUNDED, r2="<<EXIT 1>>").outcome == "incomplete"
    assert recheck(BOUNDED).outcome == "incomplete"
    result = recheck(BOUNDED.replace("later", "at once"), r2=RESOLVE)
    assert result.outcome == "clean"
    assert result.json["round"] == 2
    assert "+The service waits at most 30 s." in agent.prompts("r2")[-1]
    assert "+Refunds are handled at once." in agent.prompts("r2")[-1]


def test_a_draft_of_a_clean_review_is_read_for_new_faults(comments, recheck):
    comments(APPROVE)
    assert recheck(BOUNDED, r2="SIGNAL: CONTINUE\n").outcome == "incomplete"
    assert recheck(BOUNDED, r2=point(quote="30 s")).statuses == {"R2-01": "open"}


def test_a_later_draft_that_restores_the_fault_reopens_the_point(comments, recheck):
    comments()
    recheck(BOUNDED, r2=RESOLVE)
    assert recheck(SPEC, r3=RESOLVE).statuses == {"R1-01": "open"}


def test_only_an_answer_that_a_later_draft_rewords_is_checked_again(comments, recheck, agent, cli):
    comments(point() + REFUNDS)
    both = BOUNDED.replace("later", "in a day")
    recheck(both, r2=RESOLVE + answer("R1-02", "RESOLVED"))
    result = recheck(both.replace("30 s", "30 h"), r3=CONTEST)
    assert result.statuses == {"R1-01": "contested", "R1-02": "resolved"}
    assert agent.prompts("r3")[0].endswith("exactly once: R1-01.\n")
    assert cli("verify", "last").code == 0


def test_a_ruling_survives_a_recheck(comments, recheck, cli):
    comments(point() + REFUNDS)
    cli("decide", "last", "R1-01", "--fix", "Bound it.")
    cli("decide", "last", "R1-02", "--dismiss")
    reply = answer("R1-01", "ACCEPTED") + answer("R1-02", "CONTESTED")
    assert recheck(BOUNDED, r2=reply).statuses == {"R1-01": "open", "R1-02": "dismissed"}


def test_any_review_can_be_rechecked_and_keeps_its_unapplied_fixes(review, recheck, cli, spec):
    first = review(r1=point() + REFUNDS, i1=fix() + escalate("R1-02"), r2=RESOLVE)
    assert json.loads(first.file("review.json"))["format_version"] == 1
    result = recheck(SPEC.replace("later", "in a day"), r3=answer("R1-02", "RESOLVED"))
    assert result.statuses == {"R1-01": "resolved", "R1-02": "resolved"}
    assert "not yet applied" in result.err
    assert json.loads(result.file("review.json"))["format_version"] == 2
    assert cli("apply", "last").code == 0
    assert spec.read_text() == BOUNDED.replace("later", "in a day")
    assert cli("verify", "last").code == 0


def test_the_implementers_fix_of_another_point_is_not_the_authors_answer(review, recheck):
    other = point("The timeout is short", quote="5 s")
    review(r1=point() + other, i1=fix() + escalate("R1-02"), r2=RESOLVE)
    result = recheck(SPEC.replace("later", "in a day"), r3=answer("R1-02", "RESOLVED"))
    assert result.statuses["R1-02"] == "flagged"


def test_a_draft_does_not_use_up_a_turn_of_the_implementer(review, recheck, agent):
    review("--rounds", "1", r1=APPROVE)
    replies = {"r2": point(), "i2": fix("R2-01"), "r3": answer("R2-01", "RESOLVED")}
    assert recheck(SPEC + "More.\n", **replies).outcome == "clean"
    assert agent.calls == ["r1", "r2", "i2", "r3"]


def test_each_member_of_a_panel_checks_its_own_points(cli, spec, new_agent):
    one = new_agent("one", r1=point(), r2=RESOLVE)
    two = new_agent("two", r1=REFUNDS, r2=answer("R1-02", "CONTESTED"))
    cli(spec, "--reviewer", one.name, "--reviewer", two.name, "--implementer", "none")
    spec.write_text(BOUNDED)
    result = cli("recheck", "last", "--json")
    assert result.statuses == {"R1-01": "resolved", "R1-02": "contested"}
    assert "Refunds never happen" not in one.prompts("r2")[0]


def test_a_draft_may_add_a_document_that_answers_a_point(review_folder, folder, cli, agent):
    review_folder("--implementer", "none", r1=POINT)
    write_files(folder, {"limits.md": "# Limits\n\nFive tries.\n"})
    agent.says(r2=verdict("R1-01", "RESOLVED", "limits.md"))
    assert cli("recheck", "last", "--json").outcome == "clean"
    assert "@@ limits.md > Limits\n+# Limits" in agent.prompts("r2")[0]
    assert cli("verify", "last").code == 0


def test_renaming_a_document_resolves_nothing(review_folder, folder, cli, agent):
    review_folder("--implementer", "none", r1=POINT)
    (folder / "design.md").unlink()
    write_files(folder, {"plan.md": DOCUMENTS["design.md"]})
    agent.says(r2=RESOLVE)
    assert cli("recheck", "last", "--json").statuses == {"R1-01": "open"}


def test_outside_a_recheck_evidence_stays_in_the_reviewers_reason(review):
    contest = verdict("R1-01", "CONTESTED", "the gateway may take 60 s")
    result = review("--rounds", "1", r1=point(), i1=fix(), r2=contest)
    reason = result.events("confirmation")[0]["reason"]
    assert reason == "EVIDENCE: the gateway may take 60 s\nFor a stated reason."


def test_going_back_to_the_words_that_were_faulted_resolves_nothing(comments, recheck):
    comments()
    recheck(BOUNDED, r2=CONTEST)
    assert recheck(SPEC, r3=RESOLVE).statuses == {"R1-01": "contested"}


def test_a_changed_point_that_got_no_verdict_is_asked_about_again(comments, recheck, agent):
    comments()
    silent = recheck(BOUNDED, r2=APPROVE)
    assert "did not say what draft 2 does for R1-01" in silent.json["reason"]
    result = recheck(BOUNDED, r3=RESOLVE)
    assert result.outcome == "clean"
    assert "+The service waits at most 30 s." in agent.prompts("r3")[0]
    assert [event["draft"] for event in result.events("spec_edited")] == [2, 2]


def test_a_model_can_judge_what_the_rules_could_not(comments, recheck, agent):
    comments()
    assert recheck(BOUNDED, "--reviewer", "rules").outcome == "needs_human"
    assert "nothing new" in recheck(BOUNDED).err
    assert recheck(BOUNDED, "--reviewer", agent.name, r3=RESOLVE).outcome == "clean"


def test_a_refused_verdict_is_not_asked_for_again(comments, recheck, agent):
    comments()
    recheck(SPEC + "More.\n", r2=RESOLVE)
    assert "nothing new" in recheck(SPEC + "More.\n").err


def test_a_review_follows_a_renamed_file(comments, cli, spec, agent):
    comments()
    moved = spec.rename(spec.with_name("payments.md"))
    assert "--to PATH" in cli("recheck", "last").err
    assert "nothing new" in cli("recheck", "last", "--to", moved).err
    moved.write_text(BOUNDED)
    agent.says(r2=RESOLVE)
    result = cli("recheck", "last", "--json")
    assert result.outcome == "clean"
    assert result.json["documents"] == ["payments.md"]
    assert cli("verify", "last").code == 0


def test_ignoring_a_document_does_not_delete_it(review_folder, folder, cli, agent):
    git(folder, "init", "-q")
    review_folder("--implementer", "none", r1=POINT)
    write_files(folder, {".gitignore": "design.md\n"})
    assert "nothing new" in cli("recheck", "last").err


@pytest.mark.parametrize("added", ["", "More.\n"])
def test_an_unapplied_fix_follows_its_document_to_a_new_name(
    review_folder, folder, cli, agent, added
):
    review_folder(**REPLIES)
    (folder / "design.md").unlink()
    write_files(folder, {"the-design.md": DOCUMENTS["design.md"] + added})
    agent.says(r3=RESOLVE)
    result = cli("recheck", "last", "--json")
    assert result.statuses == {"R1-01": "resolved"}
    assert "changes words" not in result.err
    assert cli("apply", "last").code == 0
    assert "retried five times" in (folder / "the-design.md").read_text()
    assert cli("verify", "last").code == 0


def test_a_point_at_the_title_is_not_touched_by_an_edit_in_another_section(comments, recheck):
    comments(point(location="Payments"))
    result = recheck(SPEC.replace("later", "by hand"), r2=CONTEST)
    assert result.events("confirmation")[0]["headway"] == "untouched"


def test_a_change_elsewhere_does_not_let_a_point_be_withdrawn(comments, recheck):
    comments()
    result = recheck(SPEC.replace("later", "by hand"), r2=verdict("R1-01", "ACCEPTED", "§2"))
    assert result.statuses == {"R1-01": "open"}


def test_a_recheck_cannot_withdraw_a_point_that_waits_for_the_person(review, recheck):
    review(r1=point(), i1=escalate())
    assert recheck(BOUNDED, r2=answer("R1-01", "ACCEPTED")).statuses == {"R1-01": "flagged"}


def test_renaming_the_section_that_answered_a_point_has_it_checked_again(comments, recheck):
    comments()
    draft = SPEC + "\n## Timeouts\n\nEvery wait ends after 30 s.\n"
    recheck(draft, r2=verdict("R1-01", "RESOLVED", "Timeouts"))
    renamed = draft.replace("Timeouts", "Time limits")
    assert recheck(renamed, r3=verdict("R1-01", "RESOLVED", "Time limits")).outcome == "clean"


def test_the_rules_can_sit_in_a_panel_that_rechecks(cli, spec, agent):
    agent.says(r1=point(), r2=RESOLVE)
    cli(spec, "--reviewer", "rules", "--reviewer", agent.name, "--implementer", "none")
    spec.write_text(BOUNDED)
    assert cli("recheck", "last").code == 0


async def test_a_draft_that_lands_during_the_first_reading_can_resolve_its_points(spec, agent):
    agent.says(r1=["<<WAIT go>>" + point(), RESOLVE])
    with closing(
        Session(new_record(spec, agent.name, author_revises=True), Mode.RUNNING)
    ) as session:
        running = asyncio.create_task(session.run())
        await asyncio.to_thread(wait_for, lambda: agent.calls)
        spec.write_text(BOUNDED)
        await session.recheck()
        agent.release("go")
        await running
    assert session.source.state.points["R1-01"].status == "resolved"
    assert not verify(session.source.folder).problems
