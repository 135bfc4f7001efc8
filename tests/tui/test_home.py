"""The home screen lists past reviews, opens them, and starts a new one."""

from tests.support.screen import (
    both_sizes,
    debated,
    running,
)


@both_sizes
async def test_home_lists_past_reviews_and_starts_a_new_one(spec, agent, home, tmp_path, size):
    async with debated(spec, agent):
        pass
    (home / "reviews/broken/.git/refs/heads").mkdir(parents=True)
    (home / "reviews/broken/.git/refs/heads/main").touch()
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/plan [v2].md").write_text("# Plan\n\nA plan.\n")
    (tmp_path / "empty.md").touch()
    async with running(size=size) as s:
        await s.sees("design.md needs your decision ⚑ 1 for you")
        assert ("3 points · cost unknown" in s.text(), "broken unreadable" in s.words()) == (
            True,
            True,
        )
        await s.press("j", "enter")
        await s.opened()
        await s.press("q")
        await s.sees("new review")
        await s.press("n")
        await s.type("empty")
        await s.sees("is empty")
        await s.press("n")
        await s.type("plan")
        await s.sees("Who should review plan [v2].md?")
        await s.press("enter")
        await s.opened()
        await s.stopped()
        await s.press("q")
        await s.sees("plan [v2].md clean")
