"""Turns a reply, and the chunks of its text, into the frames that each vendor streams.

Every format reports 100 tokens in and 7 out. All but Ollama's say that 60 were cached.
"""

import json
import uuid

from tests.support.model_server.vendor_rules import SIGNATURE

# The endings after which a stream has no last frame.
_UNFINISHED = ("cut", "hang")


def _new_id():
    return uuid.uuid4().hex[:12]


def offered_tools(body):
    """Return the names of the tools that a request offers, in any vendor's format."""
    names = []
    for tool in body.get("tools", []):
        functions = tool.get("functionDeclarations") or [tool.get("function", tool)]
        names += [function.get("name", "") for function in functions]
    return names


def _tool_name(name, body, usual_prefix=""):
    """Return a tool's name as this client knows it. Each CLI puts its own prefix before ours."""
    if name.startswith("!"):
        return name[1:]
    matching = (tool for tool in offered_tools(body) if tool == name or tool.endswith(f"_{name}"))
    return next(matching, usual_prefix + name)


def _arguments_text(arguments):
    """Return a call's arguments as JSON. Those under "raw" are sent as they are, even if broken."""
    return arguments.get("raw") or json.dumps(arguments)


def anthropic_messages(chunks, reply, body):
    """Yield the events of Anthropic's Messages API."""
    usage = {
        "input_tokens": 10,
        "cache_creation_input_tokens": 30,
        "cache_read_input_tokens": 60,
        "output_tokens": 1,
    }
    message = {
        "id": f"msg_{_new_id()}",
        "type": "message",
        "role": "assistant",
        "model": "m",
        "content": [],
        "usage": usage,
    }
    yield {"type": "message_start", "message": message}
    # Each is a block, the type of its deltas, the key of a delta's text, and those texts.
    blocks = []
    if reply.thought:
        thinking = {"type": "thinking", "thinking": "", "signature": ""}
        blocks.append((thinking, "thinking_delta", "thinking", [reply.thought]))
    if chunks:
        blocks.append(({"type": "text", "text": ""}, "text_delta", "text", chunks))
    for name, arguments in reply.calls:
        use = {
            "type": "tool_use",
            "id": f"toolu_{_new_id()}",
            "name": _tool_name(name, body),
            "input": {},
        }
        blocks.append((use, "input_json_delta", "partial_json", [_arguments_text(arguments)]))
    for index, (block, kind, key, parts) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        for part in parts:
            delta = {"type": kind, key: part}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        if block["type"] == "thinking":
            delta = {"type": "signature_delta", "signature": SIGNATURE}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        if reply.ending not in ("cut", "hang", "error"):
            yield {"type": "content_block_stop", "index": index}
    if reply.ending == "error":
        yield {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    elif reply.ending not in _UNFINISHED:
        reasons = {"stop": "tool_use" if reply.calls else "end_turn", "length": "max_tokens"}
        reason = reasons.get(reply.ending, "refusal")
        yield {
            "type": "message_delta",
            "delta": {"stop_reason": reason, "stop_details": reply.details},
            "usage": {"output_tokens": 7},
        }
        yield {"type": "message_stop"}


def openai_responses(chunks, reply, body):
    """Yield the events of OpenAI's Responses API, which Codex uses too."""
    usage = {
        "input_tokens": 100,
        "input_tokens_details": {"cached_tokens": 60},
        "output_tokens": 7,
        "total_tokens": 107,
    }
    response = {
        "id": f"resp_{_new_id()}",
        "object": "response",
        "status": "completed",
        "output": [],
        "usage": usage,
    }
    yield {"type": "response.created", "response": response | {"status": "in_progress"}}
    if reply.thought:
        yield from _responses_reasoning(reply.thought)
    message = {"type": "message", "id": f"msg_{_new_id()}", "role": "assistant", "content": []}
    if chunks:
        yield {"type": "response.output_item.added", "item": message}
        for chunk in chunks:
            yield {"type": "response.output_text.delta", "item_id": message["id"], "delta": chunk}
    if chunks and reply.ending == "stop":
        whole = {"type": "output_text", "text": reply.text, "annotations": []}
        yield {
            "type": "response.output_item.done",
            "item": message | {"status": "completed", "content": [whole]},
        }
    for name, arguments in reply.calls:
        yield {"type": "response.output_item.done", "item": _responses_call(name, arguments, body)}
    if reply.ending == "stop":
        yield {"type": "response.completed", "response": response}
    elif reply.ending in ("length", "refusal"):
        reason = "max_output_tokens" if reply.ending == "length" else "content_filter"
        details = {"status": "incomplete", "incomplete_details": {"reason": reason}}
        yield {"type": "response.incomplete", "response": response | details}
    elif reply.ending == "error":
        error = {"code": reply.code or "server_error", "message": reply.details or "Overloaded"}
        details = {"status": "failed", "error": error}
        yield {"type": "response.failed", "response": response | details}


def _responses_reasoning(thought):
    item = {"type": "reasoning", "id": f"rs_{_new_id()}", "summary": []}
    place = {"item_id": item["id"], "summary_index": 0}
    yield {"type": "response.output_item.added", "item": item}
    yield {"type": "response.reasoning_summary_text.delta", "delta": thought, **place}
    whole = {"summary": [{"type": "summary_text", "text": thought}], "encrypted_content": SIGNATURE}
    yield {"type": "response.output_item.done", "item": item | whole}


def _responses_call(name, arguments, body):
    ids = {"id": f"fc_{_new_id()}", "call_id": f"call_{_new_id()}"}
    if '"name": "exec"' not in json.dumps(body):
        function = {"name": _tool_name(name, body), "arguments": _arguments_text(arguments)}
        return {"type": "function_call", **ids, **function}
    # Codex calls every tool from a script.
    tool = _tool_name(name, body, "mcp__review__")
    tool_input = json.dumps(arguments.get("raw", arguments))
    script = f"text(await tools.{tool}({tool_input}))"
    return {"type": "custom_tool_call", **ids, "name": "exec", "input": script}


def _chat_frame(delta, finish_reason=None):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}


def chat_completions(chunks, reply, body):
    """Yield the chunks of the Chat Completions API, which `compat` uses."""
    if reply.thought:
        yield _chat_frame({"reasoning_content": reply.thought})
    for chunk in chunks:
        yield _chat_frame({"content": chunk})
    for index, (name, arguments) in enumerate(reply.calls):
        function = {"name": _tool_name(name, body), "arguments": ""}
        call = {"index": index, "id": f"call_{_new_id()}", "type": "function", "function": function}
        yield _chat_frame({"tool_calls": [call]})
        for character in _arguments_text(arguments):
            part = {"index": index, "function": {"arguments": character}}
            yield _chat_frame({"tool_calls": [part]})
    if reply.ending == "error":
        yield {"error": {"message": "Overloaded"}}
    elif reply.ending not in _UNFINISHED:
        reasons = {"stop": "tool_calls" if reply.calls else "stop", "refusal": "content_filter"}
        yield _chat_frame({}, reasons.get(reply.ending, reply.ending))
        usage = {
            "prompt_tokens": 100,
            "completion_tokens": 7,
            "prompt_tokens_details": {"cached_tokens": 60},
        }
        yield {"choices": [], "usage": usage if reply.counted else None}


def gemini_content(chunks, reply, body):
    """Yield the chunks of Google's `streamGenerateContent`."""
    parts = []
    if reply.thought:
        parts.append({"text": reply.thought, "thought": True})
    parts += [{"text": chunk} for chunk in chunks]
    parts += [
        {
            "functionCall": {"name": _tool_name(name, body), "args": arguments},
            "thoughtSignature": SIGNATURE,
        }
        for name, arguments in reply.calls
    ]
    for part in parts:
        yield {"candidates": [{"content": {"role": "model", "parts": [part]}}]}
    if reply.ending == "error":
        yield {"error": {"code": 503, "message": "Overloaded", "status": "UNAVAILABLE"}}
    elif reply.ending not in _UNFINISHED:
        reason = {"stop": "STOP", "length": "MAX_TOKENS", "refusal": "SAFETY"}[reply.ending]
        counts = {
            "promptTokenCount": 100,
            "cachedContentTokenCount": 60,
            "candidatesTokenCount": 5,
            "thoughtsTokenCount": 2,
        }
        last = {"content": {"role": "model", "parts": [{"text": ""}]}, "finishReason": reason}
        yield {"candidates": [last], "usageMetadata": counts | {"totalTokenCount": 107}}


def ollama_chat(chunks, reply, body):
    """Yield the lines of Ollama's own `/api/chat`."""
    yield {"message": {"thinking": reply.thought}, "done": False}
    for chunk in chunks:
        yield {"message": {"content": chunk}, "done": False}
    for name, arguments in reply.calls:
        call = {"function": {"name": _tool_name(name, body), "arguments": arguments}}
        yield {"message": {"content": "", "tool_calls": [call]}, "done": False}
    if reply.ending == "error":
        yield {"error": "Overloaded"}
    elif reply.ending not in _UNFINISHED:
        yield {
            "message": {"content": ""},
            "done": True,
            "done_reason": reply.ending,
            "prompt_eval_count": 100,
            "eval_count": 7,
        }
