"""One turn's tools. They collect moves in the JSON reply form, and say at once what the engine would object to."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.agents.tools.source import Source, SourceError
from drafthouse_tui.debate.vocabulary import Signal
from drafthouse_tui.protocol.json_form import Schema, parse_json_reply
from drafthouse_tui.protocol.moves import Move
from drafthouse_tui.protocol.parsing import values
from drafthouse_tui.protocol.tools import MOVE_TOOLS, SOURCE_TOOLS, Tool
from drafthouse_tui.text import one_line, well_formed

Json = dict[str, Any]
Check = Callable[[Sequence[Move]], Awaitable[Mapping[str, str]]]
"""What is wrong with these moves, by point ID for an answer and by title for a new point."""


class ToolError(Exception):
    """Worded for the agent."""


class Toolbox:
    def __init__(
        self,
        check: Check | None,
        owed: Sequence[str],
        source: Source | None,
        tell: Callable[[str], None],
        redactor: Redactor,
    ) -> None:
        """With no `check` there are no moves to make, and only the code to read."""
        self.rewrite: Callable[[str], str] = str
        """Undoes an escape that the prompt needed on its way to the agent."""
        self._check = check
        self._owed = owed
        self._source = source
        self._emit = tell
        self._redactor = redactor
        self._points: dict[str, Json] = {}
        self._sent_back: dict[str, str] = {}
        self.calls = 0
        self._answers: dict[str, Json] = {}
        self._ending: Json = {}
        self._one_at_a_time = asyncio.Lock()

    @property
    def tools(self) -> Mapping[str, Tool]:
        """The same for both seats, since tools come first in a cached prefix."""
        return (MOVE_TOOLS if self._check else {}) | (SOURCE_TOOLS if self._source else {})

    @property
    def reply(self) -> str:
        """Empty if no move was made."""
        moves = {
            "answers": list(self._answers.values()),
            "points": list(self._points.values()),
            **self._ending,
        }
        return (
            json.dumps(moves, indent=1, ensure_ascii=False) + "\n\n" if any(moves.values()) else ""
        )

    def clear(self) -> None:
        """For a run that starts again, and knows nothing of the moves of the one before."""
        self._points = {}
        self._answers = {}
        self._ending = {}
        self._sent_back = {}

    async def call(self, name: str, arguments: Json) -> str:
        if name not in self.tools:
            raise ToolError(f"There is no tool called {name}.")
        arguments, invalid = (
            self._cleaned(arguments),
            problems_with(arguments, self.tools[name].schema),
        )
        self.calls += 1
        if name == "raise_point":
            async with self._one_at_a_time:
                return await self._raise(arguments, invalid)
        if invalid:
            raise ToolError(f"Nothing was done. {invalid}")
        if name in SOURCE_TOOLS:
            return self._redactor.clean(well_formed(await self._read(name, arguments)))
        async with self._one_at_a_time:
            return await (self._answer if name == "answer_point" else self._finish)(arguments)

    async def _raise(self, point: Json, invalid: str) -> str:
        """Nothing else would notice a point going missing, so even a malformed one is kept, and read leniently."""
        title = " ".join(str(point.get("title", "")).split())
        key = f"{title}\n{point.get('location')}"
        if title in self._sent_back and _mends(point, self._points[self._sent_back[title]]):
            key = self._sent_back.pop(title)
        self._points[key] = point
        try:
            return await self._judged(
                title, f"raising “{one_line(title, 70)}”", "the same title", invalid
            )
        except ToolError:
            self._sent_back[title] = key
            raise

    async def _answer(self, answer: Json) -> str:
        named = values.point_ids(answer["id"])
        if len(named) != 1:
            raise ToolError('"id" must be one point\'s ID, such as R1-01.')
        self._answers[named[0]] = answer
        return await self._judged(
            named[0], f"answering {named[0]}: {answer['verdict']}", "the same ID"
        )

    async def _judged(self, key: str, doing: str, same: str, invalid: str = "") -> str:
        """A faulty move stays on record, so that one that is never mended is shown and not lost."""
        problem = invalid or (
            self._check and (await self._check(parse_json_reply(self.reply))).get(key)
        )
        self._emit(f"{doing} (sent back: {problem})" if problem else doing)
        if problem:
            raise ToolError(
                f"Not accepted: {problem}. Call this tool again with {same} to replace it, whole."
            )
        return "Recorded."

    async def _finish(self, ending: Json) -> str:
        self._ending = _both_endings(self._ending, ending)
        if missing := [point_id for point_id in self._owed if point_id not in self._answers]:
            raise ToolError(f"Not finished: {', '.join(missing)} still need answer_point.")
        return "Recorded. End your turn now."

    async def _read(self, name: str, arguments: Json) -> str:
        source = self._source
        pattern = arguments.get("pattern", "")
        if source is None:
            raise ToolError("This review has no code to read.")
        try:
            if name == "read_source":
                self._emit(f"reading {arguments['path']}")
                return await asyncio.to_thread(
                    source.read_source, arguments["path"], int(arguments.get("first_line", 1))
                )
            if name == "search_source":
                self._emit(f"searching the code for “{arguments['text']}”")
                return await asyncio.to_thread(source.search, arguments["text"], pattern)
            self._emit(f"listing {pattern or 'the files'}")
            return await asyncio.to_thread(source.list_source, pattern)
        except SourceError as error:
            raise ToolError(str(error)) from None

    def _cleaned(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._cleaned(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._cleaned(item) for item in value]
        return (
            self._redactor.clean(self.rewrite(well_formed(value)))
            if isinstance(value, str)
            else value
        )


def _mends(point: Json, sent_back: Json) -> bool:
    """Whether a point is the one of that title that was sent back, and not another fault in another place."""
    return any(sent_back.get(key) in (None, "", point.get(key)) for key in ("location", "body"))


def _both_endings(first: Json, second: Json) -> Json:
    """A second `finish`, made once the missing answers are in, adds to the first and withdraws nothing."""
    ending = first | second
    if first.get("signal") == Signal.DECISION_NEEDED:
        ending["signal"] = Signal.DECISION_NEEDED
    if first.get("question"):
        ending["question"] = " ".join(
            dict.fromkeys([first["question"], second.get("question", "")])
        ).strip()
    for key in ("assumptions", "settled"):
        if first.get(key):
            ending[key] = list(dict.fromkeys([*first[key], *second.get(key, [])]))
    return ending


def problems_with(arguments: Json, schema: Schema) -> str:
    from jsonschema import Draft202012Validator

    errors = Draft202012Validator(schema).iter_errors(arguments)
    return "; ".join(f"{error.json_path}: {one_line(error.message, 200)}" for error in errors)
