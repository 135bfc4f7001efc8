"""Adding an agent's new points and its questions for the person, each with any ruling that bears on it."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.repeats import Likeness, RulingMatcher
from drafthouse_tui.debate.rulings import inherited_words, own_words, standing_rulings
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Decision, Priority, Status
from drafthouse_tui.protocol.moves import NewPoint
from drafthouse_tui.protocol.parsing.values import point_ids
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.locations import heading_offset
from drafthouse_tui.spec.quotes import find_quote
from drafthouse_tui.text import one_line

_THIS_REVIEW = ""
_LONGEST_TITLE = 120


class PointRaiser:
    """Adds the points of one reply to its draft. `document` has that reply's edits."""

    def __init__(
        self, draft: Draft, document: Document, document_at_seq: Callable[[int], Document]
    ) -> None:
        self._draft = draft
        self._document = document
        self._document_at_seq = document_at_seq

    def raise_point(self, point: NewPoint, new_ids: Mapping[str, str]) -> list[str]:
        """Add the point, and give those of its quotes that are not in the spec."""
        point_id = self._draft.state.next_point_id(self._draft.round)
        offsets: dict[str, int | None] = {}
        for quote in point.quotes:
            if span := find_quote(self._document, quote, point.location):
                offsets[self._document.text[span.start : span.end]] = span.start
            else:
                offsets[quote] = None
        missing = [quote for quote, offset in offsets.items() if offset is None]
        depends = (
            new_ids.get(known) or (known if self.can_see(known) else None)
            for known in point.depends
        )
        self._draft.add(
            ev.Raised(
                **self._draft.stamp(),
                id=point_id,
                title=point.title,
                body=point.body,
                location=point.location,
                priority=point.priority,
                scope=point.scope,
                depends=tuple(known for known in depends if known and known != point_id),
                quotes=tuple(offsets),
                grounded=not missing,
                offsets=tuple(offsets.values()),
                heading_offset=heading_offset(self._document, point.location),
            )
        )
        self._link_to_ruling(point_id)
        return missing

    def ask_person(
        self,
        question: str,
        seen: State,
        *,
        priority: Priority = Priority.HIGH,
        options: tuple[str, ...] = (),
        beside: Sequence[str] = (),
    ) -> None:
        """Put a question before the person: under a blocking flagged point that it is about, or as a point of its own.

        `seen` is the state that the turn began from: the person may have answered since. `beside` are the points that
        the same reply has escalated.
        """
        state = self._draft.state
        waiting = [*state.needing_person, *seen.needing_person]
        if any(_puts(point, question) for point in waiting):
            return
        about = point_ids(question) or beside
        hosts = [
            point
            for point in waiting
            if point.id in about and self.can_see(point.id) and state.blocks(point)
        ]
        if hosts and not options:
            self._draft.add(ev.QuestionAdded(**self._draft.stamp(), id=hosts[0].id, text=question))
            return
        point_id = self._raise_question(question, priority)
        self._link_to_ruling(point_id)
        point = self._draft.state.points[point_id]
        if point.status is Status.OPEN and not point.ruled_fix:
            self._draft.add(
                ev.Escalated(
                    **self._draft.stamp(), id=point_id, rationale=question, options=options
                )
            )

    def ask_without_words(self) -> None:
        """For a signal that names no question. No ruling closes it, since two of these need not be the same."""
        question = f"The {self._draft.role} asks for a decision, and does not say which"
        self._draft.add(
            ev.Escalated(
                **self._draft.stamp(),
                id=self._raise_question(question, Priority.HIGH),
                rationale=question,
            )
        )

    def _raise_question(self, question: str, priority: Priority) -> str:
        point_id = self._draft.state.next_point_id(self._draft.round)
        title = one_line(question, _LONGEST_TITLE)
        self._draft.add(
            ev.Raised(
                **self._draft.stamp(),
                id=point_id,
                title=title,
                body="" if title == question else question,
                priority=priority,
            )
        )
        return point_id

    def can_see(self, point_id: str) -> bool:
        """Whether the agent has been shown this point. An ID that a member of a panel guessed may be another's."""
        state = self._draft.state
        return point_id in state.points and not state.is_hidden_from(
            self._draft.seat, state.points[point_id].raised
        )

    def _link_to_ruling(self, point_id: str) -> None:
        match = self._matcher.match(self._draft.state.points[point_id].raised)
        if match is None:
            return
        ruling = match.ruling.model_dump(include={"review", "point", "decision", "text"})
        if match.likeness is Likeness.REPEAT:
            self._draft.add(ev.Repeated(**self._draft.engine_stamp(), id=point_id, **ruling))
        else:
            likely_same = match.likeness is Likeness.LIKELY
            self._draft.add(
                ev.Resembles(
                    **self._draft.engine_stamp(),
                    id=point_id,
                    title=match.ruling.title,
                    likely_same=likely_same,
                    **ruling,
                )
            )

    @cached_property
    def _matcher(self) -> RulingMatcher:
        state = self._draft.state
        rulings = standing_rulings(
            [*inherited_words(state), *own_words(state, _THIS_REVIEW, self._document_at_seq)]
        )
        return RulingMatcher(
            [ruling for ruling in rulings if not _is_carried_out(ruling, state)], self._document
        )


def _is_carried_out(ruling: ev.Precedent, state: State) -> bool:
    """A new point on the text that such a ruling led to is a regression, and no repeat."""
    is_own_fix = ruling.review == _THIS_REVIEW and ruling.decision is Decision.FIX
    return is_own_fix and state.points[ruling.point].status is Status.RESOLVED


def _puts(point: Point, question: str) -> bool:
    """Whether the point already puts these very words to the person."""
    events = point.accepted_events
    escalations = [event.rationale for event in events if isinstance(event, ev.Escalated)]
    added = [event.text for event in events if isinstance(event, ev.QuestionAdded)]
    return any(question.split() == asked.split() for asked in [*escalations[-1:], *added])
