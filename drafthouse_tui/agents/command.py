"""The `command` backend: any program that reads a prompt on stdin and writes a reply on stdout."""

import os
import shutil
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import Path

from drafthouse_tui.agents.base import AgentFailure, AgentSpec, End, Request, StreamEvent, Text
from drafthouse_tui.agents.process import Exited, run_process
from drafthouse_tui.debate.vocabulary import FailureKind
from drafthouse_tui.errors import InputError


class CommandBackend:
    def __init__(self, spec: AgentSpec) -> None:
        self._spec = spec
        program, directory = spec.command[0], Path(spec.directory or ".")
        if not directory.is_dir():
            raise InputError(f"The agent's command ran in {directory}, which is gone. Name the agent again.")
        if shutil.which(directory / program if "/" in program else program) is None:
            raise InputError(f"The agent's program '{program}' was not found, or is not executable. Check its path.")

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        turn, spec = request.brief.turn, self._spec
        environment = {**os.environ, "DRAFTHOUSE_ROLE": str(turn.role), "DRAFTHOUSE_ROUND": str(turn.round)}
        output = run_process(spec.command, request.prompt.text, directory=spec.directory, environment=environment)
        try:
            async with aclosing(output):
                async for item in output:
                    if isinstance(item, str):
                        yield Text(item)
                    elif item.code == 0:
                        yield End()
                    else:
                        raise AgentFailure(FailureKind.PROCESS, self._explain(item))
        except OSError as error:
            raise AgentFailure(FailureKind.PROCESS, f"{spec.command[0]} could not start: {error.strerror}.") from error

    def _explain(self, ending: Exited) -> str:
        how = f"exited with code {ending.code}" if ending.code > 0 else f"was ended by signal {-ending.code}"
        last_words = "\n".join(ending.stderr_tail.split("\n")[-4:])
        return f"{Path(self._spec.command[0]).name} {how}" + (f": {last_words}" if last_words else ".")
