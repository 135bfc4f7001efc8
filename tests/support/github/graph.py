"""Answers GraphQL requests, which must be valid in the schema that GitHub publishes."""

import os
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

from graphql import build_schema, graphql_sync

from tests.support.github.model import AUTHOR, NUMBER, PAGE_URL, REVIEWER, RefusedError

LARGEST_PAGE = 100
REST_NAMES = {"startLine": "start_line", "startSide": "start_side"}


@cache
def schema():
    """Return GitHub's schema, which breaks a few of GraphQL's own rules."""
    text = Path(os.environ["DRAFTHOUSE_TEST_GITHUB_SCHEMA"]).read_text()
    return build_schema(text, assume_valid=True, no_location=True)


def answer(repository, request, page_size):
    """Return the JSON that answers a request of the reviewer's."""
    root = Root(repository, page_size)
    variables = request.get("variables")
    return graphql_sync(schema(), request["query"], root, variable_values=variables).formatted


class Root:
    """Resolves the top fields of queries and mutations, by their names in the schema."""

    def __init__(self, repository, page_size):
        self._repository = repository
        self._page_size = page_size

    def repository(self, _info, owner, name, **_others):
        """Resolve the one repository."""
        if (owner, name) != ("acme", "shop"):
            raise RefusedError(f"Could not resolve to a Repository with the name '{owner}/{name}'.")
        return {"pullRequest": self._pull_request}

    def node(self, _info, id):
        """Resolve a thread by its ID."""
        return self._thread(self._find_thread(id))

    def addPullRequestReviewThread(self, _info, input):
        """Begin a thread. Outside the diff, GitHub reports no error, and makes nothing."""
        review = self._pending(input)
        comment = {REST_NAMES.get(name, name): value for name, value in input.items()}
        if not self._repository.takes_comment(review.commit, comment):
            return {"thread": None}
        return {"thread": self._thread(self._repository.add_thread(review, comment))}

    def addPullRequestReviewThreadReply(self, _info, input):
        """Answer in a thread, as a part of a pending review."""
        thread = self._find_thread(input["pullRequestReviewThreadId"])
        comment = self._repository.add_reply(self._pending(input), thread, input["body"])
        return {"comment": _said(comment)}

    def updatePullRequestReview(self, _info, input):
        """Replace a pending review's body."""
        review = self._pending(input)
        self._repository.set_body(review, input["body"])
        return {"pullRequestReview": _review(review)}

    def submitPullRequestReview(self, _info, input):
        """Publish a pending review."""
        review = self._pending(input)
        self._repository.set_body(review, input.get("body", review.body))
        review.state = {"COMMENT": "COMMENTED"}[input["event"]]
        return {"pullRequestReview": _review(review)}

    def _pending(self, fields):
        review = self._repository.pending_of(REVIEWER)
        if review is None or fields["pullRequestReviewId"] != f"review-{review.number}":
            raise RefusedError("Review must be pending")
        return review

    def _find_thread(self, id):
        return next(each for each in self._repository.threads if id == f"thread-{each.number}")

    def _pull_request(self, _info, number):
        if number != NUMBER:
            raise RefusedError(f"Could not resolve to a PullRequest with the number of {number}.")
        repository = self._repository
        threads = [each for each in repository.threads if _is_visible(each.comments[0].review)]
        return {
            "id": "pull-request",
            "number": NUMBER,
            "url": PAGE_URL,
            "state": repository.state.upper(),
            "headRefOid": repository.head,
            "author": _user(AUTHOR),
            "reviews": self._paged(map(_review, filter(_is_visible, repository.reviews))),
            "comments": self._paged(map(_said, repository.comments)),
            "reviewThreads": self._paged(map(self._thread, threads)),
        }

    def _thread(self, thread):
        comments = [_said(each) for each in thread.comments if _is_visible(each.review)]
        return {
            "__typename": "PullRequestReviewThread",
            "id": f"thread-{thread.number}",
            "comments": self._paged(comments),
        }

    def _paged(self, nodes):
        nodes = list(nodes)

        def page(_info, first=None, after=None, **_others):
            if first is None or first > LARGEST_PAGE:
                raise RefusedError("You must provide a `first` of at most 100.")
            start = int(after or 0)
            end = start + min(first, self._page_size)
            more = {"hasNextPage": end < len(nodes), "endCursor": str(end)}
            return {"nodes": nodes[start:end], "pageInfo": more}

        return page


def _is_visible(review):
    return review.state != "PENDING" or review.login == REVIEWER


def _user(login):
    return {"__typename": "User", "login": login}


def _review(review):
    fields = {"id": f"review-{review.number}", "url": review.url, "state": review.state}
    return _written(review) | fields | {"commit": {"oid": review.commit}}


def _said(comment):
    is_pending = comment.review and comment.review.state == "PENDING"
    return _written(comment) | {
        "id": f"comment-{comment.number}",
        "url": f"{PAGE_URL}#discussion_r{comment.number}",
        "state": "PENDING" if is_pending else "SUBMITTED",
    }


def _written(said):
    time = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=said.number)
    return {
        "author": _user(said.login),
        "viewerDidAuthor": said.login == REVIEWER,
        "body": said.body,
        "createdAt": f"{time:%Y-%m-%dT%H:%M:%SZ}",
    }
