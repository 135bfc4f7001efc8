"""Runs a child process and makes sure that it ends. It knows nothing of what the child says."""

import asyncio
import codecs
import os
import re
import shlex
import shutil
import signal
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from drafthouse_tui.agents.base import AgentFailure
from drafthouse_tui.agents.watchdog import watchdog
from drafthouse_tui.errors import InputError
from drafthouse_tui.models import FailureKind

_STDIN = 0
_STDOUT = 1
_STDERR_BYTES_KEPT = 16_000
_STDERR_LINES_SHOWN = 4
_GRACE_SECONDS = 1.0
_LONGEST_LINE = 64_000_000
# Set for every agent that we start, and so for any hook which that agent runs.
_AGENT_MARK = "DRAFTHOUSE_STARTED_AGENT"
# A coding agent that starts DraftHouse passes these on. With them, a CLI that we start would take
# itself for a part of that session, and could send it messages.
_OF_A_HOST_SESSION = re.compile(
    r"CLAUDECODE|AI_AGENT|CLAUDE_(PID|EFFORT|ENV_FILE|PROJECT_DIR|PLUGIN_(ROOT|DATA))"
    r"|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT|(SESSION|CHILD|MESSAGING|LAUNCHED_BY|STARTER)_\w+)"
    r"|CODEX_(THREAD|SESSION)_ID|GEMINI_(SESSION_ID|PROJECT_DIR|PLANS_DIR|CWD)"
)


@dataclass(frozen=True)
class Exited:
    """Says how a process ended."""

    code: int
    """Negative for a signal."""
    stderr_tail: str

    @property
    def last_stderr(self) -> str:
        """Return the last few lines of its stderr, which usually say what went wrong."""
        return "\n".join(self.stderr_tail.split("\n")[-_STDERR_LINES_SHOWN:])

    def describe(self, program: str) -> str:
        """Return a sentence on how the program failed, for an error message."""
        if self.code >= 0:
            ending = f"{program} exited with code {self.code}"
        else:
            ending = f"{program} was ended by signal {-self.code}"
        return f"{ending}: {self.last_stderr}" if self.last_stderr else f"{ending}."


class _Child(asyncio.SubprocessProtocol):
    """Collects a running process's output. In `stdout`, None marks the end."""

    def __init__(self, on_life: Callable[[], None]) -> None:
        self._on_life = on_life
        self.stdout: asyncio.Queue[bytes | None] = asyncio.Queue()
        self.stderr = b""
        self.exited = asyncio.Event()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.SubprocessTransport, transport)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._on_life()
        if fd == _STDOUT:
            self.stdout.put_nowait(data)
        else:
            self.stderr = (self.stderr + data)[-_STDERR_BYTES_KEPT:]

    def process_exited(self) -> None:
        self.exited.set()
        # What it left behind would keep the pipes open. A process that has left the group is
        # waited for only briefly.
        self.signal_group(signal.SIGKILL)
        asyncio.get_running_loop().call_later(_GRACE_SECONDS, self.stdout.put_nowait, None)

    def connection_lost(self, exc: Exception | None) -> None:
        self.stdout.put_nowait(None)

    def signal_group(self, number: signal.Signals) -> None:
        """Signal the child and all that it started, if any of them is left."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.transport.get_pid(), number)

    async def end(self) -> None:
        """End the group with TERM and then KILL. If this is cancelled, KILL is sent at once."""
        try:
            for number in (signal.SIGTERM, signal.SIGKILL):
                if not self.exited.is_set():
                    self.signal_group(number)
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self.exited.wait(), _GRACE_SECONDS)
        finally:
            if not self.exited.is_set():
                self.signal_group(signal.SIGKILL)
            self.transport.close()


def require_program(program: str, directory: Path = Path()) -> None:
    """Raise `InputError` unless the program can be run from that directory."""
    # A name with no slash is looked up on the PATH.
    target = directory.absolute() / program if "/" in program else program
    if shutil.which(target) is None:
        raise InputError(
            f"The agent's program '{program}' was not found, or is not executable. Check its path."
        )


def environment_with(changes: Mapping[str, str | None]) -> dict[str, str]:
    """Return our environment with these changes, for a child. None removes a variable.

    It has nothing of the session of a coding agent that started DraftHouse.
    """
    own = {name: os.environ[name] for name in os.environ if not _OF_A_HOST_SESSION.fullmatch(name)}
    merged = {**own, **changes}
    return {name: value for name, value in merged.items() if value is not None}


def is_under_an_agent() -> bool:
    """Tell whether this process was started by an agent that is itself taking part in a review."""
    return _AGENT_MARK in os.environ


def _with_prefix(
    prefix: Sequence[str], command: Sequence[str], variables: Mapping[str, str | None]
) -> list[str]:
    """Put the prefix before the command. It carries no environment, so `env` sets the variables."""
    assignments = [f"{name}={value}" for name, value in variables.items() if value is not None]
    if assignments:
        command = ["env", *assignments, *command]
    # Unlike docker and kubectl, ssh joins its arguments and hands them to a shell.
    if any(Path(word).name == "ssh" for word in prefix):
        return [*prefix, shlex.join(command)]
    return [*prefix, *command]


class Process:
    """Writes to a running child, and reads from it."""

    def __init__(self, child: _Child) -> None:
        self._child = child
        self._stdin = cast(asyncio.WriteTransport, child.transport.get_pipe_transport(_STDIN))

    def write(self, text: str) -> None:
        """Send text to its stdin, unless that is closed. This never waits."""
        if not self._stdin.is_closing():
            self._stdin.write(text.encode())

    def close_input(self) -> None:
        """Close its stdin, once all that was written has been sent."""
        self._stdin.write_eof()

    async def let_go(self) -> None:
        """Close its stdin, and give it a moment to end by itself."""
        self.close_input()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._child.exited.wait(), _GRACE_SECONDS)

    async def output(self) -> AsyncGenerator[str | Exited, None]:
        """Yield its stdout as it arrives, and then its exit."""
        child = self._child
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        while (data := await child.stdout.get()) is not None:
            if text := decoder.decode(data):
                yield text
        if text := decoder.decode(b"", final=True):
            yield text
        stderr_tail = child.stderr.decode(errors="replace").strip()
        yield Exited(child.transport.get_returncode() or 0, stderr_tail)


@asynccontextmanager
async def start_process(
    command: Sequence[str],
    *,
    directory: str | None,
    variables: Mapping[str, str | None],
    private_variables: Mapping[str, str | None] | None = None,
    prefix: Sequence[str] = (),
    on_life: Callable[[], None] = lambda: None,
) -> AsyncIterator[Process]:
    """Start a child in a process group of its own.

    The group ends with the block, or with DraftHouse if that is killed. A variable set to None is
    removed. Private ones are never put on a command line, where others could read them.
    `on_life` is called for any output, that on stderr too.
    """
    environment = environment_with({**variables, **(private_variables or {}), _AGENT_MARK: "1"})
    if prefix:
        command = _with_prefix(prefix, command, variables)
    with watchdog() as report_group:
        try:
            _, child = await asyncio.get_running_loop().subprocess_exec(
                lambda: _Child(on_life),
                *command,
                cwd=directory,
                env=environment,
                start_new_session=True,
                preexec_fn=report_group,
            )
        except OSError as error:
            raise AgentFailure(
                FailureKind.PROCESS, f"{command[0]} could not start: {error.strerror}."
            ) from error
        try:
            yield Process(child)
        finally:
            await child.end()


async def run_process(
    command: Sequence[str],
    stdin: str,
    *,
    directory: str | None,
    variables: Mapping[str, str | None],
    private_variables: Mapping[str, str | None] | None = None,
    prefix: Sequence[str] = (),
    on_life: Callable[[], None] = lambda: None,
) -> AsyncGenerator[str | Exited, None]:
    """Run a command on one input, and yield its stdout as it arrives, and then its exit.

    The other arguments are those of `start_process`. However this ends, the child's whole process
    group ends with it.
    """
    async with start_process(
        command,
        directory=directory,
        variables=variables,
        private_variables=private_variables,
        prefix=prefix,
        on_life=on_life,
    ) as process:
        process.write(stdin)
        process.close_input()
        async with aclosing(process.output()) as output:
            async for item in output:
                yield item


async def output_lines(
    output: AsyncGenerator[str | Exited, None],
) -> AsyncGenerator[str | Exited, None]:
    """Yield each line of a process's output, and then its exit."""
    partial: list[str] = []
    size = 0
    async with aclosing(output):
        async for item in output:
            if isinstance(item, Exited):
                # The exit ends a last line that has no newline.
                yield "".join(partial)
                yield item
                return
            *line_ends, rest = item.split("\n")
            for line_end in line_ends:
                yield "".join([*partial, line_end])
                partial = []
                size = 0
            partial.append(rest)
            size += len(rest)
            if size > _LONGEST_LINE:
                message = "The agent printed a line with no end, and was stopped."
                raise AgentFailure(FailureKind.OUTPUT_LIMIT, message)
