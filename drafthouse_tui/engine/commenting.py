"""Lets a client curate the comments for a design's author, and post them to its pull request."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from drafthouse_tui.engine.actions import curating
from drafthouse_tui.engine.review import Review
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.files.pull_request import PullRequest
from drafthouse_tui.forge.comments import Comment, draft_comments
from drafthouse_tui.forge.conversation import Conversation, read_conversation
from drafthouse_tui.forge.gh import GitHubError
from drafthouse_tui.forge.offers import Known
from drafthouse_tui.forge.posts import Post, plan_post
from drafthouse_tui.forge.sending import send
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.record import Record

_Act = Callable[[Callable[[Record], Step | None]], Awaitable[Step | None]]


@dataclass(frozen=True)
class Outgoing:
    """Holds a comment for every point, kept or not, and what would be posted of them."""

    comments: list[Comment]
    post: Post | None
    """None if no pull request was looked at."""


class PostChangedError(InputError):
    """Reports that what would be posted is no longer what the person was shown."""


class Commenting:
    """Offers what a person can do with a review's comments. A `Session` makes one."""

    def __init__(self, review: Review, act: _Act) -> None:
        self._review = review
        self._act = act
        self._known_offers: Known = {}

    @property
    def pull_request(self) -> PullRequest | None:
        """Return the pull request that the review is of, if any."""
        return self._review.manifest.original.pull_request

    async def look(self) -> Conversation:
        """Ask GitHub what is on the review's pull request. It takes a few requests."""
        if self.pull_request is None:
            raise InputError(
                "This review is not of a pull request. Start one with 'drafthouse review --pr "
                f"NUMBER', or print its comments: drafthouse export {self._review.id} "
                "--format comments"
            )
        if await self._review.run(lambda record: record.is_foreign):
            raise InputError(
                "This review is from outside DraftHouse's home, so the pull request that it names "
                "is not trusted. If you trust it, move it into the 'reviews' folder there."
            )
        return await asyncio.to_thread(read_conversation, self.pull_request.address)

    async def outgoing(self, conversation: Conversation | None) -> Outgoing:
        """Return the comments as they stand, given what `look` found. It makes no request."""
        return await self._review.run(
            lambda record: _outgoing(record, conversation, self._known_offers)
        )

    async def keep(self, comment: Comment) -> None:
        """Have a comment sent."""
        await self._act(lambda record: curating.keep(record, comment))

    async def drop(self, comment: Comment) -> None:
        """Have a comment left out. That dismisses a point which is unfinished and unposted."""
        await self._act(lambda record: curating.drop(record, comment))

    async def reword(self, comment: Comment, text: str) -> None:
        """Put the person's words in place of a comment's. Empty brings the drafted words back."""
        await self._act(lambda record: curating.reword(record, comment, text))

    async def post(self, seen: Post, *, submit: bool) -> str:
        """Post exactly what the person has seen, and return the address of the review there.

        If the review or the pull request has changed that, it raises `PostChangedError`.
        """
        # An action that changes nothing still refuses a review which this process may not write.
        await self._act(lambda _record: None)
        conversation = await self.look()
        post = (await self.outgoing(conversation)).post
        assert post is not None
        if (post.pieces, post.body, post.waiting) != (seen.pieces, seen.body, seen.waiting):
            raise PostChangedError(
                "What would be posted has just changed, so nothing was sent. Look at it again."
            )
        require_postable(post, submit=submit)
        try:
            url = await asyncio.to_thread(send, post, conversation.pending, submit=submit)
        except GitHubError as error:
            raise DraftHouseError(_not_all_posted(error)) from None
        sent = [piece.point_id for piece in post.pieces]
        point_ids = list(dict.fromkeys([*post.waiting, *sent] if submit else sent))
        await self._act(
            lambda record: curating.note_posted(record, point_ids, url, submitted=submit)
        )
        return url


def has_work(post: Post, *, submit: bool) -> bool:
    """Tell whether posting would change anything on the pull request."""
    return bool(post.pieces or (submit and post.waiting))


def require_postable(post: Post, *, submit: bool) -> None:
    """Raise `InputError`, with the reason, if a post cannot be made as it is planned."""
    if post.why_not_posted:
        raise InputError(post.why_not_posted)
    if submit and post.why_not_submitted:
        raise InputError(post.why_not_submitted)
    if not has_work(post, submit=submit):
        raise InputError("There is nothing new to post.")


def _outgoing(record: Record, conversation: Conversation | None, known: Known) -> Outgoing:
    comments = draft_comments(record, conversation, known)
    original = record.manifest.original
    if conversation is None or original.pull_request is None:
        return Outgoing(comments, None)
    post = plan_post(comments, record.state, original.pull_request, original.commit, conversation)
    return Outgoing(comments, post)


def _not_all_posted(error: GitHubError) -> str:
    way_out = error.way_out
    if "HTTP 422" in error.reason or "outside the diff" in error.reason:
        way_out = "If the pull request has been rewritten since, recheck the review first."
    return (
        f"The post did not finish: {error.reason} {way_out} "
        "Posting again is safe, since it sends only what is missing."
    )
