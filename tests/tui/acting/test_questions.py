"""A person asks an agent a question, whose answer has its own thread and can become a point."""

import pytest

from drafthouse_tui.config.flags import Flags
from drafthouse_tui.engine.start.requests import StartReview
from tests.support.agents import APIS, CLIS
from tests.support.reviews import APPROVE, answer, escalate, git, point
from tests.support.screen import both_sizes, debated, new_record, on_screen, running

RESOLVED = answer("R1-01", "RESOLVED") + answer("R1-03", "RESOLVED")


@both_sizes
async def test_an_answer_streams_into_its_own_thread_and_can_become_a_point(spec, agent, size):
    said = "Only in part<<WAIT go>>, as staff vary.\nOUTCOME: QUALIFY"
    async with debated(spec, agent, size, r2=[RESOLVED, said], i2=escalate("R2-01")) as driver:
        await driver.press("v", *["down"] * 4, "A")
        await driver.type("Safe?")
        await driver.sees("Only in part▍")
        for words in ("> Safe?", "> Refunds are handled later."):
            assert words in agent.prompts("r2")[1]
        agent.release("go")
        await driver.sees("Q1 agrees in part")
        assert len(driver.statuses) == 3
        await driver.press("P", "enter")
        await driver.until(lambda: driver.statuses.get("R2-01") == "flagged")
        assert "as staff vary" in agent.prompts("i2")[0]
        assert "## Question Q1, now R2-01" in git(driver.review.folder, "show", "main:summary.md")


async def test_a_question_runs_beside_a_turn_and_an_empty_answer_can_be_asked_again(spec, agent):
    agent.says(
        r1=[point(), "OUTCOME: AGREE", "Yes.\nOUTCOME: AGREE"],
        i1="Working<<WAIT go>>\n" + escalate(),
    )
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.sees("Working")
        await driver.press("A")
        await driver.type("Sure?")
        await driver.sees("gave no answer")
        assert "Working▍" in driver.text()
        assert driver.review.state.failure is None
        await driver.press("A")
        await driver.sees("Q1 agrees")
        agent.release("go")
        await driver.stopped()
        assert driver.statuses == {"R1-01": "flagged"}


@pytest.mark.parametrize("backend", [*APIS, *CLIS])
async def test_every_backend_answers_a_question(seats, server, spec, backend):
    arguments = seats.prepare(backend)
    options = dict(zip(arguments[::2], arguments[1::2], strict=True))
    flags = Flags(
        reviewer=[options["--reviewer"]],
        base_url=options.get("--base-url"),
        source=str(spec.parent),
    )
    server.queue(APPROVE, '{"reason": "It holds.", "outcome": "AGREE"}')
    async with running(StartReview(spec, flags)) as driver:
        await driver.opened()
        await driver.stopped()
        await driver.press("A")
        await driver.type("Sure?")
        await driver.sees("Q1 agrees It holds.", driver.panes.debate)
        assert "raise_point" not in str(server.requests[-1]["body"])
        assert driver.review.state.calls[-1].usage.input_tokens > 0


async def test_the_rules_say_that_they_cannot_answer(spec):
    async with on_screen(new_record(spec, "rules")) as driver:
        await driver.press("A")
        await driver.sees("cannot answer a question")
