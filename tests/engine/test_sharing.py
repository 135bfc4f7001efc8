"""What the person does reaches the process that holds the review, once, or says why it has not."""

import asyncio
import os
import signal
import stat
from contextlib import closing

import pytest

from drafthouse_tui.debate.vocabulary import Decision, Priority
from drafthouse_tui.engine.session import ConflictError, Mode, Passage, Session
from drafthouse_tui.engine.sharing import actions, sending
from drafthouse_tui.engine.sharing.inbox import Slot, filled_slots
from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.document import Span
from drafthouse_tui.store.record import Record
from tests.support.child_process import start_drafthouse
from tests.support.reviews import SPEC, answer, escalate, fix, point, wait_for
from tests.support.screen import REFUNDS
from tests.support.sharing import held_by_older_version, run_held_up

# Code with which a holder signals itself just before it calls one of its functions.
SIGNAL_AT = """
import os
from drafthouse_tui.engine.sharing.inbox import Slot
from drafthouse_tui.engine.sharing.requests import Request
real = {function}
def signalled(*arguments):
    os.kill(os.getpid(), {number})
    return real(*arguments)
{function} = signalled
"""


def signal_at(function, number):
    return SIGNAL_AT.format(function=function, number=int(number))


def rulings(cli, folder):
    return cli("show", folder.name, "--json").events("ruling")


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(sending, "PATIENCE_SECONDS", 2)


def test_decide_reaches_a_running_review_which_then_carries_the_ruling_out(spec, agent, home, cli):
    with run_held_up(spec, agent, home) as (process, folder):
        refused = cli("decide", folder.name, "R1-02", "--confirm")
        assert refused.code == 2
        assert "R1-02 has no choice that waits" in refused.err
        decided = cli("decide", folder.name, "R1-02", "--fix", "Refund at once, in 欧元.")
        assert decided.code == 0
        assert "in the process that is running the review" in decided.out
        inbox = folder / ".git/drafthouse-inbox"
        assert stat.S_IMODE(inbox.stat().st_mode) == 0o700
        assert not list(inbox.iterdir())
        agent.release("go")
        assert process.wait() == 0
    assert "Refund at once, in 欧元." in agent.prompts("i2")[0]
    assert cli("verify", folder.name).code == 0


@pytest.fixture
def debated(review):
    """Give the folder of a review in which R1-01 is resolved with a choice, and R1-02 flagged."""
    resolves = "### R1-01: RESOLVED\nYes.\nDECIDES: It waits 30 s.\n"
    return review(r1=point() + REFUNDS, i1=fix() + escalate("R1-02"), r2=resolves).folder


async def test_each_action_is_handed_over_with_its_real_result_or_error(debated, spec, cli):
    holder = Session(Record.open(debated, write=True), Mode.PAUSED)
    with closing(holder), closing(Session.join(debated)) as session:
        await holder.ask(None, "Who pays?")
        serving = asyncio.create_task(holder.serve())
        before = len(holder.reader.steps)
        first = session.reader.steps[0]
        start = SPEC.index("Support")
        passage = Passage(first, Span(start, start + len("Support")))

        await session.confirm("R1-01", ["It waits 30 s."])
        await session.take_back()
        await session.flag("R1-02")
        await session.comment("R1-02", "A broken \ud800 character")
        await session.reprioritise("R1-02", Priority.LOW)
        await session.hand_off("R1-02", "clipboard")
        ruled = await session.rule(["R1-02"], Decision.DEFER, "Later")
        await session.reopen("R1-02", "Now")
        await session.steer("Be brief")
        raised = await session.raise_point(passage, "Which team?", Priority.HIGH)
        await session.raise_question("Q1", "Nobody pays", Priority.HIGH)
        with pytest.raises(ConflictError) as conflict:
            await session.edit(SPEC, SPEC.replace("until the gateway answers", "for ever"))
        assert await session.edit(SPEC, SPEC) is None
        await session.edit(SPEC, SPEC.replace("Nothing else", "Little else"))
        spec.write_text(SPEC.replace("# Payments", "# Card payments"))
        await session.merge()
        await session.revert("R1-01")
        with pytest.raises(InputError, match="no edit of its own to take out"):
            await session.overrule("R1-01")
        for needs_the_holder in (session.recheck, session.undo, lambda: session.ask(None, "Why?")):
            with pytest.raises(InputError, match="only that process can do this"):
                await needs_the_holder()
        serving.cancel()

        assert ruled.entries[0].event.text == "Later"
        assert raised.entries[0].event.quotes == ("Support",)
        assert "for ever" in conflict.value.conflicts[0].theirs
        assert len(holder.reader.steps) == before + 13
        assert session.reader.steps[-1].commit == holder.reader.steps[-1].commit
        assert holder.mode is Mode.PAUSED
    assert cli("verify", debated.name).code == 0


@pytest.mark.parametrize("moment", ["Slot.take", "Request.carry_out_once", "Slot.reply"])
def test_a_ruling_is_recorded_once_whenever_the_holder_dies(spec, agent, home, cli, moment):
    with run_held_up(spec, agent, home, signal_at(moment, signal.SIGKILL)) as (process, folder):
        decided = cli("decide", folder.name, "R1-02", "--option", 1)
        assert process.wait() == -signal.SIGKILL
    assert decided.code == 0
    assert "drafthouse resume" in decided.out
    assert len(rulings(cli, folder)) == 1
    assert cli("verify", folder.name).code == 0


@pytest.mark.parametrize(
    ("moment", "says", "recorded"),
    [
        ("Slot.take", "so nothing was done", 0),
        ("Request.carry_out_once", "may yet record it", 1),
        ("Slot.reply", "R1-02 dismissed", 1),
    ],
)
@pytest.mark.usefixtures("impatient")
def test_the_sender_is_told_the_truth_whenever_the_holder_is_suspended(
    spec, agent, home, cli, moment, says, recorded
):
    with run_held_up(spec, agent, home, signal_at(moment, signal.SIGSTOP)) as (process, folder):
        decided = cli("decide", folder.name, "R1-02", "--dismiss")
        process.send_signal(signal.SIGCONT)
        agent.release("go")
        process.wait()
    assert says in decided.out + decided.err
    assert len(rulings(cli, folder)) == recorded


def test_the_request_of_a_sender_that_has_died_is_dropped(spec, agent, home, cli):
    with run_held_up(spec, agent, home) as (process, folder):
        process.send_signal(signal.SIGSTOP)
        with start_drafthouse("decide", folder.name, "R1-02", "--dismiss") as sender:
            wait_for(lambda: filled_slots(folder))
            sender.kill()
        process.send_signal(signal.SIGCONT)
        wait_for(lambda: not filled_slots(folder))
        assert rulings(cli, folder) == []


def test_an_older_holder_is_named_and_is_sent_nothing(review, cli):
    folder = review(r1=point(), i1=escalate()).folder
    with held_by_older_version(folder):
        refused = cli("decide", folder.name, "R1-01", "--dismiss")
    assert refused.code == 2
    assert "drafthouse process 4321, an older version" in refused.err
    assert rulings(cli, folder) == []


def test_a_request_that_the_holder_cannot_read_is_refused_and_the_run_goes_on(spec, agent, home):
    with run_held_up(spec, agent, home) as (process, folder):
        for number, data in enumerate([b"\xff", b"[]", b'{"action": "Later", "fields": {}}']):
            slot = Slot(folder, str(number))
            with slot.sending(data):
                wait_for(slot.read_reply)
                assert b"does not know this action" in slot.read_reply()
        agent.release("go")
        assert process.wait() == 3


def test_a_request_of_another_user_is_not_taken(review, monkeypatch):
    folder = review(r1=point(), i1=fix(), r2=answer("R1-01", "RESOLVED")).folder
    data = sending.new_request(actions.Steer("Be brief")).dump()
    slot = Slot(folder, "1")
    with slot.sending(data):
        assert slot.take() == data
        monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
        assert slot.take() is None
