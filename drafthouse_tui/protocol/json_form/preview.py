"""Reads a JSON reply that is still arriving, for display only."""

from pydantic_core import from_json

from drafthouse_tui.protocol.json_form import fields
from drafthouse_tui.protocol.json_form.decoding import start_of_json
from drafthouse_tui.protocol.json_form.reading import moves_in_object
from drafthouse_tui.protocol.moves import Garbled, Move
from drafthouse_tui.text import well_formed


def preview_json_reply(partial: str, *, whole_strings: bool = False) -> list[Move] | str:
    """Return the moves so far or, for a reply that is one choice, the reason so far.

    With `whole_strings`, the string that is still arriving is left out.
    """
    text = well_formed(partial[start_of_json(partial) :])
    try:
        data = from_json(text, allow_partial="on" if whole_strings else "trailing-strings")
    except ValueError:
        return []
    if not isinstance(data, dict):
        return []
    if fields.REASON.key in data:
        return fields.REASON.read(data)
    # A move that cannot be read yet is most likely only unfinished.
    return [move for move in moves_in_object(data) if not isinstance(move, Garbled)]
