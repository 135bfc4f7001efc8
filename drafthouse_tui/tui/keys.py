"""Every key, once. Bindings, help, the command palette and the footers are all made from this."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import NamedTuple

from textual.binding import Binding, BindingType
from textual.keys import Keys, format_key

from drafthouse_tui.errors import InputError


class Key(NamedTuple):
    id: str
    """Its name in the config, which is public, and that of its action."""
    keys: str
    does: str


GO = (
    Key("next_for_you", "n", "Go to the next point that needs you, or has a choice to confirm"),
    Key("next_point", "j", "Select the next point"),
    Key("previous_point", "k", "Select the previous point"),
    Key("deselect", "escape", "Select nothing"),
    Key("next_pane", "tab", "Go to the next pane"),
    Key("previous_pane", "shift+tab", "Go to the previous pane"),
    Key("outline", "o", "Jump to a section of the spec"),
    Key("search", "/", "Search this pane"),
)
TIME = (
    Key("back", "[", "Show the step before"),
    Key("forward", "]", "Show the step after"),
    Key("point_back", "{", "Show the selected point's step before"),
    Key("point_forward", "}", "Show the selected point's step after"),
    Key("live", "l", "Return to the live review, and follow it"),
    Key("diff", "d", "Show the diff of the passage, the point or the step"),
    Key("play", "p", "Play the review back, or stop"),
    Key("slower", "<", "Play more slowly"),
    Key("faster", ">", "Play faster"),
    Key("audit", "w", "Show why each agent ran, with its prompt and reply"),
    Key("fork", "F", "Restart from the step in view, as a new review"),
)
TAKE_RULING = Key("take_ruling", "=", "Rule on it as you did on the point that it looks like")
POINT = (
    Key("escalate", "e", "Decide the point, flagging it if need be"),
    Key("actions", "enter", "List what can be done with the selection"),
    Key("comment", "c", "Comment on the point"),
    Key("priority", "!", "Change the point's priority"),
    Key("reopen", "O", "Reopen the point"),
    Key("revert", "u", "Revert the point's fix"),
    Key("arbitrate", "J", "Ask a fresh agent to arbitrate the point"),
    Key("check_claim", "C", "Ask a fresh agent to check a claim against the spec"),
    Key("batch", "b", "Rule on many points at once"),
    TAKE_RULING,
)
SPEC = (
    Key("select", "v", "Select a passage of the spec"),
    Key("raise_point", "P", "Raise a point of your own"),
    Key("ask", "A", "Ask the reviewer a question"),
    Key("edit", "E", "Edit the working copy in $EDITOR"),
    Key("merge", "M", "Merge in the changes to your own file"),
    Key("apply", "a", "Apply the fixes to your own file, or undo that"),
    Key("copy", "y", "Copy the selection"),
)
RUN = (
    Key("pause", "space", "Pause once this turn has finished, or go on"),
    Key("step", "s", "Take a single turn, then pause"),
    Key("retry", "r", "Try a failed turn again"),
    Key("add_round", "+", "Allow one more round, once at the cap"),
    Key("note", "N", "Steer the next turn with a note"),
)
VIEW = (
    Key("filter", "f", "Filter points by status and priority"),
    Key("fold", "x", "Fold or unfold the selected thread, or else the notes"),
    Key("fold_all", "X", "Fold or unfold every thread"),
    Key("zoom", "z", "Zoom this pane, or show all three"),
    Key("palette", ":,ctrl+p", "Find a command by name"),
)
ANYWHERE = (
    Key("theme", "t", "Choose a theme"),
    Key("help", "?", "Show every key, and what the marks mean"),
    Key("quit", "q", "Leave; 'drafthouse resume' goes on later"),
)
SCROLL = (
    Key("row_up", "up", "Scroll up"),
    Key("row_down", "down", "Scroll down"),
    Key("page_up", "pageup", "Scroll up a page"),
    Key("page_down", "pagedown", "Scroll down a page"),
    Key("to_start", "home", "Go to the start"),
    Key("to_end", "end", "Go to the end, and follow what arrives"),
)
PASSAGE = (
    Key("next_sentence", "right", "Select the next sentence"),
    Key("previous_sentence", "left", "Select the sentence before"),
    Key("extend_sentence", "shift+right", "Add the next sentence"),
    Key("extend_down", "shift+down", "Add the next block"),
    Key("extend_up", "shift+up", "Add the block before"),
)
RULE = (
    Key("side_reviewer", "r", "Side with the reviewer: have it fixed"),
    Key("side_implementer", "i", "Side with the implementer: dismiss"),
    Key("defer", "f", "Put it off; it no longer blocks"),
)
DECIDE = (
    *(
        Key(f"option_{number}", str(number), "Have it fixed by that option")
        for number in range(1, 10)
    ),
    Key("write_ruling", "w", "Write how it is to be fixed"),
    Key("hand_off", "h", "Hand it to someone else, as a brief"),
)
CHOICE = (
    Key("confirm", "y", "Confirm what the fix decided or assumed"),
    Key("overrule", "u", "Overrule that: take the fix out, and flag the point"),
)
BATCH = (
    Key("tick", "space", "Tick or untick the point"),
    Key("tick_all", "a", "Tick all, or none"),
)
DIFF = (
    Key("next_change", "n,j", "Go to the next change"),
    Key("previous_change", "p,k", "Go to the change before"),
    Key("diff_back", "[", "End a step earlier"),
    Key("diff_forward", "]", "End a step later"),
    Key("base_back", "{", "Start a step earlier"),
    Key("base_forward", "}", "Start a step later"),
    Key("diff_scope", "tab", "Switch between the selection, the step and the whole review"),
    Key("diff_search", "/", "Search the diff"),
    Key("diff_copy", "y", "Copy the diff"),
    Key("diff_close", "escape,d,q", "Close the diff"),
)
HOME = (Key("new_review", "n", "Start a review of a file"), Key("demo", "d", "Watch the demo"))

REVIEW = (*GO, *TIME, *POINT, *SPEC, *RUN, *VIEW, *ANYWHERE)
GROUPS = {
    "Getting around": GO,
    "The timeline": TIME,
    "Points": POINT,
    "The spec": SPEC,
    "The agents": RUN,
    "The view": (*VIEW, *ANYWHERE, *SCROLL),
    "With a passage selected (up and down move by block)": PASSAGE,
    "In the decision dialog": (*DECIDE, *RULE, *CHOICE),
    "In a batch, as well": BATCH,
    "In a diff": DIFF,
    "At home": HOME,
}
BY_ID = {key.id: key for group in GROUPS.values() for key in group}

_FIXED_IN_LISTS = (Key("choosing in a list", "up,down,j,k,enter,escape", ""),)
# A config may have given their keys to other actions before these existed, and it must keep working.
_GIVE_WAY = (TAKE_RULING, *CHOICE)
_ACTIVE_TOGETHER = (
    (*REVIEW, *SCROLL, *PASSAGE),
    (*DECIDE, *RULE, *CHOICE, TAKE_RULING, *SCROLL, Key("closing a dialog", "escape", "")),
    (*BATCH, *RULE, *_FIXED_IN_LISTS),
    (*DIFF, *SCROLL),
    (*HOME, *ANYWHERE, *_FIXED_IN_LISTS),
)


def bindings(
    keys: Iterable[Key], action: str = "{}", *, at_once: bool = False
) -> list[BindingType]:
    """`at_once` acts before the next key is routed, so that what is typed ahead lands in the dialog that this opens."""
    return [
        Binding(
            key.keys,
            action.format(key.id),
            show=False,
            priority=at_once,
            id=key.id,
            tooltip=key.does,
        )
        for key in keys
    ]


def names_of(keys: str) -> list[str]:
    """As Textual calls them."""
    return [binding.key for binding in Binding.make_bindings([(keys, "")])]


def shown(keys: str) -> list[str]:
    """As a person would read them."""
    parts = (name.rpartition("+") for name in names_of(keys))
    return [
        f"{held}{plus}{'enter' if key == 'enter' else format_key(key)}" for held, plus, key in parts
    ]


def with_room_made(keymap: Mapping[str, str]) -> dict[str, str]:
    """The keymap, with a spare key for each of the newer actions whose own key the person has given to another."""
    result = dict(keymap)
    for key in _GIVE_WAY:
        rivals = {
            other.id for together in _ACTIVE_TOGETHER if key in together for other in together
        }
        taken = {
            name for action, keys in result.items() if action in rivals for name in names_of(keys)
        }
        if key.id not in keymap and names_of(key.keys)[0] in taken:
            result[key.id] = next(
                spare for spare in (f"f{number}" for number in range(2, 25)) if spare not in taken
            )
    return result


def check_keymap(keymap: Mapping[str, str]) -> None:
    for name, keys in keymap.items():
        if name not in BY_ID:
            meant = get_close_matches(name, BY_ID, 1)
            hint = (
                f"Did you mean '{meant[0]}'?"
                if meant
                else "The help screen gives each action's name."
            )
            raise InputError(f"[keys] has no action called '{name}'. {hint}")
        if not all(map(_is_a_key, keys.split(","))):
            raise InputError(
                f'keys.{name}: \'{keys}\' is no key. Write one as "g", "G", "ctrl+g", "f2" or "comma".'
            )
    keymap = with_room_made(keymap)
    for together in _ACTIVE_TOGETHER:
        taken = {"ctrl+c": "quitting"}
        for key in together:
            for name in names_of(keymap.get(key.id, key.keys)):
                if taken.setdefault(name, key.id) != key.id:
                    raise InputError(
                        f"[keys]: {shown(name)[0]} would be for both {taken[name]} and {key.id}. Give one another key."
                    )


def _is_a_key(name: str) -> bool:
    name = name.strip()
    *held, key = [name] if len(name) == 1 else name.split("+")
    named = key in {member.value for member in Keys} or len(format_key(key)) == 1
    return bool(key) and set(held) <= {"ctrl", "shift", "alt"} and named
