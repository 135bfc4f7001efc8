"""Draws the reviews that the home screen lists."""

from dataclasses import dataclass

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from drafthouse_tui.store.listing import WAITS_FOR_CLIENT, ReviewRow, Unreadable
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui.render.rows import Piece, Row, one_row, styled, wrapped
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.views.terms import OUTCOME_NAMES

_NARROWEST_NAME = 12
_WIDEST_NAME = 40
_ROOM_AFTER_NAME = 50
_WAITS_FOR_AUTHOR = "waits for its author"


@dataclass(frozen=True)
class ReviewPiece(Piece):
    """Draws one past review in three lines."""

    review: ReviewRow | Unreadable

    @property
    def subject(self) -> str:
        """Return the review's folder, by which it is selected and opened."""
        return str(self.review.folder)

    def plain(self) -> str:
        """Return the words that a search can find it by."""
        review = self.review
        if isinstance(review, Unreadable):
            return f"{review.folder.name} unreadable"
        words = [review.folder.name, review.spec_label, review.place, *review.documents]
        words += [review.outcome, OUTCOME_NAMES[review.outcome]]
        if review.for_author:
            words.append(_WAITS_FOR_AUTHOR)
        return " ".join(words)

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return a blank row, the review's name and outcome, and its place and details or fault."""
        review = self.review
        if isinstance(review, Unreadable):
            name = one_line(review.folder.name)
            headline = styled((name, palette.bold), ("  unreadable", palette.bad))
            problem = wrapped(styled((review.problem, palette.muted)), width, most=2)
            return [[], one_row(headline, width), *problem]
        place = styled(_ending(one_line(review.place), width))
        details = styled((_details(review), palette.muted))
        lines = (_headline(review, width, palette), place, details)
        return [[], *(one_row(line, width) for line in lines)]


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
    if review.waits_for_client:
        line.append(WAITS_FOR_CLIENT, palette.warning)
    elif review.in_use:
        line.append("in use elsewhere", palette.warning)
    elif review.turn_due:
        line.append(f"{review.turn_due} next", palette.warning)
    elif review.for_author:
        line.append(_WAITS_FOR_AUTHOR, palette.warning)
    elif review.unapplied and not review.for_you:
        line.append("fixes not applied", palette.muted)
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


def _ending(place: str, width: int) -> str:
    """Return a place in this many cells. Its start is cut, since its end tells it from others."""
    if cell_len(place) <= width:
        return place
    return "…" + set_cell_size(place[::-1], width - 1)[::-1]


def _details(review: ReviewRow) -> str:
    facts = [f"{review.started:%Y-%m-%d %H:%M}", count(review.points, "point"), review.cost]
    if len(review.documents) > 1:
        facts.insert(1, count(len(review.documents), "document"))
    if review.notice:
        facts.append(review.notice)
    facts.append(review.folder.name)
    return one_line(" · ".join(facts))
