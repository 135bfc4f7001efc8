"""Holds what the three panes of the opening screen share with those of the review screen."""

from textual.containers import Horizontal

SIDE_BY_SIDE_FROM = 120
"""In fewer columns, the panes fold into tabs."""


class PaneRow(Horizontal):
    """Sets bordered views side by side, and colours the border of the one that has the keys."""

    DEFAULT_CSS = """
    PaneRow { height: 1fr; }
    PaneRow > VirtualView {
        height: 1fr;
        border: round $faint;
        border-title-color: $muted;
        border-subtitle-color: $primary;
        &:focus { border: round $primary; border-title-color: $primary; }
    }
    PaneRow > #spec { width: 57fr; }
    PaneRow > #debate { width: 32fr; }
    PaneRow > #summary { width: 31fr; }
    """
