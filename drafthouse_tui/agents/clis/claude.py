"""Implements `claude`: Claude Code."""

import json
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from pathlib import Path

from drafthouse_tui.agents import server_errors
from drafthouse_tui.agents.api.anthropic import read_usage, refusal_words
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
from drafthouse_tui.agents.clis.base import AgentCli, Launch, error_within
from drafthouse_tui.agents.clis.routes import claude, claude_providers
from drafthouse_tui.agents.clis.routes.route import Json, Route
from drafthouse_tui.agents.process import Exited
from drafthouse_tui.agents.workspace import SERVER_NAME
from drafthouse_tui.models import FailureKind, Usage

_STREAM_ARGUMENTS = (
    "--print",
    "--verbose",
    "--input-format",
    "stream-json",
    "--output-format",
    "stream-json",
    "--include-partial-messages",
    # Left alone, it asks for the model's thinking to be left out.
    "--thinking-display=summarized",
)
# No servers but ours, and no built-in tool: it reads code through our tools.
_ISOLATION_ARGUMENTS = (
    "--no-session-persistence",
    "--disable-slash-commands",
    "--strict-mcp-config",
    "--permission-mode",
    "dontAsk",
    "--tools",
    "",
)
# There the person's settings are loaded, for their route, but with hooks and plugins turned off.
_BEHIND_PREFIX_ARGUMENTS = ("--safe-mode", "--setting-sources=user")
_NEAREST_EFFORT = {"none": "low", "minimal": "low"}
# Left alone it retries for three minutes, and saves notes about the folder that it ran in.
_VARIABLES = {"CLAUDE_CODE_MAX_RETRIES": "2", "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}
# With these on, its telemetry would take the spec or the code to a host that nobody was told of.
_CONTENT_LOGS = (
    "OTEL_LOG_USER_PROMPTS",
    "OTEL_LOG_ASSISTANT_RESPONSES",
    "OTEL_LOG_TOOL_DETAILS",
    "OTEL_LOG_TOOL_CONTENT",
    "OTEL_LOG_RAW_API_BODIES",
)
# After these it would ask the model to go on, or try another model: more money, for a reply in
# pieces.
_STOPPED_FOR_GOOD = ("max_tokens", "refusal", "model_context_window_exceeded")
_FINISHED = ("end_turn", "stop_sequence")


class ClaudeBackend(AgentCli):
    """Runs Claude Code in its restricted mode, and reads its stream of JSON."""

    PROGRAM = "claude"
    PACKAGE = "@anthropic-ai/claude-code"
    URL_VARIABLE = claude_providers.URL_VARIABLE
    HOW_TO_LOG_IN = claude.HOW_TO_LOG_IN

    def own_route(self) -> Route:
        """Return the route that Claude Code's settings and the environment lead to."""
        return claude.claude_route(self.spec)

    def launch(self, request: Request, folder: Path | None, tools: Sequence[str] | None) -> Launch:
        """Put the system prompt and our tools on the command line, and the rest on stdin.

        The route goes in a file, since it may hold secrets.
        """
        prompt = request.prompt
        variables = self._variables()
        arguments = [*_STREAM_ARGUMENTS, *_ISOLATION_ARGUMENTS, "--system-prompt", prompt.system]
        if folder:
            arguments += ["--restricted", "--settings", str(self._write_settings(folder))]
        else:
            arguments += _BEHIND_PREFIX_ARGUMENTS
        if tools:
            servers = {"mcpServers": {SERVER_NAME: {"command": tools[0], "args": tools[1:]}}}
            arguments += ["--mcp-config", json.dumps(servers)]
            arguments += ["--allowedTools", f"mcp__{SERVER_NAME}"]
        if self.spec.model:
            arguments.append(f"--model={self.spec.model}")
        # Without client_composed, "@path" attaches that file and "/word" runs a command.
        message = {
            "type": "user",
            "client_composed": True,
            "message": {"role": "user", "content": prompt.user},
        }
        return Launch(arguments, json.dumps(message) + "\n", variables)

    def _variables(self) -> dict[str, str]:
        """Return the variables for what a review needs, and for what the agent's config says."""
        variables = _VARIABLES | dict.fromkeys(_CONTENT_LOGS, "0")
        if effort := self.spec.effort:
            # Not --effort, which loses to this variable if the person has it set.
            variables["CLAUDE_CODE_EFFORT_LEVEL"] = _NEAREST_EFFORT.get(effort, effort)
        if self.spec.max_tokens:
            variables["CLAUDE_CODE_MAX_OUTPUT_TOKENS"] = str(self.spec.max_tokens)
        return variables

    def _write_settings(self, folder: Path) -> Path:
        settings = self.route.settings
        variables = settings["env"] | self._variables()
        path = folder / "settings.json"
        path.touch(mode=0o600)
        path.write_text(json.dumps(settings | {"env": variables}), encoding="utf-8")
        return path

    def reader(self, request: Request, folder: Path | None) -> "_Reader":
        """Return a new reader for one run."""
        return _Reader(self)


class _Reader:
    """Turns Claude Code's events into ours.

    A reply is several messages, with tool calls between. A retry starts only the last one again.
    """

    def __init__(self, backend: ClaudeBackend) -> None:
        self._backend = backend
        self._finished_text = ""
        """That of the messages that have ended."""
        self._text = ""
        """That of the message under way."""
        self._in_message = False
        self._last_message_unfinished = False
        """Unlike `_in_message`, this outlasts a retry."""
        self._usage = Usage()
        self._result: Json | None = None

    def read(self, event: Json) -> Iterator[StreamEvent]:
        """Yield what one line of Claude Code's output means."""
        match event.get("type"), event.get("subtype"):
            case "stream_event", _:
                yield from self._read_stream(event["event"])
            case "system", "api_retry":
                # Even a refused login can pass: another copy of it may have renewed the token.
                seconds = event.get("retry_delay_ms", 0) / 1000
                yield from self._reset(f"trying again in {seconds:.0f} s ({event.get('error')})")
            case "result", _:
                self._result = event
                yield self._final_usage(event)

    def _read_stream(self, event: Json) -> Iterator[StreamEvent]:
        """Read an event of Anthropic's API, which Claude Code passes on as it is."""
        delta = event.get("delta") or {}
        block = event.get("content_block") or {}
        if event["type"] == "message_start":
            yield from self._start_message(event)
        elif delta.get("type") == "text_delta":
            self._text += delta["text"]
            yield Text(delta["text"])
        elif delta.get("type") == "thinking_delta":
            yield Thinking(delta["thinking"])
        elif block.get("type") == "thinking":
            yield Activity("thinking")
        elif reason := delta.get("stop_reason"):
            yield from self._end_message(event, reason)

    def _start_message(self, event: Json) -> Iterator[StreamEvent]:
        if self._in_message:
            yield from self._reset("the stream was cut, and has started again")
        self._in_message = True
        self._last_message_unfinished = True
        started = read_usage(event["message"].get("usage") or {})
        # Its output is counted when it ends.
        self._usage += started.model_copy(
            update={"context_tokens": started.input_tokens, "output_tokens": 0}
        )
        yield self._usage

    def _end_message(self, event: Json, reason: str) -> Iterator[StreamEvent]:
        counts = event.get("usage") or {}
        self._usage += Usage(output_tokens=counts.get("output_tokens") or 0)
        yield self._usage
        if reason in _STOPPED_FOR_GOOD:
            details = event["delta"].get("stop_details") or {}
            raise server_errors.stop_failure(reason, refusal_words(details))
        if self._text:
            self._finished_text += self._text + "\n\n"
            yield Text("\n\n")
        self._text = ""
        self._in_message = False
        self._last_message_unfinished = False

    def _reset(self, reason: str) -> Iterator[StreamEvent]:
        """Drop the message under way. A `Reset` voids all text, so earlier ones are repeated."""
        self._text = ""
        self._in_message = False
        yield Reset(reason)
        yield Text(self._finished_text)

    def _final_usage(self, result: Json) -> Usage:
        """Return Claude Code's own count and cost, or the running count if it gives none."""
        usage = read_usage(result.get("usage") or {})
        if not usage.input_tokens:
            return self._usage
        models = result.get("modelUsage") or {}
        windows = [model.get("contextWindow") or 0 for model in models.values()]
        return usage.model_copy(
            update={
                "cost_usd": result.get("total_cost_usd"),
                "context_tokens": self._usage.context_tokens,
                "context_window": max(windows, default=0) or None,
            }
        )

    def finish(self, ending: Exited) -> Iterator[StreamEvent]:
        """Yield the end of a whole reply, or raise `AgentFailure` if there was none."""
        result = self._result
        # A failure also says subtype "success".
        if result and result.get("is_error"):
            raise self._failure_in(result)
        if result is None or ending.code != 0:
            raise self._backend.exit_failure(ending)
        if result.get("stop_reason") not in _FINISHED:
            raise server_errors.stop_failure(str(result.get("stop_reason")))
        # After a cut stream it may fetch the last message whole, with no deltas.
        last_message = str(result.get("result") or "")
        if last_message and last_message.strip() not in self._finished_text:
            yield from self._reset("the stream was cut, and the reply came whole")
            yield Text(last_message)
        yield End()

    def _failure_in(self, result: Json) -> AgentFailure:
        said = str(result.get("result") or result.get("errors") or result.get("subtype"))
        status = result.get("api_error_status")
        if result.get("api_error") == "no_credential":
            status = HTTPStatus.UNAUTHORIZED
        if status in (None, server_errors.IN_STREAM) and self._last_message_unfinished:
            return AgentFailure(FailureKind.CUT_OFF, f'claude lost the reply: "{said}". Try again.')
        return self._backend.failure(status, error_within(said))
