"""Declares every key. The bindings, the help and the command palette come from here.

To add a key to the review screen, add a row to `actions.Action`, list it in `keymap.NEWER_ACTIONS`,
and add a `Handler` for it to the `handlers` table of one class in `tui/controls/`. Other screens
and widgets handle an action with Textual's `action_<name>` method. A key that the config cannot
change is a row in `fixed`.
"""

from drafthouse_tui.tui.keys.actions import (
    ANYWHERE,
    BATCH,
    BY_ID,
    CHOICE,
    DECIDE,
    DIFF,
    GROUPS,
    HOME,
    PASSAGE,
    REVIEW,
    RULE,
    SCROLL,
    Action,
)
from drafthouse_tui.tui.keys.binding import bindings, fixed_bindings, names_of, shown
from drafthouse_tui.tui.keys.fixed import (
    FIXED_ANYWHERE,
    FIXED_AT_HOME,
    FIXED_IN_APPLY,
    FIXED_IN_AUDIT,
    FIXED_IN_CODE,
    FIXED_IN_COMPOSER,
    FIXED_IN_DECISION,
    FIXED_IN_DIALOG,
    FIXED_IN_FILE,
    FIXED_IN_FINDER,
    FIXED_IN_HELP,
    FIXED_IN_LIST,
    FIXED_IN_MENU,
    FIXED_IN_PICKER,
    FIXED_IN_PROMPT,
    FIXED_IN_SEARCH,
    FIXED_WHILE_OPENING,
)
from drafthouse_tui.tui.keys.keymap import check_keymap, with_room_made

__all__ = [
    "ANYWHERE",
    "BATCH",
    "BY_ID",
    "CHOICE",
    "DECIDE",
    "DIFF",
    "FIXED_ANYWHERE",
    "FIXED_AT_HOME",
    "FIXED_IN_APPLY",
    "FIXED_IN_AUDIT",
    "FIXED_IN_CODE",
    "FIXED_IN_COMPOSER",
    "FIXED_IN_DECISION",
    "FIXED_IN_DIALOG",
    "FIXED_IN_FILE",
    "FIXED_IN_FINDER",
    "FIXED_IN_HELP",
    "FIXED_IN_LIST",
    "FIXED_IN_MENU",
    "FIXED_IN_PICKER",
    "FIXED_IN_PROMPT",
    "FIXED_IN_SEARCH",
    "FIXED_WHILE_OPENING",
    "GROUPS",
    "HOME",
    "PASSAGE",
    "REVIEW",
    "RULE",
    "SCROLL",
    "Action",
    "bindings",
    "check_keymap",
    "fixed_bindings",
    "names_of",
    "shown",
    "with_room_made",
]
