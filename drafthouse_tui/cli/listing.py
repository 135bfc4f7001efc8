"""Runs `list`. It stands apart so that cached rows can be printed without loading the store."""

import sys
from argparse import Namespace
from pathlib import Path

from drafthouse_tui.git.commands import require_git
from drafthouse_tui.store.catalog import all_reviews
from drafthouse_tui.store.listing import Unreadable, review_row
from drafthouse_tui.text import one_line

_HEADINGS = ("ID", "OUTCOME", "ROUND", "POINTS", "FOR YOU", "STARTED", "SPEC")


def list_reviews(_: Namespace) -> int:
    """Print a table of every stored review, the one most recently written to first."""
    require_git()
    rows = [_row(folder) for folder in all_reviews()]
    if not rows:
        print("There are no reviews yet. Start one: drafthouse review SPEC", file=sys.stderr)
        return 0
    table = [_HEADINGS, *rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        cells = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
        print("  ".join(cells).rstrip())
    return 0


def _row(folder: Path) -> tuple[str, ...]:
    review = review_row(folder)
    if isinstance(review, Unreadable):
        return (one_line(folder.name), "unreadable", "-", "-", "-", "-", one_line(review.problem))
    name = one_line(review.spec_label)
    return (
        one_line(folder.name),
        f"{review.outcome} (in use)" if review.in_use else review.outcome,
        str(review.round),
        str(review.points),
        str(review.for_you),
        f"{review.started:%Y-%m-%d %H:%M}",
        f"{name} (demo)" if review.is_demo else name,
    )
