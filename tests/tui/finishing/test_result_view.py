"""The result appears when a review stops, takes no key from anyone, and stays up to date."""

from contextlib import closing

import pytest

from drafthouse_tui.debate.vocabulary import Decision
from drafthouse_tui.engine.session import Mode, Session
from drafthouse_tui.engine.start.requests import OpenReview, StartDemo
from tests.support.debates import CONFIRMED_FIX, RESOLVE, filler_sections
from tests.support.reviews import SPEC, point
from tests.support.screen import both_sizes, debated, new_record, on_screen, running


def result_words(driver):
    assert driver.screen.result.is_showing
    return driver.words(driver.screen.result.view)


def held_before_the_end(spec, agent, size=(180, 50)):
    """Show a review whose last turn waits until the gate "end" is released."""
    agent.says(**CONFIRMED_FIX | {"r2": f"<<WAIT end>>{RESOLVE}"})
    return on_screen(new_record(spec, agent.name), size=size, shows_result=True)


async def reach_last_turn(driver, agent):
    await driver.until(lambda: agent.prompts("r2"))


async def test_it_takes_the_place_of_two_panes_when_the_review_stops(spec, agent):
    async with debated(spec, agent, shows_result=True) as driver:
        words = result_words(driver)
        for expected in (
            "NEEDS YOUR DECISION",
            "3 points ✓ 2 fixed ⚑ 1 flagged",
            "cost unknown · 3 calls in",
            "⚑ R1-02 Nobody owns refunds HIGH",
            "1 to confirm ◆ R1-03 Assumes: Gateways are slow",
            "all confirmed by the reviewer, not applied § 1 Flow ✓ R1-01 A payment can hang +4 -4",
        ):
            assert expected in words
        assert "Deferred" not in words
        assert "Refunds are handled later" in driver.words(driver.panes.spec)
        assert "a apply S export y copy esc back" in driver.words(driver.screen.hints)

        view = driver.screen.result.view
        assert view.region.x == driver.panes.spec.region.right
        await driver.press("z")
        await driver.until(lambda: view.region == driver.panes.region)
        await driver.press("z", "escape")
        assert "NEEDS YOUR DECISION design" not in driver.words()
        assert "R result" in driver.words(driver.screen.hints)
        assert driver.panes.debate.has_focus


async def test_on_a_small_screen_it_has_the_whole_width_and_scrolls(spec, agent):
    async with debated(spec, agent, (80, 20), shows_result=True) as driver:
        assert driver.screen.result.view.region == driver.panes.region
        assert "The timeout is short" not in result_words(driver)
        await driver.press("end")
        assert "The timeout is short" in result_words(driver)


@pytest.mark.parametrize(
    ("key", "has_acted"),
    [
        ("j", lambda driver: driver.panes.selected is not None),
        ("[", lambda driver: driver.screen.scrubber.scrubbed_to is not None),
        ("tab", lambda driver: driver.panes.summary.has_focus),
        ("v", lambda driver: driver.panes.spec.cursor is not None),
        ("/", lambda driver: driver.screen.query_one("SearchBar").has_focus_within),
    ],
)
async def test_a_key_for_the_panes_puts_it_away_and_then_acts(spec, agent, key, has_acted):
    async with debated(spec, agent, shows_result=True) as driver:
        await driver.press(key)
        assert has_acted(driver)
        assert not driver.screen.result.view.display


@both_sizes
async def test_a_click_on_a_point_selects_it(spec, agent, size):
    async with debated(spec, agent, size, shows_result=True) as driver:
        await driver.click("Nobody owns refunds", driver.screen.result.view)
        assert driver.panes.selected == "R1-02"
        assert not driver.screen.result.is_showing


@pytest.mark.parametrize("key", ["j", "[", "/"])
async def test_it_leaves_someone_who_is_busy_alone(spec, agent, key):
    async with held_before_the_end(spec, agent) as driver:
        await reach_last_turn(driver, agent)
        await driver.press(key)
        agent.release("end")
        await driver.stopped()
        assert not driver.screen.result.is_showing
        if key == "/":
            await driver.press("escape")
        await driver.press("R")
        assert "CLEAN" in result_words(driver)


@both_sizes
async def test_someone_who_is_reading_the_spec_keeps_it_and_its_keys(spec, agent, size):
    spec.write_text(SPEC + filler_sections(60))
    async with held_before_the_end(spec, agent, size) as driver:
        await reach_last_turn(driver, agent)
        await driver.press("shift+tab", "pagedown")
        agent.release("end")
        await driver.stopped()
        has_room_for_both = size == (180, 50)
        assert driver.screen.result.is_showing == has_room_for_both
        await driver.press("end")
        assert "Paragraph 59 of the filler." in driver.words()


async def test_it_waits_for_a_dialog_to_close(spec, agent):
    async with held_before_the_end(spec, agent) as driver:
        await reach_last_turn(driver, agent)
        await driver.press("N", *"Be")
        agent.release("end")
        await driver.stopped()
        await driver.press(*"Rya")
        assert "BeRya" in driver.text()
        assert not driver.screen.result.is_showing
        await driver.press("escape")
        await driver.sees("Every point is closed.")


async def test_before_the_review_has_stopped_it_says_so(spec, agent):
    async with held_before_the_end(spec, agent) as driver:
        await reach_last_turn(driver, agent)
        assert "R result" not in driver.words(driver.screen.hints)
        await driver.press("R")
        assert "The review has not stopped." in result_words(driver)
        assert "A payment can hang · not confirmed" in result_words(driver)
        agent.release("end")
        await driver.sees("Every point is closed.")
        await driver.press("R")
        assert not driver.screen.result.is_showing


async def test_it_follows_an_apply_an_undo_and_a_confirmation(spec, agent):
    async with debated(spec, agent, shows_result=True) as driver:
        await driver.press("a", "j", "space", "enter")
        await driver.sees("1 applied")
        assert "The timeout is short · not applied" in result_words(driver)
        await driver.press("a", "u")
        await driver.sees("reviewer, not applied")
        await driver.screen.session.confirm("R1-03")
        await driver.sees("✓ R1-03 Assumes: Gateways are slow")


async def test_the_last_ruling_brings_it_though_no_turn_follows(spec, agent):
    async with debated(spec, agent, shows_result=True) as driver:
        await driver.press("escape")
        await driver.screen.session.rule(["R1-02"], Decision.DEFER, "After the launch")
        await driver.sees("Nothing blocks, but 1 point is deferred.")
        assert "» R1-02 Nobody owns refunds HIGH └ After the launch" in result_words(driver)


async def test_it_comes_back_after_a_decision_that_began_in_it(spec, agent):
    agent.says(r1=point(), i1="### R1-01: ESCALATED\nOPTION: A\nOPTION: B\nWhich?\n")
    async with on_screen(new_record(spec, agent.name), shows_result=True) as driver:
        await driver.stopped()
        await driver.press("e", "f")
        await driver.sees("Nothing blocks, but 1 point is deferred.")


async def test_a_failed_turn_is_a_stop_and_a_retry_puts_it_away(spec, agent):
    agent.says(**CONFIRMED_FIX | {"i1": ["", "", f"<<WAIT go>>{CONFIRMED_FIX['i1']}"]})
    async with on_screen(new_record(spec, agent.name), shows_result=True) as driver:
        await driver.sees("INCOMPLETE")
        assert "The implementer's turn in round 1 failed" in result_words(driver)
        assert "1 blocking ○ R1-01" in result_words(driver)
        assert "r retry" in driver.words(driver.screen.hints)
        await driver.press("r")
        assert not driver.screen.result.is_showing


async def test_a_pause_is_no_stop(spec, agent):
    agent.says(**CONFIRMED_FIX)
    async with on_screen(new_record(spec, agent.name), Mode.PAUSED, shows_result=True) as driver:
        await driver.press("s")
        await driver.until(lambda: driver.statuses and driver.screen.session.turn is None)
        assert not driver.screen.result.is_showing


async def test_a_review_that_is_only_opened_offers_it(spec, agent):
    agent.says(**CONFIRMED_FIX)
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.stopped()
        folder = driver.review.folder
    async with running(OpenReview(folder), shows_result=True) as driver:
        await driver.opened()
        await driver.sees("R result")
        assert driver.screen.result.view is None
        await driver.press("R")
        assert "CLEAN" in result_words(driver)


async def test_the_demo_s_result_says_that_it_is_a_script(monkeypatch):
    monkeypatch.setattr("drafthouse_tui.agents.demo.SECONDS_A_WORD", 0)
    async with running(StartDemo(), shows_result=True) as driver:
        await driver.opened()
        await driver.stopped()
        assert "Scripted demo: the replies were written in advance" in result_words(driver)


async def test_a_review_that_is_followed_shows_it_when_it_stops(spec, agent):
    agent.says(**CONFIRMED_FIX)
    with closing(Session(new_record(spec, agent.name), Mode.RUNNING)) as elsewhere:
        async with running(OpenReview(elsewhere.reader.folder), shows_result=True) as driver:
            await driver.opened()
            await driver.sees("following")
            assert not driver.screen.result.is_showing
            await elsewhere.run()
            await driver.sees("Every point is closed.")
            assert "a apply" not in driver.words(driver.screen.hints)
