"""Makes the pieces of the Debate pane: a heading for each step, and its entries."""

from collections.abc import Hashable
from dataclasses import dataclass

from rich.style import Style

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import Entry, Point
from drafthouse_tui.debate.vocabulary import Headway, Priority, Role, Signal, Status
from drafthouse_tui.spec.diff import hunks_of
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui.folds import NOTES
from drafthouse_tui.tui.render.details import brief_text, entry_details
from drafthouse_tui.tui.render.rows import (
    Caption,
    Piece,
    Row,
    broken_at_seams,
    hanging,
    indented,
    styled,
    with_code,
    wrapped,
)
from drafthouse_tui.tui.step_words import draft_of, has_authors_replies
from drafthouse_tui.tui.themes import Palette, Tone
from drafthouse_tui.views.costs import usage_words
from drafthouse_tui.views.entries import describe
from drafthouse_tui.views.facts import FactKind
from drafthouse_tui.views.terms import GLYPHS, OUTCOME_NAMES, speaker

SHORT_PRIORITY = {Priority.HIGH: "HIGH", Priority.MEDIUM: "MED", Priority.LOW: "LOW"}
INDENT = 2
"""How far an entry's details stand in from its headline, in cells."""

HEADWAY_TONES = {
    Headway.PARTLY_ANSWERED: Tone.WARNING,
    Headway.CHANGED: Tone.BAD,
    Headway.UNTOUCHED: Tone.PRIMARY,
}
"""The colour of each verdict on a draft. One that is not touched is as open as it ever was."""

_NARROWEST_WITH_ROUND = 37
_NARROWEST_WITH_INDENT = 40
_SIGNAL_VERBS = {Signal.APPROVED: "approves", Signal.DECISION_NEEDED: "asks for your decision"}
_NEVER_SHOWN = (ev.SchemaVersion, ev.Precedent, ev.Configured, ev.TurnCompleted)


@dataclass(frozen=True)
class TurnHeading(Piece):
    """Shows a rule across the pane, which says whose turn begins below it."""

    round: int
    role: Role
    actor: str
    note: str = ""
    """What is special about the turn, such as "final check"."""
    name: str = ""
    """Says who it is where the role alone does not, as with several reviewers."""

    @property
    def key(self) -> Hashable:
        """Return what stays the same when a streaming turn gives way to the recorded one."""
        return self.round, self.role, self.name

    @property
    def _who(self) -> str:
        return self.name or speaker(self.role)

    def plain(self) -> str:
        """Return the heading's words, for a search."""
        return f"Round {self.round} · {self._who} {self.note} {self.actor}"

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return a blank row and the heading, which leaves out the round in a narrow pane."""
        title = self._who[0].upper() + self._who[1:]
        if width >= _NARROWEST_WITH_ROUND:
            title = f"Round {self.round} · {title}"
        actor = "" if self.role is Role.PERSON else self.actor
        detail = " · ".join(part for part in (self.note, actor) if part)
        text = styled(
            (title, palette.role(self.role) + palette.bold),
            (f"  {detail} " if detail else " ", palette.muted),
        )
        text.truncate(width, overflow="ellipsis")
        text.append("─" * (width - text.cell_len), palette.faint)
        return [[], *wrapped(text, width)]


@dataclass(frozen=True, eq=False)
class EntryPiece(Piece):
    """Shows one entry: a headline and, unless it is folded, the details.

    The entry is put into words only when it is drawn, and is compared by identity, so that
    thousands of these cost little.
    """

    entry: Entry
    title: str
    """The title of the entry's point, if it has one."""
    folded: bool = False
    with_edits: bool = True
    """Without them, it is for a view that shows the diff, and its other details are in full."""
    is_minor: bool = False
    """It is folded until the person asks for it."""
    about: str | None = None
    """The point that the entry's question is about. Such an entry goes with that point's own."""
    names_documents: bool = False
    changed_by_draft: tuple[str, ...] = ()
    """For a verdict on a draft, the sections of those that it rests on that really changed."""

    def __hash__(self) -> int:
        return id(self.entry)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, EntryPiece):
            return False
        return other.entry is self.entry and other.folded == self.folded

    @property
    def key(self) -> Hashable:
        """Return the entry's ID, so that a view keeps its place when the entry is folded."""
        return self.entry.id

    @property
    def subject(self) -> str | None:
        """Return the ID of the point or question that a click on the entry selects."""
        return self.about or self.entry.thread_id

    @property
    def fold_name(self) -> str | None:
        """Return the name by which `Folds` knows it, or None if it cannot be folded."""
        return NOTES if isinstance(self.entry.event, ev.Noted) else self.subject

    def plain(self) -> str:
        """Return all the words that it shows when unfolded, for a search."""
        entry = self.entry
        return " ".join([entry.thread_id or "", self.title, brief_text(entry)])

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return the headline alone if it is folded, and otherwise the details under it."""
        headline = self._headline(width, palette)
        if self.folded:
            return headline
        indent = indent_at(width)
        details = entry_details(
            self.entry,
            width - indent,
            palette,
            with_edits=self.with_edits,
            brief=self.with_edits,
            names_documents=self.names_documents,
        )
        if self.changed_by_draft:
            proof = f"The draft changed: {one_line('; '.join(self.changed_by_draft))}"
            details += wrapped(with_code(proof, palette, palette.muted), width - indent)
        return [[], *headline, *indented(details, indent)]

    def _headline(self, width: int, palette: Palette) -> list[Row]:
        entry = self.entry
        is_opinion = entry.event.role in (Role.JUDGE, Role.SUPERVISOR)
        if entry.status is None or entry.warning or is_opinion:
            words, style = self._remark_headline(palette)
            mark, _, rest = words.partition(" ")
            return hanging(styled((f"{mark} ", style)), styled((rest, style)), width)
        return self._move_headline(entry.status, width, palette)

    def _move_headline(self, status: Status, width: int, palette: Palette) -> list[Row]:
        """Return the headline of a move on a point, which has left the point in `status`."""
        event = self.entry.event
        style = palette.status(status) + palette.bold
        if isinstance(event, ev.Confirmation) and event.headway:
            style = palette.tone(HEADWAY_TONES[event.headway]) + palette.bold
        glyph = styled((f"{GLYPHS[status]} ", style))
        title = one_line(self.title)
        if isinstance(event, ev.Raised):
            priority = (SHORT_PRIORITY[event.priority], palette.priority(event.priority))
            move = styled((f"{event.id} ", style), priority)
            words = with_code(title, palette, palette.plain if self.folded else palette.bold)
        else:
            move = styled((f"{self.entry.point_id} {describe(self.entry).verb}", style))
            words = with_code(title, palette, palette.muted)
        words = broken_at_seams(words, width - INDENT)
        in_one = move + styled(" ") + words
        if self.folded or not title or INDENT + in_one.cell_len <= width:
            return hanging(glyph, in_one, width)
        indent = indent_at(width)
        return hanging(glyph, move, width) + indented(wrapped(words, width - indent), indent)

    def _remark_headline(self, palette: Palette) -> tuple[str, Style]:
        """Return the words and the style of the headline of an entry that moves no point."""
        entry = self.entry
        event = entry.event
        verb = describe(entry).verb
        what = f"{entry.thread_id} {verb}" if entry.thread_id else verb
        if entry.warning:
            return f"! {what}", palette.warning + palette.bold
        is_absence = isinstance(event, ev.TurnFailed) and event.is_absence
        if isinstance(event, ev.TurnFailed | ev.Unanswered) and not is_absence:
            return f"! {what}", palette.bad + palette.bold
        if isinstance(event, ev.Noted):
            arrow = "▸" if self.folded else "▾"
            lines = [line for line in event.text.split("\n") if line.strip()]
            return f"{arrow} Notes, {count(len(lines), 'line')}", palette.muted
        if isinstance(event, ev.Stopped):
            style = palette.outcome(event.outcome) + palette.bold
            return f"■ stopped: {OUTCOME_NAMES[event.outcome]}", style
        if isinstance(event, ev.RoundSignal):
            return f"· {_SIGNAL_VERBS.get(event.signal, verb)}", palette.muted
        if entry.question_id:
            return f"? {what}", palette.role(event.role) + palette.bold
        if event.role in (Role.JUDGE, Role.SUPERVISOR):
            return f"◇ {what}", palette.bold
        if event.role is Role.PERSON:
            return f"· {verb}", palette.role(Role.PERSON) + palette.bold
        return f"· {verb}", palette.muted


def indent_at(width: int) -> int:
    """Return how far details stand in from their headline. A narrow pane has no room to spare."""
    return INDENT if width >= _NARROWEST_WITH_INDENT else 0


def step_pieces(step: Step) -> list[Piece]:
    """Return what a step adds to the Debate pane: a heading, its entries, and what it cost."""
    pieces = _heading_pieces(step)
    for entry in step.entries:
        if _is_worth_showing(entry, step):
            pieces.append(_entry_piece(entry, step))
    pieces += _posting_pieces(step)
    for call in step.calls:
        # A call with faults has an entry on show, which gives its usage.
        if call.usage.input_tokens and not call.faults:
            words = usage_words(call.usage)
            if step.kind is StepKind.HELD:
                # Such a step has no heading to say whose call it was.
                words = f"{step.actor}: {words}"
            pieces.append(Caption(words, gap=True))
    return pieces


def _heading_pieces(step: Step) -> list[Piece]:
    if step.kind in (StepKind.FORK, StepKind.HELD):
        return []
    if step.kind is StepKind.OUTSIDE:
        return [Caption("A commit made outside DraftHouse.", gap=True)]
    if step.kind in (StepKind.START, StepKind.SETTINGS):
        return [Caption(_settings_words(step), gap=step.kind is StepKind.SETTINGS)]
    if draft := draft_of(step):
        return [TurnHeading(step.round, step.role, step.actor, name=f"draft {draft.draft}")]
    if has_authors_replies(step):
        return [TurnHeading(step.round, Role.ENGINE, "", name="the author")]
    if step.kind is StepKind.ACTION and step.role is Role.ENGINE:
        return [TurnHeading(step.round, step.role, "", name="carried over")]
    note = "sent back for repair" if step.kind is StepKind.REPAIR_ASKED else ""
    seat = step.seat
    name = step.state.settings.name_of(step.role, seat) if seat else ""
    return [TurnHeading(step.round, step.role, step.actor, note=note, name=name)]


def _posting_pieces(step: Step) -> list[Piece]:
    """Say once what a step posted, since each of its entries has the same address."""
    postings = [entry.event for entry in step.entries if isinstance(entry.event, ev.Posted)]
    if not postings:
        return []
    verb = "Published" if postings[0].submitted else "Posted as pending"
    point_ids = ", ".join(posting.id for posting in postings)
    return [Caption(f"{verb}: {point_ids}", Tone.PLAIN), Caption(one_line(postings[0].url))]


def _settings_words(step: Step) -> str:
    """Return the agents and the limits that the step set, one to a line."""
    lines = []
    for entry in step.entries:
        if isinstance(entry.event, ev.Configured):
            unshown = [FactKind.SPEC]
            if entry.event.author_revises:
                unshown.append(FactKind.IMPLEMENTER)
            facts = [fact for fact in describe(entry).facts if fact.kind not in unshown]
            lines += [f"{fact.label}: {fact.text}" for fact in facts]
    return "\n".join(lines)


def _entry_piece(entry: Entry, step: Step) -> EntryPiece:
    state = step.state
    if question := state.questions.get(entry.question_id or ""):
        return EntryPiece(entry, "", about=question.asked.about or None)
    point = state.points.get(entry.point_id or "")
    names_documents = state.settings.has_documents
    if point is None:
        is_notes = isinstance(entry.event, ev.Noted)
        return EntryPiece(entry, "", is_minor=is_notes, names_documents=names_documents)
    return EntryPiece(
        entry,
        point.title,
        is_minor=state.is_minor(point) and not entry.warning,
        names_documents=names_documents,
        changed_by_draft=_changed_by_draft(entry.event, point),
    )


def _changed_by_draft(event: ev.BaseEvent, point: Point) -> tuple[str, ...]:
    """Return the proof under a verdict on a draft. The draft's own entry shows the changes."""
    if not isinstance(event, ev.Confirmation):
        return ()
    proof = point.last_fix
    if isinstance(proof, ev.Revised) and proof.seq == event.seq - 1:
        return tuple(claim.location for claim in proof.evidence)
    return tuple(dict.fromkeys(hunk.section for hunk in hunks_of(event.diff)))


def _is_worth_showing(entry: Entry, step: Step) -> bool:
    """Tell whether an entry is news to a person, and not only bookkeeping."""
    event = entry.event
    if isinstance(event, ev.Revised) and not entry.warning:
        # It is shown under the verdict that follows it.
        return False
    if isinstance(event, ev.Posted) and not entry.warning:
        return False
    if entry.point_id or entry.warning:
        return True
    if isinstance(event, ev.CallEnded):
        return bool(event.faults)
    if isinstance(event, ev.RoundSignal):
        return event.signal is not Signal.CONTINUE and not _is_asked_under_a_point(event, step)
    return not isinstance(event, _NEVER_SHOWN)


def _is_asked_under_a_point(signal: ev.RoundSignal, step: Step) -> bool:
    """Tell whether the question with which a turn signed off has an entry in a point's thread."""
    bodies = (describe(entry).body for entry in step.entries if entry.point_id)
    return bool(signal.description) and signal.description in bodies
