"""Carries out one turn's tool calls.

The moves are collected in the JSON reply form, and the agent is told at once what the engine would
object to.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from typing import Any

from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.agents.tools.source import Source, SourceError
from drafthouse_tui.debate.vocabulary import Signal
from drafthouse_tui.protocol.json_form import fields
from drafthouse_tui.protocol.json_form.field_types import Schema
from drafthouse_tui.protocol.json_form.reading import parse_json_reply
from drafthouse_tui.protocol.moves import Move
from drafthouse_tui.protocol.parsing.point_ids import point_ids
from drafthouse_tui.protocol.tools import (
    ANSWER_POINT,
    MOVE_TOOLS,
    RAISE_POINT,
    READ_SOURCE,
    SEARCH_SOURCE,
    SOURCE_TOOLS,
    Tool,
)
from drafthouse_tui.text import one_line, well_formed

Json = dict[str, Any]
Check = Callable[[Sequence[Move]], Awaitable[Mapping[str, str]]]
"""Says what is wrong with these moves, by point ID for an answer and by title for a new point."""

_LONGEST_SHOWN_TITLE = 70
_LONGEST_SCHEMA_ERROR = 200


class ToolError(Exception):
    """Says why a call was refused, in words for the agent."""


class Toolbox:
    """Takes an agent's tool calls for one turn, and builds its reply from them.

    `owed` names the points that must be answered, and `emit` is given a line of progress for each
    call. With no `check` there are no moves to make, and only the code to read.
    """

    def __init__(
        self,
        check: Check | None,
        owed: Sequence[str],
        source: Source | None,
        emit: Callable[[str], None],
        redactor: Redactor,
    ) -> None:
        self.rewrite: Callable[[str], str] = str
        """Undoes an escape that the prompt needed on its way to the agent."""
        self.calls = 0
        self.is_finished = False
        """Whether the agent's latest move was a `finish` that was accepted."""
        self._check = check
        self._owed = owed
        self._source = source
        self._emit = emit
        self._redactor = redactor
        self._points: dict[str, Json] = {}
        self._sent_back: dict[str, str] = {}
        """The key in `_points` of each point that was refused, by its title."""
        self._answers: dict[str, Json] = {}
        self._ending: Json = {}
        self._one_at_a_time = asyncio.Lock()

    @property
    def tools(self) -> Mapping[str, Tool]:
        """Return the tools on offer. Both seats get the same, since they start a cached prefix."""
        tools: dict[str, Tool] = {}
        if self._check:
            tools |= MOVE_TOOLS
        if self._source:
            tools |= SOURCE_TOOLS
        return tools

    @property
    def reading_tools(self) -> Collection[str]:
        """Return the names of the tools that change nothing."""
        return SOURCE_TOOLS.keys()

    @property
    def reply(self) -> str:
        """Return the moves so far as a reply in the JSON form, or nothing if none was made."""
        moves = {
            fields.ANSWERS_KEY: list(self._answers.values()),
            fields.POINTS_KEY: list(self._points.values()),
            **self._ending,
        }
        if not any(moves.values()):
            return ""
        return json.dumps(moves, indent=1, ensure_ascii=False) + "\n\n"

    def clear(self) -> None:
        """Forget the moves, for a run that starts again and knows nothing of the one before."""
        self._points = {}
        self._answers = {}
        self._ending = {}
        self._sent_back = {}
        self.is_finished = False

    async def call(self, name: str, arguments: Json) -> str:
        """Run one tool, and return what the agent is told. Raise `ToolError` to refuse the call."""
        if name not in self.tools:
            raise ToolError(f"There is no tool called {name}.")
        schema_problems = problems_with(arguments, self.tools[name].schema)
        arguments = self._cleaned(arguments)
        self.calls += 1
        # Nothing else would notice a point going missing, so even a malformed one is kept.
        if schema_problems and name != RAISE_POINT:
            raise ToolError(f"Nothing was done. {schema_problems}")
        if name in SOURCE_TOOLS:
            text = await self._read_code(name, arguments)
            return self._redactor.clean(well_formed(text))
        async with self._one_at_a_time:
            self.is_finished = False
            if name == RAISE_POINT:
                await self._raise_point(arguments, schema_problems)
            elif name == ANSWER_POINT:
                await self._answer_point(arguments)
            else:
                self._finish(arguments)
                return "Recorded. End your turn now."
        return "Recorded."

    async def _raise_point(self, point: Json, schema_problems: str) -> None:
        title = " ".join(str(point.get(fields.TITLE.key, "")).split())
        key = f"{title}\n{point.get(fields.LOCATION.key)}"
        if title in self._sent_back and _mends(point, self._points[self._sent_back[title]]):
            key = self._sent_back.pop(title)
        self._points[key] = point
        problem = schema_problems or await self._objection_to(title)
        if problem:
            self._sent_back[title] = key
        activity = f"raising “{one_line(title, _LONGEST_SHOWN_TITLE)}”"
        self._report(activity, problem, replaced_by="the same title")

    async def _answer_point(self, answer: Json) -> None:
        named = point_ids(answer[fields.ID.key])
        if len(named) != 1:
            raise ToolError('"id" must be one point\'s ID, such as R1-01.')
        point_id = named[0]
        self._answers[point_id] = answer
        problem = await self._objection_to(point_id)
        activity = f"answering {point_id}: {answer[fields.VERDICT.key]}"
        self._report(activity, problem, replaced_by="the same ID")

    async def _objection_to(self, title_or_id: str) -> str | None:
        if self._check is None:
            return None
        objections = await self._check(parse_json_reply(self.reply).moves)
        return objections.get(title_or_id)

    def _report(self, activity: str, problem: str | None, *, replaced_by: str) -> None:
        """Show a move as progress, and raise `ToolError` if it has a problem.

        A faulty move stays in the reply, so that one that is never mended is shown and not lost.
        """
        if not problem:
            self._emit(activity)
            return
        self._emit(f"{activity} (sent back: {problem})")
        raise ToolError(
            f"Not accepted: {problem}. "
            f"Call this tool again with {replaced_by} to replace it, whole."
        )

    def _finish(self, ending: Json) -> None:
        self._ending = _both_endings(self._ending, ending)
        missing = ", ".join(point_id for point_id in self._owed if point_id not in self._answers)
        if missing:
            raise ToolError(f"Not finished: {missing} still need {ANSWER_POINT}.")
        self.is_finished = True

    async def _read_code(self, name: str, arguments: Json) -> str:
        source = self._source
        if source is None:
            raise ToolError("This review has no code to read.")
        pattern = arguments.get("pattern", "")
        try:
            if name == READ_SOURCE:
                path = arguments["path"]
                first_line = int(arguments.get("first_line", 1))
                self._emit(f"reading {path}")
                return await asyncio.to_thread(source.read_source, path, first_line)
            if name == SEARCH_SOURCE:
                text = arguments["text"]
                self._emit(f"searching the code for “{text}”")
                return await asyncio.to_thread(source.search, text, pattern)
            self._emit(f"listing {pattern}" if pattern else "listing the files")
            return await asyncio.to_thread(source.list_source, pattern)
        except SourceError as error:
            raise ToolError(str(error)) from None

    def _cleaned(self, value: Any) -> Any:
        """Return a JSON value with every string in it well formed, unescaped and redacted."""
        if isinstance(value, dict):
            return {key: self._cleaned(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._cleaned(item) for item in value]
        if isinstance(value, str):
            return self._redactor.clean(self.rewrite(well_formed(value)))
        return value


def _mends(point: Json, sent_back: Json) -> bool:
    """Return whether a point is the refused one of its title, and not another fault elsewhere."""
    keys = (fields.LOCATION.key, fields.BODY.key)
    return any(sent_back.get(key) in (None, "", point.get(key)) for key in keys)


def _both_endings(first: Json, second: Json) -> Json:
    """Merge the arguments of two calls of `finish`.

    The second, made once the missing answers are in, adds to the first and withdraws nothing.
    """
    ending = first | second
    if first.get(fields.SIGNAL.key) == Signal.DECISION_NEEDED:
        ending[fields.SIGNAL.key] = Signal.DECISION_NEEDED
    if question := first.get(fields.QUESTION.key):
        questions = dict.fromkeys([question, second.get(fields.QUESTION.key, "")])
        ending[fields.QUESTION.key] = " ".join(questions).strip()
    for key in (fields.ASSUMPTIONS.key, fields.SETTLED.key):
        if first.get(key):
            ending[key] = list(dict.fromkeys([*first[key], *second.get(key, [])]))
    return ending


def problems_with(arguments: Json, schema: Schema) -> str:
    """Return the ways in which the arguments break the schema, on one line, or nothing."""
    # It is slow to import, and most reviews use no tools.
    from jsonschema import Draft202012Validator

    errors = Draft202012Validator(schema).iter_errors(arguments)
    return "; ".join(
        f"{error.json_path}: {one_line(error.message, _LONGEST_SCHEMA_ERROR)}" for error in errors
    )
