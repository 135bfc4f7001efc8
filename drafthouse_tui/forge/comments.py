"""Drafts a comment to the author for each point, and lays the person's curation over it."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import Status
from drafthouse_tui.files.pull_request import Lines
from drafthouse_tui.forge.authors_text import AuthorsText
from drafthouse_tui.forge.conversation import Conversation, Posting
from drafthouse_tui.forge.markers import Marker, digest, keys_of
from drafthouse_tui.forge.offers import Known, Offer, Offers
from drafthouse_tui.forge.suggestions import Suggestion
from drafthouse_tui.forge.wording import (
    NEW_SUGGESTION,
    News,
    first_comment,
    news_of,
    open_again,
    with_choices,
    with_pointer,
)
from drafthouse_tui.spec.quotes import find_quote
from drafthouse_tui.store.point_places import PointPlaces
from drafthouse_tui.store.source import StoredReview
from drafthouse_tui.text import one_line, quoted
from drafthouse_tui.views.forge_text import inert_line
from drafthouse_tui.views.terms import status_word

_LONGEST_QUOTE = 300


class Stage(Enum):
    """Says how far a point has got with the author."""

    FIRST = auto()
    """The author has yet to be told of it."""
    FOLLOW_UP = auto()
    """It has been posted, and something has become of it since."""
    POSTED = auto()
    """All that there is to say has been posted."""


@dataclass(frozen=True)
class Comment:
    """Holds what the author is to be told about one point."""

    point: Point
    stage: Stage
    marker: Marker
    kept: bool
    drafted: str
    """The words, in Markdown, that DraftHouse proposes."""
    rewording: str
    """The person's words in place of those, if any."""
    path: str
    """It is empty for a point that is in no one document."""
    lines: Lines | None
    suggestions: tuple[Suggestion, ...]
    remark: str
    """What the person should know in choosing whether to keep it. It is never sent."""

    @property
    def text(self) -> str:
        """Return the words to send."""
        return self.rewording or self.drafted

    @property
    def follow_up(self) -> str:
        """Return the name by which events know this follow-up, or nothing for a first comment."""
        return _follow_up_name(self.marker, self.stage)

    @property
    def place(self) -> str:
        """Return where it belongs, such as "docs/design.md:12-14"."""
        if self.path and self.lines:
            return f"{self.path}:{self.lines}"
        return self.path or "The whole design"

    @property
    def quote(self) -> str:
        """Return the words at fault as a block quote, for where they are not beside the comment."""
        raised = self.point.raised
        if not raised.quotes or not raised.grounded or self.stage is not Stage.FIRST:
            return ""
        return quoted(inert_line(one_line(raised.quotes[0], _LONGEST_QUOTE)))


def draft_comments(
    source: StoredReview, conversation: Conversation | None, known: Known
) -> list[Comment]:
    """Return a comment for every point, kept or not, in the order of the text.

    With a pull request's `conversation`, a point that is there already gets its follow-up.
    """
    drafter = _Drafter(source, conversation, known)
    comments = [drafter.comment_on(point) for point in source.state.points.values()]
    return drafter.with_suggestions(sorted(comments, key=drafter.order_of))


class _Drafter:
    """Drafts the comments of one state of a review."""

    def __init__(
        self, source: StoredReview, conversation: Conversation | None, known: Known
    ) -> None:
        self._state = source.state
        self._authors = AuthorsText.of(source)
        self._document = source.document(self._authors.text)
        self._paths = [self._authors.path_of(file.name) for file in self._document.files]
        working_copy = source.document_at(source.steps[-1])
        self._places = PointPlaces(self._state, working_copy, self._document)
        self._maker = Offers(self._authors, source, known)
        made = {point.id: self._maker.for_point(point) for point in self._state.points.values()}
        self._offers = {point_id: offer for point_id, offer in made.items() if offer}
        self._keys = keys_of(self._state)
        self._posted = conversation.posted if conversation else {}

    def order_of(self, comment: Comment) -> tuple[int, int]:
        """Return what sorts comments by document and line, with those on no document first."""
        document = self._paths.index(comment.path) if comment.path in self._paths else -1
        return document, comment.lines.first if comment.lines else 0

    def comment_on(self, point: Point) -> Comment:
        """Return a point's comment, as yet with no suggestion."""
        key = self._keys[point.id]
        postings = self._posted.get(key, [])
        offer = self._offers.get(point.id, Offer())
        news = self._news_of(point, postings)
        marker = Marker(key, fix=offer.name)
        if news:
            marker = marker._replace(news=digest(news.seq, news.text), closes=news.closes)
        stage = _stage(marker, postings)
        if stage is not Stage.FOLLOW_UP:
            drafted = first_comment(point)
            why_dropped = self._why_not_raised(point)
        elif news and _has_news(marker, postings):
            drafted = news.text
            why_dropped = "" if _has_new_fix(marker, postings) else news.why_not_sent
        else:
            drafted = NEW_SUGGESTION
            why_dropped = ""
        curations = _curations(point, _follow_up_name(marker, stage))
        path, lines = self._place(point)
        return Comment(
            point=point,
            stage=stage,
            marker=marker,
            kept=_is_kept(point, curations, by_default=not why_dropped),
            drafted=drafted,
            rewording=_rewording(curations),
            path=path,
            lines=lines,
            suggestions=(),
            remark=why_dropped or offer.why_none or _doubt_about(point, bool(offer.suggestions)),
        )

    def with_suggestions(self, comments: list[Comment]) -> list[Comment]:
        """Give each comment its fix. Fixes that share a line go together, in the first kept one."""
        finished = {each.point.id: self._carrying(each, [each]) for each in comments}
        for group in self._groups(comments):
            carrier = next((comment for comment in group if comment.kept), None)
            carrying = self._carrying(carrier, group) if carrier and len(group) > 1 else None
            if carrying is None or not carrying.suggestions:
                continue
            for comment in group:
                drafted = with_pointer(comment.drafted, carrying.point)
                finished[comment.point.id] = replace(comment, drafted=drafted)
            finished[carrying.point.id] = carrying
        return list(finished.values())

    def _groups(self, comments: list[Comment]) -> list[list[Comment]]:
        """Return the comments whose fixes are to be sent, in groups that share no line."""
        groups: list[list[Comment]] = []
        for comment in comments:
            offer = self._offers.get(comment.point.id)
            # The fix for a point on the implementer's own words is the last word on another fix.
            is_sent = comment.kept or self._is_about_a_fix(comment.point)
            if offer is None or not is_sent or comment.stage is Stage.POSTED:
                continue
            joined = [comment]
            for group in list(groups):
                if any(offer.overlaps(self._offers[other.point.id]) for other in group):
                    groups.remove(group)
                    joined += group
            groups.append(sorted(joined, key=comments.index))
        return groups

    def _carrying(self, comment: Comment, group: list[Comment]) -> Comment:
        """Return a comment with the suggestions of a group, and with what those decide."""
        offers = [self._offers[each.point.id] for each in group if each.point.id in self._offers]
        offer = self._maker.together(offers) if len(offers) > 1 else next(iter(offers), None)
        if offer is None or not offer.suggestions:
            return comment
        point_ids = dict.fromkeys(fix.id for fix in offer.fixes)
        drafted = with_choices(comment.drafted, [self._state.points[each] for each in point_ids])
        return replace(comment, drafted=drafted, suggestions=offer.suggestions)

    def _news_of(self, point: Point, postings: list[Posting]) -> News | None:
        news = news_of(point, self._state, author_lacks_fix=point.id in self._offers)
        is_open = not point.status.finished or point.id in self._offers
        if is_open and postings and postings[-1].marker.closes:
            return open_again(point, news)
        return news

    def _place(self, point: Point) -> tuple[str, Lines | None]:
        place = self._places.of(point)
        if place.file is None:
            return (self._paths[0] if len(self._paths) == 1 else ""), None
        path = self._authors.path_of(place.file)
        if place.first_line is None or place.last_line is None:
            return path, None
        return path, Lines(place.first_line, place.last_line)

    def _why_not_raised(self, point: Point) -> str:
        """Return why the author need not be told of a point, or nothing if they do."""
        if point.status is Status.RESOLVED and point.id not in self._offers:
            return "The author's text has resolved it."
        if point.status.finished and point.status is not Status.RESOLVED:
            return f"It is {status_word(point.status)}."
        if self._is_about_a_fix(point):
            return "It is about words of the implementer's, which the author does not have."
        for other in (self._state.points[other_id] for other_id in point.duplicates):
            is_earlier_and_open = other.raised.seq < point.raised.seq and not other.status.finished
            if is_earlier_and_open and first_comment(other) == first_comment(point):
                return f"{other.id} has the same words."
        return ""

    def _is_about_a_fix(self, point: Point) -> bool:
        raised = point.raised
        follows_a_fix = any(fix.seq < raised.seq for fix in self._state.kept_fixes)
        if not (follows_a_fix and raised.quotes and raised.grounded):
            return False
        return not any(find_quote(self._document, quote) for quote in raised.quotes)


def _stage(marker: Marker, postings: list[Posting]) -> Stage:
    if not postings:
        return Stage.FIRST
    if postings[0].is_pending:
        # The author has not seen the point, so a follow-up would make no sense yet.
        return Stage.POSTED
    is_due = _has_news(marker, postings) or _has_new_fix(marker, postings)
    return Stage.FOLLOW_UP if is_due else Stage.POSTED


def _has_news(marker: Marker, postings: list[Posting]) -> bool:
    is_unsaid = all(posting.marker.news != marker.news for posting in postings)
    is_reversal = marker.closes != postings[-1].marker.closes
    return bool(marker.news) and (is_unsaid or is_reversal)


def _has_new_fix(marker: Marker, postings: list[Posting]) -> bool:
    return bool(marker.fix) and all(posting.marker.fix != marker.fix for posting in postings)


def _follow_up_name(marker: Marker, stage: Stage) -> str:
    return marker.news + marker.fix if stage is Stage.FOLLOW_UP else ""


def _doubt_about(point: Point, has_suggestion: bool) -> str:
    if has_suggestion and not point.has_confirmed_fix:
        return "No reviewer has confirmed the fix that it suggests."
    if point.duplicates:
        return f"It looks like the same finding as {', '.join(point.duplicates)}."
    if not point.raised.grounded:
        return "A quote of it was not in the text."
    return ""


def _curations(point: Point, follow_up: str) -> list[ev.Curated | ev.Reworded]:
    events = [each for each in point.accepted_events if isinstance(each, ev.Curated | ev.Reworded)]
    return [event for event in events if event.follow_up == follow_up]


def _is_kept(point: Point, curations: list[ev.Curated | ev.Reworded], *, by_default: bool) -> bool:
    """Return the person's latest choice, unless they have ruled on the point since."""
    for event in reversed(curations):
        if isinstance(event, ev.Curated) and event.seq > _last_ruled(point):
            return event.kept
    return by_default


def _last_ruled(point: Point) -> int:
    rulings = [event.seq for event in point.accepted_events if isinstance(event, ev.Ruling)]
    return max(rulings, default=0)


def _rewording(curations: list[ev.Curated | ev.Reworded]) -> str:
    rewordings = [event.text for event in curations if isinstance(event, ev.Reworded)]
    return rewordings[-1] if rewordings else ""
