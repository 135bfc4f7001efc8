"""The `command` backend: any program that reads a prompt on stdin and writes a reply on stdout."""

import shlex
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import Path

from drafthouse_tui.agents.base import (
    Account,
    AgentFailure,
    AgentSpec,
    Backend,
    End,
    Request,
    StreamEvent,
    Text,
)
from drafthouse_tui.agents.process import require_program, run_process
from drafthouse_tui.errors import InputError
from drafthouse_tui.models import FailureKind


class CommandBackend(Backend):
    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        directory = Path(spec.directory or ".")
        if not directory.is_dir():
            raise InputError(
                f"The agent's command ran in {directory}, which is gone. Name the agent again."
            )
        require_program((spec.prefix or spec.command)[0], directory)
        self._program = Path(spec.command[0]).name

    def account(self) -> Account:
        behind = f" behind '{shlex.join(self.spec.prefix)}'" if self.spec.prefix else ""
        return Account(f"the program {self._program}{behind}", "whoever that program bills")

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        turn = request.turn_input.turn
        spec = self.spec
        variables = {"DRAFTHOUSE_ROLE": str(turn.role), "DRAFTHOUSE_ROUND": str(turn.round)}
        output = run_process(
            spec.command,
            request.prompt.text,
            directory=spec.directory,
            variables=variables,
            prefix=spec.prefix,
        )
        async with aclosing(output):
            async for item in output:
                if isinstance(item, str):
                    yield Text(item)
                elif item.code == 0:
                    yield End()
                else:
                    raise AgentFailure(FailureKind.PROCESS, item.describe(self._program))
