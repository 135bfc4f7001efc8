"""The demo is labelled as a script, looks as its snapshots do, and lets the viewer decide."""

from drafthouse_tui.engine.start.requests import StartDemo
from tests.support.screen import (
    both_sizes,
    running,
)
from tests.support.snapshots import assert_matches_snapshot


@both_sizes
async def test_the_demo_is_labelled_and_the_viewer_decides(size, monkeypatch):
    monkeypatch.setattr("drafthouse_tui.agents.demo.SECONDS_A_WORD", 0)
    async with running(StartDemo(), size) as s:
        await s.opened()
        assert "scripted demo" in s.text(s.screen.status)
        await s.stopped()
        await s.press("n")
        assert_matches_snapshot(f"demo-{size[0]}", s.text())
        await s.press("e")
        if size[0] == 80:
            assert_matches_snapshot("decision-80", s.text())
        await s.press("2")
        await s.sees("clean", s.screen.status)
        await s.press("P")
        await s.type("Mine")
        await s.sees("This demo is a script")
