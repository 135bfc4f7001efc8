"""Which of a person's rulings still stand, across one review or several. The latest word on a fault wins."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Decision, Role
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.locations import locate
from drafthouse_tui.spec.quotes import find_quote
from drafthouse_tui.text import sha256

_REOPENINGS = (ev.Reopened, ev.Escalated, ev.Reverted)
_LONG_AGO = datetime.fromtimestamp(0, UTC)


@dataclass(frozen=True)
class LastWord:
    """What a person last said about one point."""

    time: datetime
    about: ev.Raised | ev.Precedent
    ruling: ev.Precedent | None
    """None where they have withdrawn their ruling, as by reopening the point."""
    replaces: frozenset[tuple[str, str]]
    """The review and point of each ruling that no longer stands."""


def standing_rulings(words: Iterable[LastWord]) -> list[ev.Precedent]:
    """Oldest first. Of two words of the same second, the one that is given later counts as the later."""
    standing: list[ev.Precedent] = []
    for word in sorted(words, key=lambda word: word.time):
        standing = [old for old in standing if not _is_replaced(old, word)]
        if word.ruling:
            standing.append(word.ruling)
    return standing


def inherited_words(state: State) -> list[LastWord]:
    """The rulings that a review took over when it began."""
    return [
        LastWord(old.ruled_at or _LONG_AGO, old, old, frozenset([(old.review, old.point)]))
        for old in state.precedents
    ]


def own_words(
    state: State, review: str, document_at_seq: Callable[[int], Document]
) -> list[LastWord]:
    """What the person has ruled, or withdrawn, in this review, oldest first. `review` is the name to give it."""
    words_by_seq: dict[int, LastWord] = {}
    for point in state.points.values():
        events = point.accepted_events
        reopenings = [
            event
            for event in events
            if event.role is Role.PERSON and isinstance(event, _REOPENINGS)
        ]
        was_ruled_on = any(isinstance(event, ev.Ruling | ev.Repeated) for event in events)
        replaces = frozenset([(review, point.id), *_overridden(point, events, review)])
        if point.ruling and point.ruling.role is Role.PERSON:
            ruling = _as_precedent(point, point.ruling, review, document_at_seq(point.ruling.seq))
            words_by_seq[point.ruling.seq] = LastWord(
                point.ruling.time, point.raised, ruling, replaces
            )
        elif reopenings and was_ruled_on and not point.ruling:
            words_by_seq[reopenings[-1].seq] = LastWord(
                reopenings[-1].time, point.raised, None, replaces
            )
    # Times are kept to the second, so only the record's own order separates two quick rulings.
    return [words_by_seq[seq] for seq in sorted(words_by_seq)]


def section_hashes(document: Document, location: str, quotes: Sequence[str]) -> tuple[str, ...]:
    """A fingerprint of each section that a point is about, or of the whole spec if it names none that is there."""
    stretches = [(section, section.end) for section in locate(document, location)]
    for quote in quotes:
        if span := find_quote(document, quote, location):
            lines = range(document.line_at(span.start), document.line_at(span.end - 1) + 1)
            stretches += [
                (section, section.own_end)
                for section in dict.fromkeys(map(document.section_at, lines))
            ]
    texts = []
    for section, end in stretches:
        headings = [ancestor.heading for ancestor in document.lineage(section)]
        texts.append("\n".join([*headings, document.source(section.start, end).strip()]))
    return tuple(dict.fromkeys(map(sha256, texts or [document.text.strip()])))


def _as_precedent(point: Point, ruling: ev.Ruling, review: str, document: Document) -> ev.Precedent:
    raised = point.raised
    return ev.Precedent(
        **ruling.model_dump(exclude={"event", "id"}),
        review=review,
        point=point.id,
        title=raised.title,
        body=raised.body,
        location=raised.location,
        quotes=raised.quotes,
        priority=max(raised.priority, point.priority, key=lambda priority: priority.rank),
        section_hashes=section_hashes(document, raised.location, raised.quotes),
        ruled_at=ruling.time,
    )


def _overridden(point: Point, events: Sequence[ev.BaseEvent], review: str) -> list[tuple[str, str]]:
    """The earlier rulings that the person's word on this point takes the place of."""
    links: list[ev.Repeated | ev.Resembles] = [
        event for event in events if isinstance(event, ev.Repeated)
    ]
    # A likeness is a guess, so it can only take away a ruling that would close a point.
    if point.ruled_fix:
        alike = [event for event in events if isinstance(event, ev.Resembles) and event.likely_same]
        links += [event for event in alike if event.decision is not Decision.FIX]
    return [(link.review or review, link.point) for link in links]


def _is_replaced(old: ev.Precedent, word: LastWord) -> bool:
    about = word.about
    is_same = (old.title, old.body, old.location, old.quotes) == (
        about.title,
        about.body,
        about.location,
        about.quotes,
    )
    return is_same or (old.review, old.point) in word.replaces
