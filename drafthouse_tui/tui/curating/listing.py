"""Makes the rows of the list of comments, and the line that counts them."""

from collections import Counter
from dataclasses import dataclass
from pathlib import PurePosixPath

from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.forge.comments import Comment, Stage
from drafthouse_tui.forge.posts import Where
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui.curating.outbox import Outbox, Standing
from drafthouse_tui.tui.render.entries import SHORT_PRIORITY
from drafthouse_tui.tui.render.rows import (
    Caption,
    Piece,
    Row,
    indented,
    one_row,
    path_cut_to,
    shortened,
    styled,
    with_code,
)
from drafthouse_tui.tui.themes import Palette, Tone

BODY = "body"
"""The subject of the row that stands for the body of the review on a pull request."""

_MARKS = {
    Standing.KEPT: ("✓", Tone.GOOD),
    Standing.DROPPED: ("✗", Tone.MUTED),
    Standing.PENDING: ("◐", Tone.WARNING),
    Standing.POSTED: ("●", Tone.PRIMARY),
    Standing.UNKNOWN: ("○", Tone.MUTED),
}
_STANDING_CELLS = len("✓ follow-up ")
_PRIORITY_CELLS = len("HIGH ")
# A place takes at most a quarter of a row.
_SHARE_FOR_PLACE = 4


@dataclass(frozen=True)
class _CommentRow(Piece):
    """Shows what is to become of a comment, and what it is about."""

    point_id: str
    standing: Standing
    word: str
    priority: Priority
    title: str
    place: str
    remark: str

    @property
    def subject(self) -> str:
        return self.point_id

    def render(self, width: int, palette: Palette) -> list[Row]:
        mark, tone = _MARKS[self.standing]
        is_dropped = self.standing is Standing.DROPPED
        priority_style = palette.muted if is_dropped else palette.priority(self.priority)
        line = styled(
            (f"{mark} {self.word}".ljust(_STANDING_CELLS), palette.tone(tone)),
            (f"{self.point_id} ", palette.muted),
            (SHORT_PRIORITY[self.priority].ljust(_PRIORITY_CELLS), priority_style),
        )
        place = styled((f" {path_cut_to(self.place, width // _SHARE_FOR_PLACE)}", palette.muted))
        title = with_code(self.title, palette, palette.muted if is_dropped else palette.plain)
        title = shortened(title, width - line.cell_len - place.cell_len)
        place.pad_left(max(0, width - line.cell_len - title.cell_len - place.cell_len))
        rows = [one_row(line + title + place, width)]
        if self.remark:
            remark = styled(("└ ", palette.faint), (self.remark, palette.muted))
            rows += indented([one_row(remark, width - _STANDING_CELLS)], _STANDING_CELLS)
        return rows


@dataclass(frozen=True)
class _BodyRow(Piece):
    """Stands for the review's body, which opens the review and has what lies outside the diff."""

    points: int

    @property
    def subject(self) -> str:
        return BODY

    def render(self, width: int, palette: Palette) -> list[Row]:
        holds = f", with {count(self.points, 'point')}" if self.points else ""
        line = styled(
            ("¶ body".ljust(_STANDING_CELLS), palette.primary),
            "The review's own text",
            (holds, palette.muted),
        )
        return [one_row(line, width)]


def list_pieces(outbox: Outbox, *, with_remarks: bool) -> list[Piece]:
    """Return a row for each comment, and then one for the review's body if it is to be sent."""
    comments = outbox.outgoing.comments
    names_files = len({comment.path for comment in comments if comment.path}) > 1
    pieces: list[Piece] = []
    for comment in comments:
        standing = outbox.standing_of(comment)
        row = _CommentRow(
            point_id=comment.point.id,
            standing=standing,
            word=_word_for(comment, standing),
            priority=comment.point.priority,
            title=one_line(comment.point.title),
            place=_short_place(comment, names_file=names_files),
            remark=remark_on(comment, standing) if with_remarks else "",
        )
        pieces.append(row)
    post = outbox.outgoing.post
    if post and outbox.has_body:
        pieces.append(_BodyRow(len(post.going(Where.BODY))))
    return pieces or [Caption("The review has no points.")]


def remark_on(comment: Comment, standing: Standing) -> str:
    """Return what bears on the choice to keep a comment, for as long as there is that choice."""
    return one_line(comment.remark) if standing in (Standing.KEPT, Standing.DROPPED) else ""


def tally(outbox: Outbox) -> str:
    """Return how many comments stand each way, such as "5 kept · 1 dropped"."""
    numbers = Counter(map(outbox.standing_of, outbox.outgoing.comments))
    return " · ".join(f"{numbers[each]} {each.value}" for each in Standing if numbers[each])


def _word_for(comment: Comment, standing: Standing) -> str:
    if standing is Standing.KEPT and comment.rewording:
        return "reworded"
    if comment.stage is Stage.FOLLOW_UP:
        return "follow-up"
    return standing.value


def _short_place(comment: Comment, *, names_file: bool) -> str:
    name = one_line(PurePosixPath(comment.path).name)
    if comment.lines is None:
        return name if names_file and name else "whole"
    return f"{name}:{comment.lines}" if names_file else f"L{comment.lines}"
