"""Answers what an agent asks of us: our own tools are allowed, and all else is refused."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from acp import RequestError, schema

from drafthouse_tui.agents.acp.base import Run
from drafthouse_tui.agents.acp.permissions import (
    ToolCall,
    is_ours,
    is_titled_as_ours,
    may_prove_ours,
)
from drafthouse_tui.agents.base import Activity
from drafthouse_tui.text import one_line

_LONGEST_TITLE = 100
_METHOD_NOT_FOUND = -32601
ARGUMENTS_SECONDS = 5.0
"""How long to wait for the arguments of a call that has only our tool's title."""


class Client:
    """Is our side of the protocol. The `acp` package calls its methods."""

    def __init__(self, run: Run) -> None:
        self.on_update: Callable[[str, object], None] | None = None
        """Takes each update with its session's ID, while a prompt is under way."""
        self.is_cancelled = False
        self.last_refusal = ""
        """What the agent last asked for in vain."""
        self._emit = run.emit
        self._tools = run.request.tools
        self._calls = defaultdict[str, dict[str, Any]](dict)
        self._call_updated = asyncio.Event()

    async def session_update(self, session_id: str, update: object, **_: object) -> None:
        """Pass an update on, and show the start of any tool call that is not ours."""
        if isinstance(update, schema.ToolCallStart | schema.ToolCallProgress):
            call = self._note(update)
            self._call_updated.set()
            # Our own tools report themselves, in better words.
            reports_itself = is_titled_as_ours(call, self._tools)
            if isinstance(update, schema.ToolCallStart) and not reports_itself:
                self._emit(Activity(f"calling {one_line(update.title, _LONGEST_TITLE)}"))
        if self.on_update:
            self.on_update(session_id, update)

    async def request_permission(
        self, tool_call: schema.ToolCallUpdate, options: list[schema.PermissionOption], **_: object
    ) -> schema.RequestPermissionResponse:
        """Allow one call of our own tools, and refuse any other."""
        call = self._note(tool_call)
        await self._wait_for_arguments(call)
        if is_ours(call, self._tools):
            wanted = "allow_once"
        else:
            wanted = "reject_once"
            self._refuse(call.get("title") or "a tool call")
        # Never an "always", which the agent might save in the person's settings.
        chosen = next((option for option in options if option.kind == wanted), None)
        if chosen is None or self.is_cancelled:
            return schema.RequestPermissionResponse(
                outcome=schema.DeniedOutcome(outcome="cancelled")
            )
        outcome = schema.AllowedOutcome(outcome="selected", option_id=chosen.option_id)
        return schema.RequestPermissionResponse(outcome=outcome)

    async def _wait_for_arguments(self, call: ToolCall) -> None:
        """Give the agent a moment to say more. OpenCode asks before it shows the arguments."""
        with suppress(TimeoutError):
            async with asyncio.timeout(ARGUMENTS_SECONDS):
                while may_prove_ours(call, self._tools):
                    self._call_updated.clear()
                    await self._call_updated.wait()

    async def _refuse_file(self, path: str, **_: object) -> NoReturn:
        self._refuse(f"access to {path}")
        raise RequestError(_METHOD_NOT_FOUND, "DraftHouse gives no access to files.")

    async def _refuse_terminal(self, command: str = "a terminal", **_: object) -> NoReturn:
        self._refuse(command)
        raise RequestError(_METHOD_NOT_FOUND, "DraftHouse runs no commands.")

    # None of these is offered. Left out, some would be answered as if they had worked.
    read_text_file = _refuse_file
    write_text_file = _refuse_file
    create_terminal = _refuse_terminal
    terminal_output = _refuse_terminal
    wait_for_terminal_exit = _refuse_terminal
    kill_terminal = _refuse_terminal
    release_terminal = _refuse_terminal

    def _refuse(self, what: str) -> None:
        self.last_refusal = one_line(what, _LONGEST_TITLE)
        self._emit(Activity(f"refused: {self.last_refusal}"))

    def _note(self, update: schema.ToolCall | schema.ToolCallUpdate) -> dict[str, Any]:
        """Add what an update says of a tool call to what is known, and return all of that."""
        call = self._calls[update.tool_call_id]
        for key, value in update.model_dump(by_alias=True, exclude_none=True).items():
            # A request for permission may leave empty what an earlier update has given.
            if value or key not in call:
                call[key] = value
        return call
