"""The demo is labelled as a script, looks as its snapshots do, and lets the viewer decide."""

from drafthouse_tui.engine.start.requests import StartDemo
from tests.support.screen import both_sizes, running
from tests.support.snapshots import assert_matches_snapshot


@both_sizes
async def test_the_demo_is_labelled_and_the_viewer_decides(size, monkeypatch):
    monkeypatch.setattr("drafthouse_tui.agents.demo.SECONDS_A_WORD", 0)
    async with running(StartDemo(), size) as driver:
        await driver.opened()
        assert "scripted demo" in driver.text(driver.screen.status)
        await driver.stopped()
        await driver.press("n")
        assert_matches_snapshot(f"demo-{size[0]}", driver.text())
        await driver.press("e")
        if size[0] == 80:
            assert_matches_snapshot("decision-80", driver.text())
        await driver.press("2", "w")
        await driver.type("2 seconds")
        await driver.press("escape")
        await driver.sees("clean", driver.screen.status)
        await driver.press("P")
        await driver.type("Mine")
        await driver.sees("This demo is a script")
