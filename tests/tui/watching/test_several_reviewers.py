"""The screen shows a panel side by side, and runs a sequence and a supervised review."""

import pytest

from drafthouse_tui.config.flags import Flags
from drafthouse_tui.engine.start.requests import StartReview
from tests.support.panels import new_panel
from tests.support.screen import both_sizes, running


@both_sizes
async def test_a_panel_streams_side_by_side(spec, new_agent, size):
    members = new_panel(new_agent, gate="<<WAIT go>>")
    flags = Flags(reviewer=[member.name for member in members])
    async with running(StartReview(spec, flags), size) as driver:
        await driver.until(
            lambda: all(f"Member {number} reads." in driver.text() for number in range(3))
        )
        assert "3 reviewers writing" in driver.text()
        assert any("Member 0" in line and "Member 1" in line for line in driver.text().split("\n"))
        members[1].release("go")
        await driver.sees("2 reviewers raising point")
        assert "may hang" in driver.text()
        assert driver.statuses == {}
        members[0].release("go")
        members[2].release("go")
        await driver.stopped()
        await driver.select("R1-01")
        await driver.press("tab")
        assert "and by reviewer 2 as R1-03" in driver.words(driver.panes.summary)
        assert "Member" not in driver.text()


@pytest.mark.parametrize("pattern", ["sequence", "supervisor"])
async def test_the_other_patterns_run_on_screen(spec, new_agent, pattern):
    members = new_panel(new_agent)
    members[0].says(**dict.fromkeys(["s1", "s2"], "No idea."))
    flags = Flags(reviewer=[member.name for member in members], pattern=pattern)
    async with running(StartReview(spec, flags)) as driver:
        await driver.opened()
        await driver.stopped()
        assert "clean" in driver.text(driver.screen.status)
        await driver.click("Start", driver.screen.timeline)
        await driver.press("]")
        assert ("supervisor" in driver.text(driver.screen.timeline)) == (pattern == "supervisor")
