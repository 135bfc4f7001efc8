"""Draws the three panes, and lets the spec be read, before the engine is even imported."""

import re
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from drafthouse_tui.spec.document import Document, read_document
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.layout.pane_row import PaneRow
from drafthouse_tui.tui.layout.widths import SIDE_BY_SIDE_FROM
from drafthouse_tui.tui.preview import Preview
from drafthouse_tui.tui.render.rows import Caption, styled
from drafthouse_tui.tui.render.spec_pieces import SpecPieces, Viewing
from drafthouse_tui.tui.widgets.models.place import Place
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

# The first 120 lines, where a line of over 2,000 characters counts as several.
_TOP_OF_SPEC = re.compile(r"(?:[^\n]{0,2000}\n?){1,120}")
_PANE_KEYS = (Action.NEXT_PANE, Action.PREVIOUS_PANE)


class _SpecView(VirtualView):
    """Shows the spec with the gutter of the spec pane, so the text stays put when that opens."""

    GUTTER = 3

    def __init__(self, preview: Preview) -> None:
        super().__init__(id="spec")
        self._preview = preview
        # Only the top is parsed for the first frame, which is then quick at any length.
        top = _TOP_OF_SPEC.match(preview.text)
        self._show(Document(top[0] if top else "", preview.syntax))

    def on_focus(self) -> None:
        """Parse the whole spec before the keys can scroll it. The review reuses that work."""
        self._show(read_document(self._preview.text, self._preview.syntax))

    def _show(self, document: Document) -> None:
        self.set_pieces(SpecPieces(document, colours_code=False, viewing=Viewing()))


class OpeningScreen(Screen[None]):
    """Stands in for the review screen while a review opens. It lies under every other screen.

    The person can move between the panes and scroll. The app keeps any other key for later.
    """

    AUTO_FOCUS = "#debate"
    DEFAULT_CSS = "OpeningScreen { padding: 1 0 3 0; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.fixed_bindings(keys.FIXED_WHILE_OPENING),
        *keys.bindings(_PANE_KEYS, at_once=True),
    ]

    def __init__(self, preview: Preview | None) -> None:
        super().__init__()
        self._preview = preview
        self._spec: _SpecView | None = None

    def compose(self) -> ComposeResult:
        """Lay out the panes as the review screen will. A narrow screen shows only the spec."""
        if self._preview is None:
            return
        self._spec = _SpecView(self._preview)
        panes: dict[str, VirtualView] = {"Opening…": self._spec}
        if self._is_wide:
            debate = VirtualView(id="debate")
            debate.set_pieces([Caption("Opening…")])
            panes = {"Spec": self._spec, "Debate": debate, "Summary": VirtualView(id="summary")}
        for title, pane in panes.items():
            pane.border_title = styled((title, app_of(self).palette.bold))
        yield PaneRow(*panes.values())

    def on_mount(self) -> None:
        """Give the keys to the spec where it is the only pane."""
        if self._spec and not self._is_wide:
            self.set_focus(self._spec)

    def answers(self, key: str) -> bool:
        """Tell whether this screen can act on a key, as the review screen would."""
        if self._spec is None:
            return False
        names = [row.keys for row in keys.FIXED_WHILE_OPENING]
        names += [action.keys for action in keys.SCROLL]
        if self._is_wide:
            names += [action.keys for action in _PANE_KEYS]
        return key in keys.names_of(",".join(names))

    def hand_over(self) -> Place | None:
        """Stop answering keys, and return where the person has got to, if anywhere."""
        spec = self._spec
        self._spec = None
        if spec is None:
            return None
        pane_id = self.focused.id if self.focused and self._is_wide else None
        return Place(pane_id, spec.top)

    def action_next_pane(self) -> None:
        """Give the keys to the pane on the right."""
        self.focus_next()

    def action_previous_pane(self) -> None:
        """Give the keys to the pane on the left."""
        self.focus_previous()

    def on_screen_suspend(self) -> None:
        """Drop the preview, which would otherwise show again between two other screens."""
        self._spec = None
        self.remove_children()

    @property
    def _is_wide(self) -> bool:
        return self.app.size.width >= SIDE_BY_SIDE_FROM
