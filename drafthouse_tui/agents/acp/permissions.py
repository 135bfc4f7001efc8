"""Tells a call of one of our own tools from anything else that an agent asks leave to do.

The protocol has no field that says whose tool is meant, and a title may be the model's own words.
So the call must be harmless by its kind, and be named by more than its title.
"""

import re
from collections.abc import Mapping
from typing import Any

from drafthouse_tui.agents.workspace import SERVER_NAME
from drafthouse_tui.protocol.tools import Tool

ToolCall = Mapping[str, Any]
"""All that the agent has said of one call, by the protocol's own keys."""

_HARMLESS_KINDS = (None, "other", "read", "search")
# Such as review_finish, mcp__review__finish or review/finish.
_OUR_NAME = re.compile(rf"(?:mcp[_.]{{1,2}})?{SERVER_NAME}[_./-]{{1,2}}(?P<tool>\w+)")


def is_ours(call: ToolCall, tools: Mapping[str, Tool]) -> bool:
    """Return whether this is a call of one of the tools that we serve."""
    shows_an_effect = any(part.get("type") != "content" for part in call.get("content") or ())
    if call.get("kind") not in _HARMLESS_KINDS or shows_an_effect:
        return False
    if origin := _origin_by_gemini(call):
        return origin.get("server_name") == SERVER_NAME and str(origin.get("tool_name")) in tools
    if call.get("name"):
        return _tool_called(call["name"], tools) is not None
    tool = _tool_called(call.get("title") or "", tools)
    return tool is not None and _are_arguments_of(tool, call.get("rawInput"))


def may_prove_ours(call: ToolCall, tools: Mapping[str, Tool]) -> bool:
    """Return whether the call has our tool's title, and lacks the arguments to bear that out."""
    return is_titled_as_ours(call, tools) and not call.get("rawInput") and not is_ours(call, tools)


def is_titled_as_ours(call: ToolCall, tools: Mapping[str, Tool]) -> bool:
    """Return whether its title names one of our tools. That is enough only for what is shown."""
    title = call.get("title") or ""
    by_gemini = title.removesuffix(f" ({SERVER_NAME} MCP Server)")
    return by_gemini in tools or _tool_called(title, tools) is not None


def _origin_by_gemini(call: ToolCall) -> Mapping[str, object] | None:
    """Return the server and the tool, where Gemini CLI has named them."""
    match call:
        case {"_meta": {"gemini-cli": {"mcp": dict(origin)}}}:
            return origin
    return None


def _tool_called(name: str, tools: Mapping[str, Tool]) -> Tool | None:
    match = _OUR_NAME.fullmatch(name)
    return tools.get(match["tool"]) if match else None


def _are_arguments_of(tool: Tool, arguments: object) -> bool:
    """Return whether these can only be meant for the tool. It will check their values itself."""
    if not isinstance(arguments, dict):
        return False
    if not arguments:
        return not tool.schema.get("required")
    return set(arguments) <= set(tool.schema["properties"])
