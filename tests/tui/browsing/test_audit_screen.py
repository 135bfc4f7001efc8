"""The audit screen says why each call was made, and opens its prompt and its reply."""

from tests.support.screen import both_sizes, debated


@both_sizes
async def test_the_audit_screen_says_why_and_opens_the_prompt_and_the_reply(spec, agent, size):
    async with debated(spec, agent, size) as driver:
        await driver.press("[", "w")
        assert "▌Round 1 · implementer" in driver.text()
        assert "The implementer has to answer R1-01, R1-02, R1-03" in driver.words()
        await driver.press("r")
        await driver.sees("### R1-01: FIXED")
        await driver.press("escape", "k", "enter", "/", *"one full reading")
        await driver.sees("1 of 1")
        assert "turns/001-round-1-reviewer.prompt.md" in driver.text()
