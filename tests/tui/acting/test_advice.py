"""The screen shows the judge's advice, and asks for it on one key."""

from drafthouse_tui.config.flags import Flags
from drafthouse_tui.engine.start.requests import StartReview
from tests.support.reviews import escalate, point
from tests.support.screen import both_sizes, debated, running


@both_sizes
async def test_the_decision_dialog_shows_the_advice(spec, agent, size):
    agent.says(r1=point(), i1=escalate(), j1="Safer.\nOUTCOME: <<PICK Hold for review>>")
    flags = Flags(reviewer=[agent.name], judge=agent.name)
    async with running(StartReview(spec, flags), size) as driver:
        await driver.opened()
        await driver.until(lambda: driver.events("recommendation"))
        await driver.press("e")
        dialog = driver.words(driver.app.screen.view)
        assert "Judge recommends, round 1 Hold for review Asked one way: Safer." in dialog


async def test_one_key_asks_a_fresh_agent_to_check_a_claim_or_to_arbitrate(spec, agent):
    verdicts = ["§1 says 9 s.\nOUTCOME: CONTRADICTED", "First.\nOUTCOME: A"]
    async with debated(spec, agent, j2=verdicts) as driver:
        before = driver.statuses
        await driver.select("R1-01")
        await driver.press("C")
        await driver.type("It is 5 s")
        await driver.sees("R1-01 the spec contradicts the claim")
        assert "> It is 5 s" in agent.prompts("j2")[0]
        assert "This bounds it" not in agent.prompts("j2")[0]
        await driver.until(lambda: not driver.screen.calls.answering)
        await driver.press("J")
        await driver.sees("R1-01 split")
        assert driver.statuses == before
        assert len(agent.prompts("j2")) == 3


async def test_advice_is_not_asked_for_twice_or_finished_once_the_person_has_ruled(spec, agent):
    agent.says(r1=point(), i1=escalate(), j1="Thinking<<WAIT go>>\nOUTCOME: A")
    async with running(StartReview(spec, Flags(reviewer=[agent.name], judge=agent.name))) as driver:
        await driver.sees("Thinking")
        await driver.press("n", "J", "e", "f")
        agent.release("go")
        await driver.stopped()
        assert len(agent.prompts("j1")) == 1
        assert driver.events("recommendation") == []
