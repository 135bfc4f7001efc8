"""Finds the JSON at the start of a reply, and decodes it without losing anything that it says."""

import json
import re
from collections import defaultdict
from typing import NamedTuple

from drafthouse_tui.debate.vocabulary import Signal
from drafthouse_tui.protocol.json_form import fields
from drafthouse_tui.protocol.json_form.field_types import JsonObject, as_list, as_text

# What may come before the object: a byte order mark, and a fence.
_PREAMBLE = re.compile(r"\ufeff?\s*(?:```(?:json)?\s*)?(?=\{)")
_START_OF_OBJECT = re.compile(r'\{\s*("|\}|$)')
_CHARACTERS_SNIFFED = 200
# A fence's closing line with the blank lines around it. The group ends the line of text before it.
_CLOSING_FENCE = re.compile(r"(?:\A|(?<=\S)([^\S\n]*+\n))\s*+```\s*$", re.MULTILINE)
_JOINED_WHEN_REPEATED = (fields.PRIORITY.key, fields.VERDICT.key, fields.QUESTION.key)


class DecodeError(Exception):
    """Says why a reply's JSON cannot be decoded."""


class Decoded(NamedTuple):
    """Holds the JSON value at the start of a reply, and the text that the agent wrote after it."""

    value: object
    text_after: str


def looks_like_json(reply: str) -> bool:
    """Return whether the reply opens with a JSON object. It need not be whole, or valid."""
    preamble = _PREAMBLE.match(reply)
    if preamble is None:
        return False
    start = preamble.end()
    return bool(_START_OF_OBJECT.match(reply, start, start + _CHARACTERS_SNIFFED))


def start_of_json(reply: str) -> int:
    """Return the offset of the opening brace, past any fence, or else 0."""
    preamble = _PREAMBLE.match(reply)
    return preamble.end() if preamble else 0


def decode(reply: str) -> Decoded:
    """Decode the JSON at the start of the reply, or raise `DecodeError`."""
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_with_repeated_keys)
    try:
        value, end = decoder.raw_decode(reply, start_of_json(reply))
    except (ValueError, RecursionError) as error:
        raise DecodeError(str(error)) from error
    text_after = reply[end:]
    is_fenced = "```" in reply.partition("{")[0]
    if is_fenced:
        text_after = _CLOSING_FENCE.sub(r"\1", text_after, count=1)
    return Decoded(value, text_after)


def decode_object(reply: str) -> JsonObject | None:
    """Return the JSON object at the start of the reply, or None if there is no valid one."""
    try:
        value = decode(reply).value
    except DecodeError:
        return None
    return value if isinstance(value, dict) else None


def _with_repeated_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Build an object in which a key that is given twice loses nothing."""
    data = dict(pairs)
    if len(data) == len(pairs):
        return data
    values_by_key: dict[str, list[object]] = defaultdict(list)
    for key, value in pairs:
        values_by_key[key].append(value)
    return {key: _merged(key, values) for key, values in values_by_key.items()}


def _merged(key: str, values: list[object]) -> object:
    """Make one value of a key's several.

    Lists are joined. So are words that differ, where the graver one must be seen. Otherwise the
    last value stands, but nothing withdraws a request for the person's decision.
    """
    merged: object = None
    for index, value in enumerate(values):
        if isinstance(merged, list):
            merged += as_list(value)
        elif key in _JOINED_WHEN_REPEATED and as_text(merged) not in ("", value):
            return ", ".join(str(part) for part in [merged, *values[index:]])
        elif merged != Signal.DECISION_NEEDED:
            merged = value
    return merged
