"""Lays comments out as one review of a pull request, with exactly the words that will be sent."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from urllib.parse import quote

from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.turn_order import has_text_to_review
from drafthouse_tui.files.pull_request import Lines, PullRequest
from drafthouse_tui.forge.comments import Comment, Stage
from drafthouse_tui.forge.conversation import Conversation
from drafthouse_tui.forge.markers import OUR_REVIEW, Marker, digest, marked, markers_in, unmarked
from drafthouse_tui.forge.suggestions import Suggestion, as_diffs
from drafthouse_tui.forge.wording import A_MODEL_HELPED, has_model_taken_part, is_the_persons
from drafthouse_tui.text import count, fenced
from drafthouse_tui.views.forge_text import inert_line, stays_fenced

# GitHub refuses a longer body. Reviews of about 100 comments have been seen to fail, and it allows
# 80 new comments a minute.
_LONGEST_BODY = 65_536
_MOST_COMMENTS = 60
_SHORT_COMMIT_LENGTH = 7
# Bots look for these in the raw text, and so would find them within a suggestion too.
_COMMAND_TO_A_BOT = re.compile(r"\s*[/@]\w")
_BETWEEN_PARTS = "\n\n---\n\n"


class Where(Enum):
    """Says where on a pull request a piece goes."""

    LINES = auto()
    THREAD = auto()
    BODY = auto()


@dataclass(frozen=True)
class Piece:
    """Holds one comment, one reply, or one point's part of the review's body."""

    point_id: str
    marker: Marker
    where: Where
    text: str
    """The Markdown that the author will read."""
    path: str = ""
    lines: Lines | None = None
    thread_id: str = ""

    @property
    def body(self) -> str:
        """Return the text with its hidden marker, as a comment or a reply is sent."""
        return marked([self.marker], self.text)

    @property
    def destination(self) -> str:
        """Return where it goes, in words."""
        if self.where is Where.LINES:
            return f"on {self.path}:{self.lines}"
        return "in its thread" if self.where is Where.THREAD else "in the review's body"


@dataclass
class Post:
    """Holds all that one `post` would send."""

    pull_request: PullRequest
    commit: str
    opening: str
    """The start of the review's body."""
    earlier_markers: list[Marker] = field(default_factory=list)
    """Those in the body of the pending review that this adds to."""
    pieces: list[Piece] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)
    """The IDs of the points that are in the pending review already."""
    notes: list[str] = field(default_factory=list)
    why_not_posted: str = ""
    why_not_submitted: str = ""

    def going(self, where: Where) -> list[Piece]:
        """Return the pieces that go to one kind of place."""
        return [piece for piece in self.pieces if piece.where is where]

    @property
    def body_text(self) -> str:
        """Return the review's body as the author will read it."""
        return _BETWEEN_PARTS.join([self.opening, *(each.text for each in self.going(Where.BODY))])

    @property
    def body(self) -> str:
        """Return the review's body as it is sent, with its hidden markers."""
        markers = [piece.marker for piece in self.going(Where.BODY)]
        return marked([OUR_REVIEW, *self.earlier_markers, *markers], self.body_text)

    @property
    def summary(self) -> str:
        """Return how many pieces go where, such as "3 comments on lines, 1 point in the body"."""
        counts = [
            (self.going(Where.LINES), "comment", "on lines"),
            (self.going(Where.THREAD), "follow-up", "in threads"),
            (self.going(Where.BODY), "point", "in the body"),
        ]
        phrases = [f"{count(len(some), noun)} {place}" for some, noun, place in counts if some]
        return ", ".join(phrases) or "nothing new"


def plan_post(
    comments: Sequence[Comment],
    state: State,
    pull_request: PullRequest,
    commit: str,
    conversation: Conversation,
) -> Post:
    """Return what is to be posted of the kept comments, against the commit that was reviewed."""
    layout = _Layout(state, pull_request, commit, conversation)
    post = Post(pull_request, commit, layout.opening)
    if conversation.pending and conversation.has_own_pending_review:
        post.opening = unmarked(conversation.pending.body) or layout.opening
        post.earlier_markers = markers_in(conversation.pending.body)
    left_over = []
    for comment in comments:
        if comment.kept and comment.stage is not Stage.POSTED and not layout.add(comment, post):
            left_over.append(comment.point.id)
    if left_over:
        post.notes.append(
            f"One review has no room for {', '.join(left_over)}. Submit it, and post again."
        )
    if in_body := [piece.point_id for piece in post.going(Where.BODY)]:
        post.notes.append(
            f"The body has {', '.join(in_body)}. GitHub's own box for submitting a pending review "
            "is reported to replace its body, so submit this one from DraftHouse."
        )
    waiting = [comment for comment in comments if conversation.is_pending(comment.marker.key)]
    post.waiting = [comment.point.id for comment in waiting]
    post.notes += _notes_on(conversation, commit)
    post.why_not_posted = _why_not_posted(post, state, conversation)
    post.why_not_submitted = _why_not_submitted(post, waiting, conversation)
    return post


def _notes_on(conversation: Conversation, commit: str) -> list[str]:
    notes = []
    if conversation.head_commit != commit:
        notes.append(
            f"The pull request has moved on from {_short(commit)}, which is what was reviewed. "
            "To take in its new head first, recheck."
        )
    if not conversation.is_open:
        notes.append("The pull request is no longer open.")
    return notes


def _why_not_posted(post: Post, state: State, conversation: Conversation) -> str:
    pending = conversation.pending
    if has_text_to_review(state):
        return "The reviewer has not finished reading this text. Resume the review first."
    if pending is None or not post.pieces:
        return ""
    way_out = f"Submit or discard it at {pending.url}, and post again."
    if not conversation.has_own_pending_review:
        return f"You have a pending review of your own there, and GitHub allows only one. {way_out}"
    if pending.commit != post.commit:
        return f"Your pending review there is of an earlier commit. {way_out}"
    return ""


def _why_not_submitted(post: Post, waiting: Sequence[Comment], conversation: Conversation) -> str:
    """Keep a submit from publishing what a ruling or a new draft has made untrue."""
    corrected = {piece.point_id for piece in post.pieces}
    stale = [
        comment.point.id
        for comment in waiting
        if _is_out_of_date(conversation.posted[comment.marker.key][-1].marker, comment)
        and comment.point.id not in corrected
    ]
    if not stale or conversation.pending is None:
        return ""
    return (
        f"What your pending review says of {', '.join(stale)} no longer holds. Delete that at "
        f"{conversation.pending.url}, or discard the review, and post again."
    )


def _is_out_of_date(pending: Marker, now: Comment) -> bool:
    may_tell_of_a_ruling_taken_back = bool(now.point.taken_back and pending.news)
    if may_tell_of_a_ruling_taken_back and pending.news != now.marker.news:
        return True
    return pending.closes != now.marker.closes


class _Layout:
    """Turns each comment into the pieces that GitHub will accept."""

    def __init__(
        self, state: State, pull_request: PullRequest, commit: str, conversation: Conversation
    ) -> None:
        self._pull_request = pull_request
        self._commit = commit
        self._threads = conversation.threads
        self._parts = conversation.parts
        self._has_model = has_model_taken_part(state)

    @property
    def opening(self) -> str:
        """Return the words with which the review says what it is of, and who wrote it."""
        how = A_MODEL_HELPED
        if not self._has_model:
            how = "DraftHouse's built-in rules helped to write this review. No model took part."
        return f"A review of the design as it is in {self._commit}. {how}"

    def add(self, comment: Comment, post: Post) -> bool:
        """Add a comment's pieces to a post, and tell whether there was room."""
        is_reply = comment.stage is Stage.FOLLOW_UP and comment.marker.key in self._threads
        pieces = [self._reply(comment)] if is_reply else self._on_lines(comment)
        beside_body = len(post.pieces) - len(post.going(Where.BODY))
        if pieces and beside_body + len(pieces) <= _MOST_COMMENTS:
            post.pieces += pieces
            return True
        if is_reply:
            return False
        post.pieces.append(self._in_body(comment))
        if len(post.body) > _LONGEST_BODY:
            post.pieces.pop()
            return False
        return True

    def _reply(self, comment: Comment) -> Piece:
        text = self._signed(comment, comment.text, *as_diffs(comment.suggestions))
        thread_id = self._threads[comment.marker.key]
        return Piece(comment.point.id, comment.marker, Where.THREAD, text, thread_id=thread_id)

    def _on_lines(self, comment: Comment) -> list[Piece]:
        """Return a comment and the other parts of its fix, or nothing if it is outside the diff."""
        lines = self._within_diff(comment.path, comment.lines)
        if lines is None or comment.stage is not Stage.FIRST:
            return []
        offered = [each for each in comment.suggestions if self._fits(each)]
        # Part of a fix, applied with one click, would pass for the whole of it.
        if len(offered) < len(comment.suggestions):
            text = self._signed(comment, comment.text, *as_diffs(comment.suggestions))
            return [self._piece(comment, comment.path, lines, text)]
        beside = [
            each for each in offered if each.path == comment.path and each.lines.shared_with(lines)
        ]
        others = [each for each in offered if each not in beside[:1]]
        parts = [comment.text, *map(_suggestion_block, beside[:1])]
        if others:
            places = ", ".join(each.place for each in others)
            parts.append(f"The fix {'goes on' if beside else 'is suggested'} at {places}")
        lines = beside[0].lines if beside else lines
        pieces = [self._piece(comment, comment.path, lines, self._signed(comment, *parts))]
        for each in others:
            lead = f"For {comment.point.id}, at {inert_line(comment.place)}"
            text = self._signed(comment, lead, _suggestion_block(each))
            marker = comment.marker._replace(part=digest(each))
            if marker not in self._parts:
                pieces.append(
                    Piece(comment.point.id, marker, Where.LINES, text, each.path, each.lines)
                )
        return pieces

    def _in_body(self, comment: Comment) -> Piece:
        heading = inert_line(comment.place)
        if comment.path:
            heading = f"[{heading}]({self._link_to(comment)})"
        if comment.stage is Stage.FOLLOW_UP:
            heading += f" · {inert_line(comment.point.title)}"
        parts = [heading, comment.quote, comment.text, *as_diffs(comment.suggestions)]
        return Piece(comment.point.id, comment.marker, Where.BODY, self._signed(comment, *parts))

    def _link_to(self, comment: Comment) -> str:
        repository = self._pull_request.address.repository_url
        link = f"{repository}/blob/{self._commit}/{quote(comment.path)}"
        if comment.lines:
            link += f"?plain=1#L{comment.lines.first}-L{comment.lines.last}"
        return link

    def _piece(self, comment: Comment, path: str, lines: Lines, text: str) -> Piece:
        return Piece(comment.point.id, comment.marker, Where.LINES, text, path, lines)

    def _within_diff(self, path: str, lines: Lines | None) -> Lines | None:
        """Return those of the lines that are in one hunk. GitHub refuses a review with others."""
        for hunk in self._pull_request.hunks.get(path, ()):
            if lines and (shared := hunk.shared_with(lines)):
                return shared
        return None

    def _fits(self, suggestion: Suggestion) -> bool:
        """Tell whether GitHub can offer to apply a suggestion, with no harm done."""
        is_in_diff = self._within_diff(suggestion.path, suggestion.lines) == suggestion.lines
        is_a_command = any(_COMMAND_TO_A_BOT.match(line) for line in suggestion.new)
        is_plain = suggestion.path not in self._pull_request.not_plain_utf8
        return is_in_diff and is_plain and not is_a_command and stays_fenced(suggestion.diff)

    def _signed(self, comment: Comment, *parts: str) -> str:
        """Return the parts as paragraphs, over the point's ID and who drafted it.

        Each comment says so itself, since the person may replace the review's body on GitHub.
        """
        point = comment.point
        facts = [point.id, f"{point.priority.lower()} priority"]
        if not is_the_persons(point) or comment.suggestions or comment.stage is Stage.FOLLOW_UP:
            facts.append("drafted with a model" if self._has_model else "from a mechanical check")
        return "\n\n".join([*filter(None, parts), f"<sub>{' · '.join(facts)}</sub>"])


def _suggestion_block(suggestion: Suggestion) -> str:
    # An empty block deletes its lines, where one with a blank line in it would leave that.
    if not suggestion.new:
        return "```suggestion\n```"
    return fenced("".join(f"{line}\n" for line in suggestion.new), "suggestion")


def _short(commit: str) -> str:
    return commit[:_SHORT_COMMIT_LENGTH]
