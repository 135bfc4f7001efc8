"""A person asks an agent a question, whose answer has its own thread and can become a point."""

import pytest

from drafthouse_tui.config.flags import Flags
from drafthouse_tui.engine.start.requests import StartReview
from tests.support.agents import APIS, CLIS
from tests.support.reviews import APPROVE, answer, escalate, git, point
from tests.support.screen import (
    both_sizes,
    debated,
    new_record,
    on_screen,
    running,
)

RESOLVED = answer("R1-01", "RESOLVED") + answer("R1-03", "RESOLVED")


@both_sizes
async def test_an_answer_streams_into_its_own_thread_and_can_become_a_point(spec, agent, size):
    said = "Only in part<<WAIT go>>, as staff vary.\nOUTCOME: QUALIFY"
    async with debated(spec, agent, size, r2=[RESOLVED, said], i2=escalate("R2-01")) as s:
        await s.press("v", *["down"] * 4, "A")
        await s.type("Safe?")
        await s.sees("Only in part▍")
        assert all(
            words in agent.prompts("r2")[1] for words in ("> Safe?", "> Refunds are handled later.")
        )
        agent.release("go")
        await s.sees("Q1 agrees in part")
        assert len(s.statuses) == 3
        await s.press("P", "enter")
        await s.until(lambda: s.statuses.get("R2-01") == "flagged")
        assert "as staff vary" in agent.prompts("i2")[0]
        assert "## Question Q1, now R2-01" in git(s.review.folder, "show", "main:summary.md")


async def test_a_question_runs_beside_a_turn_and_an_unclear_answer_can_be_asked_again(spec, agent):
    agent.says(
        r1=[point(), "Perhaps.", "Yes.\nOUTCOME: AGREE"], i1="Working<<WAIT go>>\n" + escalate()
    )
    async with on_screen(new_record(spec, agent.name)) as s:
        await s.sees("Working")
        await s.press("A")
        await s.type("Sure?")
        await s.sees("gave no clear outcome")
        assert ("Working▍" in s.text(), s.review.state.failure) == (True, None)
        await s.press("A")
        await s.sees("Q1 agrees")
        agent.release("go")
        await s.stopped()
        assert s.statuses == {"R1-01": "flagged"}


@pytest.mark.parametrize("backend", [*APIS, *CLIS])
async def test_every_backend_answers_a_question(seats, server, spec, backend):
    flags = iter(seats.prepare(backend))
    named = {
        name.removeprefix("--").replace("-", "_"): value
        for name, value in zip(flags, flags, strict=True)
    }
    server.queue(APPROVE, '{"reason": "It holds.", "outcome": "AGREE"}')
    async with running(
        StartReview(
            spec, Flags(**named | {"reviewer": [named["reviewer"]]}, source=str(spec.parent))
        )
    ) as s:
        await s.opened()
        await s.stopped()
        await s.press("A")
        await s.type("Sure?")
        await s.sees("Q1 agrees It holds.", s.panes.debate)
        assert "raise_point" not in str(server.requests[-1]["body"])
        assert s.review.state.calls[-1].usage.input_tokens > 0


async def test_the_rules_say_that_they_cannot_answer(spec):
    async with on_screen(new_record(spec, "rules")) as s:
        await s.press("A")
        await s.sees("cannot answer a question")
