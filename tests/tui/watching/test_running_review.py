"""A running review streams on screen, and can be paused, stepped, retried and quit."""

import re

from drafthouse_tui.errors import StorageError
from drafthouse_tui.git.repository import Repository
from tests.support.debates import RESOLVE
from tests.support.reviews import APPROVE, answer, escalate, fix, is_alive, point
from tests.support.screen import REFUNDS, both_sizes, new_record, on_screen


async def test_a_debate_streams_is_scrubbed_and_is_steered_by_one_key(spec, agent):
    agent.says(
        r1=point() + "### Nobody owns<<WAIT go>>" + REFUNDS.removeprefix("### Nobody owns"),
        i1=fix() + escalate("R1-02"),
        r2=RESOLVE,
        i2=fix("R1-02", "handled later", "held for review", "§2"),
        r3=answer("R1-02", "RESOLVED"),
    )
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.sees("Nobody owns▍", driver.panes.debate)
        await driver.sees("reviewer raising point")
        assert driver.statuses == {}
        agent.release("go")
        await driver.stopped()
        assert "needs your decision on 1 point" in driver.text()
        assert re.search(r"⚑ Refunds are handled later", driver.text(driver.panes.spec))
        summary = driver.words(driver.panes.summary)
        assert summary.index("R1-02") < summary.index("✓ A payment can hang")

        await driver.press("[", "[")
        assert "waits until the gateway answers" in driver.words(driver.panes.spec)
        assert "Implementer ─" not in driver.words(driver.panes.debate)
        assert "hang R1-01 HIGH · open" in driver.words(driver.panes.summary)
        await driver.press("]")
        assert driver.styled_as(driver.app.palette.added) == "at most 30 s"
        assert "hang R1-01 HIGH · raised, fixed" in driver.words(driver.panes.summary)

        await driver.press("n", "e")
        dialog = driver.words(driver.app.screen.query_one("VirtualView"))
        for words in (
            "Refunds are handled later.",
            "It hurts customers.",
            "Which do you want?",
            "2 Hold for review",
        ):
            assert words in dialog
        await driver.press("2")
        await driver.sees("Refunds are held for review", driver.panes.spec)
        await driver.stopped()
        assert "> Hold for review" in agent.prompts("i2")[0]
        assert driver.statuses == {"R1-01": "resolved", "R1-02": "resolved"}
        assert "clean" in driver.text(driver.screen.status)


async def test_one_key_allows_another_round_at_the_cap(spec, agent):
    agent.says(r1=point(), i1=fix(), r2=RESOLVE)
    async with on_screen(new_record(spec, agent.name, rounds=0)) as driver:
        await driver.sees("one more round")
        await driver.press("+")
        await driver.until(lambda: driver.statuses == {"R1-01": "resolved"})


async def test_the_review_runs_on_behind_a_scrubbed_screen(spec, agent):
    agent.says(r1=point(), i1="Thinking aloud<<WAIT go>>\n" + fix(), r2=RESOLVE)
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.sees("Thinking aloud")
        await driver.press("[")
        assert driver.screen.scrubber.scrubbed_to == 1
        assert "Thinking aloud" not in driver.text()
        agent.release("go")
        await driver.stopped()
        assert "waits until the gateway answers" in driver.words(driver.panes.spec)
        assert "○ 1 closed" in driver.text(driver.screen.timeline)
        await driver.press("l")
        assert "R1-01 resolved" in driver.words(driver.panes.debate)
        column = driver.text(driver.screen.timeline).index("Start")
        await driver.pilot.click(driver.screen.timeline, offset=(column, 0))
        await driver.sees("viewing the start")
        await driver.loaded()
        assert "R1-01" not in driver.text()


async def test_pause_lets_the_turn_finish_and_step_takes_exactly_one(spec, agent):
    agent.says(r1="<<WAIT go>>" + point(), i1=fix(), r2=RESOLVE)
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.until(lambda: agent.calls)
        await driver.press("space")
        await driver.sees("then pausing")
        agent.release("go")
        await driver.sees("paused, implementer next")
        await driver.press("s")
        await driver.sees("paused, reviewer next")
        assert agent.calls == ["r1", "i1"]
        await driver.press("space")
        await driver.stopped()
        assert driver.statuses == {"R1-01": "resolved"}


@both_sizes
async def test_a_failed_turn_says_why_and_can_be_retried(spec, agent, size):
    agent.says(r1=[point() + "<<EXIT 7>>", APPROVE])
    async with on_screen(new_record(spec, agent.name), size=size) as driver:
        await driver.sees("Press r to retry")
        assert "exited with code 7" in driver.words()
        assert "A payment can hang" not in driver.words()
        await driver.press("r")
        await driver.stopped()
        assert "retry" not in driver.text()
        assert "clean" in driver.text(driver.screen.status)


async def test_a_commit_that_cannot_be_written_says_why_and_can_be_retried(
    spec, agent, monkeypatch
):
    def refuse(*_):
        raise StorageError("No space left on [/device]")

    agent.says(r1=APPROVE)
    record = new_record(spec, agent.name)
    with monkeypatch.context() as patch:
        patch.setattr(Repository, "commit", refuse)
        async with on_screen(record) as driver:
            await driver.sees("No space left on [/device]")
            patch.undo()
            await driver.press("r")
            await driver.stopped()
            assert "clean" in driver.text(driver.screen.status)


async def test_quitting_mid_turn_ends_the_agent_and_records_the_call(spec, agent):
    agent.says(r1="Half a reply<<WAIT never>>")
    record = new_record(spec, agent.name)
    async with on_screen(record) as driver:
        await driver.sees("Half a reply")
        await driver.press("q")
    assert not is_alive((agent.folder / "pid").read_text())
    assert record.state.failure.kind == "interrupted"
    assert (record.folder / "turns/001-round-1-reviewer.reply.md").read_text() == "Half a reply"
