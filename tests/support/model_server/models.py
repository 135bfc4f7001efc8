"""Makes a queued reply depend on what was asked for, as a real model's would."""

import json
from dataclasses import replace

# What a compatible server gives out when a request names no limit.
_LIMIT_OF_A_MEAN_SERVER = 512
_NO_LIMIT = 1_000_000


def as_asked(reply, body):
    """Return the reply, without what the request did not ask for or left no room for."""
    if not _shows_thinking(body):
        reply = replace(reply, thought="")
    if reply.needs_tokens > _room(body):
        return replace(reply, text="", calls=(), ending="length")
    if "format" in body or "response_format" in body:
        # These servers enforce a schema token by token, so the model cannot call a tool.
        reply = replace(reply, calls=())
    return reply


def _shows_thinking(body):
    if "contents" in body:
        thinking = body.get("generationConfig", {}).get("thinkingConfig", {})
        return thinking.get("include_thoughts") or thinking.get("includeThoughts")
    if "input" in body:
        return "summary" in body.get("reasoning", {})
    if "system" in body:
        return body.get("thinking", {}).get("display") == "summarized"
    return body.get("think", True)


def _room(body):
    """Return how many tokens the model may give out, thinking included."""
    if "contents" in body:
        return body.get("generationConfig", {}).get("maxOutputTokens", _NO_LIMIT)
    if "input" in body:
        return body.get("max_output_tokens", _NO_LIMIT)
    if options := body.get("options"):
        context_left = options["num_ctx"] - len(json.dumps(body["messages"])) // 4
        return min(context_left, options.get("num_predict", _NO_LIMIT))
    return body.get("max_tokens") or body.get("max_completion_tokens") or _LIMIT_OF_A_MEAN_SERVER
