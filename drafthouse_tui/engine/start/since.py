"""Works out what `--since` means for a new review: what has changed, and what is carried over."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from drafthouse_tui.checks.drafts import own_sections
from drafthouse_tui.checks.new_points import PointRaiser
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import (
    DEMO_ACTOR,
    ENGINE_ACTOR,
    RULES_ACTOR,
    CallPurpose,
    Role,
    Status,
)
from drafthouse_tui.engine.actions.drafts import take_draft
from drafthouse_tui.engine.start.gathering import (
    NoRepositoryError,
    NotAtReferenceError,
    gather_again,
)
from drafthouse_tui.engine.start.inheritance import earlier_reviews
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import Design
from drafthouse_tui.protocol.moves import NewPoint
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document, read_document
from drafthouse_tui.spec.evidence import EvidenceVerdict, check_evidence, sections_changed
from drafthouse_tui.spec.file_names import changed_files
from drafthouse_tui.spec.locations import name_of
from drafthouse_tui.store.history import StepKind
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import count, one_line

_LONGEST_LIST_OF_SECTIONS = 300


@dataclass(frozen=True)
class CarriedPoint:
    """Holds a point of an earlier review whose fault may still be in the person's text."""

    point: Point
    review: str


@dataclass(frozen=True)
class Since:
    """Holds what a review that concentrates on recent changes takes from the past."""

    focus: tuple[str, ...]
    """The sections that differ from the commit. Empty means all of them."""
    rest_was_reviewed: bool
    points: tuple[CarriedPoint, ...]
    earlier_text: str | None
    """The text that those points were raised on, if any of their sections has changed since."""
    notes: list[str]

    def first_draft(self, design: Design) -> Design:
        """Return the text to start the review from, so that what became of its points is proven."""
        return design if self.earlier_text is None else replace(design, text=self.earlier_text)

    def carry_into(self, design: Design, record: Record) -> None:
        """Add the points to a review that began with `first_draft`, and then the present text."""
        if self.points:
            _commit_points(self.points, record)
        if self.earlier_text is not None:
            take_draft(record, design)


def look_back(design: Design, reference: str, *, fresh: bool) -> Since:
    """Compare a design with a commit of its project and, unless `fresh`, with earlier reviews."""
    now = read_document(design.text, Syntax.of(design.original.name))
    focus = _changed_since(design, now, reference)
    with ExitStack() as open_records:
        records = [] if fresh else earlier_reviews(design, open_records)
        records = [record for record in reversed(records) if record.state.has_read]
        points = _points_to_carry(records)
        rest_was_reviewed = _was_reviewed(now, focus, records)
        earlier_text = _text_to_check_against(points, now, records)
    notes = [_note_on_focus(reference, focus, rest_was_reviewed=rest_was_reviewed)]
    if points:
        reviews = ", ".join(dict.fromkeys(carried.review for carried in points))
        notes.append(f"Carried over from {reviews}: {count(len(points), 'unfinished point')}.")
    return Since(focus, rest_was_reviewed, points, earlier_text, notes)


def _changed_since(design: Design, now: Document, reference: str) -> tuple[str, ...]:
    """Return the sections that differ from a commit, or none if it is all new or only reordered."""
    name = design.original.path
    if not name:
        raise InputError(
            "--since needs a file, and this spec came on stdin. Name the file instead."
        )
    try:
        old = read_document(gather_again(design.original, reference).text, now.syntax)
    except NoRepositoryError:
        raise InputError(
            f"--since needs the spec to be in a git repository, and {name} is not. Leave it out."
        ) from None
    except NotAtReferenceError:
        return ()
    if old.text == now.text:
        raise InputError(
            f"No section of {name} has changed since {reference}. "
            "To review it all, leave out --since."
        )
    changed = sections_changed(old, now)
    # Indentation and order prove no fix, but they can change what a spec means.
    for before, after in changed_files(old, now):
        old_texts = set(before.document.own_texts)
        for section, text in zip(after.document.sections, after.document.own_texts, strict=True):
            if text and text not in old_texts:
                changed.append(after.qualified(name_of(after.document, section)))
    return tuple(dict.fromkeys(changed))


def _note_on_focus(reference: str, focus: tuple[str, ...], *, rest_was_reviewed: bool) -> str:
    changed = one_line(", ".join(focus), _LONGEST_LIST_OF_SECTIONS)
    if not changed:
        changed = "all of it, since the file is new or its sections were reordered"
    note = (
        f"Changed since {reference}: {changed}. Models concentrate on that; the rules check it all."
    )
    if focus and not rest_was_reviewed:
        note += " No earlier review by a model covers all of the rest."
    return note


def _points_to_carry(latest_first: Sequence[Record]) -> tuple[CarriedPoint, ...]:
    """Return the points that are still to be dealt with, back to the last review by a model.

    The built-in rules would not find a model's point again, so their review does not replace it.
    """
    carried = []
    known: set[tuple[str, str]] = set()
    for record in latest_first:
        state = record.state
        unapplied = {point.id for point in state.resting_on(state.unapplied_points)}
        for point in state.points.values():
            is_fixed_only_there = point.status is Status.RESOLVED and point.id in unapplied
            is_left = is_fixed_only_there or not point.status.finished
            if is_left and (point.raised.title, point.raised.body) not in known:
                carried.append(CarriedPoint(point, record.folder.name))
        known.update((point.raised.title, point.raised.body) for point in state.points.values())
        if _seats_with_models(state):
            break
    return tuple(carried)


def _seats_with_models(state: State) -> list[int]:
    """Return the seats in which a model has read the spec."""
    calls = [call for call in state.calls if call.actor not in (RULES_ACTOR, DEMO_ACTOR)]
    called = {call.seat for call in calls if call.purpose is CallPurpose.TURN}
    return [seat for seat in sorted(state.has_read) if seat in called]


def _was_reviewed(now: Document, focus: Sequence[str], records: Sequence[Record]) -> bool:
    """Say whether a model has reviewed each section outside the focus, just as it now reads."""
    reviewed: set[str] = set()
    for record in records:
        setup = record.manifest.setup
        if setup.focus and not setup.rest_was_reviewed:
            continue
        for seat in _seats_with_models(record.state):
            calls = [call for call in record.state.calls if call.seat == seat]
            for seq in (calls[0].seen_seq, record.state.checked_up_to[seat]):
                reviewed.update(map(str.strip, _section_texts(record.document_at_seq(seq))))
    for file in now.files:
        for section, text in zip(file.document.sections, file.document.own_texts, strict=True):
            is_new = bool(text.strip()) and text.strip() not in reviewed
            if is_new and file.qualified(name_of(file.document, section)) not in focus:
                return False
    return bool(reviewed)


def _section_texts(document: Document) -> list[str]:
    return [text for file in document.files for text in file.document.own_texts]


def _text_to_check_against(
    points: Sequence[CarriedPoint], now: Document, records: Sequence[Record]
) -> str | None:
    """Return the person's text as the points knew it, if it has changed where any of them is."""
    if not points:
        return None
    record = next(record for record in records if record.folder.name == points[-1].review)
    earlier = read_document(record.original_text(), now.syntax)
    if earlier.is_joined != now.is_joined:
        return None
    for carried in points:
        for location in own_sections(carried.point.raised, earlier):
            if check_evidence(earlier, now, location) is EvidenceVerdict.CHANGED:
                return earlier.text
    return None


def _commit_points(points: Sequence[CarriedPoint], record: Record) -> None:
    """Raise each point again under its own author's name, with any question that waits on it."""
    draft = record.draft(Role.ENGINE, ENGINE_ACTOR, round_number=1)
    raiser = PointRaiser(draft, record.document(draft.spec), record.document_at_seq)
    for carried in points:
        point = carried.point
        raised = point.raised
        draft.role = raised.role
        draft.actor = raised.actor
        point_id = draft.state.next_point_id(draft.round)
        again = NewPoint(
            title=raised.title,
            body=raised.body,
            location=raised.location,
            priority=point.priority,
            scope=raised.scope,
            quotes=raised.quotes,
        )
        raiser.raise_point(point_id, again, carried_from=f"{point.id} of review {carried.review}")
        is_open = draft.state.points[point_id].status is Status.OPEN
        if point.escalation and point.status is Status.FLAGGED and is_open:
            draft.add(_asked_again(point.escalation, point_id, draft.state.seq + 1))
    draft.role = Role.ENGINE
    draft.actor = ENGINE_ACTOR
    record.commit(draft, StepKind.ACTION)


def _asked_again(escalation: ev.Escalated, point_id: str, seq: int) -> ev.Escalated:
    fields = {"id": point_id, "seq": seq, "round": 1, "seat": None, "decides": ()}
    return escalation.model_copy(update=fields)
