"""Puts what was taken and what was left out into sentences that stay short for a large folder."""

from collections.abc import Collection, Mapping
from itertools import islice

from drafthouse_tui.engine.start.gathering.leaving_out import Reason
from drafthouse_tui.text import one_line

_KILOBYTE = 1024
_MEGABYTE = 1024 * 1024
_NAMES_SHOWN = 8
_NAMES_SHOWN_FOR_A_REASON = 3
_LONGEST_NAME = 120


def size_in_words(size: int) -> str:
    """Return a number of bytes as in "67 KB" or "1.2 MB"."""
    if size < _MEGABYTE:
        return f"{max(1, round(size / _KILOBYTE))} KB"
    return f"{size / _MEGABYTE:,.1f} MB"


def some_of(names: Collection[str], most: int = _NAMES_SHOWN) -> str:
    """Return the first few names, and how many more there are."""
    shown = ", ".join(one_line(name, _LONGEST_NAME) for name in islice(names, most))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def with_reasons(left_out: Mapping[str, Reason]) -> str:
    """Return the names of what was left out, grouped by the reason."""
    groups = []
    for reason in Reason:
        if names := sorted(name for name in left_out if left_out[name] is reason):
            groups.append(f"{some_of(names, _NAMES_SHOWN_FOR_A_REASON)} ({reason})")
    return "; ".join(groups)


def notes_on_left_out(left_out: Mapping[str, Reason]) -> list[str]:
    """Return the note on what was left out, if anything was."""
    return [f"Left out: {with_reasons(left_out)}."] if left_out else []
