"""Shows the code that a point cites, one citation at a time, as the files are now."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from drafthouse_tui.engine.cited_code import CitedFile, Fate
from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.render.code import CodeLine, code_lines
from drafthouse_tui.tui.render.rows import Row, styled
from drafthouse_tui.tui.widgets.banner import Banner
from drafthouse_tui.tui.widgets.hints import Hints, fixed_hint
from drafthouse_tui.tui.widgets.models.scrolling import Position
from drafthouse_tui.tui.widgets.search_bar import SearchBar
from drafthouse_tui.tui.widgets.text_view import TextView
from drafthouse_tui.views.citations import WHY_NOT_FOUND, Cited

_STEPPING_HINTS = [fixed_hint("next citation", "n"), fixed_hint("previous", "p")]
_HINTS = [fixed_hint("search", "slash"), fixed_hint("copy", "y"), fixed_hint("close", "escape")]
_NUMBER_CELLS = 6
_SHARE_ABOVE_CITED = 4


class CodeView(TextView):
    """Shows a file with its lines numbered, and the cited ones highlighted."""

    GUTTER = _NUMBER_CELLS + 2

    def __init__(self) -> None:
        super().__init__()
        self._cited = range(0)

    def show(self, lines: Sequence[CodeLine], cited: range) -> None:
        """Show these lines, with the first of those that have the `cited` numbers near the top."""
        self._cited = cited
        self.set_pieces(lines, top=max(0, min(cited.start, len(lines)) - 1))
        if self.top.piece == cited.start - 1:
            self.scroll_rows(-(self.size.height // _SHARE_ABOVE_CITED))

    def gutter_for(self, position: Position, first_row: bool) -> Row:
        """Return the line's number, and a bar if it is cited."""
        number = position.piece + 1
        label = (str(number) if first_row else "").rjust(_NUMBER_CELLS)
        if number in self._cited:
            return [Segment(f"{label}▌ ", self.palette.primary + self.palette.bold)]
        return [Segment(f"{label}  ", self.palette.muted)]

    def painted(self, position: Position, row: Row) -> Row:
        """Return the row, on the background of a passage if it is cited."""
        if position.piece + 1 in self._cited and self.palette.has_backgrounds:
            whole_row = Segment.adjust_line_length(row, self.text_width)
            row = list(Segment.apply_style(whole_row, post_style=self.palette.passage))
        return super().painted(position, row)


class CodeScreen(Screen[None]):
    """Lets the person step through some citations, and read, search and copy their code."""

    AUTO_FOCUS = "CodeView"
    DEFAULT_CSS = """
    CodeScreen { layers: base search; }
    CodeScreen CodeView { height: 1fr; border: round $primary; border-title-style: bold; }
    CodeScreen #about, CodeScreen #fate {
        display: block; height: 1; text-wrap: nowrap; text-overflow: ellipsis;
    }
    CodeScreen #about { background: $panel; }
    CodeScreen #fate { color: $muted; }
    CodeScreen #fate.warns { color: $warning; text-style: bold; }
    """
    BINDINGS: ClassVar[list[BindingType]] = keys.fixed_bindings(keys.FIXED_IN_CODE)

    def __init__(self, session: Session, title: str, citations: Sequence[Cited]) -> None:
        """Start at the first citation that was found. `title` is that of their point."""
        super().__init__()
        self.view = CodeView()
        self._session = session
        self._title = title
        self._citations = citations
        found = (index for index, each in enumerate(citations) if each.citation.is_found)
        self._index = next(found, 0)
        self._cited_text = ""
        self._about = Banner("about")
        self._fate = Banner("fate")
        self._search = SearchBar()

    def compose(self) -> ComposeResult:
        """Lay out who cites it, how it stands, the code, the footer and the hidden search bar."""
        yield self._about
        yield self._fate
        yield self.view
        yield Hints([*_STEPPING_HINTS, *_HINTS] if len(self._citations) > 1 else _HINTS)
        yield self._search

    def on_mount(self) -> None:
        """Load the first citation, once the view knows how tall it is."""
        self.call_after_refresh(self.action_step, 0)

    def action_step(self, by: int) -> None:
        """Show the citation that is this many on, going round at either end."""
        self._index = (self._index + by) % len(self._citations)
        # A function and not a coroutine, since the next key may cancel it before it starts.
        load: Callable[[], Any] = self._load
        self.run_worker(load, name="load", exclusive=True)

    def action_search(self) -> None:
        """Open the search bar on the file."""
        self._search.open(self.view)

    async def action_copy(self) -> None:
        """Copy what the mouse has selected, or else the cited lines."""
        if text := self.view.dragged_text() or self._cited_text:
            await app_of(self).terminal.copy(text)
            app_of(self).toast("Copied.")

    def action_close(self) -> None:
        """Go back, unless a key just before this one already has."""
        if self.is_active:
            self.dismiss()

    async def _load(self) -> None:
        cited = self._citations[self._index]
        try:
            file = await self._session.cited_file(cited)
        except DraftHouseError as error:
            self._show(cited, CitedFile(Fate.FILE_GONE), [], str(error))
            return
        lines = await asyncio.to_thread(code_lines, cited.citation.file, file.lines)
        self._show(cited, file, lines, _fate_words(cited, file))

    def _show(self, cited: Cited, file: CitedFile, lines: Sequence[CodeLine], fate: str) -> None:
        entry = cited.entry
        who = f"cited by the {entry.event.role} in round {entry.event.round}"
        self._about.show(f"{entry.thread_id} · {who} · {one_line(self._title)}")
        self._fate.show(one_line(fate))
        self._fate.set_class(file.fate is not Fate.SAME, "warns")
        self.view.border_title = styled(one_line(cited.citation.place))
        self.view.border_subtitle = (
            f"{self._index + 1} of {count(len(self._citations), 'citation')}"
        )
        self.view.show(lines, file.cited)
        self._cited_text = "\n".join(file.lines[file.cited.start - 1 : file.cited.stop - 1])


def _fate_words(cited: Cited, file: CitedFile) -> str:
    match file.fate:
        case Fate.SAME:
            return "The marked code is as it was when cited. The claim about it is not checked."
        case Fate.MOVED:
            return f"The file has changed. The cited code is now at line {file.cited.start}."
        case Fate.CHANGED:
            return "The file has changed, and these lines no longer hold what was cited."
        case Fate.FILE_GONE:
            return "The file was there when it was cited. It is gone, or is no longer shared."
        case Fate.NEVER_FOUND:
            return f"This was not found when it was cited: {WHY_NOT_FOUND[cited.citation.verdict]}."
