"""The `claude` backend: Claude Code."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from drafthouse_tui.agents.api import http
from drafthouse_tui.agents.api.anthropic import read_usage
from drafthouse_tui.agents.base import (
    Activity,
    AgentFailure,
    End,
    Request,
    Reset,
    StreamEvent,
    Text,
    Thinking,
)
from drafthouse_tui.agents.clis.base import (
    SERVER_NAME,
    AgentCli,
    Json,
    Launch,
    Variables,
    error_within,
)
from drafthouse_tui.agents.process import Exited
from drafthouse_tui.errors import InputError
from drafthouse_tui.models import FailureKind, Usage

_ARGUMENTS = (
    *("--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"),
    *("--include-partial-messages", "--no-session-persistence", "--disable-slash-commands"),
    # No settings, hooks or servers but ours, and no built-in tool: it reads code through our tools.
    *("--restricted", "--strict-mcp-config", "--permission-mode", "dontAsk", "--tools", ""),
)
# Left alone it retries for three minutes, and saves notes about the folder that it ran in.
_VARIABLES = {"CLAUDE_CODE_MAX_RETRIES": "2", "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}


class ClaudeBackend(AgentCli):
    PROGRAM = "claude"
    PACKAGE = "@anthropic-ai/claude-code"
    VENDOR = "Anthropic"
    KEY_VARIABLES = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
    URL_VARIABLE = "ANTHROPIC_BASE_URL"
    HOW_TO_LOG_IN = "To log in, run: claude auth login"

    def own_login(self) -> str | None:
        # Restricted as a turn is, or it would report a key in settings that a turn does not load.
        status = error_within(self.ask("--restricted", "auth", "status").stdout)
        if not isinstance(status, dict):
            raise InputError(
                "'claude auth status' gave an answer that is not understood. Upgrade Claude Code."
            )
        if not status.get("loggedIn"):
            return None
        if (provider := status.get("apiProvider", "firstParty")) != "firstParty":
            return f"your {provider} account"
        by_key = "key" in str(status.get("authMethod")).lower() or status.get("apiKeySource")
        return "the API key that Claude Code keeps" if by_key else "your Claude subscription"

    def key_given(self, variable: str) -> Variables:
        return {variable: os.environ[variable]}

    def launch(self, request: Request, folder: Path | None, tools: Sequence[str] | None) -> Launch:
        arguments = [*_ARGUMENTS]
        prompt = request.prompt
        arguments += ["--system-prompt", prompt.system]
        if tools:
            servers = {"mcpServers": {SERVER_NAME: {"command": tools[0], "args": tools[1:]}}}
            arguments += [
                "--mcp-config",
                json.dumps(servers),
                "--allowedTools",
                f"mcp__{SERVER_NAME}",
            ]
        arguments += [
            f"--{flag}={value}"
            for flag, value in (("model", self.spec.model), ("effort", self.spec.effort))
            if value
        ]
        # Without client_composed, "@path" attaches that file and "/word" runs a command.
        message = {
            "type": "user",
            "client_composed": True,
            "message": {"role": "user", "content": prompt.user},
        }
        return Launch(arguments, json.dumps(message) + "\n", _VARIABLES)

    def reader(self, folder: Path | None) -> "_Reader":
        return _Reader(self)


class _Reader:
    def __init__(self, backend: ClaudeBackend) -> None:
        self._backend = backend
        self._finished_text = ""
        self._text = ""
        self._open = False
        self._was_cut = False
        self._usage = Usage()
        self._result: Json | None = None

    def read(self, event: Json) -> Iterator[StreamEvent]:
        match event.get("type"), event.get("subtype"):
            case "stream_event", _:
                yield from self._read_stream(event["event"])
            case "system", "api_retry":
                if event.get("error_status") in (401, 403):
                    raise self._backend.failure(event["error_status"], event.get("error"))
                yield from self._reset(
                    f"trying again in {event.get('retry_delay_ms', 0) / 1000:.0f} s ({event.get('error')})"
                )
            case "result", _:
                self._result = event
                yield self._final_usage(event)

    def _read_stream(self, event: Json) -> Iterator[StreamEvent]:
        delta = event.get("delta") or {}
        if event["type"] == "message_start":
            if self._open:
                yield from self._reset("the stream was cut, and has started again")
            self._open = self._was_cut = True
            started = read_usage(event["message"].get("usage") or {})
            self._usage += started.model_copy(
                update={"context_tokens": started.input_tokens, "output_tokens": 0}
            )
            yield self._usage
        elif delta.get("type") == "text_delta":
            self._text += delta["text"]
            yield Text(delta["text"])
        elif delta.get("type") == "thinking_delta":
            yield Thinking(delta["thinking"])
        elif (event.get("content_block") or {}).get("type") == "thinking":
            yield Activity("thinking")
        elif reason := delta.get("stop_reason"):
            self._usage += Usage(output_tokens=(event.get("usage") or {}).get("output_tokens") or 0)
            yield self._usage
            # It would ask the model to go on, or try another model: more money, for a reply in pieces.
            if reason in ("max_tokens", "refusal", "model_context_window_exceeded"):
                raise http.stop_failure(reason)
            if self._text:
                self._finished_text += self._text + "\n\n"
                yield Text("\n\n")
            self._text = ""
            self._open = False
            self._was_cut = False

    def _reset(self, reason: str) -> Iterator[StreamEvent]:
        self._text = ""
        self._open = False
        yield Reset(reason)
        yield Text(self._finished_text)

    def _final_usage(self, result: Json) -> Usage:
        usage = read_usage(result.get("usage") or {})
        if not usage.input_tokens:
            return self._usage
        windows = [
            model.get("contextWindow") or 0 for model in (result.get("modelUsage") or {}).values()
        ]
        context = {
            "context_tokens": self._usage.context_tokens,
            "context_window": max(windows, default=0) or None,
        }
        return usage.model_copy(update={"cost_usd": result.get("total_cost_usd"), **context})

    def finish(self, ending: Exited) -> Iterator[StreamEvent]:
        result = self._result
        # A failure also says subtype "success".
        if result and result.get("is_error"):
            said = str(result.get("result") or result.get("errors") or result.get("subtype"))
            status = (
                401
                if result.get("api_error") == "no_credential"
                else result.get("api_error_status")
            )
            if status in (None, 200) and self._was_cut:
                raise AgentFailure(
                    FailureKind.CUT_OFF, f'claude lost the reply: "{said}". Try again.'
                )
            raise self._backend.failure(status, error_within(said))
        if result is None or ending.code != 0:
            raise self._backend.exit_failure(ending)
        if result.get("stop_reason") not in ("end_turn", "stop_sequence"):
            raise http.stop_failure(str(result.get("stop_reason")))
        # After a cut stream it may fetch the last message whole, with no deltas.
        if (last := str(result.get("result") or "")) and last.strip() not in self._finished_text:
            yield from self._reset("the stream was cut, and the reply came whole")
            yield Text(last)
        yield End()
