"""Checks that an ACP agent is allowed our own tools, and nothing else that it asks for."""

import json

import pytest

from drafthouse_tui.agents.acp import client
from tests.support.acp_agents import (
    POINT,
    ScriptedAcpAgent,
)
from tests.support.reviews import APPROVE, SPEC


@pytest.fixture
def scripted(tmp_path, seats):
    """Return an ACP agent that has no script yet."""
    return ScriptedAcpAgent(tmp_path, seats)


_OURS = {"title": "review_raise_point", "kind": "other", "rawInput": POINT}
_DIFF = {"type": "diff", "path": "/a", "newText": "x"}


def by_gemini(server):
    return {"_meta": {"gemini-cli": {"mcp": {"server_name": server, "tool_name": "finish"}}}}


def test_only_our_own_tools_are_allowed_and_only_once(scripted, monkeypatch):
    monkeypatch.setattr(client, "ARGUMENTS_SECONDS", 0.01)
    ours = [
        _OURS,
        {"title": "Raising a point", "name": "mcp__review__raise_point"},
        {"title": "finish (review MCP Server)", **by_gemini("review")},
    ]
    others = [
        {"title": "Write design.md", "kind": "edit"},
        {"title": "Read .env", "kind": "read"},
        {"title": "review_raise_point"},
        {"title": "review_raise_point", "rawInput": {}},
        _OURS | {"kind": "execute"},
        _OURS | {"name": "bash"},
        _OURS | {"rawInput": {**POINT, "command": "touch x"}},
        _OURS | {"content": [_DIFF]},
        _OURS | {"title": "review_raise_point; touch x"},
        _OURS | by_gemini("other"),
        {"title": "x", "name": "mcp__review__write_file"},
        {"title": "x", "name": "mcp__code_review__finish"},
    ]
    calls = [{"toolCallId": str(number), **call} for number, call in enumerate(ours + others)]
    steps = [["permission", call] for call in calls]
    announced = {"toolCallId": "call-1", "title": "touch x", "kind": "execute"}
    steps += [["update", "tool_call", announced], ["permission", {"name": "review_finish"}]]
    steps.append(["permission", calls[len(ours)], ["allow_once", "reject_always"]])
    result = scripted.review([*steps, APPROVE])
    chosen = [answer["result"]["outcome"].get("optionId") for answer in scripted.heard()]
    assert chosen == ["id-allow_once"] * 3 + ["id-reject_once"] * (len(others) + 1) + [None]
    assert "refused: Write design.md" in result.err


def test_no_file_and_no_terminal_is_offered_or_given(scripted, spec, tmp_path):
    terminal = {"terminalId": "t"}
    requests = {
        "fs/write_text_file": {"path": str(spec), "content": "gone"},
        "fs/read_text_file": {"path": str(spec)},
        "terminal/create": {"command": "sh", "args": ["-c", f"echo > {tmp_path}/ran"]},
        **{f"terminal/{verb}": terminal for verb in ("output", "wait_for_exit", "kill", "release")},
        "_vendor/anything": {},
    }
    result = scripted.review([*(["ask", *request] for request in requests.items()), APPROVE])
    assert result.outcome == "clean"
    assert [answer["error"]["code"] for answer in scripted.heard()] == [-32601] * len(requests)
    assert "true" not in json.dumps(scripted.heard("initialize")[0].get("clientCapabilities"))
    assert spec.read_text() == SPEC
    assert not (tmp_path / "ran").exists()
