"""Draws the decision dialog: its page, its box to write in, and its footer."""

from collections.abc import Sequence

from textual import on
from textual.widget import Widget
from textual.widgets import TextArea

from drafthouse_tui.files.unsent import UnsentTexts
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.deciding import drafts, footer
from drafthouse_tui.tui.deciding.footer import Notice, NoticeLine
from drafthouse_tui.tui.deciding.news import News
from drafthouse_tui.tui.deciding.page_view import PageView
from drafthouse_tui.tui.deciding.pieces.conversation import conversation_pieces
from drafthouse_tui.tui.deciding.pieces.page import Page, Room, page_for
from drafthouse_tui.tui.deciding.sitting import Sitting
from drafthouse_tui.tui.deciding.writing_box import WritingBox
from drafthouse_tui.tui.dialogs.dialog import BORDER_CELLS, Dialog
from drafthouse_tui.tui.services.unsent_names import RULING_TEXTS, PointText
from drafthouse_tui.tui.themes import Tone
from drafthouse_tui.tui.widgets.hints import Hints
from drafthouse_tui.views.citations import cited_under

# The notice line, and two rows of keys.
_FOOTER_ROWS = 3
_ROWS_ABOVE_FOOTER = 1
_FEWEST_PAGE_ROWS = 4
# A terminal that is taller than this shares the rest out as margins.
_ROWS_WITHOUT_MARGIN = 30
_MARGIN_SHARE = 4
_LONGEST_DRAFT_SHOWN = 30


class DecisionFrame(Dialog[None]):
    """Shows the point that a sitting is at. It acts on no key; `DecisionDialog` does.

    The box keeps its top and never shrinks, so each question appears where the last one was.
    """

    WIDTH = 104
    DEFAULT_CSS = """
    DecisionFrame { align: center top; }
    DecisionFrame > Vertical { border: round $warning; }
    DecisionFrame Hints { height: 1; border-top: none; }
    """

    def __init__(self, sitting: Sitting, news: News, unsent: UnsentTexts) -> None:
        self._page_view = PageView()
        super().__init__(sitting.heading, self._page_view, [])
        self._sitting = sitting
        self._news = news
        self._unsent = unsent
        self._writing = WritingBox(unsent)
        self._notice_line = NoticeLine()
        self._ruling_hints = Hints()
        self._notice = Notice()
        self._page = Page([], [])
        self._tallest = 0
        self._are_keys_wanted = False
        """Whether the person has asked for the other keys, on a point that takes typing."""

    def parts(self) -> Sequence[Widget]:
        """Return the page, the notice line, the box to write in and the first row of keys."""
        return [self.view, self._notice_line, self._writing, self._ruling_hints]

    def fit(self) -> None:
        """Lay the point out afresh, for the terminal's size."""
        sitting = self._sitting
        width = self._inner_width
        room = Room(
            rows=self._most_rows - _FOOTER_ROWS,
            rows_of=lambda piece: self._page_view.rows_of(piece, width),
            key=app_of(self).key,
        )
        self._page = page_for(sitting.point, sitting.state, sitting.document, room)
        self.box.styles.margin = (self._margin, 0, 0, 0)
        self._redraw()

    def _show_new_point(self, notice: Notice) -> None:
        self._notice = notice
        self._are_keys_wanted = False
        self._page_view.stop_following()
        self.view.selected = None
        self.view.action_to_start()
        self.fit()

    def _say(self, notice: Notice) -> None:
        self._notice = notice
        self._redraw()

    @on(TextArea.Changed)
    def _redraw(self) -> None:
        sitting = self._sitting
        questions = sitting.state.conversation_on(sitting.point.id)
        conversation = conversation_pieces(questions, self._news.arriving(questions))
        pieces = [*self._page.question, *conversation, *self._page.background]
        width = self._inner_width
        most = self._most_rows
        below = _FOOTER_ROWS
        if self._writing.draft:
            # The box has one row of keys.
            below -= 1
            below += self._writing.fit(sitting.point, width, most - below - _FEWEST_PAGE_ROWS)
        content_rows = sum(self._page_view.rows_of(piece, width) for piece in pieces[:most])
        wanted = content_rows + _ROWS_ABOVE_FOOTER + below
        self._tallest = min(most, max(self._tallest, wanted))
        page_rows = max(1, self._tallest - below)
        self.view.styles.height = page_rows
        self.view.set_pieces(pieces)
        self._page_view.follow(len(self._page.question) + len(conversation), page_rows)
        self._show_heading()
        self._show_footer()

    def _show_heading(self) -> None:
        heading = self._sitting.heading
        names = [
            kind.name_for(self._sitting.point.id) for kind in (*RULING_TEXTS, PointText.QUESTION)
        ]
        kept = [self._unsent.texts[name] for name in names if name in self._unsent.texts]
        if kept and not self._writing.draft:
            heading += f" · a draft is kept: {one_line(kept[0], _LONGEST_DRAFT_SHOWN)}"
        self.set_heading(heading)

    def _show_footer(self) -> None:
        sitting = self._sitting
        draft = self._writing.draft
        self._ruling_hints.display = draft is None
        if draft:
            is_trouble = self._notice.tone is Tone.WARNING
            notice = self._notice if is_trouble else Notice(draft.heading, Tone.PRIMARY)
            self._notice_line.show(notice)
            self.hints.show(footer.writing_hints(draft))
            return
        can_take_back = sitting.can_take_back
        offers_take_back = self._notice.offers_take_back and can_take_back
        self._notice_line.show(self._notice._replace(offers_take_back=offers_take_back))
        if self._takes_typing:
            self._ruling_hints.show(footer.TYPING_HINTS)
            self.hints.show(
                footer.leaving_hints(can_take_back=can_take_back and not offers_take_back)
            )
            return
        self._ruling_hints.show(footer.ruling_hints(sitting.point, sitting.state))
        hints = footer.other_hints(
            has_answer=drafts.last_answered(sitting.point, sitting.state) is not None,
            cites_code=bool(cited_under(sitting.point.id, sitting.state)),
            has_next=bool(sitting.queue.ahead(sitting.state)),
            can_take_back=can_take_back and not offers_take_back,
        )
        self.hints.show(hints)

    @property
    def _takes_typing(self) -> bool:
        """Tell whether letters begin an answer. As keys, those of "five" would rule twice."""
        point = self._sitting.point
        asks_for_a_fact = bool(point.asks_for) and not point.options
        return asks_for_a_fact and not (self._are_keys_wanted or self._writing.draft)

    @property
    def _inner_width(self) -> int:
        return min(self.app.size.width, self.WIDTH) - BORDER_CELLS

    @property
    def _margin(self) -> int:
        return max(0, self.app.size.height - _ROWS_WITHOUT_MARGIN) // _MARGIN_SHARE

    @property
    def _most_rows(self) -> int:
        return self.app.size.height - 2 * self._margin - BORDER_CELLS
