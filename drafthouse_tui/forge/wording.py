"""Words a point for the design's author, who has not seen the debate.

The words are Markdown. Whatever an agent wrote is made inert, so that it can mention nobody.
"""

from typing import NamedTuple

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Decision, Headway, Role, Status
from drafthouse_tui.views.forge_text import inert, inert_line

# With its suggestion, a comment must stay within the 65,536 characters that GitHub allows.
LONGEST_TEXT = 20_000
_LONGEST_PART = 4_000
_LONGEST_LINE = 500
_MOST_OPTIONS = 9


class News(NamedTuple):
    """Holds what has become of a point since the author could first have read it."""

    text: str
    seq: int
    """The event that it tells of."""
    is_worth_sending: bool = True


def first_comment(point: Point, state: State) -> str:
    """Return what tells the author of a point."""
    raised = point.raised
    is_the_persons = raised.role is Role.PERSON and not raised.from_question
    body = raised.body if is_the_persons else _safe(raised.body)
    parts = [f"**{_safe_line(point.title)}**", body, _question(point)]
    if point.ruling and point.ruled_fix and point.ruling.text:
        parts.append(f"What I would like: {_safe_line(point.ruling.text)}")
    verdict = point.verdict_on_draft
    if verdict and verdict.headway is Headway.PARTLY_ANSWERED and state.drafts:
        parts.append(_led_by("Partly answered in the latest draft.", verdict.reason))
    return _paragraphs(*parts)


def news_of(point: Point, state: State, *, has_suggestion: bool) -> News | None:
    """Return the follow-up for a point that has been posted, if there is anything to say.

    `has_suggestion` says that the implementer has a fix for it which the author's text lacks.
    """
    if point.ruling and not point.ruled_fix:
        is_put_off = point.ruling.decision is Decision.DEFER
        lead = "This can wait." if is_put_off else "I withdraw this."
        return News(_led_by(lead, point.ruling.text), point.ruling.seq)
    drafts = [draft for draft in state.drafts if draft.seq > point.raised.seq]
    fix = state.kept_fix_of(point.id)
    if fix and fix is point.last_fix and point.status is Status.RESOLVED:
        answers_a_draft = bool(drafts) and fix.seq > drafts[0].seq
        return _news_of_suggestion(point, fix, has_suggestion, answers_a_draft)
    if not drafts:
        return None
    said = [
        event
        for event in point.accepted_events
        if isinstance(event, ev.Confirmation | ev.Escalated) and event.seq > drafts[0].seq
    ]
    return _news_of_verdict(point, said) if said else None


def _news_of_suggestion(
    point: Point, fix: ev.FixAttempt, has_suggestion: bool, answers_a_draft: bool
) -> News | None:
    """Speak of a point that is resolved in the working copy, which the author may not have."""
    if not has_suggestion:
        return News("**Resolved.** The text now has the fix.", fix.seq)
    replies = _replies_after(point, fix.seq)
    if not replies and not answers_a_draft:
        return None
    return News("**Still open.** This change would settle it.", max([fix.seq, *replies]))


def _news_of_verdict(point: Point, said: list[ev.Confirmation | ev.Escalated]) -> News | None:
    last = said[-1]
    if isinstance(last, ev.Escalated):
        question = _question(point)
        return News(_paragraphs("Still open.", question), last.seq) if question else None
    if point.status is Status.RESOLVED:
        return News(_led_by("Resolved.", last.reason), last.seq)
    if point.status is Status.ACCEPTED:
        return News(_led_by("I withdraw this.", last.reason), last.seq)
    if point.status not in (Status.CONTESTED, Status.FLAGGED):
        return None
    # To say again what has not been touched or answered would only nag.
    verdict_before = said[-2].seq if len(said) > 1 else 0
    is_news = last.headway is not Headway.UNTOUCHED or bool(_replies_after(point, verdict_before))
    lead = "Partly answered." if last.headway is Headway.PARTLY_ANSWERED else "Still open."
    return News(_led_by(lead, last.reason), last.seq, is_news)


def _replies_after(point: Point, seq: int) -> list[int]:
    """Return the `seq` of each of the author's replies that came after an event."""
    replies = [event for event in point.accepted_events if isinstance(event, ev.AuthorReplied)]
    return [reply.seq for reply in replies if reply.seq > seq]


def _question(point: Point) -> str:
    """Return what an agent asks about a flagged point, with the options, for the author."""
    if point.status is not Status.FLAGGED:
        return ""
    question = "" if point.question == point.title else _safe_line(point.question)
    options = point.options[:_MOST_OPTIONS]
    rows = [f"{number}. {_safe_line(option)}" for number, option in enumerate(options, 1)]
    return _paragraphs(question, "\n".join(rows))


def _led_by(lead: str, reason: str) -> str:
    return _paragraphs(f"**{lead}**", _safe(reason))


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)


def _safe(text: str) -> str:
    if len(text) <= _LONGEST_PART:
        return inert(text)
    return _paragraphs(inert(text[:_LONGEST_PART]), "(This was cut short.)")


def _safe_line(text: str) -> str:
    return inert_line(text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…")
