"""A real MCP client runs reviews and takes seats, with `drafthouse mcp` as its server process."""

import asyncio
import json

import pytest

from drafthouse_tui.store.lock import has_writer
from tests.support.designs import write_files
from tests.support.mcp_client import connect, long_spec
from tests.support.reviews import (
    APPROVE,
    SPEC,
    answer,
    escalate,
    fix,
    git,
    is_alive,
    point,
    wait_for,
)


async def test_a_client_runs_a_review_and_goes_on_after_the_persons_ruling(spec, agent, cli):
    agent.says(r1=point(), i1=escalate(), i2=fix(), r3=answer("R1-01", "RESOLVED"))
    async with connect(agent) as call:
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


async def test_a_client_takes_the_implementers_seat_and_is_held_to_the_same_proof(spec, agent):
    agent.says(r1=point(), r2=answer("R1-01", "RESOLVED"))
    async with connect(agent) as call:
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


async def test_a_client_asks_for_a_fact_with_no_options(spec, agent):
    agent.says(r1=point())
    ask = "How long may a customer wait?"
    async with connect(agent) as call:
        review = (await call("start_review", spec=str(spec), seat="implementer"))["review"]
        await call("follow_review", review=review)
        move = {"review": review, "id": "R1-01", "reason": "It sets the limit.", "ask": ask}
        await call("answer_point", verdict="ESCALATED", **move)
        await call("finish", review=review, signal="CONTINUE")
        assert (await call("follow_review", review=review))["outcome"] == "needs_human"
        [flagged] = (await call("read_points", review=review))["points"]
    assert flagged["asks_for"] == ask
    assert flagged["options"] == []


async def test_a_client_takes_the_reviewers_seat(spec, agent):
    agent.says(i1=fix())
    async with connect(agent) as call:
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
    spec, agent, home, tmp_path
):
    (tmp_path / ".env").write_text("SECRET=1")
    async with connect(agent) as call:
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
            ({"budget": 100}, "Nothing was done"),
            ({"text": "# Plan"}, "either 'spec'"),
            ({"seat": "reviewer", "reviewer": "mine"}, "cannot both"),
        ):
            assert says in await call.refusal("start_review", **{"spec": str(spec)} | arguments)
        assert "no tool called" in await call.refusal("apply")
        assert "no reviews" in await call.refusal("follow_review", review="last")
    assert not (home / "reviews").exists()


@pytest.mark.parametrize("seat", [{}, {"seat": "reviewer"}])
async def test_a_disconnect_frees_all_that_it_held(spec, agent, home, cli, seat):
    agent.says(r1="<<WAIT never>>")
    async with connect(agent) as call:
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


async def test_a_design_can_be_sent_as_text_and_the_client_hears_that_no_model_reads_it(agent):
    async with connect(agent) as call:
        started = await call("start_review", text="# 计划\n\nTODO: décider.\n", reviewer="rules")
        assert started["notes"][0].startswith("No model read this spec")
        standing = await call("follow_review", review=started["review"])
        assert standing["points"]
        assert not any("apply" in command for command in standing["for_the_person"])
        assert "# 计划" in await call("read_spec", review=started["review"])
        assert "is empty" in await call.refusal("start_review", text=" ")
        assert "either 'spec'" in await call.refusal("start_review")


async def test_a_folder_is_one_design_and_no_way_to_read_other_files(agent, tmp_path):
    design = write_files(tmp_path / "design", {"a.md": SPEC, "b.md": "# Tasks\n\nBuild it.\n"})
    settings = write_files(tmp_path / "settings", {"hosts.yml": "user: me\n"})
    agent.says(r1=APPROVE)
    async with connect(agent) as call:
        started = await call("start_review", spec=str(design))
        assert not any("No model" in note for note in started["notes"])
        assert (await call("follow_review", review=started["review"]))["outcome"] == "clean"
        assert "Build it." in agent.prompts("r1")[0]
        assert "has no spec" in await call.refusal("start_review", spec=str(settings))
        (design / "api.yaml").write_text("paths: {}\n")
        assert "in no git repository" in await call.refusal("start_review", spec=str(design))
        git(design, "init", "--quiet")
        review = (await call("start_review", spec=str(design)))["review"]
        assert "paths: {}" in await call("read_spec", review=review)


async def test_the_person_names_the_default_reviewer_and_the_budget(spec, agent, seats, server):
    server.queue(APPROVE)
    flags = [*seats.prepare("anthropic"), "--budget", "2"]
    async with connect(agent, *flags) as call:
        review = (await call("start_review", spec=str(spec)))["review"]
        assert (await call("follow_review", review=review))["outcome"] == "clean"
        [settings] = seats.cli("show", review, "--json").events("review_configured")
        assert "configured agents" in await call.refusal(
            "start_review", spec=str(spec), reviewer=flags[1]
        )
        await call("start_review", spec=str(spec), seat="reviewer")
    assert settings["budget_usd"] == 2
    assert len(server.requests) == 1
    assert agent.calls == []


async def test_tools_that_only_read_are_marked_so(agent):
    async with connect(agent) as call:
        tools = (await call.client.list_tools()).tools
    marked = {tool.name for tool in tools if tool.annotations and tool.annotations.read_only_hint}
    assert marked == {"follow_review", "read_points", "read_spec", "read_page", "list_reviews"}


@pytest.mark.parametrize("words", ['It says "wait". ', "网关必须在三十秒内答复。"])
async def test_a_long_prompt_comes_in_pages_which_must_all_be_fetched(spec, agent, words):
    spec.write_text(long_spec(words * 20) + words * 4000)
    async with connect(agent) as call:
        review = (await call("start_review", spec=str(spec), seat="reviewer"))["review"]
        approval = {"review": review, "signal": "APPROVED"}
        standing = await call("follow_review", review=review)
        assert 'read_page with result "P1"' in standing["your_turn"]
        first = await call("read_page", result="P1", page=1)
        assert "pages 2, 3" in await call.refusal("finish", **approval)
        assert (await call("follow_review", review=review))["outcome"] == "incomplete"
        assert "no page 99" in await call.refusal("read_page", result="P1", page=99)
        assert "no result called" in await call.refusal("read_page", result="P9", page=1)
        assert spec.read_text() in await call.whole(first)
        await call("finish", **approval)
        assert (await call("follow_review", review=review))["outcome"] == "clean"
        assert await call.whole(await call("read_spec", review=review)) == spec.read_text()


async def test_a_short_prompt_must_be_fetched_too(spec, agent):
    async with connect(agent) as call:
        review = (await call("start_review", spec=str(spec), seat="reviewer"))["review"]
        async with asyncio.timeout(30):
            refusal = "not your turn"
            while "not your turn" in refusal:
                refusal = await call.refusal("finish", review=review, signal="APPROVED")
    assert "have not read this turn's whole prompt" in refusal


async def test_many_points_stay_whole_json_which_names_pages_for_a_client_that_cuts(spec, agent):
    agent.says(
        r1="".join(point(f"Fault {number}") + "Why. " * 400 + "\n\n" for number in range(20))
    )
    async with connect(agent) as call:
        review = (await call("start_review", spec=str(spec), rounds=0))["review"]
        raised = (await call("follow_review", review=review))["points"]
        read = await call("read_points", review=review)
        assert len(read["points"]) == len(raised) == 20
        assert 'read_page with result "P1"' in next(iter(read.values()))
        first = await call("read_page", result="P1", page=1)
        assert json.loads(await call.whole(first)) == {"points": read["points"]}
