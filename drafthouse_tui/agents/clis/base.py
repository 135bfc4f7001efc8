"""Holds what the agent CLIs share: a login, a private folder, our tools and JSON lines."""

import asyncio
import json
import os
import shlex
import shutil
import subprocess
from collections.abc import AsyncGenerator, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, aclosing
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from drafthouse_tui.agents.addresses import host_of
from drafthouse_tui.agents.api import http
from drafthouse_tui.agents.base import (
    Account,
    Activity,
    AgentFailure,
    AgentSpec,
    Backend,
    Request,
    StreamEvent,
)
from drafthouse_tui.agents.process import Exited, require_program, run_process
from drafthouse_tui.agents.registry import declaration_of
from drafthouse_tui.agents.workspace import own_folder, served_tools
from drafthouse_tui.errors import InputError
from drafthouse_tui.models import FailureKind

Json = dict[str, Any]
Variables = Mapping[str, str | None]
"""Changes to the environment. None removes a variable."""

_LOGIN_CHECK_SECONDS = 20
_LONGEST_LINE = 64_000_000


@dataclass(frozen=True)
class Login:
    """Says who pays for a CLI's calls, and which keys it must be given or denied for that."""

    payer: str
    variables: Variables = field(default_factory=dict)


@dataclass(frozen=True)
class Launch:
    """Holds the arguments, the input and the environment of one run of a CLI."""

    arguments: Sequence[str]
    stdin: str
    variables: Variables = field(default_factory=dict)


class Reader(Protocol):
    """Turns the events of one run of a CLI into ours.

    Failures come from error events and exit codes, never from what the model wrote.
    """

    def read(self, event: Json) -> Iterator[StreamEvent]:
        """Yield what one line of the CLI's output means."""

    def finish(self, ending: Exited) -> Iterator[StreamEvent]:
        """Yield the end of a whole reply, or raise `AgentFailure` if there was none."""


class AgentCli(Backend):
    """Runs a vendor's coding agent once for each call, with no tools but ours.

    A subclass sets the constants, and implements `own_login`, `launch` and `reader`.
    """

    PROGRAM: str
    PACKAGE: str
    """The npm package that installs it."""
    VENDOR: str
    URL_VARIABLE: str
    """The variable that points it at a server other than its vendor's."""
    HOW_TO_LOG_IN: str

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        self.key_variables = declaration_of(spec.backend).key_variables
        """Those that the CLI would spend from. The first is where a key is handed to it."""
        if spec.prefix:
            require_program(spec.prefix[0])
        elif shutil.which(self.PROGRAM) is None:
            raise InputError(
                f"{self.PROGRAM} was not found on the PATH. "
                f"Install it: npm install -g {self.PACKAGE}"
            )
        http.require_configured_key(spec)

    def own_login(self) -> str | None:
        """Return who pays when the CLI is given no key, or None if it is not logged in."""
        raise NotImplementedError

    def launch(self, request: Request, folder: Path | None, tools: Sequence[str] | None) -> Launch:
        """Return how to start the CLI for this request, and write any files that it needs.

        It runs in `folder`/run. `folder` is None behind a prefix. `tools` is the command that
        starts our MCP server.
        """
        raise NotImplementedError

    def reader(self, folder: Path | None) -> Reader:
        """Return a new reader for one run. `folder` is the one that `launch` was given."""
        raise NotImplementedError

    def destination(self) -> str:
        """Return the vendor's name, or the host of the server that stands in for it."""
        url = os.environ.get(self.URL_VARIABLE)
        return host_of(url) if url else self.VENDOR

    def account(self) -> Account:
        """Name where the CLI sends the spec, and who pays. This may run the CLI to find out."""
        if self.spec.prefix:
            destination = f"{self.PROGRAM} behind '{shlex.join(self.spec.prefix)}'"
        else:
            destination = f"{self.destination()}, through {self.PROGRAM}"
        return Account(destination, self.login.payer)

    @cached_property
    def login(self) -> Login:
        """Work out who pays. This may block, and raises `InputError` if nobody can.

        Left alone, a CLI prefers a key in the environment to its subscription. Here a key pays only
        if the config names it, or if there is no login.
        """
        no_keys: Variables = dict.fromkeys(self.key_variables)
        present = [name for name in self.key_variables if http.read_key(name)]
        if named := self.spec.key_variable:
            only_that_key = {**no_keys, self.key_variables[0]: http.read_key(named)}
            return Login(f"the key in {named}", only_that_key)
        if self.spec.prefix:
            return Login("its login there", no_keys)
        if payer := self.own_login():
            if present:
                payer += f" (not the key in {present[0]})"
            return Login(payer, no_keys)
        if present:
            payer = f"the key in {present[0]}, since {self.PROGRAM} is not logged in"
            return Login(payer, self.key_given(present[0]))
        raise InputError(f"{self.PROGRAM} is not logged in. {self.HOW_TO_LOG_IN}")

    def key_given(self, variable: str) -> Variables:
        """Return the variables that make the CLI use the key in this one."""
        return {self.key_variables[0]: http.read_key(variable)}

    def ask(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        """Put a quick question to the CLI, with no keys, and away from any project's settings."""
        environment = {
            name: value for name, value in os.environ.items() if name not in self.key_variables
        }
        try:
            return subprocess.run(
                [self.PROGRAM, *arguments],
                cwd=os.sep,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=_LOGIN_CHECK_SECONDS,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            command = shlex.join([self.PROGRAM, *arguments])
            raise InputError(
                f"'{command}' gave no answer, so it is not known who would pay. Run it yourself."
            ) from error

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        """Run the CLI in an empty folder, serve it the request's tools, and yield its reply."""
        login = await asyncio.to_thread(lambda: self.login)
        prefix = self.spec.prefix
        async with AsyncExitStack() as stack:
            folder = stack.enter_context(own_folder(request.workspace))
            tools = await stack.enter_async_context(served_tools(request.toolbox))
            # Behind a prefix the CLI runs somewhere else, and cannot see the folder.
            shared_folder = None if prefix else folder
            launch = self.launch(request, shared_folder, tools)
            reader = self.reader(shared_folder)
            output = run_process(
                [self.PROGRAM, *launch.arguments],
                launch.stdin,
                directory=str(folder / "run"),
                variables=launch.variables,
                private_variables=login.variables,
                prefix=prefix,
                on_life=request.on_life,
            )
            items = await stack.enter_async_context(aclosing(_json_lines(output)))
            async for item in items:
                yield Activity()
                events = reader.finish(item) if isinstance(item, Exited) else reader.read(item)
                for event in events:
                    yield event

    def failure(self, status: int | None, error: object, *, retried: bool = True) -> AgentFailure:
        """Return the failure for an error that the CLI got from its server.

        It is final if the CLI has `retried` by itself.
        """
        credentials = f"the login of {self.PROGRAM}"
        failure = http.status_failure(status or http.IN_STREAM, error, credentials)
        advice = f" {self.HOW_TO_LOG_IN}" if failure.kind is FailureKind.AUTH else ""
        return AgentFailure(
            failure.kind,
            f"{failure}{advice}",
            transient=failure.transient and not retried,
            retry_after=failure.retry_after,
        )

    def exit_failure(self, ending: Exited) -> AgentFailure:
        """Return the failure for a run that ended with no result and no error event."""
        if ending.code == 0:
            return AgentFailure(
                FailureKind.CUT_OFF, f"{self.PROGRAM} ended with no result. Try again."
            )
        return AgentFailure(FailureKind.PROCESS, ending.describe(self.PROGRAM))


async def _json_lines(
    output: AsyncGenerator[str | Exited, None],
) -> AsyncGenerator[Json | Exited, None]:
    """Yield each line that is a JSON object, and then the exit. A login banner is skipped."""
    partial: list[str] = []
    size = 0
    async with aclosing(output):
        async for item in output:
            # The exit ends a last line that has no newline.
            text = "\n" if isinstance(item, Exited) else item
            *line_ends, rest = text.split("\n")
            for line_end in line_ends:
                line = "".join([*partial, line_end])
                partial = []
                size = 0
                if event := _json_object(line):
                    yield event
            partial.append(rest)
            size += len(rest)
            if size > _LONGEST_LINE:
                raise AgentFailure(
                    FailureKind.OUTPUT_LIMIT,
                    "The agent printed a line with no end, and was stopped.",
                )
            if isinstance(item, Exited):
                yield item


def _json_object(line: str) -> Json | None:
    try:
        value = json.loads(line)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def error_within(message: str) -> object:
    """Return the JSON object that a CLI has wrapped in a sentence, or else the sentence."""
    try:
        value, _ = json.JSONDecoder().raw_decode(message, message.index("{"))
    except ValueError:
        return message
    return value
