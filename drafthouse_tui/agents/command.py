"""Implements `command`: any program that reads a prompt on stdin and replies on stdout."""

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
    """Runs the person's program once for each call."""

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        directory = Path(spec.directory or ".")
        if not directory.is_dir():
            raise InputError(
                f"The agent's command ran in {directory}, which is gone. Name the agent again."
            )
        first_to_run = spec.prefix or spec.command
        require_program(first_to_run[0], directory)
        self._program = Path(spec.command[0]).name

    def account(self) -> Account:
        """Name the program. Where it sends the spec, and at what cost, is unknown."""
        behind = f" behind '{shlex.join(self.spec.prefix)}'" if self.spec.prefix else ""
        return Account(f"the program {self._program}{behind}", "whoever that program bills")

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        """Yield the program's output. The reply counts only if it exits with code 0."""
        turn = request.turn_input.turn
        agent = self.spec
        variables = {"DRAFTHOUSE_ROLE": str(turn.role), "DRAFTHOUSE_ROUND": str(turn.round)}
        output = run_process(
            agent.command,
            request.prompt.text,
            directory=agent.directory,
            variables=variables,
            prefix=agent.prefix,
            on_life=request.on_life,
        )
        async with aclosing(output):
            async for item in output:
                if isinstance(item, str):
                    yield Text(item)
                elif item.code == 0:
                    yield End()
                else:
                    raise AgentFailure(FailureKind.PROCESS, item.describe(self._program))
