"""Carries out one client's tool calls.

A review is held only while it runs, so that the person can rule on it afterwards.
"""

import asyncio
import json
import os
import signal
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from mcp.server.stdio import stdio_server

from drafthouse_tui.agents.base import Request
from drafthouse_tui.agents.client import SEAT, ClientSeat
from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.agents.tools.server import server_of
from drafthouse_tui.agents.tools.toolbox import ToolError, problems_with
from drafthouse_tui.config.files import load_config
from drafthouse_tui.config.flags import Flags
from drafthouse_tui.debate.state import State
from drafthouse_tui.engine.queries import find_point
from drafthouse_tui.engine.session import Session
from drafthouse_tui.engine.start import starting
from drafthouse_tui.engine.start.requests import OpenReview, StartReview
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.interop.mcp import limits
from drafthouse_tui.interop.mcp.tools import INSTRUCTIONS, LONGEST_WAIT_SECONDS, TOOLS
from drafthouse_tui.interop.report import report
from drafthouse_tui.protocol.prompts import documents_text
from drafthouse_tui.protocol.tools import MOVE_TOOLS, Tool
from drafthouse_tui.store.catalog import all_reviews
from drafthouse_tui.store.listing import ReviewRow, review_row
from drafthouse_tui.store.lock import has_writer
from drafthouse_tui.store.source import open_source

Json = dict[str, Any]
_Handler = Callable[[Json], Awaitable[Json | str]]
"""Takes a tool's arguments, which have passed its schema, and returns its result."""

_POLL_SECONDS = 0.1
_MOST_LISTED = 20
_AGENT_ARGUMENTS = ("reviewer", "implementer")
_STATUS_FIELDS = ("id", "running", "outcome", "reason", "notice", "round", "warnings", "usage")
_POINT_FIELDS = ("id", "status", "priority", "title")


@dataclass
class _Run:
    """Holds a review that runs in this process, and the client's seat in it."""

    seat: ClientSeat = field(default_factory=ClientSeat)
    task: asyncio.Task[None] | None = None
    problem: str | None = None
    """What ended the run, if an error did."""

    @property
    def waiting_turn(self) -> Request | None:
        """Return the turn that waits for the client, if there is one."""
        return None if self.seat.finished.is_set() else self.seat.request

    async def run(self, session: Session) -> None:
        """Run the review until it stops, and then let go of it."""
        try:
            await session.run()
        except Exception as error:
            self.problem = Redactor().clean(str(error))
        finally:
            session.close()


class _Snapshot(NamedTuple):
    """Holds a review as it stood when it was read."""

    state: State
    report: Json


class ReviewTools:
    """Holds the handler of each tool in `TOOLS`, and the reviews that the client has started."""

    def __init__(self) -> None:
        self._runs: dict[str, _Run] = {}
        self.handlers: dict[str, _Handler] = {
            "start_review": self._start_review,
            "follow_review": self._follow_review,
            "read_points": self._read_points,
            "read_spec": self._read_spec,
            "resume_review": self._resume_review,
            "list_reviews": self._list_reviews,
        }
        for name in MOVE_TOOLS:
            self.handlers[name] = partial(self._make_move, name)

    @property
    def tools(self) -> Mapping[str, Tool]:
        """Return the descriptions that the client is given, by name."""
        return TOOLS

    async def call(self, name: str, arguments: Json) -> str:
        """Run a tool and return its result as text. Every failure is raised as `ToolError`."""
        if name not in TOOLS:
            raise ToolError(f"There is no tool called {name}.")
        if invalid := problems_with(arguments, TOOLS[name].schema):
            raise ToolError(f"Nothing was done. {invalid}")
        try:
            result = await self.handlers[name](arguments)
        except ToolError:
            raise
        except DraftHouseError as error:
            raise ToolError(Redactor().clean(str(error))) from error
        except Exception as error:
            raise ToolError(Redactor().clean(f"DraftHouse broke: {error!r}")) from error
        return result if isinstance(result, str) else json.dumps(result, indent=1)

    async def close(self) -> None:
        """End every call under way, and let go of every review."""
        tasks = [run.task for run in self._runs.values() if run.task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _start_review(self, arguments: Json) -> Json:
        path = limits.spec_path(arguments["spec"])
        config = load_config()
        seat = arguments.get("seat")
        agents = {role: name for role, name in arguments.items() if role in _AGENT_ARGUMENTS}
        limits.check_agents(agents, seat, config)
        reviewer = agents.get("reviewer")
        flags = Flags(
            reviewer=[reviewer] if reviewer else [],
            implementer=agents.get("implementer"),
            brief=arguments.get("brief"),
        )
        request = StartReview(path, flags)
        adjust = partial(limits.adjusted_setup, seat=seat, rounds=arguments.get("rounds"))

        def start() -> Session:
            planned = starting.plan(request, config, adjust)
            return Session.of(starting.begin(request, planned))

        return await self._launch(start)

    async def _resume_review(self, arguments: Json) -> Json:
        def resume() -> Session:
            request = OpenReview(limits.review_folder(arguments["review"]), Flags())
            return Session.of(starting.prepare(request, load_config()))

        return await self._launch(resume)

    async def _launch(self, open_session: Callable[[], Session]) -> Json:
        """Open a review on another thread, and leave it running in the background."""
        run = _Run()
        SEAT.set(run.seat)
        opening = asyncio.ensure_future(asyncio.to_thread(open_session))
        try:
            session = await asyncio.shield(opening)
        except asyncio.CancelledError:
            # The thread cannot be stopped, and the review that it opens would stay locked.
            opening.add_done_callback(_close_if_opened)
            raise
        run.task = asyncio.create_task(run.run(session))
        self._runs[session.reader.id] = run
        return {"review": session.reader.id, "notes": session.notes}

    async def _follow_review(self, arguments: Json) -> Json:
        folder = limits.review_folder(arguments["review"])
        deadline = time.monotonic() + arguments.get("wait_seconds", LONGEST_WAIT_SECONDS)
        run = self._runs.get(folder.name, _Run())
        while has_writer(folder) and run.waiting_turn is None:
            if time.monotonic() >= deadline:
                break
            await asyncio.sleep(_POLL_SECONDS)
        snapshot = await asyncio.to_thread(_take_snapshot, folder)
        turn = run.waiting_turn
        return {
            **_only(_STATUS_FIELDS, snapshot.report),
            "points": [_only(_POINT_FIELDS, point) for point in snapshot.report["points"]],
            "for_the_person": _commands_for_the_person(snapshot, folder.name),
            "error": run.problem,
            "your_turn": turn.prompt.text if turn else None,
        }

    async def _read_points(self, arguments: Json) -> Json:
        folder = limits.review_folder(arguments["review"])
        snapshot = await asyncio.to_thread(_take_snapshot, folder)
        points = snapshot.report["points"]
        if (name := arguments.get("point")) is not None:
            point_id = find_point(snapshot.state, name).id
            points = [point for point in points if point["id"] == point_id]
        return {"points": points}

    async def _read_spec(self, arguments: Json) -> str:
        return await asyncio.to_thread(_latest_spec, limits.review_folder(arguments["review"]))

    async def _list_reviews(self, _arguments: Json) -> Json:
        reviews = await asyncio.to_thread(_latest_reviews)
        return {"reviews": reviews, "agents": limits.allowed_agents(load_config())}

    async def _make_move(self, name: str, arguments: Json) -> str:
        """Pass a move on to the turn that waits for the client."""
        move = dict(arguments)
        folder = limits.review_folder(move.pop("review"))
        run = self._runs.get(folder.name, _Run())
        turn = run.waiting_turn
        if turn is None or turn.toolbox is None:
            raise InputError("It is not your turn in this review. follow_review says when it is.")
        answer = await turn.toolbox.call(name, move)
        if name != "finish":
            return answer
        run.seat.finished.set()
        return "Your turn has ended. Call follow_review."


async def serve() -> None:
    """Serve on stdin and stdout, until the client goes or a signal arrives.

    Then every call under way is ended, and every review is let go.
    """
    tools = ReviewTools()
    server = server_of(tools, INSTRUCTIONS)
    # The event loop keeps only a weak reference to a task.
    stopping: set[asyncio.Task[None]] = set()

    async def stop() -> None:
        await tools.close()
        # The transport's thread is blocked on stdin, and would keep the process alive.
        os._exit(0)

    def begin_stopping() -> None:
        stopping.add(asyncio.create_task(stop()))

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, begin_stopping)
    try:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())
    finally:
        await tools.close()


def _close_if_opened(opening: asyncio.Future[Session]) -> None:
    if not opening.exception():
        opening.result().close()


def _take_snapshot(folder: Path) -> _Snapshot:
    # Asked first, so that a review that has just ended is not called stopped at an earlier step.
    was_running = has_writer(folder)
    with open_source(folder) as source:
        full_report = report(source, source.steps[-1])
        return _Snapshot(source.state, full_report | {"running": was_running})


def _latest_spec(folder: Path) -> str:
    with open_source(folder) as source:
        document = source.document_at(source.steps[-1])
        if document.is_joined:
            return documents_text(document, source.state.settings.spec_name)
        return document.text


def _latest_reviews() -> list[Json]:
    rows = [review_row(folder) for folder in all_reviews()[:_MOST_LISTED]]
    return [
        {"id": row.folder.name, "spec": row.original, "outcome": row.outcome}
        for row in rows
        if isinstance(row, ReviewRow)
    ]


def _commands_for_the_person(snapshot: _Snapshot, review_id: str) -> list[str]:
    commands = []
    if snapshot.state.needing_person or snapshot.state.to_confirm:
        commands.append(f"drafthouse open {review_id}")
    if snapshot.report["unapplied_changes"]:
        commands.append(f"drafthouse apply {review_id}")
    return commands


def _only(names: tuple[str, ...], fields: Json) -> Json:
    return {name: fields[name] for name in names}
