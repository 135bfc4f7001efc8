"""A design's unfinished review is offered before a new one costs anything."""

import os
from contextlib import closing
from pathlib import Path

import pexpect
import pytest

from drafthouse_tui.config.flags import Flags
from drafthouse_tui.engine.start.requests import StartReview
from drafthouse_tui.store.catalog import all_reviews
from drafthouse_tui.store.lock import WriterLock
from tests.support.debates import CONFIRMED_FIX, FIXED_SPEC
from tests.support.designs import REPLIES
from tests.support.earlier import reviewed, run_apart
from tests.support.reviews import APPROVE, SPEC, answer, commit_all, escalate, git, point
from tests.support.screen import running
from tests.support.terminal import Terminal

OFFER = "has an unfinished review"


@pytest.fixture
def unfinished(spec, agent):
    return reviewed(spec, agent, r1=point(), i1=escalate())


async def test_it_is_offered_before_the_picker_and_opens_with_no_call(unfinished, spec, agent):
    calls = list(agent.calls)
    async with running(StartReview(spec), size=(80, 24)) as driver:
        await driver.sees(OFFER)
        assert "Waiting for your decision on R1-01" in driver.words()
        assert "has not changed since" in driver.words()
        assert "new draft" not in driver.words()
        await driver.press("o")
        await driver.opened()
        assert driver.review.folder == unfinished
    assert agent.calls == calls
    assert all_reviews() == [unfinished]


async def test_a_new_review_can_be_started_instead(unfinished, spec):
    async with running(StartReview(spec)) as driver:
        await driver.sees(OFFER)
        await driver.press("n")
        await driver.sees("Who should review")
        await driver.press("enter")
        await driver.opened()
    assert len(all_reviews()) == 2


async def test_a_new_draft_can_be_checked_in_it(spec, agent):
    folder = reviewed(spec, agent, "--implementer", "none", r1=point())
    spec.write_text(FIXED_SPEC)
    agent.says(r2=answer("R1-01", "RESOLVED"))
    async with running(StartReview(spec)) as driver:
        await driver.sees("has changed since")
        await driver.press("c")
        await driver.opened()
        await driver.until(lambda: driver.statuses == {"R1-01": "resolved"})
    assert all_reviews() == [folder]


async def test_a_clean_review_is_offered_only_until_its_fixes_are_applied(folder, agent):
    reviewed(folder, agent, **REPLIES)
    async with running(StartReview(folder)) as driver:
        await driver.sees("Fixes for 1 point have not been applied")
        assert f"sending/ {OFFER}" in driver.words()
    run_apart("apply", "last")
    async with running(StartReview(folder)) as driver:
        await driver.sees("Who should review sending/?")


async def test_fixes_that_reached_the_file_another_way_are_not_offered(spec, agent):
    reviewed(spec, agent, **CONFIRMED_FIX)
    spec.write_text(FIXED_SPEC)
    async with running(StartReview(spec)) as driver:
        await driver.sees("Who should review")


@pytest.mark.parametrize("skipping", [{"fresh": True}, {"since": "HEAD"}])
async def test_fresh_and_since_skip_the_offer(unfinished, spec, skipping):
    git(spec.parent, "init", "-q")
    git(spec.parent, "add", spec.name)
    git(spec.parent, "-c", "user.name=x", "-c", "user.email=x@example.org", "commit", "-qm", "One")
    spec.write_text(f"{SPEC}More.\n")
    async with running(StartReview(spec, **skipping)) as driver:
        await driver.sees("Who should review")


async def test_typed_flags_are_passed_on_or_said_to_be_for_a_new_review(unfinished, spec, agent):
    flags = Flags(reviewer=[agent.name], preset="deep", rounds=0, budget=False)
    async with running(StartReview(spec, flags, encoding="utf-8")) as driver:
        await driver.sees("Going on with it uses your --rounds, --budget.")
        assert "Only a new review uses your --reviewer, --preset, --encoding." in driver.words()
        await driver.press("enter")
        await driver.opened()
        assert driver.review.folder == unfinished
        assert driver.review.state.settings.rounds == 0


async def test_a_review_in_use_is_only_opened(unfinished, spec):
    spec.write_text(FIXED_SPEC)
    lock = WriterLock(unfinished)
    async with running(StartReview(spec, Flags(rounds=5))) as driver:
        await driver.sees("Another process is running it")
        assert "Only a new review uses your --rounds." in driver.words()
        assert "new draft" not in driver.words()
        await driver.press("o")
        await driver.opened()
    lock.release()


async def test_keys_pressed_before_it_could_be_read_answer_nothing(unfinished, spec, clock):
    clock.seconds_a_key = 0.05
    async with running(StartReview(spec)) as driver:
        await driver.sees(OFFER)
        await driver.press("enter", "n", "o", "q", *["enter"] * 20)
        assert OFFER in driver.words()
        clock.seconds_a_key = 10
        await driver.press("o")
        await driver.opened()


def says(driver, words):
    """Say whether the offer has these words. A long path is broken wherever the row ends."""
    return "".join(words.split()) in "".join(driver.words(driver.app.screen.view).split())


async def test_a_review_of_another_clone_says_so_and_yields_to_one_of_this(agent, tmp_path):
    first = tmp_path / "first"
    first.mkdir()
    (first / "design.md").write_text(SPEC)
    git(first, "init", "-q")
    commit_all(first, "First draft")
    git(tmp_path, "clone", "-q", "first", "second")
    reviewed("first/design.md", agent, r1=point(), i1=escalate())
    here = tmp_path / "second/design.md"
    here.write_text(FIXED_SPEC)
    async with running(StartReview(here)) as driver:
        await driver.sees(OFFER)
        assert says(driver, "first/design.md. That is where")
        # A recheck would read the other clone, which has nothing new.
        assert "Check the" not in driver.words()
    own = reviewed(here, agent)
    reviewed("first/design.md", agent)
    async with running(StartReview(here)) as driver:
        await driver.sees(own.name)


async def test_the_review_of_a_renamed_file_can_follow_it(unfinished, spec):
    async with running(StartReview(spec.rename(spec.with_name("payments.md")))) as driver:
        await driver.sees(f"payments.md {OFFER}")
        assert says(driver, "design.md, which is no longer there")
        await driver.press("c")
        await driver.opened()
        assert driver.app.last_review.manifest.spec_name == "payments.md"


async def test_the_draft_on_another_branch_can_be_checked(agent, tmp_path):
    shop = tmp_path / "shop"
    shop.mkdir()
    os.chdir(shop)
    (shop / "design.md").write_text(SPEC)
    git(shop, "init", "-q", "-b", "main")
    commit_all(shop, "First draft")
    agent.says(r1=point(), r2=answer("R1-01", "RESOLVED"))
    reviewed("main:design.md", agent, "--implementer", "none")
    git(shop, "switch", "-qc", "second")
    (shop / "design.md").write_text(FIXED_SPEC)
    commit_all(shop, "Second draft")
    async with running(StartReview(Path("second:design.md"))) as driver:
        await driver.sees("Check the draft at second")
        await driver.press("c")
        await driver.opened()
        await driver.until(lambda: driver.statuses == {"R1-01": "resolved"})


def test_leaving_starts_nothing_and_keys_typed_at_the_launch_are_dropped(unfinished, spec):
    with closing(Terminal(spec, "--reviewer", "rules")) as terminal:
        terminal.process.send("n\r")
        terminal.sees("Start a new review")
        terminal.process.send("\x1b")
        terminal.process.expect(pexpect.EOF)
        assert terminal.process.wait() == 0
    assert all_reviews() == [unfinished]


def test_open_says_on_the_screen_that_the_file_is_gone(spec, agent):
    reviewed(spec, agent, r1=APPROVE)
    spec.unlink()
    with closing(Terminal("open", "design.md")) as terminal:
        terminal.sees("design.md is gone")
