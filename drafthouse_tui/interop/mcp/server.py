"""Carries out one client's tool calls."""

import asyncio
import json
import os
import signal
import time
from collections.abc import Awaitable, Callable, Collection, Mapping
from functools import partial
from pathlib import Path

from mcp.server.stdio import stdio_server

from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.agents.tools.server import server_of
from drafthouse_tui.agents.tools.sizes import fits_one_result
from drafthouse_tui.agents.tools.toolbox import ToolError, problems_with
from drafthouse_tui.config.files import load_config
from drafthouse_tui.config.flags import Flags
from drafthouse_tui.debate.outcome import model_notice
from drafthouse_tui.engine.queries import find_point
from drafthouse_tui.engine.session import Session
from drafthouse_tui.engine.start import starting
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.interop.mcp import limits
from drafthouse_tui.interop.mcp.pages import PagedResult, PagedResults
from drafthouse_tui.interop.mcp.runs import ClientTurn, Run, awaits_resume
from drafthouse_tui.interop.mcp.snapshots import (
    Json,
    latest_reviews,
    latest_spec,
    status_of,
    take_snapshot,
)
from drafthouse_tui.interop.mcp.tools import (
    INSTRUCTIONS,
    LONGEST_WAIT_SECONDS,
    READING_TOOLS,
    TOOLS,
)
from drafthouse_tui.interop.standing_budget import with_budget_in_config
from drafthouse_tui.protocol.tools import FINISH, MOVE_TOOLS, Tool
from drafthouse_tui.text import well_formed

_Handler = Callable[[Json], Awaitable[Json | str]]
"""Takes a tool's arguments, which have passed its schema, and returns its result."""

_POLL_SECONDS = 0.1
_AGENT_ARGUMENTS = ("reviewer", "implementer")
_HOW_TO_GET_A_MODEL = (
    "Tell the person so. They can set 'reviewer' in DraftHouse's config, "
    "or start this server with --reviewer."
)
_OUTSIDE_THE_PROJECT = (
    "This design is outside the project, so the project's code and .drafthouse.toml are not used. "
    "They are used for a design that is given as 'text'."
)
_HOW_TO_GO_ON = "The person has acted, and nothing runs the review. Call resume_review to go on."


class ReviewTools:
    """Holds the handler of each tool in `TOOLS`, and the reviews that the client has named."""

    def __init__(self, terms: limits.Terms) -> None:
        self._terms = terms
        self._runs: dict[str, Run] = {}
        self._paged = PagedResults()
        self.handlers: dict[str, _Handler] = {
            "start_review": self._start_review,
            "follow_review": self._follow_review,
            "read_points": self._read_points,
            "read_spec": self._read_spec,
            "read_page": self._read_page,
            "resume_review": self._resume_review,
            "list_reviews": self._list_reviews,
        }
        for name in MOVE_TOOLS:
            self.handlers[name] = partial(self._make_move, name)

    @property
    def tools(self) -> Mapping[str, Tool]:
        """Return the descriptions that the client is given, by name."""
        return TOOLS

    @property
    def reading_tools(self) -> Collection[str]:
        """Return the names of the tools that change nothing."""
        return READING_TOOLS

    async def call(self, name: str, arguments: Json) -> str:
        """Run a tool, and return its result or else its first page. A failure is a `ToolError`."""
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
        return self._fitted(result)

    def _fitted(self, result: Json | str) -> str:
        """Return a result as it is sent, so that a client which cuts it can get the rest."""
        text = _as_text(result)
        if fits_one_result(text):
            return text
        pages = self._paged.add(text)
        if isinstance(result, str):
            return pages.fetch(1)
        # Programs parse this, so it stays whole. Every client that cuts a result keeps its start.
        return _as_text({"if_cut": pages.directions(), **result})

    async def close(self) -> None:
        """End every call under way, and let go of every review."""
        await asyncio.gather(*(run.close() for run in self._runs.values()))

    def _run_of(self, folder: Path) -> Run:
        return self._runs.setdefault(folder.name, Run(folder))

    async def _start_review(self, arguments: Json) -> Json:
        config = load_config()
        seat = arguments.get("seat")
        agents = {role: name for role, name in arguments.items() if role in _AGENT_ARGUMENTS}
        limits.check_agents(agents, seat, config)
        reviewer = agents.get("reviewer", self._terms.reviewer)
        flags = Flags(
            reviewer=[reviewer] if reviewer else [],
            implementer=agents.get("implementer"),
            budget=self._terms.budget,
            brief=arguments.get("brief"),
        )
        flags, config = with_budget_in_config(flags, config)
        request = limits.design_request(arguments.get("spec"), arguments.get("text"), flags)
        adjust = partial(limits.adjusted_setup, seat=seat, rounds=arguments.get("rounds"))
        notes = []

        def start() -> Session:
            planned = starting.plan(request, config, adjust)
            limits.check_documents(planned.design)
            session = Session.of(starting.begin(request, planned))
            if notice := model_notice(session.reader.state):
                notes.append(f"{notice} {_HOW_TO_GET_A_MODEL}")
            if limits.is_outside_the_project(planned.design):
                notes.append(_OUTSIDE_THE_PROJECT)
            notes.extend(session.notes)
            return session

        run = await Run.start(start)
        self._runs[run.folder.name] = run
        return {"review": run.folder.name, "notes": notes}

    async def _resume_review(self, arguments: Json) -> Json:
        run = self._run_of(limits.review_folder(arguments["review"]))
        notes = await run.resume()
        return {"review": run.folder.name, "notes": notes}

    async def _follow_review(self, arguments: Json) -> Json:
        run = self._run_of(limits.review_folder(arguments["review"]))
        deadline = time.monotonic() + arguments.get("wait_seconds", LONGEST_WAIT_SECONDS)
        while True:
            is_last_look = run.waiting_turn is not None or time.monotonic() >= deadline
            # While this process runs the review, there is no need to read it at each commit.
            if is_last_look or not run.is_running:
                snapshot, is_running = await run.look()
                needs_ruling = arguments.get("wait_for_ruling") and snapshot.state.needing_person
                if is_last_look or not (is_running or needs_ruling):
                    break
            await asyncio.sleep(_POLL_SECONDS)
        status = status_of(snapshot) | {"running": is_running, "error": run.problem}
        if not is_running and awaits_resume(snapshot.step):
            status["reason"] = f"{status['reason']} {_HOW_TO_GO_ON}"
        return self._with_turn(status, run.waiting_turn)

    def _with_turn(self, status: Json, turn: ClientTurn | None) -> Json:
        """Add the prompt of the client's turn to a status, or how to fetch it if it is long."""
        if turn is None:
            return status | {"your_turn": None}
        whole = status | {"your_turn": turn.prompt}
        if fits_one_result(_as_text(whole)):
            turn.was_sent_whole = True
            return whole
        directions = self._pages_of(turn).directions()
        return status | {"your_turn": f"It is your turn, and its prompt is long. {directions}"}

    def _pages_of(self, turn: ClientTurn) -> PagedResult:
        if turn.pages is None:
            turn.pages = self._paged.add(well_formed(turn.prompt))
        return turn.pages

    async def _read_points(self, arguments: Json) -> Json:
        folder = limits.review_folder(arguments["review"])
        snapshot = await asyncio.to_thread(take_snapshot, folder)
        points = snapshot.report["points"]
        if (name := arguments.get("point")) is not None:
            point_id = find_point(snapshot.state, name).id
            points = [point for point in points if point["id"] == point_id]
        return {"points": points}

    async def _read_spec(self, arguments: Json) -> str:
        return await asyncio.to_thread(latest_spec, limits.review_folder(arguments["review"]))

    async def _read_page(self, arguments: Json) -> str:
        # JSON Schema counts 2.0 as an integer.
        return self._paged.named(arguments["result"]).fetch(int(arguments["page"]))

    async def _list_reviews(self, _arguments: Json) -> Json:
        reviews = await asyncio.to_thread(latest_reviews)
        return {"reviews": reviews, "agents": limits.allowed_agents(load_config())}

    async def _make_move(self, name: str, arguments: Json) -> str:
        """Pass a move on to the turn that waits for the client."""
        move = dict(arguments)
        run = self._run_of(limits.review_folder(move.pop("review")))
        turn = run.waiting_turn
        if turn is None or turn.request.toolbox is None:
            raise InputError("It is not your turn in this review. follow_review says when it is.")
        if name == FINISH and not turn.was_fetched:
            how = turn.pages.directions() if turn.pages else "Call follow_review for it."
            raise InputError(f"Not finished: you have not read this turn's whole prompt. {how}")
        answer = await turn.request.toolbox.call(name, move)
        if name != FINISH:
            return answer
        run.end_turn()
        return "Your turn has ended. Call follow_review."


async def serve(terms: limits.Terms) -> None:
    """Serve on stdin and stdout, until the client goes or a signal arrives.

    Then every call under way is ended, and every review is let go.
    """
    tools = ReviewTools(terms)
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


def _as_text(result: Json | str) -> str:
    """Return a result as it is sent. ASCII escapes would make most scripts far longer."""
    if isinstance(result, str):
        return well_formed(result)
    return well_formed(json.dumps(result, indent=1, ensure_ascii=False))
