"""A diff shows the words that a step or a point changed, and why."""

from tests.support.reviews import SPEC, edit, escalate, fix
from tests.support.screen import both_sizes, debated


@both_sizes
async def test_the_diff_of_a_step_or_of_any_two_is_by_words(spec, agent, size, copied):
    async with debated(spec, agent, size) as driver:
        await driver.press("[", "d")
        assert "From step 1 (round 1, reviewer) to step 2 (round 1, implementer)" in driver.text()
        assert driver.styled_as(driver.app.palette.removed) == "until the gateway answers 5"
        assert driver.styled_as(driver.app.palette.added) == "at most 30 s 9"
        assert "R1-01 fixed: A payment can hang" in driver.words()
        await driver.press("y", "]")
        assert "+The service waits at most 30 s." in copied[0]
        await driver.sees("The text is the same in both")
        await driver.press("{", "{")
        await driver.sees("From step 0 (start) to step 3 (round 2, reviewer)")
        await driver.press("}", "[")
        await driver.sees("From step 1 (round 1, reviewer) to step 2 (round 1, implementer)")


async def test_next_and_previous_change(spec, agent):
    spec.write_text(
        SPEC + "".join(f"\n## Part {number}\n\nText {number} here.\n" for number in range(30))
    )
    edits = "".join(edit(f"Text {number} here", f"Words {number} there") for number in range(30))
    reply = fix(find=None, evidence="") + edits + escalate("R1-02") + escalate("R1-03")
    async with debated(spec, agent, i1=reply) as driver:
        await driver.press("d", "p")
        assert "30 of 30 changes" in driver.text()
        assert "▌Part 29" in driver.text()
        await driver.press("n", "n")
        assert "▌Part 1 " in driver.text()


async def test_a_point_shows_only_its_own_diff_with_its_verdicts_and_reservations(spec, agent):
    async with debated(spec, agent) as driver:
        await driver.select("R1-03")
        for words in ("raised, qualified, resolved", "Assumes: Gateways are slow"):
            assert words in driver.words(driver.panes.summary)
        await driver.press("d")
        assert driver.styled_as(driver.app.palette.removed) == "5"
        assert driver.styled_as(driver.app.palette.added) == "9"
        for words in ("Evidence: §1: changed", "R1-03 resolved", "assumes: Gateways"):
            assert words in driver.words()
        await driver.press("tab")
        await driver.sees("From step 1")
        await driver.press("tab", "tab")
        await driver.sees("R1-03 resolved: The timeout")


@both_sizes
async def test_a_line_of_the_spec_says_which_point_changed_it_and_why(spec, agent, size):
    async with debated(spec, agent, size) as driver:
        await driver.press("v", "down", "down")
        assert "line 5 · changed by R1-01, R1-03" in driver.text()
        await driver.press("right", "d")
        assert "It hurts customers." in driver.words()
        assert "This bounds it." in driver.words()
        assert "R1-03" not in driver.words()
        await driver.press("escape", "down", "down", "d")
        await driver.sees("has not changed this passage")
