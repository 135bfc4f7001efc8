"""Words a point for the design's author, who has not seen the debate.

The words are Markdown. Whatever an agent wrote is made inert, so that it can mention nobody.
"""

from collections.abc import Iterable
from typing import NamedTuple

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import RULES_ACTOR, Decision, Headway, Role, Status
from drafthouse_tui.views.forge_text import inert, inert_line

# With its suggestion, a comment must stay within the 65,536 characters that GitHub allows.
LONGEST_TEXT = 20_000
A_MODEL_HELPED = "A model helped to write this review, through DraftHouse."
NEW_SUGGESTION = "This change would settle it."
_LONGEST_PART = 4_000
_LONGEST_LINE = 500
_MOST_LISTED = 9


class News(NamedTuple):
    """Holds what has become of a point since the author could first have read it."""

    text: str
    seq: int
    """The event that it tells of."""
    closes: bool = False
    why_not_sent: str = ""
    """Why it is not worth sending, unless the person says so."""


def first_comment(point: Point) -> str:
    """Return what tells the author of a point."""
    raised = point.raised
    body = raised.body if is_the_persons(point) else _safe(raised.body)
    parts = [f"**{_safe_line(point.title)}**", body, _question(point), _request(point)]
    verdict = point.verdict_on_draft
    if verdict and verdict.headway is Headway.PARTLY_ANSWERED:
        parts.append(_led_by("Partly answered in the latest draft.", verdict.reason))
    return _paragraphs(*parts)


def has_model_taken_part(state: State) -> bool:
    """Say whether any turn was taken by something other than the built-in rules."""
    return any(actor != RULES_ACTOR for _, actor in state.heard_from)


def is_the_persons(point: Point) -> bool:
    """Say whether a point is wholly in the person's own words."""
    return point.raised.role is Role.PERSON and not point.raised.from_question


def with_choices(text: str, points: Iterable[Point]) -> str:
    """Return a comment that suggests the fixes of these points, with what they decide."""
    choices = [choice.text for point in points for choice in point.choices][:_MOST_LISTED]
    if not choices:
        return text
    rows = "\n".join(f"- {_safe_line(choice)}" for choice in choices)
    return _paragraphs(text, "The suggested change decides or assumes this for you:", rows)


def with_pointer(text: str, carrier: Point) -> str:
    """Return a comment whose fix is suggested in that of another point."""
    return _paragraphs(text, f"The change that is suggested for {carrier.id} fixes this too.")


def news_of(point: Point, state: State, *, author_lacks_fix: bool) -> News | None:
    """Return the follow-up for a point that has been posted, if there is anything to say."""
    if point.ruling and not point.ruled_fix:
        # The person's reason was written for the agents, and need not be fit for the author.
        is_put_off = point.ruling.decision is Decision.DEFER
        lead = "This can wait." if is_put_off else "I withdraw this."
        return News(_led_by(lead), point.ruling.seq, closes=True)
    verdicts = [event for event in point.accepted_events if isinstance(event, ev.Confirmation)]
    if verdicts and point.status is Status.ACCEPTED:
        return News(_led_by("I withdraw this.", verdicts[-1].reason), verdicts[-1].seq, closes=True)
    if verdicts and point.status is Status.RESOLVED and not author_lacks_fix:
        is_the_authors = isinstance(point.last_fix, ev.Revised)
        reason = verdicts[-1].reason if is_the_authors else "The text now has the fix."
        return News(_led_by("Resolved.", reason), verdicts[-1].seq, closes=True)
    possible = (_news_of_drafts(point, verdicts), _news_of_question(point, state), _ruled(point))
    reopenings = [event.seq for event in point.accepted_events if isinstance(event, ev.Reopened)]
    since_reopened = [news for news in possible if news and news.seq > max(reopenings, default=0)]
    return max(since_reopened, key=lambda news: news.seq, default=None)


def open_again(point: Point, news: News | None) -> News:
    """Return the follow-up for an open point whose thread last said that it was closed."""
    was_closed_here = any(entry.status and entry.status.finished for entry in point.thread)
    why_not_sent = "" if was_closed_here else "Another review has closed its thread."
    news = news or News(_led_by("Open again."), point.baseline_seq)
    return news._replace(why_not_sent=why_not_sent)


def _news_of_drafts(point: Point, verdicts: list[ev.Confirmation]) -> News | None:
    """Speak of the reviewer's latest word on a draft that has fallen short."""
    on_drafts = [verdict for verdict in verdicts if verdict.headway]
    if not on_drafts:
        return None
    last = on_drafts[-1]
    seq_before = on_drafts[-2].seq if len(on_drafts) > 1 else 0
    replies = [event for event in point.accepted_events if isinstance(event, ev.AuthorReplied)]
    has_reply = any(reply.seq > seq_before for reply in replies)
    lead = "Partly answered." if last.headway is Headway.PARTLY_ANSWERED else "Still open."
    # To say again what has been neither touched nor answered would only nag.
    is_ignored = last.headway is Headway.UNTOUCHED and not has_reply
    why_not_sent = "The author has not touched it, and has not replied." if is_ignored else ""
    return News(_led_by(lead, last.reason), last.seq, why_not_sent=why_not_sent)


def _news_of_question(point: Point, state: State) -> News | None:
    asked = point.escalation
    question = _question(point)
    if asked and question and state.drafts and asked.seq > state.drafts[0].seq:
        return News(_paragraphs(_led_by("Still open."), question), asked.seq)
    return None


def _ruled(point: Point) -> News | None:
    request = _request(point)
    return News(request, point.ruling.seq) if point.ruling and request else None


def _request(point: Point) -> str:
    """Return how the person has ruled that a point is to be fixed, if they have."""
    if point.ruling and point.ruled_fix and point.ruling.text:
        return f"What I would like: {_safe_line(point.ruling.text)}"
    return ""


def _question(point: Point) -> str:
    """Return what an agent asks about a flagged point, with the options, for the author."""
    asker = point.escalation.actor if point.escalation else None
    # The rules ask about another's point only because they cannot judge it.
    cannot_judge = asker == RULES_ACTOR and point.raised.actor != RULES_ACTOR
    if point.status is not Status.FLAGGED or cannot_judge or is_the_persons(point):
        return ""
    question = "" if point.question == point.title else _safe_line(point.question)
    options = point.options[:_MOST_LISTED]
    rows = [f"{number}. {_safe_line(option)}" for number, option in enumerate(options, 1)]
    return _paragraphs(question, "\n".join(rows))


def _led_by(lead: str, reason: str = "") -> str:
    return _paragraphs(f"**{lead}**", _safe(reason))


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)


def _safe(text: str) -> str:
    if len(text) <= _LONGEST_PART:
        return inert(text)
    return _paragraphs(inert(text[:_LONGEST_PART]), "(This was cut short.)")


def _safe_line(text: str) -> str:
    return inert_line(text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…")
