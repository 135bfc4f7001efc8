"""Shows the home screen: past reviews, and the way to a new one."""

import asyncio
import time
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from drafthouse_tui.engine.start.requests import LaunchRequest, OpenReview, StartDemo, StartReview
from drafthouse_tui.store.catalog import all_reviews
from drafthouse_tui.store.listing import ReviewRow, Unreadable, review_row
from drafthouse_tui.store.spec_search import spec_files
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.dialogs.help import HelpDialog
from drafthouse_tui.tui.dialogs.menu import Finder, Item
from drafthouse_tui.tui.dialogs.theme_menu import choose_theme
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, one_row, styled, wrapped
from drafthouse_tui.tui.themes import Palette, Tone
from drafthouse_tui.tui.widgets.hints import Hints, fixed_hint, hint
from drafthouse_tui.tui.widgets.list_view import ListView
from drafthouse_tui.tui.widgets.virtual_view import VirtualView
from drafthouse_tui.views.terms import OUTCOME_NAMES

_HINTS = [
    hint("new review", Action.NEW_REVIEW),
    hint("demo", Action.DEMO),
    hint("theme", Action.THEME),
    hint("help", Action.HELP),
    hint("quit", Action.QUIT),
]
_WELCOME = (
    "A reviewer criticises your spec, an implementer fixes or defends it, "
    "and you decide what they cannot."
)
_NARROWEST_NAME = 12
_WIDEST_NAME = 40
_ROOM_AFTER_NAME = 50
_MOST_FILES_OFFERED = 200
# Reviews are shown in batches: soon enough to seem at once, without laying the list out for each.
_BATCH_SECONDS = 0.05


@dataclass(frozen=True)
class _ReviewPiece(Piece):
    """Draws one past review in two lines."""

    review: ReviewRow | Unreadable

    @property
    def subject(self) -> str:
        """Return the review's folder, by which it is selected and opened."""
        return str(self.review.folder)

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return a blank row, the review's name and outcome, and its details or its fault."""
        review = self.review
        if isinstance(review, Unreadable):
            name = one_line(review.folder.name)
            headline = styled((name, palette.bold), ("  unreadable", palette.bad))
            problem = wrapped(styled((review.problem, palette.muted)), width, most=2)
            return [[], one_row(headline, width), *problem]
        details = styled((_details(review), palette.muted))
        return [[], one_row(_headline(review, width, palette), width), one_row(details, width)]


def _headline(review: ReviewRow, width: int, palette: Palette) -> Text:
    marks = " (demo)" if review.is_demo else ""
    if review.is_fork:
        marks += " (fork)"
    name_width = max(_NARROWEST_NAME, min(_WIDEST_NAME, width - _ROOM_AFTER_NAME))
    line = _name(review, name_width - len(marks), palette)
    line.append(marks, palette.muted)
    line.truncate(name_width, pad=True)
    line.append(f"  {OUTCOME_NAMES[review.outcome]:21}", palette.outcome(review.outcome))
    if review.for_you:
        line.append(f" ⚑ {review.for_you} for you ", palette.alert)
        line.append(" ", palette.warning)
    if review.in_use:
        line.append("in use elsewhere", palette.warning)
    elif review.turn_due:
        line.append(f"{review.turn_due} next", palette.warning)
    return line


def _name(review: ReviewRow, width: int, palette: Palette) -> Text:
    """Return the spec's label in this many cells. A folder is cut short before the file's name."""
    folder, slash, file_name = one_line(review.spec_label).rpartition("/")
    ending = styled((slash + file_name, palette.bold))
    name = styled((folder, palette.bold))
    name.truncate(max(1, width - ending.cell_len), overflow="ellipsis")
    name.append_text(ending)
    name.truncate(max(1, width), overflow="ellipsis")
    return name


def _details(review: ReviewRow) -> str:
    facts = [f"{review.started:%Y-%m-%d %H:%M}", count(review.points, "point"), review.cost]
    if review.notice:
        facts.append(review.notice)
    facts.append(review.folder.name)
    facts.append(review.original.replace(f"{Path.home()}/", "~/", 1))
    return one_line(" · ".join(facts))


class HomeScreen(Screen[LaunchRequest | None]):
    """Lists past reviews, and closes with what the person wants to open, or None to quit."""

    DEFAULT_CSS = (
        "HomeScreen ListView { height: 1fr; border: round $primary; border-title-style: bold; }"
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.bindings((*keys.HOME, *keys.ANYWHERE)),
        *keys.fixed_bindings(keys.FIXED_AT_HOME),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._list = ListView()
        self._hints = Hints(_HINTS)

    def compose(self) -> ComposeResult:
        """Lay out the list and the footer."""
        self._list.border_title = "DraftHouse"
        yield self._list
        yield self._hints

    def on_mount(self) -> None:
        """Start reading the reviews in the background, so that keys work meanwhile."""
        app_of(self).terminal.set_title("DraftHouse")
        self.run_worker(self._list_reviews())

    def action_open(self) -> None:
        """Leave for the selected review."""
        if self._list.selected:
            self._leave(OpenReview(Path(self._list.selected)))

    async def action_new_review(self) -> None:
        """Offer the specs under the current folder, and leave to review the one that is picked."""

        def start(path: str | None) -> None:
            if path:
                self._leave(StartReview(Path(path)))

        files = await asyncio.to_thread(spec_files, Path())
        items = [
            Item(str(path), str(path), f"{datetime.fromtimestamp(saved):%Y-%m-%d}")
            for path, saved in files
        ]
        finder = Finder("Which file? Pick one, or type its path", items, of_typed=_files_at)
        self.app.push_screen(finder, start)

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
        folders = await asyncio.to_thread(all_reviews)
        if not folders:
            self._show_welcome()
        pieces: list[Piece] = []
        while len(pieces) < len(folders):
            pieces += await asyncio.to_thread(_read_batch, folders[len(pieces) :])
            self._list.show(list(pieces), self._list.selected)
            self._hints.show([fixed_hint("open", "enter"), *_HINTS])

    def _show_welcome(self) -> None:
        app = app_of(self)
        ways_in = (
            f"{app.key(Action.NEW_REVIEW)}  Review a file of yours",
            f"{app.key(Action.DEMO)}  Watch a scripted demo, which needs no key",
        )
        captions = [Caption(way, Tone.PRIMARY, gap=True) for way in ways_in]
        self._list.show([Caption(_WELCOME, Tone.PLAIN, gap=True), *captions])

    def _leave(self, request: LaunchRequest | None) -> None:
        if self.is_active:
            self.dismiss(request)


def _read_batch(folders: list[Path]) -> list[Piece]:
    """Read reviews until the time for one batch is up. At least one is read."""
    deadline = time.monotonic() + _BATCH_SECONDS
    pieces: list[Piece] = []
    for folder in folders:
        pieces.append(_ReviewPiece(review_row(folder)))
        if time.monotonic() > deadline:
            break
    return pieces


def _files_at(typed: str) -> list[Item]:
    """Return the files whose paths start with what was typed, of any kind and anywhere."""
    if not typed:
        return []
    folder, slash, start = typed.rpartition("/")
    try:
        entries = Path(folder + slash).expanduser().iterdir()
        matches = sorted(path for path in entries if path.name.startswith(start))
        files = [path for path in matches[:_MOST_FILES_OFFERED] if path.is_file()]
    except (OSError, RuntimeError, ValueError):
        return []
    return [Item(str(path), str(path)) for path in files]
