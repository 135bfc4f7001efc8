"""Describes and reads the JSON form of a reply.

`fields` declares each move's keys once. `schema` builds a turn's schema from them, `decoding` finds
the JSON in a reply, `reading` turns it into moves, and `preview` does so while it is arriving.
"""

from drafthouse_tui.protocol.json_form.decoding import looks_like_json
from drafthouse_tui.protocol.json_form.field_types import Schema, choice_of, object_of
from drafthouse_tui.protocol.json_form.preview import preview_json_reply
from drafthouse_tui.protocol.json_form.schema import ROOMY, TIGHT, notes_schema, reply_schema

__all__ = [
    "ROOMY",
    "TIGHT",
    "Schema",
    "choice_of",
    "looks_like_json",
    "notes_schema",
    "object_of",
    "preview_json_reply",
    "reply_schema",
]
