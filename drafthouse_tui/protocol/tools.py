"""The third form of a reply: tool calls. Their arguments are the items of the JSON form."""

from dataclasses import dataclass

from drafthouse_tui.debate.vocabulary import Priority, Scope, Signal
from drafthouse_tui.protocol.json_form import Schema, choice_of, object_of
from drafthouse_tui.protocol.moves import Stance


@dataclass(frozen=True)
class Tool:
    description: str
    schema: Schema


def _text(description: str) -> Schema:
    return {"type": "string", "description": description}


def _texts(description: str) -> Schema:
    return {"type": "array", "items": {"type": "string"}, "description": description}


_EDIT = object_of(
    ["find", "replace"],
    find=_text("Exact words that occur once"),
    replace=_text("Empty deletes them"),
)
_PATTERN = _text("A folder, or a glob such as src/*.py. Leave it out for every file")

MOVE_TOOLS = {
    "raise_point": Tool(
        "Reviewer only. Raise one fault in the spec. Calling again with the same title and location replaces it.",
        object_of(
            ["title", "location", "body", "priority"],
            title=_text("The failure, in a short sentence") | {"minLength": 1},
            location=_text("A section's number, its whole title, or Parent > Child"),
            quotes=_texts("Exact words from the spec, not from the code"),
            body=_text("What goes wrong, when, and for whom"),
            priority=choice_of(*Priority),
            scope=choice_of(*Scope),
            depends=_texts(
                "Points that this one stands or falls with: R1-02, or #2 for your second of this turn"
            ),
        ),
    ),
    "answer_point": Tool(
        "Answer one point that waits for you. Calling again with the same id replaces the answer and its edits.",
        object_of(
            ["id", "reason", "verdict"],
            id=_text("Such as R1-01"),
            reason=_text("Why. For an escalation, the question for the person"),
            verdict=choice_of(*Stance),
            evidence=_texts("For a fix, each section that changed"),
            edits={
                "type": "array",
                "items": _EDIT,
                "description": "For a fix, its edits to the spec, in order",
            },
            decides=_texts("Each choice that the fix makes for the author, in one sentence"),
            options=_texts(
                "For an escalation, the person's choices, with the one that you recommend first"
            ),
        ),
    ),
    "finish": Tool(
        "End your turn, once every move is made.",
        object_of(
            ["signal"],
            signal=choice_of(*Signal),
            question=_text("With DECISION_NEEDED, the question for the person"),
            assumptions=_texts(
                "What you took to be true, each ending in its point: (for R1-02), or (for #2)"
            ),
            settled=_texts("Design decisions that both sides now accept"),
            memo=_text("A private note for your next turn"),
        ),
    ),
}
# Not "read_file": Gemini CLI hides a tool that has the name of one of its own.
SOURCE_TOOLS = {
    "list_source": Tool(
        "List the files of the code that the spec is about.", object_of([], pattern=_PATTERN)
    ),
    "read_source": Tool(
        "Read a file of that code, 400 lines at a time.",
        object_of(["path"], path=_text("As list_source gives it"), first_line={"type": "integer"}),
    ),
    "search_source": Tool(
        "Find the lines of that code that hold some text, ignoring case.",
        object_of(["text"], text=_text("Plain text, not a regular expression"), pattern=_PATTERN),
    ),
}
