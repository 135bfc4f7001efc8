"""Holds one session with an ACP agent, from the start of its process to the end of it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import TypeVar, cast

import acp
from acp import schema
from acp.connection import StreamEvent as WireEvent
from pydantic import ValidationError

from drafthouse_tui import __version__
from drafthouse_tui.agents.acp import failures
from drafthouse_tui.agents.acp.base import Launch, Run
from drafthouse_tui.agents.acp.client import Client
from drafthouse_tui.agents.acp.options import Category, option_for, option_in, values_of
from drafthouse_tui.agents.acp.transport import ProcessTransport
from drafthouse_tui.agents.base import Activity, AgentFailure
from drafthouse_tui.agents.process import start_process
from drafthouse_tui.agents.workspace import SERVER_NAME
from drafthouse_tui.errors import InputError
from drafthouse_tui.models import FailureKind
from drafthouse_tui.text import one_line

# In the draft of version 2, the answer to a prompt no longer ends the turn.
_PROTOCOL_VERSION = 1
HANDSHAKE_SECONDS = 120.0
"""The limit on each step of it. A first `npx` has a download to make."""
_CANCEL_SECONDS = 1.0
_LONGEST_STRAY_LINE = 200
_CHECK_THE_COMMAND = "Check that its command starts it in ACP mode, as 'gemini --acp' does."

_FOLDER_MARK = "drafthouse-folder="
# A session needs a folder where the agent runs. Behind a prefix, this makes one and says where.
_IN_A_NEW_FOLDER = f"""\
folder=$(mktemp -d) || exit
trap 'rm -rf "$folder"' EXIT
trap exit HUP TERM
echo "{_FOLDER_MARK}$folder"
"$@"
"""

_Answer = TypeVar("_Answer")


@asynccontextmanager
async def open_session(launch: Launch, run: Run) -> AsyncIterator["Session"]:
    """Start the agent, and open a session that has our tools. Its processes end with the block."""
    run.emit(Activity(f"starting {launch.program}"))
    command = launch.command
    if launch.prefix:
        command = ["sh", "-c", _IN_A_NEW_FOLDER, "sh", *command]
    async with start_process(
        command,
        directory=launch.directory,
        variables={},
        private_variables=launch.variables,
        prefix=launch.prefix,
        on_life=run.request.on_life,
    ) as process:
        transport = ProcessTransport(process)
        folder = await _folder_elsewhere(transport) if launch.prefix else str(run.folder)
        session = Session(launch.program, transport, Client(run))
        try:
            await session.open(folder, run.tools)
            run.emit(Activity("working"))
            yield session
        finally:
            await session.close()
            # A program that is no agent might take what it has read so far for a prompt.
            if session.speaks_acp:
                await process.let_go()


async def _folder_elsewhere(transport: ProcessTransport) -> str:
    """Wait for the shell behind the prefix to name the folder that it has made."""
    with suppress(TimeoutError):
        async with asyncio.timeout(HANDSHAKE_SECONDS):
            while (line := await transport.next_line()) is not None:
                if _FOLDER_MARK in line:
                    return line.partition(_FOLDER_MARK)[2].strip()
    ending = transport.exit.describe("It") if transport.exit else "It gave no answer."
    message = f"The agent's prefix must be able to run sh and mktemp. {ending}"
    raise AgentFailure(FailureKind.PROCESS, message)


class Session:
    """Makes our requests of one agent. Whatever goes wrong raises a failure that says so."""

    def __init__(self, program: str, transport: ProcessTransport, client: Client) -> None:
        self.program = program
        self.client = client
        self.id = ""
        self.speaks_acp = False
        self.usage_of_prompt: object = None
        """The counts that came with the answer to the latest prompt, if any did."""
        self._transport = transport
        self._options: Sequence[object] = ()
        self._connection = acp.connect_to_agent(
            cast(acp.Client, client), transport, observers=[self._keep_usage]
        )

    async def open(self, folder: str, tools: Sequence[str] | None) -> None:
        """Agree on the protocol, and open a session in this folder."""
        about_us = schema.Implementation(name="drafthouse", version=__version__)
        greeting = await self._promptly(
            self._connection.initialize(protocol_version=_PROTOCOL_VERSION, client_info=about_us)
        )
        if greeting.protocol_version != _PROTOCOL_VERSION:
            raise InputError(
                f"{self.program} speaks version {greeting.protocol_version} of the Agent Client "
                f"Protocol, and DraftHouse speaks version {_PROTOCOL_VERSION}. "
                "Use a release of it that does too."
            )
        self.speaks_acp = True
        servers = []
        if tools:
            program, *arguments = tools
            servers.append(
                schema.McpServerStdio(name=SERVER_NAME, command=program, args=arguments, env=[])
            )
        opened = await self._promptly(
            self._connection.new_session(cwd=folder, mcp_servers=[*servers])
        )
        self.id = opened.session_id
        self._options = opened.config_options or ()

    def offers(self, category: Category, value: str) -> bool:
        """Return whether the session's option of this category can take the value."""
        option = option_in(self._options, category)
        return option is not None and value in values_of(option)

    async def choose(self, category: Category, value: str) -> None:
        """Set an option, or raise `InputError`. A turn must not go ahead with another value."""
        option = option_for(self._options, category, value, self.program)
        if option.current_value == value:
            return
        answer = await self._promptly(
            self._connection.set_config_option(config_id=option.id, session_id=self.id, value=value)
        )
        # The efforts on offer depend on the model.
        self._options = answer.config_options
        kept = option_for(self._options, category, value, self.program).current_value
        if kept != value:
            raise InputError(
                f"{self.program} was asked for '{value}', but kept '{kept}'. "
                f"Set the {category.name.lower()} in the program's own flags or settings."
            )

    async def prompt(self, text: str, on_update: Callable[[object], None]) -> None:
        """Send a prompt, and pass on its updates until the agent says that its turn has ended.

        If this is cancelled, or `on_update` raises, the agent is told to stop.
        """
        updates = asyncio.Queue[object]()

        def queue_update(session_id: str, update: object) -> None:
            if session_id == self.id:
                updates.put_nowait(update)

        self.client.on_update = queue_update
        self.usage_of_prompt = None
        block = schema.TextContentBlock(type="text", text=text)
        request = self._connection.prompt(session_id=self.id, prompt=[block])
        answer = asyncio.create_task(self._answer_to(request))
        answer.add_done_callback(lambda _: updates.put_nowait(None))
        try:
            while update := await updates.get():
                on_update(update)
        except BaseException:
            await self._cancel(answer)
            raise
        reason = answer.result().stop_reason
        if reason != "end_turn":
            raise failures.stop_failure(reason, self.program)

    async def close(self) -> None:
        """Stop listening to the agent."""
        await self._connection.close()

    async def _cancel(self, answer: asyncio.Task[schema.PromptResponse]) -> None:
        """Tell the agent to stop, and give it a moment to end what it has started elsewhere."""
        self.client.is_cancelled = True
        with suppress(ConnectionError):
            await self._connection.cancel(session_id=self.id)
        with suppress(AgentFailure, TimeoutError):
            await asyncio.wait_for(answer, _CANCEL_SECONDS)

    async def _promptly(self, request: Awaitable[_Answer]) -> _Answer:
        """Wait for an answer that needs no model. Output that is no answer buys no more time."""
        try:
            return await asyncio.wait_for(self._answer_to(request), HANDSHAKE_SECONDS)
        except TimeoutError:
            cause = f"{self.program} did not answer within {HANDSHAKE_SECONDS:g} s."
            raise AgentFailure(FailureKind.TIMEOUT, self._with_advice(cause)) from None

    async def _answer_to(self, request: Awaitable[_Answer]) -> _Answer:
        try:
            return await request
        except acp.RequestError as error:
            failure = failures.error_failure(error, self.program)
            if not self.speaks_acp and failure.kind is FailureKind.PROCESS:
                cause = f'{self.program} refused to begin: "{error}".'
                failure = AgentFailure(failure.kind, self._with_advice(cause))
            raise failure from None
        except ValidationError as error:
            fault = error.errors()[0]
            field = ".".join(map(str, fault["loc"])) or "answer"
            cause = f"{self.program} gave a wrong or missing {field}, which breaks the protocol."
            raise AgentFailure(FailureKind.PROCESS, self._with_advice(cause)) from None
        except ConnectionError:
            raise self._transport.failure or self._silence_failure() from None

    def _silence_failure(self) -> AgentFailure:
        """Return the failure for an agent from which no more messages will come."""
        if ending := self._transport.exit:
            cause = f"The agent ended before it answered. {ending.describe(self.program)}"
        else:
            cause = f"What {self.program} prints is not the Agent Client Protocol."
        return AgentFailure(FailureKind.PROCESS, self._with_advice(cause))

    def _with_advice(self, cause: str) -> str:
        sentences = [cause]
        if stray := self._transport.last_stray_line:
            sentences.append(f'It last printed "{one_line(stray, _LONGEST_STRAY_LINE)}".')
        if self.speaks_acp:
            sentences.append("Check that it works by itself, then resume.")
        else:
            sentences.append(_CHECK_THE_COMMAND)
        return " ".join(sentences)

    def _keep_usage(self, event: WireEvent) -> None:
        # Agents send this field, but the package's model of the answer no longer has it.
        match event.message:
            case {"result": {"stopReason": _, "usage": usage}}:
                self.usage_of_prompt = usage
