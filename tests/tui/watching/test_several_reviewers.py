"""The screen shows a panel side by side, and runs a sequence and a supervised review."""

import pytest

from drafthouse_tui.config.flags import Flags
from drafthouse_tui.engine.start.requests import StartReview
from tests.support.panels import new_panel
from tests.support.screen import both_sizes, running


@both_sizes
async def test_a_panel_streams_side_by_side(spec, new_agent, size):
    members = new_panel(new_agent, gate="<<WAIT go>>")
    async with running(
        StartReview(spec, Flags(reviewer=[member.name for member in members])), size
    ) as s:
        await s.until(lambda: all(f"Member {n} reads." in s.text() for n in range(3)))
        assert "3 reviewers writing" in s.text()
        assert any("Member 0" in line and "Member 1" in line for line in s.text().split("\n"))
        members[1].release("go")
        await s.sees("2 reviewers writing")
        assert ("may hang" in s.text(), s.statuses) == (True, {})
        members[0].release("go")
        members[2].release("go")
        await s.stopped()
        await s.select("R1-01")
        await s.press("tab")
        assert "and by reviewer 2 as R1-03" in s.words(s.panes.summary)
        assert "Member" not in s.text()


@pytest.mark.parametrize("pattern", ["sequence", "supervisor"])
async def test_the_other_patterns_run_on_screen(spec, new_agent, pattern):
    members = new_panel(new_agent)
    members[0].says(**dict.fromkeys(["s1", "s2"], "No idea."))
    async with running(
        StartReview(spec, Flags(reviewer=[member.name for member in members], pattern=pattern))
    ) as s:
        await s.opened()
        await s.stopped()
        assert all(words in s.text(s.screen.status) for words in ("clean", "done"))
        assert ("supervisor" in s.text(s.screen.timeline)) == (pattern == "supervisor")
