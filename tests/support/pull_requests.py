"""Holds a design that a pull request changes, and a way to review it through the stub."""

import asyncio
from contextlib import closing
from dataclasses import dataclass

import pytest

from drafthouse_tui.engine.session import Session
from tests.support.reviews import point

PATH = "docs/design.md"
FILLER = "".join(f"Rule {number} stands.\n\n" for number in range(1, 7))
BASE = f"""\
# Payments

## 1 Flow

The service calls the gateway.

## 2 Rules

{FILLER}## 3 Refunds

Refunds are handled later.
"""
HEAD = BASE.replace(
    "The service calls the gateway.\n",
    "The service waits until the gateway answers.\n"
    "It then stores the card number\nas plain text.\n",
)
BOUNDED = HEAD.replace("waits until the gateway answers", "waits at most 30 s")

HANGS = point()
"""It is on line 5, in the diff."""
PLAIN = point("Cards are exposed", "HIGH", "§1", "stores the card number as plain text")
"""It is on lines 6 and 7, in the diff."""
REFUNDS = point("Refunds never happen", "MEDIUM", "§3", "handled later")
"""It is on line 25, outside the diff."""


@dataclass
class PullRequest:
    """Runs commands on the stub's pull request, with a scripted agent."""

    github: object
    cli: object
    agent: object

    @property
    def repository(self):
        """Return what the stub holds."""
        return self.github.repository

    def open(self, base=None, head=None):
        """Commit to the base and then to the pull request, by default `BASE` and `HEAD`."""
        self.repository.commit_to_base({PATH: BASE} if base is None else base)
        self.repository.push({PATH: HEAD} if head is None else head)

    def review(self, *flags, name=None, **replies):
        """Review it by its URL, or by `name`."""
        self.agent.says(**replies)
        reviewer = ("--reviewer", self.agent.name)
        return self.cli("review", "--pr", name or self.github.url, *reviewer, "--json", *flags)

    def recheck(self, *flags, **replies):
        """Have the latest review take in the head and the replies."""
        self.agent.says(**replies)
        return self.cli("recheck", "last", "--json", *flags)

    def post(self, *flags):
        """Post the latest review."""
        return self.cli("post", "last", *flags)


@pytest.fixture
def pull(github, cli, agent):
    """Return a pull request that is still to be opened."""
    return PullRequest(github, cli, agent)


def said(repository):
    """Return every text on the pull request, to compare with how it was before."""
    comments = [comment.body for thread in repository.threads for comment in thread.comments]
    return [*(review.body for review in repository.reviews), *comments]


def curate(folder, action, point_id, *words):
    """Keep, drop or reword a point's comment, and return the point's status after that."""

    async def act(commenting):
        conversation = await commenting.look() if commenting.pull_request else None
        outgoing = await commenting.outgoing(conversation)
        comment = next(each for each in outgoing.comments if each.point.id == point_id)
        await getattr(commenting, action)(comment, *words)

    with closing(Session.open(folder, write=True)) as session:
        asyncio.run(act(session.commenting))
        return session.source.state.points[point_id].status
