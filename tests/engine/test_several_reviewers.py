"""Several reviewers: panels, sequences, a supervisor, and the options that seat them."""

import asyncio
import json
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from itertools import permutations

import pytest

from drafthouse_tui.config.flags import Flags
from drafthouse_tui.debate.strategies import STANDARD, Reasoned
from drafthouse_tui.engine.actions import person
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Runner
from drafthouse_tui.engine.start.requests import StartReview
from drafthouse_tui.store.record import Record
from tests.support.agents import APIS, CLIS
from tests.support.panels import new_panel, reviewer_flags
from tests.support.reviews import APPROVE, answer, escalate, fix, git, point, wait_for
from tests.support.screen import REFUNDS, TIMEOUT, both_sizes, configure, new_record, running


def test_a_panel_works_blind_links_duplicates_and_keeps_lone_findings(cli, spec, new_agent):
    members = new_panel(new_agent)
    result = cli(spec, *reviewer_flags(*members), "--json")
    assert (result.outcome, result.json["pattern"], result.json["warnings"]) == (
        "clean",
        "panel",
        [],
    )
    points = [(p["id"], p["seat"], p["duplicates"], p["given_up"]) for p in result.json["points"]]
    assert points == [
        ("R1-01", 1, ["R1-03"], False),
        ("R1-02", 1, [], True),
        ("R1-03", 2, ["R1-01"], False),
        ("R1-04", 3, [], False),
    ]
    assert [member.calls for member in members] == [["r1", "i1", "r2"], ["r1", "r2"], ["r1", "r2"]]
    assert (
        "Nobody owns" in members[1].prompts("r2")[0],
        "same finding as R1-03" in members[0].prompts("i1")[0],
    ) == (
        False,
        True,
    )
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
        command = [
            sys.executable,
            "-m",
            "drafthouse_tui",
            spec,
            *reviewer_flags(*members),
            "--json",
        ]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as process:
            # All three are running before any may finish.
            wait_for(lambda members=members: all(member.calls for member in members))
            folder = max(
                (home / "reviews").iterdir(),
                key=lambda path: (path / "review.json").stat().st_mtime_ns,
            )
            for done, index in enumerate(order, 1):
                members[index].release("go")
                wait_for(
                    lambda f=folder, n=done: git(f, "log", "--format=%s").count("reply kept") >= n
                )
            assert json.loads(process.communicate()[0])["outcome"] == "clean"
        summaries.add(git(folder, "show", "main:summary.md"))
    assert len(summaries) == 1


def test_one_fails_and_the_other_approves(cli, spec, new_agent):
    good = new_agent("good", r1=APPROVE)
    bad = new_agent("bad", r1=[APPROVE + "<<EXIT 1>>", APPROVE])
    result = cli(spec, *reviewer_flags(good, bad), "--json")
    assert (result.code, result.outcome) == (4, "incomplete")
    assert result.json["reason"].startswith("The turn of reviewer 2, command:")
    assert (cli("resume", "last", "--json").outcome, good.calls, bad.calls) == (
        "clean",
        ["r1"],
        ["r1", "r1"],
    )


def test_the_others_work_is_kept_and_the_failed_member_is_still_blind_on_resume(
    cli, spec, new_agent
):
    members = new_panel(new_agent)
    members[0].says(r1=["<<EXIT 1>>", point()])
    first = cli(spec, *reviewer_flags(*members), "--rounds", 0, "--json")
    assert (first.outcome, list(first.statuses)) == ("incomplete", ["R1-01", "R1-02"])
    assert len(cli("resume", "last", "--json").statuses) == 3
    assert [len(member.calls) for member in members] == [2, 1, 1]
    assert len(set(members[0].prompts("r1"))) == 1


@pytest.mark.parametrize("replies", [[point()], ["Nonsense.", point()]])
def test_a_reply_that_was_waiting_for_the_others_is_not_paid_for_again_after_a_kill(
    cli, spec, new_agent, home, replies
):
    quick = new_agent("quick", r1=replies)
    slow = new_agent("slow", r1=["<<WAIT never>>", REFUNDS])
    command = [
        sys.executable,
        "-m",
        "drafthouse_tui",
        spec,
        *reviewer_flags(quick, slow),
        "--rounds",
        "0",
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        wait_for(
            lambda: slow.calls and "reply kept" in git(next((home / "reviews").iterdir()), "log")
        )
        process.kill()
    slow.release("never")
    result = cli("resume", "last", "--json")
    assert (list(result.statuses), len(quick.calls), cli("verify", "last").code) == (
        ["R1-01", "R1-02"],
        len(replies),
        0,
    )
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


def test_a_sequence_tells_each_lens_of_the_earlier_findings(cli, spec, agent, tmp_path):
    (tmp_path / "money.md").write_text("Follow the money.")
    agent.says(r1=[point(), REFUNDS], i1=fix() + escalate("R1-02"), r2=answer("R1-01", "RESOLVED"))
    result = cli(
        spec,
        *reviewer_flags(agent),
        "--pattern",
        "sequence",
        "--lens",
        "Failure modes",
        "--lens",
        "money.md",
        "--json",
    )
    first, second = agent.prompts("r1")
    assert (
        "Break each step" in first,
        "Follow the money" in first,
        "Found before you" in first,
    ) == (
        True,
        False,
        False,
    )
    assert all(
        words in second
        for words in ("Follow the money", "A payment can hang", "> It hurts customers.")
    )
    assert [seat["lenses"] for seat in result.json["reviewers"]] == [["failure-modes"], ["money"]]
    assert result.statuses == {"R1-01": "resolved", "R1-02": "flagged"}


def test_a_supervisor_orders_the_turns_and_says_why(cli, spec, new_agent):
    one = new_agent("one", i1=fix(), r2=[REFUNDS], i2=escalate("R2-01"))
    two = new_agent("two", r1=point(), r2=answer("R1-01", "RESOLVED"))
    boss = new_agent(
        "boss",
        s1=[
            "Risk first.\nOUTCOME: reviewer 2",
            "Fix it now.\nOUTCOME: IMPLEMENTER",
            "OUTCOME: NOBODY",
        ],
    )
    result = cli(spec, *reviewer_flags(one, two), "--supervisor", boss.name, "--json")
    turns = [
        (call["role"], call["seat"]) for call in result.json["calls"] if call["purpose"] == "turn"
    ]
    assert turns == [
        ("reviewer", 2),
        ("implementer", None),
        ("reviewer", 1),
        ("reviewer", 2),
        ("implementer", None),
    ]
    assert [(e["next_seat"], e["fallback"]) for e in result.events("turn_routed")] == [
        (2, False),
        (None, False),
        (1, True),
    ]
    assert all(
        words in result.file("ledger.jsonl")
        for words in ("chose it: Risk first.", "The fixed order stood in")
    )
    assert ("REVIEWER-1" in boss.prompts("s1")[0], "waits until" in boss.prompts("s1")[0]) == (
        True,
        False,
    )
    assert result.statuses == {"R1-01": "resolved", "R2-01": "flagged"}


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ("A A --pattern debate", "--pattern debate has one reviewer"),
        ("A A --preset quick", "--preset quick has one reviewer"),
        ("A --preset deep --rounds 1", "--preset deep sets --rounds"),
        ("A --preset standard --pattern sequence", "--preset standard sets --pattern"),
        ("A --preset standard --lens security", "--preset standard sets --lens"),
        ("A --preset deep --judge none", "--judge none"),
        (
            "A A --pattern panel --supervisor command:cat",
            "--supervisor conflicts with --pattern panel",
        ),
        ("A --pattern panel --lens security", "two seats"),
        ("A --lens security --lens Security", "twice"),
        ("A --lens securty", "no lens called 'securty'"),
        ("A --lens missing.md", "missing or empty"),
        ("--lens security", "--lens needs a model"),
        ("--pattern sequence", "needs a model"),
        ("A --judge rules", "--judge needs a model"),
        ("A --supervisor rules", "--supervisor needs a model"),
        ("A " * 13, "limit is 12"),
    ],
)
def test_options_that_conflict_are_refused_by_name(cli, spec, home, flags, says):
    result = cli(spec, *flags.replace("A ", "--reviewer command:cat ").split())
    assert (result.code, says in result.err, home.exists()) == (2, True, False), result.err


@pytest.mark.parametrize(
    ("flags", "seats", "judged"),
    [
        (["--preset", "quick"], 1, False),
        (["--preset", "standard"], 3, False),
        (["--preset", "deep"], 6, True),
        ([], 2, False),
    ],
)
def test_presets_and_the_config_seat_a_review(review, cli, spec, agent, home, flags, seats, judged):
    configure(
        home,
        f'reviewer = {json.dumps(agent.name)}\npattern = "sequence"\nlens = ["security", "simplicity"]',
    )
    agent.says(r1=APPROVE)
    result = cli(spec, *flags, "--json")
    assert (
        result.outcome,
        len(result.json["calls"]),
        bool(result.events("review_configured")[0]["judge"]),
    ) == (
        "clean",
        seats,
        judged,
    )
    assert ("The config's 'pattern' is not used" in result.err) == bool(flags)


def test_resume_can_change_the_agents_but_not_the_seats(cli, spec, new_agent):
    good = new_agent("good", r1=APPROVE)
    bad = new_agent("bad")
    better = new_agent("better", r1=APPROVE)
    cli(spec, *reviewer_flags(good, bad))
    for flags in (reviewer_flags(better), ["--pattern", "sequence"], ["--lens", "security"]):
        assert cli("resume", "last", *flags).code == 2
    assert (cli("resume", "last", *reviewer_flags(good, better), "--json").outcome, good.calls) == (
        "clean",
        ["r1"],
    )


@pytest.mark.parametrize("backend", [*APIS, *CLIS])
def test_every_backend_can_sit_on_a_panel_with_itself(seats, server, backend):
    flags = seats.prepare(backend)
    server.queue(*[APPROVE] * 3)
    result = seats.cli(seats.spec, *flags, "--pattern", "panel", "--json")
    assert (result.outcome, len(result.json["calls"])) == ("clean", 3), result.err


async def test_a_strategy_can_be_replaced_and_its_reason_is_on_record(spec, agent):
    agent.says(r1=point())

    def admit(state, _):
        return Reasoned(not state.points, "One reading is enough.")

    with closing(new_record(spec, agent.name)) as record:
        review = Review(record)
        await Runner(review, lambda notice: None, strategies=replace(STANDARD, admit=admit)).run()
        await asyncio.to_thread(review.finish)
    log = [
        json.loads(line)
        for line in (record.folder / ".git/drafthouse-operations.jsonl").read_text().splitlines()
    ]
    assert (agent.calls, log[-1]["stage"], log[-1]["reason"]) == (
        ["r1"],
        "end",
        "One reading is enough.",
    )


@both_sizes
async def test_a_panel_streams_side_by_side(spec, new_agent, size):
    members = new_panel(new_agent, gate="<<WAIT go>>")
    async with running(
        StartReview(spec, Flags(reviewer=[member.name for member in members])), size
    ) as s:
        await s.until(lambda: all(f"Member {n} reads." in s.text() for n in range(3)))
        assert "3 reviewers writing" in s.text()
        assert any("Member 0" in line and "Member 1" in line for line in s.text().split("\n"))
        members[1].release("go")
        await s.sees("2 reviewers writing")
        assert ("may hang" in s.text(), s.statuses) == (True, {})
        members[0].release("go")
        members[2].release("go")
        await s.stopped()
        await s.select("R1-01")
        await s.press("tab")
        assert "and by reviewer 2 as R1-03" in s.words(s.panes.summary)
        assert "Member" not in s.text()


@pytest.mark.parametrize("pattern", ["sequence", "supervisor"])
async def test_the_other_patterns_run_on_screen(spec, new_agent, pattern):
    members = new_panel(new_agent)
    members[0].says(**dict.fromkeys(["s1", "s2"], "No idea."))
    async with running(
        StartReview(spec, Flags(reviewer=[member.name for member in members], pattern=pattern))
    ) as s:
        await s.opened()
        await s.stopped()
        assert all(words in s.text(s.screen.status) for words in ("clean", "done"))
        assert ("supervisor" in s.text(s.screen.timeline)) == (pattern == "supervisor")


def test_a_held_reply_is_taken_even_if_the_person_acts_before_the_resume(
    cli, spec, new_agent, home
):
    quick = new_agent("quick", r1=[point(), APPROVE])
    slow = new_agent("slow", r1=["<<WAIT never>>", APPROVE])
    command = [
        sys.executable,
        "-m",
        "drafthouse_tui",
        spec,
        *reviewer_flags(quick, slow),
        "--rounds",
        "0",
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as process:
        wait_for(
            lambda: slow.calls and "reply kept" in git(next((home / "reviews").iterdir()), "log")
        )
        process.terminate()
    with closing(Record.open(next((home / "reviews").iterdir()), write=True)) as record:
        person.steer(record, "Be brief.")
    assert (cli("resume", "last", "--json").outcome, quick.calls) == ("unresolved", ["r1"])
    assert "Be brief." in slow.prompts("r1")[1]


def test_one_reviewers_flag_does_not_swallow_anothers_question(cli, spec, new_agent):
    one, two = (new_agent(name, r1=f"SIGNAL: DECISION_NEEDED: {name}?") for name in ("One", "Two"))
    result = cli(spec, *reviewer_flags(one, two), "--pattern", "sequence", "--json")
    assert [point["title"] for point in result.json["points"]] == ["One?", "Two?"]
