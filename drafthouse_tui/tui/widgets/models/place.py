"""Passes a position in the panes from the opening screen to the review screen."""

from typing import NamedTuple

from drafthouse_tui.tui.widgets.models.scrolling import Position


class Place(NamedTuple):
    """Says where the person had got to while the review opened."""

    pane_id: str | None
    """The pane that has the keys."""
    spec_top: Position
