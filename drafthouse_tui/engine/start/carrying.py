"""Finds the points of earlier reviews that a review with `--since` must not lose, and adds them."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property, lru_cache

from drafthouse_tui.checks.drafts import has_changed, own_sections, still_stands
from drafthouse_tui.checks.new_points import PointRaiser
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.state import Point, Settings
from drafthouse_tui.debate.vocabulary import DEMO_ACTOR, ENGINE_ACTOR, RULES_ACTOR, Role, Status
from drafthouse_tui.engine.start.inheritance import open_reviews
from drafthouse_tui.files.original import Design
from drafthouse_tui.protocol.moves import NewPoint
from drafthouse_tui.spec.document import Document, File
from drafthouse_tui.spec.joined import ONLY_DOCUMENT, joined, parted
from drafthouse_tui.spec.quotes import find_quote
from drafthouse_tui.spec.splices import splices_between
from drafthouse_tui.store.designs import history_of
from drafthouse_tui.store.history import StepKind
from drafthouse_tui.store.record import Record

_MOST_WORDS_OF_A_TYPO = 4


@dataclass(frozen=True)
class EarlierReview:
    """Holds an open review of the design, or of one of its documents on its own."""

    record: Record
    document: str = ONLY_DOCUMENT

    def part_of(self, design: Document) -> File:
        """Return what it is a review of, in a version of the whole design."""
        file = design.file_named(self.document) if self.document else None
        return file or File(ONLY_DOCUMENT, design)

    @cached_property
    def unapplied_ids(self) -> set[str]:
        """Return the IDs of the points that rest on a fix which only the review's copy has."""
        state = self.record.state
        return {point.id for point in state.resting_on(state.unapplied_points)}


@dataclass(frozen=True)
class CarriedPoint:
    """Holds a point of an earlier review whose fault may still be in the person's text."""

    point: Point
    review: str
    is_of_the_whole: bool
    """Its review was of the whole design, and not of one of the documents."""
    location: str
    """As the whole design knows it."""
    earlier_texts: dict[str, str]
    """The documents as the point last knew them, if what has changed since may answer it."""


def earlier_reviews(design: Design, open_records: ExitStack) -> list[EarlierReview]:
    """Open the design's reviews, the last written to first, and then those of its documents."""
    history = history_of(design)
    reviews = []
    for name, stored in {ONLY_DOCUMENT: history.reviews, **history.of_documents}.items():
        records = open_reviews(stored, open_records)
        reviews += [EarlierReview(record, name) for record in reversed(records)]
    return reviews


def turns_of_models(record: Record) -> list[ev.TurnCompleted]:
    """Return the reviewers' turns in which a model judged all that was new to its seat.

    Once the built-in rules have had a seat, what they checked is not shown there as new again.
    """
    turns = []
    seats_with_gaps = set()
    for step in record.steps:
        for entry in step.entries:
            turn = entry.event
            if not isinstance(turn, ev.TurnCompleted) or turn.role is not Role.REVIEWER:
                continue
            if turn.actor in (RULES_ACTOR, DEMO_ACTOR):
                seats_with_gaps.add(turn.seat)
            elif turn.seat not in seats_with_gaps:
                turns.append(turn)
    return turns


def points_to_carry(reviews: Sequence[EarlierReview], now: Document) -> tuple[CarriedPoint, ...]:
    """Return the points that are still to be dealt with. The latest word on each counts."""
    full_readings = [
        review for review in reviews if turns_of_models(review.record) and not review.record.is_fork
    ]
    carried = []
    known: set[tuple[str, str]] = set()
    for review in reviews:
        points = review.record.state.points.values()
        for point in points:
            if (point.raised.title, point.raised.body) in known or not _is_left(point, review, now):
                continue
            if not any(_replaces(later, point, review, now) for later in full_readings):
                carried.append(_carried(point, review, now))
        known.update((point.raised.title, point.raised.body) for point in points)
    return tuple(carried)


def _is_left(point: Point, review: EarlierReview, now: Document) -> bool:
    """Say whether a point is unfinished, or was fixed only in a copy or on another branch."""
    if point.status is not Status.RESOLVED or point.last_fix is None:
        return not point.status.finished
    if point.id in review.unapplied_ids:
        return True
    present = review.part_of(now).document
    raised = point.raised
    has_quotes = all(find_quote(present, quote, raised.location) for quote in raised.quotes)
    return has_quotes and not still_stands(point.last_fix, present)


def _replaces(later: EarlierReview, point: Point, review: EarlierReview, now: Document) -> bool:
    """Say whether a review began after the point's had ended, and so would have found it again.

    It would not have if it read other words there, and the point's own are back.
    """
    calls = review.record.state.calls
    if not calls or later.record.manifest.created <= calls[-1].time:
        return False
    if later.document not in (ONLY_DOCUMENT, review.document):
        return False
    known = _text_known_to(point, review.record)
    read_later = review.part_of(later.record.document_at(later.record.steps[0])).document
    is_as_known = not _differs_at(point, known, review.part_of(now).document)
    return not (is_as_known and _differs_at(point, known, read_later))


def _carried(point: Point, review: EarlierReview, now: Document) -> CarriedPoint:
    part = review.part_of(now)
    known = _text_known_to(point, review.record)
    earlier_texts = {}
    if _differs_at(point, known, part.document) or _has_new_sentences(known, part.document):
        earlier_texts = {part.name: known.text} if part.name else parted(known.text)
    location = part.qualified(point.raised.location)
    return CarriedPoint(point, review.record.folder.name, not part.name, location, earlier_texts)


@lru_cache(maxsize=8)
def _has_new_sentences(known: Document, present: Document) -> bool:
    """Say whether more was written than a mended typo, so that it is worth a call to check."""
    splices = splices_between(known.text, present.text)
    return sum(len(splice.text.split()) for splice in splices) > _MOST_WORDS_OF_A_TYPO


def text_to_begin_with(points: Sequence[CarriedPoint], now: Document) -> str | None:
    """Return the design as these points knew it, or None if nothing in it needs checking."""
    present = parted(now.text)
    texts: dict[str, str] = {}
    for carried in points:
        for name, text in carried.earlier_texts.items():
            texts.setdefault(name, text)
    if not texts:
        return None
    # A document that no earlier review had is new to the points, unless they had only a part.
    if all(carried.is_of_the_whole for carried in points if carried.earlier_texts):
        return joined(texts)
    return joined(present | texts)


def _text_known_to(point: Point, record: Record) -> Document:
    """Return the person's text as it was when a point was last raised, contested or reopened."""
    step = record.step_at_seq(point.baseline_seq)
    return record.document(record.original_text(step))


def _differs_at(point: Point, known: Document, other: Document) -> bool:
    locations = own_sections(point.raised, known)
    return any(has_changed(location, known, other) for location in locations)


def commit_points(points: Sequence[CarriedPoint], record: Record) -> None:
    """Raise each point again under its own author's name, with any question that waits on it."""
    draft = record.draft(Role.ENGINE, ENGINE_ACTOR, round_number=1)
    raiser = PointRaiser(draft, record.document(draft.spec), record.document_at_seq)
    for carried in points:
        point = carried.point
        raised = point.raised
        draft.role = raised.role
        draft.actor = raised.actor
        draft.seat = _seat_for(raised, draft.state.settings)
        point_id = draft.state.next_point_id(draft.round)
        again = NewPoint(
            title=raised.title,
            body=raised.body,
            location=carried.location,
            priority=point.priority,
            scope=raised.scope,
            quotes=raised.quotes,
        )
        raiser.raise_point(point_id, again, carried_from=f"{point.id} of review {carried.review}")
        is_open = draft.state.points[point_id].status is Status.OPEN
        if point.escalation and point.status is Status.FLAGGED and is_open:
            draft.add(_asked_again(point.escalation, draft.state.points[point_id], draft))
    draft.role = Role.ENGINE
    draft.actor = ENGINE_ACTOR
    draft.seat = None
    record.commit(draft, StepKind.ACTION)


def _seat_for(raised: ev.Raised, settings: Settings) -> int | None:
    """Return the first seat that can judge a point, or None if that is the first of all."""
    needs_rules = raised.actor == RULES_ACTOR
    able = [
        seat for seat in settings.seats if (settings.agent_of(seat) == RULES_ACTOR) == needs_rules
    ]
    return able[0] if able and able[0] > 1 else None


def _asked_again(escalation: ev.Escalated, point: Point, draft: Draft) -> ev.Escalated:
    seat = point.raised.seat if escalation.role is Role.REVIEWER else None
    fields = {"id": point.id, "seq": draft.state.seq + 1, "round": 1, "seat": seat, "decides": ()}
    return escalation.model_copy(update=fields)
