"""The person decides, on the screen or with `decide`, while an MCP client has the review."""

import asyncio

from drafthouse_tui.engine.start.requests import OpenReview
from drafthouse_tui.store.lock import has_writer
from tests.support.mcp_client import connect
from tests.support.reviews import answer, escalate, fix, git, point
from tests.support.screen import running

OPTIONS = ["Refund at once", "Hold for review"]
EDITS = [{"find": "until the gateway answers", "replace": "at most 30 s"}]


async def escalate_as_implementer(call, spec):
    """Start a review with the client as its implementer, flag its point, and return its ID."""
    review = (await call("start_review", spec=str(spec), seat="implementer"))["review"]
    await call("follow_review", review=review)
    move = {"review": review, "id": "R1-01", "reason": "Which?", "options": OPTIONS}
    await call("answer_point", verdict="ESCALATED", **move)
    await call("finish", review=review, signal="CONTINUE")
    assert (await call("follow_review", review=review))["outcome"] == "needs_human"
    return review


async def fix_as_implementer(call, review):
    move = {"review": review, "id": "R1-01", "reason": "Bounded.", "evidence": ["§1"]}
    await call("answer_point", verdict="FIXED", edits=EDITS, **move)
    await call("finish", review=review, signal="CONTINUE")


async def test_a_ruling_on_the_screen_gives_a_waiting_client_its_turn(spec, agent, home):
    agent.says(r1=point(), r3=answer("R1-01", "RESOLVED"))
    async with connect(agent) as call:
        review = await escalate_as_implementer(call, spec)
        waiting = asyncio.create_task(call("follow_review", review=review, wait_for_ruling=True))
        async with running(OpenReview(home / "reviews" / review)) as driver:
            await driver.opened()
            assert not waiting.done()
            await driver.press("e", "1")
            assert "Refund at once" in (await waiting)["your_turn"]
            await driver.sees("waiting for the coding agent", driver.screen.status)
            assert "fail" not in driver.text()
            await driver.select("R1-01")
            await driver.press("c")
            await driver.type("ok")
            await driver.until(lambda: driver.events("comment"))
            await fix_as_implementer(call, review)
            assert (await call("follow_review", review=review))["outcome"] == "clean"
            await driver.until(lambda: driver.statuses == {"R1-01": "resolved"})
            assert driver.events("turn_failed") == []


async def test_a_seat_waits_for_its_client_which_goes_on_once_it_is_back(spec, agent, cli):
    agent.says(r1=point(), r3=answer("R1-01", "RESOLVED"))
    async with connect(agent) as call:
        review = await escalate_as_implementer(call, spec)
    decided = await asyncio.to_thread(cli, "decide", review, "R1-01", "--option", 1)
    assert "waits for your coding agent" in decided.out
    assert "drafthouse resume" not in decided.out
    assert "(waits for coding agent)" in cli("list").out
    assert "waits for the coding agent" in cli("show", review).out
    async with connect(agent) as call:
        assert (await call("follow_review", review=review))["running"] is False
        await call("resume_review", review=review)
        assert "running already" in (await call("resume_review", review=review))["notes"][0]
        assert "Refund at once" in (await call("follow_review", review=review))["your_turn"]
        await fix_as_implementer(call, review)
        assert (await call("follow_review", review=review))["outcome"] == "clean"
    assert len(cli("show", review, "--json").events("review_configured")) == 1


async def test_a_client_with_no_seat_is_told_to_resume_after_a_ruling(spec, agent, cli):
    agent.says(r1=point(), i1=escalate(), i2=fix(), r3=answer("R1-01", "RESOLVED"))
    async with connect(agent) as call:
        review = (await call("start_review", spec=str(spec)))["review"]
        assert "resume_review" not in (await call("follow_review", review=review))["reason"]
        waiting = asyncio.create_task(call("follow_review", review=review, wait_for_ruling=True))
        await asyncio.to_thread(cli, "decide", review, "R1-01", "--option", 1)
        assert "Call resume_review" in (await waiting)["reason"]
        await call("resume_review", review=review)
        assert (await call("follow_review", review=review))["outcome"] == "clean"


async def test_the_history_says_that_the_turn_of_a_client_who_left_waits(spec, agent, home):
    async with connect(agent) as call:
        review = (await call("start_review", spec=str(spec), seat="reviewer"))["review"]
        assert (await call("follow_review", review=review))["your_turn"]
    assert "reviewer: turn waits" in git(home / "reviews" / review, "log", "-1", "--format=%s")


async def test_a_screen_that_only_looks_does_not_keep_a_client_from_resuming(spec, agent, home):
    agent.says(r1=["<<EXIT 1>>", point()], i1=[escalate(), fix()])
    async with connect(agent) as call:
        review = (await call("start_review", spec=str(spec)))["review"]
        assert (await call("follow_review", review=review))["outcome"] == "incomplete"
        folder = home / "reviews" / review
        async with running(OpenReview(folder)) as driver:
            await driver.opened()
            await call("resume_review", review=review)
            standing = await call("follow_review", review=review)
            assert standing["outcome"] == "needs_human"
            assert standing["running"] is False
            await driver.sees("needs your decision")
            assert not has_writer(folder)
