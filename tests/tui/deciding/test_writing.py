"""A ruling can take a reason or amend an option, and the person sees what will be stored."""

import pytest

from tests.support.screen import both_sizes
from tests.tui.deciding.support import burst, deciding, rulings, shown

AMENDED = "Option 2 (“Hold for review”), and also log it"


@pytest.mark.parametrize(("key", "decision"), [("I", "dismiss"), ("F", "defer")])
@pytest.mark.parametrize("reason", ["Not for v1", ""])
async def test_a_dismissal_or_a_deferral_takes_a_reason(spec, agent, key, decision, reason):
    async with deciding(spec, agent) as driver:
        await driver.press(key)
        assert f"Your ruling: {decision} it" in shown(driver)
        await driver.type(reason)
        assert rulings(driver) == {"R1-01": (decision, reason)}
        assert "2 of 3" in driver.text()


@both_sizes
@pytest.mark.parametrize("keys", [["m", "7", "2"], ["w", *"2, "]])
async def test_an_amended_option_is_stored_as_shown_in_its_own_words(spec, agent, size, keys):
    async with deciding(spec, agent, size=size) as driver:
        await driver.press(*keys)
        await burst(driver, *"and also log it")
        await driver.sees(f"Stored as {AMENDED}", driver.app.screen.box)
        assert "Which do you want?" in shown(driver)
        await driver.press("enter")
        assert rulings(driver) == {"R1-01": ("fix", AMENDED)}


async def test_amending_again_changes_the_option_and_keeps_the_words(spec, agent):
    async with deciding(spec, agent) as driver:
        await driver.press("m", "1", *"x", "escape", "m", "escape", "m", "2", "enter")
        await driver.press("m", "1", "enter")
        assert rulings(driver) == {
            "R1-01": ("fix", "Option 2 (“Hold for review”), x"),
            "R1-02": ("fix", "Refund at once"),
        }


async def test_each_draft_stays_with_its_point_and_its_purpose(spec, agent):
    async with deciding(spec, agent) as driver:
        await driver.press("w", *"aa", "escape", "I", *"bb", "escape", "n", "w")
        assert driver.app.focused.text == ""
        await driver.press("escape", "escape", "escape", "e")
        for key, kept in (("w", "aa"), ("I", "bb"), ("F", "")):
            await driver.press(key)
            assert driver.app.focused.text == kept
            await driver.press("escape")
        await driver.press("f")
        assert driver.screen._unsent.texts == {}


async def test_a_burst_of_keys_is_typed_in_order(spec, agent):
    async with deciding(spec, agent) as driver:
        await burst(driver, "w", "a", "b", "backspace", "c", "ctrl+j", "d", "left", "e", "enter")
        assert rulings(driver) == {"R1-01": ("fix", "ac\ned")}
