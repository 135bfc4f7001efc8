"""Describes the tools that a client may call.

There is no tool to rule or to apply, and none takes a command or a URL.
"""

from dataclasses import replace

from drafthouse_tui.protocol.json_form import Schema, choice_of, object_of
from drafthouse_tui.protocol.tools import MOVE_TOOLS, Tool

LONGEST_WAIT_SECONDS = 50
INSTRUCTIONS = (
    "DraftHouse reviews a design document: a reviewer raises points, and an implementer fixes or "
    "defends a copy. Call start_review, then follow_review until it is not running. "
    "A long result comes in pages: fetch each with read_page. "
    "Only the person can rule on a flagged point, or apply "
    "the fixes to their file: pass on the command in 'for_the_person'. "
    "To go on as soon as they have ruled, call follow_review with wait_for_ruling."
)

_REVIEW: Schema = {"type": "string", "description": "The review's ID"}
_AGENT: Schema = {
    "type": "string",
    "description": "A name from list_reviews' agents. By default, the person's choice",
}

_REVIEW_TOOLS = {
    "start_review": Tool(
        "Start a review of a design, given as either spec or text. It returns at once. "
        "No file is changed. Tell the person what the notes say.",
        object_of(
            [],
            spec={
                "type": "string",
                "description": "The path of a Markdown, reStructuredText, AsciiDoc or text file, "
                "or of a folder whose documents make one design",
            },
            text={"type": "string", "description": "The design itself, if it is in no file"},
            seat=choice_of("reviewer", "implementer") | {"description": "Take this seat yourself"},
            reviewer=_AGENT,
            implementer=_AGENT,
            rounds={
                "type": "integer",
                "minimum": 0,
                "description": "It cannot be more than the person's setting",
            },
            brief={"type": "string", "description": "Goals and non-goals, for both agents"},
        ),
    ),
    "follow_review": Tool(
        "Wait until the review stops or it is your turn, and say how it stands. "
        "On your turn it gives the prompt, or says how to fetch its pages.",
        object_of(
            ["review"],
            review=_REVIEW,
            wait_seconds={"type": "number", "minimum": 0, "maximum": LONGEST_WAIT_SECONDS},
            wait_for_ruling={
                "type": "boolean",
                "description": "Also wait while a point needs the person's decision",
            },
        ),
    ),
    "read_points": Tool(
        "The points of a review with their threads and evidence, or one of them.",
        object_of(
            ["review"], review=_REVIEW, point={"type": "string", "description": "Such as R1-01"}
        ),
    ),
    "read_spec": Tool(
        "The review's working copy of the spec.", object_of(["review"], review=_REVIEW)
    ),
    "read_page": Tool(
        "One page of a long prompt or result. You can finish a turn only when you have "
        "fetched every page of its prompt.",
        object_of(
            ["result", "page"],
            result={"type": "string", "description": "The name that it was given, such as P1"},
            page={"type": "integer", "minimum": 1},
        ),
    ),
    "resume_review": Tool(
        "Go on with a review after a failure or the person's ruling, "
        "with the agents and limits that it has. It does no harm to one that is running.",
        object_of(["review"], review=_REVIEW),
    ),
    "list_reviews": Tool("The latest reviews, and the agents that you may name.", object_of([])),
}


def _taking_a_review(tool: Tool) -> Tool:
    """Return a move's tool with one more argument, since a client may sit in several reviews."""
    required = ["review", *tool.schema["required"]]
    return replace(tool, schema=object_of(required, review=_REVIEW, **tool.schema["properties"]))


TOOLS = _REVIEW_TOOLS | {name: _taking_a_review(tool) for name, tool in MOVE_TOOLS.items()}
READING_TOOLS = ("follow_review", "read_points", "read_spec", "read_page", "list_reviews")
