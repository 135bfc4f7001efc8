"""Defines the tools of the third form of a reply. Their arguments are items of the JSON form."""

from dataclasses import dataclass

from drafthouse_tui.protocol.json_form import fields
from drafthouse_tui.protocol.json_form.field_types import Schema, object_of, tool_arguments

RAISE_POINT = "raise_point"
ANSWER_POINT = "answer_point"
FINISH = "finish"
LIST_SOURCE = "list_source"
# Not "read_file": Gemini CLI hides a tool that has the name of one of its own.
READ_SOURCE = "read_source"
SEARCH_SOURCE = "search_source"

LINES_A_PAGE = 400
"""How many lines of a file one call of `read_source` gives."""


@dataclass(frozen=True)
class Tool:
    """Holds what an agent is told of a tool: what it is for, and the schema of its arguments."""

    description: str
    schema: Schema


MOVE_TOOLS = {
    RAISE_POINT: Tool(
        "Reviewer only. Raise one fault in the spec. "
        "Calling again with the same title and location replaces it.",
        tool_arguments(fields.POINT_IN_TOOL),
    ),
    ANSWER_POINT: Tool(
        "Answer one point that waits for you. "
        "Calling again with the same id replaces the answer and its edits.",
        tool_arguments(fields.ANSWER),
    ),
    FINISH: Tool("End your turn, once every move is made.", tool_arguments(fields.ENDING_IN_TOOL)),
}


def _text(description: str) -> Schema:
    return {"type": "string", "description": description}


_PATTERN = _text("A folder, or a glob such as src/*.py. Leave it out for every file")

SOURCE_TOOLS = {
    LIST_SOURCE: Tool(
        "List the files of the code that the spec is about.", object_of([], pattern=_PATTERN)
    ),
    READ_SOURCE: Tool(
        f"Read a file of that code, up to {LINES_A_PAGE} lines at a time.",
        object_of(["path"], path=_text("As list_source gives it"), first_line={"type": "integer"}),
    ),
    SEARCH_SOURCE: Tool(
        "Find the lines of that code that hold some text, ignoring case.",
        object_of(["text"], text=_text("Plain text, not a regular expression"), pattern=_PATTERN),
    ),
}
