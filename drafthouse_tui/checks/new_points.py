"""Adds new points, and questions for the person, each with any ruling that bears on it."""

from collections.abc import Callable, Sequence
from functools import cached_property

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.citations import Citation
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.repeats import Likeness, RulingMatcher
from drafthouse_tui.debate.rulings import inherited_words, own_words, standing_rulings
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Decision, Priority, Status
from drafthouse_tui.protocol.moves import NewPoint
from drafthouse_tui.protocol.parsing.point_ids import point_ids
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.locations import heading_offset, locate, sections_on_offer, with_file_name
from drafthouse_tui.spec.quotes import find_quote
from drafthouse_tui.text import one_line

_THIS_REVIEW = ""
_LONGEST_TITLE = 120


class PointRaiser:
    """Adds the points of one turn to its draft. `document` has that turn's edits."""

    def __init__(
        self, draft: Draft, document: Document, document_at_seq: Callable[[int], Document]
    ) -> None:
        self._draft = draft
        self._document = document
        self._document_at_seq = document_at_seq

    def raise_point(
        self,
        point_id: str,
        point: NewPoint,
        carried_from: str = "",
        citations: tuple[Citation, ...] = (),
    ) -> list[str]:
        """Add a point under this ID, and return those of its quotes that are not in the spec."""
        offsets: dict[str, int | None] = {}
        for quote in point.quotes:
            if span := find_quote(self._document, quote, point.location):
                offsets[self._document.text[span.start : span.end]] = span.start
            else:
                offsets[quote] = None
        missing = [quote for quote, offset in offsets.items() if offset is None]
        quoted_at = next((offset for offset in offsets.values() if offset is not None), None)
        location = with_file_name(self._document, point.location, quoted_at)
        raised = ev.Raised(
            **self._draft.stamp(),
            id=point_id,
            title=point.title,
            body=point.body,
            location=location,
            priority=point.priority,
            scope=point.scope,
            depends=point.depends,
            quotes=tuple(offsets),
            grounded=not missing,
            offsets=tuple(offsets.values()),
            heading_offset=heading_offset(self._document, location),
            carried_from=carried_from,
            citations=citations,
        )
        self._draft.add(raised)
        self._link_to_ruling(raised)
        return missing

    def objection_to_location(self, point: NewPoint) -> str | None:
        """Return why a point has no place, if it has no quote and its location means no section."""
        document = self._document
        if point.quotes or not point.location or locate(document, point.location):
            return None
        offer = sections_on_offer(document, point.location)
        return (
            f'"{one_line(point.location)}" is not a section of the spec. {offer}. '
            "A point about all of it needs no location"
        )

    def ask_person(
        self,
        question: str,
        seen: State,
        *,
        priority: Priority = Priority.HIGH,
        options: tuple[str, ...] = (),
        ask: str = "",
        beside: Sequence[str] = (),
    ) -> None:
        """Put a question to the person, under a blocking flagged point or as a point of its own.

        `seen` is the state that the turn began from, since the person may have answered meanwhile.
        `beside` are the points that the same turn has escalated. The question is taken to be about
        those if it names none.
        """
        draft = self._draft
        waiting = [*draft.state.needing_person, *seen.needing_person]
        if any(_already_asks(point, question) for point in waiting):
            return
        about = point_ids(question) or beside
        named = [point for point in waiting if point.id in about and can_see(draft, point.id)]
        blocking = [point for point in named if draft.state.blocks(point)]
        if blocking and not options and not ask:
            draft.add(ev.QuestionAdded(**draft.stamp(), id=blocking[0].id, text=question))
            return
        point_id = draft.state.next_point_id(draft.round)
        title = one_line(question, _LONGEST_TITLE)
        body = "" if title == question else question
        raised = ev.Raised(**draft.stamp(), id=point_id, title=title, body=body, priority=priority)
        draft.add(raised)
        self._link_to_ruling(raised)
        point = draft.state.points[point_id]
        if point.status is Status.OPEN and not point.ruled_fix:
            draft.add(
                ev.Escalated(
                    **draft.stamp(), id=point_id, rationale=question, options=options, ask=ask
                )
            )

    def flag_question(self, point_id: str, question: str) -> None:
        """Put a question to the person as a new HIGH point, which no earlier ruling can close."""
        draft = self._draft
        title = one_line(question, _LONGEST_TITLE)
        draft.add(ev.Raised(**draft.stamp(), id=point_id, title=title, priority=Priority.HIGH))
        draft.add(ev.Escalated(**draft.stamp(), id=point_id, rationale=question))

    def _link_to_ruling(self, raised: ev.Raised) -> None:
        """Record that a new point repeats or resembles one that has been ruled on, if it does."""
        match = self._matcher.match(raised)
        if match is None:
            return
        ruling = match.ruling
        link: ev.Repeated | ev.Resembles
        if match.likeness is Likeness.REPEAT:
            link = ev.Repeated(
                **self._draft.engine_stamp(),
                id=raised.id,
                review=ruling.review,
                point=ruling.point,
                decision=ruling.decision,
                text=ruling.text,
                file=ruling.file,
            )
        else:
            link = ev.Resembles(
                **self._draft.engine_stamp(),
                id=raised.id,
                review=ruling.review,
                point=ruling.point,
                title=ruling.title,
                decision=ruling.decision,
                text=ruling.text,
                likely_same=match.likeness is Likeness.LIKELY,
                file=ruling.file,
            )
        self._draft.add(link)

    @cached_property
    def _matcher(self) -> RulingMatcher:
        state = self._draft.state
        words = [*inherited_words(state), *own_words(state, _THIS_REVIEW, self._document_at_seq)]
        rulings = [each for each in standing_rulings(words) if not _is_carried_out(each, state)]
        return RulingMatcher(rulings, self._document)


def can_see(draft: Draft, point_id: str) -> bool:
    """Say whether the draft's author has been shown a point.

    An ID that a member of a panel guessed may be that of another member's point.
    """
    point = draft.state.points.get(point_id)
    return point is not None and not draft.state.is_hidden_from(draft.seat, point.raised)


def carried_twin(new: NewPoint, state: State) -> str | None:
    """Return the ID of an unfinished point from an earlier review that has just these words."""
    for point in state.unfinished:
        raised = point.raised
        if not raised.carried_from or new.priority.rank > point.priority.rank:
            continue
        if raised.title == new.title and raised.body == new.body and raised.quotes == new.quotes:
            return point.id
    return None


def _is_carried_out(ruling: ev.Precedent, state: State) -> bool:
    """Say whether a ruling of this review has led to a confirmed fix.

    A new point on the text of that fix is a regression, and no repeat.
    """
    is_own_fix = ruling.review == _THIS_REVIEW and ruling.decision is Decision.FIX
    return is_own_fix and state.points[ruling.point].status is Status.RESOLVED


def _already_asks(point: Point, question: str) -> bool:
    """Say whether a point already puts these very words to the person."""
    events = point.accepted_events
    escalations = [event.rationale for event in events if isinstance(event, ev.Escalated)]
    added = [event.text for event in events if isinstance(event, ev.QuestionAdded)]
    return any(question.split() == asked.split() for asked in [*escalations[-1:], *added])
