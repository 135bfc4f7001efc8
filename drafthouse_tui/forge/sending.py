"""Posts a planned review on its pull request.

It is always made pending first and submitted last, so a failure on the way publishes nothing, and
the next post finds the pending review and finishes it.
"""

from typing import Any

from drafthouse_tui.files.pull_request import Address
from drafthouse_tui.forge.conversation import PendingReview
from drafthouse_tui.forge.gh import GitHubError, expecting_githubs_form, graphql, rest
from drafthouse_tui.forge.posts import Piece, Post, Where

_MUTATION = "mutation($input: %(Name)sInput!) { %(name)s(input: $input) { %(made)s { id } } }"
_NEW_SIDE = "RIGHT"


def send(post: Post, pending: PendingReview | None, *, submit: bool) -> str:
    """Make a review, or add to DraftHouse's `pending` one, and return the review's address."""
    address = post.pull_request.address
    with expecting_githubs_form():
        if pending is None:
            pending = _create(post)
        else:
            _add_to(pending, post)
        for piece in post.going(Where.THREAD):
            reply = {"pullRequestReviewThreadId": piece.thread_id, "body": piece.body}
            _change(address, pending, "addPullRequestReviewThreadReply", "comment", reply)
        if submit:
            # An author may not request changes of their own, and the verdict is the person's.
            ending = {"event": "COMMENT", "body": post.body}
            _change(address, pending, "submitPullRequestReview", "pullRequestReview", ending)
    return pending.url


def _create(post: Post) -> PendingReview:
    address = post.pull_request.address
    comments = [
        _line_comment(piece, "start_line", "start_side") for piece in post.going(Where.LINES)
    ]
    # With no "event", the review is pending.
    request = {"commit_id": post.commit, "body": post.body, "comments": comments}
    review = rest(address, f"pulls/{address.number}/reviews", request)
    return PendingReview(review["node_id"], review["html_url"], post.body, post.commit)


def _add_to(pending: PendingReview, post: Post) -> None:
    address = post.pull_request.address
    # A point counts as posted once its own comment is, so the other parts of its fix go first.
    for piece in sorted(post.going(Where.LINES), key=lambda piece: not piece.marker.part):
        thread = _line_comment(piece, "startLine", "startSide")
        _change(address, pending, "addPullRequestReviewThread", "thread", thread)
    if post.going(Where.BODY):
        body = {"body": post.body}
        _change(address, pending, "updatePullRequestReview", "pullRequestReview", body)


def _line_comment(piece: Piece, start_line: str, start_side: str) -> dict[str, object]:
    """Return a comment's fields. The two APIs differ only in how they spell a range's start."""
    assert piece.lines is not None
    fields = {"path": piece.path, "body": piece.body, "line": piece.lines.last, "side": _NEW_SIDE}
    # A range that starts where it ends is refused.
    if piece.lines.first < piece.lines.last:
        fields |= {start_line: piece.lines.first, start_side: _NEW_SIDE}
    return fields


def _change(
    address: Address, review: PendingReview, name: str, made: str, fields: dict[str, Any]
) -> None:
    """Run a mutation on a pending review. GitHub can answer one with success, and make nothing."""
    query = _MUTATION % {"name": name, "Name": name[0].upper() + name[1:], "made": made}
    answer = graphql(address, query, input={"pullRequestReviewId": review.id, **fields})
    if answer[name][made] is None:
        raise GitHubError("It took a comment and did not keep it, as it does outside the diff.")
