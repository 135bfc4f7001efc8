"""Shows the home screen: past reviews, and the way to a new one."""

import asyncio
import time
from pathlib import Path
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen
from textual.widgets import Input

from drafthouse_tui.engine.start.requests import LaunchRequest, OpenReview, StartDemo, StartReview
from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.store.catalog import all_reviews
from drafthouse_tui.store.deleting import delete_review, prepare_to_delete
from drafthouse_tui.store.listing import review_row
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.dialogs.designs import DesignFinder, design_items
from drafthouse_tui.tui.dialogs.help import HelpDialog
from drafthouse_tui.tui.dialogs.menu import Item, Menu
from drafthouse_tui.tui.dialogs.theme_menu import choose_theme
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.keys.fixed import FIXED_IN_HOME_SEARCH
from drafthouse_tui.tui.render.listed_reviews import ReviewPiece
from drafthouse_tui.tui.render.rows import Caption, Piece
from drafthouse_tui.tui.themes import Tone
from drafthouse_tui.tui.widgets.hints import Hint, Hints, fixed_hint, hint
from drafthouse_tui.tui.widgets.list_view import ListView
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

_WELCOME = (
    "A reviewer criticises your spec, an implementer fixes or defends it, "
    "and you decide what they cannot."
)
_SEARCH_HINTS = [
    fixed_hint("open", "enter"),
    fixed_hint("move", "up", "down"),
    fixed_hint("to the list", "tab"),
    fixed_hint("end the search", "escape"),
]
_DELETE = "delete"
# Reviews are shown in batches: soon enough to seem at once, without laying the list out for each.
_BATCH_SECONDS = 0.05


class _SearchBox(Input):
    """Takes the words that narrow the list, and leaves the list its up and down keys."""

    BINDINGS: ClassVar[list[BindingType]] = keys.fixed_bindings(FIXED_IN_HOME_SEARCH)


class HomeScreen(Screen[LaunchRequest | None]):
    """Lists past reviews, and closes with what the person wants to open, or None to quit."""

    AUTO_FOCUS = "ListView"
    DEFAULT_CSS = """
    HomeScreen ListView { height: 1fr; border: round $primary; border-title-style: bold; }
    HomeScreen Input, HomeScreen Input:focus {
        display: none;
        height: 1;
        padding: 0 2 !important;
        background: $panel;
        background-tint: transparent;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.bindings((*keys.HOME, *keys.ANYWHERE)),
        *keys.fixed_bindings(keys.FIXED_AT_HOME),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._list = ListView()
        self._search = _SearchBox(placeholder="Search by name, place or outcome", compact=True)
        self._search.cursor_blink = False
        self._hints = Hints()
        self._reviews: dict[str, ReviewPiece] = {}
        """Those that have been read so far, by their subjects."""
        self._designs: list[Item] = []
        """The files and folders that a search offers to review."""

    def compose(self) -> ComposeResult:
        """Lay out the list, the search box and the footer."""
        self._list.border_title = "DraftHouse"
        yield self._list
        yield self._search
        yield self._hints

    def on_mount(self) -> None:
        """Start reading the reviews in the background, so that keys work meanwhile."""
        app_of(self).terminal.set_title("DraftHouse")
        self._show_hints()
        self.run_worker(self._list_reviews())

    def on_descendant_focus(self) -> None:
        """Show the keys of the list or of the search box, whichever has them."""
        self._show_hints()

    @on(Input.Submitted)
    def action_open(self) -> None:
        """Leave for the selected review, or to review the selected file."""
        selected = self._list.selected
        if selected in self._reviews:
            self._leave(OpenReview(Path(selected)))
        else:
            self._start(selected)

    async def action_new_review(self) -> None:
        """Offer the designs under the current folder, and leave to review the one picked."""
        items = await asyncio.to_thread(design_items)
        self.app.push_screen(DesignFinder(items), self._start)

    def action_search(self) -> None:
        """Give the keys to the search box, and look for files to offer beside the reviews."""
        self._search.display = True
        self.set_focus(self._search)
        self.run_worker(self._find_designs())

    def on_input_changed(self) -> None:
        """Narrow the list as the person types, and select the best match."""
        self._show(selected=None)

    def action_move(self, by: int) -> None:
        """Move the selection while the search box has the keys."""
        self._list.move(by)

    def action_end_search(self) -> None:
        """Show every review again, with the same one selected."""
        with self._search.prevent(Input.Changed):
            self._search.clear()
        self.set_focus(self._list)
        self._search.display = False
        self._show(self._list.selected)

    async def action_delete(self) -> None:
        """Say what would go with the selected review, and ask whether to delete it."""
        if self._list.selected not in self._reviews:
            return
        folder = Path(self._list.selected)

        async def on_answer(answer: str | None) -> None:
            if answer == _DELETE:
                await self._delete(folder)

        try:
            words = await asyncio.to_thread(prepare_to_delete, folder)
        except DraftHouseError as error:
            app_of(self).toast(str(error), trouble=True)
            return
        above = [*(Caption(sentence, Tone.PLAIN) for sentence in words), Caption(" ")]
        items = [Item("keep", "Keep it", hotkey="n"), Item(_DELETE, "Delete it", hotkey="y")]
        self.app.push_screen(Menu(f"Delete {folder.name} for good?", items, above), on_answer)

    def action_demo(self) -> None:
        """Leave for the scripted demo."""
        self._leave(StartDemo())

    def action_theme(self) -> None:
        """Open the menu of themes."""
        choose_theme(app_of(self))

    def action_help(self) -> None:
        """Open the list of keys."""
        self.app.push_screen(HelpDialog(app_of(self)))

    def action_quit(self) -> None:
        """Leave with nothing to open, which ends the app."""
        self._leave(None)

    @on(VirtualView.Clicked)
    def _open_clicked(self, message: VirtualView.Clicked) -> None:
        if message.double:
            self.action_open()

    async def _list_reviews(self) -> None:
        unread = await asyncio.to_thread(all_reviews)
        if not unread:
            self._show(selected=None)
        while unread:
            batch = await asyncio.to_thread(_read_batch, unread)
            unread = unread[len(batch) :]
            self._reviews.update((piece.subject, piece) for piece in batch)
            self._show(self._list.selected)

    async def _find_designs(self) -> None:
        self._designs = await asyncio.to_thread(design_items)
        self._show(self._list.selected)

    async def _delete(self, folder: Path) -> None:
        try:
            await asyncio.to_thread(delete_review, folder)
        except DraftHouseError as error:
            app_of(self).toast(str(error), trouble=True)
            return
        if self._list.selected == str(folder):
            self._list.move(1)
        del self._reviews[str(folder)]
        self._show(self._list.selected)
        app_of(self).toast(f"Deleted {folder.name}.")

    def _show(self, selected: str | None) -> None:
        words = self._search.value.casefold().split()
        pieces = self._matches(words) if words else [*self._reviews.values()]
        self._list.show(pieces or self._welcome(), selected)
        self._show_hints()

    def _matches(self, words: list[str]) -> list[Piece]:
        """Return the reviews, and then the files and folders, that have all of these words."""

        def has_all(text: str) -> bool:
            return all(word in text.casefold() for word in words)

        pieces: list[Piece] = [each for each in self._reviews.values() if has_all(each.plain())]
        if designs := [item for item in self._designs if has_all(item.label)]:
            pieces += [Caption("Review a file or a folder", bold=True, gap=True), *designs]
        return pieces or [Caption("No review or file matches.", gap=True)]

    def _welcome(self) -> list[Piece]:
        app = app_of(self)
        ways_in = (
            f"{app.key(Action.NEW_REVIEW)}  Review a file or a folder of yours",
            f"{app.key(Action.DEMO)}  Watch a scripted demo, which needs no key",
        )
        captions = [Caption(way, Tone.PRIMARY, gap=True) for way in ways_in]
        return [Caption(_WELCOME, Tone.PLAIN, gap=True), *captions]

    def _show_hints(self) -> None:
        self._hints.show(_SEARCH_HINTS if self.focused is self._search else self._list_hints())

    def _list_hints(self) -> list[Hint]:
        hints = [hint("new review", Action.NEW_REVIEW), fixed_hint("search", "slash")]
        if self._reviews:
            hints = [fixed_hint("open", "enter"), *hints, fixed_hint("delete", "x")]
        return [
            *hints,
            hint("demo", Action.DEMO),
            hint("help", Action.HELP),
            hint("theme", Action.THEME),
            hint("quit", Action.QUIT),
        ]

    def _start(self, path: str | None) -> None:
        if path:
            self._leave(StartReview(Path(path)))

    def _leave(self, request: LaunchRequest | None) -> None:
        if self.is_active:
            self.dismiss(request)


def _read_batch(folders: list[Path]) -> list[ReviewPiece]:
    """Read reviews until the time for one batch is up. At least one is read."""
    deadline = time.monotonic() + _BATCH_SECONDS
    pieces = []
    for folder in folders:
        pieces.append(ReviewPiece(review_row(folder)))
        if time.monotonic() > deadline:
            break
    return pieces
