"""Works out which of a person's rulings still stand, across one review or several.

The latest word on a fault wins.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Decision, Role
from drafthouse_tui.spec.document import Document, File
from drafthouse_tui.spec.locations import locate
from drafthouse_tui.spec.quotes import find_quote
from drafthouse_tui.text import sha256

_REOPENINGS = (ev.Reopened, ev.Escalated, ev.Reverted)
_LONG_AGO = datetime.fromtimestamp(0, UTC)
_BEFORE_ALL = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class LastWord:
    """Holds what a person last said about one point."""

    time: datetime
    about: ev.Raised | ev.Precedent
    ruling: ev.Precedent | None
    """None where they have withdrawn their ruling, as by reopening the point."""
    replaces: frozenset[tuple[str, str]]
    """The review and point of each ruling that no longer stands."""


def standing_rulings(words: Iterable[LastWord]) -> list[ev.Precedent]:
    """Return the rulings that no later word has replaced, oldest first.

    Of two words of the same second, the one that comes later in `words` counts as the later.
    """
    standing: list[ev.Precedent] = []
    for word in sorted(words, key=lambda word: word.time):
        standing = [old for old in standing if not _is_replaced(old, word)]
        if word.ruling:
            standing.append(word.ruling)
    return standing


def inherited_words(state: State) -> list[LastWord]:
    """Return the rulings that a review took over when it began."""
    return [as_word(ruling) for ruling in state.precedents]


def as_word(ruling: ev.Precedent) -> LastWord:
    """Return a ruling that was made elsewhere, to be weighed against other words.

    One from a file comes before all that the person has said, whatever date it claims.
    """
    if ruling.file:
        return LastWord(_BEFORE_ALL, ruling, ruling, frozenset())
    replaces = frozenset([(ruling.review, ruling.point)])
    return LastWord(ruling.ruled_at or _LONG_AGO, ruling, ruling, replaces)


def own_words(
    state: State, review: str, document_at_seq: Callable[[int], Document]
) -> list[LastWord]:
    """Return what the person has ruled or withdrawn in this review, oldest first.

    `review` is the name to give this review in them.
    """
    words_by_seq: dict[int, LastWord] = {}
    for point in state.points.values():
        events = point.accepted_events
        last: ev.BaseEvent | None = point.ruling or _withdrawal(events)
        if last is None or last.role is not Role.PERSON:
            continue
        ruling = None
        if point.ruling:
            ruling = _as_precedent(point, point.ruling, review, document_at_seq(last.seq))
        replaces = frozenset([(review, point.id), *_overridden(point, events, review)])
        words_by_seq[last.seq] = LastWord(last.time, point.raised, ruling, replaces)
    # Times are kept to the second, so only the record's own order separates two quick rulings.
    return [words_by_seq[seq] for seq in sorted(words_by_seq)]


def without_taken_back(words: Iterable[LastWord], state: State, review: str) -> list[LastWord]:
    """Leave out the rulings that were taken back in a review after another had inherited them."""
    taken_back: set[tuple[str, str, datetime]] = set()
    for point in state.points.values():
        taken_back.update((review, point.id, event.time) for event in point.taken_back)

    def is_taken_back(word: LastWord) -> bool:
        ruling = word.ruling
        if ruling is None:
            return False
        # The date in a file is only a claim.
        if ruling.file:
            return any(each[:2] == (ruling.review, ruling.point) for each in taken_back)
        return (ruling.review, ruling.point, word.time) in taken_back

    return [word for word in words if not is_taken_back(word)]


def _withdrawal(events: Sequence[ev.BaseEvent]) -> ev.BaseEvent | None:
    """Return the person's latest reopening of a point, if it has ever been ruled on."""
    by_person = [event for event in events if event.role is Role.PERSON]
    reopenings = [event for event in by_person if isinstance(event, _REOPENINGS)]
    if reopenings and any(isinstance(event, ev.Ruling | ev.Repeated) for event in events):
        return reopenings[-1]
    return None


def section_hashes(document: Document, location: str, quotes: Sequence[str]) -> tuple[str, ...]:
    """Return a fingerprint of each section that a point is about.

    If it names none that is there, the fingerprint is of the whole spec.
    """
    stretches = [(section, section.end) for section in locate(document, location)]
    for quote in quotes:
        if span := find_quote(document, quote, location):
            lines = range(document.line_at(span.start), document.line_at(span.end - 1) + 1)
            quoted_sections = dict.fromkeys(document.section_at(line) for line in lines)
            stretches += [(section, section.own_end) for section in quoted_sections]
    texts = []
    for section, end in stretches:
        headings = [ancestor.heading for ancestor in document.lineage(section)]
        texts.append("\n".join([*headings, document.source(section.start, end).strip()]))
    if not texts:
        texts = [document.text.strip()]
    return tuple(dict.fromkeys(sha256(text) for text in texts))


def is_on_unchanged_text(ruling: ev.Precedent, document: Document) -> bool:
    """Say whether the sections that a ruling is about are as they were when it was made."""
    now = section_hashes(document, ruling.location, ruling.quotes)
    return set(now) <= set(ruling.section_hashes)


def as_part_of(ruling: ev.Precedent, design: Document, file: File) -> ev.Precedent:
    """Restate a ruling on a lone file, for a design in which that file is one of the documents."""
    location = file.qualified(ruling.location)
    hashes: tuple[str, ...] = ()
    if is_on_unchanged_text(ruling, file.document):
        hashes = section_hashes(design, location, ruling.quotes)
    return ruling.model_copy(update={"location": location, "section_hashes": hashes})


def file_that_ruled(point: Point) -> str:
    """Return the rulings file that closed a point or says to fix it, or nothing if none did."""
    if point.repeats:
        return point.repeats.file
    if point.ruling is None or point.ruling.role is Role.PERSON:
        return ""
    links = [event for event in point.accepted_events if isinstance(event, ev.Repeated)]
    return links[-1].file if links else ""


def _as_precedent(point: Point, ruling: ev.Ruling, review: str, document: Document) -> ev.Precedent:
    """Restate a ruling with all that it takes to know its point again in a later text."""
    raised = point.raised
    return ev.Precedent(
        seq=ruling.seq,
        round=ruling.round,
        role=ruling.role,
        actor=ruling.actor,
        seat=ruling.seat,
        time=ruling.time,
        decision=ruling.decision,
        text=ruling.text,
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
    """Return the review and point of each ruling that a word on this point takes the place of."""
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
    is_same = (
        old.title == about.title
        and old.body == about.body
        and old.location == about.location
        and old.quotes == about.quotes
    )
    return is_same or (old.review, old.point) in word.replaces
