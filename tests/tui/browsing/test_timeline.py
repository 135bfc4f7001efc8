"""The timeline says what each step did, scrubs and plays through the steps, and forks at one."""

from drafthouse_tui.store.record import Record
from drafthouse_tui.tui.controls import time
from tests.support.reviews import SPEC
from tests.support.screen import both_sizes, debated


@both_sizes
async def test_the_timeline_says_what_each_step_did_and_where_a_point_moved(spec, agent, size):
    async with debated(spec, agent, size) as driver:
        await driver.press("[")
        timeline = driver.words(driver.screen.timeline)
        assert "Round 1, implementer 1 fixed, 1 escalated, 1 qualified" in timeline
        assert "3 open" in timeline
        await driver.press("l")
        await driver.select("R1-01")
        assert "R1-01 raised → fixed → resolved" in driver.words(driver.screen.timeline)
        await driver.press("{", "{", "{")
        assert driver.screen.scrubber.scrubbed_to == 1
        await driver.press("}")
        assert driver.screen.scrubber.scrubbed_to == 2
        assert "■ 2 fixed" in driver.styled_as(driver.app.palette.reverse)
        await driver.click("raised →", driver.screen.timeline)
        assert driver.screen.scrubber.scrubbed_to == 1


async def test_playback_shows_each_step_at_the_chosen_speed_and_any_scrub_stops_it(
    spec, agent, monkeypatch
):
    async with debated(spec, agent) as driver:
        monkeypatch.setattr(time, "SECONDS_A_STEP", 1000)
        await driver.press("p", ">", ">", "<")
        assert "▶ 2× the start" in driver.text(driver.screen.status)
        await driver.press("]")
        assert "viewing round 1" in driver.text(driver.screen.status)
        monkeypatch.setattr(time, "SECONDS_A_STEP", 0.1)
        shown = []
        show = driver.panes.show

        def show_and_note(steps, position, *others):
            shown.append(position)
            show(steps, position, *others)

        monkeypatch.setattr(driver.panes, "show", show_and_note)
        await driver.press("p")
        await driver.until(lambda: None in shown)
        assert list(dict.fromkeys(shown)) == [1, 2, None]
        assert "▶" not in driver.text()


async def test_a_fork_opens_from_the_step_in_view_and_calls_nobody(spec, agent):
    async with debated(spec, agent) as driver:
        first = driver.review
        calls = agent.calls
        await driver.press("[", "[", "F", "y")
        await driver.until(lambda: driver.screen and driver.review is not first)
        await driver.sees("paused, implementer next")
        assert driver.spec == SPEC
        assert set(driver.statuses.values()) == {"open"}
        assert agent.calls == calls
        again = Record.open(first.folder, write=True)
        again.close()
        assert [step.commit for step in again.steps] == [step.commit for step in first.steps]
