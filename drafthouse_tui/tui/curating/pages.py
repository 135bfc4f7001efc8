"""Makes the two pages on a comment: the words that are sent, and what bears on sending them."""

from dataclasses import dataclass
from typing import NamedTuple

from drafthouse_tui.debate import events as ev
from drafthouse_tui.forge.comments import Comment
from drafthouse_tui.forge.posts import Post
from drafthouse_tui.forge.suggestions import Suggestion
from drafthouse_tui.interop.export.comments import comment_text
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.curating.listing import remark_on
from drafthouse_tui.tui.curating.markup import markup_pieces
from drafthouse_tui.tui.curating.outbox import Outbox, Standing
from drafthouse_tui.tui.deciding.pieces.passage import passage_pieces
from drafthouse_tui.tui.render.details import speech_rows
from drafthouse_tui.tui.render.diffs import word_diff
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, prefixed, styled, wrapped
from drafthouse_tui.tui.themes import Palette, Tone

_AS_POSTED = "Exactly what will be posted"
_WHERE_IT_IS = {
    Standing.PENDING: "It is in your pending review, which only you can see.",
    Standing.POSTED: "It is on the pull request, and there is nothing new to say.",
    Standing.UNKNOWN: "It was posted before. Any follow-up is drafted once GitHub has answered.",
}


class Page(NamedTuple):
    """Holds a title and what stands under it."""

    title: str
    pieces: list[Piece]


@dataclass(frozen=True)
class _Destination(Piece):
    """Says where the words below it go, in a form that no words of a comment can take."""

    words: str
    gap: bool = False

    def render(self, width: int, palette: Palette) -> list[Row]:
        rows = wrapped(styled((f" {one_line(self.words)} ", palette.reverse)), width)
        return [[], *rows] if self.gap else rows


@dataclass(frozen=True)
class _Reply(Piece):
    """Shows what the pull request's author has answered."""

    author: str
    text: str

    def render(self, width: int, palette: Palette) -> list[Row]:
        name = (one_line(self.author), palette.warning + palette.bold)
        heading = wrapped(styled(name, (", the author, replied", palette.warning)), width)
        bar = styled(("│ ", palette.warning))
        return heading + prefixed(speech_rows(self.text, width - bar.cell_len, palette), bar, bar)


@dataclass(frozen=True)
class _Change(Piece):
    """Shows word by word what a suggestion would change, which its whole lines hide."""

    suggestion: Suggestion

    def render(self, width: int, palette: Palette) -> list[Row]:
        suggestion = self.suggestion
        words = f"What it suggests at {one_line(suggestion.path)}:{suggestion.lines}"
        heading = wrapped(styled((words, palette.primary + palette.bold)), width)
        change = word_diff("\n".join(suggestion.old), "\n".join(suggestion.new), palette)
        return [[], *heading, *wrapped(change, width)]


def body_page(post: Post) -> Page:
    """Return the review's body as it will be posted."""
    return Page(_AS_POSTED, [_Destination("The review's body"), *markup_pieces(post.body_text)])


def body_background() -> list[Piece]:
    """Return what the person should know of the review's body."""
    return [
        Caption("The body opens the review, and has the points that lie outside the diff."),
        Caption("To change one of those, go to its own row."),
        Caption(
            "The body and each comment also get a hidden marker, so that none is posted twice.",
            gap=True,
        ),
    ]


def comment_page(comment: Comment, outbox: Outbox) -> Page:
    """Return a comment as it will be sent, or else its words and why they will not be."""
    standing = outbox.standing_of(comment)
    post = outbox.outgoing.post
    if standing in _WHERE_IT_IS:
        return _posted_page(comment, standing)
    if standing is Standing.DROPPED:
        return Page("Dropped: this is not sent", markup_pieces(comment.text, is_sent=False))
    if outbox.commenting.pull_request is None:
        return Page("Exactly as it is copied or saved", markup_pieces(comment_text(comment)))
    if post is None:
        return Page("A draft, until GitHub has answered", markup_pieces(comment.text))
    pieces: list[Piece] = []
    for sent in post.pieces:
        if sent.point_id == comment.point.id:
            pieces.append(_Destination(sent.destination, gap=bool(pieces)))
            pieces += markup_pieces(sent.text)
    if not pieces:
        return Page("This post has no room for it", markup_pieces(comment.text, is_sent=False))
    return Page(_AS_POSTED, pieces)


def _posted_page(comment: Comment, standing: Standing) -> Page:
    pieces: list[Piece] = [Caption(_WHERE_IT_IS[standing], Tone.PLAIN)]
    if posting := comment.point.last_posting:
        pieces.append(Caption(one_line(posting.url), Tone.PRIMARY, gap=True))
    return Page("Sent already", pieces)


def background(comment: Comment, outbox: Outbox, *, is_brief: bool) -> list[Piece]:
    """Return a comment's remark, the author's replies (newest first), its passage and fix."""
    point = comment.point
    pieces: list[Piece] = []
    if remark := remark_on(comment, outbox.standing_of(comment)):
        pieces.append(Caption(remark, Tone.WARNING))
    for event in reversed(point.accepted_events):
        if isinstance(event, ev.AuthorReplied):
            pieces.append(_Reply(event.author, event.text))
    fault = outbox.faults[point.id]
    excerpts = [] if is_brief else passage_pieces(fault.document, fault.spans)
    if excerpts:
        # The excerpt's own heading counts lines in the working copy, and not as the author does.
        place = Caption(one_line(comment.place), Tone.PRIMARY, bold=True, gap=bool(pieces))
        pieces += [place, *excerpts[1:]]
    else:
        quotes = [Caption(f"“{one_line(quote)}”", Tone.PLAIN) for quote in point.raised.quotes]
        pieces += quotes or [Caption("It quotes no passage.")]
    return [*pieces, *map(_Change, comment.suggestions)]
