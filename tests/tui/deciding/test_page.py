"""The dialog asks its question first, and offers only the rulings that make sense."""

import pytest

from drafthouse_tui.tui.keys import Action
from tests.support.reviews import answer, point
from tests.support.screen import both_sizes, configure, debated
from tests.tui.deciding.support import ASKS_FOR_A_NUMBER, burst, deciding, is_open, rulings, shown

DEADLOCK = {
    "i1": answer("R1-01", "REJECTED"),
    "r2": answer("R1-01", "CONTESTED"),
    "i2": answer("R1-01", "REJECTED", "It is bounded elsewhere."),
    "r3": answer("R1-01", "CONTESTED", "It is not."),
}


async def test_the_question_comes_first_and_once_then_options_passage_and_sides(spec, agent):
    said = "### R1-01: ESCALATED\nOPTION: Set `retry_max`\nOPTION: Wait\nWhich way? I lean to one."
    async with deciding(spec, agent, points=1, size=(120, 35), i1=said) as driver:
        page = shown(driver)
        order = ["Which way?", "1 Set retry_max", "2 Wait", "waits until", "It hurts", "I lean"]
        assert sorted(order, key=page.index) == order
        assert [page.count(words) for words in order] == [1] * len(order)
        assert "retry_max" in driver.styled_as(driver.app.palette.code)


async def test_a_long_question_leaves_its_options_and_keys_in_sight_at_80x24(spec, agent):
    options = "".join(f"OPTION: {'A long way round. ' * 6}End {number}\n" for number in range(4))
    said = f"### R1-01: ESCALATED\n{options}{'There is much to weigh. ' * 60}That is all."
    async with deciding(spec, agent, points=1, i1=said) as driver:
        for words in ("There is much", "End 0", "End 3", "m amend", "with a reason", "esc later"):
            assert words in shown(driver)
        await driver.press("end")
        assert "That is all." in shown(driver)


@both_sizes
@pytest.mark.parametrize(("key", "decision"), [("r", "fix"), ("i", "dismiss")])
async def test_a_deadlock_says_why_it_came_and_offers_both_sides(spec, agent, size, key, decision):
    async with deciding(spec, agent, points=1, size=size, **DEADLOCK) as driver:
        assert (
            "Should this be fixed, or stay as it is? "
            "It came to you because the reviewer has contested it twice. "
            "r Side with the reviewer: have it fixed i Side with the implementer: dismiss it"
        ) in shown(driver)
        await driver.press(key)
        assert rulings(driver) == {"R1-01": (decision, "")}


async def test_nobody_is_sided_with_on_the_persons_own_point(spec, agent):
    async with debated(spec, agent) as driver:
        await driver.press("space", "P")
        await driver.type("Mine")
        await driver.press("e")
        assert "r Have it fixed" in shown(driver)
        assert "Side with" not in shown(driver)
        await driver.press("r")
        assert rulings(driver) == {"R2-01": ("fix", "")}


async def test_a_key_with_no_meaning_says_why(spec, agent):
    async with deciding(spec, agent, points=1) as driver:
        assert "Side with" not in shown(driver)
        for key, why in {
            "3": "only 2 options",
            "y": "no choice to confirm",
            "=": "looks like none",
            "u": "no choice to confirm",
            "t": "no answer to use yet",
        }.items():
            await driver.press(key)
            assert why in shown(driver)
        assert rulings(driver) == {}


async def test_a_plain_fix_works_where_it_is_not_offered_but_cannot_give_a_fact(spec, agent):
    said = f"### R1-01: ESCALATED\nOPTION: A\nOPTION: B\nWhich?\n\n### R1-02: {ASKS_FOR_A_NUMBER}"
    async with deciding(spec, agent, points=2, i1=said) as driver:
        await driver.press("r", "tab", "r")
        assert "The fix needs your answer." in shown(driver)
        assert rulings(driver) == {"R1-01": ("fix", "")}


@pytest.mark.parametrize("keys", [["w", *"500"], ["enter", *"500"], [*"500"]])
async def test_a_fact_is_answered_in_words(spec, agent, keys):
    async with deciding(spec, agent, points=1, i1=f"### R1-01: {ASKS_FOR_A_NUMBER}") as driver:
        assert "What is the peak rate? w Write your answer" in shown(driver)
        assert "amend" not in shown(driver)
        await driver.press(*keys)
        assert "Stored as What is the peak rate? Answer: 500" in shown(driver)
        await driver.press("enter")
        assert rulings(driver) == {"R1-01": ("fix", "What is the peak rate? Answer: 500")}


@pytest.mark.parametrize(
    "typed", ["0.5 if idle", "~2 if idle", "We saw 12", "five", "about 9", "none"]
)
async def test_an_answer_that_is_simply_typed_loses_no_character(spec, agent, typed):
    async with deciding(spec, agent, points=1, i1=f"### R1-01: {ASKS_FOR_A_NUMBER}") as driver:
        await burst(driver, *typed, "enter")
        assert rulings(driver) == {"R1-01": ("fix", f"What is the peak rate? Answer: {typed}")}


async def test_tab_brings_the_other_rulings_where_a_fact_is_asked_for(spec, agent):
    async with deciding(spec, agent, points=1, i1=f"### R1-01: {ASKS_FOR_A_NUMBER}") as driver:
        assert "f defer" not in shown(driver)
        await driver.press("tab")
        assert "f defer" in shown(driver)
        await driver.press("f")
        assert rulings(driver) == {"R1-01": ("defer", "")}


async def test_a_new_number_is_not_joined_to_one_that_was_kept(spec, agent):
    async with deciding(spec, agent, points=1, i1=f"### R1-01: {ASKS_FOR_A_NUMBER}") as driver:
        await driver.press(*"500", "escape", *"800")
        assert "500 800" in shown(driver)


async def test_a_key_from_the_point_before_is_no_answer_to_a_fact(spec, agent, clock):
    said = f"### R1-01: ESCALATED\nOPTION: A\nOPTION: B\nWhich?\n\n### R1-02: {ASKS_FOR_A_NUMBER}"
    async with deciding(spec, agent, points=2, i1=said) as driver:
        clock.seconds_a_key = 0.1
        await driver.press("2", "2")
        assert "Stored as" not in shown(driver)
        await driver.press("U")
        assert rulings(driver) == {}


async def test_an_offer_is_chosen_by_a_click_and_enter_and_shows_its_remapped_key(
    spec, agent, home
):
    configure(home, f'[keys]\n{Action.OPTION_2} = "g"')
    async with deciding(spec, agent, points=1, r1=point()) as driver:
        await driver.press("enter")
        assert is_open(driver)
        await driver.click("g  Hold for review", driver.app.screen.view)
        await driver.press("enter")
        assert rulings(driver) == {"R1-01": ("fix", "Hold for review")}
