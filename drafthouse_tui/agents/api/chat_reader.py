"""Reads a stream of Chat Completions, in the many ways in which servers write one."""

import json
from typing import Any

from drafthouse_tui.agents import server_errors
from drafthouse_tui.agents.api.base import proper_end, tool_call
from drafthouse_tui.agents.base import End, Request, StreamEvent, Text, Thinking
from drafthouse_tui.models import Usage

Json = dict[str, Any]

# Reasoning is no part of the standard, so servers have their own names for it.
_THOUGHT_KEYS = ("reasoning_content", "reasoning")
_SIGNED_THOUGHTS_KEY = "reasoning_details"
REASONING_KEYS = (*_THOUGHT_KEYS, _SIGNED_THOUGHTS_KEY)
_FINISHED = ("stop", "tool_calls", "eos", "eos_token", "end_turn", "stop_sequence")


class ChatReader:
    """Turns a server's chunks into our events, and rebuilds the message for a next request."""

    def __init__(self, request: Request) -> None:
        self.stop_reason: str | None = None
        self._request = request
        self._message: Json = {"role": "assistant", "content": ""}
        self._calls: list[Json] = []
        self._call_at: dict[object, Json] = {}
        """The latest call with each index."""
        self._refusal = ""

    def read(self, chunk: Json) -> list[StreamEvent]:
        """Return what one chunk means."""
        events: list[StreamEvent] = []
        for choice in chunk.get("choices") or []:
            events += self._read_delta(choice.get("delta") or {})
            # A bad ending is never overruled by a later chunk.
            reason = choice.get("finish_reason")
            if reason and self.stop_reason in (None, *_FINISHED):
                self.stop_reason = str(reason).lower()
        if counts := chunk.get("usage"):
            events.append(_usage(counts))
        return events

    def end(self) -> End:
        """Return the end of a whole message, or raise `AgentFailure` if it stopped early."""
        if self._refusal:
            raise server_errors.stop_failure("refusal", self._refusal)
        if self.stop_reason not in _FINISHED:
            raise server_errors.stop_failure(str(self.stop_reason))
        calls = []
        for sent in self._calls:
            function = sent["function"]
            call = tool_call(sent["id"], function["name"], function["arguments"])
            # Servers read the arguments of earlier calls, and refuse any that are broken.
            arguments = call.arguments if isinstance(call.arguments, dict) else {}
            function["arguments"] = json.dumps(arguments, ensure_ascii=False)
            calls.append(call)
        return proper_end(self._request, self._message | {"tool_calls": self._calls}, calls)

    def _read_delta(self, delta: Json) -> list[StreamEvent]:
        events: list[StreamEvent] = []
        if key := next((key for key in _THOUGHT_KEYS if delta.get(key)), None):
            thought = str(delta[key])
            self._message[key] = self._message.get(key, "") + thought
            events.append(Thinking(thought))
        if signed := delta.get(_SIGNED_THOUGHTS_KEY):
            self._message.setdefault(_SIGNED_THOUGHTS_KEY, []).extend(signed)
        for event in _content(delta.get("content")):
            if isinstance(event, Text):
                self._message["content"] += event.text
            events.append(event)
        for piece in delta.get("tool_calls") or []:
            self._add_to_call(piece)
        self._refusal += delta.get("refusal") or ""
        return events

    def _add_to_call(self, piece: Json) -> None:
        """Add a piece of a tool call to the call that it belongs to."""
        call = self._call_at.get(piece.get("index"))
        if call is None or _starts_another(piece, call):
            call_id = piece.get("id") or f"call_{len(self._request.exchanges)}_{len(self._calls)}"
            call = {"id": call_id, "type": "function", "function": {"name": "", "arguments": ""}}
            self._calls.append(call)
            self._call_at[piece.get("index")] = call
        function = piece.get("function") or {}
        arguments = function.get("arguments") or ""
        if not isinstance(arguments, str):
            arguments = json.dumps(arguments)
        call["function"]["name"] = function.get("name") or call["function"]["name"]
        call["function"]["arguments"] += arguments
        # Google puts the signature of the model's thinking here, and wants it back.
        if signature := piece.get("extra_content"):
            call["extra_content"] = signature


def _starts_another(piece: Json, call: Json) -> bool:
    """Return whether a piece is a new call. Some servers give all the same index, or none."""
    if piece.get("id"):
        return bool(piece["id"] != call["id"])
    return piece.get("index") is None and bool((piece.get("function") or {}).get("name"))


def _content(content: object) -> list[Text | Thinking]:
    """Read a delta's content: text, or from Mistral a list of parts that are text or thinking."""
    if not isinstance(content, list):
        return [Text(str(content))] if content else []
    events: list[Text | Thinking] = []
    for part in content:
        if part.get("type") == "thinking":
            events += [Thinking(inner.text) for inner in _content(part.get("thinking"))]
        elif part.get("type") == "text":
            events += _content(part.get("text"))
    return events


def _usage(counts: Json) -> Usage:
    details = counts.get("prompt_tokens_details") or {}
    sent = counts.get("prompt_tokens") or 0
    # Some servers count reasoning, which is billed as output, only in the total.
    received = max(counts.get("completion_tokens") or 0, (counts.get("total_tokens") or 0) - sent)
    cost = counts.get("cost")
    return Usage(
        input_tokens=sent,
        cached_tokens=details.get("cached_tokens") or 0,
        cache_write_tokens=details.get("cache_write_tokens") or 0,
        output_tokens=received,
        cost_usd=cost if isinstance(cost, int | float) else None,
    )
