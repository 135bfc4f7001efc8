"""Makes the pieces of the Summary pane: a list of the points, in groups, that can be scanned.

What was said belongs to the Debate pane. A thread is shown here only when the person asks for it.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.outcome import model_notice, standing
from drafthouse_tui.debate.state import Entry, Point, Question, State
from drafthouse_tui.debate.turn_order import budget_stop, next_turn, waiting_for_author
from drafthouse_tui.debate.vocabulary import DEMO_ACTOR, Outcome, Role, Status
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui.documents import document_named_in
from drafthouse_tui.tui.point_filter import PointFilter
from drafthouse_tui.tui.render.details import brief_text, entry_details
from drafthouse_tui.tui.render.entries import HEADWAY_TONES, INDENT, SHORT_PRIORITY, indent_at
from drafthouse_tui.tui.render.rows import (
    Caption,
    Piece,
    Row,
    broken_at_seams,
    hanging,
    indented,
    one_row,
    path_cut_to,
    shortened,
    styled,
    with_code,
    wrapped,
)
from drafthouse_tui.tui.themes import Palette, Tone
from drafthouse_tui.views.course import course_of, headway_of, standing_phrases
from drafthouse_tui.views.entries import describe
from drafthouse_tui.views.groups import PointGroup
from drafthouse_tui.views.remarks import Remark, RemarkKind, pane_remarks, warning_remarks
from drafthouse_tui.views.terms import ARRIVING, GLYPHS, RECEPTIONS, speaker, status_word

# What was closed without a fix comes first, since it is the likelier to need a second look.
_FINISHED_IN_ORDER = (Status.DEFERRED, Status.DISMISSED, Status.ACCEPTED, Status.RESOLVED)
_LONGEST_QUESTION = 120
# In a wider pane, the tags at the end of a row would be too far from its title to read with it.
_WIDEST_ROW = 110
_GAP_BEFORE_TAGS = 2
_SHORTEST_CUT_TITLE = 36
_MOST_IN_A_SHORT_LIST = 12
_MOST_ARRIVING_WHOLE = 8
_NO_POINTS = Caption("No points yet.")


class Detail(Enum):
    """Says how much of a point or a question is shown."""

    LISTED = auto()
    """One row, or while it needs attention its whole title and where it stands."""
    SELECTED = auto()
    """Its whole title, and what the Debate pane does not say in one place."""
    WHOLE = auto()
    """Its thread as well."""


@dataclass(frozen=True)
class _Heading(Piece):
    """Shows the name of a group, and how many it holds."""

    name: str
    size: int
    tone: Tone = Tone.MUTED
    gap: bool = True

    @property
    def key(self) -> Hashable:
        return self.name

    def plain(self) -> str:
        return self.name

    def render(self, width: int, palette: Palette) -> list[Row]:
        style = palette.tone(self.tone)
        text = styled((self.name, style + palette.bold), (f" {self.size} ", style))
        text.append("─" * (width - text.cell_len), palette.faint)
        row = one_row(text, width)
        return [[], row] if self.gap else [row]


@dataclass(frozen=True)
class _Bullet(Piece):
    """Shows one item of a list under the points, such as a settled decision."""

    text: str

    def plain(self) -> str:
        return self.text

    def render(self, width: int, palette: Palette) -> list[Row]:
        words = with_code(one_line(self.text), palette, palette.muted)
        return hanging(styled(("• ", palette.muted)), words, width)


@dataclass(frozen=True)
class _Arriving(Piece):
    """Shows the title of a point that is still streaming."""

    title: str
    is_whole: bool

    def render(self, width: int, palette: Palette) -> list[Row]:
        lead = styled((f"{ARRIVING} ", palette.warning))
        title = with_code(one_line(self.title), palette)
        if not self.is_whole:
            return [_tagged_row(lead, title, [], width, palette)]
        return hanging(lead, broken_at_seams(title, width - INDENT), width)


class ThreadPiece(Piece):
    """Shows a point or a question in the list.

    One is made for every point at every step, so it does no work until it is drawn. The fold keeps
    an unchanged point as the same object, which spares comparing whole threads.
    """

    __slots__ = ("detail", "owner", "state")

    def __init__(self, owner: Point | Question, detail: Detail, state: State) -> None:
        self.owner = owner
        self.detail = detail
        self.state = state

    def __hash__(self) -> int:
        return id(self.owner)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, ThreadPiece)
            and other.owner is self.owner
            and other.detail is self.detail
            and other.state.settings is self.state.settings
            and _is_short_list(other.state) == _is_short_list(self.state)
            and (self.detail is Detail.LISTED or other.state.questions is self.state.questions)
        )

    @property
    def key(self) -> Hashable:
        """Return the thread's ID, so that a view keeps its place as the thread grows."""
        return self.owner.id

    @property
    def subject(self) -> str:
        """Return the ID of the point or question that a click selects."""
        return self.owner.id

    def plain(self) -> str:
        """Return the words of the whole thread, however little of it is shown, for a search."""
        owner = self.owner
        words = [owner.id]
        if isinstance(owner, Point):
            words += [owner.title, owner.raised.location]
            words += [assumption.text for assumption in owner.assumptions]
        words += [brief_text(entry) for entry in self._entries()]
        return " ".join(words)

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return as many rows as its detail asks for."""
        if isinstance(self.owner, Point):
            rows = self._point_rows(self.owner, width, palette)
        else:
            rows = self._question_rows(self.owner, width, palette)
        if self.detail is not Detail.WHOLE:
            return rows
        indent = indent_at(width)
        for entry in self._entries():
            rows += indented(_entry_rows(entry, self.state, width - indent, palette), indent)
        return [*rows, []]

    def _entries(self) -> Sequence[Entry]:
        """Return its thread, with the person's conversation about it in its place in time."""
        entries = list(self.owner.thread)
        for question in self.state.conversation_on(self.owner.id):
            entries += question.thread
        return sorted(entries, key=lambda entry: entry.event.seq)

    def _point_rows(self, point: Point, width: int, palette: Palette) -> list[Row]:
        is_minor = self.state.is_minor(point)
        if self.detail is Detail.LISTED and (point.status.finished or is_minor):
            return self._title_rows(point, width, palette)
        room = width - INDENT
        if self.detail is Detail.LISTED:
            style = palette.plain
            below = wrapped(self._listed_line(point, room, palette), room)
        else:
            style = palette.bold
            below = self._selected_rows(point, room, palette)
        title = broken_at_seams(with_code(one_line(point.title), palette, style), room)
        return hanging(_glyph(point, palette), title, width) + indented(below, INDENT)

    def _listed_line(self, point: Point, width: int, palette: Palette) -> Text:
        """Return where a point stands, and its document, on a row of its own if need be."""
        line = _standing_line(point, standing_phrases(point), width, palette)
        if name := path_cut_to(self._document_of(point), width):
            fits = line.cell_len + cell_len(f" · {name}") <= width
            line.append_text(styled((f" · {name}" if fits else f"\n{name}", palette.muted)))
        return line

    def _document_of(self, point: Point) -> str:
        """Return the name of the point's document, if the design has several."""
        if not self.state.settings.has_documents:
            return ""
        return one_line(document_named_in(point.raised.location))

    def _title_rows(self, point: Point, width: int, palette: Palette) -> list[Row]:
        """Return one row, unless that would leave a stub and a short list has rows to spare."""
        style = palette.muted if self.state.is_minor(point) else palette.plain
        if warning_remarks(point, self.state):
            lead = styled(("! ", palette.warning + palette.bold))
        else:
            lead = _glyph(point, palette)
        title = with_code(one_line(point.title), palette, style)
        room = width - lead.cell_len
        if _is_short_list(self.state) and room < min(title.cell_len, _SHORTEST_CUT_TITLE):
            return hanging(lead, broken_at_seams(title, room), width)
        tags = [SHORT_PRIORITY[point.priority], point.id]
        if name := self._document_of(point):
            tags.insert(0, f"{name} ")
        return [_tagged_row(lead, title, tags, width, palette)]

    def _selected_rows(self, point: Point, width: int, palette: Palette) -> list[Row]:
        lines = [_standing_line(point, standing_phrases(point)[-1:], width, palette)]
        if point.raised.location:
            place = f"in {one_line(point.raised.location)}"
            lines.append(with_code(place, palette, palette.muted))
        course = course_of(point)
        if self.detail is Detail.SELECTED and len(course) > 1:
            lines.append(styled((", ".join(course), palette.muted)))
        if conversation := self.state.conversation_on(point.id):
            asked = f"you asked {count(len(conversation), 'question')}"
            lines.append(styled((asked, palette.role(Role.PERSON))))
        lines += [_remark_line(remark, palette) for remark in pane_remarks(point, self.state)]
        rows = []
        for line in lines:
            rows += wrapped(broken_at_seams(line, width), width)
        return rows

    def _question_rows(self, question: Question, width: int, palette: Palette) -> list[Row]:
        lead = styled(("? ", palette.role(Role.PERSON) + palette.bold))
        style = palette.plain if self.detail is Detail.LISTED else palette.bold
        words = with_code(one_line(question.asked.text), palette, style)
        if self.detail is Detail.LISTED and question.answer:
            return [_tagged_row(lead, words, [question.id], width, palette)]
        outcome = RECEPTIONS[question.answer.outcome] if question.answer else "no answer yet"
        if question.became:
            outcome += f", now {question.became}"
        below = wrapped(styled((f"{question.id} · {outcome}", palette.muted)), width - INDENT)
        return hanging(lead, shortened(words, _LONGEST_QUESTION), width) + indented(below, INDENT)


def _is_short_list(state: State) -> bool:
    return len(state.points) <= _MOST_IN_A_SHORT_LIST


def _glyph(point: Point, palette: Palette) -> Text:
    style = _headway_style(point, palette) or palette.status(point.status)
    return styled((f"{GLYPHS[point.status]} ", style + palette.bold))


def _headway_style(point: Point, palette: Palette) -> Style | None:
    headway = headway_of(point)
    return palette.tone(HEADWAY_TONES[headway]) if headway else None


def _tagged_row(lead: Text, title: Text, tags: list[str], width: int, palette: Palette) -> Row:
    """Return one row in which the title has all the room that it needs.

    What room is left takes the last of the tags, against the right edge.
    """
    line = lead + shortened(title, width - lead.cell_len)
    if line.cell_len == lead.cell_len + title.cell_len:
        room = min(width, _WIDEST_ROW) - line.cell_len
        for first in range(len(tags)):
            words = " ".join(tags[first:])
            if _GAP_BEFORE_TAGS + len(words) <= room:
                line.append_text(styled((words.rjust(room), palette.muted)))
                break
    return one_row(line, width)


def _standing_line(point: Point, phrases: list[str], width: int, palette: Palette) -> Text:
    """Return a point's ID and priority, and the first of the phrases that fits beside them."""
    priority = SHORT_PRIORITY[point.priority]
    room = width - len(f"{point.id} {priority} · ")
    phrase = next((phrase for phrase in phrases if len(phrase) <= room), phrases[-1])
    return styled(
        (f"{point.id} ", palette.muted),
        (priority, palette.muted + palette.priority(point.priority)),
        (" · ", palette.muted),
        (phrase, _headway_style(point, palette) or palette.muted),
    )


def _remark_line(remark: Remark, palette: Palette) -> Text:
    words = remark.prefix + one_line(remark.text)
    if remark.kind is RemarkKind.CHOICE:
        return styled(("◆ ", palette.code)) + with_code(words, palette)
    return with_code(words, palette, _remark_style(remark.kind, palette))


def _remark_style(kind: RemarkKind, palette: Palette) -> Style:
    match kind:
        case RemarkKind.FLAGGED | RemarkKind.GIVEN_UP:
            return palette.warning
        case RemarkKind.NOT_GROUNDED | RemarkKind.CITATION_NOT_FOUND | RemarkKind.EARLIER_RULING:
            return palette.warning
        case RemarkKind.FOUND_BY_SEVERAL:
            return palette.role(Role.REVIEWER)
        case _:
            return palette.muted


def _entry_rows(entry: Entry, state: State, width: int, palette: Palette) -> list[Row]:
    role = entry.event.role
    who = (speaker(role).capitalize(), palette.role(role) + palette.bold)
    verb = describe(entry).verb
    if isinstance(entry.event, ev.AuthorReplied):
        who = ("The author", palette.bold)
        verb = "replied"
    byline = styled(who, (f" {verb}, round {entry.event.round}", palette.muted))
    details = entry_details(
        entry, width, palette, brief=True, names_documents=state.settings.has_documents
    )
    return [[], *wrapped(byline, width), *details]


def summary_pieces(
    state: State, wanted: PointFilter, detail_of: Callable[[str], Detail]
) -> list[Piece]:
    """Return everything that the Summary pane shows of a state, from top to bottom.

    `detail_of` is given the ID of each point and question.
    """
    groups = wanted.groups(state)
    pieces = _standing_pieces(state) + _notice_pieces(state)
    if wanted.is_active:
        shown = sum(len(points) for _, points in groups)
        total = count(len(state.points), "point")
        pieces.append(Caption(f"The filter shows {shown} of {total}.", Tone.PRIMARY))

    def add_group(name: str, members: Sequence[Piece], tone: Tone = Tone.MUTED) -> None:
        if members:
            pieces.append(_Heading(name, len(members), tone, gap=bool(pieces)))
            pieces.extend(members)

    def threads(owners: Sequence[Point | Question]) -> list[Piece]:
        return [ThreadPiece(owner, detail_of(owner.id), state) for owner in owners]

    for group, points in groups:
        if group is PointGroup.FINISHED:
            for status in _FINISHED_IN_ORDER:
                with_status = [point for point in points if point.status is status]
                add_group(status_word(status).capitalize(), threads(with_status))
        elif group is PointGroup.UNFINISHED and _are_left_to_the_author(points, state):
            add_group("Waiting for the author", threads(points))
        else:
            tone = Tone.WARNING if group is PointGroup.NEEDS_YOU else Tone.MUTED
            add_group(group, threads(points), tone)
    # A question or an assumption about a point is shown with that point.
    questions = [question for question in state.questions.values() if not question.asked.about]
    add_group("Your questions", threads(questions))
    add_group("Settled", [_Bullet(decision.text) for decision in state.settled])
    add_group("Assumptions", [_Bullet(note.text) for note in state.assumptions if not note.about])
    add_group("Warnings", [_Bullet(warning) for warning in state.warnings], Tone.WARNING)
    return pieces


def _are_left_to_the_author(points: Sequence[Point], state: State) -> bool:
    """Say whether only a new draft can take these points further. None is being checked."""
    if not state.settings.author_revises or next_turn(state):
        return False
    return all(point.status.waits_for is Role.IMPLEMENTER for point in points)


def with_arriving(pieces: list[Piece], titles: Sequence[str]) -> list[Piece]:
    """Return the Summary's pieces, after a group for the points that are still streaming."""
    heading = _Heading("Being raised", len(titles), Tone.WARNING, gap=False)
    recorded = [piece for piece in pieces if piece is not _NO_POINTS]
    # In a long list the earlier titles take a row each, which keeps the newest in sight.
    is_short = len(titles) <= _MOST_ARRIVING_WHOLE
    arriving = [
        _Arriving(title, is_whole=is_short or number == len(titles))
        for number, title in enumerate(titles, start=1)
    ]
    return [heading, *arriving, Caption(""), *recorded]


def _standing_pieces(state: State) -> list[Piece]:
    """Return what neither the status line nor the groups say of how the review stands."""
    if next_turn(state) and state.breakdown is None and not budget_stop(state):
        return [] if state.points else [_NO_POINTS]
    result = standing(state)
    match result.outcome:
        case Outcome.NEEDS_HUMAN:
            return []
        case Outcome.CLEAN:
            return [Caption("Nothing blocks." if state.points else result.reason, Tone.GOOD)]
        case Outcome.UNRESOLVED if waiting_for_author(state):
            return []
        case Outcome.UNRESOLVED:
            return [Caption(result.reason, Tone.BAD)]
        case Outcome.INCOMPLETE:
            return [Caption(result.reason, Tone.WARNING)]


def _notice_pieces(state: State) -> list[Piece]:
    """Return what limits the trust that the result deserves, and the notes that are yet to go."""
    pieces: list[Piece] = []
    # That the demo is a script is all there is to say of it, and the status line says that.
    is_demo = DEMO_ACTOR in state.settings.reviewers
    if not is_demo and (notice := model_notice(state)):
        pieces.append(Caption(notice, Tone.WARNING))
    if state.converged:
        pieces.append(Caption(f"The judge ended the debate as converged: {state.converged.reason}"))
    occasion = "the reviewer's next check" if state.settings.author_revises else "the next turn"
    pieces += [Caption(f"For {occasion}: {note.text}", Tone.WARNING) for note in state.notes]
    return pieces
