"""Puts entries into words. The record, the summary, the prompts and the screen all use these."""

from collections import Counter

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import Entry, Point
from drafthouse_tui.debate.vocabulary import Headway, Role, Verdict
from drafthouse_tui.views.citations import citation_facts
from drafthouse_tui.views.event_words import event_words
from drafthouse_tui.views.facts import Fact, FactKind, Wording
from drafthouse_tui.views.terms import FLAG_REASONS, status_word

# A tally counts the moves on points, and names these events one by one.
_NAMED_IN_A_TALLY = (
    ev.QuestionEvent,
    ev.Edited,
    ev.Steered,
    ev.Forked,
    ev.Applied,
    ev.ApplyUndone,
    ev.Judged,
    ev.Routed,
)
# The verb of these says by itself why the point was flagged.
_EXPLAIN_THEIR_FLAG = (ev.Escalated, ev.Reverted)


def describe(entry: Entry) -> Wording:
    """Return an entry in words: those of its event, and what the event did to its point."""
    event = entry.event
    wording = event_words(event)
    if entry.warning:
        return Wording("set aside", wording.body, (Fact(FactKind.WHY, entry.warning),))
    if isinstance(event, ev.CitingEvent) and event.citations:
        wording = wording._replace(facts=wording.facts + citation_facts(event.citations))
    if (
        entry.status
        and isinstance(event, ev.Confirmation)
        and event.verdict is not Verdict.CONTESTED
    ):
        # The status, not the reviewer's choice of word, says whether the text changed.
        wording = wording._replace(verb=status_word(entry.status))
    if entry.flagged_for and not isinstance(event, _EXPLAIN_THEIR_FLAG):
        flagged = Fact(FactKind.FLAGGED, FLAG_REASONS[entry.flagged_for])
        wording = wording._replace(facts=(*wording.facts, flagged))
    return wording


def byline(entry: Entry) -> str:
    """Return who did what and when, such as "Reviewer, round 1: raised"."""
    event = entry.event
    who = "DraftHouse" if event.role is Role.ENGINE else event.role.title()
    return f"{who}, round {event.round}: {describe(entry).verb}"


def headway_words(point: Point) -> str:
    """Return how far the author's latest draft got with a point, and what remains, if anything."""
    verdict = point.verdict_on_draft
    if verdict is None:
        return ""
    if point.was_partly_answered and verdict.headway is not Headway.PARTLY_ANSWERED:
        return f"Partly answered, and no further in this draft: {verdict.reason}"
    return f"{event_words(verdict).verb.capitalize()}: {verdict.reason}"


def last_words(point: Point) -> list[Entry]:
    """Return what a person should read before ruling on a point, oldest first.

    That is the last thing that each role said, and every question that an agent added. The
    judge's present advice is left out, because it is shown beside the options.
    """
    questions = []
    last_by_role = {}
    for entry in point.standing_thread:
        if isinstance(entry.event, ev.QuestionAdded):
            questions.append(entry)
        elif not entry.warning and entry.event is not point.advice and describe(entry).body:
            last_by_role[entry.event.role] = entry
    return sorted([*last_by_role.values(), *questions], key=lambda entry: entry.event.seq)


def tally(entries: tuple[Entry, ...]) -> str:
    """Return what a step did, such as "5 fixed, 1 rejected", or "" if it made no move."""
    phrases = []
    moves: Counter[str] = Counter()
    for entry in entries:
        if isinstance(entry.event, ev.Revised):
            # The verdict that follows it is the move.
            continue
        if entry.point_id or entry.warning:
            moves[describe(entry).short_verb] += 1
        elif isinstance(entry.event, _NAMED_IN_A_TALLY):
            verb = describe(entry).verb
            phrases.append(f"{entry.question_id} {verb}" if entry.question_id else verb)
    phrases += [f"{number} {verb}" for verb, number in moves.items()]
    if not phrases and any(isinstance(entry.event, ev.Noted) for entry in entries):
        return "notes"
    return ", ".join(phrases)
