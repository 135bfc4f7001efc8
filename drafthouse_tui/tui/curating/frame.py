"""Draws the comments screen: the list, the selected comment's two pages, and the bars."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.screen import Screen

from drafthouse_tui.engine.commenting import has_work
from drafthouse_tui.files.unsent import UnsentTexts
from drafthouse_tui.forge.comments import Comment
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.curating import pages
from drafthouse_tui.tui.curating.listing import BODY, list_pieces, tally
from drafthouse_tui.tui.curating.outbox import Outbox, Request, Standing
from drafthouse_tui.tui.curating.rewording import unsent_name
from drafthouse_tui.tui.deciding.footer import NoticeLine
from drafthouse_tui.tui.dialogs.dialog import BORDER_CELLS
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.render.rows import Caption, Piece, styled
from drafthouse_tui.tui.themes import Tone
from drafthouse_tui.tui.widgets.banner import Banner
from drafthouse_tui.tui.widgets.hints import Hint, Hints, hint
from drafthouse_tui.tui.widgets.list_view import ListView
from drafthouse_tui.tui.widgets.text_view import TextView

_SIDE_BY_SIDE_FROM = 110
# The list takes at most a half of the terminal's height, or a fifth if it is above the comment.
_SHARE_FOR_LIST_BESIDE = 2
_SHARE_FOR_LIST_ABOVE = 5


class _CommentList(ListView):
    """Lists the comments, and says when another is chosen."""

    def __init__(self, on_move: Callable[[], None]) -> None:
        super().__init__()
        self._on_move = on_move

    def choose(self, subject: str | None) -> None:
        has_moved = subject != self.selected
        super().choose(subject)
        if has_moved:
            self._on_move()


class CommentsFrame(Screen[None]):
    """Shows an outbox. It acts on no key; `CommentsScreen` does."""

    AUTO_FOCUS = "ListView"
    DEFAULT_CSS = """
    CommentsFrame VirtualView {
        border: round $faint;
        border-title-color: $muted;
        border-title-style: bold;
        border-subtitle-color: $muted;
        &:focus { border: round $primary; border-title-color: $primary; }
    }
    CommentsFrame #heading { height: 1; background: $panel; text-style: bold; }
    CommentsFrame #views { height: 1fr; layout: vertical; }
    CommentsFrame #choosing { height: auto; }
    CommentsFrame #sent { height: 1fr; }
    CommentsFrame.-wide #views { layout: horizontal; }
    CommentsFrame.-wide #choosing { width: 1fr; height: 1fr; }
    CommentsFrame.-wide #sent { width: 1fr; }
    CommentsFrame #problem { color: $error; background: $error 12%; }
    CommentsFrame #caution { color: $warning; background: $warning 12%; }
    CommentsFrame #receipt { color: $success; background: $success 12%; }
    CommentsFrame Banner:ansi { background: transparent; text-style: bold; }
    """

    def __init__(self, outbox: Outbox, spec_label: str, unsent: UnsentTexts) -> None:
        super().__init__()
        self.outbox = outbox
        self.list = _CommentList(lambda: self._show_selected(top=0))
        self.about = TextView()
        self.sent = TextView(id="sent")
        self.notice_line = NoticeLine()
        self.hints = Hints()
        self._spec_label = spec_label
        self._unsent = unsent
        self._heading = Banner("heading")
        self._problem = Banner("problem")
        self._caution = Banner("caution")
        self._receipt = Banner("receipt")
        self.list.border_title = styled("Comments")

    def compose(self) -> ComposeResult:
        """Lay out the three views, with the bars above and below them."""
        yield self._heading
        with Container(id="views"):
            with Vertical(id="choosing"):
                yield self.list
                yield self.about
            yield self.sent
        yield self._problem
        yield self._caution
        yield self._receipt
        yield self.notice_line
        yield self.hints

    @property
    def selected_comment(self) -> Comment | None:
        """Return the selected comment, unless the review's body or nothing is selected."""
        comments = self.outbox.outgoing.comments
        return next((each for each in comments if each.point.id == self.list.selected), None)

    def on_resize(self) -> None:
        """Put the views side by side if there is room, and else one above the other."""
        self.redraw()

    def on_screen_resume(self) -> None:
        """Show any words that were left unsaved in a dialog."""
        self.redraw()

    def redraw(self, select: str | None = None) -> None:
        """Show the outbox as it is now, and select a point or else keep the selection."""
        self.set_class(self._is_wide, "-wide")
        pieces = list_pieces(self.outbox, with_remarks=self._is_wide)
        self.list.show(pieces, select or self.list.selected)
        self.list.border_subtitle = styled(tally(self.outbox))
        self.list.fit_height(self._list_width, self._most_list_rows)
        self._heading.show(self._heading_words())
        self._problem.show(self._problem_words())
        self._caution.show(self._caution_words())
        self._receipt.show(self.outbox.receipt)
        self._show_selected()

    def _show_selected(self, top: int | None = None) -> None:
        """Show the pages of the selected row, and the keys that apply to it."""
        comment = self.selected_comment
        post = self.outbox.outgoing.post
        page = pages.Page("Nothing to send", [])
        title = "About"
        about: list[Piece] = []
        if comment:
            page = pages.comment_page(comment, self.outbox)
            title = f"About {comment.point.id}"
            about = self._unsaved_words(comment)
            about += pages.background(comment, self.outbox, is_brief=not self._is_wide)
        elif post and self.list.selected == BODY:
            page = pages.body_page(post)
            title = "About the body"
            about = pages.body_background()
        self.sent.border_title = styled(page.title)
        self.sent.set_pieces(page.pieces, top)
        self.about.border_title = styled(title)
        self.about.set_pieces(about, top)
        if self._is_wide:
            self.about.styles.height = "1fr"
        else:
            self.about.fit_height(self._list_width, self._most_list_rows)
        self.hints.show(self._hints())

    @property
    def _is_wide(self) -> bool:
        return self.app.size.width >= _SIDE_BY_SIDE_FROM

    @property
    def _list_width(self) -> int:
        width = self.app.size.width
        return (width // 2 if self._is_wide else width) - BORDER_CELLS

    @property
    def _most_list_rows(self) -> int:
        share = _SHARE_FOR_LIST_BESIDE if self._is_wide else _SHARE_FOR_LIST_ABOVE
        return self.app.size.height // share

    def _unsaved_words(self, comment: Comment) -> list[Piece]:
        if unsent_name(comment) not in self._unsent.texts:
            return []
        key = app_of(self).key(Action.REWORD_COMMENT)
        return [Caption(f"Your new words are not saved. {key} brings them back.", Tone.WARNING)]

    def _heading_words(self) -> str:
        outbox = self.outbox
        pull_request = outbox.commenting.pull_request
        if pull_request is None:
            return one_line(f"Comments for the author of {self._spec_label}")
        if outbox.request is Request.POSTING:
            standing = "posting…"
        elif outbox.request is Request.LOOKING:
            standing = "asking GitHub what is there already…"
        elif outbox.outgoing.post:
            standing = f"to post: {outbox.outgoing.post.summary}"
        else:
            standing = "GitHub has not answered"
        return one_line(f"{pull_request.address.name} · {standing}")

    def _problem_words(self) -> str:
        outbox = self.outbox
        lines = [f"✗ {outbox.post_failure}"] if outbox.post_failure else []
        if outbox.look_failure:
            key = app_of(self).key(Action.RETRY)
            lines.append(f"✗ Press {key} to ask GitHub again. {outbox.look_failure}")
        return "\n".join(lines)

    def _caution_words(self) -> str:
        post = self.outbox.outgoing.post
        cautions = [post.why_not_posted, *post.notes] if post else []
        return "\n".join(one_line(caution) for caution in cautions if caution)

    def _hints(self) -> list[Hint]:
        outbox = self.outbox
        comment = self.selected_comment
        post = outbox.outgoing.post
        hints = [hint("retry", Action.RETRY)] if outbox.look_failure else []
        if comment and outbox.standing_of(comment) in (Standing.KEPT, Standing.DROPPED):
            hints.append(hint("keep", Action.KEEP_COMMENT))
            hints.append(hint("drop", Action.DROP_COMMENT))
            hints.append(hint("reword", Action.REWORD_COMMENT))
        hints.append(hint("add yours", Action.RAISE_POINT))
        if outbox.commenting.pull_request is None:
            hints += [hint("copy all", Action.COPY), hint("save", Action.EXPORT)]
        elif post and has_work(post, submit=True):
            hints.append(hint("post" if post.pieces else "publish", Action.POST))
        return [
            *hints,
            hint("back", Action.DESELECT),
            hint("move", Action.NEXT_POINT, Action.PREVIOUS_POINT),
            hint("scroll", Action.PAGE_UP, Action.PAGE_DOWN),
            hint("help", Action.HELP),
        ]
