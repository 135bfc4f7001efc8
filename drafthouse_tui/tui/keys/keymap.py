"""Checks the config's `[keys]` table, which gives actions other keys than their defaults."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import NamedTuple

from textual.keys import Keys, format_key

from drafthouse_tui.errors import InputError
from drafthouse_tui.tui.keys.actions import (
    ANYWHERE,
    BATCH,
    BY_ID,
    CHOICE,
    CURATE,
    DECIDE,
    DIFF,
    HOME,
    IN_COMMENTS,
    PASSAGE,
    REVIEW,
    RULE,
    SCROLL,
    Action,
)
from drafthouse_tui.tui.keys.binding import names_of, shown


class _Context(NamedTuple):
    """Holds the keys that work at the same moment, of which no two may be the same."""

    actions: tuple[Action, ...]
    fixed: Mapping[str, str]
    """The keys that cannot be changed there, by what they are for."""


_LIST_KEYS = {"choosing in a list": "up,down,j,k,enter,escape"}
_CONTEXTS = (
    _Context((*REVIEW, *SCROLL, *PASSAGE), {}),
    _Context(
        (*DECIDE, *RULE, *CHOICE, Action.TAKE_RULING, Action.TAKE_BACK, Action.OPEN_CODE, *SCROLL),
        {"closing a dialog": "escape"},
    ),
    _Context((*BATCH, *RULE), _LIST_KEYS),
    _Context((*IN_COMMENTS, *SCROLL), {}),
    _Context((*DIFF, *SCROLL), {}),
    _Context((*HOME, *ANYWHERE), _LIST_KEYS),
)
# Every action that is newer than the first release belongs here. A config may have given its key
# to another action before it existed, and must keep working.
NEWER_ACTIONS = (
    Action.TAKE_RULING,
    *CHOICE,
    Action.ROUND_BACK,
    Action.ROUND_FORWARD,
    Action.TAKE_BACK,
    Action.EXPORT,
    Action.WIDEN,
    Action.NARROW,
    Action.RESET_WIDTHS,
    Action.RESULT,
    Action.AMEND,
    Action.DISMISS_BECAUSE,
    Action.DEFER_BECAUSE,
    Action.DISCUSS,
    Action.ADOPT_ANSWER,
    Action.SKIP,
    Action.NEXT_DOCUMENT,
    Action.PREVIOUS_DOCUMENT,
    Action.DOCUMENTS,
    Action.RECHECK,
    Action.SOURCE,
    Action.OPEN_IMAGE,
    Action.OPEN_CODE,
    Action.COMMENTS,
    *CURATE,
)
_MODIFIERS = {"ctrl", "shift", "alt"}


def with_room_made(keymap: Mapping[str, str]) -> dict[str, str]:
    """Return the keymap, with a spare key for each newer action whose own key it gives away."""
    result = dict(keymap)
    for action in NEWER_ACTIONS:
        taken = _keys_given_beside(action, result)
        if action.id not in keymap and names_of(action.keys)[0] in taken:
            spares = (f"f{number}" for number in range(2, 25))
            result[action.id] = next(spare for spare in spares if spare not in taken)
    return result


def _keys_given_beside(action: Action, keymap: Mapping[str, str]) -> set[str]:
    """Return the keys that the keymap gives to the actions that work together with this one."""
    taken: set[str] = set()
    for context in _CONTEXTS:
        if action in context.actions:
            for name, keys in keymap.items():
                if name in context.actions:
                    taken.update(names_of(keys))
    return taken


def check_keymap(keymap: Mapping[str, str]) -> None:
    """Raise `InputError` for an unknown action or key in the config, or a key with two uses."""
    for name, keys in keymap.items():
        if name not in BY_ID:
            advice = "The help screen gives each action's name."
            if meant := get_close_matches(name, BY_ID, 1):
                advice = f"Did you mean '{meant[0]}'?"
            raise InputError(f"[keys] has no action called '{name}'. {advice}")
        if not all(map(_is_a_key, keys.split(","))):
            raise InputError(
                f"keys.{name}: '{keys}' is no key. "
                'Write one as "g", "G", "ctrl+g", "f2" or "comma".'
            )
    complete = with_room_made(keymap)
    for context in _CONTEXTS:
        _check_no_clash(context, complete)


def _check_no_clash(context: _Context, keymap: Mapping[str, str]) -> None:
    keys_by_use = {action.id: keymap.get(action.id, action.keys) for action in context.actions}
    keys_by_use.update(context.fixed)
    use_by_key = {"ctrl+c": "quitting"}
    for use, keys in keys_by_use.items():
        for name in names_of(keys):
            first_use = use_by_key.setdefault(name, use)
            if first_use != use:
                raise InputError(
                    f"[keys]: {shown(name)[0]} would be for both {first_use} and {use}. "
                    "Give one another key."
                )


def _is_a_key(name: str) -> bool:
    name = name.strip()
    # A single character may be "+" itself.
    *modifiers, key = [name] if len(name) == 1 else name.split("+")
    is_known = key in {member.value for member in Keys} or len(format_key(key)) == 1
    return bool(key) and set(modifiers) <= _MODIFIERS and is_known
