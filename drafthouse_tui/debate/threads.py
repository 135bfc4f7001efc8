"""Describes a point and a question, each with the thread of entries that made it what it is."""

import re
from dataclasses import dataclass
from itertools import takewhile

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.vocabulary import Decision, FlagCause, Headway, Priority, Status
from drafthouse_tui.text import AFTER_A_SENTENCE

# The spaces after a sentence's last mark, unless a small letter follows, or else a blank line.
_SENTENCE_BREAK = re.compile(rf"{AFTER_A_SENTENCE}\s+(?![a-z\s])|(?<=[。？！])|\n\s*\n")


@dataclass(frozen=True)
class Entry:
    """Holds an event, and what it did."""

    id: str
    """`R1-01` or `R1-01.2` within a thread, otherwise `E` and the event's `seq`."""
    event: ev.BaseEvent
    point_id: str | None = None
    status: Status | None = None
    """The point's status after the event."""
    flagged_for: FlagCause | None = None
    """Why the point was flagged, if it was this event that flagged it."""
    warning: str | None = None
    """Why the event changed nothing."""
    question_id: str | None = None

    @property
    def thread_id(self) -> str | None:
        """Return the ID of the point or question that the entry belongs to, if any."""
        return self.point_id or self.question_id


@dataclass(frozen=True)
class Outdated:
    """Says what became of a point's quotes when a change touched them."""

    by: str
    """The ID of the point whose fix made the change, or "a person"."""
    deleted: bool


@dataclass(frozen=True)
class AuthorChoice:
    """Holds something that a fix decided for the author, or took to be true. It never blocks."""

    text: str
    seq: int
    is_assumption: bool = False
    confirmed: bool = False
    of_earlier_fix: bool = False
    """The point has been fixed again since, which may or may not have changed the choice."""


@dataclass(frozen=True)
class Point:
    """Holds one finding, and where the debate about it stands."""

    raised: ev.Raised
    priority: Priority
    baseline_seq: int
    """When it was last raised, contested or reopened.

    A fix with no edits is judged against the spec as it was then.
    """
    status: Status = Status.OPEN
    thread: tuple[Entry, ...] = ()
    flag_cause: FlagCause | None = None
    options: tuple[str, ...] = ()
    escalation: ev.Escalated | None = None
    """The agent's escalation that waits for the person."""
    flagged_by_person: bool = False
    ruling: ev.Ruling | None = None
    last_fix: ev.FixAttempt | None = None
    answered: bool = False
    """The implementer has answered it at least once."""
    contests: int = 0
    unproven_rounds: frozenset[int] = frozenset()
    """The rounds in which a fix was claimed and not proven."""
    person_seq: int = 0
    """When a person last set its status."""
    earned_turn: bool = False
    """A person's action is owed an implementer turn, whatever the cap."""
    recheck: bool = False
    """The reviewer's verdict was set aside through no fault of its own, so it is asked again."""
    outdated: Outdated | None = None
    assumptions: tuple[ev.Assumption, ...] = ()
    from_first_pass: bool = False
    duplicates: tuple[str, ...] = ()
    """Other reviewers' points that look like the same finding."""
    advice: ev.Recommended | None = None
    """The judge's advice on its present flag."""
    repeats: ev.Repeated | None = None
    """The earlier ruling that has closed it."""
    resembles: ev.Resembles | None = None
    """An earlier ruling that may be on the same fault, until the person rules on this point."""
    choices: tuple[AuthorChoice, ...] = ()
    """The choices of its fixes that have not been overruled."""
    overruled: tuple[AuthorChoice, ...] = ()
    """The choices that a ruling has overruled. Their words may still be in the spec."""
    taken_back: tuple[ev.Ruling | ev.ChoicesConfirmed, ...] = ()
    """What the person has taken back. It is still in `thread`, but counts for nothing."""

    @property
    def seat(self) -> int:
        """Return the seat of the reviewer who gives the verdicts on it."""
        return self.raised.seat or 1

    @property
    def id(self) -> str:
        """Return the name that agents and people use for it, such as `R1-01`."""
        return self.raised.id

    @property
    def title(self) -> str:
        """Return the one-line title to show. What must recognise a point uses `raised.title`."""
        return self.raised.title

    @property
    def ruled_fix(self) -> bool:
        """Say whether a person's ruling stands that it must be fixed."""
        return self.ruling is not None and self.ruling.decision is Decision.FIX

    @property
    def likely_ruling(self) -> Decision | None:
        """Return how the person has probably ruled on this fault already, under another point."""
        if self.resembles and self.resembles.likely_same:
            return self.resembles.decision
        return None

    @property
    def has_proven_fix(self) -> bool:
        """Say whether the latest fix that was claimed for it is proven."""
        return self.last_fix is not None and self.last_fix.proven

    @property
    def has_confirmed_fix(self) -> bool:
        """Say whether the reviewer resolved it, even if the person has closed it again since."""
        closed_by_person = (Status.DISMISSED, Status.DEFERRED)
        if self.status not in closed_by_person or not self.has_proven_fix:
            return self.status is Status.RESOLVED
        for entry in reversed(self.standing_thread):
            if entry.status is Status.RESOLVED:
                return True
            is_with_an_agent = entry.status not in (None, Status.FLAGGED, *closed_by_person)
            if is_with_an_agent or entry.flagged_for not in (None, FlagCause.PERSON):
                return False
        return False

    @property
    def verdict_on_draft(self) -> ev.Confirmation | None:
        """Return the reviewer's word on why the author's latest draft leaves it unfinished."""
        if self.status not in (Status.CONTESTED, Status.FLAGGED):
            return None
        verdicts = self._verdicts
        return verdicts[-1] if verdicts and verdicts[-1].headway else None

    @property
    def was_partly_answered(self) -> bool:
        """Say whether any of the drafts that have fallen short in a row answered a part of it."""
        in_a_row = takewhile(lambda verdict: verdict.headway, reversed(self._verdicts))
        return any(verdict.headway is Headway.PARTLY_ANSWERED for verdict in in_a_row)

    @property
    def last_posting(self) -> ev.Posted | None:
        """Return the latest time that this review posted something about it, if it ever did."""
        postings = [event for event in self.accepted_events if isinstance(event, ev.Posted)]
        return postings[-1] if postings else None

    @property
    def has_unjudged_reply(self) -> bool:
        """Say whether a pull request's author has replied since the reviewer's last verdict."""
        said = ev.Confirmation | ev.AuthorReplied
        events = [event for event in self.accepted_events if isinstance(event, said)]
        return bool(events) and isinstance(events[-1], ev.AuthorReplied)

    @property
    def _verdicts(self) -> list[ev.Confirmation]:
        return [event for event in self.accepted_events if isinstance(event, ev.Confirmation)]

    @property
    def asks_for(self) -> str:
        """Return an agent's question for a fact or a number that only the author knows, if any."""
        return self.escalation.ask if self.escalation else ""

    @property
    def question(self) -> str:
        """Return what an agent waits for the person to answer, in its own words, if anything.

        The reasons that came with the question are left out. They are in the thread.
        """
        if self.status is not Status.FLAGGED:
            return ""
        if self.asks_for:
            return self.asks_for
        if self.escalation and self.escalation.rationale:
            return _question_in(self.escalation.rationale)
        added = self.added_questions
        return _question_in(added[0]) if added else ""

    @property
    def standing_thread(self) -> tuple[Entry, ...]:
        """Return its thread as if the rulings that were taken back had never been given."""
        if not self.taken_back:
            return self.thread
        seqs = {event.seq for event in self.taken_back}
        entries = [entry for entry in self.thread if not isinstance(entry.event, ev.TakenBack)]
        return tuple(entry for entry in entries if entry.event.seq not in seqs)

    @property
    def accepted_events(self) -> list[ev.BaseEvent]:
        """Return the events of its thread that took effect, and have not been taken back."""
        return [entry.event for entry in self.standing_thread if not entry.warning]

    @property
    def decides(self) -> list[str]:
        """Return what its fixes decided for the author, without what they only assumed."""
        return [choice.text for choice in self.choices if not choice.is_assumption]

    @property
    def unconfirmed_choices(self) -> list[AuthorChoice]:
        """Return the choices and assumptions that the person has yet to agree to."""
        return [choice for choice in self.choices if not choice.confirmed]

    @property
    def added_questions(self) -> list[str]:
        """Return what agents have asked the person under it since the person last acted on it."""
        events = [entry.event for entry in self.thread if entry.event.seq > self.person_seq]
        return [event.text for event in events if isinstance(event, ev.QuestionAdded)]

    @property
    def other_assumptions(self) -> list[str]:
        """Return the assumptions that are not among its `choices`, as when it rests on one."""
        listed = {choice.text for choice in self.choices}
        return [note.text for note in self.assumptions if note.text not in listed]


def _question_in(text: str) -> str:
    """Return the sentences that end in a question mark, or with none the first paragraph."""
    sentences = [sentence.strip() for sentence in _SENTENCE_BREAK.split(text)]
    questions = [sentence for sentence in sentences if sentence.endswith(("?", "？"))]
    first_paragraph, _, _ = text.partition("\n\n")
    return " ".join((" ".join(questions) or first_paragraph).split())


@dataclass(frozen=True)
class Revocable:
    """Holds a person's ruling or confirmation, with what it takes to take it back."""

    event: ev.Ruling | ev.ChoicesConfirmed
    before: Point
    version: int
    """How often the spec had changed when it was given."""

    @property
    def batch(self) -> int:
        """Return a number that it shares only with the rulings that were given together with it."""
        if isinstance(self.event, ev.Ruling) and self.event.batch:
            return self.event.batch
        return self.event.seq


@dataclass(frozen=True)
class Question:
    """Holds something that a person asked the reviewer.

    It blocks nothing, and no turn's prompt has it.
    """

    asked: ev.Asked
    thread: tuple[Entry, ...] = ()
    answer: ev.Answered | None = None
    became: str | None = None
    """The ID of the point that was made of it."""

    @property
    def id(self) -> str:
        """Return the name that people use for it, such as `Q1`."""
        return self.asked.question
