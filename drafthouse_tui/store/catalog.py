"""Looks after the folder that holds all reviews, and finds one in it by its ID."""

import os
import re
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from drafthouse_tui.errors import InputError
from drafthouse_tui.files.home import home
from drafthouse_tui.files.review_files import MANIFEST_FILE
from drafthouse_tui.git.references import when_main_moved

_LATEST = "last"
"""The name that a person can give in place of the latest review's ID."""
_MOST_IDS_SUGGESTED = 5
_ID_WORD = re.compile("[a-z0-9]+")
_LONGEST_ID_STEM = 32
_RANDOM_ID_BYTES = 3


def all_reviews() -> list[Path]:
    """Return the folder of every review, the one most recently written to first."""
    written = {}
    for folder in _finished_folders():
        time = when_main_moved(folder)
        if time is not None:
            written[folder] = time
    return sorted(written, key=lambda folder: written[folder], reverse=True)


def has_reviews() -> bool:
    """Tell whether there may be any review, without looking into one."""
    return any(_finished_folders())


def reviews_that_have(file: str) -> list[Path]:
    """Return the folders of the reviews in which this relative path exists, in no order."""
    # Unlike pathlib, os.path raises no error for a folder that is closed to us.
    return [folder for folder in _finished_folders() if os.path.exists(f"{folder}/{file}")]  # noqa: PTH110


def is_own(folder: Path) -> bool:
    """Tell whether a review is kept in DraftHouse's home, and so was set up by this person."""
    return folder.parent.resolve() == _reviews_folder().resolve()


def find_review(name: str) -> Path:
    """Return the folder of a review, given its ID, a unique prefix of that, `last`, or a path."""
    reviews = all_reviews()
    matches = [folder for folder in reviews if folder.name.startswith(name)]
    is_id = name == _LATEST or bool(matches)
    if "/" in name or (not is_id and os.path.isdir(name)):  # noqa: PTH112
        return _review_at_path(name)
    if not reviews:
        raise InputError(f"There are no reviews in {home()} yet. Start one: drafthouse review SPEC")
    if name == _LATEST:
        return reviews[0]
    if not name or not matches:
        raise InputError(f"No review's ID starts with '{name}'. See them all: drafthouse list")
    for folder in matches:
        if folder.name == name:
            return folder
    if len(matches) > 1:
        suggestions = ", ".join(folder.name for folder in matches[:_MOST_IDS_SUGGESTED])
        raise InputError(f"'{name}' could mean {suggestions}. Give more of the ID.")
    return matches[0]


@contextmanager
def new_review_folder(spec_stem: str) -> Iterator[tuple[Path, Path]]:
    """Give a hidden staging folder to fill, and the folder that it becomes if nothing goes wrong.

    So no review is ever seen half made.
    """
    final = _reviews_folder() / _new_id(spec_stem)
    staging = final.with_name(f".{final.name}")
    try:
        for folder in (home(), final.parent, staging):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        yield staging, final
        staging.rename(final)
    except OSError as error:
        raise InputError(
            f"Cannot keep reviews in {home()}: {error.strerror}. "
            "Set DRAFTHOUSE_HOME to a folder that you can write to."
        ) from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _reviews_folder() -> Path:
    return home() / "reviews"


def _finished_folders() -> Iterator[Path]:
    """Yield what is in the folder of reviews, except the hidden staging folders."""
    return _reviews_folder().glob("[!.]*")


def _review_at_path(path: str) -> Path:
    for part in (".git", MANIFEST_FILE):
        if not os.path.exists(Path(path, part)):  # noqa: PTH110
            raise InputError(
                f"{path} is not the folder of a review: it lacks review.json or .git. "
                "Clone the whole folder, or take an ID from 'drafthouse list'."
            )
    return Path(path).resolve()


def _new_id(spec_stem: str) -> str:
    """Return an ID such as `cafe-design-3fa91c`, made from the name of the spec's file."""
    with_accents_apart = unicodedata.normalize("NFKD", spec_stem)
    plain = with_accents_apart.encode("ascii", "ignore").decode().lower()
    words = "-".join(_ID_WORD.findall(plain))
    stem = words[:_LONGEST_ID_STEM].strip("-") or "spec"
    ending = os.urandom(_RANDOM_ID_BYTES).hex()
    return f"{stem}-{ending}"
