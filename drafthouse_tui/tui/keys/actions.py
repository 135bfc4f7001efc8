"""Lists every action whose key the config can change, and the sets that screens bind."""

from enum import Enum, StrEnum, auto
from typing import Self


class Group(Enum):
    """Names a set of actions that are bound in the same places, and listed together in the help."""

    # These seven are bound on the review screen, and ANYWHERE at home too.
    GO = auto()
    TIME = auto()
    POINT = auto()
    SPEC = auto()
    RUN = auto()
    VIEW = auto()
    ANYWHERE = auto()
    # In every view that scrolls.
    SCROLL = auto()
    # In the Spec pane.
    PASSAGE = auto()
    # In the decision dialog. RULE is in a batch too, and CHOICE only for choices to confirm.
    DECIDE = auto()
    RULE = auto()
    CHOICE = auto()
    # Each in its own dialog or screen.
    BATCH = auto()
    CURATE = auto()
    DIFF = auto()
    HOME = auto()


class Action(StrEnum):
    """Names everything that a key can do, if the person may give it another key.

    A row holds the action's name in the config, which is public; its group; its default keys, with
    commas between; and what the help says that it does.
    """

    group: Group
    keys: str
    does: str

    def __new__(cls, name: str, group: Group, keys: str, does: str) -> Self:
        """Make a member that equals its name in the config, and carries the rest of its row."""
        action = str.__new__(cls, name)
        action._value_ = name
        action.group = group
        action.keys = keys
        action.does = does
        return action

    @property
    def id(self) -> str:
        """Return the action's name in the config, as a plain string."""
        return self.value

    NEXT_FOR_YOU = (
        "next_for_you",
        Group.GO,
        "n",
        "Go to the next point that needs you, or has a choice to confirm",
    )
    NEXT_POINT = "next_point", Group.GO, "j", "Select the next point"
    PREVIOUS_POINT = "previous_point", Group.GO, "k", "Select the previous point"
    DESELECT = "deselect", Group.GO, "escape", "Select nothing"
    NEXT_PANE = "next_pane", Group.GO, "tab", "Go to the next pane"
    PREVIOUS_PANE = "previous_pane", Group.GO, "shift+tab", "Go to the previous pane"
    OUTLINE = "outline", Group.GO, "o", "Jump to a section of the spec"
    NEXT_DOCUMENT = "next_document", Group.GO, "L", "Go to the next document"
    PREVIOUS_DOCUMENT = "previous_document", Group.GO, "H", "Go to the previous document"
    DOCUMENTS = "documents", Group.GO, "D", "Choose a document, or read a context file"
    SEARCH = "search", Group.GO, "/", "Search this pane"

    BACK = "back", Group.TIME, "[", "Show the step before"
    FORWARD = "forward", Group.TIME, "]", "Show the step after"
    ROUND_BACK = "round_back", Group.TIME, "(", "Go back a round"
    ROUND_FORWARD = "round_forward", Group.TIME, ")", "Go on a round"
    POINT_BACK = "point_back", Group.TIME, "{", "Show the selected point's step before"
    POINT_FORWARD = "point_forward", Group.TIME, "}", "Show the selected point's step after"
    LIVE = "live", Group.TIME, "l", "Return to the live review, and have the spec follow it"
    DIFF = "diff", Group.TIME, "d", "Show the diff of the passage, the point or the step"
    PLAY = "play", Group.TIME, "p", "Play the review back, or stop"
    SLOWER = "slower", Group.TIME, "<", "Play more slowly"
    FASTER = "faster", Group.TIME, ">", "Play faster"
    AUDIT = "audit", Group.TIME, "w", "Show why each agent ran, with its prompt and reply"
    FORK = "fork", Group.TIME, "F", "Restart from the step in view, as a new review"

    ESCALATE = "escalate", Group.POINT, "e", "Decide the point, flagging it if need be"
    ACTIONS = "actions", Group.POINT, "enter", "List what can be done with the selection"
    OPEN_CODE = "open_code", Group.POINT, "g", "Go to the code that the point cites"
    COMMENT = "comment", Group.POINT, "c", "Comment on the point"
    PRIORITY = "priority", Group.POINT, "!", "Change the point's priority"
    REOPEN = "reopen", Group.POINT, "O", "Reopen the point"
    REVERT = "revert", Group.POINT, "u", "Revert the point's fix"
    ARBITRATE = "arbitrate", Group.POINT, "J", "Ask a fresh agent to arbitrate the point"
    CHECK_CLAIM = (
        "check_claim",
        Group.POINT,
        "C",
        "Ask a fresh agent to check a claim against the spec",
    )
    BATCH = "batch", Group.POINT, "b", "Rule on many points at once"
    TAKE_RULING = (
        "take_ruling",
        Group.POINT,
        "=",
        "Rule on it as you did on the point that it looks like",
    )
    TAKE_BACK = (
        "take_back",
        Group.POINT,
        "U",
        "Take back your last ruling, until an agent has acted on it",
    )

    SELECT = "select", Group.SPEC, "v", "Select a passage of the spec"
    SOURCE = "source", Group.SPEC, "V", "Show the spec as it was typed, or as it reads"
    OPEN_IMAGE = "open_image", Group.SPEC, "I", "Open an image that is in view"
    RAISE_POINT = "raise_point", Group.SPEC, "P", "Raise a point of your own"
    ASK = "ask", Group.SPEC, "A", "Ask the reviewer a question"
    EDIT = "edit", Group.SPEC, "E", "Edit the working copy in $EDITOR"
    MERGE = "merge", Group.SPEC, "M", "Merge in the changes to your own file"
    RECHECK = "recheck", Group.SPEC, "T", "Take in the new draft, and have the reviewer check it"
    APPLY = "apply", Group.SPEC, "a", "Apply the fixes to your own file, or undo that"
    COPY = "copy", Group.SPEC, "y", "Copy the selection, or the result"
    EXPORT = "export", Group.SPEC, "S", "Save the review as a file to share"
    COMMENTS = "comments", Group.SPEC, "K", "Choose the comments for the author, and send them"

    PAUSE = "pause", Group.RUN, "space", "Pause once this turn has finished, or go on"
    STEP = "step", Group.RUN, "s", "Take a single turn, then pause"
    RETRY = "retry", Group.RUN, "r", "Try a failed turn again"
    ADD_ROUND = "add_round", Group.RUN, "+", "Allow one more round, once at the cap"
    NOTE = "note", Group.RUN, "N", "Steer the next turn with a note"

    FILTER = "filter", Group.VIEW, "f", "Filter points by status and priority"
    FOLD = "fold", Group.VIEW, "x", "Read the selected thread whole, or else the notes"
    FOLD_ALL = "fold_all", Group.VIEW, "X", "Read every thread whole, or go back to the list"
    ZOOM = "zoom", Group.VIEW, "z", "Zoom this pane, or show all three"
    WIDEN = "widen", Group.VIEW, ".", "Make this pane wider"
    NARROW = "narrow", Group.VIEW, "comma", "Make this pane narrower"
    RESET_WIDTHS = "reset_widths", Group.VIEW, "0", "Give the panes their usual widths"
    RESULT = "result", Group.VIEW, "R", "Show what came of the review, or hide that"
    PALETTE = "palette", Group.VIEW, ":,ctrl+p", "Find a command by name"

    THEME = "theme", Group.ANYWHERE, "t", "Choose a theme"
    HELP = "help", Group.ANYWHERE, "?", "Show every key, and what the marks mean"
    QUIT = "quit", Group.ANYWHERE, "q", "Leave; 'drafthouse resume' goes on later"

    ROW_UP = "row_up", Group.SCROLL, "up", "Scroll up"
    ROW_DOWN = "row_down", Group.SCROLL, "down", "Scroll down"
    PAGE_UP = "page_up", Group.SCROLL, "pageup", "Scroll up a page"
    PAGE_DOWN = "page_down", Group.SCROLL, "pagedown", "Scroll down a page"
    TO_START = "to_start", Group.SCROLL, "home", "Go to the start"
    TO_END = "to_end", Group.SCROLL, "end", "Go to the end, and follow what arrives"

    NEXT_SENTENCE = "next_sentence", Group.PASSAGE, "right", "Select the next sentence"
    PREVIOUS_SENTENCE = "previous_sentence", Group.PASSAGE, "left", "Select the sentence before"
    EXTEND_SENTENCE = "extend_sentence", Group.PASSAGE, "shift+right", "Add the next sentence"
    EXTEND_DOWN = "extend_down", Group.PASSAGE, "shift+down", "Add the next block"
    EXTEND_UP = "extend_up", Group.PASSAGE, "shift+up", "Add the block before"

    OPTION_1 = "option_1", Group.DECIDE, "1", "Have it fixed by that option"
    OPTION_2 = "option_2", Group.DECIDE, "2", "Have it fixed by that option"
    OPTION_3 = "option_3", Group.DECIDE, "3", "Have it fixed by that option"
    OPTION_4 = "option_4", Group.DECIDE, "4", "Have it fixed by that option"
    OPTION_5 = "option_5", Group.DECIDE, "5", "Have it fixed by that option"
    OPTION_6 = "option_6", Group.DECIDE, "6", "Have it fixed by that option"
    OPTION_7 = "option_7", Group.DECIDE, "7", "Have it fixed by that option"
    OPTION_8 = "option_8", Group.DECIDE, "8", "Have it fixed by that option"
    OPTION_9 = "option_9", Group.DECIDE, "9", "Have it fixed by that option"
    WRITE_RULING = "write_ruling", Group.DECIDE, "w", "Write how it is to be fixed"
    AMEND = "amend", Group.DECIDE, "m", "Choose an option, and add to it"
    DISMISS_BECAUSE = "dismiss_because", Group.DECIDE, "I", "Dismiss it, with a reason"
    DEFER_BECAUSE = "defer_because", Group.DECIDE, "F", "Put it off, with a reason"
    DISCUSS = "discuss", Group.DECIDE, "a", "Ask the reviewer about it"
    ADOPT_ANSWER = "adopt_answer", Group.DECIDE, "t", "Make the last answer your ruling"
    SKIP = "skip", Group.DECIDE, "n", "Leave it for now, and go to the next"
    HAND_OFF = "hand_off", Group.DECIDE, "h", "Hand it to someone else, as a write-up"

    SIDE_REVIEWER = "side_reviewer", Group.RULE, "r", "Side with the reviewer: have it fixed"
    SIDE_IMPLEMENTER = "side_implementer", Group.RULE, "i", "Side with the implementer: dismiss"
    DEFER = "defer", Group.RULE, "f", "Put it off; it no longer blocks"

    CONFIRM = "confirm", Group.CHOICE, "y", "Confirm what the fix decided or assumed"
    OVERRULE = "overrule", Group.CHOICE, "u", "Overrule that: take the fix out, and flag the point"

    TICK = "tick", Group.BATCH, "space", "Tick or untick the point"
    TICK_ALL = "tick_all", Group.BATCH, "a", "Tick all, or none"

    KEEP_COMMENT = "keep_comment", Group.CURATE, "a", "Keep the comment, and go to the next"
    DROP_COMMENT = (
        "drop_comment",
        Group.CURATE,
        "d",
        "Drop the comment, which dismisses an unfinished point",
    )
    REWORD_COMMENT = "reword_comment", Group.CURATE, "w", "Put the comment in your own words"
    POST = "post", Group.CURATE, "p", "Post the kept comments to the pull request, after asking"

    NEXT_CHANGE = "next_change", Group.DIFF, "n,j", "Go to the next change"
    PREVIOUS_CHANGE = "previous_change", Group.DIFF, "p,k", "Go to the change before"
    DIFF_BACK = "diff_back", Group.DIFF, "[", "End a step earlier"
    DIFF_FORWARD = "diff_forward", Group.DIFF, "]", "End a step later"
    BASE_BACK = "base_back", Group.DIFF, "{", "Start a step earlier"
    BASE_FORWARD = "base_forward", Group.DIFF, "}", "Start a step later"
    DIFF_SCOPE = (
        "diff_scope",
        Group.DIFF,
        "tab",
        "Switch between the selection, the step and the whole review",
    )
    DIFF_SEARCH = "diff_search", Group.DIFF, "/", "Search the diff"
    DIFF_COPY = "diff_copy", Group.DIFF, "y", "Copy the diff"
    DIFF_CLOSE = "diff_close", Group.DIFF, "escape,d,q", "Close the diff"

    NEW_REVIEW = "new_review", Group.HOME, "n", "Start a review of a file or a folder"
    DEMO = "demo", Group.HOME, "d", "Watch the demo"


def _actions_in(*groups: Group) -> tuple[Action, ...]:
    return tuple(action for group in groups for action in Action if action.group is group)


ANYWHERE = _actions_in(Group.ANYWHERE)
SCROLL = _actions_in(Group.SCROLL)
PASSAGE = _actions_in(Group.PASSAGE)
DECIDE = _actions_in(Group.DECIDE)
RULE = _actions_in(Group.RULE)
CHOICE = _actions_in(Group.CHOICE)
BATCH = _actions_in(Group.BATCH)
CURATE = _actions_in(Group.CURATE)
IN_COMMENTS = (
    *CURATE,
    *ANYWHERE,
    Action.COMMENTS,
    Action.DESELECT,
    Action.NEXT_POINT,
    Action.PREVIOUS_POINT,
    Action.NEXT_PANE,
    Action.PREVIOUS_PANE,
    Action.RAISE_POINT,
    Action.COPY,
    Action.EXPORT,
    Action.RETRY,
    Action.PAGE_UP,
    Action.PAGE_DOWN,
)
DIFF = _actions_in(Group.DIFF)
HOME = _actions_in(Group.HOME)
REVIEW = _actions_in(
    Group.GO, Group.TIME, Group.POINT, Group.SPEC, Group.RUN, Group.VIEW, Group.ANYWHERE
)
GROUPS = {
    "Getting around": _actions_in(Group.GO),
    "The timeline": _actions_in(Group.TIME),
    "Points": _actions_in(Group.POINT),
    "The spec": _actions_in(Group.SPEC),
    "The agents": _actions_in(Group.RUN),
    "The view": _actions_in(Group.VIEW, Group.ANYWHERE, Group.SCROLL),
    "With a passage selected (up and down move by block)": PASSAGE,
    "In the decision dialog": (*DECIDE, *RULE, *CHOICE),
    "In a batch, as well": BATCH,
    "In the comments for the author": CURATE,
    "In a diff": DIFF,
    "At home": HOME,
}
"""The sections of the help, by heading."""
BY_ID = {action.id: action for action in Action}
