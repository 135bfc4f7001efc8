"""Decisions are a queue: one key rules and brings the next, and the last can be taken back."""

from drafthouse_tui.debate.vocabulary import Decision
from tests.support.reviews import answer, escalate, fix, point
from tests.support.screen import REFUNDS, TIMEOUT, both_sizes, debated, new_record, on_screen
from tests.tui.deciding.support import burst, deciding, is_open, rulings, shown


@both_sizes
async def test_one_key_rules_and_brings_the_next_and_one_turn_gets_them_all(spec, agent, size):
    async with deciding(spec, agent, size=size) as driver:
        dialog = driver.app.screen
        assert "Your decision · 1 of 3" in driver.text()
        where = driver.place_of("Which do you want?", dialog.view)
        await driver.press("2")
        assert driver.app.screen is dialog
        assert "Your decision · 2 of 3" in driver.text()
        assert "R1-01 to be fixed: Hold for review · U takes it back" in shown(driver)
        assert driver.place_of("Which do you want?", dialog.view) == where
        assert driver.panes.selected == "R1-02"
        await driver.press("2")
        assert driver.screen.session.turn is None
        assert agent.calls == ["r1", "i1"]
        await driver.press("1")
        assert not is_open(driver)
        await driver.sees("R1-03 to be fixed: Refund at once. U takes it back")
        await driver.until(lambda: agent.prompts("i2") and "R1-03" in agent.prompts("i2")[0])
        assert all(f"Title of R1-0{number}" in agent.prompts("i2")[0] for number in (1, 2, 3))


async def test_taking_back_returns_to_the_point_with_what_was_written(spec, agent):
    async with deciding(spec, agent) as driver:
        await driver.press("U")
        assert "There is no ruling to take back" in shown(driver)
        await driver.press("w")
        await driver.type("Mine")
        await driver.press("f", "U", "U")
        assert "1 of 3 · a draft is kept: Mine" in driver.text()
        assert "Took back your ruling on R1-01" in shown(driver)
        assert rulings(driver) == {}
        assert "2 Hold for review" in shown(driver)
        await driver.press("escape")
        await driver.stopped()
        assert agent.calls == ["r1", "i1"]


async def test_the_review_screen_takes_back_the_last_ruling_or_batch(spec, agent):
    async with deciding(spec, agent, points=2) as driver:
        await driver.press("f", "i", "U")
        await driver.sees("Took back your ruling on R1-02")
        assert driver.panes.selected == "R1-02"
        await driver.press("U", "b", "a", "f")
        await driver.sees("Deferred: 2 points. U takes it back")
        await driver.press("U")
        await driver.sees("Took back your ruling on 2 points")
        assert set(driver.statuses.values()) == {"flagged"}


async def test_a_ruling_that_an_agent_has_acted_on_stays(spec, agent):
    replies = {"i2": fix(), "r2": answer("R1-01", "RESOLVED"), "r3": answer("R1-01", "RESOLVED")}
    async with deciding(spec, agent, points=1, **replies) as driver:
        await driver.press("1")
        await driver.until(lambda: driver.statuses == {"R1-01": "resolved"})
        await driver.press("U")
        await driver.sees("cannot be taken back")
        assert driver.statuses == {"R1-01": "resolved"}


async def test_skipping_and_leaving_decide_nothing_and_let_the_loop_go_on(spec, agent):
    async with deciding(spec, agent) as driver:
        await driver.press("n")
        assert "2 of 3" in driver.text()
        await driver.press("n", "n")
        await driver.sees("Left for later: 3 points")
        assert rulings(driver) == {}
        await driver.press("e", "1", "escape")
        await driver.until(lambda: "i2" in agent.calls)
        assert list(rulings(driver)) == ["R1-03"]


async def test_a_click_outside_lets_the_loop_go_on(spec, agent):
    async with deciding(spec, agent, size=(180, 50)) as driver:
        await driver.press("1")
        await driver.pilot.click(offset=(0, 0))
        await driver.until(lambda: "i2" in agent.calls)


async def test_the_loop_goes_on_even_if_the_dialog_is_taken_away(spec, agent):
    async with deciding(spec, agent) as driver:
        await driver.press("1")
        await driver.app.pop_screen()
        await driver.until(lambda: "i2" in agent.calls)


async def test_quitting_from_the_queue_starts_no_call(spec, agent):
    async with deciding(spec, agent) as driver:
        await driver.press("1")
        await driver.pilot.press("ctrl+c")
    assert agent.calls == ["r1", "i1"]


async def test_a_point_that_was_not_waiting_is_ruled_on_alone(spec, agent):
    async with debated(spec, agent) as driver:
        await driver.select("R1-01")
        await driver.press("e")
        assert "Your decision ─" in driver.text()
        await driver.press("f")
        assert not is_open(driver)
        assert driver.statuses["R1-02"] == "flagged"


async def test_choices_follow_with_their_own_count_and_an_overruled_one_comes_last(spec, agent):
    replies = {
        "r1": point() + REFUNDS + TIMEOUT,
        "i1": fix()
        + "DECIDES: It is 30 s.\n"
        + escalate("R1-02")
        + fix("R1-03", "5 s", "9 s")
        + "DECIDES: It is 9 s.",
        "r2": answer("R1-01", "RESOLVED") + answer("R1-03", "RESOLVED"),
    }
    async with deciding(spec, agent, **replies) as driver:
        await driver.press("i")
        assert "Decided for you · 1 of 2" in driver.text()
        await driver.press("y", "U")
        assert "Took back your confirmation of R1-01" in shown(driver)
        await driver.press("u")
        assert "Decided for you · 2 of 2" in driver.text()
        await driver.press("U")
        assert "An overrule cannot be taken back" in shown(driver)
        await driver.press("y")
        assert "Your decision · 2 of 2" in driver.text()
        assert "Should this be fixed again, and how?" in shown(driver)
        assert driver.statuses == {"R1-01": "flagged", "R1-02": "dismissed", "R1-03": "resolved"}


async def test_a_hand_off_brings_the_next_and_a_cancelled_one_does_not(spec, agent):
    async with deciding(spec, agent) as driver:
        await driver.press("h", "escape")
        assert "1 of 3" in driver.text()
        await driver.press("h", "f")
        await driver.sees("2 of 3")
        assert [event.id for event in driver.events("issue_handed_off")] == ["R1-01"]


async def test_a_point_that_changes_while_on_show_is_not_ruled_on_blind(spec, agent, clock):
    agent.says(
        r1=point() + REFUNDS,
        i1=fix() + "DECIDES: It is 30 s.\n" + fix("R1-02", "later", "daily"),
        r2="Reading<<WAIT go>>\n" + escalate("R1-01") + escalate("R1-02"),
    )
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.sees("Reading")
        await driver.press("e")
        assert "Decided for you" in driver.text()
        clock.seconds_a_key = 0.1
        agent.release("go")
        await driver.sees("R1-01 has just changed")
        assert "Your decision · 1 of 2" in driver.text()
        await driver.press("f")
        assert rulings(driver) == {}
        clock.seconds_a_key = 10
        await driver.press("f")
        assert list(rulings(driver)) == ["R1-01"]


async def test_a_point_that_is_closed_meanwhile_drops_out(spec, agent):
    async with deciding(spec, agent) as driver:
        await driver.screen.session.rule(["R1-02"], Decision.DEFER)
        await driver.sees("1 of 2")
        await driver.screen.session.rule(["R1-01"], Decision.DEFER)
        await driver.sees("R1-01 no longer waits for you")
        await driver.press("n")
        assert "Title of R1-03" in shown(driver)


async def test_keys_that_were_typed_ahead_rule_on_nothing_unseen(spec, agent):
    async with deciding(spec, agent) as driver:
        await burst(driver, "1", "i", "f")
        assert list(rulings(driver)) == ["R1-01"]
        assert "early key ignored · U takes it back" in shown(driver)
        await burst(driver, "2", "U")
        assert list(rulings(driver)) == ["R1-01"]
        assert "Took back your ruling on R1-02" in shown(driver)
        await burst(driver, "f", "w", "o", "k", "enter")
        assert "Not sent, since R1-03 had only just come up" in shown(driver)
        await driver.press("enter")
        assert rulings(driver)["R1-03"] == ("fix", "ok")


async def test_a_doubled_or_held_key_rules_once(spec, agent, clock):
    async with deciding(spec, agent, points=4) as driver:
        clock.seconds_a_key = 0.1
        await driver.press("f", "f", "f")
        assert list(rulings(driver)) == ["R1-01"]
        assert "repeated key ignored" in shown(driver)
        clock.seconds_a_key = 0.5
        await driver.press("i")
        assert list(rulings(driver)) == ["R1-01", "R1-02"]
        # This is a quick person, since no repeat follows.
        await driver.press("i")
        await driver.until(lambda: len(rulings(driver)) == 3)


async def test_a_word_that_is_typed_by_mistake_rules_on_no_unread_point(spec, agent, clock):
    async with deciding(spec, agent) as driver:
        clock.seconds_a_key = 0.15
        await driver.press(*"fivefi")
        assert list(rulings(driver)) == ["R1-01"]
        assert "early key ignored" in shown(driver)


async def test_the_first_repeat_of_a_held_key_is_known_by_the_next(spec, agent, clock, monkeypatch):
    async with deciding(spec, agent) as driver:
        await driver.press("f")
        clock.seconds_a_key = 0.01
        clock.now += 0.5

        async def sleep(seconds):
            clock.now += seconds

        monkeypatch.setattr("drafthouse_tui.tui.deciding.key_guard.sleep", sleep)
        await burst(driver, "f", "f", "f")
        await driver.sees("repeated key ignored")
        assert list(rulings(driver)) == ["R1-01"]
