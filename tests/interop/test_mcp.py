"""A real MCP client runs reviews and takes seats, with `drafthouse mcp` as its server process."""

import asyncio
import json
import os
import sys
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters

from drafthouse_tui.store.lock import has_writer
from tests.support.reviews import SPEC, answer, escalate, fix, is_alive, point, wait_for
from tests.support.screen import configure


class Tools:
    """Calls the server's tools. A plain call must succeed, and gives its JSON or its text."""

    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        text = result.content[0].text
        return json.loads(text) if text.startswith("{") else text

    async def refusal(self, tool, **arguments):
        """Return the message of a call that must fail."""
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text


@pytest.fixture
def connect(home, agent):
    """Give a context manager that starts the server, whose config names the scripted agent."""
    command = json.dumps(agent.name.removeprefix("command:"))
    configure(home, f'reviewer = "mine"\n[agents.mine]\nbackend = "command"\ncommand = {command}')

    @asynccontextmanager
    async def connected():
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "drafthouse_tui", "mcp"], env=dict(os.environ)
        )
        async with Client(server) as client:
            yield Tools(client)

    return connected


async def test_a_client_runs_a_review_and_goes_on_after_the_persons_ruling(
    connect, spec, agent, cli
):
    agent.says(r1=point(), i1=escalate(), i2=fix(), r3=answer("R1-01", "RESOLVED"))
    async with connect() as call:
        review = (await call("start_review", spec=str(spec)))["review"]
        standing = await call("follow_review", review=review)
        assert standing["running"] is False
        assert standing["outcome"] == "needs_human"
        assert standing["for_the_person"] == [f"drafthouse open {review}"]
        read = await call("read_points", review=review, point="R1-01")
        assert read["points"][0]["options"][0] == "Refund at once"
        decided = await asyncio.to_thread(cli, "decide", review, "R1-01", "--option", 1)
        assert decided.code == 0
        await call("resume_review", review=review)
        assert (await call("follow_review", review=review))["outcome"] == "clean"
        assert "at most 30 s" in await call("read_spec", review=review)
        assert spec.read_text() == SPEC
        assert await call("list_reviews") == {
            "reviews": [{"id": review, "spec": str(spec), "outcome": "clean"}],
            "agents": ["rules", "mine"],
        }


async def test_a_client_takes_the_implementers_seat_and_is_held_to_the_same_proof(
    connect, spec, agent
):
    agent.says(r1=point(), r2=answer("R1-01", "RESOLVED"))
    async with connect() as call:
        review = (await call("start_review", spec=str(spec), seat="implementer"))["review"]
        assert "Your role: implementer" in (await call("follow_review", review=review))["your_turn"]
        move = {"review": review, "id": "R1-01", "reason": "Bounded.", "evidence": ["§1"]}
        assert "did not change" in await call.refusal("answer_point", verdict="FIXED", **move)
        assert "cannot answer" in await call.refusal("answer_point", verdict="RESOLVED", **move)
        await call(
            "answer_point", verdict="FIXED", edits=[{"find": "5 s", "replace": "9 s"}], **move
        )
        await call("finish", review=review, signal="CONTINUE")
        assert (await call("follow_review", review=review))["outcome"] == "clean"
        assert "not your turn" in await call.refusal("finish", review=review, signal="CONTINUE")
    assert agent.calls == ["r1", "r2"]


async def test_a_client_asks_for_a_fact_with_no_options(connect, spec, agent):
    agent.says(r1=point())
    ask = "How long may a customer wait?"
    async with connect() as call:
        review = (await call("start_review", spec=str(spec), seat="implementer"))["review"]
        await call("follow_review", review=review)
        move = {"review": review, "id": "R1-01", "reason": "It sets the limit.", "ask": ask}
        await call("answer_point", verdict="ESCALATED", **move)
        await call("finish", review=review, signal="CONTINUE")
        assert (await call("follow_review", review=review))["outcome"] == "needs_human"
        [flagged] = (await call("read_points", review=review))["points"]
    assert flagged["asks_for"] == ask
    assert flagged["options"] == []


async def test_a_client_takes_the_reviewers_seat(connect, spec, agent):
    agent.says(i1=fix())
    async with connect() as call:
        review = (await call("start_review", spec=str(spec), seat="reviewer"))["review"]
        await call("follow_review", review=review)
        await call(
            "raise_point",
            review=review,
            title="It hangs",
            location="§1",
            body="For ever.",
            priority="HIGH",
        )
        await call("finish", review=review, signal="CONTINUE")
        standing = await call("follow_review", review=review)
        assert "+The service waits at most 30 s" in standing["your_turn"]
        await call("answer_point", review=review, id="R1-01", verdict="RESOLVED", reason="Yes.")
        await call("finish", review=review, signal="APPROVED")
        assert (await call("follow_review", review=review))["outcome"] == "clean"


async def test_a_client_cannot_rule_apply_spend_more_or_name_a_command_or_a_url(
    connect, spec, home, tmp_path
):
    (tmp_path / ".env").write_text("SECRET=1")
    async with connect() as call:
        tools = {tool.name for tool in (await call.client.list_tools()).tools}
        assert tools - {"raise_point", "answer_point", "finish"} == {
            "start_review",
            "follow_review",
            "resume_review",
            "list_reviews",
            "read_points",
            "read_spec",
            "read_page",
        }
        for arguments, says in (
            ({"reviewer": "command:cat"}, "configured agents"),
            ({"implementer": "anthropic"}, "configured agents"),
            ({"base_url": "http://127.0.0.1:1"}, "Nothing was done"),
            ({"rounds": 9}, "3 rounds at most"),
            ({"spec": ".env"}, "Only a spec"),
            ({"spec": "missing.md"}, "no file called"),
            ({"seat": "reviewer", "reviewer": "mine"}, "cannot both"),
        ):
            assert says in await call.refusal("start_review", **{"spec": str(spec)} | arguments)
        assert "no tool called" in await call.refusal("apply")
        assert "no reviews" in await call.refusal("follow_review", review="last")
    assert not (home / "reviews").exists()


@pytest.mark.parametrize("seat", [{}, {"seat": "reviewer"}])
async def test_a_disconnect_frees_all_that_it_held(connect, spec, agent, home, cli, seat):
    agent.says(r1="<<WAIT never>>")
    async with connect() as call:
        review = (await call("start_review", spec=str(spec), **seat))["review"]
        assert (await call("follow_review", review=review, wait_seconds=1))["running"]
        if not seat:
            await asyncio.to_thread(wait_for, (agent.folder / "pid").exists)
    assert not has_writer(home / "reviews" / review)
    reason = cli("show", review, "--json").json["reason"]
    if seat:
        assert "waits for the coding agent" in reason
        assert "failed" not in reason
        assert "over MCP" in cli("resume", review).err
    else:
        assert "interrupted" in reason
        assert not is_alive((agent.folder / "pid").read_text())
