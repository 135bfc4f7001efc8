"""Draws what came of a review: its outcome, a bar of how its points ended, and each part."""

from dataclasses import dataclass

from rich.style import Style
from rich.text import Text

from drafthouse_tui.debate.vocabulary import Outcome, Status
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui.render.rows import (
    Caption,
    Piece,
    Row,
    hanging,
    indented,
    one_row,
    styled,
    text_of,
    with_code,
    wrapped,
)
from drafthouse_tui.tui.themes import Palette, Tone
from drafthouse_tui.views.result import Agreement, Item, Result, Share, Topic
from drafthouse_tui.views.terms import GLYPHS
from drafthouse_tui.views.text_changes import Size

_GAP = "  "
_AGREEMENT_MARKS = {
    Agreement.AWAITED: ("◆", Tone.WARNING),
    Agreement.CONFIRMED: (GLYPHS[Status.RESOLVED], Tone.GOOD),
    Agreement.OVERRULED: (GLYPHS[Status.CONTESTED], Tone.MUTED),
}
_SHARE_TONES = {
    Status.RESOLVED: Tone.GOOD,
    Status.ACCEPTED: Tone.MUTED,
    Status.DISMISSED: Tone.MUTED,
    Status.DEFERRED: Tone.CODE,
    Status.OPEN: Tone.PRIMARY,
    Status.FLAGGED: Tone.WARNING,
}


def result_pieces(result: Result, spec_name: str, next_step: str) -> list[Piece]:
    """Return everything that the result view shows, from top to bottom."""
    pieces: list[Piece] = [_Headline(result.outcome, result.headline, spec_name)]
    pieces.append(Caption(result.reason, Tone.PLAIN))
    pieces += [Caption(caution, Tone.WARNING) for caution in result.cautions]
    if next_step:
        pieces.append(Caption(next_step, Tone.PRIMARY, bold=True, gap=True))
    pieces.append(_Figures(result.shares, result.size, result.costs))
    for part in result.parts:
        pieces.append(_Heading(part.topic, len(part.items), part.note))
        for section, items in part.sections.items():
            if section:
                pieces.append(_SectionName(section))
            pieces += map(_ItemPiece, items)
    return pieces


@dataclass(frozen=True)
class _Headline(Piece):
    """Shows the outcome as a badge, and the spec's name."""

    outcome: Outcome | None
    headline: str
    spec_name: str

    def render(self, width: int, palette: Palette) -> list[Row]:
        colour = palette.outcome(self.outcome) if self.outcome else palette.primary
        badge = (f" {self.headline.upper()} ", colour + Style(reverse=True, bold=True))
        line = styled(badge, _GAP, (one_line(self.spec_name), palette.bold))
        return [[], *wrapped(line, width), []]


@dataclass(frozen=True)
class _Figures(Piece):
    """Shows how the points ended, as a bar and in numbers, and then what the review cost."""

    shares: tuple[Share, ...]
    size: Size
    costs: tuple[str, ...]

    def render(self, width: int, palette: Palette) -> list[Row]:
        rows: list[Row] = [[]]
        if self.shares:
            # Without colour, the stretches of the bar could not be told apart.
            if not palette.colourless:
                rows.append(one_row(self._bar(width, palette), width))
            rows += _flowed(self._counts(palette), styled(_GAP + " "), width)
        phrases = [styled((cost, palette.muted)) for cost in self.costs]
        if any(self.size):
            words = _size_text(self.size, palette).append_text(styled((" words", palette.muted)))
            phrases.insert(0, words)
        return rows + _flowed(phrases, styled((" · ", palette.muted)), width)

    @property
    def _total(self) -> int:
        return sum(share.number for share in self.shares)

    def _bar(self, width: int, palette: Palette) -> Text:
        # Each share has one cell whatever its size, and one more parts it from the next.
        spare = max(0, width - 2 * len(self.shares) + 1)
        stretches = []
        counted = 0
        for share in self.shares:
            start = spare * counted // self._total
            counted += share.number
            cells = 1 + spare * counted // self._total - start
            stretches.append(styled(("━" * cells, palette.tone(_SHARE_TONES[share.status]))))
        return styled(" ").join(stretches)

    def _counts(self, palette: Palette) -> list[Text]:
        counts = [styled((count(self._total, "point"), palette.bold))]
        for share in self.shares:
            colour = palette.tone(_SHARE_TONES[share.status])
            number = (f"{GLYPHS[share.status]} {share.number}", colour + palette.bold)
            counts.append(styled(number, f" {share.word}"))
        return counts


def _flowed(phrases: list[Text], separator: Text, width: int) -> list[Row]:
    """Return phrases side by side, on as many rows as it takes to keep each in one piece."""
    lines: list[Text] = []
    for phrase in phrases:
        if lines and lines[-1].cell_len + separator.cell_len + phrase.cell_len <= width:
            lines[-1] = separator.join([lines[-1], phrase])
        else:
            lines.append(phrase)
    return [row for line in lines for row in wrapped(line, width)]


@dataclass(frozen=True)
class _Heading(Piece):
    """Shows a part's heading and its note, with a rule between them."""

    topic: Topic
    number: int
    note: str

    def render(self, width: int, palette: Palette) -> list[Row]:
        colour = palette.warning if self.topic is Topic.WAITING else palette.primary
        line = styled(
            (self.topic.value, colour + palette.bold), (f" {self.number} ", palette.muted)
        )
        note = styled((f" {self.note}" if self.note else "", palette.muted))
        rows: list[Row] = []
        if line.cell_len + note.cell_len >= width:
            rows = wrapped(styled((self.note, palette.muted)), width)
            note = styled()
        rule = styled(("─" * (width - line.cell_len - note.cell_len), palette.faint))
        return [[], one_row(line.append_text(rule).append_text(note), width), *rows]


@dataclass(frozen=True)
class _SectionName(Piece):
    """Shows the heading of the section that the entries under it changed."""

    heading: str

    def render(self, width: int, palette: Palette) -> list[Row]:
        return wrapped(with_code(f"§ {one_line(self.heading)}", palette, palette.muted), width)


@dataclass(frozen=True)
class _ItemPiece(Piece):
    """Shows one entry: its mark and ID, its words, and on the right its figures."""

    item: Item

    @property
    def subject(self) -> str | None:
        return self.item.point_id

    def render(self, width: int, palette: Palette) -> list[Row]:
        item = self.item
        lead = styled(self._mark(palette), " ")
        if item.point_id:
            lead.append_text(styled((item.point_id, palette.muted), " "))
        text = with_code(one_line(item.text), palette)
        if item.caveat:
            text.append_text(styled((f" · {item.caveat}", palette.warning)))

        figures = self._figures(palette)
        rows = hanging(lead, text, width - figures.cell_len)
        room = width - styled(text_of(rows[0])).cell_len
        figures.pad_left(room - figures.cell_len)
        rows[0] = rows[0] + one_row(figures, width)
        if item.detail:
            detail = with_code(one_line(item.detail), palette, palette.muted)
            under = hanging(styled(("└ ", palette.faint)), detail, width - lead.cell_len)
            rows += indented(under, lead.cell_len)
        return rows

    def _mark(self, palette: Palette) -> tuple[str, Style]:
        item = self.item
        if item.status:
            return (GLYPHS[item.status], palette.status(item.status))
        if item.agreement:
            mark, tone = _AGREEMENT_MARKS[item.agreement]
            return (mark, palette.tone(tone))
        return ("•", palette.muted)

    def _figures(self, palette: Palette) -> Text:
        """Return what stands at the right of the first row, with the gap before it."""
        item = self.item
        if item.priority:
            return styled(_GAP, (item.priority, palette.priority(item.priority)))
        if item.size:
            return styled(_GAP).append_text(_size_text(item.size, palette))
        return styled()


def _size_text(size: Size, palette: Palette) -> Text:
    """Return the counts of words put in and taken out, as in "+12 -3", leaving out a zero."""
    counts = []
    if size.added:
        counts.append(styled((f"+{size.added:,}", palette.good)))
    if size.removed:
        counts.append(styled((f"-{size.removed:,}", palette.bad)))
    return styled(" ").join(counts)
