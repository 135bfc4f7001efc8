"""The comments screen posts to a pull request through the real gh, and only when it is meant."""

from contextlib import asynccontextmanager

import pytest

from drafthouse_tui.engine.session import Mode
from drafthouse_tui.forge.markers import unmarked
from drafthouse_tui.store.catalog import find_review
from drafthouse_tui.store.record import Record
from tests.support.pull_requests import BOUNDED, HANGS, PATH, PLAIN, REFUNDS
from tests.support.reviews import answer, fix
from tests.support.screen import on_screen
from tests.tui.curating.support import comments, to_be_sent, unwrapped
from tests.tui.deciding.support import burst

pytestmark = pytest.mark.github_cli


@pytest.fixture
def three_points(pull):
    """Review the pull request, with two points in its diff and one outside it."""
    pull.open()
    pull.review(r1=HANGS + PLAIN + REFUNDS)


@pytest.fixture
def one_fix(pull):
    """Review the pull request with an implementer, whose one fix is confirmed."""
    pull.open()
    pull.review(
        "--implementer", pull.agent.name, r1=HANGS, i1=fix(), r2=answer("R1-01", "RESOLVED")
    )


@asynccontextmanager
async def showing_result():
    """Open the latest review on the screen, at its result."""
    record = Record.open(find_review("last"), write=True)
    async with on_screen(record, Mode.IDLE, size=(240, 50)) as driver:
        await driver.press("R")
        await driver.sees("K comments")
        yield driver


async def test_from_curating_to_posting_to_the_follow_ups(pull, three_points):
    repository = pull.repository
    async with showing_result() as driver:
        await driver.press("K")
        await driver.sees("to post: 2 comments on lines, 1 point in the body")
        await driver.press("w", "!", "enter")
        comment = to_be_sent(driver)
        await driver.press("a", "d", "a")
        body = to_be_sent(driver)
        await driver.press("p")
        await driver.sees("To send: 1 comment on lines, 1 point in the body.")
        await driver.press("enter")
        await driver.sees("2 pending")
        [review] = repository.reviews
        [thread] = repository.threads
        assert review.state == "PENDING"
        assert review.url in driver.words()
        assert comment == f"on {PATH}:5 {unwrapped(unmarked(thread.comments[0].body))}"
        assert "".join(body.split()).endswith("".join(unmarked(review.body).split()))
        await driver.press("d")
        await driver.sees("R1-01 is on the pull request already")

        await driver.press("p", "enter")
        assert review.state == "PENDING"
        await driver.press("p", "up", "enter")
        await driver.sees("2 posted")
        assert review.state == "COMMENTED"

        repository.push({PATH: BOUNDED})
        repository.reply(thread, "Is [/30] s enough?")
        pull.agent.says(r2=answer("R1-01", "RESOLVED", "It is.") + answer("R1-03", "CONTESTED"))
        await driver.press("escape", "escape", "T")
        await driver.sees("K follow-ups")
        await driver.sees("Round 1 · The author")
        await driver.sees("Published: R1-01, R1-03")
        await driver.select("R1-01")
        await driver.press("x")
        await driver.sees("The author replied, round 1", driver.panes.summary)
        await driver.press("K")
        await driver.sees("to post: 1 follow-up in threads")
        assert to_be_sent(driver).startswith("in its thread **Resolved.** It is.")
        about = driver.words(comments(driver).about)
        assert "author-login, the author, replied │ Is [/30] s enough?" in about


async def test_keys_that_are_typed_ahead_or_held_never_post(pull, three_points, clock):
    async with showing_result() as driver:
        await driver.press("K")
        await driver.sees("to post:")
        clock.seconds_a_key = 0.03
        await burst(driver, "p", *["enter"] * 40, "j", "enter")
        await driver.sees("Nothing was sent")
        assert comments(driver).outbox.request is None
        assert pull.github.writes == []


async def test_keys_work_while_github_is_slow_and_its_failures_can_be_retried(pull, three_points):
    async with showing_result() as driver:
        pull.github.fail("graphql")
        with pull.github._lock:
            await driver.press("K", "d", "p")
            await driver.sees("GitHub has yet to say")
            assert "asking GitHub" in driver.words()
            assert driver.statuses["R1-01"] == "dismissed"
        await driver.sees("Press r to ask GitHub again")
        await driver.press("r")
        await driver.sees("to post: 1 comment on lines")
        pull.github.fail("/reviews", after_doing_it=True)
        await driver.press("p", "enter")
        await driver.sees("2 pending")
        assert "The post did not finish" in driver.words()
        assert len(pull.repository.threads) == 1


async def test_a_fix_is_offered_as_a_suggestion_and_not_to_be_applied(one_fix):
    async with showing_result() as driver:
        assert "appl" not in driver.words(driver.screen.hints)
        await driver.press("K")
        await driver.sees("to post:")
        assert "```suggestion The service waits at most 30 s. ```" in to_be_sent(driver)
        assert "waits until the gateway answers" in driver.words(comments(driver).about)
