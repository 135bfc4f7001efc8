"""Lists the keys that the config cannot change, by the screen, dialog or widget that has them."""

from typing import NamedTuple


class FixedKey(NamedTuple):
    """Holds a key that the config cannot change."""

    keys: str
    action: str
    """The Textual action that it runs."""


# Screens.
FIXED_ANYWHERE = (FixedKey("ctrl+c", "quit"),)
FIXED_WHILE_OPENING = (FixedKey("q", "app.quit"),)
FIXED_AT_HOME = (
    FixedKey("enter", "open"),
    FixedKey("slash", "search"),
    FixedKey("x,delete", "delete"),
    FixedKey("escape", "end_search"),
)
FIXED_IN_PICKER = (
    FixedKey("enter", "start"),
    FixedKey("space", "remember"),
    FixedKey("q,escape", "cancel"),
)
FIXED_IN_AUDIT = (
    FixedKey("enter,p", "read_prompt"),
    FixedKey("r", "read_reply"),
    FixedKey("escape,q,w", "close"),
)
FIXED_IN_FILE = (
    FixedKey("slash", "search"),
    FixedKey("y", "copy"),
    FixedKey("escape,q", "close"),
)
FIXED_IN_CODE = (
    FixedKey("n,j", "step(1)"),
    FixedKey("p,k", "step(-1)"),
    *FIXED_IN_FILE,
)

# Dialogs. Each has the keys of `FIXED_IN_DIALOG` as well as its own.
FIXED_IN_DIALOG = (FixedKey("escape", "back"),)
FIXED_IN_APPLY = (
    FixedKey("space", "tick"),
    FixedKey("enter", "choose('apply')"),
    FixedKey("d", "choose('preview')"),
    FixedKey("u", "choose('undo')"),
)
FIXED_IN_DECISION = (
    FixedKey("enter", "send"),
    FixedKey("tab", "next_decision"),
)
FIXED_IN_PROMPT = (
    FixedKey("enter", "send"),
    FixedKey("tab", "next_priority"),
)
FIXED_IN_REWORDING = (
    FixedKey("enter", "save"),
    FixedKey("ctrl+r", "restore"),
    FixedKey("ctrl+g", "edit"),
)
FIXED_IN_HELP = (FixedKey("question_mark,q", "back"),)
FIXED_IN_MENU = (FixedKey("enter", "choose"),)
FIXED_IN_FINDER = (
    FixedKey("up", "move(-1)"),
    FixedKey("down", "move(1)"),
    FixedKey("pageup", "move(-10)"),
    FixedKey("pagedown", "move(10)"),
)

# Widgets.
FIXED_IN_COMPOSER = (FixedKey("ctrl+j,shift+enter", "new_line"),)
FIXED_IN_LIST = (
    FixedKey("j", "row_down"),
    FixedKey("k", "row_up"),
)
FIXED_IN_FIXES = (
    FixedKey("j", "move(1)"),
    FixedKey("k", "move(-1)"),
)
FIXED_IN_HOME_SEARCH = (
    FixedKey("down", "screen.move(1)"),
    FixedKey("up", "screen.move(-1)"),
)
FIXED_IN_SEARCH = (
    FixedKey("down", "go(1)"),
    FixedKey("up", "go(-1)"),
    FixedKey("escape,tab", "close"),
)
