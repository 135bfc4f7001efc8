"""The screen shows the judge's advice, and asks for it on one key."""

from drafthouse_tui.config.flags import Flags
from drafthouse_tui.engine.start.requests import StartReview
from tests.support.reviews import escalate, point
from tests.support.screen import both_sizes, debated, running


@both_sizes
async def test_the_decision_dialog_shows_the_advice(spec, agent, size):
    agent.says(r1=point(), i1=escalate(), j1="Safer.\nOUTCOME: <<PICK Hold for review>>")
    async with running(
        StartReview(spec, Flags(reviewer=[agent.name], judge=agent.name)), size
    ) as s:
        await s.opened()
        await s.until(lambda: s.events("recommendation"))
        await s.press("e")
        assert "Judge recommends, round 1 Hold for review Asked one way: Safer." in s.words(
            s.app.screen.view
        )


async def test_one_key_asks_a_fresh_agent_to_check_a_claim_or_to_arbitrate(spec, agent):
    async with debated(
        spec, agent, j2=["§1 says 9 s.\nOUTCOME: CONTRADICTED", "First.\nOUTCOME: A"]
    ) as s:
        before = s.statuses
        await s.select("R1-01")
        await s.press("C")
        await s.type("It is 5 s")
        await s.sees("R1-01 the spec contradicts the claim")
        assert (
            "> It is 5 s" in agent.prompts("j2")[0],
            "This bounds it" in agent.prompts("j2")[0],
        ) == (True, False)
        await s.until(lambda: not s.screen.calls.answering)
        await s.press("J")
        await s.sees("R1-01 split")
        assert (s.statuses, len(agent.prompts("j2"))) == (before, 3)


async def test_advice_is_not_asked_for_twice_or_finished_once_the_person_has_ruled(spec, agent):
    agent.says(r1=point(), i1=escalate(), j1="Thinking<<WAIT go>>\nOUTCOME: A")
    async with running(StartReview(spec, Flags(reviewer=[agent.name], judge=agent.name))) as s:
        await s.sees("Thinking")
        await s.press("n", "J", "e", "f")
        agent.release("go")
        await s.stopped()
        assert (len(agent.prompts("j1")), s.events("recommendation")) == (1, [])
