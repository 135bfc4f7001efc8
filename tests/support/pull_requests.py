"""Holds a design that a pull request changes, and a way to review it through the stub."""

from dataclasses import dataclass

import pytest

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
