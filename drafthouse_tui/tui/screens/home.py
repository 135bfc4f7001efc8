"""The home screen: past reviews, and the way to a new one."""

import asyncio
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from drafthouse_tui.engine.start.requests import LaunchRequest, OpenReview, StartDemo, StartReview
from drafthouse_tui.store.catalog import all_reviews
from drafthouse_tui.store.listing import ReviewRow, Unreadable, review_row, spec_files
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.dialogs.help import HelpDialog
from drafthouse_tui.tui.dialogs.menu import Finder, Item
from drafthouse_tui.tui.dialogs.theme_menu import choose_theme
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, one_row, styled, wrapped
from drafthouse_tui.tui.render.summary import OUTCOME_NAMES
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.tui.widgets.hints import Hints
from drafthouse_tui.tui.widgets.list_view import ListView
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

_HINTS = [
    ("new_review", "new review"),
    ("demo", "demo"),
    ("theme", "theme"),
    ("help", "help"),
    ("quit", "quit"),
]


@dataclass(frozen=True)
class _ReviewPiece(Piece):
    review: ReviewRow | Unreadable

    @property
    def subject(self) -> str:
        return str(self.review.folder)

    def render(self, width: int, palette: Palette) -> list[Row]:
        review = self.review
        if isinstance(review, Unreadable):
            name = styled(
                (one_line(review.folder.name), palette.bold), ("  unreadable", palette.bad)
            )
            return [
                [],
                one_row(name, width),
                *wrapped(styled((review.problem, palette.muted)), width, most=2),
            ]
        waits = f"{review.turn_due} next" if review.turn_due else ""
        first = styled(
            (one_line(review.spec_name), palette.bold), (" (fork)" * review.is_fork, palette.muted)
        )
        first.truncate(max(12, min(40, width - 50)), overflow="ellipsis", pad=True)
        first.append(f"  {OUTCOME_NAMES[review.outcome]:21}", palette.outcome(review.outcome))
        first.append(f" ⚑ {review.for_you} for you " * bool(review.for_you), palette.alert)
        first.append(
            " " * bool(review.for_you) + ("in use elsewhere" if review.in_use else waits),
            palette.warning,
        )
        facts = [f"{review.started:%Y-%m-%d %H:%M}", count(review.points, "point"), review.cost]
        facts += [review.notice.partition(":")[0].lower()] if review.notice else []
        second = " · ".join(
            [*facts, review.folder.name, review.original.replace(f"{Path.home()}/", "~/", 1)]
        )
        return [
            [],
            one_row(first, width),
            one_row(styled((one_line(second), palette.muted)), width),
        ]


class HomeScreen(Screen[LaunchRequest | None]):
    DEFAULT_CSS = (
        "HomeScreen ListView { height: 1fr; border: round $primary; border-title-style: bold; }"
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.bindings((*keys.HOME, *keys.ANYWHERE)),
        Binding("enter", "open", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._list = ListView()
        self._hints = Hints(_HINTS)

    def compose(self) -> ComposeResult:
        self._list.border_title = "DraftHouse"
        yield from (self._list, self._hints)

    def on_mount(self) -> None:
        app_of(self).terminal.set_title("DraftHouse")
        self.run_worker(self._list_reviews())

    async def _list_reviews(self) -> None:
        app = app_of(self)
        pieces = list[Piece]()
        for folder in await asyncio.to_thread(all_reviews):
            pieces.append(_ReviewPiece(await asyncio.to_thread(review_row, folder)))
            self._list.show(list(pieces), self._list.selected)
            self._hints.show([("enter", "open"), *_HINTS])
        if not pieces:
            welcome = "A reviewer criticises your spec, an implementer fixes or defends it, and you decide what they cannot."
            ways_in = (
                f"{app.key('new_review')}  Review a file of yours",
                f"{app.key('demo')}  Watch a scripted demo, which needs no key",
            )
            self._list.show(
                [
                    Caption(welcome, "plain", gap=True),
                    *(Caption(way, "primary", gap=True) for way in ways_in),
                ]
            )

    @on(VirtualView.Clicked)
    def _open_clicked(self, message: VirtualView.Clicked) -> None:
        if message.double:
            self.action_open()

    def action_open(self) -> None:
        if self._list.selected:
            self._leave(OpenReview(Path(self._list.selected)))

    async def action_new_review(self) -> None:
        files = await asyncio.to_thread(spec_files, Path())
        items = [
            Item(str(path), str(path), f"{datetime.fromtimestamp(saved):%Y-%m-%d}")
            for path, saved in files
        ]
        finder = Finder("Which file? Pick one, or type its path", items, of_typed=_files_at)
        self.app.push_screen(
            finder, lambda path: self._leave(StartReview(Path(path))) if path else None
        )

    def action_demo(self) -> None:
        self._leave(StartDemo())

    def action_theme(self) -> None:
        choose_theme(app_of(self))

    def action_help(self) -> None:
        self.app.push_screen(HelpDialog(app_of(self)))

    def action_quit(self) -> None:
        self._leave(None)

    def _leave(self, request: LaunchRequest | None) -> None:
        if self.is_active:
            self.dismiss(request)


def _files_at(typed: str) -> list[Item]:
    """The files whose paths start with what was typed, of any kind and anywhere."""
    try:
        folder, slash, start = typed.rpartition("/")
        found = sorted(
            path
            for path in Path(folder + slash).expanduser().iterdir()
            if path.name.startswith(start)
        )
        return [Item(str(path), str(path)) for path in found[:200] if typed and path.is_file()]
    except (OSError, RuntimeError, ValueError):
        return []
