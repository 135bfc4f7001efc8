"""Reads what has been said on a pull request: what DraftHouse posted, and the author's replies."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from drafthouse_tui.files.pull_request import Address
from drafthouse_tui.forge.gh import expecting_githubs_form, graphql
from drafthouse_tui.forge.markers import Marker, is_marked, markers_in

_PAGE = "pageInfo { hasNextPage endCursor }"
_SAID = "author { login } viewerDidAuthor body url createdAt"
_THREAD_COMMENTS = f"nodes {{ {_SAID} state }} {_PAGE}"
_LISTS = {
    "reviews": f"id {_SAID} state commit {{ oid }}",
    "comments": _SAID,
    "reviewThreads": f"id comments(first: 100) {{ {_THREAD_COMMENTS} }}",
}
_PULL_REQUEST = """
query($owner: String!, $name: String!, $number: Int!%s) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { %s } }
}"""
_MORE_OF_A_THREAD = """
query($id: ID!, $after: String) {
  node(id: $id) { ... on PullRequestReviewThread { comments(first: 100, after: $after) { %s } } }
}"""
_PENDING = "PENDING"


@dataclass(frozen=True)
class PendingReview:
    """Describes the review that the person has begun on GitHub, and has not submitted."""

    id: str
    url: str
    body: str
    commit: str


class Posting(NamedTuple):
    """Describes one thing that DraftHouse has posted about a point."""

    is_pending: bool
    time: str
    marker: Marker


@dataclass(frozen=True)
class Reply:
    """Holds something that the pull request's author has said there."""

    author: str
    text: str
    url: str
    time: str
    key: str | None
    """The key of the point in whose thread it stands, or None if it stands in none."""


@dataclass
class Conversation:
    """Holds what bears on a review, of all that is on a pull request."""

    id: str
    head_commit: str
    is_open: bool
    pending: PendingReview | None = None
    posted: dict[str, list[Posting]] = field(default_factory=dict)
    """What DraftHouse has posted about each point, oldest first, by the point's key."""
    parts: set[Marker] = field(default_factory=set)
    """The markers of the comments that only hold a further place of a fix."""
    threads: dict[str, str] = field(default_factory=dict)
    """The ID of each point's first thread, by the point's key."""
    replies: list[Reply] = field(default_factory=list)

    def is_pending(self, key: str) -> bool:
        """Tell whether the pending review has something about a point."""
        return any(posting.is_pending for posting in self.posted.get(key, ()))

    @property
    def has_own_pending_review(self) -> bool:
        """Tell whether the pending review is one that DraftHouse has made or added to."""
        if self.pending is None:
            return False
        return any(map(self.is_pending, self.posted)) or is_marked(self.pending.body)


def read_conversation(address: Address) -> Conversation:
    """Return how a pull request stands at this moment."""
    with expecting_githubs_form():
        return _Reader(address).read()


class _Reader:
    """Goes through a pull request's reviews, threads and comments, a page at a time."""

    def __init__(self, address: Address) -> None:
        self._address = address
        pull = self._ask("id headRefOid state author { login }")
        self._author = _login_of(pull)
        self._found = Conversation(pull["id"], pull["headRefOid"], pull["state"] == "OPEN")

    def read(self) -> Conversation:
        """Return all that was found."""
        for review in self._all("reviews"):
            self._take(review)
            if review["state"] == _PENDING and review["viewerDidAuthor"]:
                commit = review["commit"]["oid"] if review["commit"] else ""
                pending = PendingReview(review["id"], review["url"], review["body"], commit)
                self._found.pending = pending
        for comment in self._all("comments"):
            self._take(comment)
        for thread in self._all("reviewThreads"):
            self._take_thread(thread)
        for postings in self._found.posted.values():
            # A body's markers share one time, and stand in the order in which they were added.
            postings.sort(key=lambda posting: (posting.is_pending, posting.time))
        self._found.replies.sort(key=lambda reply: reply.time)
        return self._found

    def _take_thread(self, thread: Any) -> None:
        comments = list(_nodes(thread["comments"], partial(self._more_of, thread["id"])))
        markers = _own_markers(comments[0]) if comments else []
        if not markers:
            return
        key = markers[0].key
        if not markers[0].part:
            self._found.threads.setdefault(key, thread["id"])
        for comment in comments:
            self._take(comment, key)

    def _take(self, said: Any, key: str | None = None) -> None:
        """Note a review's body or a comment, if it is DraftHouse's or the author's."""
        found = self._found
        is_pending = said.get("state") == _PENDING
        for marker in _own_markers(said):
            if marker.part:
                found.parts.add(marker)
            else:
                posting = Posting(is_pending, said["createdAt"], marker)
                found.posted.setdefault(marker.key, []).append(posting)
        is_ours = said["viewerDidAuthor"] and is_marked(said["body"])
        is_the_authors = self._author is not None and _login_of(said) == self._author
        if is_the_authors and not is_ours and not is_pending and said["body"].strip():
            reply = Reply(str(self._author), said["body"], said["url"], said["createdAt"], key)
            found.replies.append(reply)

    def _all(self, name: str) -> Iterator[Any]:
        selection = f"{name}(first: 100, after: $after) {{ nodes {{ {_LISTS[name]} }} {_PAGE} }}"

        def page_after(cursor: str | None) -> Any:
            return self._ask(selection, ", $after: String", after=cursor)[name]

        return _nodes(page_after(None), page_after)

    def _more_of(self, thread_id: str, cursor: str) -> Any:
        query = _MORE_OF_A_THREAD % _THREAD_COMMENTS
        return graphql(self._address, query, id=thread_id, after=cursor)["node"]["comments"]

    def _ask(self, selection: str, more_parameters: str = "", **more: object) -> Any:
        address = self._address
        query = _PULL_REQUEST % (more_parameters, selection)
        data = graphql(
            address,
            query,
            owner=address.owner,
            name=address.repository,
            number=address.number,
            **more,
        )
        return data["repository"]["pullRequest"]


def _nodes(page: Any, page_after: Callable[[str], Any]) -> Iterator[Any]:
    """Yield what is on this page and on those after it."""
    yield from filter(None, page["nodes"])
    while page["pageInfo"]["hasNextPage"]:
        page = page_after(page["pageInfo"]["endCursor"])
        yield from filter(None, page["nodes"])


def _own_markers(said: Any) -> list[Marker]:
    # Anyone can type a marker, and so keep a point from being posted.
    return markers_in(said["body"]) if said["viewerDidAuthor"] else []


def _login_of(said: Any) -> str | None:
    """Return who wrote something, or None if their account has been deleted."""
    return said["author"]["login"] if said["author"] else None
