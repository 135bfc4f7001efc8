"""A stored review opens without calling an agent, and read-only while another process holds it."""

from contextlib import closing

import pytest

from drafthouse_tui.debate.vocabulary import Decision
from drafthouse_tui.engine.actions import person
from drafthouse_tui.engine.run.runner import Mode
from drafthouse_tui.engine.start.requests import OpenReview
from drafthouse_tui.store.record import Record
from tests.support.debates import DEBATE_WITH_MARKUP, RESOLVE
from tests.support.reviews import escalate, fix, point
from tests.support.screen import REFUNDS, debated, new_record, on_screen, running


@pytest.fixture
def held(review):
    """Give a review's record with its lock held, as another process would hold it."""
    folder = review(**DEBATE_WITH_MARKUP).folder
    with closing(Record.open(folder, write=True)) as record:
        yield record


async def test_open_follows_a_review_that_another_process_writes(held):
    async with running(OpenReview(held.folder)) as driver:
        await driver.sees("read-only, in use elsewhere")
        person.rule(held, ["R1-02"], Decision.FIX, "Refund at once.")
        await driver.sees("R1-02 ruled: fix", driver.panes.debate)
        assert "following: implementer next" in driver.text(driver.screen.status)
        held.close()
        await driver.until(lambda: "in use elsewhere" not in driver.text())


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


async def test_a_review_held_elsewhere_opens_read_only(spec, agent):
    agent.says(r1=point(), i1=escalate())
    record = new_record(spec, agent.name)
    async with on_screen(record) as driver:
        await driver.stopped()
    async with on_screen(Record.open(record.folder, write=False), Mode.IDLE) as driver:
        await driver.press("e")
        await driver.sees("Another process held")
        assert "read-only" in driver.text(driver.screen.status)


async def test_a_reader_can_change_nothing(spec, agent):
    async with debated(spec, agent) as driver:
        folder = driver.review.folder
    async with on_screen(Record.open(folder, write=False), Mode.IDLE) as driver:
        await driver.press("j")
        for key in "ec!OubPAEMN":
            await driver.press(key)
            assert driver.app.screen is driver.screen, key
            assert "Another process held" in driver.text(), key
