"""A panel's members work blind and at once, and no member's reply is lost or paid for twice."""

import json
from contextlib import closing
from itertools import permutations

import pytest

from drafthouse_tui.engine.actions import person
from drafthouse_tui.store.record import Record
from tests.support.agents import APIS, CLIS
from tests.support.child_process import start_drafthouse
from tests.support.panels import new_panel, reviewer_flags
from tests.support.reviews import APPROVE, answer, fix, git, point, wait_for
from tests.support.screen import REFUNDS, TIMEOUT


def replies_kept(folder):
    """Count the replies that have been put on record to wait for the rest of the panel."""
    return git(folder, "log", "--format=%s").count("reply kept")


def only_review(home):
    """Return the folder of the one review in a home."""
    return next((home / "reviews").iterdir())


def test_a_panel_works_blind_links_duplicates_and_keeps_lone_findings(cli, spec, new_agent):
    members = new_panel(new_agent)
    result = cli(spec, *reviewer_flags(*members), "--json")
    assert result.outcome == "clean"
    assert result.json["pattern"] == "panel"
    assert result.json["warnings"] == []
    points = [
        (each["id"], each["seat"], each["duplicates"], each["given_up"])
        for each in result.json["points"]
    ]
    assert points == [
        ("R1-01", 1, ["R1-03"], False),
        ("R1-02", 1, [], True),
        ("R1-03", 2, ["R1-01"], False),
        ("R1-04", 3, [], False),
    ]
    assert [member.calls for member in members] == [["r1", "i1", "r2"], ["r1", "r2"], ["r1", "r2"]]
    assert "Nobody owns" not in members[1].prompts("r2")[0]
    assert "same finding as R1-03" in members[0].prompts("i1")[0]
    for words in (
        "Found by reviewer 1, and by reviewer 2 as R1-03.",
        "Found by reviewer 3 alone.",
        "given up with no change",
    ):
        assert words in result.file("summary.md")
    assert cli("verify", "last").code == 0


def test_the_same_replies_give_the_same_ids_and_summary_whichever_finishes_first(
    spec, new_agent, home
):
    summaries = set()
    for order in list(permutations(range(3)))[::2]:
        members = new_panel(new_agent, "".join(map(str, order)), "<<WAIT go>>")
        with start_drafthouse(spec, *reviewer_flags(*members), "--json") as process:
            # All three are running before any may finish.
            wait_for(lambda members=members: all(member.calls for member in members))
            folder = max(
                (home / "reviews").iterdir(),
                key=lambda path: (path / "review.json").stat().st_mtime_ns,
            )
            for done, index in enumerate(order, 1):
                members[index].release("go")
                wait_for(lambda folder=folder, done=done: replies_kept(folder) >= done)
            assert json.loads(process.communicate()[0])["outcome"] == "clean"
        summaries.add(git(folder, "show", "main:summary.md"))
    assert len(summaries) == 1


def test_one_fails_and_the_other_approves(cli, spec, new_agent):
    good = new_agent("good", r1=APPROVE)
    bad = new_agent("bad", r1=[APPROVE + "<<EXIT 1>>", APPROVE])
    result = cli(spec, *reviewer_flags(good, bad), "--json")
    assert result.code == 4
    assert result.outcome == "incomplete"
    assert result.json["reason"].startswith("The turn of reviewer 2, command:")
    assert cli("resume", "last", "--json").outcome == "clean"
    assert good.calls == ["r1"]
    assert bad.calls == ["r1", "r1"]


def test_the_others_work_is_kept_and_the_failed_member_is_still_blind_on_resume(
    cli, spec, new_agent
):
    members = new_panel(new_agent)
    members[0].says(r1=["<<EXIT 1>>", point()])
    first = cli(spec, *reviewer_flags(*members), "--rounds", 0, "--json")
    assert first.outcome == "incomplete"
    assert list(first.statuses) == ["R1-01", "R1-02"]
    assert len(cli("resume", "last", "--json").statuses) == 3
    assert [len(member.calls) for member in members] == [2, 1, 1]
    assert len(set(members[0].prompts("r1"))) == 1


@pytest.mark.parametrize("replies", [[point()], ["Nonsense.", point()]])
def test_a_reply_that_was_waiting_for_the_others_is_not_paid_for_again_after_a_kill(
    cli, spec, new_agent, home, replies
):
    quick = new_agent("quick", r1=replies)
    slow = new_agent("slow", r1=["<<WAIT never>>", REFUNDS])
    with start_drafthouse(spec, *reviewer_flags(quick, slow), "--rounds", 0) as process:
        wait_for(lambda: slow.calls and replies_kept(only_review(home)) > 0)
        process.kill()
    slow.release("never")
    result = cli("resume", "last", "--json")
    assert list(result.statuses) == ["R1-01", "R1-02"]
    assert len(quick.calls) == len(replies)
    assert cli("verify", "last").code == 0
    ledger = [json.loads(line) for line in result.file("ledger.jsonl").splitlines()]
    assert [line["kind"] for line in ledger].count("dispatch") == len(result.json["calls"]) + 1


def test_only_its_raiser_can_close_a_point_and_each_members_question_is_kept(cli, spec, new_agent):
    one = new_agent(
        "one",
        r1=point(),
        i1=fix() + fix("R1-02", "5 s", "9 s"),
        r2=answer("R1-01", "RESOLVED")
        + answer("R1-02", "RESOLVED")
        + "SIGNAL: DECISION_NEEDED: One?",
    )
    two = new_agent(
        "two", r1=TIMEOUT, r2=answer("R1-02", "CONTESTED") + "SIGNAL: DECISION_NEEDED: Two?"
    )
    result = cli(spec, *reviewer_flags(one, two), "--json")
    assert result.statuses == {
        "R1-01": "resolved",
        "R1-02": "contested",
        "R2-01": "flagged",
        "R2-02": "flagged",
    }


@pytest.mark.parametrize("backend", [*APIS, *CLIS])
def test_every_backend_can_sit_on_a_panel_with_itself(seats, server, backend):
    flags = seats.prepare(backend)
    server.queue(*[APPROVE] * 3)
    result = seats.cli(seats.spec, *flags, "--pattern", "panel", "--json")
    assert result.outcome == "clean", result.err
    assert len(result.json["calls"]) == 3, result.err


def test_a_held_reply_is_taken_even_if_the_person_acts_before_the_resume(
    cli, spec, new_agent, home
):
    quick = new_agent("quick", r1=[point(), APPROVE])
    slow = new_agent("slow", r1=["<<WAIT never>>", APPROVE])
    with start_drafthouse(spec, *reviewer_flags(quick, slow), "--rounds", 0) as process:
        wait_for(lambda: slow.calls and replies_kept(only_review(home)) > 0)
        process.terminate()
        process.communicate()
    with closing(Record.open(only_review(home), write=True)) as record:
        person.steer(record, "Be brief.")
    assert cli("resume", "last", "--json").outcome == "unresolved"
    assert quick.calls == ["r1"]
    assert "Be brief." in slow.prompts("r1")[1]
