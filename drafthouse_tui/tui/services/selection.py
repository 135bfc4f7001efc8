"""Finds the point or the question that a key should act on."""

from dataclasses import dataclass

from drafthouse_tui.debate.state import Point, Question
from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.widgets.panes import Panes


@dataclass
class Selection:
    """Looks up what is selected in the live review, even while the panes show an earlier step."""

    app: BaseApp
    session: Session
    panes: Panes

    @property
    def point(self) -> Point | None:
        """Return the selected point as it stands after the last step."""
        return self.session.reader.state.points.get(self.panes.selected or "")

    @property
    def question(self) -> Question | None:
        """Return the selected question as it stands after the last step."""
        return self.session.reader.state.questions.get(self.panes.selected or "")

    @property
    def point_to_act_on(self) -> Point | None:
        """Return the selected point, unless the review is read-only."""
        return self.point if self.session.reader.writable else None

    def can_act_on_point(self) -> bool:
        """Return whether `require_point` would succeed."""
        return self.point_to_act_on is not None

    def require_point(self) -> Point:
        """Return the point to act on, or raise `InputError` to say why there is none."""
        self.session.require_writable()
        point = self.point
        if point is None:
            down = self.app.key(Action.NEXT_POINT)
            up = self.app.key(Action.PREVIOUS_POINT)
            raise InputError(f"Select a point first, with {down}, {up} or a click.")
        return point


def neighbour(ids: list[str], current: str | None, by: int) -> str | None:
    """Return the ID that is `by` places on from the current one, going round at either end."""
    if not ids:
        return None
    if current not in ids:
        return ids[0] if by > 0 else ids[-1]
    return ids[(ids.index(current) + by) % len(ids)]
