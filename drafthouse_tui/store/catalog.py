"""The folder of all reviews, and their IDs."""

import os
import re
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from drafthouse_tui.errors import InputError
from drafthouse_tui.files.home import home


def all_reviews() -> list[Path]:
    """The one most recently written to comes first."""
    written = {}
    for folder in (home() / "reviews").glob("[!.]*"):
        for reference in (folder / ".git/refs/heads/main", folder / ".git/packed-refs"):
            if folder not in written and reference.is_file():
                written[folder] = reference.stat().st_mtime_ns
    return sorted(written, key=written.__getitem__, reverse=True)


def is_own(folder: Path) -> bool:
    """Whether it is kept here, and so was set up by this person."""
    return folder.parent.resolve() == (home() / "reviews").resolve()


def find_review(name: str) -> Path:
    """`name` is an ID, a unique prefix of one, `last`, or the path of a review's folder."""
    reviews = all_reviews()
    is_id = name == "last" or any(folder.name.startswith(name) for folder in reviews)
    if "/" in name or (name and not is_id and os.path.isdir(name)):  # noqa: PTH112
        if not all(os.path.exists(Path(name, part)) for part in (".git", "review.json")):  # noqa: PTH110
            raise InputError(
                f"{name} is not the folder of a review: it lacks review.json or .git. Clone the whole folder, "
                "or take an ID from 'drafthouse list'."
            )
        return Path(name).resolve()
    if not reviews:
        raise InputError(f"There are no reviews in {home()} yet. Start one: drafthouse review SPEC")
    if name == "last":
        return reviews[0]
    matches = [folder for folder in reviews if name and folder.name.startswith(name)]
    matches = [folder for folder in matches if folder.name == name] or matches
    if not matches:
        raise InputError(f"No review's ID starts with '{name}'. See them all: drafthouse list")
    if len(matches) > 1:
        raise InputError(
            f"'{name}' could mean {', '.join(folder.name for folder in matches[:5])}. Give more of the ID."
        )
    return matches[0]


@contextmanager
def new_review_folder(spec_stem: str) -> Iterator[tuple[Path, Path]]:
    """A hidden folder to fill, and the one that it becomes if nothing goes wrong. So no review is ever half made."""
    plain = unicodedata.normalize("NFKD", spec_stem).encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall("[a-z0-9]+", plain))[:32].strip("-") or "spec"
    final = home() / "reviews" / f"{slug}-{os.urandom(3).hex()}"
    staging = final.with_name(f".{final.name}")
    try:
        for folder in (home(), final.parent, staging):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        yield staging, final
        staging.rename(final)
    except OSError as error:
        raise InputError(
            f"Cannot keep reviews in {home()}: {error.strerror}. Set DRAFTHOUSE_HOME to a folder that you can write to."
        ) from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)
