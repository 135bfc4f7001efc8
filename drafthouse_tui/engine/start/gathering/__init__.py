"""Reads the design that a person names: a file, a folder, several files, or those at a git ref.

`first_reading` and `later_reading` choose one of the `trees`, which is the disk or a commit.
`documents` reads from it what `walking` finds and `leaving_out` allows, in the order that
`families` gives and within the `totals`, along with the `standing_rules`.
For a `pull_request`, the tree is one of the `github_trees`, and `changed_designs` picks its files.
"""

from drafthouse_tui.engine.start.gathering.errors import (
    NoRepositoryError,
    NotAtReferenceError,
    UnknownReferenceError,
)
from drafthouse_tui.engine.start.gathering.first_reading import gather
from drafthouse_tui.engine.start.gathering.later_reading import gather_again

__all__ = [
    "NoRepositoryError",
    "NotAtReferenceError",
    "UnknownReferenceError",
    "gather",
    "gather_again",
]
