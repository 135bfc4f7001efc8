"""Finds the review that a person means when they name a design, and not an ID."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.config.manifest import Manifest
from drafthouse_tui.engine.start.gathering import gather
from drafthouse_tui.engine.start.requests import OpenReview, StartReview
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import Design, Origin, OriginalFolder
from drafthouse_tui.files.repositories import real_path
from drafthouse_tui.store.catalog import all_reviews
from drafthouse_tui.store.designs import reviews_of
from drafthouse_tui.store.listing import ReviewRow, review_row
from drafthouse_tui.store.places import place_of_origin


@dataclass(frozen=True)
class OpenFound(OpenReview):
    """Asks to look at a review that is not simply of the design that was named."""

    note: str = ""
    """Tells the person what it is of."""


def latest_review_of(design: Design) -> tuple[Path, Manifest] | None:
    """Return the folder and manifest of a design's latest review. One of this very copy wins."""
    reviews = list(reviews_of(design).items())
    # A review that cannot be posted is no use for a pull request, and the other way round.
    address = _pull_request_of(design.original)
    reviews = [review for review in reviews if _pull_request_of(review[1].original) == address]
    here = [review for review in reviews if is_same_copy(review[1].original, design.original)]
    candidates = here or reviews
    return candidates[-1] if candidates else None


def _pull_request_of(original: Origin) -> str | None:
    return original.pull_request.address.url if original.pull_request else None


def is_same_copy(one: Origin, other: Origin) -> bool:
    """Tell whether two designs are read from the same files, at the same git ref if any."""
    return are_same_files(one, other) and one.reference == other.reference


def are_same_files(one: Origin, other: Origin) -> bool:
    """Tell whether two designs were named by the same paths, whatever their git refs."""
    return _named_paths(one) == _named_paths(other)


def _named_paths(original: Origin) -> set[Path]:
    names = original.selected if isinstance(original, OriginalFolder) else ("",)
    return {real_path(Path(original.path, name)) for name in names}


def note_on_other_copy(original: Origin) -> str:
    """Return what to say of a review that was found through another copy of its design."""
    opening = f"This review is of {place_of_origin(original)}"
    # Unlike pathlib, os.path raises no error for a folder that is closed to us.
    if original.reference or os.path.exists(original.path):  # noqa: PTH110
        return f"{opening}. That is where it applies fixes and looks for new drafts."
    return f"{opening}, which is no longer there. For 'apply' and 'recheck', give --to PATH."


def review_named_by(name: str) -> OpenReview | None:
    """Return the request that opens the latest review of a file, a folder or `REF:PATH`.

    If that design has none, or cannot be read, it is for the latest review stored with that path.
    """
    why_not = "is gone or cannot be read"
    with suppress(InputError):
        design = gather(StartReview(Path(name)))
        why_not = "now holds a different design"
        if found := latest_review_of(design):
            folder, manifest = found
            if is_same_copy(manifest.original, design.original):
                return OpenReview(folder)
            return OpenFound(folder, note=note_on_other_copy(manifest.original))
    return _review_stored_with(name, why_not)


def _review_stored_with(name: str, why_not: str) -> OpenFound | None:
    for folder in all_reviews():
        row = review_row(folder)
        if not isinstance(row, ReviewRow) or not row.original:
            continue
        # A path that was reviewed at a ref is found with that ref before it, or without.
        wanted = real_path(name.removeprefix(f"{row.reference}:"))
        if wanted == real_path(row.original):
            note = f"{name} {why_not}. This is the latest review that was made of that path."
            return OpenFound(folder, note=note)
        if wanted in (real_path(Path(row.original, each)) for each in row.documents):
            return OpenFound(folder, note=f"{name} was reviewed as a part of {row.place}")
    return None
