"""Describes the pull request that a review's text came from, as `review.json` stores it."""

from typing import NamedTuple

from drafthouse_tui.models import Frozen


class Lines(NamedTuple):
    """Holds a stretch of a file's lines, counted from 1. Both ends are part of it."""

    first: int
    last: int

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"

    def shared_with(self, other: "Lines") -> "Lines | None":
        """Return the lines that are in both, if there are any."""
        shared = Lines(max(self.first, other.first), min(self.last, other.last))
        return shared if shared.first <= shared.last else None


class Address(Frozen):
    """Says where a pull request is."""

    scheme: str
    host: str
    owner: str
    repository: str
    number: int

    @property
    def repository_url(self) -> str:
        """Return the address of its repository's page."""
        return f"{self.scheme}://{self.host}/{self.owner}/{self.repository}"

    @property
    def url(self) -> str:
        """Return the address of its page."""
        return f"{self.repository_url}/pull/{self.number}"

    @property
    def name(self) -> str:
        """Return what a message calls it, such as "acme/shop#12"."""
        return f"{self.owner}/{self.repository}#{self.number}"


class PullRequest(Frozen):
    """Holds what was true of a pull request when its head was last read."""

    address: Address
    base_branch: str
    base_commit: str
    """The tip of that branch, from which settings and rulings are read."""
    root: str
    """The top of the person's clone or, with none, a path that is made of the repository's name."""
    asked_for: tuple[str, ...]
    """The paths, from `root`, to which the person narrowed the review."""
    hunks: dict[str, tuple[Lines, ...]]
    """The lines of each document, by its path from `root`, that can take a comment."""
    not_plain_utf8: tuple[str, ...] = ()
    """The documents that a suggestion could spoil, since they have a BOM or another encoding."""
