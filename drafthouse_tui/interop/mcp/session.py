"""One client's session. A review is held only while it runs, so that the person can rule on it afterwards."""

import asyncio
import json
import os
import signal
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mcp.server.stdio import stdio_server

from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.agents.client import SEAT, ClientSeat
from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.agents.tools.server import server_of
from drafthouse_tui.agents.tools.toolbox import ToolError, problems_with
from drafthouse_tui.config.files import Config, load_config
from drafthouse_tui.config.flags import Flags
from drafthouse_tui.config.manifest import Seat, Setup
from drafthouse_tui.debate.vocabulary import CLIENT_ACTOR, RULES_ACTOR, Role
from drafthouse_tui.engine.actions.person import find_point
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Runner
from drafthouse_tui.engine.start import starting
from drafthouse_tui.engine.start.requests import OpenReview, StartReview
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.interop.mcp.tools import INSTRUCTIONS, LONGEST_WAIT_SECONDS, TOOLS
from drafthouse_tui.interop.report import report
from drafthouse_tui.protocol.moves import ReplyFormat
from drafthouse_tui.protocol.tools import MOVE_TOOLS, Tool
from drafthouse_tui.store.catalog import all_reviews, find_review, is_own
from drafthouse_tui.store.listing import SPEC_SUFFIXES, ReviewRow, review_row
from drafthouse_tui.store.lock import has_writer
from drafthouse_tui.store.record import Record

Json = dict[str, Any]

_CLIENT = AgentSpec(
    backend=CLIENT_ACTOR, label=CLIENT_ACTOR, reply_format=ReplyFormat.TOOLS, idle_timeout=3600
)
_LOOK_SECONDS = 0.1
_MOST_LISTED = 20


@dataclass
class _Run:
    seat: ClientSeat = field(default_factory=ClientSeat)
    task: asyncio.Task[None] | None = None
    problem: str | None = None


class Session:
    def __init__(self) -> None:
        self._runs: dict[str, _Run] = {}

    @property
    def tools(self) -> Mapping[str, Tool]:
        return TOOLS

    async def call(self, name: str, arguments: Json) -> str:
        if name not in TOOLS:
            raise ToolError(f"There is no tool called {name}.")
        if invalid := problems_with(arguments, TOOLS[name].schema):
            raise ToolError(f"Nothing was done. {invalid}")
        try:
            result = await (
                self._move(name, **arguments)
                if name in MOVE_TOOLS
                else getattr(self, name)(**arguments)
            )
        except ToolError:
            raise
        except Exception as error:
            known = isinstance(error, DraftHouseError)
            raise ToolError(
                Redactor().clean(str(error) if known else f"DraftHouse broke: {error!r}")
            ) from error
        return result if isinstance(result, str) else json.dumps(result, indent=1)

    async def close(self) -> None:
        tasks = [run.task for run in self._runs.values() if run.task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def start_review(
        self,
        spec: str,
        seat: str | None = None,
        rounds: int | None = None,
        brief: str | None = None,
        **agents: str,
    ) -> Json:
        path = _spec_path(spec)
        config = load_config()
        if seat in agents:
            raise InputError(f"You cannot both take the {seat}'s seat and name an agent for it.")
        if unknown := [name for name in agents.values() if name not in _allowed(config)]:
            raise InputError(
                f"'{unknown[0]}' is not among the person's configured agents: {', '.join(_allowed(config))}."
            )
        flags = Flags(
            reviewer=list(filter(None, [agents.get("reviewer")])),
            implementer=agents.get("implementer"),
            brief=brief,
        )

        def begin() -> starting.OpenedReview:
            wanted = StartReview(path, flags)
            planned = starting.plan(wanted, config, lambda setup: _seated(setup, seat, rounds))
            return starting.begin(wanted, planned)

        return await self._launch(begin)

    async def resume_review(self, review: str) -> Json:
        return await self._launch(
            lambda: starting.prepare(OpenReview(_folder(review), Flags()), load_config())
        )

    async def _launch(self, prepare: Callable[[], starting.OpenedReview]) -> Json:
        run = _Run()
        SEAT.set(run.seat)
        preparing = asyncio.ensure_future(asyncio.to_thread(prepare))
        try:
            ready = await asyncio.shield(preparing)
        except asyncio.CancelledError:
            preparing.add_done_callback(
                lambda done: None if done.exception() else done.result().record.close()
            )
            raise
        run.task, self._runs[ready.record.folder.name] = (
            asyncio.create_task(_run(ready.record, run)),
            run,
        )
        return {"review": ready.record.folder.name, "notes": ready.notes}

    async def follow_review(self, review: str, wait_seconds: float = LONGEST_WAIT_SECONDS) -> Json:
        folder = _folder(review)
        give_up = time.monotonic() + wait_seconds
        run = self._runs.get(folder.name, _Run())

        def turn() -> Any:
            return None if run.seat.finished.is_set() else run.seat.request

        while has_writer(folder) and turn() is None and time.monotonic() < give_up:  # noqa: ASYNC110
            await asyncio.sleep(_LOOK_SECONDS)
        record, full = await _read(folder)
        result = {
            key: full[key]
            for key in (
                "id",
                "running",
                "outcome",
                "reason",
                "notice",
                "round",
                "warnings",
                "usage",
            )
        }
        result["points"] = [
            {key: point[key] for key in ("id", "status", "priority", "title")}
            for point in full["points"]
        ]
        wants_person = record.state.needing_person or record.state.to_confirm
        commands = [f"drafthouse open {folder.name}"] if wants_person else []
        if full["unapplied_changes"]:
            commands.append(f"drafthouse apply {folder.name}")
        result["for_the_person"] = commands
        request = turn()
        return result | {"error": run.problem, "your_turn": request and request.prompt.text}

    async def read_points(self, review: str, point: str | None = None) -> Json:
        record, full = await _read(_folder(review))
        wanted = None if point is None else find_point(record.state, point).id
        return {"points": [found for found in full["points"] if wanted in (None, found["id"])]}

    async def read_spec(self, review: str) -> str:
        record = await asyncio.to_thread(Record.open, _folder(review), write=False)
        return record.spec_at(record.steps[-1])

    async def list_reviews(self) -> Json:
        rows = await asyncio.to_thread(lambda: list(map(review_row, all_reviews()[:_MOST_LISTED])))
        reviews = [
            {"id": g.folder.name, "spec": g.original, "outcome": g.outcome}
            for g in rows
            if isinstance(g, ReviewRow)
        ]
        return {"reviews": reviews, "agents": _allowed(load_config())}

    async def _move(self, name: str, review: str, **arguments: Any) -> str:
        seat = self._runs.get(_folder(review).name, _Run()).seat
        if seat.request is None or seat.request.toolbox is None or seat.finished.is_set():
            raise InputError("It is not your turn in this review. follow_review says when it is.")
        said = await seat.request.toolbox.call(name, arguments)
        if name != "finish":
            return said
        seat.finished.set()
        return "Your turn has ended. Call follow_review."


def _spec_path(name: str) -> Path:
    # Path.expanduser raises for an unknown user.
    if (
        "\0" in name
        or (path := Path(os.path.expanduser(name))).resolve().suffix.lower() not in SPEC_SUFFIXES
    ):  # noqa: PTH111
        raise InputError(
            f"Only a spec can be reviewed from here: a file that ends in {', '.join(SPEC_SUFFIXES)}."
        )
    return path


def _folder(name: str) -> Path:
    if not is_own(folder := find_review(name)):
        raise InputError("Name a review by its ID. list_reviews gives them.")
    return folder


def _allowed(config: Config) -> list[str]:
    return list(dict.fromkeys([RULES_ACTOR, *config.agents]))


def _seated(setup: Setup, seat: str | None, rounds: int | None) -> Setup:
    if rounds is not None and rounds > setup.rounds:
        raise InputError(f"The person's setting allows {setup.rounds} rounds at most.")
    changes: Json = {} if rounds is None else {"rounds": int(rounds)}
    if seat == Role.IMPLEMENTER:
        changes["implementer"] = _CLIENT
    elif seat == Role.REVIEWER:
        # It reviews alone, and does not also answer itself.
        changes |= Setup(reviewers=(_CLIENT,)).model_dump(
            include={"seats_reason", "pattern", "supervisor"}
        )
        changes |= {
            "reviewers": (_CLIENT,),
            "seats": (Seat(),),
            "implementer": setup.agent_for(Role.IMPLEMENTER),
        }
    return setup.model_copy(update=changes)


async def _read(folder: Path) -> tuple[Record, Json]:
    def read() -> tuple[Record, Json]:
        # Asked first, so that a review that has just ended is not reported at rest as it stood before.
        was_running = has_writer(folder)
        record = Record.open(folder, write=False)
        return record, report(record, record.steps[-1]) | {"running": was_running}

    return await asyncio.to_thread(read)


async def _run(record: Record, run: _Run) -> None:
    review = Review(record)
    try:
        await Runner(review, lambda notice: None).run()
    except Exception as error:
        run.problem = Redactor().clean(str(error))
    finally:
        review.close()


async def serve() -> None:
    """Until the client goes, or a signal says to. Then every call under way is ended, and every review let go."""
    session = Session()
    server = server_of(session, INSTRUCTIONS)

    async def stop_at_signal() -> None:
        await session.close()
        # The transport's thread is blocked on stdin, and would keep the process alive.
        os._exit(0)

    stopping = set[asyncio.Task[None]]()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(
            number, lambda: stopping.add(asyncio.create_task(stop_at_signal()))
        )
    try:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())
    finally:
        await session.close()
