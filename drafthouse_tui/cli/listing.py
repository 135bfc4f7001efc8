"""Runs `list`. It stands apart so that cached rows can be printed without loading the store."""

import json
import sys
from argparse import Namespace
from dataclasses import asdict

from drafthouse_tui.git.commands import require_git
from drafthouse_tui.store.catalog import all_reviews
from drafthouse_tui.store.listing import WAITS_FOR_CLIENT, ReviewRow, Unreadable, review_row
from drafthouse_tui.text import one_line

_HEADINGS = ("ID", "OUTCOME", "ROUND", "POINTS", "FOR YOU", "STARTED", "SPEC")


def list_reviews(arguments: Namespace) -> int:
    """Print every stored review, the one most recently written to first."""
    require_git()
    reviews = [review_row(folder) for folder in all_reviews()]
    if arguments.json:
        from drafthouse_tui.interop.listing import listed

        print(json.dumps([asdict(listed(review)) for review in reviews], indent=2))
    elif reviews:
        _print_table([_HEADINGS, *map(_cells, reviews)])
    else:
        print("There are no reviews yet. Start one: drafthouse review SPEC", file=sys.stderr)
    return 0


def _print_table(table: list[tuple[str, ...]]) -> None:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        cells = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
        print("  ".join(cells).rstrip())


def _cells(review: ReviewRow | Unreadable) -> tuple[str, ...]:
    review_id = one_line(review.folder.name)
    if isinstance(review, Unreadable):
        return (review_id, "unreadable", "-", "-", "-", "-", one_line(review.problem))
    place = one_line(review.place)
    return (
        review_id,
        _outcome(review),
        str(review.round),
        str(review.points),
        str(review.for_you),
        f"{review.started:%Y-%m-%d %H:%M}",
        f"{place} (demo)" if review.is_demo else place,
    )


def _outcome(review: ReviewRow) -> str:
    if review.waits_for_client:
        return f"{review.outcome} ({WAITS_FOR_CLIENT})"
    if review.in_use:
        return f"{review.outcome} (in use)"
    if review.for_author:
        return f"{review.outcome} (waits for author)"
    if review.unapplied:
        return f"{review.outcome} (not applied)"
    return review.outcome
