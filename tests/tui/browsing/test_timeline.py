"""The timeline says what each step did, scrubs and plays through the steps, and forks at one."""

from drafthouse_tui.store.record import Record
from drafthouse_tui.tui.controls import time
from tests.support.reviews import SPEC
from tests.support.screen import (
    both_sizes,
    debated,
)


@both_sizes
async def test_the_timeline_says_what_each_step_did_and_where_a_point_moved(spec, agent, size):
    async with debated(spec, agent, size) as s:
        await s.press("[")
        assert "▁██▄ 3 open R1 imp 1 fixed, 1 escalated, 1 qualified" in s.words(s.screen.timeline)
        await s.press("l")
        await s.select("R1-01")
        assert "R1-01 raised R1 → fixed R1 → resolved R2" in s.words(s.screen.timeline)
        await s.press("{", "{", "{")
        assert s.screen.scrubber.scrubbed_to == 1
        await s.press("}")
        assert (s.screen.scrubber.scrubbed_to, "◉ R1 imp 2 fixed ◐" in s.text()) == (2, True)
        await s.click("raised R1", s.screen.timeline)
        assert s.screen.scrubber.scrubbed_to == 1


async def test_playback_shows_each_step_at_the_chosen_speed_and_any_scrub_stops_it(
    spec, agent, monkeypatch
):
    async with debated(spec, agent) as s:
        monkeypatch.setattr(time, "SECONDS_A_STEP", 1000)
        await s.press("p", ">", ">", "<")
        assert "▶ 2× the start" in s.text(s.screen.status)
        await s.press("]")
        assert "viewing round 1" in s.text(s.screen.status)
        monkeypatch.setattr(time, "SECONDS_A_STEP", 0.1)
        shown = []
        show = s.panes.show
        monkeypatch.setattr(
            s.panes, "show", lambda steps, at, text: shown.append(at) or show(steps, at, text)
        )
        await s.press("p")
        await s.until(lambda: None in shown)
        assert (list(dict.fromkeys(shown)), "▶" in s.text()) == ([1, 2, None], False)


async def test_a_fork_opens_from_the_step_in_view_and_calls_nobody(spec, agent):
    async with debated(spec, agent) as s:
        first = s.review
        calls = agent.calls
        await s.press("[", "[", "F", "y")
        await s.until(lambda: s.screen and s.review is not first)
        await s.sees("paused, implementer next")
        assert (s.spec, set(s.statuses.values()), agent.calls) == (SPEC, {"open"}, calls)
        again = Record.open(first.folder, write=True)
        again.close()
        assert [step.commit for step in again.steps] == [step.commit for step in first.steps]
