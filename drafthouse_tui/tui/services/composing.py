"""Makes the box that a dialog gives the person to write in."""

from typing import TYPE_CHECKING

from drafthouse_tui.files.unsent import UnsentTexts

if TYPE_CHECKING:
    from drafthouse_tui.tui.widgets.composer import Composer


def new_composer(unsent: UnsentTexts, name: str, placeholder: str, text: str = "") -> "Composer":
    """Return a box that holds the unsent text of this name, or else `text`."""
    # Textual's text area is slow to import, and the panes should not wait for it.
    from drafthouse_tui.tui.widgets.composer import Composer

    return Composer(unsent, name, placeholder, text)
