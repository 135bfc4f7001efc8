"""The process runtime: it owns a child's life, and knows nothing of what the child says."""

import asyncio
import codecs
import os
import shlex
import shutil
import signal
from collections.abc import AsyncGenerator, AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from drafthouse_tui.agents.base import AgentFailure
from drafthouse_tui.agents.watchdog import watchdog
from drafthouse_tui.errors import InputError
from drafthouse_tui.models import FailureKind

_STDERR_KEPT = 16_000
_GRACE_SECONDS = 1.0


@dataclass(frozen=True)
class Exited:
    code: int
    """Negative for a signal."""
    stderr_tail: str

    @property
    def last_words(self) -> str:
        return "\n".join(self.stderr_tail.split("\n")[-4:])

    def describe(self, program: str) -> str:
        how = (
            f"exited with code {self.code}"
            if self.code > 0
            else f"was ended by signal {-self.code}"
        )
        return f"{program} {how}" + (f": {self.last_words}" if self.last_words else ".")


class _Child(asyncio.SubprocessProtocol):
    def __init__(self) -> None:
        self.stdout: asyncio.Queue[bytes | None] = asyncio.Queue()
        self.stderr = b""
        self.exited = asyncio.Event()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.SubprocessTransport, transport)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 1:
            self.stdout.put_nowait(data)
        else:
            self.stderr = (self.stderr + data)[-_STDERR_KEPT:]

    def process_exited(self) -> None:
        self.exited.set()
        # What it left behind would keep the pipes open. One that left the group is waited for only briefly.
        self.signal_group(signal.SIGKILL)
        asyncio.get_running_loop().call_later(_GRACE_SECONDS, self.stdout.put_nowait, None)

    def connection_lost(self, exc: Exception | None) -> None:
        self.stdout.put_nowait(None)

    def signal_group(self, number: signal.Signals) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.transport.get_pid(), number)

    async def end(self) -> None:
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
    if shutil.which(directory.absolute() / program if "/" in program else program) is None:
        raise InputError(
            f"The agent's program '{program}' was not found, or is not executable. Check its path."
        )


def _behind(
    prefix: Sequence[str], command: Sequence[str], variables: Mapping[str, str | None]
) -> list[str]:
    """A prefix carries no environment, so the variables go on the command line."""
    assignments = [f"{name}={value}" for name, value in variables.items() if value is not None]
    command = ["env", *assignments, *command] if assignments else command
    # Unlike docker and kubectl, ssh joins its arguments and hands them to a shell.
    return (
        [*prefix, shlex.join(command)]
        if any(Path(word).name == "ssh" for word in prefix)
        else [*prefix, *command]
    )


@asynccontextmanager
async def _running(
    command: Sequence[str], directory: str | None, environment: Mapping[str, str]
) -> AsyncIterator[_Child]:
    """A child in a process group of its own, which ends with the block, or with DraftHouse if that is killed."""
    with watchdog() as report_group:
        try:
            _, child = await asyncio.get_running_loop().subprocess_exec(
                _Child,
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
            yield child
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
) -> AsyncGenerator[str | Exited, None]:
    """Stdout as it arrives, and then the exit. However this ends, the child's whole process group ends with it.

    A variable set to None is removed. Private ones are never put on a command line, where others could read them.
    """
    merged = {**os.environ, **variables, **(private_variables or {})}
    environment = {name: value for name, value in merged.items() if value is not None}
    command = _behind(prefix, command, variables) if prefix else command
    async with _running(command, directory, environment) as child:
        transport = child.transport
        pipe = cast(asyncio.WriteTransport, transport.get_pipe_transport(0))
        pipe.write(stdin.encode())
        pipe.write_eof()
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        while (data := await child.stdout.get()) is not None:
            if text := decoder.decode(data):
                yield text
        if text := decoder.decode(b"", final=True):
            yield text
        yield Exited(transport.get_returncode() or 0, child.stderr.decode(errors="replace").strip())
