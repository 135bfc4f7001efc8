"""The shape of a group of controls."""

from drafthouse_tui.tui.desk import Desk


class Controls:
    """A `do_<action>` raises `InputError` to say why it cannot. A `can_<action>` keeps it out of menus meanwhile."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.app = desk.app
        self.review = desk.review
        self.panes = desk.panes
