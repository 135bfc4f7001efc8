"""Checks the ways in which real servers depart from Chat Completions and from Ollama's API."""

import json

import pytest

from tests.support.agents import failure, write
from tests.support.model_server import Reply
from tests.support.reviews import APPROVE, point


def chunk(finish_reason=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}


def titles(result):
    return [each["title"] for each in result.json["points"]]


def test_content_in_parts_is_read_and_its_thinking_is_not(seats):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": point("Draft")}]}
    frames = (
        chunk(content=[thinking]),
        chunk(content=[{"type": "text", "text": point("Real")}]),
        chunk("stop", content=""),
    )
    assert titles(seats.review("compat", Reply(frames=frames), flags=["--rounds", 0])) == ["Real"]


@pytest.mark.parametrize("reason", ["eos", "eos_token", "end_turn", "STOP"])
def test_other_words_for_a_finished_reply(seats, reason):
    assert seats.review("compat", Reply(APPROVE, reason)).outcome == "clean"


@pytest.mark.parametrize(
    ("reason", "kind"), [("model_length", "context_too_long"), ("error", "cut_off")]
)
def test_other_words_for_an_unfinished_one_outlast_a_later_stop(seats, reason, kind):
    frames = (chunk(reason, content=APPROVE), chunk("stop"))
    assert failure(seats.review("compat", Reply(frames=frames))) == kind


def test_a_servers_own_cost_and_cache_writes_are_counted(seats):
    usage = {
        "prompt_tokens": 100,
        "completion_tokens": 7,
        "total_tokens": 157,
        "prompt_tokens_details": {"cache_write_tokens": 80},
        "cost": 0.25,
    }
    frames = (chunk("stop", content=APPROVE), {"choices": [], "usage": usage})
    counted = seats.review("compat", Reply(frames=frames)).events("call_ended")[0]["usage"]
    assert counted["cost_usd"] == 0.25
    assert counted["cache_write_tokens"] == 80
    assert counted["output_tokens"] == 57


@pytest.mark.parametrize("ids", [("a", "b"), (None, None)])
def test_tool_calls_that_come_whole_with_no_index_and_end_in_stop(seats, server, tmp_path, ids):
    frames = []
    for call_id, name in zip(ids, ("one.py", "two.py"), strict=True):
        write(tmp_path / "code" / name, f"the text of {name}")
        function = {"name": "read_source", "arguments": json.dumps({"path": name})}
        call = {"id": call_id, "function": function, "extra_content": {"signed": name}}
        frames.append(chunk(tool_calls=[call]))
    reply = Reply(frames=(*frames, chunk("stop")))
    result = seats.review("compat", reply, APPROVE, flags=["--source", tmp_path / "code"])
    assert result.outcome == "clean"
    for words in ("the text of one.py", "the text of two.py", '{"signed": "two.py"}'):
        assert words in server.sent(1)


@pytest.mark.parametrize("is_whole", [True, False])
def test_ollamas_last_line_needs_no_newline_but_must_be_whole(seats, is_whole):
    last = json.dumps({"done": True, "done_reason": "stop", "eval_count": 7}).encode()
    frames = ({"message": {"content": APPROVE}}, last if is_whole else last[:-1])
    result = seats.review("ollama", Reply(frames=frames))
    assert result.outcome == ("clean" if is_whole else "incomplete")
    assert is_whole or failure(result) == "cut_off"


def test_a_busy_ollama_is_not_taken_for_a_server_that_may_cut_the_prompt(seats, server):
    server.busy_answers = 1
    assert seats.review("ollama", APPROVE).outcome == "clean"
    assert [request["path"] for request in server.requests] == ["/api/chat"]


def test_a_gateways_comments_do_not_break_gemini(seats):
    last = {"content": {"parts": [{"text": APPROVE}]}, "finishReason": "STOP"}
    frames = (b": keep-alive\r\n\r\n", {"candidates": [last]})
    assert seats.review("gemini", Reply(frames=frames)).outcome == "clean"


def test_a_server_that_takes_no_schema_is_told_the_way_out(seats, server):
    server.refusals["json_schema"] = Reply("response_format is not supported", status=400)
    assert "--reply-format markdown" in seats.review("compat", APPROVE).json["reason"]
