"""With no implementer, the screen waits for the author, and a key has each new draft checked."""

from pathlib import Path

import pytest

from drafthouse_tui.engine.session import Mode
from drafthouse_tui.store.record import Record
from tests.support.designs import DOCUMENTS, POINT, write_files
from tests.support.reviews import APPROVE, SPEC, answer, commit_all, git, point
from tests.support.screen import REFUNDS, both_sizes, debated, on_screen
from tests.tui.documents.support import reviewed, shows_a_name_line, title

BY_AUTHOR = {"author_revises": True}
BOUNDED = SPEC.replace("waits until the gateway answers", "waits at most 30 s")


async def check_draft(driver):
    drafts = len(driver.review.state.drafts)
    await driver.press("T")
    await driver.until(lambda: len(driver.review.state.drafts) > drafts)
    await driver.stopped()


@both_sizes
async def test_points_wait_for_the_author_and_the_person_calls_nobody(spec, agent, size):
    async with reviewed(spec, agent, size, BY_AUTHOR, r1=point()) as driver:
        await driver.sees("draft 1 waiting for the author on 1 point")
        seen = driver.text()
        await driver.press("j", "e")
        await driver.sees("A fix waits for the author's next draft.")
        seen += driver.text()
        await driver.press("r")
        await driver.sees("to be fixed by the author")
        await driver.press("P")
        await driver.type("It has no owner.")
        await driver.sees("waiting for the author on 2 points")
        await driver.press("R")
        await driver.sees("Waiting for the author to answer")
        seen += driver.text()
        for words in ("implementer", "of 3", "next turn", "one more round"):
            assert words not in seen.lower().replace("step 3 of 3", "")
    assert agent.calls == ["r1"]


async def test_a_saved_draft_is_offered_checked_and_put_on_the_timeline(spec, agent):
    replies = {"r1": point(), "r2": answer("R1-01", "RESOLVED")}
    async with reviewed(spec, agent, settings=BY_AUTHOR, **replies) as driver:
        await driver.press("T")
        await driver.sees("nothing new")
        spec.write_text(BOUNDED)
        await driver.sees("has changed. T has the reviewer check the new draft.")
        await check_draft(driver)
        assert driver.statuses == {"R1-01": "resolved"}
        assert "has the reviewer check" not in driver.text()
        debate = driver.words(driver.panes.debate)
        assert debate.count("at most 30 s") == 1
        assert "The draft changed: §1" in debate
        await driver.click("draft 2", driver.screen.timeline)
        await driver.sees("draft 2: 1 change")
        assert driver.styled_as(driver.app.palette.added) == "at most 30 s"
    assert agent.calls == ["r1", "r2"]


async def test_the_three_verdicts_on_a_draft_are_told_apart(spec, agent):
    first = point() + REFUNDS + point("The timeout is short", quote="5 s")
    partly = "### R1-01: CONTESTED\nEVIDENCE: §1\nAnd then?\n\n"
    second = partly + answer("R1-02", "CONTESTED") + answer("R1-03", "CONTESTED")
    async with reviewed(spec, agent, settings=BY_AUTHOR, r1=first, r2=second) as driver:
        spec.write_text(BOUNDED)
        await check_draft(driver)
        summary = driver.words(driver.panes.summary)
        debate = driver.words(driver.panes.debate)
        assert "Waiting for the author 3" in summary
        verdicts = {
            "R1-01": "partly answered",
            "R1-02": "not touched",
            "R1-03": "changed, not answered",
        }
        for point_id, verdict in verdicts.items():
            assert f"{point_id} HIGH · {verdict}" in summary
            assert f"{point_id} {verdict}" in debate
        await driver.select("R1-01")
        await driver.press("d")
        await driver.sees("R1-01 contested")
        assert driver.styled_as(driver.app.palette.added) == "at most 30 s"


async def test_a_review_with_an_implementer_can_check_a_draft_too(spec, agent):
    async with debated(spec, agent, r3=answer("R1-02", "RESOLVED")) as driver:
        spec.write_text(SPEC.replace("later", "in a day"))
        await check_draft(driver)
        assert driver.statuses["R1-02"] == "resolved"


async def test_a_draft_may_add_rename_and_remove_documents(folder, agent):
    quotes_two = POINT.replace("QUOTE:", "QUOTE: at most 1 MB\nQUOTE:")
    replies = {"r1": quotes_two, "r2": answer("R1-01", "CONTESTED")}
    async with reviewed(folder, agent, settings=BY_AUTHOR, **replies) as driver:
        (folder / "design.md").rename(folder / "plan.md")
        (folder / "tasks.md").unlink()
        write_files(folder, {"limits.yaml": "tries: 5\n"})
        await check_draft(driver)
        await driver.press("[", "shift+tab", "home")
        assert "tries: 5" in driver.styled_as(driver.app.palette.added)
        assert "plan.md ○ 1" in title(driver)
        assert not shows_a_name_line(driver)
        await driver.press("d")
        await driver.sees("limits.yaml")
        assert not shows_a_name_line(driver)
        await driver.press("escape")
        write_files(folder, {"plan.md": DOCUMENTS["design.md"] + "\nMore.\n"})
        await driver.sees("Your file, plan.md, has changed.")


def reopened(result):
    return on_screen(Record.open(Path(result.json["path"]), write=True), Mode.IDLE)


@pytest.fixture
def repository(folder, monkeypatch):
    """Return the design's folder, committed to a repository of its own, and go into it."""
    git(folder, "init", "--initial-branch=main")
    commit_all(folder, "Draft 1")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def review_of_a_ref(cli, repository, agent):
    agent.says(r1=POINT, r2=answer("R1-01", "RESOLVED"))
    return cli("review", "main:.", "--reviewer", agent.name, "--implementer", "none", "--json")


async def test_a_review_of_a_ref_ignores_saves_and_checks_the_ref(review_of_a_ref, repository):
    async with reopened(review_of_a_ref) as driver:
        write_files(repository, {"design.md": DOCUMENTS["design.md"].replace("forever", "twice")})
        await driver.press("M")
        await driver.sees("This review is of main, and not of your files.")
        assert "has changed" not in driver.text()
        commit_all(repository, "Draft 2")
        await check_draft(driver)
        assert driver.statuses == {"R1-01": "resolved"}


@pytest.fixture
def review_since(review_folder, repository):
    review_folder("--implementer", "none", r1=POINT)
    write_files(repository, {"tasks.md": DOCUMENTS["tasks.md"] + "- [ ] 1.3 Test it\n"})
    return review_folder("--implementer", "none", "--since", "HEAD", r1=APPROVE)


async def test_points_that_since_carries_over_have_a_step_that_says_so(review_since):
    async with reopened(review_since) as driver:
        await driver.sees("1 carried over", driver.screen.timeline)
        debate = driver.words(driver.panes.debate)
        assert "Round 1 · Carried over" in debate
        assert "Was: R1-01 of review" in debate
