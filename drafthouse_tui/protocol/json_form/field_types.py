"""Defines the types of field that a move can have, each with its two schemas and its reader.

The schema for a JSON reply sets limits, since a small model does not stop by itself. The schema
for a tool gives descriptions instead. Reading is lenient, since not every agent obeys a schema.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

from drafthouse_tui.text import well_formed

Schema = dict[str, Any]
JsonObject = Mapping[str, object]


def object_of(required: list[str], **properties: Schema) -> Schema:
    """Return the schema of an object that has these properties and no others."""
    return {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }


def strict_object_of(properties: Mapping[str, Schema]) -> Schema:
    """Return the schema of an object whose every key is required, as strict modes demand."""
    return object_of(list(properties), **properties)


def list_of(items: Schema, most: int) -> Schema:
    """Return the schema of a list of at most `most` items."""
    return {"type": "array", "items": items, "maxItems": most}


def text_of(longest: int | None) -> Schema:
    """Return the schema of a string of at most `longest` characters, or of any length for None."""
    if longest is None:
        return {"type": "string"}
    return {"type": "string", "maxLength": longest}


def choice_of(*values: str) -> Schema:
    """Return the schema of a string that is one of these."""
    return {"type": "string", "enum": [str(value) for value in values]}


def as_list(value: object) -> list[object]:
    """Read a value that should be a list. A lone item counts as a list of one."""
    if isinstance(value, list):
        return value
    return [value] if value else []


def as_text(value: object) -> str:
    """Read a value that should be a string. Anything else counts as empty."""
    return well_formed(value).strip() if isinstance(value, str) else ""


def as_texts(value: object) -> tuple[str, ...]:
    """Read a value that should be a list of strings, leaving out what is empty or no string."""
    texts = [as_text(item) for item in as_list(value)]
    return tuple(text for text in texts if text)


@dataclass(frozen=True)
class Field(ABC):
    """Describes one key of a move."""

    key: str
    _: KW_ONLY
    required_by_tool: bool = False
    """A tool call must give it. In a JSON reply, every key is required."""

    @abstractmethod
    def reply_schema(self) -> Schema:
        """Return its schema in a JSON reply."""

    @abstractmethod
    def tool_schema(self) -> Schema:
        """Return its schema as an argument of a tool."""


@dataclass(frozen=True)
class TextField(Field):
    """Describes a key that holds one string."""

    description: str
    longest: int | None = None
    filled_in_reply: bool = False
    """A JSON reply may not leave it empty."""
    filled_in_tool: bool = False
    """A tool call may not leave it empty."""

    def reply_schema(self) -> Schema:
        """Return a string with its limits."""
        schema = text_of(self.longest)
        if self.filled_in_reply:
            schema["minLength"] = 1
        return schema

    def tool_schema(self) -> Schema:
        """Return a string with its description."""
        schema: Schema = {"type": "string", "description": self.description}
        if self.filled_in_tool:
            schema["minLength"] = 1
        return schema

    def read(self, move: JsonObject) -> str:
        """Return its value in the move, or an empty string."""
        return as_text(move.get(self.key))


@dataclass(frozen=True)
class ChoiceField(Field):
    """Describes a key that holds one word from a closed list."""

    choices: tuple[str, ...]

    def reply_schema(self) -> Schema:
        """Return the list of words."""
        return choice_of(*self.choices)

    def tool_schema(self) -> Schema:
        """Return the list of words, which needs no description."""
        return choice_of(*self.choices)

    def read(self, move: JsonObject) -> str:
        """Return its value in the move as it was written, which may not be one of the choices."""
        return as_text(move.get(self.key))


@dataclass(frozen=True)
class TextListField(Field):
    """Describes a key that holds a list of strings."""

    description: str
    most: int = 3
    longest: int = 300

    def reply_schema(self) -> Schema:
        """Return a list with limits on its length and on each string's."""
        return list_of(text_of(self.longest), self.most)

    def tool_schema(self) -> Schema:
        """Return a list of strings with its description."""
        return {"type": "array", "items": {"type": "string"}, "description": self.description}

    def read(self, move: JsonObject) -> tuple[str, ...]:
        """Return its strings in the move, without the empty ones."""
        return as_texts(move.get(self.key))


@dataclass(frozen=True)
class ObjectListField(Field):
    """Describes a key that holds a list of objects, which have fields of their own."""

    description: str
    fields: tuple[Field, ...]
    most: int

    def reply_schema(self) -> Schema:
        """Return a list of strict objects, with a limit on its length."""
        return list_of(strict_object_of(reply_properties(self.fields)), self.most)

    def tool_schema(self) -> Schema:
        """Return a list of objects with its description."""
        items = tool_arguments(self.fields)
        return {"type": "array", "items": items, "description": self.description}

    def read(self, move: JsonObject) -> list[object]:
        """Return its items in the move, which may not all be objects."""
        return as_list(move.get(self.key))


def reply_properties(fields: Iterable[Field]) -> dict[str, Schema]:
    """Return these fields as the properties of an object in a JSON reply, in order."""
    return {field.key: field.reply_schema() for field in fields}


def tool_arguments(fields: tuple[Field, ...]) -> Schema:
    """Return the schema of a tool's arguments that are these fields, in order."""
    required = [field.key for field in fields if field.required_by_tool]
    properties = {field.key: field.tool_schema() for field in fields}
    return object_of(required, **properties)
