"""Stands in for GitHub on the loopback address, for the real gh to talk to.

Its files and diffs come from a real git repository. It enforces the rules that GitHub is reported
to have on hunks, pending reviews, sizes and paging, and runs GraphQL against GitHub's own schema.
"""

from tests.support.github.model import AUTHOR, REVIEWER, Repository
from tests.support.github.server import GitHub, github

__all__ = ["AUTHOR", "REVIEWER", "GitHub", "Repository", "github"]
