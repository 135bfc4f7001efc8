"""Asks for, and reads, a reply that is one choice from a closed list, with its reason."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from drafthouse_tui.protocol.json_form.decoding import decode_object, looks_like_json
from drafthouse_tui.protocol.json_form.field_types import Schema, choice_of, strict_object_of
from drafthouse_tui.protocol.parsing.scanner import Kind, scan
from drafthouse_tui.protocol.reasoning import without_reasoning
from drafthouse_tui.text import well_formed

_OUTCOME_LINE = re.compile(
    r"""
    (?!\s*>) [\W_]* outcome [*_`\s]* [:=–—-]
    [\W_]*+ (?P<outcome> (?:.*[^\W_])? )     # from the first letter or digit to the last
    """,
    re.IGNORECASE | re.VERBOSE,
)
_WORD_BREAK = re.compile(r"[\s_-]+")
_LONGEST_REASON = 1200

_Choice = TypeVar("_Choice", bound=str)


@dataclass(frozen=True)
class Chosen:
    """Holds the choice that an agent made, spelt as it was offered, and its reason."""

    choice: str
    reason: str


def choice_instructions(choices: Iterable[str], *, as_json: bool) -> str:
    """Return the part of a prompt that says how to give the choice."""
    names = ", ".join(choice.upper() for choice in choices)
    if as_json:
        how = f'Reply with only a JSON object: "reason", and then "outcome", one of {names}.'
    else:
        how = (
            "Reply in plain prose. "
            f"End with a line of its own: `OUTCOME:` and exactly one of {names}."
        )
    return f"# How to reply\n\n{how}"


def choice_schema(choices: Iterable[str]) -> Schema:
    """Return the schema of the reply in the JSON form."""
    reason = {"type": "string", "minLength": 1, "maxLength": _LONGEST_REASON}
    outcome = choice_of(*(choice.upper() for choice in choices))
    # The reason comes first, so that a model has argued before it commits itself.
    return strict_object_of({"reason": reason, "outcome": outcome})


def read_choice(reply: str, choices: Iterable[str], spec: str = "") -> Chosen | None:
    """Return what was chosen, if the reply gives a reason and exactly one of the choices.

    A hedge, or two outcomes that differ, is no choice.
    """
    reply = without_reasoning(reply, spec)
    outcomes, reason = _read_json(reply) if looks_like_json(reply) else _read_prose(reply)
    reason = well_formed(reason).strip()
    choice = only_choice(outcomes, choices)
    return Chosen(choice, reason) if choice and reason else None


def only_choice(outcomes: Iterable[str], choices: Iterable[_Choice]) -> _Choice | None:
    """Return the choice that all of these outcomes name, or None if there is no such one."""
    said = {_plain(outcome) for outcome in outcomes}
    for choice in choices:
        if said == {_plain(choice)}:
            return choice
    return None


def outcome_in(line: str) -> str | None:
    """Return the value of an OUTCOME line, or None for any other line."""
    match = _OUTCOME_LINE.match(line)
    return match["outcome"] if match else None


def _read_json(reply: str) -> tuple[list[str], str]:
    """Return the outcome, as a list of one, and the reason."""
    data = decode_object(reply) or {}
    reason = data.get("reason")
    return [str(data.get("outcome"))], reason if isinstance(reason, str) else ""


def _read_prose(reply: str) -> tuple[list[str], str]:
    """Return the value of every OUTCOME line, and the rest of the text as the reason."""
    outcomes = []
    other_lines = []
    for line in scan(reply).lines:
        if line.kind is not Kind.LITERAL and (outcome := outcome_in(line.text)) is not None:
            outcomes.append(outcome)
        else:
            other_lines.append(line.text)
    return outcomes, "\n".join(other_lines)


def _plain(choice: str) -> str:
    return _WORD_BREAK.sub("", choice).casefold()
