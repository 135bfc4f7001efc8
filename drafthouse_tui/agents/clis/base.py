"""Holds what the agent CLIs share: a route, a private folder, our tools and JSON lines."""

import asyncio
import json
import re
import shutil
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import AsyncExitStack, aclosing
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Protocol

from drafthouse_tui.agents import server_errors
from drafthouse_tui.agents.base import (
    Account,
    Activity,
    AgentFailure,
    AgentSpec,
    Backend,
    Request,
    StreamEvent,
)
from drafthouse_tui.agents.clis.routes.prefixed import prefixed_route
from drafthouse_tui.agents.clis.routes.route import Json, Route, Variables, located
from drafthouse_tui.agents.keys import require_configured_key
from drafthouse_tui.agents.process import Exited, output_lines, require_program, run_process
from drafthouse_tui.agents.workspace import own_folder, served_tools
from drafthouse_tui.errors import InputError
from drafthouse_tui.models import FailureKind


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

    A subclass sets the constants, and implements `own_route`, `launch` and `reader`.
    """

    PROGRAM: str
    PACKAGE: str
    """The npm package that installs it."""
    URL_VARIABLE: str | None = None
    """The variable that points it at a server other than its vendor's, if it has one."""
    HOW_TO_LOG_IN: str
    SIGNS_OF_LIFE: re.Pattern[str] | None = None
    """The lines of stderr that it is asked for only to show that its server is still sending."""

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        if spec.prefix:
            require_program(spec.prefix[0])
        elif shutil.which(self.PROGRAM) is None:
            raise InputError(
                f"{self.PROGRAM} was not found on the PATH. "
                f"Install it: npm install -g {self.PACKAGE}"
            )
        require_configured_key(spec)

    def own_route(self) -> Route:
        """Return the route that the person's set-up on this machine leads to."""
        raise NotImplementedError

    def launch(self, request: Request, folder: Path | None, tools: Sequence[str] | None) -> Launch:
        """Return how to start the CLI for this request, and write any files that it needs.

        It runs in `folder`/run. `folder` is None behind a prefix. `tools` is the command that
        starts our MCP server.
        """
        raise NotImplementedError

    def reader(self, request: Request, folder: Path | None) -> Reader:
        """Return a new reader for one run. It takes what `launch` was given."""
        raise NotImplementedError

    def account(self) -> Account:
        """Name where the CLI sends the spec, and who pays. This may run the CLI to find out."""
        through = "" if self.spec.prefix else f", through {self.PROGRAM}"
        return Account(self.route.destination + through, self.route.payer.words)

    @cached_property
    def route(self) -> Route:
        """Find the route. This may block, and raises `InputError` if there is no safe one."""
        if self.spec.prefix:
            return prefixed_route(self.spec, self.PROGRAM, self.URL_VARIABLE)
        return self.own_route()

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        """Run the CLI in an empty folder, serve it the request's tools, and yield its reply."""
        route = await asyncio.to_thread(lambda: self.route)
        prefix = self.spec.prefix
        async with AsyncExitStack() as stack:
            folder = stack.enter_context(own_folder(request.workspace))
            tools = await stack.enter_async_context(served_tools(request.toolbox))
            # Behind a prefix the CLI runs somewhere else, and cannot see the folder.
            shared_folder = None if prefix else folder
            launch = self.launch(request, shared_folder, tools)
            reader = self.reader(request, shared_folder)
            # What a review needs of the CLI beats what the person's settings files say.
            private_variables = {**route.variables, **launch.variables}
            output = run_process(
                [self.PROGRAM if prefix else located(self.PROGRAM), *launch.arguments],
                launch.stdin,
                directory=str(folder / "run"),
                variables=launch.variables,
                private_variables=private_variables,
                prefix=prefix,
                on_life=request.on_life,
            )
            items = await stack.enter_async_context(aclosing(output_lines(output)))
            async for item in items:
                if isinstance(item, Exited):
                    events = reader.finish(self._without_signs_of_life(item))
                elif message := _json_object(item):
                    events = reader.read(message)
                else:
                    # Such as a login banner.
                    continue
                yield Activity()
                for event in events:
                    yield event

    def _without_signs_of_life(self, ending: Exited) -> Exited:
        if self.SIGNS_OF_LIFE is None:
            return ending
        return replace(ending, stderr_tail=self.SIGNS_OF_LIFE.sub("", ending.stderr_tail).strip())

    def failure(self, status: int | None, error: object, *, retried: bool = True) -> AgentFailure:
        """Return the failure for an error that the CLI got from its server.

        It is final if the CLI has `retried` by itself.
        """
        payer = self.route.payer
        credentials = f"the login of {self.PROGRAM}" if payer.is_login else payer.words
        failure = server_errors.status_failure(
            status or server_errors.IN_STREAM, error, credentials
        )
        needs_login = failure.kind is FailureKind.AUTH and payer.is_login
        advice = f" {self.HOW_TO_LOG_IN}" if needs_login else ""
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
