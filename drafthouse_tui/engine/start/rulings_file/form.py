"""Turns rulings into the TOML of a rulings file, and that TOML back into rulings."""

import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from difflib import get_close_matches
from typing import Annotated, Any, Self

from pydantic import (
    AwareDatetime,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.jsonl import escape_controls
from drafthouse_tui.debate.vocabulary import ENGINE_ACTOR, Decision, Priority, Role
from drafthouse_tui.errors import InputError
from drafthouse_tui.models import Frozen
from drafthouse_tui.spec.likeness import Fingerprint
from drafthouse_tui.text import one_line, sha256, well_formed

_VERSION = 1
_MOST_RULINGS = 1000
_LONGEST_REASON = 10_000
_LONGEST_NAME = 80
_ID_LENGTH = 6
_NO_TIME = datetime.fromtimestamp(0, UTC)
_CONFLICT_MARKER = re.compile(r"^(?:<{7}|>{7}|\|{7})(?: |$)", re.MULTILINE)
_WAY_OUT = "Correct the file, or leave it out of a review with --fresh."
_HEADER = """\
# Save this file as {place}, and commit it.
# It holds the rulings on a design. DraftHouse's later reviews of that design read it.
# You may change a decision (fix, dismiss or defer) or a reason, or delete a whole [[ruling]].
# A ruling closes a point only if the point's words, and its sections, are exactly as they were.
"""
_ABOUT_THE_FINGERPRINT = (
    "# This tells the design from another at the same path. In a merge, keep either side whole."
)

_Name = Annotated[str, Field(min_length=1, max_length=_LONGEST_NAME)]
_Hash = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class _Strict(Frozen):
    """Refuses an unknown key, since a misspelt one would otherwise be dropped unseen."""

    model_config = ConfigDict(extra="forbid")


class _Entry(_Strict):
    """Holds one `[[ruling]]`. One that is written by hand needs only a title and a decision."""

    title: str = Field(min_length=1, max_length=_LONGEST_REASON)
    decision: Annotated[Decision, BeforeValidator(lambda value: str(value).lower())]
    reason: str = ""
    location: str = ""
    priority: Annotated[Priority, BeforeValidator(lambda value: str(value).upper())] | None = None
    quotes: tuple[str, ...] = ()
    body: str = ""
    review: _Name = "by-hand"
    point: _Name | None = None
    ruled_at: AwareDatetime | None = None
    sections: tuple[_Hash, ...] = ()

    @model_validator(mode="after")
    def _can_know_a_repeat(self) -> Self:
        for key in ("location", "priority", "quotes", "body"):
            if self.sections and key not in self.model_fields_set:
                raise ValueError(f"'{key}' is missing")
        return self

    def as_ruling(self, file: str) -> ev.Precedent:
        """Return the event that brings it into a review, which gives that its own stamp."""
        return ev.Precedent(
            seq=0,
            round=0,
            role=Role.ENGINE,
            actor=ENGINE_ACTOR,
            time=_NO_TIME,
            review=one_line(self.review),
            point=one_line(self.point or sha256(self.title + self.body)[:_ID_LENGTH]),
            title=self.title,
            body=self.body,
            location=self.location,
            quotes=self.quotes,
            decision=self.decision,
            text=self.reason[:_LONGEST_REASON],
            priority=self.priority,
            section_hashes=self.sections,
            ruled_at=self.ruled_at,
            file=file,
        )


class Contents(_Strict):
    """Holds what a rulings file says."""

    version: int = _VERSION
    design: str
    """The design's path from the top of its repository, or its name if it is in none."""
    documents: tuple[str, ...] = ()
    """For a folder, the names of its documents."""
    ruling: tuple[_Entry, ...] = Field(default=(), max_length=_MOST_RULINGS)
    fingerprint: Fingerprint

    def rulings(self, file: str) -> list[ev.Precedent]:
        """Return its rulings, oldest first, each marked as coming from this file."""
        rulings = [entry.as_ruling(file) for entry in self.ruling]
        return sorted(rulings, key=lambda ruling: ruling.ruled_at or _NO_TIME)


_KEYS = sorted({*_Entry.model_fields, *Contents.model_fields, *Fingerprint.model_fields})


def parse(text: str, file: str) -> Contents:
    """Read the text of a rulings file, or raise an `InputError` that says where it is wrong."""
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(_why_not_toml(text, file, error)) from None
    version = table.get("version")
    if isinstance(version, int) and version > _VERSION:
        raise InputError(
            f"{file} was written by a newer DraftHouse. Upgrade, or leave it out with --fresh."
        )
    try:
        return Contents.model_validate(table)
    except ValidationError as error:
        # A misspelt key is also a missing one, and the spelling is the better clue.
        problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        where = _entry_name(table, problem["loc"])
        raise InputError(f"{file}{where}: {_in_words(problem)}. {_WAY_OUT}") from None


def _why_not_toml(text: str, file: str, error: Exception) -> str:
    if marker := _CONFLICT_MARKER.search(text):
        line = text.count("\n", 0, marker.start()) + 1
        return (
            f"{file} has an unfinished merge conflict at line {line}. Keep each side's whole "
            "[[ruling]] entries and delete the markers, or leave the file out with --fresh."
        )
    return f"{file} is not valid TOML: {one_line(str(error), 2 * _LONGEST_NAME)}. {_WAY_OUT}"


def _entry_name(table: dict[str, Any], path: tuple[int | str, ...]) -> str:
    match path:
        case ("ruling", int(index), *_):
            entry = table["ruling"][index]
            title = entry.get("title") if isinstance(entry, dict) else None
            named = f' ("{one_line(str(title), _LONGEST_NAME)}")' if title else ""
            return f", ruling {index + 1}{named}"
        case ("fingerprint", _, *_):
            return ", [fingerprint]"
    return ""


def _in_words(problem: Mapping[str, Any]) -> str:
    key = one_line([part for part in problem["loc"] if isinstance(part, str)][-1], _LONGEST_NAME)
    if problem["type"] == "missing":
        return f"'{key}' is missing"
    if problem["type"] == "value_error":
        return str(problem["ctx"]["error"])
    if problem["type"] != "extra_forbidden":
        return f"'{key}' is wrong. {problem['msg']}"
    likely = [each for each in get_close_matches(key, _KEYS, n=1) if each != key]
    return f"'{key}' is not a key there" + (f", but '{likely[0]}' is" if likely else "")


def dump(contents: Contents, rulings: Sequence[ev.Precedent], place: str) -> str:
    """Return the text of a file that has these rulings, and that is to be saved as `place`.

    They go by location and not by date, so that two people's additions seldom conflict.
    """
    header = _HEADER.format(place=one_line(place))
    about: dict[str, object] = {"version": _VERSION, "design": contents.design}
    if contents.documents:
        about["documents"] = contents.documents
    in_order = sorted(rulings, key=lambda each: (each.location, each.title, each.body, each.quotes))
    parts = [header + _table(about)]
    parts += ["[[ruling]]\n" + _table(_fields_of(ruling)) for ruling in in_order]
    parts.append(f"{_ABOUT_THE_FINGERPRINT}\n[fingerprint]\n{_table(dict(contents.fingerprint))}")
    return "\n".join(parts)


def _fields_of(ruling: ev.Precedent) -> dict[str, object]:
    return {
        "title": ruling.title,
        "decision": ruling.decision,
        "reason": ruling.text,
        "location": ruling.location,
        "priority": ruling.priority,
        "quotes": ruling.quotes,
        "body": ruling.body,
        "review": ruling.review,
        "point": ruling.point,
        "ruled_at": ruling.ruled_at,
        "sections": ruling.section_hashes,
    }


def _table(values: Mapping[str, object]) -> str:
    rows = [f"{key} = {_value(value)}\n" for key, value in values.items() if value is not None]
    return "".join(rows)


def _value(value: object) -> str:
    match value:
        case str() if "\n" in value:
            lines = "\n".join(_escaped(line) for line in value.split("\n"))
            return f'"""\n{lines}"""'
        case str():
            return f'"{_escaped(value)}"'
        case datetime():
            return value.isoformat()
        case (_, _, *_):
            return "[\n" + "".join(f"  {_value(item)},\n" for item in value) + "]"
        case tuple():
            return "[" + "".join(map(_value, value)) + "]"
    return str(value)


def _escaped(line: str) -> str:
    """Return a line as it stands between TOML's double quotes, which take JSON's escapes."""
    return escape_controls(json.dumps(well_formed(line), ensure_ascii=False))[1:-1]
