"""A reply that is one choice from a closed list, with its reason."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from drafthouse_tui.protocol.json_form import (
    Schema,
    choice_of,
    decode_object,
    looks_like_json,
    object_of,
)
from drafthouse_tui.protocol.parsing.scanner import Kind, Scanner
from drafthouse_tui.text import well_formed

_OUTCOME_LINE = re.compile(r"(?!\s*>)[\W_]*outcome[*_`\s]*[:=–—-][\W_]*(.*?)[\W_]*$", re.IGNORECASE)


@dataclass(frozen=True)
class Chosen:
    choice: str
    reason: str


def choice_instructions(choices: Iterable[str], *, as_json: bool) -> str:
    names = ", ".join(choice.upper() for choice in choices)
    if as_json:
        return f'# How to reply\n\nReply with only a JSON object: "reason", and then "outcome", one of {names}.'
    return f"# How to reply\n\nReply in plain prose. End with a line of its own: `OUTCOME:` and exactly one of {names}."


def choice_schema(choices: Iterable[str]) -> Schema:
    # The reason comes first, so that a model has argued before it commits itself.
    reason = {"type": "string", "minLength": 1, "maxLength": 1200}
    return object_of(
        ["reason", "outcome"],
        reason=reason,
        outcome=choice_of(*(choice.upper() for choice in choices)),
    )


def read_choice(reply: str, choices: Iterable[str]) -> Chosen | None:
    """None unless it gives a reason and exactly one of the choices. A hedge, or two that differ, is no choice."""
    if looks_like_json(reply):
        data = decode_object(reply) or {}
        said = {str(data.get("outcome"))}
        reason = data.get("reason")
    else:
        lines = [line for line in Scanner().feed(reply + "\n") if line.kind is not Kind.THOUGHT]
        matches = [
            None if line.kind is Kind.LITERAL else _OUTCOME_LINE.match(line.text) for line in lines
        ]
        said = {match[1] for match in matches if match}
        reason = "\n".join(
            line.text for line, match in zip(lines, matches, strict=True) if not match
        )
    choice = next(
        (choice for choice in choices if set(map(_plain, said)) == {_plain(choice)}), None
    )
    return (
        Chosen(choice, well_formed(reason).strip())
        if choice and isinstance(reason, str) and reason.strip()
        else None
    )


def _plain(choice: str) -> str:
    return re.sub(r"[\s_-]+", "", choice).casefold()
