"""Drafts a comment to the author for each point, and lays the person's curation over it."""

from dataclasses import dataclass
from enum import Enum, auto

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import Status
from drafthouse_tui.files.pull_request import Lines
from drafthouse_tui.forge.authors_text import AuthorsText
from drafthouse_tui.forge.conversation import Conversation
from drafthouse_tui.forge.markers import Marker, digest, keys_of
from drafthouse_tui.forge.suggestions import Suggestion, suggestions_for
from drafthouse_tui.forge.wording import News, first_comment, news_of
from drafthouse_tui.spec.evidence import EvidenceVerdict, check_evidence
from drafthouse_tui.store.point_places import PointPlaces
from drafthouse_tui.store.source import StoredReview
from drafthouse_tui.text import fenced, one_line, quoted
from drafthouse_tui.views.forge_text import inert_line
from drafthouse_tui.views.terms import status_word

_LONGEST_QUOTE = 300
_LONGEST_CHANGE = 15_000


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
        return self.marker.news if self.stage is Stage.FOLLOW_UP else ""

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


def as_diffs(suggestions: list[Suggestion] | tuple[Suggestion, ...]) -> list[str]:
    """Return paragraphs that show suggestions where no forge can offer to apply them."""
    return [
        f"Suggested for {inert_line(f'{each.path}:{each.lines}')}\n\n{fenced(each.diff, 'diff')}"
        for each in suggestions
    ]


def draft_comments(source: StoredReview, conversation: Conversation | None = None) -> list[Comment]:
    """Return a comment for every point, kept or not, in the order of the text.

    With a pull request's `conversation`, a point that is there already gets its follow-up.
    """
    drafter = _Drafter(source, conversation)
    comments = [drafter.comment_on(point) for point in source.state.points.values()]
    return sorted(comments, key=drafter.order_of)


class _Drafter:
    """Drafts the comments of one state of a review."""

    def __init__(self, source: StoredReview, conversation: Conversation | None) -> None:
        self._source = source
        self._state = source.state
        self._authors = AuthorsText.of(source)
        self._document = source.document(self._authors.text)
        self._working_copy = source.document_at(source.steps[-1])
        self._paths = [self._authors.path_of(file.name) for file in self._document.files]
        self._places = PointPlaces(self._state, self._working_copy, self._document)
        self._keys = keys_of(self._state)
        self._posted = conversation.markers if conversation else set()
        self._posted_keys = {marker.key for marker in self._posted}
        self._published_keys = {each.key for each in conversation.published} if conversation else ()

    def order_of(self, comment: Comment) -> tuple[int, int]:
        """Return what sorts comments by document and line, with those on no document first."""
        document = self._paths.index(comment.path) if comment.path in self._paths else -1
        return document, comment.lines.first if comment.lines else 0

    def comment_on(self, point: Point) -> Comment:
        """Return a point's comment."""
        suggestions, why_none = self._suggestions(point)
        news = news_of(point, self._state, has_suggestion=bool(suggestions))
        if why_none and point.status is Status.RESOLVED:
            # It is resolved in the working copy, and nothing shows how the author's text stands.
            news = None
        marker = Marker(self._keys[point.id], digest(news.seq, news.text) if news else "")
        stage = self._stage(marker)
        if news and stage is Stage.FOLLOW_UP:
            drafted = news.text
            curations = _curations(point, marker.news)
            why_dropped = _why_not_followed_up(news)
        else:
            drafted = first_comment(point, self._state)
            curations = _curations(point, "")
            why_dropped = self._why_not_raised(point, bool(suggestions or why_none))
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
            suggestions=tuple(suggestions),
            remark=why_dropped or why_none or _doubt_about(point, bool(suggestions)),
        )

    def _stage(self, marker: Marker) -> Stage:
        if marker.key not in self._posted_keys:
            return Stage.FIRST
        is_new = bool(marker.news) and marker not in self._posted
        return Stage.FOLLOW_UP if is_new and marker.key in self._published_keys else Stage.POSTED

    def _place(self, point: Point) -> tuple[str, Lines | None]:
        place = self._places.of(point)
        if place.file is None:
            return (self._paths[0] if len(self._paths) == 1 else ""), None
        path = self._authors.path_of(place.file)
        if place.first_line is None or place.last_line is None:
            return path, None
        return path, Lines(place.first_line, place.last_line)

    def _suggestions(self, point: Point) -> tuple[list[Suggestion], str]:
        """Return a point's suggestions, or else why its fix cannot be offered."""
        is_closed_without_it = point.status.finished and not point.has_confirmed_fix
        is_withdrawn = point.ruling is not None and not point.ruled_fix
        if is_closed_without_it or is_withdrawn or isinstance(point.last_fix, ev.Revised):
            return [], ""
        suggestions = suggestions_for(point, self._source, self._authors)
        if suggestions is None and self._has_fixed_sections(point):
            return [], ""
        if suggestions is None:
            return [], "Its fix is not offered, since it builds on words that the author lacks."
        if sum(len(text) for text in as_diffs(suggestions)) > _LONGEST_CHANGE:
            return [], "Its fix is not offered, since it is too long for a comment."
        return suggestions, ""

    def _has_fixed_sections(self, point: Point) -> bool:
        """Say whether the author's text has what a point's fixes cite just as the review has it."""
        fixes = [fix for fix in self._state.kept_fixes if fix.id == point.id]
        verdicts = {
            check_evidence(self._document, self._working_copy, claim.location)
            for fix in fixes
            for claim in fix.evidence
        }
        return verdicts == {EvidenceVerdict.UNCHANGED}

    def _why_not_raised(self, point: Point, author_lacks_fix: bool) -> str:
        """Return why the author need not be told of a point, or nothing if they do."""
        if point.status is not Status.RESOLVED:
            return f"It is {status_word(point.status)}." if point.status.finished else ""
        fix = point.last_fix
        if fix and fix.relies_on and not self._state.kept_fix_of(point.id):
            return f"The fix for {', '.join(fix.relies_on)} resolves it too."
        return "" if author_lacks_fix else "The author's text has resolved it."


def _why_not_followed_up(news: News) -> str:
    return "" if news.is_worth_sending else "The author has not touched it, and has not replied."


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
        if isinstance(event, ev.Curated) and event.seq > _last_moved_by_person(point):
            return event.kept
    return by_default


def _last_moved_by_person(point: Point) -> int:
    moves = [each for each in point.accepted_events if isinstance(each, ev.Ruling | ev.Reopened)]
    return moves[-1].seq if moves else 0


def _rewording(curations: list[ev.Curated | ev.Reworded]) -> str:
    rewordings = [event.text for event in curations if isinstance(event, ev.Reworded)]
    return rewordings[-1] if rewordings else ""
