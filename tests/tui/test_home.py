"""The home screen lists past reviews, opens them, and starts a new one."""

from drafthouse_tui.engine.start.requests import StartDemo
from tests.support.screen import both_sizes, debated, running


@both_sizes
async def test_home_lists_past_reviews_and_starts_a_new_one(spec, agent, home, tmp_path, size):
    async with debated(spec, agent):
        pass
    (home / "reviews/broken/.git/refs/heads").mkdir(parents=True)
    (home / "reviews/broken/.git/refs/heads/main").touch()
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/plan [v2].md").write_text("# Plan\n\nA plan.\n")
    (tmp_path / "empty.md").touch()
    async with running(size=size) as driver:
        await driver.sees("/design.md needs your decision ⚑ 1 for you")
        assert "3 points · cost unknown" in driver.text()
        assert "broken unreadable" in driver.words()
        await driver.press("j", "enter")
        await driver.opened()
        await driver.press("q")
        await driver.sees("new review")
        await driver.press("n")
        await driver.type("empty")
        await driver.sees("is empty")
        await driver.press("n")
        await driver.type("plan")
        await driver.sees("Who should review plan [v2].md?")
        await driver.press("enter")
        await driver.opened()
        await driver.stopped()
        await driver.press("q")
        await driver.sees("plan [v2].md clean")


async def test_the_demo_is_marked_among_real_reviews(spec, agent, cli, monkeypatch):
    monkeypatch.setattr("drafthouse_tui.agents.demo.SECONDS_A_WORD", 0)
    async with debated(spec, agent):
        pass
    async with running(StartDemo()) as driver:
        await driver.opened()
        await driver.stopped()
    async with running() as driver:
        await driver.sees("design.md")
        assert driver.text().count("(demo)") == 1
        assert "payments.md (demo)" in driver.text()
    marked = [line.endswith("payments.md (demo)") for line in cli("list").out.splitlines()[1:]]
    assert sorted(marked) == [False, True]
