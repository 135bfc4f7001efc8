"""The home screen lists, searches, opens and deletes past reviews, and starts a new one."""

from drafthouse_tui.engine.start.requests import StartDemo
from drafthouse_tui.store.catalog import all_reviews
from drafthouse_tui.store.lock import WriterLock
from tests.support.debates import CONFIRMED_FIX
from tests.support.designs import write_files
from tests.support.earlier import reviewed
from tests.support.reviews import APPROVE, escalate, point
from tests.support.screen import both_sizes, configure, debated, running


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


async def test_a_search_narrows_reviews_and_files_as_it_is_typed(spec, folder, agent, tmp_path):
    reviewed(spec, agent, r1=point(), i1=escalate())
    of_folder = reviewed(folder, agent, r1=APPROVE)
    (tmp_path / "quota.md").write_text("# Quota\n\nTen a day.\n")
    async with running() as driver:
        await driver.sees("needs your decision")
        await driver.press("slash", *"clean")
        assert "sending/ clean" in driver.words()
        assert "3 documents" in driver.words()
        assert "needs your decision" not in driver.words()
        await driver.press("escape")
        assert "needs your decision" in driver.words()
        await driver.press("slash", *"nothing")
        await driver.sees("No review or file matches.")
        await driver.press("escape", "slash")
        await driver.type("tasks")
        await driver.opened()
        assert driver.review.folder == of_folder
        await driver.press("q")
        await driver.sees("new review")
        await driver.press("slash", *"quot")
        await driver.sees("quota.md")
        await driver.press("enter")
        await driver.sees("Who should review quota.md?")


async def test_a_review_is_deleted_only_after_a_yes(spec, agent):
    kept = reviewed(spec, agent, r1=APPROVE)
    folder = reviewed(spec, agent, **CONFIRMED_FIX)
    async with running(size=(80, 24)) as driver:
        await driver.sees("fixes not applied")
        await driver.press("x")
        await driver.sees("the unapplied fixes for R1-01")
        await driver.press("enter")
        assert folder.exists()
        await driver.press("x")
        await driver.sees("for good?")
        await driver.press("y")
        await driver.sees(f"Deleted {folder.name}.")
        assert all_reviews() == [kept]
        lock = WriterLock(kept)
        await driver.press("x")
        await driver.sees("is held by")
        lock.release()
        await driver.press("delete")
        await driver.sees("for good?")
        await driver.press("y")
        await driver.sees("Watch a scripted demo")


async def test_a_folder_can_be_picked_and_the_picker_says_what_was_taken(folder, tmp_path):
    write_files(tmp_path / ".kiro/specs/albums", {"requirements.md": "# Albums\n\nThey exist.\n"})
    async with running() as driver:
        await driver.sees("new review")
        await driver.press("n")
        await driver.sees(".kiro/specs/albums/ Kiro spec")
        await driver.type("sending as one")
        await driver.sees("Who should review sending/?")
        assert driver.words().count("specs/send/spec.md") == 1


async def test_a_file_that_is_picked_has_its_unfinished_review_offered(spec, agent):
    reviewed(spec, agent, r1=point(), i1=escalate())
    async with running() as driver:
        await driver.sees("needs your decision")
        await driver.press("n")
        await driver.type("design.md")
        await driver.sees("has an unfinished review")
        await driver.press("q")
        await driver.sees("/ search")


async def test_a_config_may_give_away_the_key_that_deletes(spec, agent, home):
    reviewed(spec, agent, r1=APPROVE)
    configure(home, '[keys]\nnew_review = "x"')
    async with running() as driver:
        await driver.sees("clean")
        await driver.press("x")
        await driver.sees("Which file or folder?")
