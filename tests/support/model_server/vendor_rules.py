"""Says what each vendor would refuse in a request, by its SDK's types and its published rules.

Each function yields the vendor's complaints. They apply to DraftHouse's own requests only, since
the CLIs use features that the SDKs do not describe.
"""

import json
import re

from tests.support.model_server.sdk_types import mismatch

SIGNATURE = "c2lnbmVk"
"""What the server signs a model's thinking with, and expects to get back."""
_MOST_CACHE_MARKS = 4


def anthropic_messages(body):
    """Yield what the Messages API would object to."""
    from anthropic.types.message_create_params import MessageCreateParamsStreaming

    yield mismatch(body, MessageCreateParamsStreaming)
    is_older = "-4-5" in body["model"]
    limit = 64_000 if is_older else 128_000
    if body["max_tokens"] > limit:
        yield f"max_tokens: {body['max_tokens']} > {limit}, which is the maximum allowed"
    if is_older and "thinking" in body:
        yield "adaptive thinking is not supported on this model"
    blocks = [block for message in body["messages"] for block in message["content"]]
    marks = [block["cache_control"]["ttl"] for block in blocks if "cache_control" in block]
    if len(marks) > _MOST_CACHE_MARKS or marks != sorted(marks):
        yield "at most 4 blocks may have cache_control, and 1h must come before 5m"
    for block in blocks:
        if block["type"] == "text" and not block["text"].strip():
            yield "text content blocks must contain non-whitespace text"
        if block["type"] == "thinking" and block["signature"] != SIGNATURE:
            yield "Invalid signature in block"
    called = [block["id"] for block in blocks if block["type"] == "tool_use"]
    answered = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
    if called != answered or (called and "tools" not in body):
        yield "each tool_use needs its tool_result, and the tools must be defined"


def openai_responses(body):
    """Yield what the Responses API would object to."""
    from openai.types.responses.response_create_params import ResponseCreateParamsStreaming

    yield mismatch(body, ResponseCreateParamsStreaming)
    if body["model"].startswith("gpt-4") and "reasoning" in body:
        yield "Unsupported parameter: 'reasoning' is not supported with this model."
    items = body["input"]
    for item in items:
        if item.get("type") == "reasoning" and item.get("encrypted_content") != SIGNATURE:
            yield "Item not found. Items are not persisted when `store` is set to false."
    called = [item["call_id"] for item in items if item.get("type") == "function_call"]
    answered = [item["call_id"] for item in items if item.get("type") == "function_call_output"]
    if called != answered:
        yield "No tool output found for function call."
    for tool in body.get("tools", []):
        schema = tool["parameters"]
        if tool["strict"] and set(schema["required"]) != set(schema["properties"]):
            yield "Invalid schema for function: 'required' must have every key in properties."


def chat_completions(body):
    """Yield what a strict server of Chat Completions would object to."""
    from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming

    # A server takes back the fields that it added to the standard.
    text = json.dumps(body)
    standard = json.loads(text, object_hook=_without_additions)
    yield mismatch(standard, CompletionCreateParamsStreaming)
    calls = [call for message in body["messages"] for call in message.get("tool_calls", [])]
    answered = [
        message["tool_call_id"] for message in body["messages"] if message["role"] == "tool"
    ]
    if [call["id"] for call in calls] != answered:
        yield "A message with 'tool_calls' must be followed by a tool message for each."
    for call in calls:
        if not re.fullmatch(r"\{.*\}", call["function"]["arguments"]):
            yield "The arguments of a tool call are not a JSON object."


def _without_additions(fields):
    additions = ("reasoning_content", "reasoning", "reasoning_details", "extra_content")
    return {name: value for name, value in fields.items() if name not in additions}


def gemini_content(body):
    """Yield what Google's `streamGenerateContent` would object to."""
    from google.genai import types
    from pydantic import ValidationError

    config = body.get("generationConfig", {})
    try:
        thinking = types.GenerationConfig.model_validate(config).thinking_config
        contents = [
            types.Content.model_validate_json(json.dumps(each)) for each in body["contents"]
        ]
        for tool in body.get("tools", []):
            types.Tool.model_validate(tool)
    except ValidationError as error:
        yield f"Invalid JSON payload received. {error}"
        return
    if thinking and thinking.thinking_level not in (None, "LOW", "MEDIUM", "HIGH", "XHIGH"):
        yield f"Thinking level {thinking.thinking_level.value} is not supported for this model."
    if "cachedContent" in body and {"systemInstruction", "tools", "toolConfig"} & body.keys():
        yield "CachedContent can not be used with system_instruction, tools or tool_config."
    if "tools" in body and "responseMimeType" in config:
        yield "Function calling with a response mime type: 'application/json' is unsupported"
    parts = [part for content in contents for part in content.parts]
    called = [part.function_call.name for part in parts if part.function_call]
    answered = [part.function_response.name for part in parts if part.function_response]
    if called != answered:
        yield "The number of function responses must equal the number of function calls."
    if any(part.function_call and not part.thought_signature for part in parts):
        yield "Function call is missing a thought_signature."


def ollama_chat(body):
    """Yield what Ollama's own `/api/chat` would object to."""
    if body.get("think", True) not in (True, False, "low", "medium", "high"):
        yield "invalid value for think"
    for message in body["messages"]:
        for call in message.get("tool_calls", []):
            if not isinstance(call["function"]["arguments"], dict):
                yield "cannot unmarshal string into tool_calls.function.arguments"
