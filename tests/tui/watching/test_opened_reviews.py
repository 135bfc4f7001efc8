"""A stored review opens without calling an agent, whoever else holds it."""

from contextlib import closing

import pytest

from drafthouse_tui.debate.vocabulary import Decision
from drafthouse_tui.engine.actions import person
from drafthouse_tui.engine.run.runner import Mode
from drafthouse_tui.engine.start.requests import OpenReview
from drafthouse_tui.store.lock import has_writer
from drafthouse_tui.store.record import Record
from tests.support.debates import DEBATE_WITH_MARKUP, RESOLVE
from tests.support.reviews import answer, escalate, fix, point
from tests.support.screen import REFUNDS, new_record, on_screen, running
from tests.support.sharing import held_by_older_version, run_held_up


@pytest.fixture
def flagged(review):
    """Give the folder of a review whose one point needs the person."""
    return review(r1=point(), i1=escalate()).folder


@pytest.fixture
def held(review):
    """Give a review's record with its lock held, as another process would hold it."""
    folder = review(**DEBATE_WITH_MARKUP).folder
    with closing(Record.open(folder, write=True)) as record:
        yield record


async def test_open_follows_a_review_that_another_process_writes(held):
    async with running(OpenReview(held.folder)) as driver:
        await driver.sees("runs elsewhere")
        person.rule(held, ["R1-02"], Decision.FIX, "Refund at once.")
        await driver.sees("R1-02 ruled: fix", driver.panes.debate)
        assert "following: implementer next" in driver.text(driver.screen.status)
        held.close()
        await driver.sees("paused, implementer next")
        assert "runs elsewhere" not in driver.text()


async def test_an_opened_review_calls_nobody_until_a_ruling(spec, agent):
    agent.says(r1=point() + REFUNDS, i1=fix() + escalate("R1-02"))
    record = new_record(spec, agent.name)
    async with on_screen(record) as driver:
        await driver.sees("Press r to retry")
    agent.says(r2=RESOLVE)
    async with on_screen(Record.open(record.folder, write=True), Mode.IDLE) as driver:
        await driver.press("j", "k", "escape")
        assert agent.calls == ["r1", "i1", "r2"]
        await driver.press("e", "i")
        await driver.stopped()
        assert driver.statuses == {"R1-01": "resolved", "R1-02": "dismissed"}


async def test_a_ruling_on_the_screen_reaches_the_process_that_runs_the_review(spec, agent, home):
    with run_held_up(spec, agent, home) as (process, folder):
        async with running(OpenReview(folder)) as driver:
            await driver.sees("runs elsewhere")
            for key in ("a", "A", "space"):
                driver.app.clear_notifications()
                await driver.press(key)
                await driver.sees("only that process can do this")
            await driver.press("e", "1")
            await driver.sees("R1-02 ruled: fix", driver.panes.debate)
            agent.release("go")
            await driver.stopped()
            await driver.until(lambda: process.poll() is not None)
            assert process.returncode == 0
            assert driver.statuses == {"R1-01": "resolved", "R1-02": "resolved"}
            await driver.select("R1-01")
            await driver.press("c")
            await driver.type("ok")
            await driver.until(lambda: driver.events("comment"))


async def test_a_screen_that_only_looks_holds_nothing_until_the_person_acts(flagged, agent):
    agent.says(i2=fix(), r3=answer("R1-01", "RESOLVED"))
    async with running(OpenReview(flagged)) as driver:
        await driver.opened()
        await driver.until(lambda: not has_writer(flagged))
        await driver.press("e", "1")
        await driver.stopped()
        assert driver.statuses == {"R1-01": "resolved"}


async def test_a_review_that_an_older_version_holds_is_read_only_until_it_lets_go(flagged):
    with held_by_older_version(flagged) as lock:
        async with running(OpenReview(flagged)) as driver:
            await driver.sees("read-only, in use elsewhere")
            await driver.press("j")
            for key in "ec!OubPAEMN":
                driver.app.clear_notifications()
                await driver.press(key)
                assert driver.app.screen is driver.screen, key
                await driver.sees("an older version")
            lock.close()
            await driver.until(lambda: "read-only" not in driver.text(driver.screen.status))
            await driver.press("e", "i")
            await driver.until(lambda: driver.statuses == {"R1-01": "dismissed"})
