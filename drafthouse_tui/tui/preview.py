"""Passes a spec from the command line to the first frame. It imports nothing of Textual."""

from typing import NamedTuple

from drafthouse_tui.spec.blocks import Syntax


class Preview(NamedTuple):
    """Holds the spec that is shown while its review opens."""

    text: str
    """It is empty if the panes are to be shown before the spec can be."""
    syntax: Syntax
