"""Rulings can be gathered under a hold, taken back, and talked through before they are given."""

import asyncio
import html
import json
from contextlib import ExitStack, asynccontextmanager, closing, suppress
from dataclasses import replace

import pytest

from drafthouse_tui.agents.catalog import AgentCatalog
from drafthouse_tui.audit.verify import verify
from drafthouse_tui.debate.outcome import standing
from drafthouse_tui.debate.rulings import rulings_to_take_back
from drafthouse_tui.debate.vocabulary import Decision, Priority
from drafthouse_tui.engine.actions import person
from drafthouse_tui.engine.progress import RunnerChanged
from drafthouse_tui.engine.session import Mode, Passage, Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.interop.report import report
from drafthouse_tui.spec.document import Span
from tests.support.debates import CONFIRMED_FIX, QUOTE, RESOLVE
from tests.support.records import edit_as_person, statuses, working_text
from tests.support.reviews import SPEC, answer, escalate, fix, point, wait_for
from tests.support.screen import REFUNDS, new_record

TWO_FLAGGED = {"r1": point() + REFUNDS, "i1": escalate() + escalate("R1-02")}
FIX_REFUNDS = fix("R1-02", "handled later", "made at once", "§2")
ASK = "What is the peak request rate?"
WITH_A_CHOICE = CONFIRMED_FIX | {"r2": RESOLVE + "DECIDES: The wait is 30 s.\n"}


@pytest.fixture
def session_after(spec, agent):
    """Give a function that runs a review until it stops, and returns its session, made idle."""
    with ExitStack() as sessions:

        async def run(settings=None, **replies):
            agent.says(**replies)
            record = new_record(spec, agent.name, **(settings or {}))
            session = sessions.enter_context(closing(Session(record, Mode.RUNNING)))
            await session.run()
            session.make_idle()
            return session

        yield run


@asynccontextmanager
async def serving(session):
    """Keep the session's loop served, as the screen does."""
    task = asyncio.create_task(session.serve())
    try:
        yield
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


async def until(condition):
    """Wait for a condition, while the loop goes on."""
    await asyncio.to_thread(wait_for, condition)


def without_history(point):
    """Return a point without the record of how it came to be as it is."""
    return replace(point, thread=point.standing_thread, taken_back=())


# Facts, options and reasons


def test_a_fact_is_asked_for_and_its_answer_reaches_both_agents(review, agent, cli):
    asked = review(r1=point(), i1=f"### R1-01: ESCALATED\nASK: {ASK}\nIt sets the limit.\n")
    [flagged] = asked.json["points"]
    assert [flagged[key] for key in ("question", "asks_for", "options")] == [ASK, ASK, []]
    assert agent.calls == ["r1", "i1"]
    assert ASK in asked.file("summary.md")
    agent.says(i2=fix(), r3=RESOLVE)
    cli("decide", "last", "R1-01", "--fix", "500 a second")
    assert cli("resume", "last", "--json").outcome == "clean"
    for turn in ("i2", "r3"):
        assert f"> {ASK} Answer: 500 a second" in agent.prompts(turn)[0]


def test_a_headless_run_prints_the_question_before_the_options(cli, spec, agent):
    agent.says(r1=point() + REFUNDS, i1=escalate() + f"### R1-02: ESCALATED\nASK: {ASK}\n")
    printed = cli("review", spec, "--reviewer", agent.name).out
    assert "Which do you want?\n      1. Refund at once" in printed
    assert f"      {ASK}" in printed


def test_an_ask_on_a_point_that_does_not_exist_still_comes_to_the_person(review):
    result = review(r1=point(), i1=fix() + f"### R1-09: ESCALATED\nASK: {ASK}\n", r2=RESOLVE)
    assert result.outcome == "needs_human"
    assert result.json["points"][1]["asks_for"] == ASK


def test_the_question_of_a_signal_is_its_points_question(review):
    result = review(r1="SIGNAL: DECISION_NEEDED: Is this for one region?\n")
    assert result.json["points"][0]["question"] == "Is this for one region?"


@pytest.mark.parametrize("flag", ["--fix", "--dismiss", "--defer"])
@pytest.mark.parametrize("text", ["2", "2, with backoff", "Option 2 of section 5"])
def test_the_command_line_stores_a_ruling_as_it_was_written(review, cli, flag, text):
    review(**TWO_FLAGGED)
    cli("decide", "last", "R1-01", flag, text)
    [flagged, _] = cli("show", "last", "--json").json["points"]
    assert flagged["thread"][-1]["text"] == text


def test_a_reason_that_names_an_option_stands_alone_wherever_it_goes(review, agent, cli):
    reason = "Option 2 (“Hold for review”) is too costly for now"
    review(**TWO_FLAGGED, i2=FIX_REFUNDS, r3=answer("R1-02", "RESOLVED"))
    cli("decide", "last", "R1-01", "--defer", reason)
    cli("decide", "last", "R1-02", "--option", 1)
    resumed = cli("resume", "last", "--json")
    assert reason in agent.prompts("i2")[0]
    assert reason in agent.prompts("r3")[0]
    assert reason in resumed.file("summary.md")
    for form in ("md", "html"):
        assert reason in html.unescape(cli("export", "last", "--format", form).out)
    sarif = json.loads(cli("export", "last", "--format", "sarif").out)
    assert reason in sarif["runs"][0]["results"][0]["suppressions"][0]["justification"]
    review(r1="SIGNAL: APPROVED\n")
    assert reason in agent.prompts("r1")[1]


# Taking back


@pytest.mark.parametrize("decision", list(Decision))
@pytest.mark.parametrize("replies", [TWO_FLAGGED, WITH_A_CHOICE])
def test_a_point_is_as_it_was_once_its_ruling_is_taken_back(reviewed, replies, decision):
    record = reviewed(**replies)
    before = record.state
    person.rule(record, ["R1-01"], decision, "My words.")
    person.take_back(record)
    assert without_history(record.state.points["R1-01"]) == before.points["R1-01"]
    assert standing(record.state) == standing(before)
    assert verify(record.folder).problems == ()


def test_each_taking_back_goes_one_decision_further_and_a_batch_goes_whole(reviewed):
    record = reviewed(**TWO_FLAGGED)
    person.rule(record, ["R1-01"], Decision.FIX, "Hold for review")
    person.rule(record, ["R1-01", "R1-02"], Decision.DEFER)
    person.rule(record, ["R1-02"], Decision.DEFER)
    person.reprioritise(record, "R1-02", Priority.LOW)
    taken = []
    while rulings := rulings_to_take_back(record.state):
        person.take_back(record)
        taken.append((len(rulings), statuses(record)))
        if len(rulings) > 1:
            earlier = record.state.points["R1-01"]
    assert taken == [(1, ["deferred"] * 2), (2, ["open", "flagged"]), (1, ["flagged"] * 2)]
    assert earlier.ruling.text == "Hold for review"
    assert earlier.earned_turn
    assert record.state.points["R1-02"].priority is Priority.LOW
    with pytest.raises(InputError, match="no ruling to take back"):
        person.take_back(record)


@pytest.mark.parametrize("form", ["md", "html", "sarif"])
def test_an_export_leaves_out_a_ruling_that_was_taken_back(reviewed, cli, form):
    record = reviewed(**TWO_FLAGGED)
    person.rule(record, ["R1-01"], Decision.DISMISS, "A mistake.")
    person.take_back(record)
    person.rule(record, ["R1-01"], Decision.DEFER, "Next year.")
    exported = cli("export", "last", "--format", form).out
    assert "Next year." in exported
    assert "A mistake." not in exported


def test_a_confirmation_can_be_taken_back(reviewed):
    record = reviewed(**WITH_A_CHOICE)
    person.confirm(record, "R1-01")
    person.take_back(record)
    assert [point.id for point in record.state.to_confirm] == ["R1-01"]


async def test_a_ruling_that_an_agent_has_acted_on_stays(session_after):
    session = await session_after(**TWO_FLAGGED, i2=fix(), r3=RESOLVE)
    await session.rule(["R1-01"], Decision.FIX, "Refund at once")
    await session.run()
    assert rulings_to_take_back(session.reader.state) == ()
    with pytest.raises(InputError, match=r"R1-01 .* an agent has acted on it"):
        await session.take_back()


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda record: person.reopen(record, "R1-01"), "you have changed the point"),
        (lambda record: edit_as_person(record, "at most 30 s", "on"), "the spec has changed"),
    ],
)
def test_taking_back_never_undoes_a_later_action_or_revives_a_lost_fix(reviewed, act, cause):
    record = reviewed(**CONFIRMED_FIX)
    person.rule(record, ["R1-01"], Decision.DISMISS)
    act(record)
    with pytest.raises(InputError, match=cause):
        person.take_back(record)


async def test_a_ruling_that_has_closed_a_repeat_stays(session_after, agent):
    session = await session_after(**TWO_FLAGGED, i2=FIX_REFUNDS)
    agent.says(r3="<<WAIT go>>" + answer("R1-02", "RESOLVED") + point())
    await session.rule(["R1-02"], Decision.FIX, "Refund at once")
    running = asyncio.create_task(session.run())
    await until(lambda: agent.prompts("r3"))
    await session.rule(["R1-01"], Decision.DISMISS)
    agent.release("go")
    await running
    assert session.reader.state.points["R3-01"].repeats
    with pytest.raises(InputError, match="an agent has acted on it"):
        await session.take_back()


async def test_nothing_lands_of_an_answer_to_a_ruling_that_was_taken_back(session_after, agent):
    obeying = fix().replace("This bounds it.", "A mistake, as ruled.")
    remarks = "MEMO: A mistake.\n\nSETTLED: A mistake.\nASSUMPTION: A mistake (for R1-01)\n"
    session = await session_after(**TWO_FLAGGED, i2="<<WAIT go>>" + obeying + FIX_REFUNDS + remarks)
    agent.says(r3=answer("R1-02", "RESOLVED"), i3=fix(), r4=RESOLVE)
    await session.rule(["R1-02"], Decision.FIX, "Refund at once")
    await session.rule(["R1-01"], Decision.FIX, "A mistake.")
    running = asyncio.create_task(session.run())
    await until(lambda: agent.prompts("i2"))
    await session.take_back()
    agent.release("go")
    await running
    assert statuses(session.source) == ["flagged", "resolved"]
    assert QUOTE in working_text(session.source)
    await session.rule(["R1-01"], Decision.FIX, "Hold for review")
    await session.run()
    assert statuses(session.source) == ["resolved", "resolved"]
    for turn in ("r3", "i3", "r4"):
        assert "A mistake" not in agent.prompts(turn)[0]


async def test_nor_does_an_assumption_of_a_turn_that_answered_nothing_else(session_after, agent):
    session = await session_after(**TWO_FLAGGED, i2=f"<<WAIT go>>{fix()}ASSUMPTION: A mistake\n")
    await session.rule(["R1-01"], Decision.FIX, "A mistake.")
    running = asyncio.create_task(session.run())
    await until(lambda: agent.prompts("i2"))
    await session.take_back()
    agent.release("go")
    await running
    assert not session.reader.state.general_assumptions


async def test_an_earlier_ruling_keeps_the_turn_that_it_earned(session_after, agent):
    session = await session_after({"rounds": 1}, **TWO_FLAGGED, i2="<<WAIT go>>" + fix())
    agent.says(i3=fix(replace="waits a minute"), r4=RESOLVE)
    await session.rule(["R1-01"], Decision.FIX, "A minute.")
    await session.rule(["R1-01"], Decision.FIX, "Half of it.")
    running = asyncio.create_task(session.run())
    await until(lambda: agent.prompts("i2"))
    await session.take_back()
    agent.release("go")
    await running
    assert "waits a minute" in working_text(session.source)


async def test_a_turn_that_never_saw_the_ruling_lands_whole(spec, agent):
    agent.says(**CONFIRMED_FIX | {"i1": "<<WAIT go>>" + fix()})
    with closing(Session(new_record(spec, agent.name), Mode.RUNNING)) as session:
        running = asyncio.create_task(session.run())
        await until(lambda: agent.prompts("i1"))
        await session.rule(["R1-01"], Decision.DISMISS)
        await session.take_back()
        agent.release("go")
        await running
        assert statuses(session.source) == ["resolved"]
        assert session.reader.state.warnings == ()


@pytest.mark.parametrize("inherited_meanwhile", [False, True])
def test_no_later_review_hears_of_it(reviewed, review, agent, inherited_meanwhile):
    record = reviewed(r1=point(), i1=escalate())
    person.rule(record, ["R1-01"], Decision.DISMISS, "A mistake.")
    if inherited_meanwhile:
        assert review().statuses == {"R1-01": "dismissed"}
    person.take_back(record)
    assert review().statuses == {"R1-01": "flagged"}
    assert "A mistake" not in agent.prompts("r1")[-1]


def test_an_inherited_ruling_stands_again_when_its_overruling_is_taken_back(reviewed, review):
    person.rule(reviewed(r1=point(), i1=escalate()), ["R1-01"], Decision.DISMISS)
    second = reviewed()
    person.rule(second, ["R1-01"], Decision.FIX)
    person.take_back(second)
    assert review().statuses == {"R1-01": "dismissed"}


# Holding


@pytest.mark.parametrize("is_running", [False, True])
async def test_rulings_under_a_hold_cost_one_turn(session_after, agent, is_running):
    replies = {"i2": fix() + FIX_REFUNDS, "r3": RESOLVE + answer("R1-02", "RESOLVED")}
    session = await session_after(**TWO_FLAGGED, **replies)
    if is_running:
        session.go_on()
    for point_id in ("R1-01", "R1-02"):
        session.hold()
        await session.rule([point_id], Decision.FIX, "Refund at once")
        await session.run()
    assert agent.calls == ["r1", "i1"]
    async with serving(session):
        session.release()
        session.release()
        await until(lambda: statuses(session.source) == ["resolved", "resolved"])
    assert agent.calls == ["r1", "i1", "i2", "r3"]


async def test_a_hold_lets_the_loop_run_until_a_ruling_and_the_turn_finish(spec, agent):
    agent.says(r1=point() + REFUNDS, i1=fix() + escalate("R1-02"), r2="<<WAIT go>>" + RESOLVE)
    with closing(Session(new_record(spec, agent.name), Mode.RUNNING)) as session:
        session.hold()
        running = asyncio.create_task(session.run())
        await until(lambda: agent.prompts("r2"))
        await session.rule(["R1-02"], Decision.FIX, "Refund at once")
        agent.release("go")
        await running
        assert agent.calls == ["r1", "i1", "r2"]
        await session.take_back()
        assert statuses(session.source) == ["resolved", "flagged"]


async def test_a_release_ends_no_pause_and_starts_nothing_that_was_not_earned(session_after):
    session = await session_after(**TWO_FLAGGED)
    progress = []
    session.listen(progress.append)
    session.release()
    assert RunnerChanged() not in progress
    session.hold()
    await session.rule(["R1-01"], Decision.FIX, "Refund at once")
    await session.take_back()
    session.release()
    assert session.mode is Mode.IDLE
    session.pause()
    session.hold()
    await session.rule(["R1-01"], Decision.FIX, "Refund at once")
    session.release()
    assert session.mode is Mode.PAUSED


# Talking it through


async def answered(session, asking):
    """Put a question on record, have it answered, and return it."""
    question_id = (await asking).entries[0].question_id
    await session.answer_question(question_id)
    return session.reader.state.questions[question_id]


async def test_a_conversation_knows_its_point_and_ends_in_a_proposal(session_after, agent):
    session = await session_after(**TWO_FLAGGED)
    proposing = "Then wait.\nPROPOSAL: Leave it until support has staff.\nDECISION: DEFER"
    agent.says(r1=["", "About a day of work.", "Elsewhere.", proposing])
    before = session.reader.state.points
    first = await answered(session, session.ask_about("r1-1", "What would 2 cost?"))
    await answered(session, session.ask_about("R1-02", "And this one?"))
    last = await answered(session, session.ask_about("R1-01", "We have no staff."))
    assert session.reader.state.conversation_on("R1-01") == [first, last]
    assert session.reader.state.points == before
    assert session.mode is Mode.IDLE
    prompt = agent.prompts("r1")[-1]
    in_order = [
        "> It hurts customers.",
        f"as they now stand\n\n> {QUOTE}",
        "> 2. Hold for review",
        "> What would 2 cost?",
        "> About a day of work.",
        "> We have no staff.",
        "`PROPOSAL:`",
    ]
    assert sorted(in_order, key=prompt.index) == in_order
    assert "Elsewhere" not in prompt
    reported = report(session.source, session.source.steps[-1])["questions"][-1]
    assert reported["outcome"] is None
    assert reported["answered"] is True
    assert reported["about"] == "R1-01"
    assert reported["follows"] == "Q1"
    assert reported["proposal"] == {"decision": "defer", "text": last.answer.proposal}
    assert last.answer.proposal == "Leave it until support has staff."


async def test_the_judges_advice_is_in_the_conversation(session_after, agent, new_agent):
    judge = new_agent("judge", j1="Safer for customers.\nOUTCOME: <<PICK Hold>>")
    session = await session_after(
        {"judge": AgentCatalog().resolve([judge.name])[0]}, r1=point(), i1=escalate()
    )
    await answered(session, session.ask_about("R1-01", "Why that one?"))
    assert "Safer for customers." in agent.prompts("r1")[-1]


async def test_a_follow_up_keeps_its_passage_and_what_was_said(session_after, agent):
    session = await session_after(
        r1=["SIGNAL: APPROVED\n", "It is not.\nOUTCOME: DECLINE", "Because."]
    )
    start = SPEC.index(QUOTE)
    passage = Passage(session.source.steps[-1], Span(start, start + len(QUOTE)))
    await answered(session, session.ask(passage, "Is this bounded?"))
    follow_up = await answered(session, session.ask(None, "Why not?", follows="Q1"))
    assert follow_up.asked.offset == start
    prompt = agent.prompts("r1")[-1]
    for words in (f"> {QUOTE}", "> Is this bounded?", "> It is not.", "> Why not?"):
        assert words in prompt
    assert "PROPOSAL" not in prompt
    summary = (session.source.folder / "summary.md").read_text()
    assert "disagrees" in summary
    assert "declines" not in summary


async def test_a_bad_question_is_refused_with_its_cause(session_after):
    session = await session_after(**TWO_FLAGGED)
    with pytest.raises(InputError, match="no point 'R1-09'"):
        await session.ask_about("R1-09", "Why?")
    with pytest.raises(InputError, match="no question 'Q4'"):
        await session.ask(None, "Why?", follows="Q4")
    with pytest.raises(InputError, match="needs some words"):
        await session.ask_about("R1-01", " ")
    assert not session.reader.state.questions
