"""The process runtime: it owns a child's life, and knows nothing of what the child says."""

import asyncio
import codecs
import os
import signal
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import cast

_STDERR_KEPT = 2000
_GRACE_SECONDS = 1.0


@dataclass(frozen=True)
class Exited:
    code: int
    """Negative for a signal."""
    stderr_tail: str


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


async def run_process(
    command: Sequence[str], stdin: str, *, directory: str | None, environment: Mapping[str, str]
) -> AsyncGenerator[str | Exited, None]:
    """Stdout as it arrives, and then the exit. However this ends, the child's whole process group ends with it."""
    transport, child = await asyncio.get_running_loop().subprocess_exec(
        _Child, *command, cwd=directory, env=environment, start_new_session=True
    )
    try:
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
    finally:
        await child.end()
