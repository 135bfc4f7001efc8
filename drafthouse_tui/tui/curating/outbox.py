"""Holds what the comments screen shows, and keeps that in step with the review and with GitHub."""

import asyncio
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from drafthouse_tui.debate.marks import passages
from drafthouse_tui.debate.state import Point
from drafthouse_tui.engine.commenting import Outgoing
from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.forge.comments import Comment, Stage
from drafthouse_tui.forge.conversation import Conversation
from drafthouse_tui.forge.posts import Post
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.store.history import Step
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.services.jobs import Jobs


class Request(Enum):
    """Says what GitHub is being asked."""

    LOOKING = auto()
    POSTING = auto()


class Standing(Enum):
    """Says what is to become of a comment. The value is what the screen calls that."""

    KEPT = "kept"
    DROPPED = "dropped"
    PENDING = "pending"
    POSTED = "posted"
    UNKNOWN = "sent"
    """It was posted once, and GitHub has yet to say how it stands now."""


class Fault(NamedTuple):
    """Holds the passages that a point finds fault with."""

    document: Document
    spans: list[Span]


class Outbox:
    """Holds a review's comments as they stand. Its requests go on if the screen is closed."""

    def __init__(
        self,
        session: Session,
        jobs: Jobs,
        on_change: Callable[[], None],
        on_posted: Callable[[], None],
    ) -> None:
        self.commenting = session.commenting
        self.outgoing = Outgoing([], None)
        self.faults: dict[str, Fault] = {}
        self.request: Request | None = None
        self.look_failure = ""
        self.post_failure = ""
        self.receipt = ""
        """Says what was last posted, and where."""
        self._reader = session.reader
        self._jobs = jobs
        self._on_change = on_change
        self._on_posted = on_posted
        self._conversation: Conversation | None = None
        self._drafted_from: tuple[str, Conversation | None] | None = None
        self._drafting = asyncio.Lock()

    @property
    def has_body(self) -> bool:
        """Tell whether a review's body would be posted, as it is with anything new."""
        return self.outgoing.post is not None and bool(self.outgoing.post.pieces)

    def standing_of(self, comment: Comment) -> Standing:
        """Return what is to become of a comment."""
        post = self.outgoing.post
        if post is None and comment.point.last_posting:
            return Standing.UNKNOWN
        if post and comment.stage is Stage.POSTED:
            return Standing.PENDING if comment.point.id in post.waiting else Standing.POSTED
        return Standing.KEPT if comment.kept else Standing.DROPPED

    def require_changeable(self, comment: Comment) -> None:
        """Raise `InputError`, with the reason, unless a comment can be curated at this moment."""
        standing = self.standing_of(comment)
        point_id = comment.point.id
        if self.request is Request.POSTING:
            raise InputError("The comments are being posted. Wait for that to finish.")
        if standing is Standing.UNKNOWN:
            raise InputError(f"{point_id} was posted before, so GitHub has to answer first.")
        if standing in (Standing.PENDING, Standing.POSTED):
            raise InputError(f"{point_id} is on the pull request already. Change it there.")

    async def catch_up(self) -> None:
        """Draft the comments again, if the review or what is known of GitHub has changed."""
        async with self._drafting:
            source = (self._reader.steps[-1].commit, self._conversation)
            if source != self._drafted_from:
                outgoing = await self.commenting.outgoing(self._conversation)
                points = [comment.point for comment in outgoing.comments]
                self.faults = {point.id: await self._fault_of(point) for point in points}
                self.outgoing = outgoing
                self._drafted_from = source
        self._on_change()

    def look(self) -> None:
        """Start to ask GitHub what is on the pull request, if there is one."""
        if self.commenting.pull_request and self.request is None:
            self.receipt = ""
            self.post_failure = ""
            self._begin_looking()
            self._jobs.start(self._look(), "look")

    def post(self, seen: Post, *, submit: bool) -> None:
        """Start to post what the person has confirmed."""
        self.request = Request.POSTING
        self.receipt = ""
        self.post_failure = ""
        self._on_change()
        self._jobs.start(self._post(seen, submit=submit), "post")

    def _begin_looking(self) -> None:
        self.request = Request.LOOKING
        self.look_failure = ""
        self._conversation = None

    async def _look(self) -> None:
        try:
            await self.catch_up()
            self._conversation = await self.commenting.look()
            await self.catch_up()
        except DraftHouseError as error:
            self.look_failure = one_line(str(error))
        self.request = None
        self._on_change()

    async def _post(self, seen: Post, *, submit: bool) -> None:
        try:
            url = await self.commenting.post(seen, submit=submit)
        except DraftHouseError as error:
            self.post_failure = one_line(str(error))
        else:
            done = "Published." if submit else "Posted. Only you see it until you submit it:"
            self.receipt = f"{done} {one_line(url)}"
        self._on_posted()
        # Even a post that failed may have left something there.
        self._begin_looking()
        await self._look()

    async def _fault_of(self, point: Point) -> Fault:
        step = self._step_with_fault(point)
        document = await self._reader.document_at(step)
        return Fault(document, passages(step.state.marks, point.id))

    def _step_with_fault(self, point: Point) -> Step:
        """Return the latest step, unless an agent's fix has since replaced the author's words."""
        steps = self._reader.steps
        if steps[-1].state.kept_fix_of(point.id) is None:
            return steps[-1]
        return next(step for step in steps if point.id in step.state.points)
