"""Carries out the keys that list other actions: the command palette, and the selection's menu."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.dialogs.menu import Finder, Item, Menu
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.services.selection import Selection
from drafthouse_tui.tui.widgets.panes import Panes

_FOR_A_POINT = (
    Action.ESCALATE,
    Action.TAKE_RULING,
    Action.TAKE_BACK,
    Action.DIFF,
    Action.OPEN_CODE,
    Action.COMMENT,
    Action.COMMENTS,
    Action.PRIORITY,
    Action.REOPEN,
    Action.REVERT,
    Action.ARBITRATE,
    Action.CHECK_CLAIM,
    Action.ASK,
    Action.EDIT,
    Action.COPY,
    Action.FOLD,
)
_FOR_A_PASSAGE = (Action.RAISE_POINT, Action.ASK, Action.DIFF, Action.EDIT, Action.COPY)
_FOR_A_QUESTION = (Action.RAISE_POINT, Action.ASK, Action.OPEN_CODE, Action.COPY, Action.FOLD)


@dataclass
class MenuControls:
    """Lets the person pick an action from a list, without knowing its key."""

    app: BaseApp
    panes: Panes
    jobs: Jobs
    selection: Selection
    is_available: Callable[[Action], bool]
    run_by_name: Callable[[str], Awaitable[None]]

    def handlers(self) -> Handlers:
        """Return the handlers of the keys that open a list of actions."""
        return {
            Action.PALETTE: Handler(self._show_palette),
            Action.ACTIONS: Handler(self._show_actions_for_selection),
        }

    def _show_palette(self) -> None:
        """List every action, even one that is not available, which then says why it is not."""
        items = [
            self._item(action, detail=action.id.replace("_", " "))
            for action in keys.REVIEW
            if action is not Action.PALETTE
        ]
        self.jobs.show_dialog(Finder("Commands", items), self.run_by_name)

    def _show_actions_for_selection(self) -> None:
        if self.panes.spec.cursor:
            self._show_menu("The passage", _FOR_A_PASSAGE)
        elif not self.panes.selected:
            self._show_palette()
        elif self.selection.point:
            self._show_menu(self.panes.selected, _FOR_A_POINT)
        else:
            self._show_menu(self.panes.selected, _FOR_A_QUESTION)

    def _show_menu(self, heading: str, actions: tuple[Action, ...]) -> None:
        items = [self._item(action) for action in actions if self.is_available(action)]
        self.jobs.show_dialog(Menu(heading, items), self.run_by_name)

    def _item(self, action: Action, detail: str = "") -> Item:
        return Item(action.id, action.does, detail, hotkey=self.app.keys_for(action))
