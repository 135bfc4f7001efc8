"""What the agent CLIs share: a folder of our own, the turn's tools, and a stream of JSON lines."""

import asyncio
import json
import os
import shlex
import shutil
import subprocess
from collections.abc import AsyncGenerator, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, aclosing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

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
from drafthouse_tui.errors import InputError
from drafthouse_tui.models import FailureKind

Json = dict[str, Any]
Variables = Mapping[str, str | None]
"""Changes to the environment. None removes a variable."""

SERVER_NAME = "review"
_LOGIN_CHECK_SECONDS = 20
_LONGEST_LINE = 64_000_000


@dataclass(frozen=True)
class Login:
    payer: str
    variables: Variables = field(default_factory=dict)


@dataclass(frozen=True)
class Launch:
    arguments: Sequence[str]
    stdin: str
    variables: Variables = field(default_factory=dict)


class Reader(Protocol):
    """Of one run's events. Failures come from error events and exit codes, never from what the model wrote."""

    def read(self, event: Json) -> Iterator[StreamEvent]: ...

    def finish(self, ending: Exited) -> Iterator[StreamEvent]: ...


class AgentCli(Backend):
    PROGRAM: str
    PACKAGE: str
    VENDOR: str
    KEY_VARIABLES: tuple[str, ...]
    """Those that the CLI would spend from. The first is where a key is handed to it."""
    URL_VARIABLE: str
    HOW_TO_LOG_IN: str

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        if spec.prefix:
            require_program(spec.prefix[0])
        elif shutil.which(self.PROGRAM) is None:
            raise InputError(
                f"{self.PROGRAM} was not found on the PATH. Install it: npm install -g {self.PACKAGE}"
            )
        http.require_configured_key(spec)

    def own_login(self) -> str | None:
        """Who pays when the CLI is given no key, or None if it is not logged in."""
        raise NotImplementedError

    def launch(self, request: Request, folder: Path | None, tools: Sequence[str] | None) -> Launch:
        """`folder` holds `run`, where it runs, and is None behind a prefix. `tools` starts our MCP server."""
        raise NotImplementedError

    def reader(self, folder: Path | None) -> Reader:
        raise NotImplementedError

    def destination(self) -> str:
        url = os.environ.get(self.URL_VARIABLE)
        return http.host_of(url) if url else self.VENDOR

    def account(self) -> Account:
        if self.spec.prefix:
            return Account(
                f"{self.PROGRAM} behind '{shlex.join(self.spec.prefix)}'", self.login.payer
            )
        return Account(f"{self.destination()}, through {self.PROGRAM}", self.login.payer)

    @cached_property
    def login(self) -> Login:
        """A CLI prefers a key in the environment to its subscription. Here the key pays only if asked, or if alone."""
        no_keys: Variables = dict.fromkeys(self.KEY_VARIABLES)
        present = [name for name in self.KEY_VARIABLES if http.read_key(name)]
        if named := self.spec.key_variable:
            return Login(
                f"the key in {named}", {**no_keys, self.KEY_VARIABLES[0]: http.read_key(named)}
            )
        if self.spec.prefix:
            return Login("its login there", no_keys)
        if payer := self.own_login():
            return Login(payer + (f" (not the key in {present[0]})" if present else ""), no_keys)
        if present:
            return Login(
                f"the key in {present[0]}, since {self.PROGRAM} is not logged in",
                self.key_given(present[0]),
            )
        raise InputError(f"{self.PROGRAM} is not logged in. {self.HOW_TO_LOG_IN}")

    def key_given(self, variable: str) -> Variables:
        return {self.KEY_VARIABLES[0]: http.read_key(variable)}

    def ask(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        """A quick question to the CLI, with no keys, and away from any project's settings."""
        environment = {
            name: value for name, value in os.environ.items() if name not in self.KEY_VARIABLES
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
        login = await asyncio.to_thread(lambda: self.login)
        prefix = self.spec.prefix
        async with AsyncExitStack() as stack:
            folder = stack.enter_context(_own_folder(request.workspace))
            tools = None
            if request.toolbox:
                request.toolbox.clear()
                await http.import_quietly("drafthouse_tui.agents.tools.server")
                from drafthouse_tui.agents.tools.server import serve_tools

                tools = await stack.enter_async_context(serve_tools(request.toolbox))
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
            )
            async for item in await stack.enter_async_context(aclosing(_json_lines(output))):
                yield Activity()
                for event in reader.finish(item) if isinstance(item, Exited) else reader.read(item):
                    yield event

    def failure(self, status: int | None, error: object, *, retried: bool = True) -> AgentFailure:
        """Final, if the CLI has done its own retrying."""
        failure = http.status_failure(status or 200, error, f"the login of {self.PROGRAM}")
        advice = f" {self.HOW_TO_LOG_IN}" if failure.kind is FailureKind.AUTH else ""
        return AgentFailure(
            failure.kind,
            f"{failure}{advice}",
            transient=failure.transient and not retried,
            retry_after=failure.retry_after,
        )

    def exit_failure(self, ending: Exited) -> AgentFailure:
        if ending.code == 0:
            return AgentFailure(
                FailureKind.CUT_OFF, f"{self.PROGRAM} ended with no result. Try again."
            )
        return AgentFailure(FailureKind.PROCESS, ending.describe(self.PROGRAM))


@contextmanager
def _own_folder(folder: Path) -> Iterator[Path]:
    """Empty, so that no project can supply settings, hooks or servers. The `.git` ends a search of its parents."""
    shutil.rmtree(folder, ignore_errors=True)
    try:
        folder.mkdir(mode=0o700, parents=True)
        (folder / "run" / ".git").mkdir(parents=True)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


async def _json_lines(
    output: AsyncGenerator[str | Exited, None],
) -> AsyncGenerator[Json | Exited, None]:
    """Lines that are not JSON objects, such as a login banner, are skipped."""
    partial: list[str] = []
    size = 0
    async with aclosing(output):
        async for item in output:
            *ends, rest = ("\n" if isinstance(item, Exited) else item).split("\n")
            for end in ends:
                line = "".join([*partial, end])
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
    """The provider's own error, where a CLI has wrapped its JSON in a sentence."""
    try:
        return json.JSONDecoder().raw_decode(message, message.index("{"))[0]
    except ValueError:
        return message
