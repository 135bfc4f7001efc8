"""Implements `acp`: the person's own command, which DraftHouse has no means to confine."""

import os
import shlex
from pathlib import Path

from drafthouse_tui.agents.acp.base import AcpBackend, Launch, Run, not_proxied
from drafthouse_tui.agents.base import Account, AgentSpec
from drafthouse_tui.agents.imports import import_on_thread
from drafthouse_tui.agents.process import require_program

_NOT_CONFINED = "which is not confined by DraftHouse and may write files or run commands unasked"
# Gemini CLI starts no MCP server in a folder that it does not trust. Ours is empty.
_TRUST_THE_FOLDER = {"GEMINI_CLI_TRUST_WORKSPACE": "true"}


class AcpCommandBackend(AcpBackend):
    """Runs any ACP agent, refuses whatever it asks beyond our tools, and checks how it ends."""

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        self._directory = Path(spec.directory or ".").absolute()
        self._program = Path(spec.command[0]).name
        first_to_run = spec.prefix or spec.command
        require_program(first_to_run[0], self._directory)

    def account(self) -> Account:
        """Name the program. Where it sends the spec, and what else it does, is unknown."""
        behind = f" behind '{shlex.join(self.spec.prefix)}'" if self.spec.prefix else ""
        destination = f"the program {self._program}{behind}, {_NOT_CONFINED}"
        return Account(destination, "whoever that program bills")

    async def converse(self, run: Run) -> None:
        """Open a session with the chosen model and effort, and take one turn in it."""
        await import_on_thread("drafthouse_tui.agents.acp.turn")
        from drafthouse_tui.agents.acp.options import Category
        from drafthouse_tui.agents.acp.session import open_session
        from drafthouse_tui.agents.acp.turn import take_turn

        async with open_session(self._launch(run), run) as session:
            if self.spec.model:
                await session.choose(Category.MODEL, self.spec.model)
            if self.spec.effort:
                await session.choose(Category.EFFORT, self.spec.effort)
            await take_turn(session, run)

    def _launch(self, run: Run) -> Launch:
        spec = self.spec
        if spec.prefix:
            return Launch(self._program, spec.command, spec.directory, not_proxied(), spec.prefix)
        # It starts in an empty folder, so that no project can hand it settings or hooks.
        program, *arguments = spec.command
        if "/" in program:
            program = self._located(program)
        command = [program, *map(self._located, arguments)]
        variables = {**not_proxied(), **_TRUST_THE_FOLDER, "PWD": str(run.folder)}
        return Launch(self._program, command, str(run.folder), variables)

    def _located(self, word: str) -> str:
        """Return the full path of a word that names a file or a path where the review began."""
        path = self._directory / os.path.expanduser(word)  # noqa: PTH111
        # Unlike those of Path, these never raise for a word that is too long to be a name.
        is_file = os.path.isfile(path)  # noqa: PTH113
        is_path = "/" in word and os.path.exists(path)  # noqa: PTH110
        return str(path) if is_file or is_path else word
