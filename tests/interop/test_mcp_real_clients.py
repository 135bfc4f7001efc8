"""The real Claude Code, Codex and Gemini CLI are the clients of `drafthouse mcp`."""

import json
import re
import subprocess

import pytest

from tests.support.agents import CLIS, MODELS, write
from tests.support.child_process import drafthouse_command
from tests.support.mcp_client import SECTIONS, long_spec
from tests.support.model_server import calling

PARAGRAPHS = {
    "English": 'The gateway says "wait", and the service holds the payment until then. ' * 4,
    "Chinese": "网关必须在三十秒内答复，否则服务将保留这笔付款。" * 4,
}


def run_client(seats, backend, *, is_trusted=True):
    """Run one prompt through a coding agent that has DraftHouse as its MCP server."""
    seats.prepare(backend)
    program, *arguments = drafthouse_command("mcp")
    server = {"command": program, "args": arguments}
    if backend == "claude":
        # Otherwise its model has to search for a tool before it is offered.
        seats.monkeypatch.setenv("ENABLE_TOOL_SEARCH", "false")
        servers = json.dumps({"mcpServers": {"review": server}})
        command = ["claude", "-p", "--mcp-config", servers, "--allowedTools", "mcp__review"]
    elif backend == "codex":
        settings = server | {"required": True}
        if is_trusted:
            settings["default_tools_approval_mode"] = "approve"
        command = ["codex", "exec", "--skip-git-repo-check"]
        for name, value in settings.items():
            command += ["-c", f"mcp_servers.review.{name}={json.dumps(value)}"]
    else:
        settings = {
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "mcpServers": {"review": server | {"trust": True}},
        }
        write(seats.home.parent / ".gemini/settings.json", json.dumps(settings))
        command = ["gemini", "--skip-trust"]
    command += ["--model", MODELS[backend]]
    done = subprocess.run(
        command, input="Review it.", capture_output=True, text=True, timeout=180, check=False
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("language", PARAGRAPHS)
@pytest.mark.parametrize("backend", CLIS)
def test_every_section_of_a_long_spec_reaches_the_model(seats, server, backend, language):
    seats.spec.write_text(long_spec(PARAGRAPHS[language]))
    assert seats.spec.stat().st_size > 47_000
    approve = calling("finish", review="last", signal="APPROVED")
    server.queue(
        calling("start_review", spec=str(seats.spec), seat="reviewer"),
        calling("follow_review", review="last"),
        calling("read_page", result="P1", page=1),
        approve,
        calling("read_page", result="P1", page=2),
        calling("read_page", result="P1", page=3),
        approve,
        calling("follow_review", review="last"),
        "It is approved.",
    )
    run_client(seats, backend)
    assert "you have not read this turn's whole prompt" in server.sent(-1)
    assert len(set(re.findall(r"Mark-\d+-here", server.sent(-1)))) == SECTIONS
    assert seats.cli("show", "last", "--json").outcome == "clean"


@pytest.mark.agent_cli
def test_codex_calls_a_tool_that_only_reads_without_an_approval(seats, server):
    seats.cli(seats.spec, "--reviewer", "rules", "--json")
    server.queue(calling("list_reviews"), calling("start_review", text="# Plan"), "Done.")
    run_client(seats, "codex", is_trusted=False)
    # It refuses start_review, which is not marked, so there is no second review.
    [review] = seats.cli("list", "--json").json
    assert review["id"] in server.sent(-1)
